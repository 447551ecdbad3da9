"""What the next storm will make due under each agreement or permit, and from when its triggers have changed."""

import json
from collections.abc import Iterable, Mapping
from datetime import date, datetime
from functools import lru_cache
from typing import Any

from sqlalchemy import Connection, bindparam, delete, select

from monitor.model.gauges.rain import Gauges
from monitor.model.obligations.schedule import Schedule
from monitor.model.obligations.storm_duties import Pattern, StormDuties, StormDuty
from monitor.model.settings import Rules
from monitor.store import tables
from monitor.store.database import NAMES, insert, rows_for, run_for, upsert

_c = tables.storm_duties.c
_change = tables.trigger_change.c
_UNDER = select(_c.under, _c.after, _c.body).where(_c.under.in_(NAMES), _c.rules == bindparam("rules"))
_FORGET = delete(tables.storm_duties).where(_c.under.in_(NAMES))
_TAKE_CHANGES = delete(tables.trigger_change).where(_change.under.in_(NAMES)).returning(_change.under, _change.since)


def note(db: Connection, rules: Rules, found: Mapping[str, StormDuties | None]) -> None:
    run_for(db, _FORGET, (under for under, ready in found.items() if not ready))
    rows = [
        {"under": under, "rules": rules.fingerprint, "after": ready.after, "body": _as_json(ready.duties)}
        for under, ready in found.items()
        if ready
    ]
    upsert(db, tables.storm_duties, rows)


def under(db: Connection, rules: Rules, instrument_ids: Iterable[str]) -> dict[str, StormDuties]:
    """Only those that were worked out under these rules."""
    rows = rows_for(db, _UNDER, instrument_ids, rules=rules.fingerprint)
    return {one: StormDuties(after, [_duty(*each) for each in json.loads(body)]) for one, after, body in rows}


def note_changes(db: Connection, changes: Mapping[str, datetime]) -> None:
    insert(db, tables.trigger_change, ({"under": one, "since": since} for one, since in changes.items()))


def take_changes(db: Connection, instrument_ids: Iterable[str]) -> dict[str, datetime]:
    """The earliest of each."""
    return dict(sorted(map(tuple, rows_for(db, _TAKE_CHANGES, instrument_ids)), reverse=True))


def _as_json(duties: Iterable[StormDuty]) -> str:
    return json.dumps(list(duties), default=lambda one: one.as_json() if isinstance(one, Schedule) else str(one))


def _duty(duty: str, number: int, schedule: str, gauges: list[str], ends: str, patterns: list[Any]) -> StormDuty:
    day = date.fromisoformat
    found = [Pattern(day(first), day(last), fields) for first, last, fields in patterns]
    return StormDuty(duty, number, _schedule(schedule), Gauges(*gauges), day(ends), found)


@lru_cache(maxsize=256)
def _schedule(body: str) -> Schedule:
    return Schedule.model_validate_json(body)
