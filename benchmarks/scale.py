"""Builds the large case and a tenth of it, and prints each ratio beside its target, on SQLite and on PostgreSQL."""

from argparse import ArgumentParser
from collections.abc import Collection
from contextlib import ExitStack
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from benchmarks import daily_work, figures, long_jobs, release, serving, storm
from benchmarks.case import LARGE, SMALL, YOUNG, Case, bring_up_to_date, store_facts, town_in
from benchmarks.homes import copy_of, on_postgresql
from monitor.cli.app import collect_garbage_less_often
from tests.servers import Postgres

_TABLES = ("reading", "event", "obligation", "notice")
PARTS = ("daily", "storm", "long", "readings", "serving")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--soak", type=float, default=3, metavar="MINUTES")
    parser.add_argument("--cases", type=Path, help="a folder in which to keep the cases, or to find today's")
    parser.add_argument("--on", nargs="+", choices=("SQLite", "PostgreSQL"), default=("SQLite", "PostgreSQL"))
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    asked = parser.parse_args()
    collect_garbage_less_often()  # As every command does.
    with ExitStack() as stack:
        folder = asked.cases or Path(stack.enter_context(TemporaryDirectory()))
        homes = {case: folder / case.name for case in (YOUNG, SMALL, LARGE)}
        released = folder / "released"
        if not homes[LARGE].exists():
            _build(homes)
        if not released.exists():
            release.build(released)
        if "SQLite" in asked.on:
            print("On SQLite", flush=True)
            measure(homes, released, asked.only, asked.soak)
        if "PostgreSQL" in asked.on:
            print("On PostgreSQL", flush=True)
            server = Postgres().start(fsync="on")
            stack.callback(server.remove)
            moved = {case: on_postgresql(homes[case], server.new_database()) for case in (SMALL, LARGE)}
            measure(moved, on_postgresql(released, server.new_database()), asked.only, asked.soak)


def measure(homes: dict[Case, Path], released: Path, parts: Collection[str], soak: float) -> None:
    if "daily" in parts:
        daily_work.measure(homes)
    if "storm" in parts:
        storm.measure(homes[LARGE], released)
    if "long" in parts:
        long_jobs.measure(homes)
    if "long" in parts and YOUNG in homes:
        long_jobs.measure_copies(homes)
    if "readings" in parts:
        long_jobs.measure_readings(homes[SMALL])
    if "serving" in parts:
        serving.measure(homes[LARGE], soak)


def _build(homes: dict[Case, Path]) -> None:
    """The small case is timed on both sides of the large, since the machine's speed drifts within those minutes."""
    for case, home in homes.items():
        store_facts(case, home)
    bring_up_to_date(homes[YOUNG])
    small = [bring_up_to_date(copy_of(homes[SMALL])) for _ in range(2)]
    large = bring_up_to_date(homes[LARGE])
    small += [bring_up_to_date(copy_of(homes[SMALL])), bring_up_to_date(homes[SMALL])]
    figures.amount("The large case", _contents(homes[LARGE]))
    figures.ratio("First reconcile", large, mean(small), "the small case", 12)


def _contents(home: Path) -> str:
    database = town_in(home).database
    with database.read() as db:
        counts = [f"{db.exec_driver_sql(f'SELECT count(*) FROM {name}').scalar():,} {name}s" for name in _TABLES]
    database.close()
    return f"{', '.join(counts)}; {Path(database.name).stat().st_size / 1e6:,.0f} MB"


if __name__ == "__main__":
    main()
