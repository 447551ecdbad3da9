"""Times the jobs that go through everything: an import, the annual report, a million readings, copies."""

import json
import subprocess
import sys
from contextlib import closing
from datetime import timedelta
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks import figures
from benchmarks.case import LARGE, NOW, SMALL, Case, records_of, town_in
from benchmarks.homes import database_in, empty_beside
from monitor.actions.inspections.filings import count_now
from monitor.actions.records.imports import import_file
from monitor.model.period import reporting_period
from monitor.store.obligations import obligations
from tests.servers import clean_environment

RUNS, ROWS = 3, 1_000_000
_PANDAS = "import pandas, sqlite3, sys; pandas.read_csv(sys.argv[1]).to_sql('reading', sqlite3.connect(sys.argv[2]))"


def measure(homes: dict[Case, Path]) -> None:
    for name, work in (("Import", time_import), ("Annual report", time_report)):
        large, small = (work(case, homes[case]) for case in (LARGE, SMALL))
        figures.ratio(name, large, small, "the small case", 12)


def time_import(case: Case, home: Path) -> float:
    """The case's records into an empty home, with the obligations that they give from today."""
    with TemporaryDirectory() as folder:
        (file := Path(folder) / "records.json").write_text(json.dumps(records_of(case)))
        town, began = town_in(empty_beside(home)), perf_counter()
        assert import_file(town, file, "the benchmark").obligations
        seconds = perf_counter() - began
        town.database.close()
    return seconds


def time_report(_: Case, home: Path) -> float:
    town, began = town_in(home), perf_counter()
    assert count_now(town, reporting_period(None, None, NOW.date())).sections[0].table.rows
    seconds = perf_counter() - began
    town.database.close()
    return seconds


def measure_readings(home: Path) -> None:
    """Whole commands on both sides, so each pays for starting Python and importing pandas."""
    with TemporaryDirectory() as name:
        write_readings(file := Path(name) / "rain.csv")
        runs = []
        for run in range(RUNS):
            theirs = _seconds("-c", _PANDAS, file, Path(name) / f"pandas-{run}.db")
            runs.append((*_time_readings(file, empty_beside(home)), theirs))
    stored, with_storms, theirs = map(median, zip(*runs, strict=True))
    figures.ratio("A million readings, stored", stored, theirs, "pandas")
    figures.ratio("A million readings, storms included", with_storms, theirs, "pandas", 2)


def measure_copies(homes: dict[Case, Path]) -> None:
    with TemporaryDirectory() as name:
        for case, command, reverse in ((LARGE, "backup", "restore"), (SMALL, "export", "import")):
            file, new = Path(name) / f"{command}.zip", Path(name) / f"from-{command}"
            written = _seconds("-m", "monitor", command, file, home=homes[case])
            _seconds("-m", "monitor", "init", home=new)
            read = _seconds("-m", "monitor", reverse, file, home=new)
            times = f"{figures.words(written)} for {file.stat().st_size / 1e6:.0f} MB; {reverse} {figures.words(read)}"
            figures.amount(f"The {case.name} case's {command}", times)


def write_readings(file: Path) -> None:
    """Every five minutes for nine and a half years, in local standard time, with rain in about 4% of the rows."""
    chance, wet_for, start = Random(1), 0, NOW.replace(tzinfo=None) - timedelta(days=1, minutes=5 * ROWS)
    with file.open("w") as out:
        out.write("at,value\n")
        for row in range(ROWS):
            wet_for = max(wet_for - 1, 0) or (chance.random() < 0.0007) * chance.randrange(6, 120)
            out.write(f"{start + timedelta(minutes=5 * row)},{bool(wet_for) * chance.randrange(4) / 100}\n")


def prepare_gauge(home: Path) -> None:
    since, duty = f"{NOW.year - 10}-01-01", {"id": "storm", "schedule": {"rain": ">= 0.5 in"}}
    agreement = {"id": "a", "site": "s", "party": "p", "effective": since, "track_from": since, "duties": [duty]}
    records = {"sources": [{"id": "g", "kind": "increment", "unit": "in"}], "sites": [{"id": "s", "gauge": "g"}]}
    town = town_in(home)
    (home / "records.json").write_text(json.dumps(records | {"parties": [{"id": "p"}], "agreements": [agreement]}))
    import_file(town, home / "records.json", "the benchmark")
    town.database.close()


def _time_readings(file: Path, home: Path) -> tuple[float, float]:
    """The load, and that with the tick that finds its storms and issues their obligations."""
    prepare_gauge(home)
    seconds = _seconds("-m", "monitor", "readings", file, "--source", "g", "--timezone", "Etc/GMT+6", home=home)
    ticked = _seconds("-m", "monitor", "tick", home=home)
    with closing(database_in(home)) as database, database.read() as db:
        assert len(obligations.every(db)) > 100
    return seconds, seconds + ticked


def _seconds(*arguments: object, home: Path | None = None) -> float:
    command, began = [sys.executable, *map(str, arguments)], perf_counter()
    subprocess.run(command, env=clean_environment(home=home), check=True, capture_output=True)
    return perf_counter() - began
