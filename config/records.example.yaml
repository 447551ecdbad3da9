# A records file for a made-up town. Copy it, put in your own, and load it with `monitor import`.
staff:
  - {email: works@exampleton.example, role: staff}
  - {email: director@exampleton.example, role: director}
  - {email: clerk@exampleton.example, role: finance}

parties:
  - id: builder
    name: Make-Believe Homes LLC
    kind: developer
    contacts: [{email: office@make-believe.example}]
  - id: heron
    name: Heron Hollow Owners Association
    kind: association
    address: PO Box 7, Exampleton
    contacts: [{email: treasurer@heron-hollow.example, name: Terry Testperson}]

sources:
  # For weather stations, LoRaWAN sensors and public stations, see docs/gauges.md.
  # To post readings by HTTP, add `key:` with a long random secret. Only its hash is stored.
  - {id: tower, name: North Water Tower, measures: rain, kind: increment, unit: in}

sites:
  - id: heron-hollow
    name: Heron Hollow
    gauge: tower
    parcels: ["0713-01", "0713-02"]
    facilities: [{id: heron-pond, type: wet_pond, name: North pond}]
  - {id: gravel-flats, name: Gravel Pit Flats, gauge: tower}

agreements:
  - id: MA-1
    site: heron-hollow
    party: builder
    document: "9000100"
    effective: 2024-03-31
    duties:
      - {id: inspect, task: Inspect the outlet and berm, facility: heron-pond, clause: Exhibit C.1, schedule: {every: 6 months}}
      - {id: mow, task: Mow the embankment, facility: heron-pond, clause: Exhibit C.2, schedule: {by: 10-15}}
      - {id: storm, task: Check the outlet after rain, facility: heron-pond, clause: Exhibit C.3, schedule: {rain: ">= 0.5 in"}}

permits:
  - {id: EC-1, site: gravel-flats, party: builder, type: erosion}

guarantees:
  - {id: LC-1, under: MA-1, instrument: letter_of_credit, construction: "100000.00", maintenance: "20000.00", posted_by: builder}

events:
  - {type: as_built, under: MA-1, at: 2025-05-05, engineer: Alex Example, license: E-00000}
  - {type: transfer, under: MA-1, at: 2025-09-02, to: heron, approved_by: Dana Dummy}
