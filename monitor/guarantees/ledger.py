"""Balances are a fold over the events under one agreement or permit, in the order that they were recorded."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date

from monitor.guarantees.debts import Debts
from monitor.guarantees.expiry import Expiry, expiry_of
from monitor.model.events.base import Event
from monitor.model.events.enforcement import Appeal, Bill, Decision
from monitor.model.events.money import (
    AboutGuarantee,
    Approval,
    Cost,
    Draw,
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
from monitor.model.events.records import AsBuilt, Transfer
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
    earned_by: Event | None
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
        self.events: dict[str, list[AboutGuarantee]] = defaultdict(list)
        self._approved: Counter[Key] = Counter()
        self._released: Counter[Key] = Counter()
        self._drawn: Counter[Key] = Counter()
        self._borrowed = 0
        self._appealed_bills: dict[str, str] = {}
        self._completion: Event | None = None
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

    def post(self, event: Event) -> None:
        debts = self.debts
        if isinstance(event, Payment | TaxRoll | Draw) and event.portion == "maintenance":
            own = max(0, debts.net("maintenance"))
            self._borrowed += min(event.amount, self.owed("maintenance")) - min(event.amount, own)
        if isinstance(event, AboutGuarantee):
            self._post_to_guarantee(event)
        elif isinstance(event, Cost):
            debts.post_cost(event)
        elif isinstance(event, Payment | TaxRoll | Refund):
            sums = {"payment": debts.paid, "tax_roll": debts.charged, "refund": debts.refunded}
            sums[event.type][event.portion] += event.amount
        elif isinstance(event, Bill):
            debts.post_bill(event, self.rules.calendar)
        elif isinstance(event, Appeal) and event.event in debts.bills:
            self._appealed_bills[event.entry_id] = event.event
        elif isinstance(event, Decision) and event.outcome == "granted" and event.event in self._appealed_bills:
            debts.overturn(self._appealed_bills[event.event])
        elif isinstance(event, Transfer):
            self._transfers.append(event)
        elif event.type == "stabilized" if self.history.is_construction else isinstance(event, AsBuilt):
            self._completion = self._completion or event

    def _post_to_guarantee(self, event: AboutGuarantee) -> None:
        name = event.guarantee
        self.events[name].append(event)
        if isinstance(event, Approval):
            self._approved[name, event.portion] += event.amount
        elif isinstance(event, Release):
            self._released[name, event.portion] += event.amount
            self._approved[name, event.portion] = max(0, self._approved[name, event.portion] - event.amount)
        elif isinstance(event, Draw):
            self._drawn[name, event.portion] += event.amount
            self.debts.drawn[event.portion] += event.amount
        elif isinstance(event, OpeningBalance):  # What was drawn then paid for costs that are not on these books.
            self._released[name, event.portion] += event.released
            self._drawn[name, event.portion] += event.drawn
        elif isinstance(event, Replacement) and name in self.guarantees:
            for portion in PORTIONS:
                self._released[name, portion] += self.held(name, portion)
                self._approved[name, portion] = 0
            self._posted_on[event.to] = self._posted_on[name]  # It stands in the old one's shoes for a transfer.

    def held(self, name: str, portion: Portion) -> int:
        posted: int = getattr(self.guarantees[name], portion)
        return posted - self._released[name, portion] - self._drawn[name, portion]

    def holds(self, name: str) -> int:
        return sum(self.held(name, portion) for portion in PORTIONS)

    def owed(self, portion: Portion) -> int:
        """What construction's guarantees cannot cover runs over into maintenance."""
        if portion == "construction":
            return max(0, self.debts.net(portion))
        held = sum(self.held(name, "construction") for name in self.guarantees)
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
        return max(0, self.owed("maintenance") - sum(self.held(name, "maintenance") for name in self.guarantees))

    def expiry(self, name: str, today: date) -> Expiry:
        notices = [event for event in self.events[name] if isinstance(event, Renewal | NonRenewal)]
        return expiry_of(self.guarantees[name], notices, self.rules, today)

    def balance(self, name: str, portion: str) -> Balance | None:
        return next((one for one in self.balances() if (one.guarantee.id, one.portion) == (name, portion)), None)

    def balances(self) -> list[Balance]:
        """A debt is kept back once, from the first guarantee listed."""
        terms = self.rules.pack.guarantees
        found = []
        clause = terms.erosion_clause if self.history.is_construction else terms.clause
        debt = {portion: self.owed(portion) for portion in PORTIONS}
        for name, guarantee in self.guarantees.items():
            for portion in PORTIONS:
                posted = getattr(guarantee, portion)
                if posted:
                    key = (name, portion)
                    withheld = min(debt[portion], self.held(name, portion))
                    debt[portion] -= withheld
                    sums = self._released[key], self._drawn[key], withheld, self._approved[key]
                    found.append(Balance(guarantee, portion, posted, *sums, *self._earned(key, posted), clause))
        return found

    def _earned(self, key: Key, posted: int) -> tuple[int, Event | None, str]:
        name, portion = key
        calendar = self.rules.calendar
        event: Event | None
        if portion == "maintenance":
            event = next((t for t in self._transfers if calendar.day(t.at) >= self._posted_on[name]), None)
            condition = "responsibility {} transferred"
        else:
            event = self._completion
            condition = "the site {} stabilized" if self.history.is_construction else "the as-built set {} submitted"
            stages = [one for one in reversed(self.events[name]) if isinstance(one, Stage)]
            if not event and (stage := max(stages, key=lambda one: calendar.start(one.at), default=None)):
                less = f", less {stage.retainage}% retainage," if stage.retainage else ""
                earned = int(posted * stage.percent * (100 - stage.retainage) / 10_000)
                return earned, stage, f"a stage of {stage.percent}%{less} was allowed"
        return (posted, event, condition.format("was")) if event else (0, None, condition.format("is"))
