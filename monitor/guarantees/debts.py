"""What the city has spent under one agreement or permit, and what it has got back."""

from collections import Counter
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

    @property
    def costs(self) -> Counter[Portion]:
        return Counter({one: sum(cost.amount for cost in self.spent if cost.portion == one) for one in PORTIONS})

    def net(self, portion: Portion) -> int:
        """Below zero if more was recovered than spent."""
        recovered = self.paid[portion] + self.charged[portion] + self.drawn[portion] - self.refunded[portion]
        return self.costs[portion] - recovered

    @property
    def unpaid(self) -> int:
        return max(0, sum(map(self.net, PORTIONS)))

    @property
    def refundable(self) -> int:
        return max(0, -sum(map(self.net, PORTIONS)))

    def refundable_from(self, portion: Portion) -> int:
        return min(self.refundable, max(0, -self.net(portion)))

    def unpaid_parts(self, calendar: Calendar) -> dict[str, int]:
        """Of each cost, by its id. What was recovered is set against the oldest."""
        left = self.unpaid
        parts = {}
        newest_first = self.spent[::-1]
        for cost in sorted(newest_first, key=lambda cost: calendar.day(cost.at), reverse=True):
            parts[cost.entry_id] = min(left, cost.amount)
            left -= parts[cost.entry_id]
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
