# Each threshold, exemption and limit, on both sides of its boundary.
usual: {disturbed_acres: 2, building_permit: no}
cases:
  - {given: {disturbed_acres: 0.5}, expect: {erosion: yes, stormwater: no, sediment: incomplete}}
  - {given: {disturbed_acres: 0.49}, expect: {erosion: no, sediment: not_applicable}}
  - {given: {disturbed_acres: 0.01, building_permit: yes}, expect: {erosion: yes, sediment: incomplete}}
  - {given: {disturbed_acres: 0, building_permit: yes}, expect: {erosion: no}}
  - {given: {disturbed_acres: 0.49, building_permit: yes, routine_maintenance: yes}, expect: {erosion: no, sediment: not_applicable}}
  - {given: {disturbed_acres: 0.5, routine_maintenance: yes}, expect: {erosion: yes}}
  - {given: {state_dwelling: yes, building_permit: yes}, expect: {erosion: no, sediment: not_applicable}}
  - {given: {agricultural: yes}, expect: {erosion: no}}
  - {given: {silviculture: yes}, expect: {erosion: no}}
  - {given: {federally_exempt: yes}, expect: {erosion: no}}
  - {given: {disturbed_acres: 0.1, director_erosion: yes}, expect: {erosion: yes, sediment: incomplete}}
  - {given: {sediment_reduction: 80, chemicals: yes, placed_first: yes}, expect: {sediment: pass, controls: pass}}
  - {given: {sediment_reduction: 79.9, chemicals: yes}, expect: {sediment: fail, controls: fail}}
