# A Wisconsin village's erosion control ordinance, chapter 330.
# "Our reading" marks a default that the ordinance does not state.
name: Village erosion control ordinance, chapter 330
timezone: America/Chicago

# Our reading: the days on which a village hall is all but sure to be shut. The closed_days setting replaces them.
holidays:
  - {name: New Year's Day, on: 01-01}
  - {name: Memorial Day, on: last Monday of May}
  - {name: Independence Day, on: 07-04}
  - {name: Labor Day, on: first Monday of September}
  - {name: Thanksgiving Day, on: fourth Thursday of November}
  - {name: Christmas Day, on: 12-25}

# Our reading: what the seasons mean in an agreement's wording. A change applies to wording that is read afterwards.
seasons:
  spring: 03-01/05-31
  summer: 06-01/08-31
  fall: 09-01/11-30
  winter: 12-01/02-29
  growing_season: 05-01/10-31

# Our reading: the ordinance does not define a storm, or say when its 24 hours start.
rain:
  dry_gap: 6 hours
  window: 24 hours
  within: 24 hours
  believed_at_once: 1 in
  believed_per_hour: 6 in
  suspect_for: 24 hours
  corrections_wait_after: 24 hours
  restart_within: 2 hours      # Of midnight, for a daily total.

# Our reading, all of it.
sensors:
  within: 7 days
  least_storm: 0.25 in         # A drawdown is timed after a storm of this much...
  least_rise: 1 in             # ...that raised the level by this much,
  drained_percent: 90          # until this share of the rise has gone.
  slower_percent: 50           # The latest three must take this much longer than before to be called slowing.

agreements:
  clause: Chapter 330, perpetual maintenance
  cure: 30 days                # Our reading: the chapter sets no period, and a finding may state its own.
  cure_clause: Chapter 330, perpetual maintenance
  transfer_within: 2 years     # Our reading: after the as-builts, before a developer is listed as a gap.

permits:
  erosion:
    clause: Chapter 330, permit requirement D(7)
    cure: 24 hours             # Follows NR 216.48(4)(b), Wis. Adm. Code.
    cure_clause: Chapter 330, permit requirement D(7)
    duties:
      - id: weekly
        task: Inspect the erosion controls and write up the log
        schedule: {every: 7 days, from: completion}
      - id: storm
        task: Inspect the erosion controls after the rain and write up the log
        schedule: {rain: ">= 0.5 in"}
  # The chapter has no stormwater permit and no guarantee, so there is no clause to cite for either.
  stormwater:
    cure: 24 hours             # Our reading.

guarantees:
  undated_letter_lasts: 1 year
  perpetual_letter_lasts: 5 years
  letter_law: Wis. Stat. 405.106
  default_notice_allows: 14 days   # Our reading: written notice is required, and no period is set.
  time_to_draw: 5 business days    # Our reading.

# The chapter provides only for corrective work as a special charge. The notice and the periods are our reading.
enforcement:
  construction: &corrective_work
    name: Corrective action
    collected_as: special charge
    steps:
      - {id: notice, name: Notice of violation, does: notice, clause: Chapter 330, letter: violation, allows: 7 days,
         then: city_work}
      - {id: city_work, name: Work by the village, does: work, clause: "Chapter 330, corrective actions",
         warning: "do the work, and collect its cost as a special charge against the property"}
      - {id: bill, name: Bill, does: bill, clause: "Chapter 330, corrective actions", after: city_work, letter: bill,
         allows: 30 days}
  post_construction: *corrective_work

# Our reading, all of it.
notices:
  digest: "07:00"
  weekly_on: Monday
  escalate_after: 14 days
  pause_for_review: 14 days    # The longest that reminders rest while staff review what an owner sent.
  before_expiry: [90 days, 60 days, 30 days, 7 days]
  by_post_within: 30 days      # How far ahead an owner with no email is reminded by letter.
  reminders:
    - {period_up_to: 14 days, before: [1 day]}
    - {period_up_to: 60 days, before: [7 days]}
    - {before: [30 days, 7 days]}
