"""The lists of visits, and of the facilities that a program covers."""

from collections.abc import Mapping, Sequence
from datetime import date

from sqlalchemy import case, func, or_, select

from monitor.model.records.places import Site
from monitor.store import tables
from monitor.store.records.listed import labelled, may_be_called
from monitor.store.selection import Condition, Part, Selection
from monitor.store.session import Session
from monitor.store.texts import in_json, may_hold, naturally

_c = tables.event.c
_record = tables.record.c
_void = tables.event.alias("void").c


def visits(session: Session, kinds: Sequence[str], results: Sequence[str]) -> Selection:
    """The latest first, without those that are void.

    `kinds` are the words for an inspection, maintenance and other work; `results` for problems, none and no checklist.
    """
    db, rules, _ = session
    found = _has("findings") | _has("still_open")
    stated = in_json(db, _c.body, "kind")
    looked = func.coalesce(stated, case((found | _has("checklist"), "inspection")))
    kind = case({"inspection": kinds[0], "maintenance": kinds[1]}, value=looked, else_=kinds[2])
    has_problem = found | _c.body.contains('"result":"problem"')
    result = case((has_problem, results[0]), (_has("checklist"), results[1]), else_=results[2])
    by = in_json(db, _c.body, "by")

    def holding(word: str) -> Condition:
        # A facility with no name is called by its type and id, which are all in its body.
        places = select(_record.id).where(
            _record.kind.in_(["agreement", "permit", "facility"]),
            may_be_called(db, Site, _record.parent, word)
            | ((_record.kind == "facility") & may_hold(db, _record.body, word)),
        )
        facility = in_json(db, _c.body, "facility")
        return or_(_c.under.in_(places), may_hold(db, _c.under, word), may_hold(db, by, word), facility.in_(places))

    voided = select(in_json(db, _void.body, "event")).where(_void.type == "void")
    return Selection(
        select(_c.id, _c.body).where(_c.id.not_in(voided)),
        [Part(_c.type == "work", [_c.at, _c.seq], [True, False])],
        {"Kind": lambda one: func.lower(kind) == one, "Result": lambda one: func.lower(result) == one},
        {
            "When": [_c.at],
            "Kind": [kind],
            "By": [naturally(db, by)],
            "Under": [naturally(db, _c.under)],
            "Result": [result],
        },
        lambda first, last: _c.at.between(rules.calendar.start(first), rules.calendar.end(last)),
        holding,
    )


def covered(program: str, since: date, today: date, states: Sequence[str], types: Mapping[str, str]) -> Selection:
    """The soonest due first. `states` are the words for never inspected, not since that day, and since."""
    c = tables.in_cycle.c
    state = case((c.last_inspected.is_(None), 0), (c.last_inspected < since, 1), else_=2)
    is_owed = c.obligation != ""
    status = case((~is_owed, "none owed"), (c.due < today, "overdue"), else_="open")
    last = func.coalesce(c.last_inspected, date.min)
    is_facility = _record.kind == "facility"
    return Selection(
        select(tables.in_cycle),
        [Part(c.program == program, [c.due, last, c.under])],
        {
            "Coverage": lambda one: state == (states.index(one) if one in states else -1),
            "Status": lambda one: status == one,
            "Type": lambda one: c.under.in_(select(_record.id).where(is_facility, labelled(types)(one))),
        },
        {"Coverage": [state], "Status": [status]},
        lambda first, last: is_owed & c.due.between(first, last),
    )


def _has(field: str) -> Condition:
    """An empty list is not stored, and a quotation mark in a user's text is escaped."""
    return _c.body.contains(f'"{field}":[', autoescape=True)
