"""Readings by HTTP, and the storms and obligations that follow from them."""

import pytest

from tests.office import ASSOCIATION, KEY, STAFF, rows

ROUTE, SIGNED = "/api/v1/sources/g1/readings", {"Authorization": f"Bearer {KEY}"}


@pytest.fixture
def post(town):
    web = town.at("2026-06-01T12:00").web()
    return lambda body: web.post(ROUTE, json=body, headers=SIGNED).raise_for_status().json()


def test_ten_small_readings_make_exactly_half_an_inch(town, post):
    assert post([{"at": f"2026-06-01T10:0{n}", "value": 0.05} for n in range(9)])["stored"] == 9
    assert town.owed("storm") == []
    post({"at": 1780326540, "value": 0.05})
    assert town.owed("storm") == [("2026-06-02T10:09:00-05:00", "open")]


def test_a_retry_is_stored_once(town, post):
    for reading in ({"at": "2026-06-01T10:00", "value": "0.20"}, {"id": "tip-1", "value": 0.2}):
        assert post(reading)["stored"] == 1
        assert post(reading)["repeated"] == 1
    assert rows(town.status()["sources"], "readings", "total") == [(2, "0.400")]


def test_readings_with_no_time_in_one_instant_all_count(town, post):
    post([{"value": 0.2}, {"value": 0.2}])
    post({"value": 0.2})
    assert rows(town.status()["storms"], "depth") == ["0.600"]


@pytest.mark.parametrize(
    ("route", "headers"),
    [(ROUTE, {}), (ROUTE, {"Authorization": "Bearer wrong"}), ("/api/v1/sources/g2/readings", SIGNED)],
)
def test_a_reading_needs_its_sources_key(town, route, headers):
    assert town.web().post(route, json={"value": 1}, headers=headers).status_code == 401
    assert rows(town.status()["sources"], "readings") == [0]


def test_late_data_moves_the_obligation_and_nobody_hears_of_a_second_storm(town, post, mail):
    post({"at": "2026-06-01T11:00", "value": 0.6})
    town.run("tick")
    (name,) = town.owed("storm", "id")
    post({"at": "2026-06-01T09:00", "value": 0.5})
    town.run("tick")
    assert town.owed("storm", "id", "due") == [(name, "2026-06-02T09:00:00-05:00")]
    assert rows(town.status()["notices"], "to", stage="triggered") == [ASSOCIATION, STAFF]


def test_a_correction_withdraws_the_obligation_and_tells_those_who_were_told(town, post, mail):
    post({"at": "2026-06-01T11:00", "value": 0.6})
    town.run("tick")
    town.at("2026-06-01T12:30")
    assert post({"at": "2026-06-01T11:00", "value": 0.06})["corrected"] == 1
    town.run("tick")
    assert town.owed("storm", "status") == ["withdrawn"]
    assert mail.to(ASSOCIATION)[-1]["Subject"].startswith("No longer due: Check the outlet")
    assert len(town.contents()["reading"]) == 2


@pytest.mark.parametrize(("choice", "status"), [("--accept", "withdrawn"), ("--decline", "overdue")])
def test_a_device_cannot_correct_old_rain_without_staff(town, post, choice, status):
    post({"at": "2026-06-01T11:00", "value": 0.6})
    town.at("2026-06-03T12:00")
    assert post({"at": "2026-06-01T11:00", "value": 0})["waiting"] == 1
    assert town.owed("storm", "status") == ["overdue"]
    assert "0.600" in town.run("corrections")
    assert "No correction is waiting" in town.run("corrections", choice, "g1")
    assert town.owed("storm", "status") == [status]


def test_an_impossible_downpour_counts_nothing_and_staff_are_told(town, post, mail):
    post([{"at": "2026-06-01T11:00", "value": 0.01}, {"at": "2026-06-01T11:05", "value": 25.4}])
    town.run("tick")
    assert town.owed("storm") == []
    assert rows(town.status()["sources"], "health", "total") == [("suspect", "0.010")]
    assert "25.4 in" in mail.to(STAFF)[0].get_body("plain").get_content()


def test_a_storm_that_goes_on_triggers_daily(town):
    town.at("2026-06-03T12:00").rain(
        *(f"2026-06-0{day}T{hour:02}:00,0.3" for day in (1, 2) for hour in range(0, 24, 4))
    )
    assert town.owed("storm", "opens") == ["2026-06-01T04:00:00-05:00", "2026-06-02T04:00:00-05:00"]
    assert len(town.status()["storms"]) == 1


def test_the_dry_gap_is_a_setting(town):
    town.at("2026-06-01T23:00").rain("2026-06-01T10:00,0.5", "2026-06-01T16:00,0.5")
    assert town.owed("storm", "status") == ["open", "open"]
    town.set(dry_gap="8 hours")
    assert town.owed("storm", "status") == ["open", "withdrawn"]


def test_an_erosion_permit_owes_inspections_from_the_start_of_work_until_it_is_stable(office):
    office.load_usual()
    office.load("permits: [{id: p1, site: s1, party: dev, type: erosion}]")
    office.at("2026-06-01T09:00").rain(*(f"2026-05-{day:02}T10:00,0.7" for day in (1, 6, 12, 25)))
    office.record(
        "{type: work_started, under: p1, at: 2026-05-04}",
        "{type: work, under: p1, duties: [weekly, storm], by: Sam, phase: grading, at: 2026-05-07T08:00}",
        "{type: work_paused, under: p1, at: 2026-05-11}",
        "{type: work_resumed, under: p1, at: 2026-05-13}",
        "{type: stabilized, under: p1, at: 2026-05-18}",
    )
    report = office.status()
    inspections = [one for one in report["obligations"] if one["kind"] != "permit"]
    assert rows(inspections, "duty", "due", "status", under="p1") == [
        ("storm", "2026-05-07T10:00:00-05:00", "done"),
        ("weekly", "2026-05-11", "done"),
        ("weekly", "2026-05-14", "overdue"),
        ("weekly", "2026-05-21", "withdrawn"),
    ]
    assert rows(report["permits"], "status") == ["closed"]
