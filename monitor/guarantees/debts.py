"""What the city has spent under one agreement or permit, and what it has got back."""

from collections import Counter
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal

from monitor.model.calendar import Calendar
from monitor.model.case_events import Bill
from monitor.model.fields import PORTIONS, Portion
from monitor.model.money_events import Cost


@dataclass(frozen=True)
class Billed:
    """The arithmetic of one bill, in cents."""

    costs: list[Cost]
    credited: int
    """What had already been recovered of them."""
    interest: int
    legal_costs: int

    @property
    def total(self) -> int:
        return sum(cost.amount for cost in self.costs) - self.credited + self.interest + self.legal_costs


@dataclass
class Debts:
    costs: Counter[Portion] = field(default_factory=Counter)
    """Billed interest and legal costs included."""
    paid: Counter[Portion] = field(default_factory=Counter)
    charged: Counter[Portion] = field(default_factory=Counter)
    drawn: Counter[Portion] = field(default_factory=Counter)
    refunded: Counter[Portion] = field(default_factory=Counter)
    unbilled: list[Cost] = field(default_factory=list)
    """Those of enforcement cases."""
    bills: dict[str, Billed] = field(default_factory=dict)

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

    def to_bill(self, bill: Bill, calendar: Calendar) -> Billed:
        """What was recovered is set against the oldest costs, and bears no interest."""
        costs = sorted((cost for cost in self.unbilled if cost.case == bill.case), key=lambda c: calendar.start(c.at))
        left, dollar_days = self.unpaid, 0
        for cost in reversed(costs):
            share = min(left, cost.amount)
            left -= share
            dollar_days += share * max(0, (calendar.day(bill.at) - calendar.day(cost.at)).days)
        interest = int((dollar_days * bill.rate / 36500).quantize(Decimal(1), ROUND_HALF_UP))
        return Billed(costs, sum(cost.amount for cost in costs) - (self.unpaid - left), interest, bill.legal_costs)

    def post_bill(self, bill: Bill, calendar: Calendar) -> None:
        self.bills[bill.name] = billed = self.to_bill(bill, calendar)
        self.unbilled = [cost for cost in self.unbilled if cost.case != bill.case]
        self.costs[billed.costs[-1].portion if billed.costs else "maintenance"] += billed.interest + billed.legal_costs
