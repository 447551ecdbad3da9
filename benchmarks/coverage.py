"""Times the coverage page and My day with 10,000 facilities against 1,000, and the spreading of a backlog."""

from contextlib import ExitStack
from datetime import timedelta
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import process_time
from typing import Any

from fastapi.testclient import TestClient

from benchmarks import figures
from benchmarks.case import NOW, STAFF, site_name, town_in
from benchmarks.daily_work import credentials
from monitor.actions.inspections.rounds import assign
from monitor.actions.inspections.spreading import Season, plan_spread, spread
from monitor.actions.mail.deliver import tick
from monitor.actions.records.checks import listed
from monitor.actions.records.imports import store_records
from monitor.actions.town import Town
from monitor.cli.app import collect_garbage_less_often
from monitor.model.access.staff import first_id
from monitor.model.inspections.programs import Program
from monitor.model.records.records_file import Records
from monitor.notify.transport import Nowhere
from monitor.store.obligations import obligations
from monitor.web.app import create_app
from monitor.web.backend import Backend

SMALL, LARGE, TURNS, STOPS = 1_000, 10_000, 101, 12
PROGRAM = {"id": "cycle", "every": "3 years", "first_within": "1 year", "starts": NOW.date() - timedelta(days=400)}


def _records(facilities: int) -> dict[str, Any]:
    """Two to a site. One in five was never inspected, and the rest at some time in the last four years."""

    def facility(n: int) -> dict[str, Any]:
        last = NOW.date() - timedelta(days=2 + n * 37 % 1461) if n % 5 else None
        return {"id": f"f{n}", "type": "wet_pond", "last_inspected": last}

    sites = [
        {"id": f"s{n}", "name": site_name(n), "facilities": [facility(2 * n), facility(2 * n + 1)]}
        | {"latitude": f"{43 + n * 53 % 997 / 5000:.5f}", "longitude": f"{-89 + n * 29 % 991 / 5000:.5f}"}
        for n in range(facilities // 2)
    ]
    return {"staff": [{"email": STAFF, "role": "staff"}], "sites": sites, "programs": [PROGRAM]}


def _open(home: Path, facilities: int, stack: ExitStack) -> tuple[Town, TestClient]:
    town = town_in(home)
    stack.callback(town.database.close)
    with town.change() as session:
        store_records(session, listed(Records.parse(_records(facilities))), "the benchmark")
    tick(town, Nowhere())
    with town.view() as session:
        owed = obligations.overdue(session.db, session.now)[:STOPS]
    assign(town, [one.id for one in owed], first_id(STAFF), session.today, STAFF)
    app = create_app(Backend(town, lambda: None, dict, town.clock, Nowhere, False, 3600))
    return town, stack.enter_context(TestClient(app, "http://127.0.0.1", cookies=credentials(town)[0]))


def _compare(name: str, clients: dict[int, TestClient], address: str, shows: str) -> None:
    """In CPU time. The towns take turns, so that a busy spell on the machine slows both alike."""
    seconds = {size: list[float]() for size in clients}
    for _ in range(TURNS):
        for size, http in clients.items():
            began = process_time()
            assert shows in http.get(address).text
            seconds[size].append(process_time() - began)
    figures.ratio(name, median(seconds[LARGE]), median(seconds[SMALL]), f"the time with {SMALL:,} facilities", 2)


def _spread(town: Town) -> tuple[int, float]:
    program = Program.parse(PROGRAM)
    season = Season.parse({"first": NOW.date() + timedelta(days=1), "last": NOW.date() + timedelta(days=200)})
    with town.view() as session:
        plan = plan_spread(session, program, season)
    began = process_time()
    moved = spread(town, program, season, "0" * 24, plan.fingerprint, STAFF)
    assert moved
    return moved, process_time() - began


def main() -> None:
    collect_garbage_less_often()  # As every command does.
    with TemporaryDirectory() as folder, ExitStack() as stack:
        opened = {size: _open(Path(folder) / str(size), size, stack) for size in (SMALL, LARGE)}
        clients = {size: http for size, (_, http) in opened.items()}
        _compare("Coverage", clients, "/coverage", "% covered")
        _compare("My day", clients, "/my-day", "data-stop")
        (few, small), (many, large) = (_spread(town) for town, _ in opened.values())
        figures.ratio(f"Spreading {many:,} inspections", large, small, f"the time for {few:,}")


if __name__ == "__main__":
    main()
