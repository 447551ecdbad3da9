"""Builds a seeded programme with years of history, up to today, in a home of its own."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path
from random import Random
from time import perf_counter
from typing import Any

from monitor.actions.gauges.intake import store_readings
from monitor.actions.gauges.readings import find_source
from monitor.actions.mail.deliver import tick
from monitor.actions.obligations.reconcile import reconcile
from monitor.actions.operations.home import open_home
from monitor.actions.records.checks import listed
from monitor.actions.records.imports import store_versions
from monitor.actions.town import Town
from monitor.ingest.settings import SettingsFile
from monitor.model.events.any_event import event_class
from monitor.model.events.entries import Entry
from monitor.model.gauges.rain import Reading
from monitor.model.records.records_file import Records
from monitor.notify.transport import Nowhere
from monitor.store.obligations import reconcile_queue
from monitor.store.records import events
from monitor.store.session import Session

SITES_ON_A_GAUGE, YEARS = 25, 10
HUNDREDTH = 254_000
"""Of an inch, in nanometres."""
KEY, STAFF = "a-long-random-secret-for-benchmarks", "staff@city.example"
NOW = datetime.combine(datetime.now(UTC).date(), time(), UTC)
START = date(NOW.year - YEARS, 1, 1) + timedelta(days=NOW.timetuple().tm_yday - 1)
_FIRST = ("Heron", "Otter", "Cattail", "Willow", "Badger", "Sedge", "Crane", "Aspen", "Teal", "Burdock")
_SECOND = ("Hollow", "Ridge", "Meadow", "Crossing", "Park", "Landing", "Commons")
# Every notice of the past is put down as sent, since playing ten years of mail would take hours.
_PAST_MAIL = (
    """INSERT INTO message (id, recipient, subject, body, notices, state, attempts, next_try, sent_at)
    SELECT id, party || '@example.org', 'Reminder: ' || task, task || ', ' || basis, 1, 'sent', 1,
    datetime(arises / 1000000, 'unixepoch'), datetime(arises / 1000000, 'unixepoch')
    FROM obligation WHERE outcome IS NOT NULL""",
    """INSERT INTO notice (recipient, topic, subject, stage, obligation, due, state, queued_at, told_at, message)
    SELECT party || '@example.org', 'obligation', id, 'reminder', id, due, 'sent', arises, arises, id
    FROM obligation WHERE outcome IS NOT NULL""",
)


@dataclass(frozen=True)
class Case:
    name: str
    gauges: int
    years_of_readings: int = YEARS

    @property
    def sites(self) -> range:
        return range(self.gauges * SITES_ON_A_GAUGE)


LARGE, SMALL, YOUNG = Case("large", 200), Case("small", 20), Case("young", 20, years_of_readings=1)


def town_in(home: Path) -> Town:
    return open_home(SettingsFile(home, {}), create=True)


def site_name(site: int) -> str:
    return f"{_FIRST[site % len(_FIRST)]} {_SECOND[site % len(_SECOND)]} {site:05}"


def records_of(case: Case) -> dict[str, Any]:
    """Each site has a radar cell of its own, and two facilities, each with four duties and under the city's program.

    One site in five has a guarantee, and one in twenty no email.
    """
    gauge = {"kind": "increment", "unit": "in", "silent_after": "3 days", "key": KEY}
    return {
        "staff": [{"email": f"{role}@city.example", "role": role} for role in ("staff", "director", "finance")],
        "sources": [{"id": f"g{n}", "name": f"Gauge {n}", **gauge} for n in range(case.gauges)],
        "parties": [
            {"id": f"p{n}", "name": f"{site_name(n)} Owners", "address": f"PO Box {n}, Exampleton"}
            | {"contacts": [f"p{n}@example.org"] * (n % 20 != 19)}
            for n in case.sites
        ],
        "sites": [
            {"id": f"s{n}", "name": site_name(n), "address": f"{n} Example Road", "gauge": f"g{n // SITES_ON_A_GAUGE}"}
            | {"latitude": f"{43.005 + n // 70 / 100:.3f}", "longitude": f"{-89.005 + n % 70 / 100:.3f}"}
            | {"facilities": [_facility(f"{part}{n}", n) for part in ("north", "south")]}
            for n in case.sites
        ],
        "programs": [{"id": "cycle", "every": "3 years", "first_within": "1 year", "starts": f"{NOW.date()}"}],
        "agreements": [
            {"id": f"a{n}", "site": f"s{n}", "party": f"p{n}", "effective": f"{_effective(n)}", "duties": _duties(n)}
            for n in case.sites
        ],
        "guarantees": [
            {"id": f"b{n}", "under": f"a{n}", "instrument": "letter_of_credit", "maintenance": "20000.00"}
            | {"expires": f"{NOW.date() + timedelta(days=10 + n * 37 % 1800)}"}
            for n in case.sites[::5]
        ],
    }


def more_records(case: Case) -> dict[str, Any]:
    """As many sites again, under other ids, on the same gauges."""
    given = {kind: records_of(case)[kind] for kind in ("parties", "sites", "agreements", "guarantees")}
    return json.loads(re.sub(r'"(p|s|a|b|north|south)(\d+)', r'"\1x\2', json.dumps(given)))


def store_facts(case: Case, home: Path) -> None:
    """In bulk, as a full export is loaded."""
    town, given = town_in(home), records_of(case)
    for agreement in given["agreements"]:
        agreement["track_from"] = agreement["effective"]
    with town.change() as session:
        store_versions(session, listed(Records.parse(given)), "the benchmark")
        for gauge in range(case.gauges):
            _store_history(session, case, gauge)
    town.database.close()


def bring_up_to_date(home: Path) -> float:
    """Returns the seconds that the first reconcile took."""
    town, began = town_in(home), perf_counter()
    reconcile(town)
    seconds = perf_counter() - began
    with town.change() as session:
        assert not reconcile_queue.failing(session.db)
        for statement in _PAST_MAIL:
            session.db.exec_driver_sql(statement)
    tick(town, Nowhere())
    town.database.close()
    return seconds


def _facility(name: str, site: int) -> dict[str, Any]:
    """One in five was never inspected by the city, and the rest at some time in the last three years."""
    last = {"last_inspected": f"{NOW.date() - timedelta(days=2 + site * 37 % 1090)}"} if site % 5 else {}
    return {"id": name, "type": "wet_pond", **last}


def _effective(site: int) -> date:
    return START + timedelta(days=site * 97 % 365)


def _threshold(site: int) -> int:
    """In hundredths of an inch."""
    return 200 if site % SITES_ON_A_GAUGE else 50


def _duties(site: int) -> list[dict[str, Any]]:
    schedules = {
        "inspect": {"every": "1 year"},
        "mow": {"by": "10-15"},
        "dredge": {"every": "5 years"},
        "storm": {"rain": f">= {_threshold(site) / 100} in"},
    }
    return [
        {"id": f"{duty}-{part}", "task": duty.capitalize(), "facility": f"{part}{site}", "schedule": schedule}
        for part in ("north", "south")
        for duty, schedule in schedules.items()
    ]


def _store_history(session: Session, case: Case, gauge: int) -> None:
    name, since = f"g{gauge}", NOW - timedelta(days=365 * case.years_of_readings)
    storms = [storm for storm in _storms(Random(gauge)) if min(storm) > since]
    values = {since + timedelta(hours=6 * n): 0 for n in range(365 * 4 * case.years_of_readings)}
    values |= {at: hundredths * HUNDREDTH for storm in storms for at, hundredths in storm.items()}
    new = [Reading(at, values[at]) for at in sorted(values)]
    store_readings(session, find_source(session, name), new, "the device, by MQTT", from_device=True)
    calendar, entries = session.rules.calendar, []
    for site in case.sites[gauge * SITES_ON_A_GAUGE :][:SITES_ON_A_GAUGE]:
        for given in _events(site, storms):
            event = event_class(given).parse(given | {"under": f"a{site}"}, calendar.zone)
            if (at := calendar.start(event.at)) < NOW:
                entries.append((Entry(event.entry_id, f"a{site}", event, max(at, session.now), STAFF), at))
    events.append_all(session.db, entries)


def _storms(chance: Random) -> Iterator[dict[datetime, int]]:
    """A reading every 15 minutes while it rains."""
    at = datetime.combine(START, time(), UTC)
    while (at := at + timedelta(days=chance.randrange(2, 9))) < NOW - timedelta(days=2):
        steps, depth = chance.randrange(4, 40), chance.expovariate(1 / 55)
        yield {at + timedelta(minutes=15 * n): round(chance.uniform(0, 2 * depth / steps)) for n in range(steps)}


def _events(site: int, storms: list[dict[datetime, int]]) -> Iterator[dict[str, Any]]:
    """Nineteen visits in twenty are made. One site in a hundred has a case, and one guarantee in five is free."""
    chance, effective = Random(site), _effective(site)
    visits = [(max(one) + timedelta(hours=1), "storm") for one in storms if sum(one.values()) >= _threshold(site)]
    for year in range(YEARS + 1):
        visits += [(datetime.combine(effective, time(18), UTC) + timedelta(days=365 * year + 300), "inspect")]
        visits += [(datetime(START.year + year, 9, 1 + site % 28, 18, tzinfo=UTC), "mow")]
        visits += [(visits[-2][0], "dredge")] * (year % 5 == 4)
    for at, duty in visits:
        if at.date() > effective and chance.random() < 0.95:
            yield {"type": "work", "at": at, "by": "A. Example", "duties": [f"{duty}-north", f"{duty}-south"]}
    if site % 25 == 0:
        yield {"type": "transfer", "at": effective + timedelta(days=400), "to": f"p{site + 1}", "approved_by": "Dana"}
    if site % 100 == 7:
        notice = {"step": "notice", "violation": "The outlet is blocked.", "remedy": "Clear it."}
        yield {"type": "enforcement", "at": NOW - timedelta(days=1 + site % 43), **notice}
