"""Finance's desk, the register, the statement and the tax roll."""

import sys
from collections.abc import Iterator, Sequence
from datetime import date

from fastapi import Response

from monitor.guarantees.ledger import Balance, Ledger
from monitor.guarantees.tax_roll import taken_off_roll
from monitor.model.errors import inside
from monitor.model.fields import PORTIONS, sentence
from monitor.model.money.cents import parse_cents
from monitor.model.money.guarantee import Guarantee
from monitor.model.records.context import Context
from monitor.model.times import parse_when
from monitor.reports.money import finance
from monitor.reports.money.fees import overdue_years
from monitor.reports.obligations.today import SHOWN
from monitor.store.database import AnyRow
from monitor.store.money import listed
from monitor.store.records import events
from monitor.store.session import Session
from monitor.web.guard import ANY_ROLE, CurrentRequest, Pages
from monitor.web.jobs.running import may_take_long
from monitor.web.listing import Cell, Listing, Paged, Row, dated, dollars, status
from monitor.web.templating import spaced, url

router = Pages()
_SUMS = ("Posted", "Released", "Drawn", "Held", "Releasable")


@router.page("/finance", ANY_ROLE)
def show_desk(request: CurrentRequest) -> Response:
    with request.town.view() as session:
        found, free, count = finance.desk(session, sys.maxsize if request.query("releasable") == "all" else SHOWN)
        releasable = [(balance, finance.warnings(session, ledger, balance)) for ledger, balance in free]
        names = finance.names_for(session, found)
        overdue_fees = overdue_years(session)
    values = {
        "overdue_fees": overdue_fees,
        "releasable": releasable,
        "releasable_count": count,
        "expiring": finance.expiring(found, session),
        "accounts": [ledger for ledger in found.values() if ledger.debts.unpaid or ledger.debts.refundable],
        "ledgers": found,
    }
    return request.render("money/finance.html", "Finance", names=names, rules=session.rules, **values)


@router.page("/guarantees", ANY_ROLE)
def show_register(request: CurrentRequest) -> Response:
    calendar = request.town.rules.calendar
    with inside("as_of"):
        as_of = calendar.day(parse_when(request.query("as_of"), calendar.zone)) if request.query("as_of") else date.max
    columns = ("Id", "Site", "Portion", "Expires", *_SUMS, "Status")
    with request.town.view() as session:
        day = session.today if as_of == date.max else as_of
        rows: Paged | list[Row]
        if as_of == date.max:
            rows = Paged(session, listed.portions(session.db), lambda batch: _register_rows(session, batch), Guarantee)
            rows.totals = dict(zip(_SUMS, finance.register_sums(session), strict=True))
            extras = []
        else:
            found = finance.ledgers(session, as_of)
            names = finance.names_for(session, found)
            register = list(finance.register(found, as_of))
            rows = [_register_row(ledger, balance, names, day) for ledger, balance in register]
            extras = [balance.guarantee.extra for _, balance in register]
        listing = Listing(
            request,
            f"Guarantees as of {calendar.words(day)}",
            columns,
            rows,
            ["Portion", "Status"],
            actions={"Add a guarantee": "/guarantee/edit"},
            choices={"Portion": [*map(spaced, PORTIONS)], "Status": [*map(sentence, finance.STATUSES)]},
            totalled=_SUMS,
            extras=extras,
        )
        count = rows.selection.count(session.db) if isinstance(rows, Paged) else len(rows)
    return listing.show("money/register.html", day=day, is_all=listing.count == count)


def _register_rows(session: Session, batch: Sequence[AnyRow]) -> Iterator[Row]:
    found = finance.ledgers_of(session, {row.parent for row in batch})
    names = finance.names_for(session, found)
    for row in batch:
        balance = found[row.parent].balance(row.id, row.portion)
        assert balance
        yield _register_row(found[row.parent], balance, names, session.today)


def _register_row(ledger: Ledger, balance: Balance, names: Context, day: date) -> Row:
    return (
        Cell(balance.guarantee.id, url("guarantee", balance.guarantee.id)),
        names.site_of(balance.guarantee.under),
        spaced(balance.portion),
        dated(ledger.expiry(balance.guarantee.id, day).day, names.rules.calendar),
        *map(dollars, (balance.posted, balance.released, balance.drawn, balance.held, balance.releasable)),
        status(finance.status_of(ledger, balance, day)),
    )


@router.page("/finance/statement", ANY_ROLE)
@may_take_long("Statement", to_open=True)
def show_statement(request: CurrentRequest) -> Response:
    with request.town.view() as session:
        found = finance.ledgers(session)
        names = finance.names_for(session, found)
    calendar = session.rules.calendar
    rows = [
        (
            dated(calendar.day(line.at), calendar),
            _account(line, names),
            names.place(line.under),
            Cell(line.title, url("event", line.entry.id) if line.entry else url("guarantee", line.guarantee)),
            dollars(line.change),
            dollars(line.balance),
        )
        for line in finance.statement(found)
    ]
    columns = ("Date", "Account", "Site", "Entry", "Change", "Balance")
    lead = "Every entry that is not void, with the balance that it leaves in its account."
    return Listing(request, "Statement", columns, rows, ["Account", "Entry"], "Date", lead=lead).show(
        "money/finance_list.html"
    )


def _account(line: finance.Line, names: Context) -> str:
    if line.guarantee:
        return f"Held in {line.guarantee}, {line.portion}"
    return (
        f"Owed under {line.under} by {names.party(line.party)}"
        if line.party
        else f"City's own costs under {line.under}"
    )


@router.page("/finance/tax-roll", ANY_ROLE)
def show_tax_roll(request: CurrentRequest) -> Response:
    with request.town.view() as session:
        charged = set(events.instruments_with(session.db, ["tax_roll"]))
        found = finance.ledgers(session, among=charged) if charged else {}
        names = finance.names_for(session, found)
    rows = [
        (
            row["parcel"],
            dollars(parse_cents(row["amount"])),
            sentence(row["kind"]),
            dated(date.fromisoformat(row["date"]), session.rules.calendar),
            names.place(row["under"]),
            Cell(row["under"], url("event", row["event"])),
        )
        for row in finance.charge_rows(found)
    ]
    columns = ("Parcel", "Amount", "Kind", "Date", "Site", "Under")
    lead = "For Excel, export the XLSX: it keeps each parcel number as it is. Excel drops leading zeros from a CSV."
    listing = Listing(request, "Tax roll", columns, rows, ["Kind"], "Date", lead=lead, totalled=["Amount"])
    taken_off = [charge for ledger in found.values() for charge in taken_off_roll(ledger.history)]
    return listing.show("money/tax_roll.html", taken_off=taken_off, names=names)
