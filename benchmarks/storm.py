"""A storm at every site of the large case: how soon it is stored and mailed, and how long anyone waits meanwhile."""

import json
import subprocess
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from datetime import timedelta
from pathlib import Path
from statistics import median
from threading import Event
from time import monotonic, perf_counter, sleep

import psutil
from sqlalchemy import text

from benchmarks import figures, release
from benchmarks.case import HUNDREDTH, KEY, LARGE, STAFF, more_records, town_in
from benchmarks.homes import copy_of, database_in
from benchmarks.live import Live, held
from monitor.actions.gauges.intake import store_readings
from monitor.actions.gauges.readings import find_source
from monitor.actions.obligations.reconcile import reconcile
from monitor.actions.town import Town
from monitor.model.gauges.rain import Reading
from monitor.store.obligations import reconcile_queue
from tests.servers import Service, clean_environment, wait_for
from tests.visitor import Visitor

RUNS = 3
_WAITING = "SELECT wait_event_type FROM pg_stat_activity WHERE datname = current_database() AND xact_start IS NOT NULL"


def measure(home: Path, released: Path) -> None:
    before = time_stored(home)
    theirs = release.time_storm(copy_of(released))
    ours = median([before, time_stored(home), time_stored(home)])
    figures.ratio("A storm at every site, to all obligations stored", ours, theirs, "release 0.1.0", 0.2)
    measure_mail(home)
    measure_waits(home)
    if not database_in(home).is_sqlite:
        measure_workers(home)


def time_stored(home: Path) -> float:
    """Until every site's obligations are issued and its notices queued."""
    town = town_in(copy_of(home))
    reconcile(town)
    _rain_everywhere(town)
    began, sweep = perf_counter(), reconcile(town)
    seconds = perf_counter() - began
    assert sweep
    assert len(sweep.changed) >= 2 * len(LARGE.sites)
    town.database.close()
    return seconds


def measure_mail(home: Path) -> None:
    with Live(home) as live:
        before, began = len(live.mail.mails), live.storm_everywhere()
        live.wait_until_idle()
        stored = monotonic() - began
        live.settle()
        first, last = live.mail.accepted_at[before] - began, live.mail.accepted_at[-1] - began
        each = Counter(to for (to,), _ in live.mail.mails[before:])
        assert b"after rain" in live.mail.mails[before][1]
        assert each[STAFF]
        figures.amount("That storm in the service, to its first mail", figures.words(first), "under 2 s", first < 2)
        rest = f"all stored in {figures.words(stored)}, and {each.total():,} mails in {figures.words(last)}"
        figures.amount("The rest of it", rest, "one mail for each person", max(each.values()) == 1)
        live.report_memory("that storm")


def measure_waits(home: Path) -> None:
    with Live(home) as live:
        (file := live.folder / "more.json").write_text(json.dumps(more_records(LARGE)))
        works: dict[str, Callable[[], object]] = {
            "that storm and its mail": live.storm_everywhere,
            "a rebuild": lambda: _command(live, "rebuild"),
            f"an import of {len(LARGE.sites):,} more sites": lambda: _command(live, "import", str(file)),
        }
        for name, work in works.items():
            with _asking(live) as waits:
                began = monotonic()
                work()
                live.settle()
                seconds = monotonic() - began
            each = ", ".join(f"{kind} {figures.words(max(found))}" for kind, found in waits.items())
            every = [wait for found in waits.values() for wait in found]
            said = f"{each}; the median of {len(every):,} is {figures.words(median(every))}, over {seconds:.0f} s"
            figures.amount(f"Longest wait during {name}", said, "under 0.5 s", max(every) < 0.5)


