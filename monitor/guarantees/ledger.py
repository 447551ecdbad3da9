"""Balances are a fold over the events under one agreement or permit, in the order that they were recorded."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date
from typing import assert_never

from monitor.guarantees.debts import Debts
from monitor.guarantees.expiry import Expiry, expiry_of
from monitor.model.events.any_event import AnyEvent
from monitor.model.events.base import Void
from monitor.model.events.enforcement import Appeal, Bill, CaseClosed, Decision, Mailing, Retraction, Step
from monitor.model.events.money import (
    AboutGuarantee,
    Approval,
    Cost,
    DefaultNotice,
    Draw,
    GuaranteeEvent,
    NonRenewal,
    OpeningBalance,
    Payment,
    Refund,
    Release,
    Renewal,
    Replacement,
    Stage,
    TaxRoll,
)
from monitor.model.events.obligations import AboutDuties
from monitor.model.events.permits import AboutPermit, Milestone
from monitor.model.events.records import AsBuilt, FinalInspection, Retired, Transfer
from monitor.model.fields import PORTIONS, Portion
from monitor.model.money.cents import as_dollars
from monitor.model.money.guarantee import Guarantee
from monitor.model.records.history import History

Key = tuple[str, Portion]


@dataclass(frozen=True)
class Balance:
    """One portion of one guarantee, in cents."""

    guarantee: Guarantee
    portion: Portion
    posted: int
    released: int
    drawn: int
    withheld: int
    """The city's costs that are kept back from this portion."""
    approved_unreleased: int
    earned: int
    earned_by: AnyEvent | None
    reason: str
    """What has happened to free it, or what has yet to."""
    clause: str | None

    @property
    def held(self) -> int:
        return self.posted - self.released - self.drawn

    @property
    def releasable(self) -> int:
        return max(0, self.earned - self.released - self.drawn - self.withheld)

    @property
    def arithmetic(self) -> str:
        """How `releasable` comes about."""
        is_staged = self.earned < self.posted
        less = {"released": self.released, "drawn": self.drawn} if is_staged else {}
        parts = [
            f"{as_dollars(cents)} {what}" for what, cents in (less | {"of city costs": self.withheld}).items() if cents
        ]
        start = f"{as_dollars(self.earned)} earned" if is_staged else f"{as_dollars(self.held)} held"
        return ", less ".join([start, *parts])

    @property
    def ready(self) -> int:
        """Both approved and releasable."""
        return min(self.approved_unreleased, self.releasable)


