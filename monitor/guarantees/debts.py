"""What the city has spent on one party's behalf under one agreement or permit, and what it has got back."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal

from monitor.model.calendar import Calendar
from monitor.model.events.enforcement import Bill
from monitor.model.events.money import Cost
from monitor.model.fields import PORTIONS, Portion


@dataclass(frozen=True)
class Billed:
    """The arithmetic of one bill, in cents."""

    costs: list[Cost]
    credited: int
    """What had already been recovered of them."""
    interest: int
    legal_costs: int

    @property
    def added(self) -> int:
        return self.interest + self.legal_costs

    @property
    def total(self) -> int:
        return sum(cost.amount for cost in self.costs) - self.credited + self.added


@dataclass
class Debts:
    paid: Counter[Portion] = field(default_factory=Counter)
    charged: Counter[Portion] = field(default_factory=Counter)
    drawn: Counter[Portion] = field(default_factory=Counter)
    refunded: Counter[Portion] = field(default_factory=Counter)
    unbilled: list[Cost] = field(default_factory=list)
    """Those of enforcement cases."""
    bills: dict[str, Billed] = field(default_factory=dict)
    overturned: set[str] = field(default_factory=set)
    """Bills that fell on appeal."""
    spent: list[Cost] = field(default_factory=list)
    """Each cost, and what each bill added as a cost under the bill's id."""
    settled: dict[str, Counter[str]] = field(default_factory=dict)
    """What each payment, charge or draw went to, both by id."""

    @property
    def costs(self) -> Counter[Portion]:
        return Counter({one: sum(cost.amount for cost in self.spent if cost.portion == one) for one in PORTIONS})

    @property
    def recovered(self) -> Counter[Portion]:
        return Counter(
            {one: self.paid[one] + self.charged[one] + self.drawn[one] - self.refunded[one] for one in PORTIONS}
        )

    def net(self, portion: Portion) -> int:
        """Below zero if more was recovered than spent."""
        return self.costs[portion] - self.recovered[portion]

    @property
    def unpaid(self) -> int:
        return max(0, sum(map(self.net, PORTIONS)))

    @property
    def refundable(self) -> int:
        return max(0, -sum(map(self.net, PORTIONS)))

    def refundable_from(self, portion: Portion) -> int:
        return min(self.refundable, max(0, -self.net(portion)))

    def oldest_first(self, calendar: Calendar) -> list[Cost]:
        return sorted(self.spent, key=lambda cost: calendar.day(cost.at))

    def unpaid_parts(self, calendar: Calendar) -> dict[str, int]:
        """Of each cost, by its id. What was recovered for none is set against the oldest, in its own portion first."""
        costs = self.oldest_first(calendar)
        settled = sum(self.settled.values(), Counter[str]())
        parts = {cost.entry_id: cost.amount - settled[cost.entry_id] for cost in costs}
        for portion in PORTIONS:
            _lower(parts, [cost.entry_id for cost in costs if cost.portion == portion], self.net(portion))
        _lower(parts, list(parts), self.unpaid)
        return parts

    def unpaid_in(self, case: str, calendar: Calendar) -> int:
        parts = self.unpaid_parts(calendar)
        return sum(parts[cost.entry_id] for cost in self.spent if cost.case == case)

    def to_bill(self, bill: Bill, calendar: Calendar) -> Billed:
        """What was recovered bears no interest."""
        costs = sorted((cost for cost in self.unbilled if cost.case == bill.case), key=lambda c: calendar.start(c.at))
        parts = self.unpaid_parts(calendar)
        day = calendar.day(bill.at)
        dollar_days = sum(parts[cost.entry_id] * max(0, (day - calendar.day(cost.at)).days) for cost in costs)
        interest = int((dollar_days * bill.rate / 36500).quantize(Decimal(1), ROUND_HALF_UP))
        return Billed(costs, sum(cost.amount - parts[cost.entry_id] for cost in costs), interest, bill.legal_costs)

    def post_cost(self, cost: Cost) -> None:
        self.spent.append(cost)
        if cost.case:
            self.unbilled.append(cost)

    def settle(self, recovery: str, portion: Portion, cents: int, case: str | None, calendar: Calendar) -> None:
        """Notes which costs it pays, so that an older invoice that comes late does not take it."""
        parts = self.unpaid_parts(calendar)
        for cost in self.oldest_first(calendar):
            part = min(cents, parts[cost.entry_id])
            if part and cost.portion == portion and case in (None, cost.case):
                self.settled.setdefault(recovery, Counter())[cost.entry_id] += part
                cents -= part

    def take_off_roll(self, charge: str, case: str) -> int:
        """Returns how much of the charge was for the case, which is now unpaid again."""
        settled = self.settled.get(charge, Counter())
        cents = 0
        for cost in self.spent:
            part = settled.pop(cost.entry_id, 0) if cost.case == case else 0
            self.charged[cost.portion] -= part
            cents += part
        return cents

    def post_bill(self, bill: Bill, calendar: Calendar) -> None:
        billed = self.to_bill(bill, calendar)
        self.bills[bill.entry_id] = billed
        portion = billed.costs[-1].portion if billed.costs else "maintenance"
        added = billed.added
        self.post_cost(
            Cost.model_construct(id=bill.entry_id, at=bill.at, case=bill.case, portion=portion, amount=added)
        )
        self.unbilled = [cost for cost in self.unbilled if cost.case != bill.case]

    def overturn(self, bill: str) -> None:
        """What it added falls away. The costs themselves stand, and can be billed again."""
        if bill not in self.overturned:
            self.spent = [cost for cost in self.spent if cost.entry_id != bill]
            self.unbilled += self.bills[bill].costs
            self.overturned.add(bill)


def _lower(parts: dict[str, int], cost_ids: list[str], total: int) -> None:
    """Takes from the first of these parts, until they come to no more than `total`."""
    excess = sum(parts[cost_id] for cost_id in cost_ids) - total
    for cost_id in cost_ids:
        taken = max(0, min(excess, parts[cost_id]))
        parts[cost_id] -= taken
        excess -= taken


class AllDebts(Debts):
    """Every party's, to be read. One party's surplus pays nothing of another's debt."""

    def __init__(self, accounts: Iterable[Debts]) -> None:
        super().__init__()
        self._accounts = list(accounts)
        for one in self._accounts:
            self.paid.update(one.paid)
            self.charged.update(one.charged)
            self.drawn.update(one.drawn)
            self.refunded.update(one.refunded)
            self.unbilled += one.unbilled
            self.bills |= one.bills
            self.overturned |= one.overturned
            self.spent += one.spent

    @property
    def unpaid(self) -> int:
        return sum(one.unpaid for one in self._accounts)

    @property
    def refundable(self) -> int:
        return sum(one.refundable for one in self._accounts)

    def refundable_from(self, portion: Portion) -> int:
        return sum(one.refundable_from(portion) for one in self._accounts)

    def unpaid_parts(self, calendar: Calendar) -> dict[str, int]:
        return {cost_id: part for one in self._accounts for cost_id, part in one.unpaid_parts(calendar).items()}
