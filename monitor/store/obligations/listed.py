"""The list of obligations, and the counts of overdue ones that other lists show."""

from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import datetime

from sqlalchemy import Connection, String, case, exists, func, select, text, type_coerce

from monitor.model.calendar import DAY
from monitor.model.records.parties import Party
from monitor.model.records.places import Site
from monitor.store import tables
from monitor.store.database import NAMES, rows_for
from monitor.store.records.listed import may_be_called, order_of
from monitor.store.selection import Condition, Key, Part, Selection, shown_as
from monitor.store.session import Session
from monitor.store.tables.columns import counted
from monitor.store.texts import may_hold, naturally

_c = tables.obligation.c
_state = tables.facility_state.c
_UNCLOSED = _c.outcome.is_(None)
_MICROSECONDS_IN_A_DAY = int(DAY.total_seconds()) * 1_000_000


def every(session: Session, matching: Mapping[str, str], kinds: Mapping[str, str], wanted: str = "") -> Selection:
    """The unclosed ones soonest first, then the closed ones latest first.

    `kinds` says what each kind is shown as. `wanted` is a status that will be filtered by.
    """
    db, rules, now = session
    status = func.coalesce(_c.outcome, case((_c.deadline < now, "overdue"), else_="open"))
    unclosed = {"overdue": _c.deadline < now, "open": _c.deadline >= now}
    parts = [Part(_UNCLOSED, [_c.deadline, _c.id]), Part(~_UNCLOSED, [_c.deadline, _c.id], [True, True])]
    # A day is sorted by its start, and so before the times in it.
    start = counted(_c.deadline) - case((type_coerce(_c.due, String).contains("T"), 0), else_=_MICROSECONDS_IN_A_DAY)

    def holding(word: str) -> Condition:
        named = may_be_called(db, Site, _c.site, word) | may_be_called(db, Party, _c.party, word)
        return named | may_hold(db, _c.task, word) | may_hold(db, _c.under, word)

    query = select(_c.id, _c.task, _c.site, _c.party, _c.under, _c.kind, _c.due, status.label("status"))
    return Selection(
        query.where(*(_c[name] == value for name, value in matching.items())),
        parts[:1] if wanted in unclosed else parts[1:] if wanted else parts,
        {
            "Status": lambda one: _UNCLOSED & unclosed[one] if one in unclosed else _c.outcome == one,
            "Kind": shown_as(_c.kind, kinds),
        },
        {
            "What": [naturally(db, _c.task)],
            "Site": [order_of(db, Site, _c.site)],
            "Owed by": [order_of(db, Party, _c.party)],
            "Under": [naturally(db, _c.under)],
            "Kind": [naturally(db, case(dict(kinds), value=_c.kind))],
            "Due": [start],
            "Status": [status],
        },
        lambda first, last: _c.deadline.between(rules.calendar.start(first), rules.calendar.end(last)),
        holding,
    )


def likely_facilities(now: datetime, soon: datetime) -> dict[str, Condition]:
    """For some statuses, a condition that is true of each facility that has it, and of few others."""
    facility = tables.record.c

    def owing(condition: Condition) -> Condition:
        is_its = _c.facility.is_(None) | (_c.facility == facility.id)
        return exists().where(_c.site == facility.parent, _UNCLOSED, condition, is_its)

    return {
        "overdue": owing(_c.deadline < now),
        "due after rain": facility.parent.in_(select(_c.site).where(_UNCLOSED, text("obligation.kind = 'rain'"))),
        "due soon": owing(_c.deadline.between(now, soon)),
        "never inspected": ~exists().where(_state.under == facility.id, _state.last_inspected.is_not(None)),
    }


def never_inspected() -> Condition:
    """Of a facility that is active."""
    is_unseen = (_state.last_inspected.is_(None), _state.status == "active")
    return exists().where(_state.under == tables.record.c.id, *is_unseen)


def overdue_counts(db: Connection, column: str, record_ids: Iterable[str], now: datetime) -> Counter[str]:
    """For each site, or each party."""
    query = select(_c[column], func.count()).where(_UNCLOSED, _c[column].in_(NAMES), _c.deadline < now)
    return Counter({row[0]: row[1] for row in rows_for(db, query.group_by(_c[column]), record_ids)})


def overdue_order(column: str, now: datetime) -> list[Key]:
    """Sorts a list of sites, or of parties, by those counts."""
    own = _c[column] == tables.record.c.id
    return [select(func.count()).where(_UNCLOSED, own, _c.deadline < now).scalar_subquery()]
