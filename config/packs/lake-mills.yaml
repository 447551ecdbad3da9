# City of Lake Mills, Wisconsin, chapter 565.
# "Our reading" marks a default that the ordinance does not state.
name: City of Lake Mills, chapter 565
timezone: America/Chicago

# Our reading: the days on which a city hall is all but sure to be shut. The closed_days setting replaces them.
holidays:
  - {name: New Year's Day, on: 01-01}
  - {name: Memorial Day, on: last Monday of May}
  - {name: Independence Day, on: 07-04}
  - {name: Labor Day, on: first Monday of September}
  - {name: Thanksgiving Day, on: fourth Thursday of November}
  - {name: Christmas Day, on: 12-25}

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
  clause: § 565-27B(2)
  cure: 30 days                # Our reading: the Director sets the period, and a finding may state its own.
  cure_clause: § 565-27B(7)

permits:
  erosion:
    clause: § 565-9
    cure: 24 hours             # Follows NR 216.48(4)(b), Wis. Adm. Code.
    cure_clause: § 565-9
    duties:
      - id: weekly
        task: Inspect the erosion controls and write up the log
        schedule: {every: 7 days, from: completion}
      - id: storm
        task: Inspect the erosion controls after the rain and write up the log
        schedule: {rain: ">= 0.5 in"}
  stormwater:
    clause: § 565-25
    cure: 24 hours             # Our reading.
    cure_clause: § 565-25

guarantees:
  clause: § 565-28
  erosion_clause: § 565-9

# Our reading, all of it.
notices:
  digest: "07:00"
  weekly_on: Monday
  escalate_after: 14 days
  pause_for_review: 14 days    # The longest that reminders rest while staff review what an owner sent.
  reminders:
    - {period_up_to: 14 days, before: [1 day]}
    - {period_up_to: 60 days, before: [7 days]}
    - {before: [30 days, 7 days]}
