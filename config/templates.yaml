# Usual duties for each type of facility. They are a starting point: the agreement is what binds.
# Copy this file into the home folder to change it. A type's checklist is in checklists.yaml.
# The estimates are round placeholders in dollars for each time, and not market prices.
facilities:
  wet_pond:
    limits: Dredge once the mean pool depth is 3.5 ft or less, or a quarter to a half of the capacity is lost.
    duties:
      - {id: inspect, task: Inspect the outlets and berm, when: twice a year and after storms over 2 inches, estimate: 250}
      - {id: mow, task: Mow the berm, when: once a year, estimate: 400}
      - {id: survey, task: Survey the sediment, when: every 5 years, estimate: 2000}
      - {id: dredge, task: Dredge the pond, when: as needed, estimate: 50000}
  dry_pond:
    limits: The water is gone within 48 hours of rain, and the forebay is under half full.
    duties:
      - {id: inspect, task: Inspect the basin and forebay, when: twice a year, estimate: 200}
      - {id: clean, task: Remove the sediment from the forebay, when: as needed, estimate: 3000}
  infiltration_basin:
    limits: It drains within 48 to 72 hours of rain, and plants cover 70% of it.
    duties:
      - {id: inspect, task: Inspect the basin, when: twice a year, estimate: 200}
      - {id: clean, task: Clean the pretreatment, when: once a year, estimate: 800}
      - {id: scrape, task: Scrape the basin floor, when: every 5 years, estimate: 5000}
  bioretention:
    limits: No water stands 24 to 48 hours after rain.
    duties:
      - {id: inspect, task: Inspect the bed and its overflow, when: spring and fall, estimate: 150}
      - {id: weed, task: Weed the bed, when: monthly in the growing season, estimate: 100}
      - {id: mulch, task: Renew the mulch, when: once a year, estimate: 500}
  swale:
    limits: It drains within 48 hours of rain.
    duties:
      - {id: inspect, task: Inspect the swale, when: spring and fall and after 2 inches of rain or more, estimate: 100}
      - {id: mow, task: Mow the swale, when: monthly from April through November, estimate: 75}
  permeable_pavement:
    limits: The surface takes in 10 inches an hour, and the base is empty 3 days after rain.
    duties:
      - {id: inspect, task: Inspect the pavement, when: each spring, estimate: 150}
      - {id: vacuum, task: Vacuum the surface, when: twice a year, estimate: 400}
  underground_chamber: &buried
    limits: Clean it once the sediment is 3 to 6 inches deep, as its maker says.
    duties:
      - {id: inspect, task: Inspect it and measure the sediment, when: "every 6 months for the first year, then once a year",
         estimate: 300}
      - {id: clean, task: Clean out the sediment, when: twice a year, estimate: 1500}
  separator: *buried
