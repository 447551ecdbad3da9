"""The town's money: every ledger, the register as of a day, the statement of entries, and the tax roll."""

from collections.abc import Collection, Container, Iterator
from datetime import date
from itertools import islice
from typing import NamedTuple

from monitor.enforcement.cases import ladder_of
from monitor.guarantees.expiry import Expiry
from monitor.guarantees.ledger import Balance, Ledger
from monitor.guarantees.tax_roll import charges
from monitor.model.events.enforcement import Decision
from monitor.model.events.entries import Entry
from monitor.model.events.money import Cost, Draw
from monitor.model.events.records import FinalInspection
from monitor.model.fields import PORTIONS
from monitor.model.money.cents import as_decimal, as_dollars
from monitor.model.money.guarantee import Guarantee
from monitor.model.permits.permit import Permit
from monitor.model.records.agreements import Agreement
from monitor.model.records.context import Context
from monitor.model.records.history import History
from monitor.model.times import When
from monitor.reports.money.rows import AccountRow, ChargeRow, GuaranteeRow, StatementRow
from monitor.reports.records.event_words import TITLES
from monitor.store.money import releasable
from monitor.store.obligations import obligations
from monitor.store.records import context, events, histories, records
from monitor.store.session import Session

STATUSES = ("expired", "held", "nothing held", "replaced")
_MAY_LEAVE_A_DEBT = ("cost", "enforcement", "bill", "decision", "payment", "tax_roll", "draw", "refund")


class Line(NamedTuple):
    """Of the statement. `change` is to what the guarantee holds, or with none to what `party` owes.

    With neither, it is what the city spent on its own facility.
    """

    at: When
    under: str
    guarantee: str | None
    portion: str
    title: str
    change: int
    balance: int
    entry: Entry | None
    party: str | None = None


def ledgers(session: Session, as_of: date = date.max, among: Container[str] | None = None) -> dict[str, Ledger]:
    """Of each agreement, permit or facility that has a guarantee or a cost."""
    every = dict.fromkeys([*records.parents(session.db, Guarantee), *events.instruments_with(session.db, ["cost"])])
    return ledgers_of(session, [one for one in every if among is None or one in among], as_of)


def ledgers_of(session: Session, instrument_ids: Collection[str], as_of: date = date.max) -> dict[str, Ledger]:
    found = histories.load(session.db, session.rules, instrument_ids, visits=False)
    return {instrument_id: Ledger.of(found[instrument_id], as_of, session.today) for instrument_id in instrument_ids}


def desk(session: Session, most: int) -> tuple[dict[str, Ledger], list[tuple[Ledger, Balance]], int]:
    """The ledgers that may need finance, the first portions that can be released, and how many can be in all."""
    db, _, now = session
    freed = dict(releasable.freed(db))
    wanted = {*releasable.stale(db, now), *releasable.instruments_lapsing(db, first_warning(session))}
    wanted.update(events.instruments_with(db, _MAY_LEAVE_A_DEBT), islice(freed, most))
    found = ledgers(session, among=wanted)
    free = [(ledger, one) for ledger in found.values() for one in ledger.balances() if one.releasable]
    return found, free[:most], len(free) + sum(count for under, count in freed.items() if under not in found)


def register_sums(session: Session) -> list[int]:
    """Posted, released, drawn, held and releasable, in the whole town."""
    released, drawn, held, free = releasable.fresh_sums(session.db, session.now)
    for _, balance in register(ledgers_of(session, releasable.stale(session.db, session.now)), date.max):
        released += balance.released
        drawn += balance.drawn
        held += balance.held
        free += balance.releasable
    return [released + drawn + held, released, drawn, held, free]


def names_for(session: Session, found: dict[str, Ledger]) -> Context:
    parties = [party for ledger in found.values() for party in ledger.accounts.of_party]
    at_hand = (ledger.history.record for ledger in found.values())
    return context.load(session.db, session.rules, [], found, parties=parties, at_hand=at_hand)


def register(found: dict[str, Ledger], as_of: date) -> Iterator[tuple[Ledger, Balance]]:
    for ledger in found.values():
        yield from ((ledger, one) for one in ledger.balances() if (one.guarantee.posted_on or as_of) <= as_of)


def status_of(ledger: Ledger, balance: Balance, today: date) -> str:
    if ledger.replacement_of(balance.guarantee.id):
        return "replaced"
    if not balance.held:
        return "nothing held"
    return "expired" if ledger.expiry(balance.guarantee.id, today).is_past(today) else "held"


