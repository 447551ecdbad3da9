# Each clock of chapter 330, met on its last day, a day late, or not at all.
settings: {closed_days: [2026-05-25, 2026-07-03]}
start: 2026-03-01T00:00
end: 2026-09-27T12:00
parties: [{id: dev}]
sources: [{id: g1, kind: increment, unit: in}]
sites: [{id: s1, gauge: g1}]
permits:
  - {id: silence, site: s1, party: dev, type: erosion}
  - {id: agreed, site: s1, party: dev, type: erosion, building_permit_ends: 2028-01-01}
  - {id: last-day, site: s1, party: dev, type: erosion}
  - {id: hasty, site: s1, party: dev, type: erosion}
readings: [{source: g1, values: [[2026-05-13T03:00, 0.49], [2026-05-20T03:00, 0.50]]}]
events:
  - {type: applied, under: silence, at: 2026-03-02}
  - {type: info_received, under: silence, at: 2026-03-31}
  - {type: denied, under: silence, at: 2026-04-01}
  - {type: applied, under: last-day, at: 2026-03-02}
  - {type: denied, under: last-day, reason: The map is missing, at: 2026-03-30T23:59}
  - {type: applied, under: agreed, at: 2026-03-02}
  - {type: info_received, under: agreed, at: 2026-03-23}
  - {type: extension, under: agreed, duty: review, until: 2026-05-01, at: 2026-04-15}
  - {type: issued, under: agreed, at: 2026-04-30}
  - {type: notice, under: agreed, of: work_started, day: 2026-05-11, at: 2026-05-07}
  - {type: work_started, under: agreed, at: 2026-05-11T08:00}
  - {type: milestone, under: agreed, reached: bmps_installed, at: 2026-05-11}
  - {type: milestone, under: agreed, reached: amendment_required, reason: The trap is too small, at: 2026-06-01}
  - {type: milestone, under: agreed, reached: plan_amended, at: 2026-06-15}
  - {type: milestone, under: agreed, reached: damage_found, at: 2026-07-01}
  - {type: work, under: agreed, duties: [damage], by: Sam Sample, phase: paving, at: 2026-07-09}
  - {type: milestone, under: agreed, reached: disturbance_ended, at: 2026-08-03}
  - {type: milestone, under: agreed, reached: erosion_risk_found, at: 2026-08-05}
  - {type: notice, under: agreed, of: disturbance_ended, at: 2026-08-13}
  - {type: extended, under: agreed, days: 180, at: 2026-09-01}
  - {id: one-too-many, type: extended, under: agreed, days: 1, at: 2026-09-02}
  - {type: issued, under: hasty, at: 2026-09-01}
  - {type: work_started, under: hasty, at: 2026-09-14T08:00}
  - {type: notice, under: hasty, of: work_started, at: 2026-09-16}
  - {type: milestone, under: hasty, reached: disturbance_ended, at: 2026-09-16}
expect:
  obligations:
    - {under: silence, duty: review, party: city, due: 2026-03-30, status: missed}
    - {under: last-day, duty: review, status: done}
    - {under: agreed, duty: review, first_due: 2026-03-30, due: 2026-05-01, status: done}
    - {under: agreed, duty: advance_notice, due: 2026-05-07, status: done}
    - {under: agreed, duty: start_notice, due: 2026-05-13, status: done}
    - {under: hasty, duty: advance_notice, due: 2026-09-10, status: late}
    - {under: hasty, duty: start_notice, due: 2026-09-16, status: done}
    - {duty: confirm_start, due: 2026-05-13, status: done}
    - {duty: bmp_notice, due: 2026-05-25, status: overdue}
    - {duty: amend_plan, due: 2026-06-15, status: done}
    - {duty: amendment_review, party: city, due: 2026-07-14, status: overdue}
    - {duty: damage, due: 2026-07-08, status: late}
    - {under: agreed, duty: completion_notice, due: 2026-08-13, status: done}
    - {under: hasty, duty: completion_notice, due: 2026-09-26, status: overdue}
    - {under: agreed, duty: final_cover, due: 2026-08-17, status: overdue}
    - {under: hasty, duty: final_cover, count: 0}
    - {under: agreed, duty: permit_life, first_due: 2026-10-27, due: 2027-04-25, status: open}
    - {under: agreed, duty: weekly, due: 2026-05-18}
    - {duty: storm, count: 1}
  permits:
    - {id: silence, status: expired, expires: 2026-09-26}
    - {id: last-day, status: denied}
    - {id: agreed, status: issued, expires: 2027-04-25}
  refused: [{event: one-too-many}, {count: 1}]
