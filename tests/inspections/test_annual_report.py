"""The annual report and a site's log. Each expected figure is worked out from the comments in the scenario."""

import json
import subprocess
import sys
from io import BytesIO

import pytest
from openpyxl import load_workbook

from tests.office import FINANCE, KEY, STAFF
from tests.visitor import pdf_text, words

HALF = ("--from", "2026-01-01", "--to", "2026-06-30")
PAGE = "/reports/annual?from=2026-01-01&to=2026-06-30"
RECORDS = f"""
staff: [{{email: {STAFF}, role: staff}}, {{email: {FINANCE}, role: finance}}]
parties: [{{id: hoa, name: Heron Hollow HOA}}, {{id: dev, name: Make-Believe Homes LLC}}]
sources: [{{id: g1, name: Water Tower, measures: rain, kind: increment, unit: in, key: {KEY}}}]
sites:
  - {{id: s1, name: Heron Hollow, gauge: g1, facilities: [{{id: pond}}, {{id: swale}}]}}
  - {{id: s2, name: Library, facilities: [{{id: basin, ownership: public}}]}}
  - {{id: s3, name: Nobody's Corner, facilities: [{{id: orphan}}]}}
  - {{id: s4, name: Gravel Flats, gauge: g1}}
  - {{id: s5, name: City Yard, facilities: [{{id: ditch}}, {{id: drain}}]}}
permits: [{{id: p1, site: s4, party: dev, type: erosion}}]
agreements:
  - id: a1
    site: s1
    party: hoa
    effective: 2025-09-30
    duties:
      - {{id: berm, task: Inspect the berm, facility: pond, schedule: {{every: 3 months}}}}
      - {{id: storm, task: Check the outlet, facility: pond, schedule: {{rain: ">= 0.5 in"}}}}
      - {{id: mow, task: Mow the swale, facility: swale, schedule: {{by: 05-15}}}}
  - id: a2
    site: s2
    party: hoa
    effective: 2025-09-30
    duties: [{{id: yearly, task: Inspect the basin, facility: basin, party: city, schedule: {{by: 06-01}}}}]
  - id: a3
    site: s5
    party: city
    effective: 2025-09-30
    duties: [{{id: walk, task: Inspect the whole yard, schedule: {{as_needed: true}}}}]
"""
EVENTS = """
events:
  # Already 2026 in UTC, and still 2025 here.
  - {id: eve, type: work, under: a1, duties: berm, by: Lee, at: 2025-12-31T23:30}
  # Inspection 1: nobody says on whose behalf, or who owns it. Its finding is never put right.
  - {id: first, type: work, under: orphan, duties: [], by: Kim, at: 2026-01-01T00:00, findings: {id: f0, text: Silt}}
  # Inspection 2: the city's, of two public facilities.
  - {id: yard, type: work, under: a3, duties: walk, by: Pat, at: 2026-02-10}
  # Inspections 3 and 4: the owner's, of the private pond, both on time.
  - {id: spring, type: work, under: a1, duties: berm, by: Lee, at: 2026-03-25}
  - {id: wet, type: work, under: a1, duties: storm, by: Lee, at: 2026-04-10T15:00}
  - {type: waiver, under: a1, duty: storm, reason: No runoff, by: Pat, at: 2026-05-05T12:00}
  # Maintenance 1: five days late.
  - {id: mown, type: work, under: a1, duties: mow, by: Lee, at: 2026-05-20}
  # Inspection 5: the city's and on time, of a basin that is public though the association keeps it.
  - {id: library, type: work, under: a2, duties: yearly, facility: basin, by: Pat, at: 2026-05-28,
     findings: [{id: f1, text: Weeds}, {id: f2, text: "=1+1 #read(*x*)", due: 2026-06-01}]}
  # Maintenance 2 puts one right in time. The other is put right late, after the period.
  - {id: weeded, type: work, under: a2, duties: f1, by: Lee, at: 2026-06-10}
  - {type: work, under: a2, duties: f2, by: Lee, at: 2026-07-05}
  # Void, with its finding.
  - {id: wrong, type: work, under: a1, duties: berm, by: Lee, at: 2026-06-15, findings: {id: f3, text: Burrows}}
  - {type: void, event: wrong, reason: Another pond, at: 2026-06-16}
  # Inspection 6: already July in UTC. The city did what the owner owed, on its last day.
  - {id: last, type: work, under: a1, duties: berm, done_by: city, kind: inspection, by: Pat, at: 2026-06-30T23:30}
  - {id: after, type: work, under: a3, duties: walk, by: Pat, at: 2026-07-01T00:00}
  # Construction: three inspections by the holder. One week is on time; the storm and the next week are late.
  # The notice of the start is on time, and stabilization is a week after the permit expired.
  - {type: issued, under: p1, at: 2025-12-15}
  - {type: notice, under: p1, of: work_started, at: 2026-06-01}
  - {type: work_started, under: p1, at: 2026-06-01}
  - {id: c1, type: work, under: p1, duties: weekly, by: Sam, phase: Grading, at: 2026-06-06T08:00}
  - {id: c2, type: work, under: p1, duties: storm, by: Sam, phase: Grading, at: 2026-06-07T12:00}
  - {id: c3, type: work, under: p1, duties: weekly, by: Sam, phase: Paving, at: 2026-06-16T08:00}
  - {type: stabilized, under: p1, at: 2026-06-20}
  # Enforcement: two cases and three steps. One more is void, and one is after the period.
  - {id: n1, type: enforcement, under: p1, step: notice, violation: No log, remedy: Keep one, at: 2026-06-10}
  - {id: n2, type: enforcement, under: p1, step: stop_work, case: n1, at: 2026-06-15}
  - {id: n3, type: enforcement, under: a1, step: notice, violation: No check, remedy: Check, at: 2026-06-20}
  - {id: n4, type: enforcement, under: a2, step: notice, violation: Weeds, remedy: Weed, at: 2026-06-21}
  - {type: void, event: n4, reason: Already done, at: 2026-06-22}
  - {id: n5, type: enforcement, under: a2, step: notice, violation: Other, remedy: Mend, at: 2026-07-01}
"""
# Each is construction, post-construction. Lines that are not here must be zero.
EXPECTED = {
    "inspections": {
        "all": (3, 6),
        "by_city": (0, 3),
        "by_owner": (3, 2),
        "by_not_stated": (0, 1),
        "public": (0, 2),
        "public_by_city": (0, 2),
        "private": (3, 3),
        "private_by_city": (0, 1),
        "private_by_owner": (3, 2),
        "ownership_not_stated": (0, 1),
        "by_rule": (3, 5),
    },
    "maintenance": {
        "all": (0, 2),
        "by_owner": (0, 2),
        "public": (0, 1),
        "public_by_owner": (0, 1),
        "private": (0, 1),
        "private_by_owner": (0, 1),
        "by_rule": (0, 2),
    },
    "deadlines": {"all": (5, 7), "done": (2, 4), "late": (3, 1), "overdue": (0, 1), "waived": (0, 1)},
    "findings": {"all": (0, 3), "done": (0, 1), "late": (0, 1), "overdue": (0, 1)},
    "enforcement": {"all": (2, 1), "notice": (1, 1), "stop_work": (1, 0), "cases_opened": (1, 1)},
    "permits": {"under_way": (1, 0)},
}
FORGOTTEN = "{id: forgotten, type: work, under: a1, duties: storm, by: Lee, at: 2026-06-05T18:00}"


