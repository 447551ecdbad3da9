# EPA's 2022 Construction General Permit. docs/ordinances.md goes through it rule by rule, and lists the sources.
# We saw its cover page, and EPA's own form and guidance, but not the text of its parts. `unconfirmed` marks each rule
# that those do not bear out. "Our reading" marks a choice that the permit leaves open.
extends: common/defaults.yaml
name: EPA Construction General Permit
about: For places where EPA issues the permit, such as Massachusetts, New Hampshire, New Mexico and Washington, D.C.
edition: {name: 2022 permit, effective: 2022-02-17, expires: 2027-02-16}
timezone: America/New_York

facts:
  - {add: true, id: sensitive_water,
     label: "It drains to water that is impaired by sediment or nutrients, or is Tier 2, 2.5 or 3"}
  - {add: true, id: nutrients_only, label: That water is sensitive only because of nutrients}
  - {add: true, id: inspects_weekly, label: Its plan chooses inspections every 7 days and none after storms}
  - {add: true, id: phased, label: No more than 5 acres are disturbed at any one time}
  - {add: true, id: erosivity_waiver, label: It has a low erosivity waiver from EPA}

milestones:
  covered: {add: true, name: All disturbed ground covered, holder: true}
  uncovered: {add: true, name: Covered ground disturbed again, holder: true}
  dry_season_began: {add: true, name: Arid area's dry season or a drought began, holder: true}
  dry_season_ended: {add: true, name: Dry season or drought ended, holder: true}

states:
  covered: {add: true, name: Covered, from: covered, until: [uncovered, work_resumed]}
  dry_season: {add: true, name: Dry season or drought, from: dry_season_began, until: dry_season_ended}
  dewatering: {add: true, name: Dewatering, from: dewatering_started, until: dewatering_ended}
  dewatered: {add: true, name: Has dewatered, from: dewatering_started}

permits:
  erosion:
    replace: true
    name: Construction stormwater permit
    clause: CGP Part 4
    needed:                    # Not confirmed: the first two are from memory.
      - {if: erosivity_waiver and disturbed_acres < 5, then: no, clause: CGP Appendix C,
         why: It disturbs under 5 acres and has a waiver.}
      - {if: routine_maintenance and disturbed_acres < 5, then: no, clause: 40 CFR 122.26(b)(15),
         why: It is routine maintenance that disturbs under 5 acres.}
      - {if: common_plan, then: yes, why: Its larger plan disturbs 1 acre or more., clause: CGP Part 1.1}
      - {if: disturbed_acres >= 1, then: yes, why: It disturbs 1 acre or more., clause: CGP Part 1.1}
      - {then: no, why: It disturbs under 1 acre and is part of no larger plan., clause: CGP Part 1.1}
    application:               # Not confirmed: the 14 days are second-hand.
      - {id: plan, item: The stormwater pollution prevention plan, clause: CGP Part 7}
      - {id: coverage, item: "The notice of intent, sent to EPA at least 14 days before work starts", clause: CGP Part 1.4.3}
      - {id: training, item: Each inspector's certificate or licence, clause: CGP Part 6.3}
    fees:
      - {id: erosion, name: The town's application fee, per: disturbed_acres}
    stabilized_at: 70

    # The first variant of an id whose conditions hold governs. A pause alone reduces nothing: the soil is still bare.
    duties:
      - id: routine
        task: &inspect Inspect the site and write the report
        clause: CGP Part 4.4.3
        while: frozen
        unless: paused         # Frozen with work stopped, nothing is owed until the thaw.
        schedule: {every: 1 month, from: completion}
        unconfirmed: That frozen ground reduces inspections is second-hand. Monthly, or none once work stops, is from memory.
      - id: routine
        task: *inspect
        clause: CGP Part 4.4.1
        while: covered
        unless: frozen
        schedule: {steps: [{every: 14 days, for: 28 days}, {every: 1 month}]}
        unconfirmed: EPA's form names the reduction. Twice in the first month and then monthly is from memory.
      - id: routine
        task: *inspect
        clause: CGP Part 4.4.2
        while: dry_season
        unless: frozen
        schedule: {every: 1 month, from: completion}
        unconfirmed: That a dry season or drought reduces inspections is second-hand. Monthly is from memory.
      - {id: routine, task: *inspect, clause: CGP Part 4.3.1, if: sensitive_water, while: [working, paused],
         schedule: {every: 7 days, from: completion}}
      - {id: routine, task: *inspect, clause: CGP Part 4.2, if: inspects_weekly, while: [working, paused],
         schedule: {every: 7 days, from: completion}}
      - {id: routine, task: *inspect, clause: CGP Part 4.2, while: [working, paused],
         schedule: {every: 14 days, from: completion}}

      # A storm is owed while working or paused, and in a dry season, whose monthly schedule keeps it. None is owed while
      # frozen or covered, since those schedules take the place of Part 4.2, or by a site that chose 7 days and no storms.
      # Rain that runs off frozen ground ends the reduction: record the thaw.
      - id: storm
        task: &after_storm Inspect the site after the storm and write the report
        clause: CGP Part 4.4.2
        while: dry_season
        unless: [frozen, covered]
        # Our reading: the permit means the site's own working hours.
        schedule: {rain: ">= 0.25 in", work_hours: 07:00-17:00, long_storm: first_and_last}
        unconfirmed: That storms still count in a dry season is from memory, as are the rules on working hours and long storms.
      - id: storm
        task: *after_storm
        clause: CGP Parts 4.2 and 4.3.1
        if: sensitive_water or not inspects_weekly
        while: [working, paused]
        unless: covered
        schedule: {rain: ">= 0.25 in", work_hours: 07:00-17:00, long_storm: first_and_last, snowmelt: ">= 3.25 in"}
        unconfirmed: The depths and the 24 hours are in EPA's form. The rules on working hours and long storms are from memory.

      - id: dewatering
        task: Inspect the dewatering discharge and sample its turbidity
        clause: CGP Parts 4.3.2 and 3.3.1
        separate: true
        if: &sampled sensitive_water and not nutrients_only
        while: dewatering
        schedule: {every: 1 day, from: completion}
        unconfirmed: The daily sample is in EPA's summary. The daily inspection is second-hand.
      - id: dewatering
        task: Inspect the dewatering discharge
        clause: CGP Part 4.3.2
        separate: true
        while: dewatering
        schedule: {every: 1 day, from: completion}
        unconfirmed: The daily inspection is second-hand.
      - id: turbidity_report
        task: Send EPA the quarter's weekly turbidity averages
        clause: CGP Part 3.3
        separate: true
        if: *sampled
        while: dewatered
        schedule: {windows: [01-01/01-30, 04-01/04-30, 07-01/07-30, 10-01/10-30]}

      # Our reading: an entry in this log is the report, so only a report that is written elsewhere is chased.
      - id: report
        task: Complete the inspection report
        clause: CGP Part 4.7.1
        separate: true
        if: separate_reports
        schedule: [{after: routine, within: 24 hours}, {after: storm, within: 24 hours}, {after: dewatering, within: 24 hours}]
        unconfirmed: The 24 hours are second-hand.

    cure: 1 business day
    cure_clause: CGP Part 2.1.4.b
    cures:
      - {id: routine, name: Routine fix, within: 1 business day, clause: CGP Part 2.1.4.b}
      - {id: delayed, name: Routine fix with a written reason for delay, within: 7 days, clause: CGP Part 2.1.4.b}
      - {id: corrective, name: Corrective action that needs no new control, within: 1 business day, clause: CGP Part 5.2.1,
         unconfirmed: The period is from memory.}
      - {id: replacement, name: New or replaced control or a large repair, within: 7 days, clause: CGP Part 5.2.1,
         unconfirmed: EPA's guidance names the kind. The 7 days are from memory.}
      # Our reading of "by the end of the same business day", and of "at once": the length of a working day.
      - {id: track_out, name: Sediment on a street or at an inlet, within: 8 hours, clause: CGP Parts 2.2.4 and 2.2.10,
         unconfirmed: "From memory: the end of the same business day, which we take as 8 hours."}
      - {id: dewatering, name: Cloudy or oily dewatering discharge, within: 8 hours, clause: CGP Part 5.2.2,
         unconfirmed: "From memory: at once, which we take as 8 hours."}

    credentials:
      clause: CGP Part 6.3
      kinds:
        - {id: epa_course, name: EPA construction inspection course, lasts: 5 years, unconfirmed: The 5 years are from memory.}
        - {id: other_program, name: Certificate or licence from an equivalent program}
      unconfirmed: The two ways to qualify are second-hand.

    clocks:
      # Our additions: the town's own review, and a check on an announced start, since inspections run from the real one.
      - {id: review, task: Decide on the application, party: city, clause: The town's own review, from: applied,
         within: 30 days, restart: {on: info_received, within: 30 days}, met_by: [issued, denied], ended_by: abandoned}
      - {id: confirm_start, task: Confirm that work has started or give a new day, clause: The town's own check,
         from: announced, within: 2 business days, met_by: work_started, early: true, ended_by: abandoned}
      # The daily duty begins on the day after. Our reading of the first day: 8 hours.
      - {id: dewatering_start, task: Inspect the dewatering discharge on its first day, clause: CGP Part 4.3.2,
         from: dewatering_started, within: 8 hours, met_by: [work, dewatering],
         unconfirmed: The daily inspection is second-hand.}

      # 7 days near sensitive water; else 14 in a dry season; else 7 with over 5 acres open; else 14.
      - &idle {id: idle_soil, task: Finish covering the idle ground, clause: CGP Part 2.2.14, if: sensitive_water,
         from: work_paused, within: 7 days, met_by: [work, covered, stabilized], ended_by: work_resumed,
         unconfirmed: &memory The 7 and 14 days and what decides between them are from memory.}
      - {<<: *idle, if: &large given(disturbed_acres) and disturbed_acres > 5 and not phased, unless: dry_season}
      - {id: idle_soil, task: Finish covering the idle ground, clause: CGP Part 2.2.14, from: work_paused,
         within: 14 days, met_by: [work, covered, stabilized], ended_by: work_resumed, unconfirmed: *memory}
      - &final {id: final_cover, task: Finish covering the ground that is at final grade, clause: CGP Part 2.2.14,
         if: sensitive_water, from: disturbance_ended, within: 7 days, met_by: [work, covered, stabilized],
         unconfirmed: *memory}
      - {<<: *final, if: *large, unless: dry_season}
      - {id: final_cover, task: Finish covering the ground that is at final grade, clause: CGP Part 2.2.14,
         from: disturbance_ended, within: 14 days, met_by: [work, covered, stabilized], unconfirmed: *memory}

      - {id: amend_plan, task: Amend the pollution prevention plan, clause: CGP Part 7.4, from: amendment_required,
         within: 7 days, met_by: plan_amended, unconfirmed: The 7 days are from memory.}
      - {id: termination, task: Send EPA the notice of termination, clause: CGP Part 8,
         from: stabilized, within: 30 days, met_by: termination_filed, early: true,
         unconfirmed: The 30 days and the 70% cover are from memory.}
