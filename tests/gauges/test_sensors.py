"""Level and sediment: the two sensor schedules, measurements, and the charts."""

from datetime import datetime, timedelta
from math import exp

import pytest
from hypothesis import given
from hypothesis import strategies as st

from monitor.simulation.run import play
from monitor.simulation.scenario import parse_scenario
from tests.office import AGREEMENT, ASSOCIATION, STAFF, local, rows
from tests.servers import ROOT

HOUR = timedelta(hours=1)
SENSORS = """
sources:
  - {id: l1, name: Pond level, measures: level, unit: ft, facility: pond}
  - {id: silt, measures: sediment, unit: mm, facility: pond}
"""


@pytest.fixture
def pond(town):
    duties = [
        "{id: high, task: Clear the outlet, schedule: {sensor: l1, above: 2 ft, for: 6 hours, within: 2 days}}",
        "{id: dredge, task: Dredge, facility: pond, schedule: {sensor: silt, above: 12 in, within: 6 months}}",
    ]
    town.load(SENSORS + AGREEMENT + "".join(f"      - {duty}\n" for duty in duties))
    return town


def levels(office, *lines):
    office.run("readings", office.file("level.csv", "\n".join(f"2026-06-{line}" for line in lines)), "--source", "l1")


def test_a_high_pond_is_mailed_once_and_again_only_after_it_fell_and_was_seen_to(pond, mail):
    levels(pond.at("2026-06-01T07:00"), "01T00:00,2.5", "01T05:59,2.5", "01T06:00,2.4", "01T07:00,2.6")
    pond.run("tick")
    (letter,) = [one for one in mail.to(ASSOCIATION) if "sensor" in one["Subject"]]
    assert "Sensor Pond level read 2.4 ft on June 1, 2026 at 6:00 AM" in letter.get_body("plain").get_content()
    pond.at("2026-06-02T09:00").record("{type: work, under: a1, duties: [high], by: Sam, at: 2026-06-02T09:00}")
    levels(pond.at("2026-06-04T00:00"), "02T12:00,2.5", "03T00:00,2", "03T01:00,2.1", "03T08:00,2.1")
    assert pond.owed("high", "opens", "due", "status") == [
        ("2026-06-01T06:00:00-05:00", "2026-06-03", "done"),
        ("2026-06-03T08:00:00-05:00", "2026-06-05", "open"),
    ]
    assert "Pond level" in pond.user(STAFF).open("/").follow("Clear the outlet").section("What is owed")


def test_a_late_reading_moves_the_obligation_and_a_correction_withdraws_it(pond):
    levels(pond.at("2026-06-01T13:00"), "01T06:00,2.5", "01T13:00,2.5")
    (name,) = pond.owed("high", "id")
    levels(pond, "01T00:00,2.5")
    assert pond.owed("high", "id", "opens") == [(name, "2026-06-01T06:00:00-05:00")]
    levels(pond, "01T06:00,1.5")
    assert pond.owed("high", "status") == ["withdrawn"]


def by_the_book(readings, wet, works, held, after_rain):
    """The rule, reading by reading."""
    found, past_since, is_armed = [], None, True
    for hour, level in sorted(readings.items()):
        if level >= 1:
            past_since, is_armed = None, True
            continue
        past_since = hour if past_since is None else past_since
        is_closed = not found or any(found[-1] <= work < hour for work in works)
        rains = [when for when in wet if when <= hour]
        is_dry = not after_rain or (rains and hour - max(rains) >= after_rain)
        if is_armed and is_closed and is_dry and hour - past_since >= held:
            found.append(hour)
            is_armed = False
    return found


@pytest.mark.thorough
@given(
    st.dictionaries(st.integers(0, 60), st.sampled_from([-1, 0, 0, 1, 2]), min_size=4, max_size=30),
    st.sets(st.integers(0, 60), max_size=3),
    st.sets(st.integers(0, 60), max_size=6),
    st.sampled_from([(0, 0), (3, 0), (0, 5), (2, 4)]),
    st.data(),
)
def test_both_schedules_follow_the_rule_whatever_the_order_of_arrival(readings, wet, works, spans, data):
    start, (held, after_rain) = local("2026-06-01T00:00"), spans
    schedule = {"sensor": "l", "below": "1 ft", "within": "10 hours"}
    schedule |= {
        "for": (held and f"{held} hours") or None,
        "after_rain": (after_rain and f"{after_rain} hours") or None,
    }

    def feed(source, hour, value):
        late = data.draw(st.sampled_from([0, 0, 3, 15]))
        return {"source": source, "values": [[start + hour * HOUR, value]], "received": start + (hour + late) * HOUR}

    duties = [{"id": "low", "schedule": schedule}]
    scenario = {
        "start": start,
        "end": start + 80 * HOUR,
        "sources": [{"id": "l", "measures": "level", "unit": "ft"}, {"id": "g", "kind": "increment", "unit": "in"}],
        "sites": [{"id": "s", "gauge": "g"}],
        "agreements": [{"id": "a", "site": "s", "party": "city", "effective": "2026-01-01", "duties": duties}],
        "readings": [feed("l", *reading) for reading in readings.items()] + [feed("g", hour, 0.1) for hour in wet],
        "events": [
            {"type": "work", "under": "a", "duties": ["low"], "by": "Sam", "at": start + h * HOUR} for h in works
        ],
    }
    owed = [row for row in play(parse_scenario(scenario, ROOT)).report()["obligations"] if row["status"] != "withdrawn"]
    opened = sorted((datetime.fromisoformat(row["opens"]) - start) / HOUR for row in owed)
    assert opened == by_the_book(readings, wet, works, held, after_rain)


