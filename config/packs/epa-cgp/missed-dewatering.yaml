# The first missed day is told the next morning, and the rest on Mondays. After a visit, a new lapse is told at once.
start: 2026-06-01T00:00
end: 2026-06-18T12:00
staff: [{email: works@city.example, role: staff}]
parties: [{id: dev, contacts: [dev@example.org]}]
sites: [{id: s1}]
permits: [{id: p1, site: s1, party: dev, type: erosion}]
events:
  - {type: work_started, under: p1, at: 2026-06-01T07:00}
  - {type: milestone, under: p1, reached: dewatering_started, at: 2026-06-01T08:00}
  - {type: work, under: p1, duties: [dewatering], by: Sam Sample, phase: grading, at: 2026-06-01T09:00}
  - {type: work, under: p1, duties: [dewatering], by: Sam Sample, phase: grading, at: 2026-06-16T09:00}
expect:
  notices:
    - {to: dev@example.org, duty: dewatering, stage: overdue, due: 2026-06-02, sent: 2026-06-03T07:00}
    - {to: dev@example.org, duty: dewatering, stage: overdue, sent: 2026-06-08T07:00, count: 5}
    - {to: dev@example.org, duty: dewatering, stage: overdue, sent: 2026-06-15T07:00, count: 7}
    - {to: dev@example.org, duty: dewatering, stage: overdue, due: 2026-06-17, sent: 2026-06-18T07:00}
    - {to: dev@example.org, duty: dewatering, stage: overdue, count: 14}
    - {to: works@city.example, duty: dewatering, stage: overdue, sent: 2026-06-04T07:00, count: 0}
  refused: [{count: 0}]
