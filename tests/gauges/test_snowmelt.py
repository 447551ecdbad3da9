"""Snowmelt, as staff record it at one site or all over town, and as a permit's holder reports it."""

import pytest

from tests.office import PEOPLE, STAFF, rows
from tests.visitor import pdf_text

RECORDS = """
sites: [{id: s2, name: Gravel Flats}, {id: s3, name: Icy Acres}, {id: s4, name: Not Begun}]
agreements:
  - id: a1
    site: s1
    party: hoa
    effective: 2025-12-31
    duties: [{id: storm, task: Check the outlet, schedule: {rain: ">= 1 in", snowmelt: ">= 6 in"}}]
  - {id: a2, site: s1, party: hoa, effective: 2025-12-31, duties: [{id: storm, schedule: {rain: ">= 1 in"}}]}
permits:
  - {id: p2, site: s2, party: dev, type: erosion}
  - {id: p3, site: s3, party: dev, type: erosion}
  - {id: p4, site: s4, party: dev, type: erosion}
events:
  - {type: work_started, under: p2, at: 2026-03-02T08:00}
  - {type: work_started, under: p3, at: 2026-03-02T08:00}
  - {type: milestone, under: p3, reached: frozen, at: 2026-03-02T12:00}
"""
MORNING = {"at": "2026-03-03", "at-time": "09:00"}


@pytest.fixture
def winter(terminal):
    terminal.set(pack="epa-cgp", timezone="America/Chicago")
    terminal.at("2026-03-03T12:00").init().load(PEOPLE)
    terminal.load(RECORDS)
    return terminal


@pytest.mark.parametrize("size", [1, 1000], ids=["in one transaction", "rehearsed"])
def test_one_form_records_it_all_over_town_and_says_where_nothing_follows(winter, monkeypatch, size):
    monkeypatch.setattr("monitor.actions.gauges.snowmelt.EVENT_SIZE", size)
    staff = winter.user(STAFF).open("/gauges").follow("Record snowmelt")
    assert staff.entries()["under"] == ["p2", "a1", "p3"]
    staff.submit(MORNING, snow="3 1/2 in")
    assert "Gravel Flats (p2) 21 hours left" in staff.text
    assert "Heron Hollow (a1) It takes 6 in or more of snow" in staff.text
    assert "Icy Acres (p3) Its duty did not apply then" in staff.text
    assert winter.owed("storm") == []

    form = staff.entries()
    assert "It made 1 obligation" in staff.press("Save").text
    staff.http.post("/snowmelt", data=form).raise_for_status()
    assert staff.http.post("/snowmelt", data=form | {"snow": "5 in"}).status_code == 422
    assert winter.owed("storm", "under", "due") == [("p2", "2026-03-04T09:00:00-06:00")]
    assert "Snowmelt is already on record for that day" in staff.submit(snow="4 in").text

    winter.record("{type: milestone, under: p3, reached: thawed, at: 2026-03-03T08:00}")
    assert winter.owed("storm", "under") == ["p2", "p3"]
    assert "Taken back at 3 places" in staff.open("/snowmelt").press("Take back").text
    assert winter.owed("storm", "status") == ["withdrawn"] * 2
    assert "the snowmelt was voided" in staff.open("/obligation?id=p2:storm:melt-2026-03-03").text


@pytest.mark.parametrize(
    ("entries", "field", "said"),
    [
        ({"snow": "4"}, "snow", "is not a depth"),
        ({"snow": "31/2 in"}, "snow", "'31/2' is not a number"),
        ({"at": "2026-03-04"}, "at", "is in the future"),
        ({"at-time": ""}, "at", "needs the time too"),
        ({"under": []}, "under", "is required"),
        ({"under": "a2"}, "under", "no longer one of the choices"),
    ],
)
def test_a_slip_on_that_form_is_named(winter, entries, field, said):
    staff = winter.user(STAFF).open("/snowmelt").submit({"snow": "4 in"} | entries, status=422)
    assert said in staff.errors[field]


def test_a_town_in_which_nothing_counts_it_is_told_so(staff):
    assert "Snowmelt would make nothing due" in staff.open("/snowmelt").text


def test_under_an_agreement_it_is_mailed_and_logged(winter, mail):
    staff = winter.user(STAFF).open("/agreement?id=a1").follow("Snowmelt").submit(MORNING, snow="5 in", status=422)
    assert "nothing due, since it takes 6 in or more" in staff.errors["snow"]
    assert "Check the outlet" in staff.submit(snow="16 cm").section("What it closed")
    assert "Runoff from 16 cm of melting snow began on March 3" in staff.follow("Check the outlet").text
    winter.run("tick")
    assert "Due after snowmelt: Check the outlet at Heron Hollow" in rows(winter.status()["messages"], "subject")
    log = staff.http.get("/reports/log?site=s1&format=pdf").content
    assert "Snowmelt, from 16 cm of snow" in pdf_text(log)
    assert "Snowmelt" not in staff.open("/agreement?id=a2").text


def test_a_holder_reports_it_and_staff_accept(winter):
    staff = winter.user(STAFF).open("/party?id=dev").press("Make a link")
    holder = winter.visitor().open(staff.page.select_one("code").text).follow("Snow melted under p2")
    holder.submit(MORNING, snow="2 in", status=422)
    assert "no need to report this, since it takes 3.25 in or more" in holder.errors["snow"]
    holder.submit(snow="4 inches")
    assert winter.owed("storm") == []
    assert "Snow 4 in" in staff.open("/submissions").follow("Notice").text
    staff.submit(decision="accept")
    assert winter.owed("storm", "under", "due") == [("p2", "2026-03-04T09:00:00-06:00")]