def test_a_sensor_that_reports_the_distance_down_gives_the_level(pond):
    pond.load("sources: [{id: l1, measures: level, unit: mm, height: 5 ft}]")
    levels(pond.at("2026-06-01T13:00"), "01T00:00,1500", "01T01:00,900", "01T08:00,914")
    assert pond.owed("high", "opens") == ["2026-06-01T08:00:00-05:00"]
    staff = pond.user(STAFF).open("/gauge/type?id=l1").submit(value="100")
    assert "Last in this chart: 100 mm" in staff.text


def test_sediment_measured_at_an_inspection_is_a_reading_until_the_visit_is_voided(pond):
    staff = pond.at("2026-06-01T10:00").user(STAFF).open("/facility?id=pond").follow("Inspect")
    staff.submit({"result-access": "ok", "measure-sediment": "13", "measure-pool": "4"})
    assert pond.owed("dredge") == [("2026-12-01", "open")]
    assert rows(pond.status()["sources"], "id", "readings")[1:] == [("l1", 0), ("silt", 1)]
    visit = staff.url.partition("id=")[2]
    assert "Last in this chart: 330.2 mm" in staff.open("/facility?id=pond").section("Sediment")
    pond.record(f"{{type: void, event: {visit}, reason: Wrong pond, at: 2026-06-01T10:00}}")
    assert pond.owed("dredge", "status") == ["withdrawn"]


def test_a_sensor_duty_is_entered_by_form_and_saves_back_unchanged(pond):
    staff = pond.user(STAFF).open("/agreement/duty?id=a1")
    staff.submit(task="Check for clogging", kind0="sensor", sensor0="l1", above0="6 in", after_rain0="72 hours")
    assert "Within 7 days of l1 reading above 6 in, 72 hours or more after rain" in staff.text
    staff.press("Save")
    before = pond.contents()["record_version"]
    staff.open("/agreement/duty?id=a1&duty=high").submit().press("Save")
    assert pond.contents()["record_version"] == before


@pytest.mark.parametrize(
    ("schedule", "cause"),
    [
        ("{sensor: g1, above: 2 ft}", "measures rain, not level"),
        ("{sensor: l2, above: 2 ft}", "unknown source"),
        ("{sensor: l1}", "one limit"),
        ("{every: 1 year, for: 6 hours}", "'for' does not go with 'every'"),
    ],
)
def test_a_sensor_schedule_that_makes_no_sense_is_refused(pond, schedule, cause):
    assert cause in pond.refuses("import", pond.file("r.yaml", AGREEMENT.replace("{every: 3 months}", schedule)))


def test_the_facility_shows_each_drawdown_and_warns_when_they_slow(pond):
    first, hours = datetime(2026, 5, 1), [4, 5, 4, 8, 12, 16]
    lines = []
    for storm, decay in enumerate(hours):
        for step in range(-24, 400):
            level = 0 if step < 0 else 9 if step in (60, 61) else 1.5 * exp(-step / 2 / decay)  # With false echoes.
            if not (storm == 5 and 150 < step < 250):
                lines.append(f"{first + storm * 216 * HOUR + step * HOUR / 2},{level:.3f}")
    pond.at("2026-06-24T00:00").rain(*(f"{first + storm * 216 * HOUR},0.4" for storm in range(6)))
    pond.run("readings", pond.file("level.csv", "\n".join(lines)), "--source", "l1")
    pond.status()
    staff = pond.user(STAFF).open("/facility?id=pond")
    times = [int(cell.text.split()[0]) for cell in staff.page.select(".drawdowns td:last-child")]
    assert times[::-1] == pytest.approx([decay * 2.303 + 1 for decay in hours], abs=1.5)  # ln 10, to lose 90%.
    assert f"more slowly: about {times[1]} hours after the last three storms, against {times[3]} hours" in staff.text
    staff.follow("Pond level")
    assert len(staff.page.select("svg polyline.level")) > len(staff.page.select("svg .gap")) > 0
    assert "draining more slowly" not in staff.follow("Earlier").text


def test_work_dated_by_day_meets_a_second_spell_on_that_day(pond):
    levels(
        pond.at("2026-06-09T00:00"), "01T00:00,3", "01T06:00,3", "01T12:00,1", "02T01:00,3", "02T07:00,3", "03T07:00,3"
    )
    pond.record("{type: work, under: a1, duties: [high], by: Sam, at: 2026-06-02}")
    assert pond.owed("high", "status") == ["done", "done"]


def test_a_measurement_finds_its_facility_by_the_duty_and_other_quantities_are_left_alone(pond):
    taken = "[{name: Sediment depth, value: 13, unit: in}, {name: Sediment, value: 9, unit: cy}]"
    pond.record(f"{{type: work, under: a1, duties: [inspect], by: Sam, at: 2026-01-01, measurements: {taken}}}")
    assert pond.owed("dredge", "status") == ["open"]
