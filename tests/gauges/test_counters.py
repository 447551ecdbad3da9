"""Counters and daily totals, and what staff can do about readings that were not believed."""

from datetime import timedelta
from decimal import Decimal
from itertools import accumulate

import pytest
from hypothesis import given
from hypothesis import strategies as st

from monitor.simulation.run import play
from monitor.simulation.scenario import parse_scenario
from tests.office import KEY, STAFF, local, rows
from tests.servers import ROOT

START, WRAP = local("2026-06-01T18:00"), 128
COUNTER = "sources: [{id: g1, name: Water Tower, kind: counter, unit: in}]"


def played(source, readings, order=None, **more):
    """Each reading arrives on its own, in this order, after the last of them was taken."""
    end = max(at for at, _ in readings)
    feeds = [
        {"source": "g", "values": [readings[place]], "received": end + turn * timedelta(seconds=1)}
        for turn, place in enumerate(order or range(len(readings)))
    ]
    duty = {"id": "storm", "schedule": {"rain": ">= 0.5 in"}}
    scenario = {
        "start": START - timedelta(days=1),
        "end": end + timedelta(hours=1),
        "sources": [{"id": "g"} | source],
        "parties": [{"id": "hoa"}],
        "sites": [{"id": "s", "gauge": "g"}],
        "agreements": [{"id": "a", "site": "s", "party": "hoa", "effective": "2026-01-01", "duties": [duty]}],
        "readings": feeds,
    }
    report = play(parse_scenario(scenario, ROOT)).report()
    standing = [row["opens"] for row in report["obligations"] if row["status"] != "withdrawn"]
    return Decimal(report["sources"][0]["total"]), report["storms"], sorted(standing)


@st.composite
def faulty_counters(draw):
    """What a tipping bucket reports, and its true tips. Each fault is one that its readings can reveal."""
    value, true, values = draw(st.integers(0, WRAP - 1)), 0, []
    values.append(value)
    for fault, tips in draw(
        st.lists(st.tuples(st.sampled_from("...gsr"), st.integers(0, 15)), min_size=3, max_size=25)
    ):
        if fault == "g" and value > 0:
            values += [draw(st.integers(0, value - 1)), value]
        elif fault == "s":
            values += [value + 5000, value]
        elif fault == "r" and 0 < value <= WRAP * 3 // 4:  # From higher up, it would look just like a wrap.
            values += [value := 0, 0]
        value, true = (value + tips) % WRAP, true + tips
        values.append(value)
    return [*values, value], true


@pytest.mark.thorough
@given(faulty_counters(), st.data())
def test_a_counter_with_resets_wraps_glitches_and_repeats_gives_the_true_total(counter, data):
    values, tips = counter
    readings = [(START + number * timedelta(minutes=5), value) for number, value in enumerate(values)]
    places = list(range(len(values)))
    order = data.draw(st.permutations(places + data.draw(st.lists(st.sampled_from(places), max_size=8))))
    source = {"kind": "counter", "unit": "tips", "tip": "0.01 in", "wraps_at": WRAP}
    outcome = played(source, readings, order)
    assert outcome[0] == Decimal(tips) / 100
    assert outcome == played(source, readings)


@pytest.mark.thorough
@given(st.lists(st.tuples(st.integers(1, 8), st.integers(0, 9)), min_size=2, max_size=20), st.data())
def test_a_daily_total_gives_the_same_rain_in_any_order(steps, data):
    times = list(accumulate((hours * timedelta(hours=1) for hours, _ in steps), initial=START))[1:]
    readings = [(at, tenths) for at, (_, tenths) in zip(times, steps, strict=True)]
    source = {"kind": "daily_total", "unit": "mm", "silent_after": "5 hours"}
    assert played(source, readings, data.draw(st.permutations(range(len(steps))))) == played(source, readings)


@pytest.mark.parametrize(
    ("values", "total"),
    [
        ({"06-01T20:00": 3, "06-01T21:00": 5, "06-02T07:00": 6}, 8),  # Off all night, so 6 is the new day's.
        ({"06-01T20:00": 3, "06-01T23:00": 5, "06-02T07:00": 6}, 3),  # It may not have restarted.
        ({"06-01T20:00": 3, "06-02T02:00": 3, "06-02T03:00": 1}, 4),
        ({"06-01T12:00": 3, "06-01T13:00": 0, "06-01T14:00": 3.5}, 0.5),  # A blink by day is a glitch.
        ({"06-01T12:00": 3, "06-01T13:00": 1, "06-01T14:00": 2}, 1),
        ({"06-01T23:00": 3, "06-02T00:01": 900, "06-02T00:02": 0, "06-02T00:03": 1}, 1),
    ],
)
def test_a_daily_total_restarts_only_around_midnight(values, total):
    readings = [(local(f"2026-{when}"), value) for when, value in values.items()]
    assert played({"kind": "daily_total", "unit": "mm"}, readings)[0] == Decimal(str(total))


