"""A facility that is gone is not counted, chased or given duties, and can be brought back."""

from tests.office import AGREEMENT, ASSOCIATION, DIRECTOR, STAFF, rows

RETIRED = "{id: gone, type: retired, facility: pond, reason: Filled in, at: 2026-05-01T09:00}"
SITE_WIDE = """
sites: [{id: s2, facilities: [{id: cell, type: wet_pond}, {id: basin, type: wet_pond, status: %s}]}]
agreements:
  - {id: a2, site: s2, party: dev, effective: 2025-12-31, duties: [{id: mow, schedule: {every: 3 months}}]}
"""


def statuses(town):
    return dict(rows(town.status()["facilities"], "id", "status"))


def test_the_form_shows_the_effect_and_a_void_takes_it_back(town, mail):
    town.at("2026-05-01T09:00").run("tick")
    before = town.status()["obligations"]
    staff = town.user(STAFF).open("/facility?id=pond").follow("Retire").submit(reason="Filled in")
    assert "this ends 2 duties: Inspect the berm; Check the outlet" in staff.text
    assert "Missed" in staff.text
    assert town.status()["obligations"] == before

    assert "Retired on May 1, 2026" in staff.press("Save").text
    assert statuses(town) == {"pond": "retired"}
    assert town.owed("inspect") == [("2026-03-31", "missed"), ("2026-06-30", "withdrawn")]
    assert "the facility was retired: Filled in" in town.run("explain", before[0]["id"])
    assert "retired" in town.user(DIRECTOR).open("/audit").text
    assert staff.open("/map").column() == []
    assert staff.open("/facilities").column(5) == ["Retired"]
    assert "North pond" not in staff.open("/template?id=wet_pond").text

    staff.open("/facility?id=pond").follow("Bring it back").submit(reason="Wrong pond")
    assert town.status()["obligations"] == before


def test_nobody_is_chased_for_it_and_its_repairs_end(town, mail):
    found = "{type: work, under: a1, duties: inspect, by: Pat, at: 2026-04-20, findings: {id: hole, text: Fill it}}"
    town.load("sites: [{id: s1, gauge: g1, facilities: [{id: swale}]}]")
    town.at("2026-05-01T09:00").record(found, RETIRED)
    town.at("2027-01-04T09:00").rain("2026-09-01T10:00,0.8")
    town.run("tick")
    assert not mail.to(ASSOCIATION)
    assert rows(town.status()["obligations"], "duty", "status") == [
        ("inspect", "late"),
        ("hole", "withdrawn"),
        ("inspect", "withdrawn"),
    ]
    assert "already retired on May 1, 2026" in town.refuses_event(RETIRED.replace("gone", "again"))
    assert "unknown facility 'pnod'" in town.refuses_event(RETIRED.replace("gone", "other").replace("pond", "pnod"))


def test_duties_that_name_no_facility_end_with_the_last_one(town):
    town.load(SITE_WIDE % "planned")
    town.at("2026-05-01T09:00").record(RETIRED.replace("pond", "cell"))
    assert statuses(town) == {"pond": "active", "cell": "retired", "basin": "planned"}
    owed = [("2026-03-31", "overdue"), ("2026-06-30", "open")]
    assert town.owed("mow") == owed
    town.load(SITE_WIDE % "retired")
    assert town.owed("mow") == [("2026-03-31", "missed"), ("2026-06-30", "withdrawn")]
    assert "a2" not in town.run("gaps")
    town.run("import", town.file("ponds.csv", "Id,Status\nbasin,Active\ncell,Fair\n"), "--as", "facilities")
    assert town.owed("mow") == owed


def test_what_would_never_be_owed_or_be_owed_again_is_pointed_out(town):
    town.load(SITE_WIDE % "retired")
    town.at("2026-05-01T09:00").record(RETIRED, RETIRED.replace("pond", "cell").replace("gone", "too"))
    assert "“dredge” under a1 is for what is retired" in town.load(
        AGREEMENT + "      - {id: dredge, facility: pond, schedule: {every: 1 year}}"
    )
    staff = town.user(STAFF).open("/facility/edit?site=s2").submit(name="New swale", status=422)
    assert "would be owed again" in staff.errors["site"]
    staff.confirm()
    assert town.owed("mow") == [("2026-03-31", "overdue"), ("2026-06-30", "open")]


def test_a_case_does_not_say_that_work_which_a_retirement_ended_was_done(town):
    town.at("2026-04-10T09:00").record(
        "{id: nov, type: enforcement, under: a1, step: notice, violation: No visit, remedy: Visit, by: Dana,"
        " obligations: ['a1:inspect:2026-01-01'], at: 2026-04-10}",
        "{type: retired, facility: pond, reason: Filled in, at: 2026-04-10}",
    )
    assert "Resolved What it asks for is no longer required" in town.user(STAFF).open("/case?id=nov").text
