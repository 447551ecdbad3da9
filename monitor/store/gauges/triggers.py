"""The rain rules that agreements and permits follow, and the triggers of each."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from itertools import chain
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, Table, and_, bindparam, select

from monitor.model.gauges.radar import CELL_PREFIX, is_cell
from monitor.model.gauges.rain import Gauges, RainRule, Trigger
from monitor.model.times import LONG_AGO
from monitor.store import locks, tables
from monitor.store.database import NAMES, AnyRow, insert, rows_for, upsert

_watch = tables.watch.c
_trigger = tables.trigger.c
_KEY = ("gauge", "backup", "least", "window_seconds", "per_storm")


def _for_rule(table: Table) -> ColumnElement[bool]:
    return and_(*(table.c[name] == bindparam(name) for name in _KEY))


def _with_any_cell(table: Table) -> ColumnElement[bool]:
    others = (table.c[name] == bindparam(name) for name in _KEY if name != "backup")
    return and_(table.c.backup.startswith(CELL_PREFIX), *others)


_NAMING = _watch.gauge.in_(NAMES) | _watch.backup.in_(NAMES)
_ANY_RULES = select(*(_watch[name] for name in _KEY)).where(_NAMING).distinct()
_RULES = _ANY_RULES.where(~_watch.backup.startswith(CELL_PREFIX))
_BACKING = select(_watch.backup).where(_with_any_cell(tables.watch))
_DIFFERING = select(_trigger.backup).where(_with_any_cell(tables.trigger), _trigger.storm_end >= bindparam("since"))
_ALL_TRIGGERS = select(*(_trigger[name] for name in (*_KEY, *Trigger._fields)))
_ALL_KEYS = select(*(_trigger[name] for name in (*_KEY, "key")))
_WATCHED = select(tables.watch).where(_watch.under.in_(NAMES))
_WATCHES = select(tables.watch)
_TRIGGERS = select(*(_trigger[name] for name in Trigger._fields)).where(
    _for_rule(tables.trigger), _trigger.storm_end >= bindparam("since")
)
_KEYS = select(_trigger.key).where(_for_rule(tables.trigger), _trigger.key >= bindparam("least_key"))


def rules_on(db: Connection, gauges: Iterable[str]) -> set[RainRule]:
    """Apart from those whose backup is a radar cell, of which a gauge may have thousands."""
    return {_rule(row) for row in rows_for(db, _RULES, gauges)}


def rules_in_cells(db: Connection, cells: Iterable[str]) -> set[RainRule]:
    return {_rule(row) for row in rows_for(db, _ANY_RULES, cells)}


def cells_backing(db: Connection, shared: RainRule) -> set[str]:
    return set(db.execute(_BACKING, _key(shared)).scalars())


def cells_that_differ(db: Connection, shared: RainRule, since: datetime) -> set[str]:
    """Those that have triggers of their own, in the storms that lasted until `since`."""
    return set(db.execute(_DIFFERING, _key(shared) | {"since": since}).scalars())


def watching(db: Connection, rules: Collection[RainRule]) -> list[tuple[RainRule, str]]:
    """Each with each agreement or permit that follows it."""
    return [(rule, row.under) for rule, row in _rows_of(db, tables.watch, _WATCHES, rules)]


def watched_by(db: Connection, instrument_ids: Iterable[str]) -> set[str]:
    """Their gauges, backups and cells."""
    return {one for row in rows_for(db, _WATCHED, instrument_ids) for one in (row.gauge, row.backup) if one}


def watchers(db: Connection, rule: RainRule) -> list[str]:
    return [under for _, under in watching(db, [rule])]


def watch(db: Connection, rules: Mapping[str, set[RainRule]]) -> set[RainRule]:
    """Note which rules each agreement or permit follows. Returns those that nobody followed before."""
    watching = [under for under, followed in rules.items() if followed]
    known = {(row.under, _rule(row)) for row in rows_for(db, _WATCHED, watching)}
    new = {(under, rule) for under in watching for rule in rules[under]} - known
    if new:
        locks.job(db, locks.RAIN)
    unknown = {rule for _, rule in new}
    in_use = select(*(_watch[name] for name in _KEY)).distinct()
    unknown -= {rule for rule, _ in _rows_of(db, tables.watch, in_use, unknown)}
    insert(db, tables.watch, ({"under": under, **_key(rule)} for under, rule in new))
    return unknown


def of_rule(db: Connection, rule: RainRule, since: datetime = LONG_AGO) -> list[Trigger]:
    """Of the storms that lasted until `since`, in order of time, withdrawn ones included."""
    return sorted(Trigger(*row) for row in db.execute(_TRIGGERS, _key(rule) | {"since": since}))


def of_rules(db: Connection, rules: Collection[RainRule], since: datetime = LONG_AGO) -> dict[RainRule, list[Trigger]]:
    """As `of_rule`, in a few queries for them all."""
    found = defaultdict(list)
    for rule, row in _rows_of(db, tables.trigger, _ALL_TRIGGERS.where(_trigger.storm_end >= since), rules):
        found[rule].append(Trigger(*row[len(_KEY) :]))
    for some in found.values():
        some.sort()
    return found


def keys_of(db: Connection, rules: Collection[RainRule], since: datetime) -> dict[RainRule, set[str]]:
    """As `keys`, in a few queries for them all."""
    found = defaultdict(set)
    for rule, row in _rows_of(db, tables.trigger, _ALL_KEYS.where(_trigger.key >= _least_key(since)), rules):
        found[rule].add(row.key)
    return found


def keys(db: Connection, rule: RainRule, since: datetime = LONG_AGO) -> set[str]:
    """Those in use that a new trigger from then on might want."""
    return set(db.execute(_KEYS, _key(rule) | {"least_key": _least_key(since)}).scalars())


def _least_key(since: datetime) -> str:
    """A key begins with its local date, in whatever zone the town had."""
    return (since.date() - timedelta(days=2)).isoformat()


def save(db: Connection, rule: RainRule, changed: Sequence[Trigger]) -> None:
    save_all(db, {rule: changed})


def save_all(db: Connection, changed: Mapping[RainRule, Iterable[Trigger]]) -> None:
    upsert(db, tables.trigger, [_key(rule) | one._asdict() for rule, some in changed.items() for one in some])


def _rows_of(
    db: Connection, table: Table, query: Select[Any], rules: Collection[RainRule]
) -> Iterator[tuple[RainRule, AnyRow]]:
    """A rule whose backup is a cell is looked up by that, or all the other cells of its gauge would come too."""
    wanted = set(rules)
    cells = {rule.gauges.backup for rule in wanted if is_cell(rule.gauges.backup)}
    gauges = {rule.gauges.gauge for rule in wanted if not is_cell(rule.gauges.backup)}
    by_gauge = query.where(table.c.gauge.in_(NAMES), ~table.c.backup.startswith(CELL_PREFIX))
    for row in chain(rows_for(db, by_gauge, gauges), rows_for(db, query.where(table.c.backup.in_(NAMES)), cells)):
        rule = _rule(row)
        if rule in wanted:
            yield rule, row


def _key(rule: RainRule) -> dict[str, Any]:
    seconds = int(rule.window.total_seconds())
    return rule.gauges._asdict() | {"least": rule.least, "window_seconds": seconds, "per_storm": rule.per_storm}


def _rule(row: AnyRow) -> RainRule:
    return RainRule(Gauges(row.gauge, row.backup), row.least, timedelta(seconds=row.window_seconds), row.per_storm)
