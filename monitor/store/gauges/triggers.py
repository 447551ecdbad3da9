"""The rain rules that agreements and permits follow, and the triggers of each."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import ColumnElement, Connection, Table, and_, bindparam, select

from monitor.model.gauges.rain import Gauges, RainRule, Trigger
from monitor.model.times import LONG_AGO
from monitor.store import tables
from monitor.store.database import NAMES, AnyRow, insert, rows_for, upsert

_watch = tables.watch.c
_trigger = tables.trigger.c
_KEY = ("gauge", "backup", "least", "window_seconds")


def _for_rule(table: Table) -> ColumnElement[bool]:
    return and_(*(table.c[name] == bindparam(name) for name in _KEY))


_RULES = select(*(_watch[name] for name in _KEY)).where(_watch.gauge.in_(NAMES) | _watch.backup.in_(NAMES)).distinct()
_WATCHED = select(tables.watch).where(_watch.under.in_(NAMES))
_WATCHERS = select(_watch.under).where(_for_rule(tables.watch))
_TRIGGERS = select(*(_trigger[name] for name in Trigger._fields)).where(
    _for_rule(tables.trigger), _trigger.storm_end >= bindparam("since")
)
_KEYS = select(_trigger.key).where(_for_rule(tables.trigger))


def rules_on(db: Connection, gauges: Iterable[str]) -> set[RainRule]:
    return {_rule(row) for row in rows_for(db, _RULES, gauges)}


def watchers(db: Connection, rule: RainRule) -> list[str]:
    return list(db.execute(_WATCHERS, _key(rule)).scalars())


def watch(db: Connection, rules: Mapping[str, set[RainRule]]) -> set[RainRule]:
    """Note which rules each agreement or permit follows. Returns those that nobody followed before."""
    watching = [under for under, followed in rules.items() if followed]
    known = {(row.under, _rule(row)) for row in rows_for(db, _WATCHED, watching)}
    new = {(under, rule) for under in watching for rule in rules[under]} - known
    unknown = {rule for _, rule in new} - rules_on(db, {rule.gauges.gauge for _, rule in new})
    insert(db, tables.watch, ({"under": under, **_key(rule)} for under, rule in new))
    return unknown


def of_rule(db: Connection, rule: RainRule, since: datetime = LONG_AGO) -> list[Trigger]:
    """Of the storms that lasted until `since`, in order of time, withdrawn ones included."""
    return sorted(Trigger(*row) for row in db.execute(_TRIGGERS, _key(rule) | {"since": since}))


def keys(db: Connection, rule: RainRule) -> set[str]:
    return set(db.execute(_KEYS, _key(rule)).scalars())


def save(db: Connection, rule: RainRule, changed: Sequence[Trigger]) -> None:
    upsert(db, tables.trigger, [_key(rule) | trigger._asdict() for trigger in changed])


def _key(rule: RainRule) -> dict[str, Any]:
    return rule.gauges._asdict() | {"least": rule.least, "window_seconds": int(rule.window.total_seconds())}


def _rule(row: AnyRow) -> RainRule:
    return RainRule(Gauges(row.gauge, row.backup), row.least, timedelta(seconds=row.window_seconds))
