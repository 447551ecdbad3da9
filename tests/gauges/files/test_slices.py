"""A long file is read, stored, worked out and undone in slices, and none of that shows."""

from contextlib import suppress
from datetime import timedelta
from itertools import accumulate, count
from random import Random

import pytest
from sqlalchemy import func, select

from monitor.actions.gauges.readings import find_source, load_readings
from monitor.actions.town import Town
from monitor.cli.common import live_town
from monitor.model.gauges.rain import Reading
from monitor.model.times import LONG_AGO
from monitor.store import tables
from monitor.store.database import Busy
from monitor.store.gauges import readings
from tests.gauges.files.test_totals import SHOWER, table, total
from tests.gauges.test_logger_files import FILES, load, refusal
from tests.office import ASSOCIATION, STAFF, contents, local, rows

TENTH = 2_540_000
DERIVED = ("rain", "gap", "rain_trigger", "excursion", "obligation", "rain_change")


class Killed(BaseException):
    pass


def cut_fine(monkeypatch):
    """A few rows stand for many thousands."""
    for name, value in {
        "actions.gauges.reading_files.FEW_ROWS": 0,
        "actions.gauges.files.storing.PART": 3,
        "actions.gauges.files.leaving.PART": 3,
        "actions.gauges.files.turns.SLICE_SECONDS": 0,
        "actions.obligations.reconcile.SLICE_SECONDS": 0,
        "actions.gauges.windows.WINDOW": 4,
        "actions.gauges.windows._DRY_FOR_EACH": 2,
        "store.gauges.readings._DELETED_AT_ONCE": 3,
    }.items():
        monkeypatch.setattr(f"monitor.{name}", value)


def before_each_change(monkeypatch, look):
    change = Town.change

    def looking_first(town, *given, **named):
        look()
        return change(town, *given, **named)

    monkeypatch.setattr(Town, "change", looking_first)


