"""An entry about a duty either does what it says, or is refused or asked about."""

import pytest

from tests.office import STAFF
from tests.visitor import Visitor

MARCH = "a1:inspect:2026-01-01"
BOUND = f"under: a1, duty: inspect, obligations: '{MARCH}'"
DONE = "{type: work, under: a1, duties: inspect, by: Pat, at: 2026-03-20T10:00}"


def tab(staff, kind):
    return Visitor(staff.http).open(f"/record?type={kind}&under=a1&obligation={MARCH}")


def test_tabs_that_were_opened_before_the_work_was_recorded(town):
    staff = town.at("2026-03-20T09:30").user(STAFF)
    waiver, extension, work = (tab(staff, kind) for kind in ("waiver", "extension", "work"))
    town.at("2026-03-20T11:00").record(DONE)

    assert "would show as waived instead" in waiver.submit(reason="No need", status=422).errors["at"]
    later = {"at-time": "10:30"}
    assert "already done on March 20, 2026" in waiver.submit(later, status=422).errors["obligations"]
    assert waiver.entries()["reason"] == ["No need"]
    assert "would change nothing" in extension.submit(until="2026-04-30", status=422).errors["obligations"]
    assert "only an extra visit" in work.submit(later, status=422).errors["obligations"]
    assert "Saved" in work.confirm().text
    assert town.owed("inspect") == [("2026-03-31", "done")]


def test_an_extension_that_takes_time_away_or_gives_none(town):
    town.at("2026-04-10T09:00").record(f"{{type: extension, {BOUND}, until: 2026-05-31, at: 2026-04-10T08:00}}")
    again = f"{{type: extension, {BOUND}, until: %s, at: %s}}"
    assert "is already May 31, 2026" in town.refuses_event(again % ("2026-05-31", "2026-04-10T09:00"))
    assert "would still hold" in town.refuses_event(again % ("2026-06-15", "2026-04-09"))
    unbound = "{type: extension, under: a1, duty: inspect, until: 2026-05-01, at: 2026-04-10T09:00}"
    assert "would take time away" in town.refuses_event(unbound)

    page = tab(town.user(STAFF), "extension")
    assert "over a year" in page.submit(until="2062-05-15", status=422).errors["until"]
    assert "would take time away" in page.submit(until="2026-05-15", status=422).errors["until"]
    assert town.owed("inspect")[0] == ("2026-05-31", "open")
    page.confirm()
    assert town.owed("inspect")[0] == ("2026-05-15", "open")


def test_more_time_excuses_late_work_only_if_it_reaches_it(town):
    town.at("2026-04-20T09:00").record(DONE.replace("03-20", "04-15"))
    extension = f"{{type: extension, {BOUND}, until: %s, at: 2026-04-20}}"
    assert "already done late" in town.refuses_event(extension % "2026-04-10")
    town.record(extension % "2026-04-15")
    assert town.owed("inspect")[0] == ("2026-04-15", "done")


@pytest.mark.parametrize(
    ("event", "asked"),
    [
        ("transfer, to: city, approved_by: Lee, at: 2025-03-01", "before the agreement took effect"),
        ("transfer, to: city, approved_by: Lee, at: 2026-02-01", "would not change who is responsible now"),
        ("transfer, to: city, approved_by: Lee, at: 2026-03-01", "would take its place"),
        ("as_built, engineer: Pat, license: E-2, at: 2026-03-02", "would free no more money"),
        ("work, duties: inspect, by: Pat, at: 2025-03-20", "would meet nothing"),
        ("work, duties: inspect, by: Lee, at: 2026-03-20", "counted twice"),
    ],
)
def test_an_odd_order_is_asked_about_and_then_taken(town, event, asked):
    town.at("2026-03-21T09:00").record(
        "{type: transfer, under: a1, to: dev, approved_by: Lee, at: 2026-03-01}",
        "{type: as_built, under: a1, engineer: Pat, license: E-1, at: 2026-02-01}",
        DONE,
    )
    assert asked in town.refuses_event(f"{{under: a1, confirmed: false, type: {event}}}")
    assert "1 added" in town.record(f"{{under: a1, confirmed: true, type: {event}}}")
