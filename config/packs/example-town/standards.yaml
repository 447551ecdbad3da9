cases:
  - {given: {disturbed_area: 4999}, expect: {erosion: no}}
  - {given: {disturbed_area: 5000}, expect: {erosion: yes, basin: not_applicable}}
  - {given: {steep: yes}, expect: {erosion: yes}}
  - {given: {disturbed_area: 87120, basin_volume: 7200}, expect: {basin: pass}}
  - {given: {disturbed_area: 87120, basin_volume: 7199}, expect: {basin: fail}}