def test_a_counter_goes_on_from_its_stored_readings_in_each_new_process(town):
    town.load(COUNTER)
    for minute, value in enumerate([14.2, 14.5, 0, 14.6, 14.7]):
        reading = {"at": f"2026-06-01T10:0{minute}", "value": value}
        web = town.at("2026-06-01T12:00").web()
        web.post("/api/v1/sources/g1/readings", json=reading, headers={"Authorization": f"Bearer {KEY}"})
        town.run("tick")
    assert town.owed("storm", "opens") == ["2026-06-01T10:04:00-05:00"]
    explained = town.run("explain", "a1:storm")
    assert "0.300 in" in explained
    assert "14.5" not in explained


def test_staff_see_why_a_reading_did_not_count_and_can_accept_it(town, mail):
    town.load(COUNTER)
    town.at("2026-06-01T12:00").rain(*(f"2026-06-01T10:0{n},{v}" for n, v in enumerate([5, 0, 5, 6.5, 6.5])))
    town.run("tick")
    assert "Not believed: 1.5 in" in mail.to(STAFF)[0].get_body("plain").get_content()
    staff = town.user(STAFF).open("/").follow("Water Tower sent a reading that was not believed")
    assert "More rain than can fall in that time" in staff.section("Not counted")
    assert "the next reading was back up" in staff.section("Not counted")
    assert "Accepted 1 reading" in staff.press("Accept").text
    assert rows(town.status()["sources"], "total", "health") == [("1.500", "ok")]
    assert town.owed("storm", "status") == ["open"]
    staff.follow("Readings").press("Undo")
    assert town.owed("storm", "status") == ["withdrawn"]
    assert "accepted readings of" in str(town.contents()["audit"])


def test_a_struck_reading_is_kept_and_does_not_come_back_with_its_file(town):
    lines = ["2026-06-01T10:00,0.1", "2026-06-01T11:00,0.6"]
    town.at("2026-06-01T12:00").rain(*lines)
    assert town.owed("storm", "status") == ["open"]
    staff = town.user(STAFF).open("/gauge?id=g1").follow("Readings").press("Strike Jun 1, 2026, 11:00 AM")
    assert "Struck out" in staff.text
    assert "Repeats of struck readings: 1" in town.rain(*lines)
    assert rows(town.status()["sources"], "readings", "total") == [(2, "0.100")]
    assert town.owed("storm", "status") == ["withdrawn"]


def test_a_span_is_struck_and_restored(town):
    town.at("2026-06-03T12:00").rain(*(f"2026-06-0{day}T10:00,0.2" for day in (1, 2, 3)))
    staff = town.user(STAFF).open("/gauge/readings?id=g1").follow("Strike a span")
    assert "last" in staff.submit(first="2026-06-02", last="2026-06-01", status=422).errors
    assert "Struck 2 readings" in staff.submit(first="2026-06-01", last="2026-06-02").text
    assert rows(town.status()["sources"], "total") == ["0.200"]
    staff.follow("Strike a span").submit(first="2026-06-01", last="2026-06-01", do="restored")
    assert rows(town.status()["sources"], "total") == ["0.400"]


def test_the_list_of_readings_pages_back_and_leaves_none_out(town):
    town.at("2026-06-03T12:00").rain(*(f"2026-06-01T{n // 60:02}:{n % 60:02},0" for n in range(120)))
    staff, seen = town.user(STAFF).open("/gauge/readings?id=g1"), []
    for _ in range(2):
        seen += staff.page.select("#readings tbody th")
        staff.follow("Older")
    assert len({cell.text for cell in seen + staff.page.select("#readings tbody th")}) == 120


def test_a_reading_is_typed_in_from_a_hand_read_gauge(town):
    staff = town.at("2026-06-01T12:00").user(STAFF).open("/gauge?id=g1").follow("Type in a reading")
    assert "negative" in staff.submit(value="-1", status=422).errors["value"]
    assert "future" in staff.submit({"at-time": "18:00"}, value="0.62", status=422).errors["at"]
    assert "time of day" in staff.submit({"at-time": ""}, status=422).errors["at"]
    assert "0.62 in" in staff.submit({"at-time": "07:00"}).section("Rain and storms")
    assert town.owed("storm") == [("2026-06-02T07:00:00-05:00", "open")]


def test_a_wrong_kind_is_put_right_after_a_preview(town):
    town.at("2026-06-01T12:00").rain("2026-06-01T10:00,0.7", "2026-06-01T11:00,0.8")
    assert town.owed("storm", "status") == ["open"]
    staff = town.user(STAFF).open("/gauge/edit?id=g1").submit(kind="counter")
    assert "Withdrawn" in staff.section("Not saved yet")
    staff.press("Save")
    assert rows(town.status()["sources"], "total") == ["0.100"]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ("unit: in", "needs a 'kind'"),
        ("kind: counter, unit: tips", "go together"),
        ("kind: increment, unit: in, wraps_at: 128", "is for a counter"),
        ("measures: level, unit: in, kind: counter", "has no 'kind'"),
        ("kind: counter, unit: in, topic: a/#/b", "not an MQTT topic"),
    ],
)
def test_a_source_that_makes_no_sense_is_refused(terminal, fields, cause):
    terminal.init()
    assert cause in terminal.refuses("import", terminal.file("r.yaml", f"sources: [{{id: g, {fields}}}]"))
