"""Striking rain that did not fall, and editing a gauge that has made obligations."""

from copy import copy

import pytest

from monitor.actions.obligations.reconcile import catch_up
from monitor.cli.common import live_town
from monitor.store import tables
from monitor.store.database import Database
from tests.office import ASSOCIATION, FINANCE, STAFF, rows

FALSE_RAIN = ["2026-06-01T09:00,0", "2026-06-01T10:00,0", "2026-06-01T11:00,0.6", "2026-06-01T12:00,0.6"]


def rained(town, *lines):
    town.rain(*lines)
    town.run("tick")


def with_gauge(town, kind, more=""):
    town.at("2026-06-01T12:05").load(f"sources: [{{id: g1, name: Water Tower, kind: {kind}, unit: in{more}}}]")
    return town.user(STAFF)


def total(town):
    return rows(town.status()["sources"], "total", id="g1")[0]


def told(town):
    town.run("tick")
    return rows(town.status()["notices"], "stage", to=ASSOCIATION, duty="storm")


@pytest.mark.parametrize("kind", ["daily_total", "counter"])
def test_a_struck_rise_does_not_move_to_the_next_reading(town, mail, kind):
    staff = with_gauge(town, kind)
    rained(town, *FALSE_RAIN)
    assert told(town) == ["triggered"]
    staff.open("/gauge/readings?id=g1").press("Strike Jun 1, 2026, 11:00 AM")
    assert "The total fell by 0.6 in. 1 obligation withdrawn." in staff.response.text
    assert (total(town), town.owed("storm", "status")) == ("0.000", ["withdrawn"])

    # Neither a late reading within the rise, nor a correction of it, nor a rebuild brings it back. Later rain counts.
    rained(town.at("2026-06-01T14:00"), "2026-06-01T10:30,0.55", "2026-06-01T11:00,0.60", "2026-06-01T13:00,0.7")
    town.run("rebuild")
    assert (total(town), told(town)) == ("0.100", ["triggered", "withdrawn"])


def test_at_a_gauge_with_many_sites_the_effect_is_worked_out_with_no_lock_held(town, monkeypatch):
    monkeypatch.setattr("monitor.actions.gauges.files.turns.FEW_FOLLOWERS", 0)
    staff = with_gauge(town, "daily_total")
    rained(town, *FALSE_RAIN)
    struck = []

    def catch_up_beside_a_writer(session):
        with Database.impatient(0.5), live_town().change(keep=False) as other:
            struck.append(bool(other.db.execute(tables.strike.select()).first()))
        catch_up(session)

    monkeypatch.setattr("monitor.actions.gauges.rulings.catch_up", catch_up_beside_a_writer)
    staff.open("/gauge/strike?id=g1").submit(first="2026-06-01", last="2026-06-01")
    assert "total would fall by 0.6 in" in staff.text
    assert "The total fell by 0.6 in. 1 obligation withdrawn." in staff.press("Save").text
    assert struck == [False, False, True, True]
    assert town.owed("storm", "status") == ["withdrawn"]


def test_one_struck_rise_is_undone_and_a_stale_tab_changes_nothing(town):
    staff = with_gauge(town, "daily_total")
    rained(town, *FALSE_RAIN)
    stale = copy(staff.open("/gauge/readings?id=g1"))
    assert "this rain did not fall" in staff.press("Strike Jun 1, 2026, 11:00 AM").text
    assert "already so" in stale.press("Strike Jun 1, 2026, 11:00 AM", status=422).text
    assert total(town) == "0.000"
    staff.press("Undo")
    assert (total(town), town.owed("storm", "status")) == ("0.600", ["open"])


@pytest.mark.parametrize(("kind", "values"), [("increment", (0, 0.3, 0.3)), ("counter", (5, 5.3, 5.6))])
def test_a_whole_storm_is_struck_after_a_preview_and_restored(town, kind, values):
    staff = with_gauge(town, kind)
    rained(town, *(f"2026-06-01T{hour}:00:37,{value}" for hour, value in zip(("09", "10", "11"), values, strict=True)))
    assert "Strike" not in town.user(FINANCE).open("/gauge?id=g1").text
    preview = staff.open("/gauge?id=g1").press("Strike").section("Not saved yet")
    assert "fall by 0.6 in" in preview
    assert "Withdrawn" in preview
    assert town.owed("storm", "status") == ["open"]
    staff.press("Save")
    rained(town, f"2026-06-01T10:30,{values[1] + 0.1:.1f}")
    assert (total(town), town.owed("storm", "status")) == ("0.000", ["withdrawn"])
    assert STAFF in staff.open("/gauge?id=g1").section("Struck rain")
    staff.press("Undo")
    assert town.owed("storm", "status") == ["open"]


