"""The report: everything that the town is owed, has measured, holds and has said."""

from collections.abc import Iterator
from datetime import date, datetime

from monitor.model.calendar import Calendar
from monitor.model.money import as_decimal
from monitor.model.obligations import Obligation
from monitor.model.records import Facility, Permit
from monitor.reports import enforcement, finance, gauges, mail, shape
from monitor.reports.enforcement import permit_status
from monitor.schedules import permits
from monitor.store import histories, looks, obligations, records
from monitor.store.session import Session


def report(session: Session) -> shape.Report:
    db, rules, now = session
    owed, secured = obligations.every(db), finance.ledgers(session)
    storms = gauges.storms(session)
    return {
        "as_of": rules.calendar.iso(now),
        "obligations": [obligation_row(obligation, rules.calendar, session.now) for obligation in owed],
        "storms": gauges.storm_rows(session, storms),
        "sources": gauges.source_rows(session, storms),
        "guarantees": [finance.guarantee_row(*one, session.today) for one in finance.register(secured, date.max)],
        "shortfalls": [
            {"under": under, "amount": as_decimal(ledger.shortfall)}
            for under, ledger in secured.items()
            if ledger.guarantees and ledger.shortfall
        ],
        "accounts": finance.account_rows(secured),
        "charges": finance.charge_rows(secured),
        "cases": enforcement.case_rows(session),
        "facilities": [
            {"id": f.id, "site": f.site, "type": f.type, "name": f.name} for f in records.every(db, Facility).values()
        ],
        "permits": list(_permit_rows(session)),
        "notices": mail.notice_rows(session, owed),
        "messages": mail.message_rows(session),
        "outbox": mail.outbox_rows(session),
        "corrections": gauges.correction_rows(session),
        "refusals": gauges.refusal_rows(session),
        "set_aside": gauges.set_aside_rows(session),
        "problems": problem_rows(session),
    }


def obligation_row(obligation: Obligation, calendar: Calendar, now: datetime) -> shape.ObligationRow:
    iso = calendar.iso
    return {
        "id": obligation.id,
        "under": obligation.under,
        "duty": obligation.duty,
        "party": obligation.party,
        "opens": iso(obligation.opens),
        "due": iso(obligation.due),
        "status": obligation.status(now),
        "first_due": iso(obligation.first_due),
        "kind": obligation.kind,
        "task": obligation.task,
        "clause": obligation.clause,
        "site": obligation.site,
        "facility": obligation.facility,
        "closed_by": obligation.closed_by,
    }


def problem_rows(session: Session) -> list[shape.ProblemRow]:
    return [{"subject": row.subject, "error": row.error} for row in looks.failing(session.db)]


def _permit_rows(session: Session) -> Iterator[shape.PermitRow]:
    every = records.every(session.db, Permit)
    found = histories.load(session.db, session.rules, every)
    for name, permit in every.items():
        status, life = permit_status(found[name], session.now), permits.life(found[name], session.now)
        expires = life.expires.isoformat() if life else None
        yield {"id": name, "site": permit.site, "type": permit.type, "status": status, "expires": expires}
