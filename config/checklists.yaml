# What an inspector looks at. These are a starting point: copy this file into the home folder to change it.
# `check` is what should be true. `fix` becomes the corrective action if it is not.
facilities:
  wet_pond:
    name: Wet pond
    items:
      - &inlet {id: inlet, check: Inlets are clear and sound, fix: Clear or repair the inlet}
      - &outlet {id: outlet, check: The outlet is clear and sound, fix: Clear or repair the outlet}
      - &berm {id: berm, check: "The berm has no burrows, slumps or seeps", fix: Repair the berm}
      - &trees {id: trees, check: No trees or brush grow on the berm, fix: Remove the trees and brush from the berm}
      - &erosion {id: erosion, check: Slopes are covered and not eroding, fix: Repair and reseed the eroded ground}
      - {id: pool, check: The pool is at its normal level and depth, fix: Restore the pool to its design depth}
      - &litter {id: litter, check: There is no litter or oil sheen, fix: Remove the litter or pollution}
      - &access {id: access, check: The access route is open, fix: Clear the access route}
    measurements:
      - {id: pool, name: Mean pool depth, unit: ft}
      - &sediment {id: sediment, name: Sediment depth, unit: in}
  dry_pond:
    name: Dry pond
    items:
      - *inlet
      - *outlet
      - &drains {id: drains, check: It drains in the time allowed after rain, fix: Restore drainage}
      - {id: forebay, check: The forebay is less than half full, fix: Remove the sediment from the forebay}
      - *berm
      - *trees
      - *erosion
      - *litter
    measurements:
      - *sediment
      - &standing {id: water, name: Standing water, unit: in}
  infiltration_basin:
    name: Infiltration basin
    items:
      - *inlet
      - {id: pretreatment, check: Pretreatment is clean, fix: Clean the pretreatment}
      - *drains
      - {id: floor, check: "The floor is not crusted, rutted or compacted", fix: Scrape and loosen the floor}
      - &plants {id: plants, check: Plants are healthy and cover the ground, fix: Replant the bare areas}
      - *erosion
      - *litter
    measurements:
      - *standing
      - &cover {id: cover, name: Plant cover, unit: "%"}
  bioretention:
    name: Bioretention
    items:
      - *inlet
      - *drains
      - *plants
      - {id: weeds, check: Weeds are under control, fix: Remove the weeds}
      - {id: mulch, check: Mulch is even and not silted, fix: Renew the mulch}
      - {id: overflow, check: The overflow and underdrain are clear, fix: Clear the overflow and underdrain}
      - *litter
    measurements: [*standing, {id: mulch, name: Mulch depth, unit: in}]
  swale:
    name: Swale
    items:
      - {id: channel, check: The channel and culverts are clear, fix: Clear the channel and culverts}
      - *drains
      - *plants
      - *erosion
      - *litter
    measurements: [*sediment, *cover]
  permeable_pavement:
    name: Permeable pavement
    items:
      - {id: surface, check: The surface is free of sediment and sealant, fix: Vacuum the surface}
      - {id: sound, check: The surface is not broken or sunken, fix: Repair the surface}
      - {id: run-on, check: No soil washes onto it, fix: Stabilize the ground that drains onto the pavement}
      - *drains
    measurements: [{id: rate, name: Surface infiltration rate, unit: in/h}, *standing]
  underground_chamber: &buried
    name: Underground chamber
    items:
      - {id: lids, check: Lids are sound and can be reached, fix: Uncover or repair the lids}
      - *inlet
      - *outlet
      - {id: sediment, check: Sediment is below the cleaning depth, fix: Remove the sediment}
      - *litter
    measurements: [*sediment]
  separator: {<<: *buried, name: Separator}

other:
  name: General
  items: [*inlet, *outlet, *drains, *erosion, *litter, *access]
  measurements: [*sediment]

construction:
  name: Construction site
  items:
    - {id: perimeter, check: Silt fence and other perimeter controls are intact, fix: Repair the perimeter controls}
    - {id: tracking, check: No soil is tracked onto the road, fix: Sweep the road and renew the tracking pad}
    - {id: inlets, check: Storm inlets are protected, fix: Clean or replace the inlet protection}
    - {id: stockpiles, check: Stockpiles are controlled, fix: Cover or fence the stockpiles}
    - {id: idle, check: Idle ground is stabilized, fix: Stabilize the idle ground}
    - {id: traps, check: Sediment traps and basins have room, fix: Clean out the sediment traps}
    - {id: discharge, check: No sediment is leaving the site, fix: Stop the discharge and clean up the sediment}
    - {id: waste, check: "Waste, fuel and washout are contained", fix: "Contain the waste, fuel and washout"}
  measurements: [*cover]
