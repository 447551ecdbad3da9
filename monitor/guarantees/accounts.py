"""An account for each party under one agreement or permit, and which of them each entry belongs to."""

from collections import Counter, defaultdict

from monitor.guarantees.debts import Debts
from monitor.guarantees.parties import Parties
from monitor.model.events.enforcement import Appeal, Bill, Decision, Step
from monitor.model.events.money import Cost, Draw, Payment, Recovery, Refund, TaxRoll
from monitor.model.fields import PORTIONS, Portion
from monitor.model.records.history import History
from monitor.model.records.parties import CITY


class Accounts:
    def __init__(self, history: History) -> None:
        self.parties = Parties(history)
        self.calendar = history.calendar
        self.of_party: dict[str, Debts] = defaultdict(Debts)
        self.own_costs: list[Cost] = []
        """What the city spent on what it is itself responsible for. Nobody owes that."""
        self.taken_off_roll: Counter[str] = Counter()
        """By charge: the part that fell with an appeal."""
        self._charges: list[str] = []
        self._steps: dict[str, Step] = {}
        """By their own ids, and by those of their appeals."""

    def of(self, party: str) -> Debts:
        return self.of_party.get(party) or Debts()

    @property
    def in_use(self) -> dict[str, Debts]:
        return {
            party: debts
            for party, debts in self.of_party.items()
            if debts.costs.total() or debts.recovered.total() or debts.refunded.total()
        }

    @property
    def own_total(self) -> int:
        return sum(cost.amount for cost in self.own_costs)

    def named_by(self, recovery: Recovery) -> str | None:
        """A name that means nothing here any more, as after a wrong owner was put right, is no name."""
        party = self.parties.of_case.get(recovery.case or "", recovery.party)
        return party if party in self.parties.every else None

    def unpaid_by_portion(self, party: str, case: str | None) -> Counter[Portion]:
        debts = self.of(party)
        parts = debts.unpaid_parts(self.calendar)
        found: Counter[Portion] = Counter()
        for cost in debts.spent:
            found[cost.portion] += parts[cost.entry_id] if case in (None, cost.case) else 0
        return found

    def oldest_debts(self, portion: Portion, cents: int) -> Counter[str]:
        """How much of that sum each party's debts in the portion take."""
        unpaid = [
            (self.calendar.start(cost.at), party, parts[cost.entry_id])
            for party, debts in self.of_party.items()
            for parts in [debts.unpaid_parts(self.calendar)]
            for cost in debts.spent
            if cost.portion == portion
        ]
        shares: Counter[str] = Counter()
        for _, party, part in sorted(unpaid, key=lambda debt: debt[0]):
            shares[party] += min(part, cents - shares.total())
        return +shares

    def refunded_party(self, refund: Refund) -> str:
        if refund.party in self.parties.every:
            return refund.party
        in_credit = (party for party, debts in self.of_party.items() if debts.refundable_from(refund.portion))
        return next(in_credit, self.parties.responsible(self.calendar.day(refund.at)))

    def charges_for(self, cost_ids: set[str]) -> list[str]:
        """The tax-roll charges that went to any of these costs."""
        return [
            charge
            for charge in self._charges
            if any(cost_ids & debts.settled.get(charge, {}).keys() for debts in self.of_party.values())
        ]

    def post_cost(self, cost: Cost) -> None:
        party = self.parties.debtor(cost)
        if party == CITY and CITY not in self.parties.secured.values():
            self.own_costs.append(cost)
        else:
            self.of_party[party].post_cost(cost)

    def post_recovery(self, event: Payment | TaxRoll | Draw, party: str, cents: int, most_for_other: int) -> None:
        """It pays its own portion's costs, then up to `most_for_other` of the other's. The rest is a surplus."""
        debts = self.of_party[party]
        case = None if isinstance(event, Draw) else event.case
        own = self.unpaid_by_portion(party, case)[event.portion] if case else max(0, debts.net(event.portion))
        for_other = max(0, min(cents - own, most_for_other))
        recovered = {"payment": debts.paid, "tax_roll": debts.charged, "draw": debts.drawn}[event.type]
        for portion in PORTIONS:
            part = cents - for_other if portion == event.portion else for_other
            if part:
                debts.settle(event.entry_id, portion, part, event.case, self.calendar)
                recovered[portion] += part
        if isinstance(event, TaxRoll) and event.entry_id not in self._charges:
            self._charges.append(event.entry_id)

    def post_refund(self, refund: Refund) -> None:
        self.of_party[self.refunded_party(refund)].refunded[refund.portion] += refund.amount

    def post_step(self, step: Step) -> None:
        self._steps[step.entry_id] = step
        if isinstance(step, Bill):
            self._of_case(step.case).post_bill(step, self.calendar)

    def post_appeal(self, appeal: Appeal) -> None:
        if appeal.event in self._steps:
            self._steps[appeal.entry_id] = self._steps[appeal.event]

    def post_decision(self, decision: Decision) -> None:
        """A won appeal takes its case's costs off the tax roll. They are still owed, until they are voided."""
        step = self._steps.get(decision.event)
        if not step or decision.outcome != "granted":
            return
        case = step.case or step.entry_id
        debts = self._of_case(case)
        for charge in self._charges:
            self.taken_off_roll[charge] += debts.take_off_roll(charge, case)
        if isinstance(step, Bill):
            debts.overturn(step.entry_id)

    def _of_case(self, case: str) -> Debts:
        return self.of_party[self.parties.of_case[case]]