def guarantee_row(ledger: Ledger, balance: Balance, today: date) -> GuaranteeRow:
    guarantee = balance.guarantee
    portion = balance.portion
    expiry = ledger.expiry(guarantee.id, today)
    last_notice = expiry.last_day_for_notice(ledger.rules)
    return {
        "id": guarantee.id,
        "under": guarantee.under,
        "portion": portion,
        "posted": as_decimal(balance.posted),
        "released": as_decimal(balance.released),
        "drawn": as_decimal(balance.drawn),
        "held": as_decimal(balance.held),
        "withheld": as_decimal(balance.withheld),
        "releasable": as_decimal(balance.releasable),
        "approved": as_decimal(balance.approved_unreleased),
        "refundable": as_decimal(_refundable(ledger, balance)),
        "expires": expiry.day.isoformat() if expiry.day else None,
        "expired": expiry.is_past(today),
        "default_notice_by": last_notice.isoformat() if last_notice else None,
    }


def _refundable(ledger: Ledger, balance: Balance) -> int:
    """Its draws' share of what the costs never used."""
    party = ledger.secured_party(balance.guarantee.id)
    left = ledger.accounts.of(party).refundable_from(balance.portion)
    for guarantee_id in ledger.securing(party):
        drawn = sum(
            e.amount for e in ledger.events[guarantee_id] if isinstance(e, Draw) and e.portion == balance.portion
        )
        if guarantee_id == balance.guarantee.id:
            return min(left, drawn)
        left -= min(left, drawn)
    return 0


def account_rows(found: dict[str, Ledger]) -> list[AccountRow]:
    return [
        {
            "under": under,
            "costs": as_decimal(debts.costs.total() + ledger.accounts.own_total),
            "own_costs": as_decimal(ledger.accounts.own_total),
            "paid": as_decimal(debts.paid.total()),
            "charged": as_decimal(debts.charged.total()),
            "drawn": as_decimal(debts.drawn.total()),
            "refunded": as_decimal(debts.refunded.total()),
            "unpaid": as_decimal(debts.unpaid),
            "unpaid_by": {party: as_decimal(own.unpaid) for party, own in ledger.accounts.in_use.items() if own.unpaid},
            "refundable": as_decimal(debts.refundable),
        }
        for under, ledger in found.items()
        for debts in [ledger.debts]
        if ledger.accounts.in_use or ledger.accounts.own_costs
    ]


def charge_rows(found: dict[str, Ledger]) -> list[ChargeRow]:
    rows: list[ChargeRow] = []
    for under, ledger in found.items():
        for charge in charges(ledger.history):
            ladder = ladder_of(ledger.history)
            rows.append(
                {
                    "under": under,
                    "parcel": charge.parcel,
                    "amount": as_decimal(charge.amount),
                    "date": ledger.rules.calendar.day(charge.entry.event.at).isoformat(),
                    "kind": ladder.collected_as if ladder else "special charge",
                    "event": charge.entry.id,
                }
            )
    return rows


def statement(found: dict[str, Ledger]) -> list[Line]:
    """In order of date, each with the balance that it leaves."""
    lines: list[Line] = []
    for ledger in found.values():
        start = ledger.rules.calendar.start
        balances = dict[object, int]()
        for line in sorted(_lines(ledger.history), key=lambda line: (bool(line.entry), start(line.at))):
            account = (line.guarantee, line.portion) if line.guarantee else line.party
            balances[account] = balances.get(account, 0) + line.change
            lines.append(line._replace(balance=balances[account]))
    return sorted(lines, key=lambda line: found[line.under].rules.calendar.day(line.at))


def statement_row(line: Line, day: date) -> StatementRow:
    return {
        "date": day.isoformat(),
        "under": line.under,
        "guarantee": line.guarantee,
        "party": line.party,
        "portion": line.portion,
        "entry": line.title,
        "event": line.entry.id if line.entry else None,
        "change": as_decimal(line.change),
        "balance": as_decimal(line.balance),
    }