@pytest.fixture
def year(office):
    office.at("2025-10-01T09:00").load(RECORDS)
    storms = ["2026-04-10T10:00,0.6", "2026-05-05T10:00,0.7", "2026-05-20T10:00,0.8", "2026-06-05T10:00,0.9"]
    office.at("2026-08-01T09:00").rain(*storms, "2026-06-05T11:00,0.3")
    office.load(EVENTS)
    office.rain("2026-05-20T10:00,0.1")  # The correction withdraws the third storm.
    office.status()
    return office


def report(office, *options):
    return json.loads(office.run("annual-report", "--json", *(options or HALF)))


def sheet(content, name):
    return [[cell.value for cell in row] for row in load_workbook(BytesIO(content))[name]]


def test_the_counts_are_those_worked_out_separately(year):
    found = report(year)
    counts = found["counts"]
    for section, expected in EXPECTED.items():
        lines = {key: tuple(line.values()) for key, line in counts[section].items() if not key.startswith("rate")}
        assert {key: line for key, line in lines.items() if any(line)} == {k: (*v, sum(v)) for k, v in expected.items()}
    rates = {key: tuple(line.values()) for key, line in counts["deadlines"].items() if key.startswith("rate")}
    assert rates == {
        "rate": (40, 66.7, 54.5),
        "rate_calendar": (50, 75, 66.7),
        "rate_rain": (0, 50, 33.3),
        "rate_city": (None, 100, 100),
        "rate_owner": (40, 60, 50),
        "rate_permit": (50, None, 50),
    }
    assert counts["findings"]["rate"]["total"] == 33.3
    assert {key: line["total"] for key, line in counts["facilities"].items()} == {
        "all": 5,  # The pond was inspected three times, and the swale only mown.
        "by_city": 4,
        "by_owner": 1,
        "by_not_stated": 1,
        "public": 3,
        "public_by_city": 3,
        "private": 1,
        "private_by_city": 1,
        "private_by_owner": 1,
        "ownership_not_stated": 1,
    }
    assert counts["sites"]["all"] == {"total": 1}
    visits = [row["id"] for row in found["rows"]["inspections"]]
    assert visits == ["first", "yard", "spring", "wet", "library", "c1", "c2", "c3", "last"]