class Ledger:
    def __init__(self, history: History) -> None:
        """As it stood before any event."""
        self.history = history
        self.rules = history.rules
        self.debts = Debts()
        self.guarantees = {guarantee.id: guarantee for guarantee in history.guarantees}
        self.events: dict[str, list[GuaranteeEvent]] = defaultdict(list)
        self._approved: Counter[Key] = Counter()
        self._released: Counter[Key] = Counter()
        self._drawn: Counter[Key] = Counter()
        self._borrowed = 0
        self._appealed_bills: dict[str, str] = {}
        self._completion: AnyEvent | None = None
        self._transfers: list[Transfer] = []
        self._posted_on = {guarantee.id: guarantee.posted_on or date.min for guarantee in history.guarantees}

    @classmethod
    def of(cls, history: History, as_of: date = date.max) -> "Ledger":
        """With the entries dated up to `as_of`, whenever they were recorded."""
        ledger = cls(history)
        for entry in history.standing:
            if as_of == date.max or history.calendar.day(entry.event.at) <= as_of:
                ledger.post(entry.event)
        return ledger

    def post(self, event: AnyEvent) -> None:
        debts = self.debts
        match event:
            case AboutGuarantee():
                self._post_to_guarantee(event)
            case Cost():
                debts.post_cost(event)
            case Payment():
                self._note_borrowed(event)
                debts.paid[event.portion] += event.amount
            case TaxRoll():
                self._note_borrowed(event)
                debts.charged[event.portion] += event.amount
            case Refund():
                debts.refunded[event.portion] += event.amount
            case Bill():
                debts.post_bill(event, self.rules.calendar)
            case Appeal():
                if event.event in debts.bills:
                    self._appealed_bills[event.entry_id] = event.event
            case Decision():
                if event.outcome == "granted" and event.event in self._appealed_bills:
                    debts.overturn(self._appealed_bills[event.event])
            case Transfer():
                self._transfers.append(event)
            case AsBuilt() | Milestone():
                completes = "stabilized" if self.history.is_construction else "as_built"
                if event.type == completes and not self._completion:
                    self._completion = event
            case AboutDuties() | FinalInspection() | Retired() | Void() | AboutPermit():
                pass
            case Step() | Mailing() | Retraction() | CaseClosed():
                pass
            case _:
                assert_never(event)

    def _note_borrowed(self, event: Payment | TaxRoll | Draw) -> None:
        """What maintenance recovers beyond its own costs has paid construction's overrun."""
        if event.portion == "maintenance":
            own = max(0, self.debts.net("maintenance"))
            self._borrowed += min(event.amount, self.owed("maintenance")) - min(event.amount, own)

    def _post_to_guarantee(self, event: GuaranteeEvent) -> None:
        self.events[event.guarantee].append(event)
        match event:
            case Approval():
                self._approved[event.guarantee, event.portion] += event.amount
            case Release():
                key = event.guarantee, event.portion
                self._released[key] += event.amount
                self._approved[key] = max(0, self._approved[key] - event.amount)
            case Draw():
                self._note_borrowed(event)
                self._drawn[event.guarantee, event.portion] += event.amount
                self.debts.drawn[event.portion] += event.amount
            case OpeningBalance():  # What was drawn then paid for costs that are not on these books.
                self._released[event.guarantee, event.portion] += event.released
                self._drawn[event.guarantee, event.portion] += event.drawn
            case Replacement():
                self._replace(event.guarantee, event.to)
            case Stage() | DefaultNotice() | Renewal() | NonRenewal():
                pass  # They are read from `events`.
            case _:
                assert_never(event)

    def _replace(self, old_id: str, new_id: str) -> None:
        if old_id in self.guarantees:
            for portion in PORTIONS:
                self._released[old_id, portion] += self.held(old_id, portion)
                self._approved[old_id, portion] = 0
            self._posted_on[new_id] = self._posted_on[old_id]  # It stands in the old one's shoes for a transfer.

    def held(self, guarantee_id: str, portion: Portion) -> int:
        posted: int = getattr(self.guarantees[guarantee_id], portion)
        return posted - self._released[guarantee_id, portion] - self._drawn[guarantee_id, portion]

    def holds(self, guarantee_id: str) -> int:
        return sum(self.held(guarantee_id, portion) for portion in PORTIONS)

    def owed(self, portion: Portion) -> int:
        """What construction's guarantees cannot cover runs over into maintenance."""
        if portion == "construction":
            return max(0, self.debts.net(portion))
        held = sum(self.held(guarantee_id, "construction") for guarantee_id in self.guarantees)
        return max(0, self.debts.net(portion) + max(0, self.owed("construction") - held))

    def drawable(self, portion: Portion) -> int:
        """What is owed, less any of construction's costs that were already recovered through maintenance."""
        borrowed = min(self._borrowed, max(0, -self.debts.net("maintenance"))) if portion == "construction" else 0
        return max(0, self.owed(portion) - borrowed)

    def collectable(self, portion: Portion) -> int:
        """By a payment or the tax roll."""
        return min(self.owed(portion), self.debts.unpaid)

    @property
    def shortfall(self) -> int:
        """Costs that the money still held cannot cover, as after a late invoice."""
        return max(
            0,
            self.owed("maintenance") - sum(self.held(guarantee_id, "maintenance") for guarantee_id in self.guarantees),
        )

    def expiry(self, guarantee_id: str, today: date) -> Expiry:
        notices = [event for event in self.events[guarantee_id] if isinstance(event, Renewal | NonRenewal)]
        return expiry_of(self.guarantees[guarantee_id], notices, self.rules, today)

    def balance(self, guarantee_id: str, portion: str) -> Balance | None:
        return next(
            (one for one in self.balances() if (one.guarantee.id, one.portion) == (guarantee_id, portion)), None
        )

    def balances(self) -> list[Balance]:
        """A debt is kept back once, from the first guarantee listed."""
        terms = self.rules.pack.guarantees
        found = []
        clause = terms.erosion_clause if self.history.is_construction else terms.clause
        debt = {portion: self.owed(portion) for portion in PORTIONS}
        for guarantee_id, guarantee in self.guarantees.items():
            for portion in PORTIONS:
                posted = getattr(guarantee, portion)
                if posted:
                    key = (guarantee_id, portion)
                    withheld = min(debt[portion], self.held(guarantee_id, portion))
                    debt[portion] -= withheld
                    sums = self._released[key], self._drawn[key], withheld, self._approved[key]
                    found.append(Balance(guarantee, portion, posted, *sums, *self._earned(key, posted), clause))
        return found

    def _earned(self, key: Key, posted: int) -> tuple[int, AnyEvent | None, str]:
        guarantee_id, portion = key
        calendar = self.rules.calendar
        event: AnyEvent | None
        if portion == "maintenance":
            event = next((t for t in self._transfers if calendar.day(t.at) >= self._posted_on[guarantee_id]), None)
            condition = "responsibility {} transferred"
        else:
            event = self._completion
            condition = "the site {} stabilized" if self.history.is_construction else "the as-built set {} submitted"
            stages = [one for one in reversed(self.events[guarantee_id]) if isinstance(one, Stage)]
            stage = max(stages, key=lambda one: calendar.start(one.at), default=None)
            if stage and not event:
                less = f", less {stage.retainage}% retainage," if stage.retainage else ""
                earned = int(posted * stage.percent * (100 - stage.retainage) / 10_000)
                return earned, stage, f"a stage of {stage.percent}%{less} was allowed"
        return (posted, event, condition.format("was")) if event else (0, None, condition.format("is"))
