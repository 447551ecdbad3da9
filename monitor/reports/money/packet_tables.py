"""The records packet's tables of money. Each names the fields that it shows, so that a new one stays out."""

from collections.abc import Iterator

from monitor.guarantees.ledger import Ledger
from monitor.guarantees.tax_roll import charges
from monitor.model.money.cents import as_dollars
from monitor.model.printout import Cells, Part
from monitor.reports.records.packet.scope import Scope
from monitor.store.session import Session


def money_tables(session: Session, scope: Scope) -> list[Part]:
    held = ("Guarantee", "Under", "Portion", "Posted by", "Expires", "Posted", "Released", "Drawn", "Held")
    return [
        Part("Guarantees", "", held, list(_guarantees(session, scope)), (1.5, 1, 1, 2, 1, 1, 1, 1, 1), 4),
        Part("Tax roll", "", ("Date", "Under", "Parcel", "Amount"), list(_charges(scope)), figures=1),
    ]


def _guarantees(session: Session, scope: Scope) -> Iterator[Cells]:
    for ledger in map(Ledger.of, scope.instruments):
        for balance in ledger.balances():
            guarantee = balance.guarantee
            title = f"{guarantee.id}, {(guarantee.instrument or 'guarantee').replace('_', ' ')}"
            posted_by = scope.names.party(guarantee.posted_by or "")
            expires = ledger.expiry(guarantee.id, session.today).day
            sums = map(as_dollars, (balance.posted, balance.released, balance.drawn, balance.held))
            yield title, guarantee.under, balance.portion, posted_by, str(expires or ""), *sums


def _charges(scope: Scope) -> Iterator[Cells]:
    for history in scope.histories.values():
        for entry, parcel, amount in charges(history):
            if scope.parcel in (None, parcel):
                yield str(history.calendar.day(entry.event.at)), entry.under, parcel, as_dollars(amount)
