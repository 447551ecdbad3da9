# Each threshold and exemption, on both sides of its boundary.
usual: {disturbed_acres: 3, impervious_acres: 1.5, connected_percent: 50, development: new, rock_lake: no, near_water: no}
cases:
  - {given: {disturbed_acres: 0.99}, expect: {erosion: yes, stormwater: no, sediment: not_applicable, small_site: incomplete}}
  - {given: {disturbed_acres: 1}, expect: {erosion: yes, stormwater: yes, sediment: incomplete, small_site: not_applicable}}
  - {given: {connected_percent: 9.99, impervious_acres: 0.99}, expect: {stormwater: no, tss: not_applicable}}
  - {given: {connected_percent: 10, impervious_acres: 0.99}, expect: {stormwater: yes}}
  - {given: {connected_percent: 9.99, impervious_acres: 1}, expect: {stormwater: yes}}
  - name: The exemption leaves protective areas in force
    given: {connected_percent: 5, impervious_acres: 0.5, near_water: yes, water: lake, setback: 49}
    expect: {stormwater: no, protective_area: fail}
  - {given: {routine_maintenance: yes, disturbed_acres: 4.99}, expect: {erosion: no, sediment: not_applicable}}
  - {given: {routine_maintenance: yes, disturbed_acres: 5}, expect: {erosion: yes, sediment: incomplete}}
  - {given: {transportation: yes}, expect: {erosion: no, stormwater: yes, large_site: not_applicable}}
  - {given: {transportation: yes, common_plan: yes}, expect: {erosion: yes}}
  - {given: {federally_exempt: yes}, expect: {erosion: no, stormwater: yes}}
  - {given: {silviculture: yes}, expect: {erosion: no}}
  - {given: {agricultural: yes}, expect: {erosion: no, stormwater: no, tss: not_applicable}}
  - {given: {underground_utility: yes}, expect: {erosion: yes, stormwater: no, tss: not_applicable}}
  - {given: {outside_jurisdiction: yes}, expect: {erosion: no, stormwater: no}}
  - {given: {agricultural: yes, director_erosion: yes}, expect: {erosion: yes, stormwater: no}}
  - {given: {disturbed_acres: 0.1, director_stormwater: yes}, expect: {stormwater: yes, tss: incomplete}}
  - {given: {state_agency: yes, director_erosion: yes, director_stormwater: yes}, expect: {erosion: no, stormwater: no}}
