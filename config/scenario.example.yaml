# The worked examples of docs/rules.md. Play them with `monitor simulate`.
start: 2026-01-01
end: 2026-07-10T12:00

staff:
  - {email: works@exampleton.example, role: staff}
  - {email: director@exampleton.example, role: director}
  - {email: clerk@exampleton.example, role: finance}
parties:
  - {id: builder, name: Make-Believe Homes LLC, contacts: [{email: office@make-believe.example}]}
  - {id: heron, name: Heron Hollow Owners Association, contacts: [{email: treasurer@heron-hollow.example}]}
sources: [{id: tower, measures: rain, kind: increment, unit: in}]
sites: [{id: heron-hollow, name: Heron Hollow, gauge: tower}]
agreements:
  - id: MA-1
    site: heron-hollow
    party: builder
    effective: 2025-12-31
    duties:
      - {id: inspect, task: Inspect the outlet and berm, schedule: {every: 3 months}}
      - {id: storm, task: Check the outlet after rain, schedule: {rain: ">= 0.5 in"}}
guarantees: [{id: LC-1, under: MA-1, construction: "100000.00", maintenance: "20000.00"}]

readings:
  - source: tower
    values:
      - [2026-06-01T02:00, 0.30]
      - [2026-06-01T10:00, 0.20]
      - [2026-06-01T11:00, 0.40]
      - [2026-06-01T19:00, 0.30]
      - [2026-06-01T20:00, 0.25]

events:
  - {type: work, under: MA-1, at: 2026-06-02T09:00, duties: [storm], by: Sam Sample}
  - type: work
    under: MA-1
    at: 2026-06-20
    duties: [inspect]
    by: Sam Sample
    findings: [{id: burrows, text: Fill the burrows in the berm}]
  - {type: cost, under: MA-1, at: 2026-04-10, portion: construction, amount: "4500.10"}
  - {type: as_built, under: MA-1, at: 2026-05-04, engineer: Alex Example, license: E-00000}
  - {type: approval, guarantee: LC-1, at: 2026-05-06, portion: construction, amount: "95499.90"}
  - {id: too-much, type: release, guarantee: LC-1, at: 2026-05-07, portion: construction, amount: "100000.00"}
  - {type: release, guarantee: LC-1, at: 2026-05-08, portion: construction, amount: "95499.90"}
  - {type: transfer, under: MA-1, at: 2026-07-01, to: heron, approved_by: Dana Dummy}

expect:
  obligations:
    - {duty: inspect, opens: 2026-01-01, due: 2026-03-31, status: missed, party: builder}
    - {duty: inspect, opens: 2026-04-01, due: 2026-06-30, status: done, party: builder}
    - {duty: inspect, opens: 2026-07-01, due: 2026-09-30, status: open, party: heron}
    - {duty: burrows, due: 2026-07-20, status: open, party: builder}
    - {duty: storm, due: 2026-06-02T10:00, status: done}
    - {duty: storm, due: 2026-06-02T20:00, status: done}
    - {duty: storm, count: 2}
  storms: [{source: tower, count: 3}]
  guarantees:
    - {portion: construction, released: "95499.90", held: "4500.10", releasable: "0.00"}
    - {portion: maintenance, held: "20000.00", releasable: "20000.00"}
  refused: [{event: too-much}]
  notices:
    - {due: 2026-03-31, stage: reminder, sent: 2026-03-01T07:00}
    - {due: 2026-03-31, stage: reminder, sent: 2026-03-24T07:00}
    - {due: 2026-03-31, stage: overdue, sent: 2026-04-01T07:00, count: 2}
    - {due: 2026-03-31, stage: still_overdue, sent: 2026-04-06T07:00, count: 2}
    - {due: 2026-03-31, stage: escalated, sent: 2026-04-14T07:00}
    - {guarantee: LC-1, stage: releasable, count: 2}
