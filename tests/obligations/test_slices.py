"""Reconcile in slices: who goes first, who goes between, and who need not wait."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Barrier, Event
from time import sleep

import pytest

from monitor.actions.gauges.readings import find_source, load_readings
from monitor.actions.obligations import reconcile as reconciling
from monitor.actions.obligations.reconcile import reconcile
from monitor.actions.records.events import record_event
from monitor.actions.town import Town
from monitor.cli.common import live_town
from monitor.model.gauges.rain import Reading
from monitor.store import locks, turns
from monitor.store.database import Busy, Database
from monitor.store.obligations import obligations, reconcile_queue
from monitor.store.records import events
from tests.office import PEOPLE, local, rows
from tests.servers import wait_for

SITES = range(6)
INCH = 25_400_000
on_postgresql = pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
on_sqlite = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


@pytest.fixture
def county(office, monkeypatch):
    """Six sites on one gauge, and slices of one subject."""
    duties = "[{id: storm, schedule: {rain: '>= 0.5 in'}}, {id: inspect, schedule: {every: 1 year}}]"
    terms = f"party: hoa, effective: 2026-01-01, duties: {duties}"
    office.at("2026-06-01T08:00").load(PEOPLE)
    office.load(
        f"sites: [{', '.join(f'{{id: t{n}, gauge: g1}}' for n in SITES)}]\n"
        f"agreements: [{', '.join(f'{{id: a{n}, site: t{n}, {terms}}}' for n in SITES)}]"
    )
    office.at("2026-06-02T12:00").status()
    monkeypatch.setattr(reconciling, "SLICE_SECONDS", 0)
    monkeypatch.setattr(reconciling, "_AT_ONCE", dict.fromkeys(reconciling.STEPS, 1))
    return office


def storm(town):
    with town.view() as session:
        gauge = find_source(session, "g1")
    load_readings(town, gauge, [Reading(local("2026-06-02T10:00"), INCH)], "the gauge")


def hit(town):
    with town.view() as session:
        return sorted(one.under for one in obligations.every(session.db) if one.duty == "storm")


def visit(town, under):
    work = {"type": "work", "under": under, "at": "2026-06-02T11:30", "duties": ["storm"], "by": "Pat Example"}
    return record_event(town, work, "a clerk")


def another_process(town):
    return Town(Database(town.database.url), town.rules, town.clock)


def test_a_visit_goes_between_the_slices_of_a_storm_and_closes_its_own_inspection(county):
    town = live_town()
    storm(town)
    reconcile(town, stopping=lambda: bool(hit(town)))
    assert hit(town) == ["a0"]
    assert [(one.duty, one.outcome) for one in visit(town, "a4").obligations] == [("storm", "done")]
    assert hit(town) == ["a0", "a4"]
    assert sorted(rows(county.status()["obligations"], "status", duty="storm")) == ["done"] + ["open"] * 5


def test_a_visit_finds_the_storm_in_readings_that_nothing_has_looked_at_and_leaves_the_rest(county):
    town = live_town()
    storm(town)
    assert [one.duty for one in visit(town, "a2").obligations] == ["storm"]
    assert hit(town) == ["a2"]
    reconcile(town)
    assert len(hit(town)) == len(SITES)


def test_a_storm_goes_before_bulk_work(county):
    town = live_town()
    with town.change() as session:
        reconcile_queue.mark_for_later(session.db, "party", ["dev", "hoa"])
    storm(town)
    reconcile(town, stopping=lambda: len(hit(town)) == len(SITES))
    with town.view() as session:
        assert reconcile_queue.due_among(session.db, "party", ["dev", "hoa"], session.now)


def test_a_gauge_that_reports_without_a_pause_keeps_no_other_waiting(county):
    county.load("sources: [{id: g0, kind: increment, unit: in}]")
    town = live_town()
    storm(town)
    slices = []

    def another_reading(sweep):
        slices.append(sweep)
        with town.change() as session:
            reconcile_queue.mark(session.db, "source", ["g0"])

    another_reading(None)
    reconcile(town, lambda: len(slices) > 2, another_reading)
    with town.view() as session:
        assert list(reconcile_queue.due_among(session.db, "source", ["g0", "g1"], session.now)) == ["g0"]


def test_a_write_that_cannot_get_its_turn_says_so_and_a_read_does_not_wait(county):
    town = live_town()
    with closing(another_process(town).database) as other, other.write(), town.database.impatient(0.05):
        assert hit(town) == []
        with pytest.raises(Busy, match="nothing was saved"):
            visit(town, "a1")
    assert visit(town, "a1").is_new


@on_sqlite
def test_one_who_waits_in_another_process_goes_before_the_next_slice(county, monkeypatch):
    town = live_town()
    other = another_process(town)
    is_waiting = Event()
    monkeypatch.setattr(turns, "sleep", lambda _: (is_waiting.set(), sleep(0.05)))
    with closing(other.database), ThreadPoolExecutor() as pool:
        with town.change():
            recorded = pool.submit(visit, other, "a1")
            assert is_waiting.wait(30)
        with town.change() as session:
            seen = events.every(session.db)
    assert [entry.id for entry in seen] == [recorded.result().id]


def test_no_slice_starts_while_somebody_waits_for_a_write_of_their_own(county, monkeypatch):
    monkeypatch.setattr(turns, "_GIVE_WAY_SECONDS", 30)
    town = live_town()
    storm(town)
    with ThreadPoolExecutor() as pool:
        with turns.right_of_way(town.home, is_awaited=True):
            working = pool.submit(reconcile, town)
            with town.database.impatient(5):
                visit(town, "a4")
            assert hit(town) == ["a4"]
        working.result()
    assert len(hit(town)) == len(SITES)


@on_postgresql
def test_a_worker_goes_on_with_the_storm_while_another_is_finding_triggers(county):
    town = live_town()
    storm(town)
    reconcile(town, stopping=lambda: bool(hit(town)))
    with town.change() as session:
        reconcile_queue.mark(session.db, "source", ["g1"])
    with town.change(about=lambda db: locks.job(db, locks.RAIN)):
        reconcile(town, stopping=lambda: len(hit(town)) == len(SITES))
    assert len(hit(town)) == len(SITES)


@on_postgresql
def test_work_on_one_agreement_holds_up_neither_a_reading_nor_a_visit_to_another(county):
    town = live_town()
    other = another_process(town)
    with closing(other.database), other.change(about=locks.agreements(["a3"])), town.database.impatient(0.3):
        assert visit(town, "a1").is_new
        with town.change(about=locks.sources(["g1"])):
            pass
        with pytest.raises(Busy):
            visit(town, "a3")


@on_postgresql
def test_a_worker_passes_over_an_agreement_that_another_has_and_comes_back_to_it(county):
    town = live_town()
    other = another_process(town)
    storm(town)
    reconcile(town, stopping=lambda: bool(hit(town)))
    with closing(other.database), ThreadPoolExecutor() as pool:
        with other.change(about=locks.agreements(["a1"])):
            working = pool.submit(reconcile, town)
            wait_for(lambda: hit(town) == ["a0", "a2", "a3", "a4", "a5"], "all the others")
        working.result()
    assert len(hit(town)) == len(SITES)


@on_postgresql
def test_the_look_for_work_reads_few_rows_whatever_postgresql_expects(county):
    with live_town().change(keep=False) as session:
        db = session.db
        reconcile_queue.mark(db, "duty", map(str, range(5000)))
        db.exec_driver_sql("ALTER TABLE look ALTER topic SET (n_distinct = 1)")
        db.exec_driver_sql("ANALYZE look")
        read = "SELECT pg_stat_get_xact_tuples_returned(oid) FROM pg_class WHERE relname LIKE '%%look%%'"
        before = sum(db.exec_driver_sql(read).scalars())
        assert reconcile_queue.kinds_due(db, session.now) == {("duty", True)}
        assert sum(db.exec_driver_sql(read).scalars()) - before < 500


@on_postgresql
def test_workers_share_a_storm_and_none_does_the_same_twice(county):
    workers = [another_process(live_town()) for _ in range(3)]
    storm(workers[0])
    together = Barrier(len(workers))

    def work(town):
        with closing(town.database):
            together.wait()
            sweep = reconcile(town)
        return [new.under for _, new in sweep.changed] if sweep else []

    with ThreadPoolExecutor(len(workers)) as pool:
        assert sorted(under for done in pool.map(work, workers) for under in done) == [f"a{n}" for n in SITES]
