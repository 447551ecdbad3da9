start: 2026-05-01T00:00
end: 2026-06-20T12:00
parties: [{id: dev}]
sources: [{id: g1, kind: increment, unit: in}]
sites: [{id: s1, gauge: g1}]
permits: [{id: p1, site: s1, party: dev, type: erosion}]
readings: [{source: g1, values: [[2026-06-03T03:00, 0.24], [2026-06-10T03:00, 0.25]]}]
events:
  - {type: applied, under: p1, at: 2026-05-01}
  - {type: issued, under: p1, at: 2026-05-11}
  - {type: milestone, under: p1, reached: meeting_held, at: 2026-05-26}
  - {type: work_started, under: p1, at: 2026-06-01}
expect:
  obligations:
    - {duty: review, due: 2026-05-22, status: done}
    - {duty: meeting, due: 2026-05-25, status: late}
    - {duty: routine, due: 2026-06-15, status: overdue}
    - {duty: storm, due: 2026-06-11T03:00}
    - {duty: storm, count: 1}
  permits: [{id: p1, expires: 2027-05-11}]
