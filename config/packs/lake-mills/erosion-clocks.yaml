# Each clock of an erosion control permit, met on its last day, a day late, or not at all.
settings: {closed_days: [2026-05-25, 2026-07-03]}
start: 2026-03-01T00:00
end: 2026-12-31T12:00
parties: [{id: dev}]
sources: [{id: g1, kind: increment, unit: in}]
sites: [{id: s1, gauge: g1}]
permits:
  - {id: busy, site: s1, party: dev, type: erosion}
  - {id: long, site: s1, party: dev, type: erosion, building_permit_ends: 2027-03-01}
  - {id: idle, site: s1, party: dev, type: erosion, building_permit_ends: 2026-06-01}
  - {id: refused, site: s1, party: dev, type: erosion}
readings: [{source: g1, values: [[2026-05-06T03:00, 0.49], [2026-05-20T03:00, 0.50], [2026-06-10T03:00, 1.00]]}]
events:
  - {type: applied, under: busy, at: 2026-03-02}
  - {type: info_received, under: busy, at: 2026-04-06}
  - {type: issued, under: busy, at: 2026-04-20}
  - {type: work_started, under: busy, at: 2026-05-04T08:00}
  - {type: notice, under: busy, of: work_started, at: 2026-05-06T08:00}
  - {type: milestone, under: busy, reached: bmps_installed, at: 2026-05-04}
  - {type: notice, under: busy, of: bmps_installed, at: 2026-05-19}
  - {type: milestone, under: busy, reached: stockpiled, at: 2026-05-11}
  - {type: work, under: busy, duties: [stockpile], by: Sam Sample, phase: grading, at: 2026-05-18}
  - {type: work_paused, under: busy, at: 2026-06-01}
  - {type: work_resumed, under: busy, at: 2026-06-15}
  - {type: work_paused, under: busy, until: 2026-08-01, at: 2026-07-01}
  - {type: work, under: busy, duties: [idle_soil], by: Sam Sample, phase: idle, at: 2026-07-06}
  - {type: work_resumed, under: busy, at: 2026-08-01}
  - {type: work_paused, under: busy, at: 2026-08-03}
  - {type: work_resumed, under: busy, at: 2026-08-18}
  - {type: milestone, under: busy, reached: damage_found, at: 2026-08-20}
  - {type: milestone, under: busy, reached: amendment_required, reason: The silt fence fails, at: 2026-09-01}
  - {type: milestone, under: busy, reached: plan_amended, at: 2026-09-14}
  - {type: milestone, under: busy, reached: amendment_approved, at: 2026-10-05}
  - {type: extended, under: busy, days: 60, at: 2026-10-01}
  - {type: milestone, under: busy, reached: disturbance_ended, at: 2026-10-20}
  - {id: too-bare, type: stabilized, under: busy, cover: 69.9, at: 2026-10-30}
  - {type: stabilized, under: busy, cover: 70, at: 2026-11-02}
  - {type: issued, under: long, at: 2026-04-20}
  - {type: extended, under: long, days: 180, at: 2026-12-01}
  - {id: one-too-many, type: extended, under: long, days: 1, at: 2026-12-02}
  - {type: issued, under: idle, at: 2026-04-20}
  - {type: applied, under: refused, at: 2026-03-02}
  - {type: info_received, under: refused, at: 2026-03-09}
  - {type: denied, under: refused, reason: The map is missing, at: 2026-04-14}
  - {type: applied, under: refused, at: 2026-06-01}
expect:
  obligations:
    - {under: busy, duty: review, party: city, first_due: 2026-04-13, due: 2026-04-27, status: done}
    - {under: refused, duty: review, due: 2026-04-13, status: late}
    - {under: refused, duty: review, due: 2026-07-14, status: overdue}
    - {duty: start_notice, party: dev, due: 2026-05-06T08:00, status: done}
    - {duty: bmp_notice, due: 2026-05-18, status: late}
    - {duty: stockpile, due: 2026-05-18, status: done}
    - {duty: idle_soil, due: 2026-06-15, status: withdrawn}
    - {duty: idle_soil, due: 2026-07-04, status: late}
    - {duty: idle_soil, due: 2026-08-17, status: missed}
    - {duty: damage, due: 2026-08-27, status: overdue}
    - {duty: amend_plan, due: 2026-09-15, status: done}
    - {duty: amendment_review, party: city, due: 2026-10-05, status: done}
    - {duty: final_cover, due: 2026-10-23, status: late}
    - {duty: remove_bmps, due: 2026-12-02, status: overdue}
    - {under: busy, duty: permit_life, first_due: 2026-10-17, due: 2026-12-16, status: done}
    - {under: idle, duty: permit_life, status: withdrawn}
    - {duty: weekly, due: 2026-05-11}
    - {duty: storm, due: 2026-05-21T03:00}
    - {duty: storm, count: 1}
  permits:
    - {id: busy, status: closed}
    - {id: long, status: issued, expires: 2027-08-28}
    - {id: idle, status: expired, expires: 2026-10-17}
    - {id: refused, status: applied}
  refused: [{event: too-bare}, {event: one-too-many}, {count: 2}]
