"""Times a tick, a reading, an inspection and the main pages on each case, in this process and with no network."""

from collections.abc import Callable
from contextlib import ExitStack
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter

from fastapi.testclient import TestClient
from sqlalchemy import event

from benchmarks import figures
from benchmarks.case import KEY, LARGE, SMALL, STAFF, YOUNG, Case, site_name, town_in
from benchmarks.homes import copy_of
from monitor.actions.access.accounts import start_session
from monitor.actions.access.tokens import issue_token
from monitor.actions.mail.deliver import tick
from monitor.actions.obligations.reconcile import reconcile
from monitor.actions.town import Town
from monitor.notify.transport import Nowhere
from monitor.web.app import create_app
from monitor.web.backend import Backend
from monitor.web.page_request import SESSION_COOKIE

ROUNDS = 41
LIST_ROUNDS = 7
LISTS = (
    *("/obligations", "/inspections", "/sites", "/facilities", "/agreements", "/permits", "/parties", "/gauges"),
    *("/finance", "/enforcement", "/mail", "/letters", "/gaps", "/priorities", "/certifications", "/rounds"),
    *("/waivers", "/submissions", "/residents", "/coverage", "/program/facilities?id=cycle", "/map", "/my-day"),
    *("/guarantees", "/finance/fees", "/finance/statement", "/finance/tax-roll", "/budget", "/templates"),
    *("/storm", "/radar", "/forecast", "/exhibits", "/meanings", "/imports", "/merges"),
    "/audit",
)
"""All but those that the cases do not have: inspectors, the public pages, and the admin's users."""


def credentials(town: Town, email: str = STAFF) -> tuple[dict[str, str], dict[str, str]]:
    """The cookies of a member of staff, and the headers of a token."""
    with town.change() as session:
        cookies = {SESSION_COOKIE: start_session(session, email, "The benchmark")}
    return cookies, {"Authorization": f"Bearer {issue_token(town, 'staff', None, STAFF)}"}


def inspection(site: int) -> dict[str, object]:
    work = {"type": "work", "under": f"a{site}", "duties": ["inspect-north"], "by": "A. Example"}
    return work | {"at": datetime.now(UTC).isoformat()}


class Desk:
    """Each round takes another site, so that no cache holds it from the last."""

    def __init__(self, home: Path, stack: ExitStack) -> None:
        self.town, self.queries = town_in(copy_of(home)), 0
        stack.callback(self.town.database.close)
        tick(self.town, Nowhere())
        cookies, self._token = credentials(self.town, "director@city.example")
        app = create_app(Backend(self.town, lambda: None, dict, self.town.clock, Nowhere, False, 3600))
        self.http = stack.enter_context(TestClient(app, "http://127.0.0.1", cookies=cookies))
        event.listen(self.town.database.engine, "before_cursor_execute", self._count)

    def tick(self, _: int) -> None:
        assert not tick(self.town, Nowhere())

    def reading(self, turn: int) -> None:
        key = {"Authorization": f"Bearer {KEY}"}
        self.http.post(f"/api/v1/sources/g{turn % 20}/readings", json={"value": 0.01}, headers=key).raise_for_status()
        assert reconcile(self.town)

    def inspection(self, turn: int) -> None:
        self.http.post("/api/v1/events", json=inspection(turn * 11), headers=self._token).raise_for_status()

    def today(self, _: int) -> None:
        assert "overdue" in self.http.get("/").text

    def facility(self, turn: int) -> None:
        assert site_name(turn * 7) in self.http.get(f"/facility?id=south{turn * 7}").text

    def search(self, turn: int) -> None:
        assert f"north{turn * 9}<" in self.http.get("/search", params={"for": site_name(turn * 9)}).text

    def first_page(self, _: int, address: str) -> None:
        self.http.get(address).raise_for_status()

    def _count(self, *_: object) -> None:
        self.queries += 1


def measure(homes: dict[Case, Path]) -> None:
    with ExitStack() as stack:
        desks = {case: Desk(home, stack) for case, home in homes.items()}
        for name, work in (("Idle tick", Desk.tick), ("One reading", Desk.reading), ("Inspection", Desk.inspection)):
            seconds, _ = _in_turns(desks, work)
            figures.ratio(name, seconds[LARGE], seconds[SMALL], "the small case", 1.5)
            if YOUNG in desks:
                figures.ratio(name, seconds[SMALL], seconds[YOUNG], "the small case with 1 year of readings", 1.5)
        for name, work in (("Today", Desk.today), ("A facility's page", Desk.facility), ("Search", Desk.search)):
            seconds, queries = _in_turns(desks, work)
            figures.ratio(name, seconds[LARGE], seconds[SMALL], "the small case", 2)
            counts = f"{queries[LARGE]:g} queries, and {queries[SMALL]:g} on the small case"
            figures.amount(name, counts, "the same number", queries[LARGE] == queries[SMALL])
        for address in LISTS:
            seconds, _ = _in_turns(desks, partial(Desk.first_page, address=address), LIST_ROUNDS)
            figures.ratio(f"The list {address}", seconds[LARGE], seconds[SMALL], "the small case", 2)


def _in_turns(
    desks: dict[Case, Desk], work: Callable[[Desk, int], None], rounds: int = ROUNDS
) -> tuple[dict[Case, float], dict[Case, float]]:
    """The median seconds and queries. The cases take turns, so that a busy spell on the machine slows all alike."""
    seconds, queries = ({case: list[float]() for case in desks} for _ in range(2))
    for turn in range(rounds):
        for case, desk in desks.items():
            desk.queries, began = 0, perf_counter()
            work(desk, turn)
            seconds[case].append(perf_counter() - began)
            queries[case].append(desk.queries)
    return {case: median(seconds[case]) for case in desks}, {case: median(queries[case]) for case in desks}
