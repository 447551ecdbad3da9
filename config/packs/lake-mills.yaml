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
  clause: § 565-27B(2)
  cure: 30 days                # Our reading: the Director sets the period, and a finding may state its own.
  cure_clause: § 565-27B(7)
  recording_clause: § 565-27A
  transfer_within: 2 years     # Our reading: after the as-builts, before a developer is listed as a gap.
  provisions:
    - {id: facilities, says: It names the facilities and the area that drains to them, clause: § 565-27B(1)}
    - {id: schedule, says: It has a maintenance schedule, clause: § 565-27B(2)}
    - {id: party, says: It names who is responsible in the long term, clause: § 565-27B(3)}
    - {id: upkeep, says: It binds that party to keep to the schedule, clause: § 565-27B(4)}
    - {id: access, says: It lets the city enter to inspect, clause: § 565-27B(5)}
    - {id: results, says: It has the city keep inspection results and pass them on, clause: § 565-27B(6)}
    - {id: corrections, says: It provides for notice of problems and a time to correct them, clause: § 565-27B(7)}
    - {id: city_work, says: It lets the city do the work and charge it on the tax roll, clause: § 565-27B(8)}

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
  undated_letter_lasts: 1 year
  perpetual_letter_lasts: 5 years
  letter_law: Wis. Stat. 405.106
  default_notice_allows: 14 days   # Our reading: written notice is required, and no period is set.
  time_to_draw: 5 business days    # Our reading.

# Our reading: each `allows`, and the order in which `then` proposes the steps.
enforcement:
  construction:
    name: Construction enforcement
    collected_as: special assessment
    appeals: Anyone aggrieved by this decision may appeal, or ask for a variance, at the board of appeals (§ 565-14).
    forfeitures: {first: {least: 1, most: 500}, repeat: {least: 100, most: 1000}, repeat_within: 1 year}
    steps:
      # Our reading: § 565-13 does not require a notice before a stop-work order.
      - {id: notice, name: Notice of violation, does: notice, clause: § 565-13, letter: violation, allows: 3 days,
         then: stop_work}
      - {id: stop_work, name: Stop-work order, does: order, clause: § 565-13A, letter: order, allows: 7 days,
         then: intent, permit_status: stopped, warning: post a stop-work order}
      - {id: revocation, name: Revocation of the permit, does: order, clause: § 565-13B, after: stop_work, letter: order,
         allows: 7 days, then: referral, permit_status: revoked, warning: revoke the permit}
      - {id: referral, name: Referral to the attorney, clause: § 565-13C, after: [stop_work, revocation],
         appealable: false, warning: ask the city attorney to seek a cease and desist order or an injunction}
      - {id: intent, name: Notice of intent, clause: § 565-13E, after: stop_work, letter: intent, allows: 5 days,
         then: city_work}
      - {id: city_work, name: Work by the city, does: work, clause: § 565-13E, after: intent,
         warning: "do the work, bill you for it with interest, and collect what is unpaid as a special assessment"}
      - {id: bill, name: Bill, does: bill, clause: § 565-13E, after: city_work, letter: bill, allows: 30 days,
         adds: interest}
      - {id: conviction, name: Conviction, does: conviction, clause: § 565-13F, after: [notice, stop_work],
         appealable: false}
  post_construction:
    name: Post-construction enforcement
    collected_as: special charge
    # Our text of § 565-30 breaks off before its forfeitures, and lacks the appeals of § 565-31.
    # Add `forfeitures` and `appeals` here from the city's own copy.
    steps:
      - {id: notice, name: Notice of violation, does: notice, clause: § 565-30B, letter: violation, certified: true,
         allows: 30 days, then: [stop_work, intent]}
      - {id: stop_work, name: Stop-work order, does: order, clause: § 565-30E, only_for_permits: true, letter: order,
         allows: 14 days, then: suspension, permit_status: stopped, warning: post a stop-work order}
      - {id: suspension, name: Suspension of the permit, does: order, clause: § 565-25, only_for_permits: true,
         after: notice, letter: order, allows: 14 days, then: revocation, permit_status: suspended,
         warning: suspend the permit}
      - {id: revocation, name: Revocation of the permit, does: order, clause: § 565-30F, only_for_permits: true,
         after: notice, letter: order, allows: 14 days, then: referral, permit_status: revoked,
         warning: revoke the permit}
      # Our reading: § 565-27B(8) does not require this second warning.
      - {id: intent, name: Notice of intent, clause: § 565-27B(8), after: notice, letter: intent, allows: 14 days,
         then: city_work}
      - {id: city_work, name: Work by the city, does: work, clause: § 565-27B(8), after: notice,
         warning: "do the work, and collect its cost on the tax roll as a special charge"}
      - {id: emergency, name: Emergency work, does: work, clause: § 565-30D,
         warning: "take emergency action where damage is likely, and bill you with interest and legal costs"}
      # § 565-30D adds interest and legal costs to emergency work. Whether other work bears them is the Director's call.
      - {id: bill, name: Bill, does: bill, clause: § 565-27B(8) and § 565-30D, after: [city_work, emergency],
         letter: bill, allows: 30 days, adds: [interest, legal_costs]}
      - {id: referral, name: Referral to the attorney, clause: § 565-30H, after: [notice, stop_work],
         appealable: false, warning: refer the matter to the city attorney}
      - {id: conviction, name: Conviction, does: conviction, clause: § 565-30I, after: referral, appealable: false}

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