def measure_workers(home: Path) -> None:
    runs = [[_time_workers(home, workers) for workers in (1, 2)] for _ in range(RUNS)]
    (one, _, busy_one), (two, locked, busy_two) = (sorted(found)[RUNS // 2] for found in zip(*runs, strict=True))
    said = f"{one / two:.2f}x as fast as one ({figures.words(two)} and {figures.words(one)})"
    said += f"; {locked:.1%} of their transactions' time went to waiting for locks"
    said += f"; the cores were {busy_two:.0f}% busy, and {busy_one:.0f}% with one"
    figures.amount("That storm, stored by two workers", said, "at least 1.5x", one / two >= 1.5)


def _time_workers(home: Path, number: int) -> tuple[float, float, float]:
    """The seconds; the share of the samples of open transactions that were waiting for a lock; the cores' load."""
    town = town_in(copy := copy_of(home))
    environment = clean_environment(home=copy, backups_kept="0")
    samples = Counter[str]()
    with closing(town.database), ExitStack() as stack:
        workers = [Service(copy / f"log-{n}", environment, "worker").ready() for n in range(number)]
        for worker in workers:
            stack.callback(worker.stop)
        with held(*(psutil.Process(worker.process.pid) for worker in workers)):
            _rain_everywhere(town)
        began = monotonic()
        psutil.cpu_percent()

        def is_stored() -> bool:
            sleep(0.05)  # Looking takes from the two cores too.
            with town.view() as session:
                samples.update(session.db.execute(text(f"{_WAITING} AND pid != pg_backend_pid()")).scalars())
                return not reconcile_queue.kinds_due(session.db, session.now)

        wait_for(is_stored, "the storm", patience=300)
        return monotonic() - began, samples["Lock"] / samples.total(), psutil.cpu_percent()


def _rain_everywhere(town: Town) -> None:
    with town.change() as session:
        rain = [Reading(session.now - timedelta(minutes=minutes), 70 * HUNDREDTH) for minutes in (30, 15, 0)]
        for gauge in range(LARGE.gauges):
            store_readings(session, find_source(session, f"g{gauge}"), rain, "the benchmark", from_device=True)


def _command(live: Live, *arguments: str) -> None:
    command = [sys.executable, "-m", "monitor", *arguments]
    subprocess.run(command, env=live.environment, check=True, stdout=subprocess.DEVNULL)


@contextmanager
def _asking(live: Live) -> Iterator[dict[str, list[float]]]:
    """A gauge, a clerk and a reader of pages, each of whom comes back half a second after the last answer."""
    http, key = live.service.http, {"Authorization": f"Bearer {KEY}"}
    clerk = Visitor(http)

    def reading(turn: int) -> Callable[[], object]:
        address = f"/api/v1/sources/g{turn % LARGE.gauges}/readings"
        return lambda: http.post(address, json={"value": 0}, headers=key).raise_for_status()

    def form(turn: int) -> Callable[[], object]:
        fields = clerk.open(f"/record?type=cost&under=a{turn * 35 % len(LARGE.sites)}").entries()
        fields |= {"amount": [f"{10 + turn / 100:.2f}"], "portion": ["maintenance"]}
        return lambda: _saved(http.post(clerk.url, data=fields, follow_redirects=False).status_code)

    def page(turn: int) -> Callable[[], object]:
        return lambda: live.page(f"/facility?id=north{turn * 7 % len(LARGE.sites)}" if turn % 2 else "/")

    is_over = Event()
    waits: dict[str, list[float]] = {}

    def ask(prepare: Callable[[int], Callable[[], object]]) -> None:
        while True:
            send, began = prepare(live.next_turn()), monotonic()
            send()
            waits.setdefault(prepare.__name__, []).append(monotonic() - began)
            if is_over.wait(0.5):
                return

    for prepare in (reading, form, page):
        prepare(live.next_turn())()  # The first of each compiles its templates and queries.
    with ThreadPoolExecutor() as pool:
        askers = [pool.submit(ask, prepare) for prepare in (reading, form, page)]
        try:
            yield waits
        finally:
            is_over.set()
        for asker in askers:
            asker.result()


def _saved(status: int) -> None:
    assert status == 303, status
