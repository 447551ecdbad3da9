# Stormwater maintenance exhibits with the duties a clerk would take from them. Every text and name is invented, in the
# shape of documents from the eastern and southern US. The answers are model-labelled, and no person has checked them.
#
# `id` names an exhibit, `like` says what it imitates, `text` is the input and `duties` holds the answers. In a duty:
#   `about`      lower-case words, each of which picks out this task and no other in the exhibit;
#   `schedules`  all that is owed, as in a records file (`after` names another duty by an `about` word);
#   `ask`        the clerk needs to ask; next to `schedules`, only about the wording that those leave over.
# Recitals, bans, methods, rights and record keeping have no entry. Ranges, counts, seasons, hedges and measured limits
# are labelled as docs/exhibits.md says that they are read.
exhibits:
  - id: county-covenant-declaration
    like: recorded declaration of covenants for a county, Virginia
    text: |
      Tax Map No. 00-0-00                                  Instrument No. 000000000
      DECLARATION OF COVENANTS
      STORMWATER MANAGEMENT SYSTEM
      THIS DECLARATION, made this 9th day of June, 2021, by Placeholder Ridge LLC (the
      "Covenantor") in favor of the County of Sample, Virginia.
      WITNESSETH: that the Covenantor holds 14.2 acres by a deed of record in Deed Book 000
      at page 00, and binds that land as follows:
      FIRST. The Covenantor shall cause the extended detention basin to be inspected by a
      professional engineer licensed in the Commonwealth not less than once every three (3)
      years. The sealed findings shall be forwarded to the Administrator within forty-five
      (45) days after such inspection.
      SECOND. Grass on the dam shall be cut no fewer than four times a year so that animal
      burrows can be seen.
      THIRD. The Covenantor shall clear the trash rack monthly and following any rainfall
      in excess of 1.5 inches.
      FOURTH. The cartridges of the manufactured filter shall be exchanged every 18 months.
      FIFTH. Denuded areas shall be limed and overseeded as conditions warrant.
      SIXTH. No later than June 30 of each year the Covenantor shall give the County proof of
      liability insurance.
      SEVENTH. Should the County perform work in the Covenantor's stead, its costs are
      payable within thirty (30) days of demand and are a lien upon the land until paid.
      EIGHTH. These covenants run with the land and bind all later owners.
    duties:
      - {about: [detention, professional], schedules: [{every: 3 years}]}
      - {about: [findings, forwarded], schedules: [{after: detention, within: 45 days}]}
      - {about: [grass, burrows], schedules: [{every: 3 months}]}
      - {about: [rack, trash], schedules: [{every: 1 month}, {rain: "> 1.5 in"}]}
      - {about: [cartridges], schedules: [{every: 18 months}]}
      - {about: [denuded, overseeded], schedules: [{as_needed: true}]}
      - {about: [insurance, proof], schedules: [{by: 06-30}]}

  - id: wet-pond-om-agreement
    like: operation and maintenance agreement for a wet pond, North Carolina
    text: |
      Permit Number: SW0 000000
      Wet Pond Operation and Maintenance Agreement
      The pond is built to hold the runoff of a 1.5-inch storm and let it out over two to five days.
      Important procedures:
      – No part of the pond is to be fertilized after the first application.
      – Stable groundcover in the drainage area lessens the load that reaches the pond.
      – Once a year, a dam safety specialist will look at the embankment.
      – The pond and its outlet will be inspected once a quarter and within 24 hours after every
      storm greater than 1.0 inch.
      – Cattails, phragmites and other invaders will be wiped with herbicide when they cover 50% of
      the shelf.
      Form SW000-Wet Pond O&M-Rev.0                                              Page 1 of 3
      – The drawdown orifice will be rodded clear every two months.
      – Soundings of the forebay will be taken annually, using a pole with a flat foot.
      – Turf on the perimeter will be mowed every other week from April through September.
      – Muskrat and beaver damage will be repaired as needed.
      – The emergency drain valve will be opened and closed semiannually to keep it from seizing.
      I agree by my signature that I am answerable for the above. A change of ownership does not
      end this agreement.
      Print name: Pat Specimen, Manager, Notional Pines Apartments
      My commission expires March 31, 2028
    duties:
      - {about: [embankment, specialist], schedules: [{every: 1 year}]}
      - {about: [outlet], schedules: [{every: 3 months}, {rain: "> 1 in"}]}
      - {about: [cattails, phragmites], ask: true}
      - {about: [orifice, rodded], schedules: [{every: 2 months}]}
      - {about: [soundings, forebay], schedules: [{every: 1 year}]}
      - {about: [turf, mowed], schedules: [{every: 14 days, months: [4, 5, 6, 7, 8, 9]}]}
      - {about: [muskrat, beaver], schedules: [{as_needed: true}]}
      - {about: [valve], schedules: [{every: 6 months}]}

  - id: micro-bioretention-wrapped
    like: schedule from an approved plan sheet, a table copied from a PDF, Maryland
    text: |
      SHEET C-14 OF 22
      OPERATION AND MAINTENANCE SCHEDULE FOR PRIVATELY OWNED
      MICRO-BIORETENTION FACILITIES MB-1 THROUGH MB-4
      Fictive Mill Professional Center
      Item Work to Be Performed Interval
      1 Collect litter and windblown material from the Monthly
      ponding area and the curb openings.
      2 Assess trees and shrubs for disease and insect Twice a year, in spring
      infestation. and fall
      3 Strip off the old mulch and lay a fresh course, Every 2 to 3 years
      3 inches thick, over the whole bed.
      4 Read the water level in the observation well to Quarterly and after storms
      confirm that the facility dewaters. of 2 inches or more
      5 Tighten or take off stakes and guy wires on As required
      newer plantings.
      6 Replace the top few inches of filter media with When water ponds longer
      material meeting the specification. than 48 hours
      7 Jet the perforated pipe from the upstream end Every 5 years
      and capture the wash water.
      8 Mail a copy of the log to the County's Bureau of Annually, no later than
      Environmental Services. November 15
      NOTES
      1. Snow shall not be piled in any facility.
      2. Each facility was sized for 1.8 inches of rainfall.
    duties:
      - {about: [litter, windblown], schedules: [{every: 1 month}]}
      - {about: [shrubs, disease], schedules: [{windows: [03-01/05-31, 09-01/11-30]}]}
      - {about: [mulch], schedules: [{every: 3 years}]}
      - {about: [observation, dewaters], schedules: [{every: 3 months}, {rain: ">= 2 in"}]}
      - {about: [stakes, tighten], schedules: [{as_needed: true}]}
      - {about: [media], ask: true}
      - {about: [perforated], schedules: [{every: 5 years}]}
      - {about: [mail, bureau], schedules: [{by: 11-15}]}

  - id: township-manual-paragraphs
    like: maintenance manual for a major development, with titled paragraphs, New Jersey
    text: |
      STORMWATER MAINTENANCE MANUAL
      Block 000, Lot 0.01, Township of Madeup
      IV. PREVENTATIVE MEASURES
      A. Trapping Components. All parts expected to catch debris must be examined for clogging at
      least four times annually, as well as after every storm exceeding 1 inch of rainfall.
      B. Concrete. Headwalls and the outlet box must be checked for cracking, spalling and
      subsidence at least annually.
      C. Lawn Areas. Grass is to be trimmed at least once a month in the growing season. Equipment
      should be light enough not to compact the floor of the basin.
      D. Sand Layer. The sand is to be tilled twice yearly in order to break up any crust. The basin
      is designed to be empty 72 hours after the rain stops.
      Imaginary Engineering Associates                    - 7 -                    Rev. August 2022
      E. Plant Cover. Vegetation must be re-established if more than 50 percent of it has been
      damaged.
      F. Fences. Hinges and latches are to be oiled from time to time.
      G. Permeability. A soil permeability test is to be run every four years.
      V. ADMINISTRATION
      The responsible party shall evaluate the effectiveness of this manual at least once per year.
      Copies of the work orders must be sent to the Township Clerk by April 1 annually. The cost of
      the program is put at $6,400 a year.
    duties:
      - {about: [clogging, debris], schedules: [{every: 3 months}, {rain: "> 1 in"}]}
      - {about: [headwalls, spalling], schedules: [{every: 1 year}]}
      - {about: [grass, trimmed], schedules: [{every: 1 month, months: [5, 6, 7, 8, 9, 10]}]}
      - {about: [tilled, crust], schedules: [{every: 6 months}]}
      - {about: [re-established, vegetation], ask: true}
      - {about: [hinges, latches], ask: true}
      - {about: [permeability], schedules: [{every: 4 years}]}
      - {about: [effectiveness], schedules: [{every: 1 year}]}
      - {about: [orders, clerk], schedules: [{by: 04-01}]}

  - id: village-local-law
    like: maintenance section of a village's local law, New York
    text: |
      § 212-19 Care of practices after construction.
      A.
      The owner or operator of a permanent practice shall have it examined by a licensed professional according to this timetable:
      (1)
      Every six months for the first two years; and
      (2)
      Once every two years thereafter.
      B.
      A written statement of the results shall be delivered to the Stormwater Management Officer within 21 days of each examination.
      [Amended 10-4-2021 by L.L. No. 0-2021]
      C.
      The owner or operator shall also see to it that:
      (1)
      Paved areas are swept each April;
      (2)
      Hydrodynamic separators are pumped out not less than once in every 12 months;
      (3)
      Fallen leaves are raked from drainage channels in the autumn;
      (4)
      Deposits are taken out of traps and ponds whenever design capacity has been reduced by 50%; and
      (5)
      Faded or missing identification signs are replaced when necessary.
      D.
      The Village may hold a surety for one year after final acceptance of the work.
      E.
      A first offense is punishable by a fine of up to $350 or by 15 days in jail. Each week that it continues counts as a further offense.
    duties:
      - {about: [licensed, examined], schedules: [{steps: [{every: 6 months, for: 2 years}, {every: 2 years}]}]}
      - {about: [statement, results], schedules: [{after: licensed, within: 21 days}]}
      - {about: [swept, paved], schedules: [{windows: [04-01/04-30]}]}
      - {about: [separators, hydrodynamic], schedules: [{every: 1 year}]}
      - {about: [leaves, raked], schedules: [{windows: [09-01/11-30]}]}
      - {about: [deposits, traps], ask: true}
      - {about: [signs, faded], schedules: [{as_needed: true}]}

  - id: frequency-first-pipes
    like: homeowners' association schedule with the frequency in the first column, Florida
    text: |
      Exhibit "D" - Surface Water Management System
      Pretend Palms Homeowners' Association, Inc.

      | How Often | Activity | Performed By | Est. Cost |
      |---|---|---|---|
      | Weekly | Skim floating trash from Lakes 1 and 2 | Groundskeeper | $40 |
      | Monthly, June through November | Clear the weir and its bleeder notch | Groundskeeper | $75 |
      | Quarterly | Treat torpedo grass and hydrilla in the littoral zone | Aquatic contractor | $600 |
      | Every 6 months | Service the fountain aerators | Vendor | $350 |
      | After rainfall of 3 inches or more | Walk the lake banks for washouts | Manager | - |
      | Annually, before June 1 | Vacuum the yard drains and baffle box | Vendor | $1,800 |
      | Prior to hurricane season | Test the backup pump under load | Vendor | $250 |
      | Every 24 months | Certify the system to the Water Management District | Engineer | $2,200 |
      | As necessary | Regrade roadside swales that hold water | Contractor | Varies |

      Costs are in 2023 dollars. The Board may raise the annual assessment by up to 10% to meet them.
    duties:
      - {about: [skim, trash], schedules: [{every: 7 days}]}
      - {about: [weir, bleeder], schedules: [{every: 1 month, months: [6, 7, 8, 9, 10, 11]}]}
      - {about: [hydrilla, littoral], schedules: [{every: 3 months}]}
      - {about: [aerators, fountain], schedules: [{every: 6 months}]}
      - {about: [washouts, banks], schedules: [{rain: ">= 3 in"}]}
      - {about: [baffle, vacuum], schedules: [{by: 05-31}]}
      - {about: [backup, pump], ask: true}
      - {about: [certify], schedules: [{every: 2 years}]}
      - {about: [regrade, swales], schedules: [{as_needed: true}]}

  - id: aquifer-sand-filter
    like: inspection, maintenance, repair and retrofit plan over a recharge zone, Texas
    text: |
      ATTACHMENT G – INSPECTION, MAINTENANCE, REPAIR AND RETROFIT PLAN
      Project: Nonesuch Crossing Retail, Phase 2
      The basin serves 6.3 acres and takes about 48 hours to empty when it is in good order.

      Inspections. The splitter box and gabion wall should be looked at a minimum of twice a year to
      evaluate how the facility is operating. Cracks and voids must be patched within 14 days of that
      inspection.

      Sediment Removal. Silt should be hauled from the sedimentation chamber at least every 10 years, or
      when it reaches a depth of 6 inches.

      Media Replacement. The discolored sand should be dug out and renewed when drawdown takes more than
      72 hours.

      Debris and Litter. Paper, bottles and brush should be picked up every 30 days. Particular
      attention should be paid to anything that can float.

      Filter Underdrain. Clean the collector piping every two years so that the design drawdown is kept.

      Mowing. Grassy areas must be mowed at least twice annually to hold them below 18 inches.

      Pests. Fire ant mounds are to be treated on an as-needed basis.

      An amended copy of this plan is available from the owner on request.
    duties:
      - {about: [splitter, gabion], schedules: [{every: 6 months}]}
      - {about: [voids, patched], schedules: [{after: splitter, within: 14 days}]}
      - {about: [silt, hauled], schedules: [{every: 10 years}], ask: true}
      - {about: [discolored, renewed], ask: true}
      - {about: [bottles, brush], schedules: [{every: 30 days}]}
      - {about: [collector, piping], schedules: [{every: 2 years}]}
      - {about: [mowed, grassy], schedules: [{every: 6 months}]}
      - {about: [mounds], schedules: [{as_needed: true}]}

  - id: metro-run-on
    like: inspection and maintenance agreement whose line breaks were lost, Tennessee
    text: |
      INSPECTION AND MAINTENANCE AGREEMENT FOR PRIVATE STORMWATER FACILITIES Map 000 Parcel 00 In return for a grading permit, Invented Hollow Partners ("OWNER") and the City agree as follows: 1. OWNER shall walk the water quality buffer once each calendar quarter and note any dumping. 2. OWNER shall submit to the Stormwater Division, by July 1st of every year, a report of the preceding twelve months. 3. Once every five years OWNER shall retain an engineer or landscape architect to make a comprehensive evaluation of the site. 4. The permeable pavers shall be cleaned with a regenerative air sweeper three times per year. 5. The sinkhole throat shall be checked within 72 hours following a rain of two inches or more. 6. OWNER shall drain the cistern each November to prevent freeze damage. 7. OWNER shall routinely pull privet and honeysuckle. 8. Broken grates shall be replaced as needed. Book 0000 Page 412 9. The City may enter on 24 hours' notice, or without notice in an emergency. 10. OWNER shall keep receipts for five years. 11. This Agreement shall be recorded with the Register of Deeds and runs with the land.
    duties:
      - {about: [buffer, dumping], schedules: [{every: 3 months}]}
      - {about: [report, submit], schedules: [{by: 07-01}]}
      - {about: [comprehensive, architect], schedules: [{every: 5 years}]}
      - {about: [pavers, sweeper], schedules: [{every: 4 months}]}
      - {about: [sinkhole], schedules: [{rain: ">= 2 in", within: 72 hours}]}
      - {about: [cistern], schedules: [{windows: [11-01/11-30]}]}
      - {about: [privet, honeysuckle], ask: true}
      - {about: [grates], schedules: [{as_needed: true}]}

  - id: gravel-wetland-headings
    like: owner's manual whose headings carry the frequency, New Hampshire
    text: |
      Long-Term Care of the Gravel Wetland and Site Drainage
      Hypothetical Notch Self Storage

      EVERY MONTH
      • Pick up refuse around the dumpster pad
      • Look for oil sheen in the treatment cells

      EACH SPRING
      • Sweep up the sand left by plowing
      • Mend turf that was torn along the pavement edge

      AFTER ANY STORM OF 2.5 INCHES OR MORE
      • Confirm that the perforated risers are not plugged
      • Examine the level spreader for scour

      EVERY THREE YEARS
      • Cut the wetland plants to the base and cart them away, so that their nitrogen leaves the site

      AS NEEDED
      • Put back stones that have rolled off the outfall apron

      BEFORE THE GROUND FREEZES
      • Stake out the snow storage area

      The water table in the gravel normally stands 4 to 8 inches below the surface. That is not a fault.
    duties:
      - {about: [refuse, dumpster], schedules: [{every: 1 month}]}
      - {about: [sheen], schedules: [{every: 1 month}]}
      - {about: [sweep, plowing], schedules: [{windows: [03-01/05-31]}]}
      - {about: [turf, mend], schedules: [{windows: [03-01/05-31]}]}
      - {about: [risers], schedules: [{rain: ">= 2.5 in"}]}
      - {about: [spreader, scour], schedules: [{rain: ">= 2.5 in"}]}
      - {about: [plants, nitrogen], schedules: [{every: 3 years}]}
      - {about: [apron, stones], schedules: [{as_needed: true}]}
      - {about: [snow, stake], ask: true}

  - id: campus-tab-table
    like: table pasted from a spreadsheet into a campus plan, Connecticut
    text: |
      Table 5-2. Post-Construction Upkeep, Ersatz Valley Academy

      Structure	Task	Frequency	Staff
      CB-1 to CB-12	Clamshell the sumps	Once per year, between April 1 and June 30	Contractor
      OGS-1	Gauge the depth of oil and grit	Every 3 months	Facilities
      Chambers	Jet the isolator row	When sediment averages 3 inches	Contractor
      Green roof	Weed the sedum trays	Monthly from May to September	Grounds
      Green roof	Look for leaks at flashings and seams	Semi-annual	Roofer
      Basin A	Brush-hog the side slopes	1 to 2 times a year	Grounds
      Basin A	Make sure the spillway is unobstructed	Annually and after storms over 2 inches	Facilities
      Tree filters	Give the saplings extra water	As needed	Grounds
      All	Hold the annual spill response training	Quarterly	Safety office
      All	Televise the storm mains	Every ten years	Contractor

      Structure numbers are those of Drawing SD-3, dated May 1, 2020.
    duties:
      - {about: [clamshell, sumps], schedules: [{windows: [04-01/06-30]}]}
      - {about: [gauge, grit], schedules: [{every: 3 months}]}
      - {about: [isolator], ask: true}
      - {about: [sedum, weed], schedules: [{every: 1 month, months: [5, 6, 7, 8, 9]}]}
      - {about: [leaks, flashings], schedules: [{every: 6 months}]}
      - {about: [brush-hog, slopes], schedules: [{every: 1 year}]}
      - {about: [spillway], schedules: [{every: 1 year}, {rain: "> 2 in"}]}
      - {about: [saplings], schedules: [{as_needed: true}]}
      - {about: [training], ask: true}
      - {about: [televise, mains], schedules: [{every: 10 years}]}

  - id: order-of-conditions
    like: continuing conditions of a conservation commission's order, Massachusetts
    text: |
      Town of Exampleton Conservation Commission
      File No. 000-0000
      CONDITIONS IN PERPETUITY
      The following survive the Certificate of Compliance and do not lapse at the end of three years.
      52. The driveway and parking stalls shall be vacuum swept two times each year, once in May and
      once in October.
      53. Hoods and sumps shall be inspected on a quarterly basis. Any damaged component shall be
      repaired no later than thirty days after the inspection.
      54. Sodium-based de-icers shall not be used within 100 feet of the bordering wetland.
      55. The Applicant shall have the proprietary separator pumped annually, or sooner if the stored
      material reaches 15% of its volume.
      Special Conditions, continued                                              Page 11 of 12
      56. The meadow may be cut with hand tools or a walk-behind machine. It shall be mown once every
      two years to keep woody plants from taking hold.
      57. The recharge chambers shall be viewed through their ports twice a year and after major
      storms.
      58. Boundary markers along the no-disturb line shall be reset as needed.
      59. Contractors' invoices shall be provided to the Commission prior to December 1 of each year.
      60. An appeal from this Order lies for ten business days from its issuance.
    duties:
      - {about: [driveway, swept], schedules: [{windows: [05-01/05-31, 10-01/10-31]}]}
      - {about: [hoods, sumps], schedules: [{every: 3 months}]}
      - {about: [damaged, repaired], schedules: [{after: hoods, within: 30 days}]}
      - {about: [separator, pumped], schedules: [{every: 1 year}], ask: true}
      - {about: [mown, woody], schedules: [{every: 2 years}]}
      - {about: [recharge, chambers], schedules: [{every: 6 months}], ask: true}
      - {about: [markers], schedules: [{as_needed: true}]}
      - {about: [invoices], schedules: [{by: 11-30}]}

  - id: coastal-homeowner-bullets
    like: homeowner's sheet attached to a single-lot agreement, Rhode Island
    text: |
      Caring for the Drainage Features at 00 Makebelieve Lane
      Your lot has three features, which together treat the first inch of runoff from 2,400 square feet.
      Infiltration Trench
      A trench that is looked after can last 20 years or more.
      * Lift the cap of the monitoring well every six months and after rains of more than 2.7
      inches. * Rake pine needles off the stone each fall. * Wash or replace the top layer of
      gravel if puddles remain for over 48 hours.
      Rain Barrels
      * Rinse the mosquito screens about once a month, May through October. * Disconnect the hoses by
      November 15 each year so they do not split.
      Vegetated Swale
      * The channel should be checked for gullying annually, preferably in late winter. * Thin spots
      should be reseeded where necessary. * Aerate the soil every 3-4 years. * Tidy the check dams
      occasionally. * Never park on the swale.
      Questions? The Building Office is open Monday to Friday, 8:30 to 4:30.
    duties:
      - {about: [monitoring], schedules: [{every: 6 months}, {rain: "> 2.7 in"}]}
      - {about: [needles, rake], schedules: [{windows: [09-01/11-30]}]}
      - {about: [gravel, puddles], ask: true}
      - {about: [screens, rinse], schedules: [{every: 1 month, months: [5, 6, 7, 8, 9, 10]}]}
      - {about: [hoses, disconnect], schedules: [{by: 11-15}]}
      - {about: [gullying, channel], schedules: [{every: 1 year}]}
      - {about: [reseeded], schedules: [{as_needed: true}]}
      - {about: [aerate], schedules: [{every: 4 years}]}
      - {about: [dams, tidy], ask: true}