def tenths():
    with live_town().view() as session:
        found = [point.value // TENTH for point in readings.since(session.db, "g1", LONG_AGO)]
        assert readings.counts(session.db).get("g1", 0) == len(found)
        return found


def left_over():
    with live_town().view() as session:
        some = (tables.reading, tables.upload_value, tables.hidden_upload, tables.untold_source)
        return [session.db.execute(select(func.count()).select_from(one)).scalar() for one in some]


def test_a_file_comes_and_goes_at_one_commit_however_many_it_takes(town, monkeypatch):
    load(town.at("2026-06-15T09:00"), table([0.1] * 4))
    cut_fine(monkeypatch)
    seen = []
    before_each_change(monkeypatch, lambda: seen.append(tenths()))
    longer = table([0.1, 0.2, 0.3, 0.1, 0, 0, 0, 0, 0.2, 0, 0, 0])
    assert "8 stored, 2 repeated, 2 corrected" in load(town, longer)
    assert "takes the place of upload 2" in load(town, longer, "--unit", "ft")
    town.run("undo-upload", 3)
    states = [state for state, last in zip(seen, [None, *seen], strict=False) if state != last]
    assert states == [
        [1, 1, 1, 1],
        [1, 2, 3, 1, 0, 0, 0, 0, 2, 0, 0, 0],
        [12, 24, 36, 12, 0, 0, 0, 0, 24, 0, 0, 0],
        [1, 1, 1, 1],
    ]
    assert len(seen) > 25
    assert left_over() == [4, 0, 0, 0]


@pytest.mark.parametrize("moment", ["half stored", "just shown", "half worked out"])
def test_after_a_kill_all_or_none_is_there_and_no_owner_hears_of_the_past(town, mail, monkeypatch, moment):
    load(town.at("2026-10-01T09:00"), table([0.1, 0.1]))
    with monkeypatch.context() as patch, suppress(Killed):
        cut_fine(patch)

        def die():
            with live_town().view() as session:
                is_begun = any(session.db.execute(select(tables.rain_change.c.began)).scalars())
            has_come = {"half stored": left_over()[0] > 2, "just shown": len(tenths()) > 2, "half worked out": is_begun}
            if has_come[moment]:
                raise Killed

        before_each_change(patch, die)
        load(town, table([*SHOWER, 0, 0, 0, 0, 0]))
        pytest.fail("It was not killed")
    is_there = moment != "half stored"
    for time in ("09:01", "09:11"):
        town.at(f"2026-10-01T{time}").run("tick")
        assert total(town) == (0.6 if is_there else 0.2)
    assert left_over() == ([10, 1, 0, 0] if is_there else [2, 0, 0, 0])
    told = rows(town.status()["notices"], "to", duty="storm")
    assert ASSOCIATION not in told
    assert (STAFF in told) == is_there


def test_a_reading_that_comes_between_two_slices_outlasts_a_file_that_fails(town, monkeypatch):
    town.at("2026-06-14T09:00").run("tick")
    cut_fine(monkeypatch)
    made = count()

    def interrupt():
        if next(made) == 2:
            assert left_over()[0] == 3
            with live_town().view() as session:
                gauge = find_source(session, "g1")
            assert load_readings(live_town(), gauge, [Reading(local("2026-06-13T10:00"), TENTH)], "a gauge").stored
            raise Busy

    before_each_change(monkeypatch, interrupt)
    town.run("readings", town.file("rain.csv", table(SHOWER)), "--source", "g1", status=3)
    assert total(town) == 0.1
    assert left_over() == [1, 0, 0, 0]


def test_a_long_files_preview_needs_no_turn_at_writing(town, monkeypatch):
    load(town.at("2026-06-14T09:00"), table([0.1]))
    cut_fine(monkeypatch)
    database = live_town().database
    before = contents(database)
    with database.write(), database.impatient(0.1):
        assert "0.5 in more than before" in load(town, table(SHOWER), "--dry-run")
        assert "0.1 in less than before" in town.run("undo-upload", 1, "--dry-run")
    assert contents(database) == before


@pytest.mark.parametrize(
    "source",
    [
        "kind: increment",
        "kind: increment, silent_after: 3 hours",
        "kind: counter, silent_after: 3 hours",
        "kind: daily_total",
        "measures: level",
    ],
)
def test_readings_give_the_same_in_windows_as_at_once(terminal, monkeypatch, source):
    schedule = "sensor: x, above: 0.15 in, within: 1 day" if "level" in source else 'rain: ">= 0.5 in"'
    terminal.init_usual().load(f"""
        sources: [{{id: x, unit: in, {source}}}]
        sites: [{{id: s2, gauge: {"g1" if "level" in source else "x"}}}]
        agreements:
          - {{id: a2, site: s2, party: hoa, effective: 2026-01-01, duties: [{{id: d, schedule: {{{schedule}}}}}]}}
    """)
    chance = Random(source)
    times = accumulate(chance.choices([1, 5, 60, 60, 600], k=90))
    values = chance.choices([0, 0, 0, 1, 2, 3, 40], k=90)
    if "counter" in source or "daily" in source:
        values = accumulate(values, lambda old, more: 0 if chance.random() < 0.1 else old + more)
    start = local("2026-06-01T00:00")
    given = [Reading(start + timedelta(minutes=at), value * TENTH) for at, value in zip(times, values, strict=True)]
    town = terminal.at("2026-07-01T09:00") and live_town()
    with town.view() as session:
        gauge = find_source(session, "x")
    with monkeypatch.context() as patch:
        cut_fine(patch)
        for some in (given[::2], given[1::2]):
            load_readings(town, gauge, some, "a test")
            terminal.run("tick")
        in_windows = contents(town.database)
        terminal.run("rebuild")
    again = contents(town.database)
    terminal.run("rebuild")
    at_once = contents(town.database)
    assert at_once["rain_trigger"] or at_once["excursion"]
    for name in DERIVED:
        assert in_windows[name] == again[name] == at_once[name], name


def test_a_file_reads_the_same_in_blocks(terminal, monkeypatch):
    terminal.init_usual().at("2026-12-01T09:00")
    autumn = "".join(f'11/01/2026 {time},0.1,"a\nnote"\r\n' for time in ("0:30", "1:00", "1:30", "1:00", "1:30"))
    dated = f"at,value,note\r\n{autumn}" + "".join(f"11/02/2026 {hour}:00,0,\r\n" for hour in range(20))
    texts = [dated + "11/13/2026 1:00,0,", FILES["USGS RDB"]]
    whole = [load(terminal, text, "--dry-run") for text in texts]
    assert "26 stored" in whole[0]
    for text, said, size in zip(texts, whole, (50, 130), strict=True):
        monkeypatch.setattr("monitor.ingest.files.blocks._BLOCK", size)
        assert load(terminal, text, "--dry-run") == said
    assert "row 27: 'x' is not a number" in refusal(terminal, dated + "11/13/2026 1:00,x,")
    assert "longer than the limit" in refusal(terminal, "at,value\n" + "1" * 200)
