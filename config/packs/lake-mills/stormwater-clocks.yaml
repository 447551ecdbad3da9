# A stormwater permit lasts until its final inspection is passed.
settings: {closed_days: [2026-05-25, 2026-07-03]}
start: 2026-03-01T00:00
end: 2026-12-31T12:00
parties: [{id: dev}]
sites: [{id: s1}]
permits:
  - {id: timely, site: s1, party: dev, type: stormwater, planned_start: 2026-06-01}
  - {id: silent, site: s1, party: dev, type: stormwater}
  - {id: delayed, site: s1, party: dev, type: stormwater, planned_start: 2026-06-01}
  - {id: dropped, site: s1, party: dev, type: stormwater}
events:
  - {type: applied, under: timely, at: 2026-03-02}
  - {type: issued, under: timely, at: 2026-04-13}
  - {type: notice, under: timely, of: work_started, day: 2026-06-01, at: 2026-05-15}
  - {type: work_started, under: timely, at: 2026-06-01}
  - {type: milestone, under: timely, reached: practices_completed, at: 2026-09-14}
  - {type: notice, under: timely, of: practices_completed, at: 2026-09-28}
  - {type: as_built, under: timely, engineer: A. Example, license: E-1, at: 2026-10-15}
  - {type: final_inspection, under: timely, by: Pat Placeholder, at: 2026-11-14}
  - {type: as_built, under: timely, engineer: A. Example, license: E-1, note: Revised, at: 2026-11-20}
  - {type: issued, under: silent, at: 2026-04-14}
  - {type: work_started, under: silent, at: 2026-06-01}
  - {type: milestone, under: silent, reached: practices_completed, at: 2026-09-14}
  - {type: stabilized, under: silent, at: 2026-09-20}
  - {id: never-expires, type: extended, under: silent, days: 30, at: 2026-10-01}
  - {type: issued, under: delayed, at: 2026-04-14}
  - {type: notice, under: delayed, of: work_started, day: 2026-06-08, at: 2026-05-29}
  - {type: work_started, under: delayed, at: 2026-06-12}
  - {type: applied, under: dropped, at: 2026-03-02}
  - {type: abandoned, under: dropped, at: 2026-03-20}
expect:
  obligations:
    - {under: timely, duty: review, due: 2026-04-13, status: done}
    - {under: timely, duty: advance_notice, due: 2026-05-15, status: done}
    - {under: timely, duty: completion_notice, due: 2026-09-28, status: done}
    - {under: timely, duty: as_builts, due: 2026-11-13, status: done}
    - {under: timely, duty: final_inspection, party: city, due: 2026-11-14, status: done}
    - {under: silent, duty: advance_notice, due: 2026-05-15, status: overdue}
    - {under: silent, duty: completion_notice, status: overdue}
    - {under: silent, duty: as_builts, status: overdue}
    - {under: delayed, duty: advance_notice, due: 2026-05-29, status: done}
    - {under: delayed, duty: confirm_start, due: 2026-06-10, status: late}
    - {under: timely, duty: confirm_start, status: done}
    - {under: dropped, duty: review, status: withdrawn}
    - {duty: final_inspection, count: 1}
    - {duty: weekly, count: 0}
  permits: [{id: timely, status: closed}, {id: silent, status: issued}, {id: dropped, status: abandoned}]
  refused: [{event: never-expires}, {count: 1}]