@pytest.mark.thorough
def test_a_count_on_the_page_opens_just_that_many_rows(year):
    staff = year.user(STAFF).open(PAGE)
    links = {a["href"]: words(a) for a in staff.page.select("tr > td:last-child a") if words(a) not in ("0", "n/a")}
    assert len(links) > 40
    for address, figure in list(links.items())[::4]:
        assert len(staff.open(address).column()) == int(figure.rstrip(")").split()[-1]), address
    staff.open(next(address for address in links if "inspections.private_by_city" in address))
    assert "On behalf of The city" in staff.follow("2026-06-30 23:30").text


def test_the_files_hold_the_counts_and_their_rows_and_text_stays_text(year):
    staff = year.user(FINANCE).open(PAGE)
    book, text = staff.download("Export XLSX"), pdf_text(staff.download("Export PDF"))
    assert ["Inspections", "All", 3, 6, 9] in sheet(book, "Counts")
    assert len(sheet(book, "Deadlines")) == 1 + 12
    cell = load_workbook(BytesIO(book))["Findings"]["A3"]
    assert (cell.value, cell.data_type) == ("=1+1 #read(*x*)", "s")
    assert "All 3 6 9" in text
    assert "54.5% (6 of 11)" in text
    assert "They are not that form" in text
    year.run("annual-report", *HALF, "--out", "half.xlsx")
    assert sheet((year.folder / "half.xlsx").read_bytes(), "Counts") == sheet(book, "Counts")
    assert "File it" not in staff.text


@pytest.mark.thorough
def test_a_filed_version_keeps_its_counts_rows_and_files_and_shows_what_changed(year, monkeypatch):
    monkeypatch.setattr("monitor.reports.inspections.annual.report._ROWS_AT_A_TIME", 4)
    staff = year.user(STAFF).open(PAGE).submit(note="Sent to the state")
    assert "Today's counts are the same." in staff.text
    files, filed = (staff.download("Filed PDF"), staff.download("Filed XLSX")), report(year)
    assert "Sent to the state" in pdf_text(files[0])

    year.at("2026-08-01T10:00").record(FORGOTTEN, "{type: void, event: yard, reason: Not done, at: 2026-08-01}")
    year.load("sites: [{id: s2, name: Old Library}]")
    changes = staff.open("/reports").follow("Filed report 2026-1").section("Since it was filed")
    assert "Inspections: By the city (total) 3 2" in changes
    assert "Facilities inspected: All 5 3" in changes
    assert "Inspections: All" not in changes
    assert "2026-02-10, City Yard Inspections No longer counts" in changes
    assert "Status: was overdue, now done" in changes
    assert (staff.download("Filed PDF"), staff.download("Filed XLSX")) == files
    assert "Library" in staff.open(staff.page.select_one("#inspections td:last-child a")["href"]).column(1)
    assert "City Yard" in staff.column(1)

    kept = json.loads(year.run("filed-report", "2026-1", "--json", "--out", "kept.pdf"))
    assert (kept["counts"], kept["rows"]) == (filed["counts"], filed["rows"])
    assert kept["changes"]["deadlines.overdue.total"] == {"filed": 1, "today": 0}
    assert (year.folder / "kept.pdf").read_bytes() == files[0]
    assert "Filed report 2026-2" in year.run("annual-report", *HALF, "--freeze")


@pytest.mark.thorough
def test_only_what_was_on_the_screen_is_filed_and_only_once(year):
    staff = year.user(STAFF).open(PAGE)
    year.record(FORGOTTEN)
    assert "have changed since you opened" in staff.submit(status=422).text
    assert "No report has been filed" in year.run("filed-report")
    year.status()
    for _ in range(2):
        staff.open(PAGE).submit()
    assert [one["id"] for one in json.loads(year.run("filed-report", "--json"))] == ["2026-1"]


def test_ownership_follows_the_party_responsible_on_the_day(year):
    year.record("{type: transfer, under: a1, to: city, approved_by: Dana, at: 2026-04-01}")
    year.load("sites: [{id: s5, facilities: [{id: drain, ownership: private}]}]")
    visits = {row["id"]: (row["Ownership"], row["Done by"]) for row in report(year)["rows"]["inspections"]}
    assert (visits["spring"], visits["wet"]) == (("private", "owner"), ("public", "city"))
    assert visits["yard"] == ("public and private", "city")


