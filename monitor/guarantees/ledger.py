"""Balances are a fold over the events under one agreement or permit, in the order that they were recorded."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from monitor.model.events import AboutGuarantee, Approval, AsBuilt, Cost, Entry, Event, Release, Transfer
from monitor.model.fields import PORTIONS, Portion
from monitor.model.history import History
from monitor.model.money import as_dollars
from monitor.model.records import Guarantee, Permit


@dataclass(frozen=True)
class Balance:
    """One portion of one guarantee, in cents."""

    guarantee: Guarantee
    portion: Portion
    posted: int
    approved: int
    released: int
    withheld: int
    """The city's costs that are kept back from this portion."""
    earned_by: Event | None
    condition: str
    clause: str | None

    @property
    def held(self) -> int:
        return self.posted - self.released

    @property
    def releasable(self) -> int:
        return self.held - self.withheld if self.earned_by else 0

    @property
    def reason(self) -> str:
        """What has happened to free it, or what has yet to."""
        return self.condition.replace("{is}", "was" if self.earned_by else "is")

    @property
    def approved_unreleased(self) -> int:
        return max(0, self.approved - self.released)

    @property
    def ready(self) -> int:
        """Both approved and releasable."""
        return min(self.approved_unreleased, self.releasable)


class Ledger:
    def __init__(self, history: History) -> None:
        """As it stood before any event."""
        self._guarantees, self._rules = history.guarantees, history.rules
        self._is_erosion = isinstance(history.record, Permit) and history.record.type == "erosion"
        self._costs: Counter[Portion] = Counter()
        self._approved: Counter[tuple[str, Portion]] = Counter()
        self._released: Counter[tuple[str, Portion]] = Counter()
        self._completion: Event | None = None
        self._transfers: list[Transfer] = []

    @classmethod
    def of(cls, history: History) -> "Ledger":
        ledger = cls(history)
        for entry in history.standing:
            ledger.post(entry.event)
        return ledger

    def post(self, event: Event) -> None:
        if isinstance(event, Cost):
            self._costs[event.portion] += event.amount
        elif isinstance(event, Approval):
            self._approved[event.guarantee, event.portion] += event.amount
        elif isinstance(event, Release):
            self._released[event.guarantee, event.portion] += event.amount
        elif isinstance(event, Transfer):
            self._transfers.append(event)
        elif event.type == "stabilized" if self._is_erosion else isinstance(event, AsBuilt):
            self._completion = self._completion or event

    def balances(self) -> list[Balance]:
        return self._withhold()[0]

    @property
    def shortfall(self) -> int:
        """Costs that the money still held cannot cover, as after a late invoice."""
        return self._withhold()[1]

    def refusal(self, event: AboutGuarantee) -> str | None:
        """Why this approval or release cannot be recorded next, if it cannot."""
        name = f"the {event.portion} portion of {event.guarantee}"
        found = (b for b in self.balances() if (b.guarantee.id, b.portion) == (event.guarantee, event.portion))
        balance = next(found, None)
        if not balance:
            return f"guarantee {event.guarantee} has no {event.portion} portion"
        if not balance.earned_by:
            return f"nothing of {name} is releasable until {balance.reason}"
        if event.amount > balance.releasable:
            return (
                f"{as_dollars(event.amount)} is more than the {as_dollars(balance.releasable)} releasable "
                f"from {name} ({as_dollars(balance.held)} held, less {as_dollars(balance.withheld)} of city costs)"
            )
        needs_approval = isinstance(event, Release) and self._rules.settings.release_needs_approval
        if needs_approval and event.amount > balance.approved_unreleased:
            return (
                f"{as_dollars(event.amount)} is more than the {as_dollars(balance.approved_unreleased)} "
                f"of {name} that the Director has approved and is not yet released"
            )
        return None

    def unfounded_releases(self, entries: Iterable[Entry]) -> list[str]:
        """Post these entries, and name each release that those before it do not allow."""
        names = []
        for entry in entries:
            if isinstance(entry.event, Release) and self.refusal(entry.event):
                names.append(entry.id)
            self.post(entry.event)
        return names

    def _withhold(self) -> tuple[list[Balance], int]:
        """A debt is kept back once, from the first guarantee listed. What construction cannot cover runs over."""
        balances, debt = [], 0
        for portion in PORTIONS:
            debt += self._costs[portion]
            for guarantee in self._guarantees:
                if posted := getattr(guarantee, portion):
                    released = self._released[guarantee.id, portion]
                    withheld = min(debt, posted - released)
                    debt -= withheld
                    approved = self._approved[guarantee.id, portion]
                    earned_by, condition = self._condition(guarantee, portion)
                    balances.append(
                        Balance(
                            guarantee, portion, posted, approved, released, withheld, earned_by, condition, self._clause
                        )
                    )
        order = {guarantee.id: place for place, guarantee in enumerate(self._guarantees)}
        return sorted(balances, key=lambda balance: order[balance.guarantee.id]), debt

    def _condition(self, guarantee: Guarantee, portion: Portion) -> tuple[Event | None, str]:
        if portion == "construction":
            return (
                self._completion,
                "the site {is} stabilized" if self._is_erosion else "the as-built set {is} submitted",
            )
        day, posted_on = self._rules.calendar.day, guarantee.posted_on
        transfers = (t for t in self._transfers if not posted_on or day(t.at) >= posted_on)
        return next(transfers, None), "responsibility {is} transferred"

    @property
    def _clause(self) -> str | None:
        rules = self._rules.pack.guarantees
        return (rules.erosion_clause if self._is_erosion else rules.clause) if rules else None
