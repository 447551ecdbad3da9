# Minnesota's Construction Stormwater General Permit, MNR100001. docs/ordinances.md goes through it rule by rule, and
# lists the sources. Of the 2023 edition we saw section 10 and the start of 23. The rest follows the 2018 edition, whose
# item numbers it uses. `unconfirmed` says what each rule rests on. "Our reading" marks a choice that the permit leaves open.
extends: common/defaults.yaml
name: Minnesota Construction Stormwater General Permit
about: For a town in Minnesota. It states the state's permit, and none of the town's own ordinance.
# The agency gives the day of issue. The expiry is not confirmed: it assumes five years, as in 2018.
edition: {name: 2023 permit (MNR100001), effective: 2023-08-01, expires: 2028-07-31}

facts:
  - {add: true, id: sensitive_water, label: It drains to a special or impaired water within 1 mile}
  - {add: true, id: prohibited_water, label: "It drains to a prohibited water within 1 mile, as listed in item 23.3"}
  - {add: true, id: treatment_works, label: All its runoff goes to a treatment works with a limit on solids}
  - {add: true, id: agency_finding, label: The state agency has found that it puts water at risk}

milestones:
  frozen: {add: true, name: Work stopped for frozen ground, holder: true}
  thawed: {add: true, name: Thaw or first runoff, holder: true}
  covered: {add: true, name: Whole site under permanent cover, holder: true}
  uncovered: {add: true, name: Covered ground disturbed again, holder: true}
  spawning_soil: {add: true, name: Soil left bare within 200 feet of water closed for spawning, holder: true}
  ditch_connected: {add: true, name: Ditch connected to a water or the property's edge, holder: true}
  outlet_connected: {add: true, name: Pipe or basin outlet connected, holder: true}

states:
  covered: {add: true, name: Under permanent cover, from: covered, until: [uncovered, work_resumed]}
  dewatering: {add: true, name: Dewatering, from: dewatering_started, until: dewatering_ended}

permits:
  erosion:
    replace: true
    name: Construction stormwater permit
    clause: MNR100001 section 11
    needed:                    # Not confirmed: the treatment works was seen in the 2018 edition only.
      - {if: agency_finding, then: yes, why: The state agency has found a risk to water., clause: Minn. R. 7090}
      - {if: treatment_works, then: no, why: A treatment works takes all its runoff., clause: MNR100001 item 1.5}
      - {if: routine_maintenance and disturbed_acres < 5, then: no, clause: MNR100001 section 25,
         why: It is routine maintenance that disturbs under 5 acres.}
      - {if: common_plan, then: yes, why: Its larger plan disturbs 1 acre or more., clause: MNR100001 item 1.2}
      - {if: disturbed_acres >= 1, then: yes, why: It disturbs 1 acre or more., clause: MNR100001 item 1.2}
      - {then: no, why: It disturbs under 1 acre and is part of no larger plan., clause: MNR100001 item 1.2}
    application:
      - {id: plan, item: The stormwater pollution prevention plan, clause: MNR100001 section 5}
      - {id: coverage, item: The state agency's notice of coverage, clause: MNR100001 section 3}
      - {id: early_review, item: "The plan, sent to the state agency 30 days before work starts", clause: MNR100001 item 3.4,
         if: (sensitive_water or prohibited_water) and disturbed_acres >= 50}
      - {id: training, item: Each inspector's record of training, clause: MNR100001 section 21}
    fees:
      - {id: erosion, name: The town's application fee, per: disturbed_acres}
    stabilized_at: 70

    # The first variant of an id whose conditions hold governs. "Frozen" here means that frozen ground has stopped the
    # work, so nothing is owed until the thaw. Do not record it for a site that works on through the winter.
    duties:
      - id: routine
        task: &inspect Inspect the whole site and write the record
        clause: MNR100001 item 11.10
        while: covered
        unless: frozen
        schedule: {every: 1 month, from: completion}
        unconfirmed: The agency's summary gives the month. That it also replaces the storm inspection is our reading.
      - id: routine
        task: *inspect
        clause: MNR100001 item 23.13
        if: prohibited_water
        while: [working, paused]
        schedule: {every: 3 days, from: completion}
        unconfirmed: The permit applies item 23.13 to these waters. Its 3 days are from memory.
      - id: routine
        task: *inspect
        clause: MNR100001 item 11.2
        while: [working, paused]
        schedule: {every: 7 days, from: completion}
        unconfirmed: Seen in the 2018 edition only. The suspension on frozen ground was seen in an older one.

      # A storm is owed while working or paused. Our reading: a pause is none of the reductions that the permit lists, and
      # the soil is still bare. None is owed while frozen or under permanent cover, which are. Item 11.2 makes no
      # allowance for weekends or long storms.
      - id: storm
        task: Inspect the whole site after the rain and write the record
        clause: MNR100001 item 11.2
        while: [working, paused]
        unless: covered
        schedule: {rain: "> 0.5 in"}
        unconfirmed: &old Seen in the 2018 edition only.

      - id: dewatering
        task: Check and photograph the dewatering discharge
        clause: MNR100001 item 10.2
        separate: true
        while: dewatering
        schedule: {every: 1 day, from: completion}

      # Our reading: an entry in this log is the record, so only a record that is written elsewhere is chased.
      - id: report
        task: Write the record of the inspection
        clause: MNR100001 item 11.11
        separate: true
        if: separate_reports
        schedule: [{after: routine, within: 24 hours}, {after: storm, within: 24 hours}]
        unconfirmed: The 24 hours are from memory.

    cure: 1 business day
    cure_clause: MNR100001 item 11.4
    cures:
      - {id: routine, name: Control that does not work, within: 1 business day, clause: MNR100001 item 11.4}
      - {id: sediment, name: "Sediment in a water, ditch or drain", within: 7 days, clause: MNR100001 item 11.5,
         unconfirmed: *old}
      - {id: track_out, name: Sediment on a street, within: 1 day, clause: MNR100001 item 11.6,
         unconfirmed: The period is from memory.}
      - {id: perimeter, name: Perimeter control that is half full, within: 1 business day, clause: MNR100001 item 11.7,
         unconfirmed: The half is from memory. The period is that of item 11.4.}
      - {id: basin, name: Sediment basin that is half full, within: 72 hours, clause: MNR100001 item 11.8,
         unconfirmed: Seen only in an edition older than 2018.}
      # Our reading of "immediately".
      - {id: dewatering, name: Cloudy or oily dewatering discharge, within: 1 hour, clause: MNR100001 item 10.3}

    credentials:
      clause: MNR100001 section 21
      kinds: [{id: training, name: Construction stormwater training, lasts: 3 years}]
      unconfirmed: *old

    clocks:
      # Our additions: the town's own review, and a check on an announced start, since inspections run from the real one.
      - {id: review, task: Decide on the application, party: city, clause: The town's own review, from: applied,
         within: 30 days, restart: {on: info_received, within: 30 days}, met_by: [issued, denied], ended_by: abandoned}
      - {id: confirm_start, task: Confirm that work has started or give a new day, clause: The town's own check,
         from: announced, within: 2 business days, met_by: work_started, early: true, ended_by: abandoned}
      - {id: thaw, task: Inspect the whole site now that the ground has thawed, clause: MNR100001 item 11.10, from: thawed,
         within: 24 hours, remind: 23 hours, met_by: [work, routine, storm], ended_by: [frozen, stabilized],
         unconfirmed: An older edition says as soon as there is runoff. The 24 hours are from memory.}
      # The daily duty begins on the day after. Our reading of "at the beginning": 1 hour.
      - {id: dewatering_start, task: Check and photograph the start of the dewatering discharge,
         clause: MNR100001 item 10.2, from: dewatering_started, within: 1 hour, met_by: [work, dewatering]}

      - {id: idle_soil, task: Finish covering the idle ground, clause: MNR100001 item 23.9,
         if: &special sensitive_water or prohibited_water, from: work_paused, within: 7 days,
         met_by: [work, covered, stabilized], ended_by: work_resumed}
      - {id: idle_soil, task: Finish covering the idle ground, clause: MNR100001 item 8.4, from: work_paused,
         within: 14 days, met_by: [work, covered, stabilized], ended_by: work_resumed,
         unconfirmed: &draft "Seen in the 2018 edition. The 2023 draft gave sites of 25 acres or more 7 days, and we did not see the final text."}
      - {id: final_cover, task: Finish covering the ground that is at final grade, clause: MNR100001 item 23.9,
         if: *special, from: disturbance_ended, within: 7 days, met_by: [work, covered, stabilized]}
      - {id: final_cover, task: Finish covering the ground that is at final grade, clause: MNR100001 item 8.4,
         from: disturbance_ended, within: 14 days, met_by: [work, covered, stabilized], unconfirmed: *draft}
      - {id: spawning_cover, task: Cover the bare soil within 200 feet of the water, clause: MNR100001 item 8.5,
         from: spawning_soil, within: 24 hours, remind: 23 hours, met_by: work}
      - {id: ditch_cover, task: Stabilize the last 200 feet of the ditch, clause: MNR100001 item 8.6,
         from: ditch_connected, within: 24 hours, remind: 23 hours, met_by: work}
      - {id: outlet, task: Protect the outlet against scour, clause: MNR100001 items 8.9 and 14.7,
         from: outlet_connected, within: 24 hours, remind: 23 hours, met_by: work,
         unconfirmed: Seen in the 2018 edition and the agency's checklist for cities. The number 8.9 is from memory.}

      - {id: amend_plan, task: Amend the pollution prevention plan, clause: MNR100001 section 6, from: amendment_required,
         within: 7 days, met_by: plan_amended, unconfirmed: The 2018 edition gives no period. The 7 days are our reading.}
      - {id: termination, task: Send the state agency the notice of termination, clause: MNR100001 item 4.2,
         from: stabilized, within: 30 days, met_by: termination_filed, early: true, unconfirmed: *old}
