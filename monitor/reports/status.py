"""The report: everything that the town is owed, has measured, holds and has said."""

import json
from collections.abc import Iterable, Iterator
from datetime import date, datetime
from typing import cast

from monitor.model.calendar import Calendar
from monitor.model.gauges.rain import measured_or_estimated
from monitor.model.money.cents import as_decimal
from monitor.model.obligations.obligation import Obligation
from monitor.model.permits.permit import Permit
from monitor.model.records.places import Facility
from monitor.reports import status_schema
from monitor.reports.enforcement import cases
from monitor.reports.enforcement.cases import permit_status
from monitor.reports.gauges import gauge_status
from monitor.reports.mail import outbox
from monitor.reports.money import finance
from monitor.schedules import permits
from monitor.store.database import batches
from monitor.store.obligations import obligations, reconcile_queue
from monitor.store.records import histories, records, retirements
from monitor.store.session import Session


def report(session: Session) -> status_schema.Report:
    whole = {name: part if isinstance(part, str) else list(part) for name, part in report_parts(session)}
    return cast(status_schema.Report, whole)


def report_as_json(session: Session, indent: int | None = None) -> Iterator[str]:
    """In pieces, since a county's ten years are more than memory should hold."""
    encode = json.JSONEncoder(
        indent=indent, ensure_ascii=bool(indent), separators=None if indent else (",", ":")
    ).encode
    line = "\n" + " " * indent if indent else ""
    before = "{"
    for name, part in report_parts(session):
        yield f'{before}{line}"{name}":{" " if indent else ""}'
        before = ","
        if isinstance(part, str):
            yield encode(part)
            continue
        opening = "["
        for rows in batches(part):
            yield opening + encode(rows)[1:-1].rstrip().replace("\n", line)
            opening = ","
        yield "[]" if opening == "[" else f"{line}]"
    yield "\n}" if indent else "}"


def report_parts(session: Session) -> Iterator[tuple[str, str | Iterable[object]]]:
    """Each is worked out only when it is reached, and the long ones a few rows at a time."""
    db, rules, now = session
    yield "as_of", rules.calendar.iso(now)
    yield "obligations", (obligation_row(owed, rules.calendar, now) for owed in obligations.each(db))
    yield from _rain_parts(session)
    yield from _money_parts(session)
    yield "cases", cases.case_rows(session)
    yield "facilities", _facility_rows(session)
    yield "permits", _permit_rows(session)
    yield "notices", outbox.each_notice_row(session)
    yield "messages", outbox.each_message_row(session)
    yield "outbox", outbox.outbox_rows(session)
    yield "corrections", gauge_status.correction_rows(session)
    yield "refusals", gauge_status.refusal_rows(session)
    yield "set_aside", gauge_status.set_aside_rows(session)
    yield "problems", problem_rows(session)


def _rain_parts(session: Session) -> Iterator[tuple[str, Iterable[object]]]:
    storms = gauge_status.storms(session)
    yield "storms", (row for one in storms for row in gauge_status.storm_rows(session, {one: storms[one]}))
    yield "sources", gauge_status.source_rows(session, storms)


def _money_parts(session: Session) -> Iterator[tuple[str, Iterable[object]]]:
    secured = finance.ledgers(session)
    yield "guarantees", (finance.guarantee_row(*one, session.today) for one in finance.register(secured, date.max))
    short = {under: ledger.shortfall for under, ledger in secured.items() if ledger.guarantees and ledger.shortfall}
    yield "shortfalls", ({"under": under, "amount": as_decimal(amount)} for under, amount in short.items())
    yield "accounts", finance.account_rows(secured)
    yield "charges", finance.charge_rows(secured)


def obligation_row(obligation: Obligation, calendar: Calendar, now: datetime) -> status_schema.ObligationRow:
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
        "rain": measured_or_estimated(obligation.gauge, obligation.backup) if obligation.gauge else None,
    }


def problem_rows(session: Session) -> list[status_schema.ProblemRow]:
    return [{"subject": row.subject, "error": row.error} for row in reconcile_queue.failing(session.db)]


def _facility_rows(session: Session) -> Iterator[status_schema.FacilityRow]:
    retired = retirements.every(session.db, session.rules.calendar)
    for facility in records.every(session.db, Facility).values():
        yield {
            "id": facility.id,
            "site": facility.site,
            "type": facility.type,
            "name": facility.name,
            "status": retired.status(facility),
            "latitude": facility.latitude,
            "longitude": facility.longitude,
        }


def _permit_rows(session: Session) -> Iterator[status_schema.PermitRow]:
    every = records.every(session.db, Permit)
    for history, permit in zip(histories.each(session.db, session.rules, every), every.values(), strict=True):
        status = permit_status(history, session.now)
        life = permits.life(history, session.now)
        expires = life.expires.isoformat() if life else None
        yield {"id": permit.id, "site": permit.site, "type": permit.type, "status": status, "expires": expires}
