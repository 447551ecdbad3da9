"""The report: everything that the town is owed, has measured, holds and has said."""

from datetime import datetime

from monitor.guarantees.ledger import Balance, Ledger
from monitor.model.calendar import Calendar
from monitor.model.money import as_decimal
from monitor.model.obligations import Obligation
from monitor.model.records import Facility, Guarantee, Permit
from monitor.reports import gauges, mail, shape
from monitor.schedules.permits import permit_status
from monitor.store import histories, looks, obligations, records
from monitor.store.session import Session


def report(session: Session) -> shape.Report:
    db, rules, now = session
    owed, secured = obligations.every(db), ledgers(session)
    storms = gauges.storms(session)
    return {
        "as_of": rules.calendar.iso(now),
        "obligations": [obligation_row(obligation, rules.calendar, session.now) for obligation in owed],
        "storms": gauges.storm_rows(session, storms),
        "sources": gauges.source_rows(session, storms),
        "guarantees": [_guarantee_row(session, b) for ledger in secured.values() for b in ledger.balances()],
        "shortfalls": [
            {"under": under, "amount": as_decimal(ledger.shortfall)}
            for under, ledger in secured.items()
            if ledger.shortfall
        ],
        "charges": [],  # No event puts a charge on the tax roll.
        "facilities": [
            {"id": f.id, "site": f.site, "type": f.type, "name": f.name} for f in records.every(db, Facility).values()
        ],
        "permits": _permit_rows(session),
        "notices": mail.notice_rows(session, owed),
        "messages": mail.message_rows(session),
        "outbox": mail.outbox_rows(session),
        "corrections": gauges.correction_rows(session),
        "refusals": gauges.refusal_rows(session),
        "set_aside": gauges.set_aside_rows(session),
        "problems": problem_rows(session),
    }


def ledgers(session: Session) -> dict[str, Ledger]:
    names = dict.fromkeys(guarantee.under for guarantee in records.every(session.db, Guarantee).values())
    found = histories.load(session.db, session.rules, names)
    return {name: Ledger.of(found[name]) for name in names}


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


def _guarantee_row(session: Session, balance: Balance) -> shape.GuaranteeRow:
    guarantee = balance.guarantee
    return {
        "id": guarantee.id,
        "under": guarantee.under,
        "portion": balance.portion,
        "posted": as_decimal(balance.posted),
        "released": as_decimal(balance.released),
        "drawn": as_decimal(balance.posted - balance.released - balance.held),
        "held": as_decimal(balance.held),
        "withheld": as_decimal(balance.withheld),
        "releasable": as_decimal(balance.releasable),
        "approved": as_decimal(balance.approved_unreleased),
        "expires": guarantee.expires.isoformat() if guarantee.expires else None,
        "expired": bool(guarantee.expires and guarantee.expires < session.today),
    }


def _permit_rows(session: Session) -> list[shape.PermitRow]:
    permits = records.every(session.db, Permit)
    found = histories.load(session.db, session.rules, permits)
    return [
        {"id": name, "site": permit.site, "type": permit.type, "status": permit_status(found[name]), "expires": None}
        for name, permit in permits.items()
    ]