def test_a_span_through_today_spares_the_rain_that_falls_later_today(town):
    staff = with_gauge(town, "daily_total")
    rained(town, *FALSE_RAIN)
    staff.open("/gauge/strike?id=g1").submit(first="2026-06-01", last="2026-06-01").press("Save")
    rained(town.at("2026-06-01T20:00"), "2026-06-01T19:00,1.3")
    assert (total(town), town.owed("storm", "status")) == ("0.700", ["withdrawn", "open"])


def test_a_daily_totals_strike_spares_the_days_before_it(town):
    staff = with_gauge(town, "daily_total")
    rained(town, "2026-05-29T12:00,0", "2026-06-01T11:00,0.6")
    staff.open("/gauge/readings?id=g1").press("Strike Jun 1")
    rained(town, "2026-05-30T12:00,0.2", "2026-06-01T08:00,0.4")
    assert total(town) == "0.200"


def test_dropping_a_wrong_reading_of_a_total_says_where_its_rise_goes(town):
    staff = with_gauge(town, "counter")
    rained(town, *FALSE_RAIN[:2], "2026-06-01T11:00:20,0.3", "2026-06-01T12:00,0.3")
    span = {"first": "2026-06-01", "first-time": "11:00", "last": "2026-06-01", "last-time": "11:00"}
    assert "passes to the next reading" in staff.open("/gauge/strike?id=g1").submit(span, do="dropped").text
    assert "Struck out" in staff.press("Save").text
    assert total(town) == "0.300"


def test_a_reading_typed_into_a_struck_storm_counts(town):
    staff = with_gauge(town, "increment")
    rained(town, "2026-06-01T10:00,0.3", "2026-06-01T11:00,0.3")
    staff.open("/gauge?id=g1").press("Strike").press("Save")
    staff.open("/gauge/type?id=g1").submit({"at": "2026-06-01", "at-time": "11:00"}, value="0.03")
    assert total(town) == "0.030"


def test_a_strike_goes_with_the_export(town):
    staff = with_gauge(town, "counter")
    rained(town, *FALSE_RAIN)
    staff.open("/gauge?id=g1").press("Strike").press("Save")
    town.run("export", "out")
    town.set(home=town.folder / "new", database_url=None)
    town.init().run("import", "out")
    assert (total(town), town.owed("storm", "status")) == ("0.000", ["withdrawn"])


def test_an_edit_that_would_withdraw_an_inspection_is_previewed_and_any_other_is_saved(town):
    staff = with_gauge(town, "increment", ", silent_after: 2 hours")
    town.load("""
        sources: [{id: g2, name: School, kind: increment, unit: in}]
        sites: [{id: s1, name: Heron Hollow, gauge: g1, backup_gauge: g2}]
    """)
    rained(town.at("2026-06-02T18:00"), "2026-06-02T09:00,0", "2026-06-02T17:00,0")
    town.run("readings", town.file("g2.csv", "at,value\n2026-06-02T12:00,0.6"), "--source", "g2")
    staff = town.user(STAFF)
    assert "Saved" in staff.open("/gauge/edit?id=g1").submit(silent_after="3 hours").response.text
    assert "Withdrawn" in staff.open("/gauge/edit?id=g1").submit(silent_after="12 hours").section("Not saved yet")
    assert "Not saved yet" in staff.submit(silent_after="").text
    assert town.owed("storm", "status") == ["open"]
    staff.press("Save")
    assert town.owed("storm", "status") == ["withdrawn"]


def test_the_form_takes_a_restart_hour_that_is_offered_and_a_range(town):
    staff = with_gauge(town, "daily_total").open("/gauge/edit?id=g1&restarts_at=09:00")
    assert "range" in staff.submit(range="plenty", status=422).errors
    about = staff.submit(range="0 to 20 in").press("Save").section("About")
    assert "Restarts at 09:00" in about
    assert "Range 0 to 20 in" in about


@pytest.mark.parametrize("way", ["storm", "11:00", "12:00"])
def test_a_daily_totals_false_rise_stays_out_whichever_form_strikes_it(town, mail, way):
    staff = with_gauge(town, "daily_total")
    rained(town, *FALSE_RAIN)
    if way == "storm":
        staff.open("/gauge?id=g1").press("Strike")
    else:
        span = {"first": "2026-06-01", "first-time": "11:00", "last": "2026-06-01", "last-time": way}
        staff.open("/gauge/strike?id=g1").submit(span)
    staff.press("Save")
    rained(town.at("2026-06-01T14:00"), "2026-06-01T13:00,0.6")
    assert (total(town), told(town)) == ("0.000", ["triggered", "withdrawn"])