def test_the_forms_say_what_a_visit_was_and_on_whose_behalf(town, staff):
    form = staff.open("/inspect?facility=pond")
    form.submit({form.page.select_one("input[value=ok]")["name"]: "ok"})
    staff.open("/record?type=work&under=a1").submit(duties="inspect", by="Lee", kind="maintenance", done_by="city")
    town.at("2026-01-01T12:00").rain("2026-01-01T10:00,0.6")
    town.status()
    staff.open("/party?id=hoa").press("Make a link")
    town.visitor().open(staff.page.code.text).follow("Report").submit(
        {"at": "2026-01-01", "at-time": "11:00"}, by="Lee"
    )
    staff.open("/submissions").follow("Report of work").submit(decision="accept")
    found = report(town)["rows"]
    assert sorted((row["Done by"], row["By rule"]) for row in found["inspections"]) == [("city", ""), ("owner", "kind")]
    assert [(row["Done by"], row["By rule"]) for row in found["maintenance"]] == [("city", "")]


def test_an_empty_town_has_a_report_for_the_year_that_is_due_next(office):
    found = json.loads(office.at("2026-03-31T23:00").run("annual-report", "--json"))
    assert (found["from"], found["to"], found["counts"]["inspections"]["all"]["total"]) == (
        "2025-01-01",
        "2025-12-31",
        0,
    )
    text = office.at("2026-04-01T00:00").run("annual-report")
    assert "January 1, 2026 to December 31, 2026" in text
    assert "had not ended" in text


def test_bad_input_is_refused_in_plain_words(town, staff):
    for arguments, error in [
        (("annual-report", "--from", "2026-07-01", "--to", "2026-06-30"), "before it begins"),
        (("annual-report", "--to", "soon"), "to: 'soon' is not a possible date"),
        (("annual-report", "--freeze", "--out", "report.doc"), "should end in .pdf or .xlsx"),
        (("annual-report", "--freeze", "--out", "nowhere/report.pdf"), "there is no folder"),
        (("annual-report", "--note", "Sent"), "goes with --freeze"),
        (("filed-report", "2026-9"), "unknown filed report"),
        (("site-log", "s11"), "did you mean 's1'"),
    ]:
        assert error in town.refuses(*arguments)
    assert "not a possible date" in staff.open("/reports/annual?from=02-30", 422).text
    for address in ("/reports/rows?count=nothing", "/reports/filed?id=2026-9", "/reports/log?site=s9"):
        staff.open(address, 404)


def test_a_sites_log_goes_storm_by_storm(year):
    staff = year.user(STAFF).open("/site?id=s1").follow("Inspection log")
    book = staff.download("Export XLSX")
    assert [[row[0], *row[3:7], row[8]] for row in sheet(book, "Storms")[1:]] == [
        ["2026-04-10 10:00", "2026-04-11 10:00", "On time", "2026-04-10 15:00", "Lee", "Done"],
        ["2026-05-05 10:00", "2026-05-06 10:00", "Waived", None, None, "No runoff (Pat, 2026-05-05 12:00)"],
        ["2026-05-20 10:00", "2026-05-21 10:00", "Withdrawn", None, None, None],
        ["2026-06-05 10:00", "2026-06-06 10:00", "Overdue", None, None, None],
    ]
    assert sheet(book, "Other rain")[1:] == [["2026-05-20 10:00", "2026-05-20 10:00", "Measured", "0.1 in"]]
    assert "0.9 in at Water Tower; storm total 1.2 in" in staff.section("Storms")
    assert "2026-06-15" not in staff.section("Inspections")
    assert "Mow the swale Late Done 2026-05-20 by Lee" in staff.section("Other duties")

    year.run("site-log", "s4", "--out", "flats.pdf")
    text = pdf_text((year.folder / "flats.pdf").read_bytes())
    assert "Construction started: June 1, 2026" in text
    assert "Late 2026-06-07 12:00 Sam Grading" in text
    assert "2026-04-10" not in year.run("site-log", "s1", "--from", "2026-05-01")
    year.run("site-log", "s2", "--out", "library.pdf")
    assert "=1+1 #read(*x*)" in pdf_text((year.folder / "library.pdf").read_bytes())


@pytest.mark.thorough
def test_pandas_is_not_loaded_at_start():
    check = "import sys, monitor.cli.app, monitor.web.app; sys.exit('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
