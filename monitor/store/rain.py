"""Rain and triggers, which are derived from the readings."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import ColumnElement, Connection, Table, and_, bindparam, delete, func, select, text

from monitor.model.rain import Rain, RainRule, Trigger
from monitor.model.times import LONG_AGO
from monitor.store import tables
from monitor.store.database import NAMES, AnyRow, insert, rows_for, upsert

_rain, _change, _watch, _trigger = tables.rain.c, tables.rain_change.c, tables.watch.c, tables.trigger.c


def _for_rule(table: Table) -> ColumnElement[bool]:
    return and_(*(table.c[name] == bindparam(name) for name in ("gauge", "least", "window_seconds")))


_FROM = and_(_rain.source == bindparam("source"), _rain.at >= bindparam("since"))
_SINCE = select(_rain.at, _rain.depth, _rain.believed).where(_FROM).order_by(_rain.at)
_FIRST = select(func.min(_rain.at)).where(_FROM, _rain.believed)
_FORGET = delete(tables.rain).where(_FROM)
_DOUBTED = select(tables.rain).where(text("NOT believed"), _rain.source.in_(NAMES)).order_by(_rain.at)
_TAKE_CHANGES = delete(tables.rain_change).where(_change.source.in_(NAMES)).returning(_change.source, _change.since)
_RULES = select(_watch.gauge, _watch.least, _watch.window_seconds).where(_watch.gauge.in_(NAMES)).distinct()
_WATCHED = select(tables.watch).where(_watch.under.in_(NAMES))
_WATCHERS = select(_watch.under).where(_for_rule(tables.watch))
_TRIGGERS = select(*(_trigger[name] for name in Trigger._fields)).where(_for_rule(tables.trigger))


def note_change(db: Connection, sources: Iterable[str], since: datetime) -> None:
    insert(db, tables.rain_change, ({"source": source, "since": since} for source in sources))


def take_changes(db: Connection, sources: Iterable[str]) -> dict[str, datetime]:
    earliest: dict[str, datetime] = {}
    for source, since in rows_for(db, _TAKE_CHANGES, sources):
        earliest[source] = min(since, earliest.get(source, since))
    return earliest


def since(db: Connection, source: str, start: datetime = LONG_AGO) -> list[Rain]:
    return [Rain(*row) for row in db.execute(_SINCE, {"source": source, "since": start})]


def believed_since(db: Connection, source: str, start: datetime = LONG_AGO) -> list[Rain]:
    return [wet for wet in since(db, source, start) if wet.believed]


def replace_since(db: Connection, source: str, start: datetime, rain: Iterable[Rain]) -> None:
    db.execute(_FORGET, {"source": source, "since": start})
    insert(db, tables.rain, ({"source": source, **wet._asdict()} for wet in rain))


def end_of_dry_spell(db: Connection, source: str, before: datetime, spell: timedelta) -> datetime:
    """The latest time, up to `before`, with no rain in the `spell` that leads up to it."""
    while (first := db.execute(_FIRST, {"source": source, "since": before - spell}).scalar()) and first < before:
        before = first
    return before


def doubted(db: Connection, sources: Iterable[str]) -> dict[str, list[Rain]]:
    found = defaultdict(list)
    for row in rows_for(db, _DOUBTED, sources):
        found[row.source].append(Rain(row.at, row.depth, row.believed))
    return found


def rules_on(db: Connection, gauges: Iterable[str]) -> set[RainRule]:
    return {_rule(row) for row in rows_for(db, _RULES, gauges)}


def watchers(db: Connection, rule: RainRule) -> list[str]:
    return list(db.execute(_WATCHERS, _key(rule)).scalars())


def watch(db: Connection, rules: Mapping[str, set[RainRule]]) -> set[RainRule]:
    """Note which rules each agreement or permit follows. Returns those that nobody followed before."""
    watching = [under for under, followed in rules.items() if followed]
    known = {(row.under, _rule(row)) for row in rows_for(db, _WATCHED, watching)}
    new = {(under, rule) for under in watching for rule in rules[under]} - known
    unknown = {rule for _, rule in new} - rules_on(db, {rule.gauge for _, rule in new})
    insert(db, tables.watch, ({"under": under, **_key(rule)} for under, rule in new))
    return unknown


def triggers(db: Connection, rule: RainRule) -> list[Trigger]:
    """In order of time, withdrawn ones included."""
    return sorted(Trigger(*row) for row in db.execute(_TRIGGERS, _key(rule)))


def save_triggers(db: Connection, rule: RainRule, changed: Sequence[Trigger]) -> None:
    upsert(db, tables.trigger, [_key(rule) | trigger._asdict() for trigger in changed])


def _key(rule: RainRule) -> dict[str, Any]:
    return {"gauge": rule.gauge, "least": rule.least, "window_seconds": int(rule.window.total_seconds())}


def _rule(row: AnyRow) -> RainRule:
    return RainRule(row.gauge, row.least, timedelta(seconds=row.window_seconds))