def _lines(history: History) -> Iterator[Line]:
    ledger = Ledger(history)
    under = history.record.id
    calendar = history.calendar
    first = min([calendar.day(history.versions[0].recorded_at), *(calendar.day(e.event.at) for e in history.standing)])
    for one in ledger.balances():
        yield Line(
            one.guarantee.posted_on or first, under, one.guarantee.id, one.portion, "Posted", one.posted, 0, None
        )
    for entry in history.standing:
        event = entry.event
        before = ledger.balances()
        owed = _owed(ledger)
        ledger.post(event)
        title = TITLES[event.type]
        for old, new in zip(before, ledger.balances(), strict=True):
            if new.held != old.held:
                yield Line(event.at, under, new.guarantee.id, new.portion, title, new.held - old.held, 0, entry)
        for (party, portion, side), cents in _owed(ledger).items():
            change = cents - owed.get((party, portion, side), 0)
            if change and side == "costs" and not isinstance(event, Cost):
                added = "Interest and legal costs overturned" if change < 0 else "Interest and legal costs"
                yield Line(event.at, under, None, "", added, change, 0, entry, party)
            elif change:
                what = "Taken off the tax roll" if isinstance(event, Decision) else title
                yield Line(event.at, under, None, portion, what, change, 0, entry, party)


def _owed(ledger: Ledger) -> dict[tuple[str | None, str, str], int]:
    """Both sides of each party's account in each portion. The city's own costs are under no party."""
    found: dict[tuple[str | None, str, str], int] = {}
    for portion in PORTIONS:
        found[None, portion, "costs"] = sum(
            cost.amount for cost in ledger.accounts.own_costs if cost.portion == portion
        )
        for party, debts in ledger.accounts.of_party.items():
            found[party, portion, "costs"] = debts.costs[portion]
            found[party, portion, "recovered"] = -debts.recovered[portion]
    return found


def warnings(session: Session, ledger: Ledger, balance: Balance) -> list[str]:
    """What to know before a release. None of it is a condition."""
    db = session.db
    record = ledger.history.record
    site = record.site or ""
    found = []
    if balance.earned == balance.posted:
        at_site = [one.id for kind in (Agreement, Permit) for one in records.at_site(db, kind, site)]
        if not any(one.events(FinalInspection) for one in histories.each(db, session.rules, at_site, visits=False)):
            found.append("No final inspection is on record.")
    found += [
        f"Costs are kept back from {one.guarantee.id}, which has expired and cannot be drawn on."
        for one in ledger.balances()
        if one.withheld and ledger.expiry(one.guarantee.id, session.today).is_past(session.today)
    ]
    secured = ledger.secured_party(balance.guarantee.id)
    others = sum(debts.unpaid for party, debts in ledger.accounts.in_use.items() if party != secured)
    if others:
        found.append(f"Another party owes {as_dollars(others)} here. This guarantee does not answer for that.")
    repairs = [o.task for o in obligations.repairs(db, [record.id]) if not o.outcome]
    return found + ([f"Repairs are still open: {'; '.join(repairs)}."] if repairs else [])


def expiring(found: dict[str, Ledger], session: Session) -> list[tuple[Guarantee, Expiry]]:
    """Those that hold money and have lapsed, will within the first warning, or have an expiry that is not known."""
    today = session.today
    horizon = first_warning(session)
    held = [
        (guarantee, ledger.expiry(guarantee_id, today))
        for ledger in found.values()
        for guarantee_id, guarantee in ledger.guarantees.items()
        if ledger.holds(guarantee_id)
    ]
    near = [
        (guarantee, expiry) for guarantee, expiry in held if expiry.is_unknown or (expiry.lapses or date.max) <= horizon
    ]
    return sorted(near, key=lambda pair: pair[1].day or date.max)


def lapsed(session: Session) -> Iterator[tuple[Guarantee, str]]:
    """Those that expired with money still held, each with a sentence that says so."""
    db, _, now = session
    likely = {*releasable.stale(db, now), *releasable.instruments_lapsing(db, session.today)}
    for ledger in ledgers(session, among=likely).values():
        for guarantee in ledger.guarantees.values():
            expiry = ledger.expiry(guarantee.id, session.today)
            held = ledger.holds(guarantee.id)
            if held and expiry.day and expiry.is_past(session.today):
                day = session.rules.calendar.words(expiry.day)
                yield guarantee, f"It expired on {day}, with {as_dollars(held)} still held."


def first_warning(session: Session) -> date:
    """The latest expiry that is warned of today."""
    calendar = session.rules.calendar
    today = session.today
    return max((calendar.day_after(today, span) for span in session.rules.pack.notices.before_expiry), default=today)
