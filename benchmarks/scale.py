"""Builds the large case and a tenth of it, and prints each ratio beside its target."""

from argparse import ArgumentParser
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from benchmarks import daily_work, figures, long_jobs, serving
from benchmarks.case import LARGE, SMALL, YOUNG, Case, bring_up_to_date, copy_of, store_facts, town_in
from monitor.cli.app import collect_garbage_less_often

_TABLES = ("reading", "event", "obligation", "notice")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--soak", type=float, default=3, metavar="MINUTES")
    soak = parser.parse_args().soak
    collect_garbage_less_often()  # As every command does.
    with TemporaryDirectory() as folder:
        homes = {case: Path(folder) / case.name for case in (YOUNG, SMALL, LARGE)}
        _build(homes)
        daily_work.measure(homes)
        long_jobs.measure(homes)
        long_jobs.measure_readings()
        long_jobs.measure_copies(homes)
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
