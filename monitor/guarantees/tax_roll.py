"""A charge, split over a site's parcels to the cent."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from datetime import datetime
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from monitor.guarantees.ledger import Ledger
from monitor.model.events.enforcement import Decision
from monitor.model.events.entries import Entry
from monitor.model.events.money import TaxRoll
from monitor.model.records.history import History


class Charge(NamedTuple):
    entry: Entry
    parcel: str
    amount: int


def parcels_at(history: History, recorded: datetime) -> list[str]:
    """As the site was then, so that a later change to it moves no charge."""
    versions = history.sites[history.record.site or ""]
    site = next((v for v in reversed(versions) if v.recorded_at <= recorded and v.record.parcels), versions[-1])
    return list(dict.fromkeys(site.record.parcels))


def charges(history: History) -> Iterator[Charge]:
    """Less what a won appeal took off the roll."""
    return _by_parcel(history, lambda amount, taken_off: amount - taken_off)


def taken_off_roll(history: History) -> Iterator[Charge]:
    return _by_parcel(history, lambda _, taken_off: taken_off)


def _by_parcel(history: History, part: Callable[[int, int], int]) -> Iterator[Charge]:
    taken_off = Ledger.of(history).accounts.taken_off_roll if history.events(Decision) else Counter()
    for entry, roll in history.events(TaxRoll):
        shares = roll.shares or dict.fromkeys(parcels_at(history, entry.recorded_at), Decimal(1))
        amount = part(roll.amount, taken_off[entry.id])
        if amount:
            yield from (Charge(entry, parcel, cents) for parcel, cents in split(amount, shares).items())


def split(cents: int, shares: Mapping[str, Decimal]) -> dict[str, int]:
    """The spare cents go to the largest remainders, and among equals to the first listed."""
    whole = sum(map(Fraction, shares.values()))
    exact = {parcel: cents * Fraction(share) / whole for parcel, share in shares.items()}
    parts = {parcel: int(amount) for parcel, amount in exact.items()}
    for parcel in sorted(exact, key=lambda parcel: parts[parcel] - exact[parcel])[: cents - sum(parts.values())]:
        parts[parcel] += 1
    return parts
