"""A whole import is taken back, unless later work rests on it."""

from copy import copy

import pytest

from tests.office import AGREEMENT, DIRECTOR, STAFF, rows

WRONG = """
parties: [{id: mill, contacts: [mill@example.org]}, {id: hoa, name: Renamed, contacts: [other@example.org]}]
sources: [{id: g2, measures: rain, kind: increment, unit: in, key: another-long-random-secret}]
sites: [{id: s2, name: Mill Run, gauge: g2, facilities: [{id: basin}]}]
agreements:
  - id: a2
    site: s2
    party: mill
    effective: 2025-01-01
    track_from: 2025-01-01
    duties: [{id: mow, facility: basin, schedule: {every: 6 months}}]
guarantees: [{id: b2, under: a2, maintenance: 5000}]
events:
  - {id: v1, type: work, under: a1, at: 2026-03-20, duties: [inspect], by: Pat, findings: [{id: f1, text: Rills}]}
  - {id: built, type: as_built, under: a1, at: 2026-03-21, engineer: A. Example, license: E-1}
  - {id: passed, type: transfer, under: a2, at: 2026-04-01, to: dev, approved_by: Pat}
"""
FACTS = ("record", "record_version", "event", "search", "source_key")


def standing(town):
    status = town.status()
    contents = town.contents()
    return [status[part] for part in ("obligations", "guarantees", "facilities")] + [contents[name] for name in FACTS]


def test_an_import_is_undone_as_if_it_had_never_been_and_can_be_loaded_again(town, mail):
    before = standing(town.at("2026-04-10T09:00"))
    assert "monitor undo-import 2" in town.load(WRONG)
    town.run("tick")
    loaded = standing(town)
    shown = town.run("undo-import", "2", "--dry-run")
    assert "Removed: 1 party, 1 gauge, 1 site, 1 agreement, 1 guarantee, 1 facility, 3 entries" in shown
    assert "already been mailed" in shown
    assert standing(town) == loaded
    town.run("undo-import", "2")
    assert standing(town) == before
    town.run("tick")
    assert "already been undone" in town.refuses("undo-import", "2")
    director = town.user(DIRECTOR)
    assert "undid import 2 records.yaml" in director.open("/audit").text
    for address in ("/", "/letters", "/gaps", "/finance", "/gauges", "/agreement?id=a1", "/party?id=dev"):
        assert "Mill Run" not in director.open(address).text
    town.load(WRONG)
    assert standing(town)[:3] == loaded[:3]


def test_an_obligation_that_an_undo_withdraws_still_opens(town):
    town.load(AGREEMENT.replace("every: 3 months", "every: 1 month"))
    town.at("2026-02-10T09:00").run("undo-import", "2")
    assert "Withdrawn" in town.user(STAFF).open("/obligation?id=a1:inspect:2026-02-01").text


def test_a_sheet_is_undone_on_its_page(town, staff):
    staff.open("/import").submit(file=("ponds.csv", b"id,name\nP1,Mill pond\npond,Renamed\n")).submit().press("Save")
    staff.follow("Undo this import")
    assert "Put back as they were: 1 facility" in staff.submit().section("Not saved yet")
    stale = copy(staff)
    assert "The import is undone" in staff.press("Save").text
    assert "The import is already undone" in stale.press("Save").text
    assert rows(town.status()["facilities"], "id", "name") == [("pond", "North pond")]


@pytest.mark.parametrize(
    ("later", "cause"),
    [
        ("events: [{type: work, under: a2, at: 2026-04-09, duties: [mow], by: Pat}]", "under a2, rests on it"),
        ("events: [{type: work, under: a1, at: 2026-04-09, duties: [f1], by: Pat}]", "under a1, rests on it"),
        ("permits: [{id: p1, site: s2, party: dev, type: erosion}]", "names s2, which this import added"),
        ("parties: [{id: hoa, name: Again}]", "party hoa has been changed since"),
        (
            "events: [{type: approval, guarantee: b1, at: 2026-04-09, portion: construction, amount: 10},"
            " {type: release, guarantee: b1, at: 2026-04-09, portion: construction, amount: 10}]",
            "rests on it",
        ),
    ],
)
def test_later_work_stands_in_the_way_until_it_is_undone_too(town, later, cause):
    town.at("2026-04-10T09:00").load(WRONG)
    town.load(later)
    assert cause in town.refuses("undo-import", "2")
    town.run("undo-import", "3")
    town.run("undo-import", "2")
    assert rows(town.status()["facilities"], "id") == ["pond"]


def test_the_page_links_to_the_entry_in_the_way_and_a_void_clears_it(town):
    town.at("2026-04-10T09:00").load(WRONG)
    town.record("{id: mown, type: work, under: a2, at: 2026-04-09, duties: [mow], by: Pat}")
    staff = town.user(STAFF).open("/import/undo?id=2").submit(status=422).follow("Open the entry")
    staff.follow("Void").submit(reason="Wrong pond")
    staff.open("/import/undo?id=2").submit().press("Save")
    assert "a2" not in rows(town.status()["obligations"], "under")


def test_undoing_needs_the_role_that_could_void_its_entries(town, staff):
    town.record(
        "{type: cost, under: a1, at: 2026-01-01, portion: maintenance, amount: 10}",
        "{type: payment, under: a1, at: 2026-01-01, portion: maintenance, amount: 10}",
    )
    assert "may not void" in staff.open("/import/undo?id=2").submit(status=422).text


def test_a_visit_that_an_import_replaced_comes_back(town):
    sheet = "id,facility,date,duties,by\n7,pond,2026-03-20,inspect,Pat\n"
    town.at("2026-05-10T09:00").run("import", town.file("log.csv", sheet), "--as", "work")
    town.run("import", town.file("log.csv", sheet.replace("03-20", "04-05")), "--as", "work")
    assert town.owed("inspect", "status")[0] == "late"
    assert "later import" in town.refuses("undo-import", "2")
    town.run("undo-import", "3")
    assert town.owed("inspect", "status")[0] == "done"


def test_work_that_met_a_deadline_of_the_imported_schedule_stands_in_the_way(town):
    town.load(AGREEMENT.replace("3 months", "1 month"))
    visit = (
        "{type: work, under: a1, at: 2026-02-20, duties: [inspect], by: Pat, obligations: ['a1:inspect:2026-02-01']}"
    )
    town.at("2026-02-21T09:00").record(visit)
    assert "rests on it" in town.refuses("undo-import", "2")


def test_a_form_left_open_does_not_bring_back_what_was_undone(town):
    town.load("parties: [{id: hoa, name: Mistyped}]")
    tabs = [town.user(email).open("/party/edit?id=hoa") for email in (STAFF, DIRECTOR)]
    town.run("undo-import", "2")
    assert "While you were editing" in tabs[0].submit(address="PO Box 7", status=409).text
    town.load("parties: [{id: hoa, name: Mended}]")
    assert "While you were editing" in tabs[1].submit(address="PO Box 7", status=409).text
    assert tabs[1].open("/party?id=hoa").text.count("Mended Party") == 1
