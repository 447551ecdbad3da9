# Each limit and each row of Tables 1 to 3, on both sides of its boundary. The site is 10 acres, so 1% is 4,356 sq ft.
usual: {disturbed_acres: 8, site_acres: 10, impervious_acres: 4, connected_percent: 50, development: new, rock_lake: no,
        near_water: yes}
cases:
  - {given: {sediment_load: 5, practices: yes, larger_practices: yes, prevention: yes, placed_first: yes}, expect: {sediment: pass, large_site: pass}}
  - {given: {sediment_load: 5.01, practices: yes, prevention: yes}, expect: {sediment: fail, large_site: fail}}
  - {given: {disturbed_acres: 0.99, practices: yes, placed_first: yes}, expect: {small_site: pass}}
  - {given: {disturbed_acres: 0.99, practices: yes}, expect: {small_site: fail}}

  - {given: {tss_reduction: 80, phosphorus_reduction: 0, overflow: yes}, expect: {tss: pass, phosphorus: pass, overflow: pass}}
  - {given: {tss_reduction: 79.9}, expect: {tss: fail, phosphorus: incomplete, overflow: fail}}
  - {given: {development: infill, tss_reduction: 79.9}, expect: {tss: fail}}
  - {given: {development: redevelopment, road_tss_reduction: 45, tss_reduction: 20}, expect: {tss: pass}}
  - {given: {development: redevelopment, road_tss_reduction: 44.9, tss_reduction: 90}, expect: {tss: fail}}
  - {given: {development: redevelopment, rock_lake: yes, road_tss_reduction: 90, tss_reduction: 79.9}, expect: {tss: fail}}
  - {given: {development: redevelopment, rock_lake: yes, tss_reduction: 80}, expect: {tss: pass}}

  - {given: {before_1: 2.5, after_1: 2.5, before_2: 4, after_2: 4.01}, expect: {peak_1: pass, peak_2: fail}}
  - {given: {before_1: 2.5, after_1: 2.51, before_2: 4, after_2: 4}, expect: {peak_1: fail, peak_2: pass}}
  - {given: {large_water: yes}, expect: {peak_1: exempt, peak_2: exempt, curve_number: incomplete}}
  - {given: {development: redevelopment}, expect: {peak_1: exempt, infiltration: exempt, protective_area: exempt}}
  - {given: {development: infill, disturbed_acres: 4.99}, expect: {peak_1: exempt, infiltration: exempt, protective_area: exempt}}
  - {given: {development: infill, disturbed_acres: 5}, expect: {peak_1: incomplete, infiltration: incomplete, protective_area: incomplete}}
  - {given: {land_cover: woodland, soil_group: a, curve_number: 30}, expect: {curve_number: pass}}
  - {given: {land_cover: woodland, soil_group: a, curve_number: 31}, expect: {curve_number: fail}}
  - {given: {land_cover: woodland, soil_group: b, curve_number: 55}, expect: {curve_number: pass}}
  - {given: {land_cover: woodland, soil_group: b, curve_number: 56}, expect: {curve_number: fail}}
  - {given: {land_cover: woodland, soil_group: c, curve_number: 70}, expect: {curve_number: pass}}
  - {given: {land_cover: woodland, soil_group: c, curve_number: 71}, expect: {curve_number: fail}}
  - {given: {land_cover: woodland, soil_group: d, curve_number: 77}, expect: {curve_number: pass}}
  - {given: {land_cover: woodland, soil_group: d, curve_number: 78}, expect: {curve_number: fail}}
  - {given: {land_cover: grassland, soil_group: a, curve_number: 39}, expect: {curve_number: pass}}
  - {given: {land_cover: grassland, soil_group: a, curve_number: 40}, expect: {curve_number: fail}}
  - {given: {land_cover: grassland, soil_group: b, curve_number: 61}, expect: {curve_number: pass}}
  - {given: {land_cover: grassland, soil_group: b, curve_number: 62}, expect: {curve_number: fail}}
  - {given: {land_cover: grassland, soil_group: c, curve_number: 71}, expect: {curve_number: pass}}
  - {given: {land_cover: grassland, soil_group: c, curve_number: 72}, expect: {curve_number: fail}}
  - {given: {land_cover: grassland, soil_group: d, curve_number: 78}, expect: {curve_number: pass}}
  - {given: {land_cover: grassland, soil_group: d, curve_number: 79}, expect: {curve_number: fail}}
  - {given: {land_cover: cropland, soil_group: a, curve_number: 55}, expect: {curve_number: pass}}
  - {given: {land_cover: cropland, soil_group: a, curve_number: 56}, expect: {curve_number: fail}}
  - {given: {land_cover: cropland, soil_group: b, curve_number: 69}, expect: {curve_number: pass}}
  - {given: {land_cover: cropland, soil_group: b, curve_number: 70}, expect: {curve_number: fail}}
  - {given: {land_cover: cropland, soil_group: c, curve_number: 78}, expect: {curve_number: pass}}
  - {given: {land_cover: cropland, soil_group: c, curve_number: 79}, expect: {curve_number: fail}}
  - {given: {land_cover: cropland, soil_group: d, curve_number: 83}, expect: {curve_number: pass}}
  - {given: {land_cover: cropland, soil_group: d, curve_number: 84}, expect: {curve_number: fail}}

  - {given: {connected_percent: 40, infiltration: 90, infiltration_area: 0}, expect: {infiltration: pass}}
  - {given: {connected_percent: 40, infiltration: 89.9, infiltration_area: 4355}, expect: {infiltration: fail}}
  - {given: {connected_percent: 40, infiltration: 50, infiltration_area: 4356}, expect: {infiltration: pass}}
  - {given: {connected_percent: 40.1, infiltration: 75, infiltration_area: 0}, expect: {infiltration: pass}}
  - {given: {connected_percent: 40.1, infiltration: 74.9, infiltration_area: 8711}, expect: {infiltration: fail}}
  - {given: {connected_percent: 80, infiltration: 74.9, infiltration_area: 8711}, expect: {infiltration: fail}}
  - {given: {connected_percent: 80, infiltration: 50, infiltration_area: 8712}, expect: {infiltration: pass}}
  - {given: {connected_percent: 80.1, infiltration: 60, infiltration_area: 0}, expect: {infiltration: pass}}
  - {given: {connected_percent: 80.1, infiltration: 59.9, infiltration_area: 8711}, expect: {infiltration: fail}}
  - {given: {connected_percent: 80.1, infiltration: 10, infiltration_area: 8712}, expect: {infiltration: pass}}
  - {given: {infiltration_area: 1}, expect: {separation: incomplete, wells: incomplete}}
  - {given: {infiltration_area: 0}, expect: {separation: not_applicable}}
  - {given: {soil_rate: 0.59}, expect: {infiltration: exempt}}
  - {given: {soil_rate: 0.6, infiltration: 10, infiltration_area: 10}, expect: {infiltration: fail}}
  - {given: {clay: yes}, expect: {infiltration: exempt}}
  - {given: {optional_sources: yes}, expect: {infiltration: exempt}}

  - {given: {source: parking, separation: 5, layer_depth: 3, fines: 20, pretreated: yes}, expect: {separation: pass, soil: pass, pretreatment: pass}}
  - {given: {source: parking, separation: 4.9, layer_depth: 2.9, fines: 20}, expect: {separation: fail, soil: fail, pretreatment: fail}}
  - {given: {source: arterial, separation: 4.9, layer_depth: 4.9, fines: 19.9}, expect: {separation: fail, soil: fail, pretreatment: not_applicable}}
  - {given: {source: other, separation: 3, layer_depth: 5, fines: 10, takes_parking: yes}, expect: {separation: pass, soil: pass, pretreatment: fail}}
  - {given: {source: other, separation: 2.9, layer_depth: 5, fines: 9.9}, expect: {separation: fail, soil: fail}}
  - {given: {source: other, engineered_soil: yes}, expect: {separation: incomplete, soil: pass, conduits: not_applicable}}
  - {given: {source: roof_subsurface, separation: 1, fine_soil: yes}, expect: {separation: pass, soil: pass}}
  - {given: {source: roof_subsurface, separation: 0.9}, expect: {separation: fail, soil: fail}}
  - {given: {source: roof_surface}, expect: {separation: not_applicable, soil: not_applicable}}
  - {given: {upgradient: 1001, downgradient: 101}, expect: {conduits: pass}}
  - {given: {upgradient: 1000}, expect: {conduits: fail}}
  - {given: {downgradient: 100}, expect: {conduits: fail}}
  - {given: {well_distance: 401, near_private_well: no, contaminated: no, prohibited_source: no}, expect: {wells: pass, groundwater: pass}}
  - {given: {well_distance: 400, prohibited_source: yes}, expect: {wells: fail, groundwater: fail}}
  - {given: {well_distance: 900, near_private_well: yes, prohibited_source: yes, groundwater_shown: yes}, expect: {wells: fail, groundwater: pass}}
  - {given: {well_distance: 900, contaminated: yes}, expect: {wells: fail}}

  - {given: {water: outstanding, setback: 75}, expect: {protective_area: pass}}
  - {given: {water: outstanding, setback: 74.9}, expect: {protective_area: fail}}
  - {given: {water: stream, setback: 50}, expect: {protective_area: pass}}
  - {given: {water: stream, setback: 49.9}, expect: {protective_area: fail}}
  - {given: {water: lake, setback: 50}, expect: {protective_area: pass}}
  - {given: {water: lake, setback: 49.9}, expect: {protective_area: fail}}
  - {given: {water: wetland, setback: 50}, expect: {protective_area: pass}}
  - {given: {water: wetland, setback: 49.9}, expect: {protective_area: fail}}
  - {given: {water: susceptible_wetland, setback: 75}, expect: {protective_area: pass}}
  - {given: {water: susceptible_wetland, setback: 74.9}, expect: {protective_area: fail}}
  - {given: {water: channel, drainage_acres: 130.1, setback: 10}, expect: {protective_area: pass}}
  - {given: {water: channel, drainage_acres: 130.1, setback: 9.9}, expect: {protective_area: fail}}
  - {given: {water: degraded_wetland, wetland_width: 60, setback: 10}, expect: {protective_area: pass}}
  - {given: {water: degraded_wetland, wetland_width: 60, setback: 9.9}, expect: {protective_area: fail}}
  - {given: {water: degraded_wetland, wetland_width: 200, setback: 20}, expect: {protective_area: pass}}
  - {given: {water: degraded_wetland, wetland_width: 200, setback: 19.9}, expect: {protective_area: fail}}
  - {given: {water: degraded_wetland, wetland_width: 900, setback: 30}, expect: {protective_area: pass}}
  - {given: {water: degraded_wetland, wetland_width: 900, setback: 29.9}, expect: {protective_area: fail}}
  - {given: {water: channel, drainage_acres: 130, setback: 0}, expect: {protective_area: not_applicable}}
  - {given: {water: stream, enclosed: yes}, expect: {protective_area: exempt, protective_cover: exempt}}
  - {given: {water: stream, crossing: yes}, expect: {protective_area: exempt}}
  - {given: {water: stream, treated_first: yes, area_disturbed: yes, plant_cover: 70}, expect: {protective_area: exempt, protective_cover: pass}}
  - {given: {water: stream, area_disturbed: yes, plant_cover: 69.9}, expect: {protective_cover: fail}}
  - {given: {near_water: no}, expect: {protective_area: not_applicable}}

  - name: Redevelopment keeps up the older standards
    given: {development: redevelopment, older_standards: yes, older_tss: 80, tss_reduction: 80, older_infiltration: 60,
            infiltration: 60, older_peak: no, water: lake, older_setback: 50, setback: 50}
    expect: {effort_tss: pass, effort_infiltration: pass, effort_protective_area: pass, peak_1: exempt}
  - name: Redevelopment meets its own standard, and falls short of the older ones
    given: {development: redevelopment, older_standards: yes, road_tss_reduction: 45, older_tss: 80, tss_reduction: 79.9,
            older_infiltration: 60, infiltration: 59.9, older_peak: yes, before_1: 1, after_1: 2, water: lake,
            older_setback: 50, setback: 49.9}
    expect: {tss: pass, effort_tss: fail, effort_infiltration: fail, effort_protective_area: fail, peak_1: fail}
  - {given: {older_standards: yes}, expect: {effort_tss: not_applicable}}

  - {given: {fueling: yes, no_sheen: yes}, expect: {fueling: pass}}
  - {given: {fueling: yes, no_sheen: no}, expect: {fueling: fail}}
  - given: {transportation: yes, swales: yes, swale_vegetated: yes, swale_geometry: yes, daily_traffic: 2500, sensitive_water: yes}
    expect: {swale: pass, tss: exempt, peak_1: exempt, infiltration: exempt, swale_traffic: not_applicable}
  - given: {transportation: yes, swales: yes, swale_vegetated: yes, tss_reduction: 10, daily_traffic: 2501, sensitive_water: yes}
    expect: {swale: fail, tss: fail, swale_traffic: fail}
