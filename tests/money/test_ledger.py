"""The whole ledger: every kind of entry, in any order, from two clerks at once."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from decimal import Decimal
from threading import Barrier

import pytest
from hypothesis import settings
from hypothesis import strategies as some
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from monitor.actions.records.events import record_event
from monitor.actions.town import Town
from monitor.cli.common import live_town
from monitor.guarantees.ledger import Ledger
from monitor.model.errors import BadInput
from monitor.reports.money import finance
from monitor.store.database import Database
from monitor.store.records import histories
from tests.money.test_guarantees import AS_BUILT, TRANSFER, money
from tests.obligations.test_invariants import SCHEDULES, START, Trial
from tests.office import DIRECTOR, FINANCE, rows

NOTICE = "{id: notice, type: default_notice, guarantee: b1, at: 2026-01-01}"
PORTION, GUARANTEE = some.sampled_from(["construction", "maintenance"]), some.sampled_from(["b1", "b2"])
DAYS_AGO = some.integers(0, 3)
SHARE = some.sampled_from([0.3, 1, 1, 1, "over"])
"""Of the most that the ledger says is allowed."""


class Books(RuleBasedStateMachine):
    """Keeps its own list of the entries that stand, and checks the product's figures against it."""

    def __init__(self):
        super().__init__()
        posted = {"under": "a1", "construction": "100.01", "maintenance": "50.00"}
        site = {"id": "s1", "parcels": ["1", "2", "3"]}
        self.trial = Trial(SCHEDULES[:1], guarantees=[posted | {"id": "b1"}, posted | {"id": "b2"}], sites=[site])
        self.standing, self.count, self.allowance = {}, 0, 0
        """`allowance`: estimates, and costs voided after they were recovered. Only these may leave a surplus."""

    def ledger(self):
        with self.trial.town.view() as session:
            return Ledger.of(histories.one(session.db, session.rules, "a1"))

    def record(self, kind, days_ago=0, **fields):
        self.count += 1
        given = {"id": f"e{self.count}", "type": kind, "at": START - timedelta(days=days_ago)} | fields
        try:
            record_event(self.trial.town, given, "a test")
        except BadInput:
            return False
        self.standing |= {} if kind == "void" else {given["id"]: given}
        return True

    def take(self, kind, most, share, days_ago, **fields):
        cents = most + 1 if share == "over" else max(int(most * share), 1)
        is_taken = self.record(kind, days_ago, amount=Decimal(cents) / 100, **fields)
        assert not (is_taken and cents > most)
        return is_taken

    def total(self, *kinds, **wanted):
        return sum(amount for kind in kinds for amount in rows(self.standing.values(), "amount", type=kind, **wanted))

    @initialize(cents=some.integers(1, 30_000))
    def default(self, cents):
        for name in ("b1", "b2"):
            self.record("default_notice", 3, guarantee=name)
        self.cost("construction", cents, 0)

    @rule(portion=PORTION, cents=some.integers(1, 15_000), days_ago=DAYS_AGO)
    def cost(self, portion, cents, days_ago):
        assert self.record("cost", days_ago, under="a1", portion=portion, amount=Decimal(cents) / 100)

    @rule(kind=some.sampled_from(["as_built", "transfer", "stage", "replacement"]), name=GUARANTEE, days_ago=DAYS_AGO)
    def milestone(self, kind, name, days_ago):
        fields = {
            "as_built": {"under": "a1", "engineer": "Alex", "license": "E-0"},
            "transfer": {"under": "a1", "to": "dev", "approved_by": "Dana"},
            "stage": {"guarantee": name, "percent": 20 + 25 * days_ago, "retainage": "12.5"},
            "replacement": {"guarantee": name, "to": "b2"},
        }
        self.record(kind, days_ago, **fields[kind])

    @rule(name=GUARANTEE, portion=PORTION, share=SHARE, days_ago=DAYS_AGO)
    def release(self, name, portion, share, days_ago):
        for kind in ("approval", "release"):
            self.take(
                kind, self.ledger().balance(name, portion).releasable, share, days_ago, guarantee=name, portion=portion
            )

    @rule(name=GUARANTEE, portion=PORTION, share=SHARE, days_ago=DAYS_AGO, estimate=some.sampled_from([0, 0, 0, 20]))
    def draw(self, name, portion, share, days_ago, estimate):
        ledger = self.ledger()
        most = min(ledger.owed(portion) + 100 * estimate, ledger.held(name, portion))
        self.allowance += estimate * self.take(
            "draw", most, share, days_ago, guarantee=name, portion=portion, estimate=estimate
        )

    @rule(kind=some.sampled_from(["payment", "tax_roll", "refund"]), portion=PORTION, share=SHARE, days_ago=DAYS_AGO)
    def settle(self, kind, portion, share, days_ago):
        ledger = self.ledger()
        most = ledger.debts.refundable if kind == "refund" else ledger.owed(portion)
        self.take(kind, most, share, days_ago, under="a1", portion=portion)

    @rule(place=some.integers(0, 50))
    def void(self, place):
        name = [*self.standing, "none"][place % (len(self.standing) + 1)]
        if self.record("void", event=name, reason="Wrong"):
            voided = self.standing.pop(name)
            self.allowance += voided["amount"] if voided["type"] in ("cost", "refund") else 0

    @invariant()
    def every_cent_is_in_one_place(self):
        with self.trial.town.view() as session:
            found = finance.ledgers(session)
        ledger, replaced = found["a1"], rows(self.standing.values(), "guarantee", type="replacement")
        stated = Counter()
        for line in finance.statement(found):
            stated[line.guarantee, line.portion] += line.change
        for one in ledger.balances():
            own = {"guarantee": one.guarantee.id, "portion": one.portion}
            assert one.posted == one.held + one.released + one.drawn
            assert 0 <= one.releasable <= one.held - one.withheld <= one.held == stated[one.guarantee.id, one.portion]
            assert one.drawn == 100 * self.total("draw", **own)
            assert one.released == 100 * self.total("release", **own) or one.guarantee.id in replaced
            assert self.total("release", **own) <= self.total("approval", **own)
        assert sum(Decimal(row["amount"]) for row in finance.charge_rows(found)) == self.total("tax_roll")

    @invariant()
    def nothing_is_recovered_twice(self):
        surplus = self.total("payment", "tax_roll", "draw") - self.total("refund") - self.total("cost")
        assert surplus <= self.allowance
        debts = self.ledger().debts
        assert debts.refundable - debts.unpaid == 100 * surplus


TestBooks = pytest.mark.thorough(Books.TestCase)
TestBooks.settings = settings(max_examples=25, stateful_step_count=25)


@pytest.mark.parametrize("kind", ["release", "draw"])
def test_clerks_acting_at_once_cannot_take_the_same_money(town, kind):
    town.record(money("cost", "40000"), AS_BUILT, money("approval", "60000"), NOTICE)
    clerks, together = [Town(Database(live_town().database.url), live_town().rules) for _ in range(4)], Barrier(4)

    def take(number):
        event = {"id": f"mine-{number}", "type": kind, "guarantee": "b1", "portion": "construction", "at": "2026-01-01"}
        together.wait()
        try:
            return record_event(clerks[number], event | {"amount": "40000"}, f"clerk {number}").is_new
        except BadInput:
            return False
        finally:
            clerks[number].database.close()

    assert sum(ThreadPoolExecutor(4).map(take, range(4))) == 1
    assert rows(town.status()["guarantees"], "held")[0] == "60000.00"


def test_an_overrun_drawn_from_maintenance_cannot_be_recovered_again_through_construction(town):
    payment = "{type: payment, under: a1, portion: construction, amount: '1200', at: 2026-01-01}"
    town.record(money("cost", "101200"), NOTICE, money("draw", "1200", "maintenance"), payment)
    assert "more than the $98,800.00 that is owed" in town.refuses_event(money("draw", "100000"))
    town.record(money("draw", "98800"))
    assert rows(town.status()["accounts"], "unpaid", "refundable") == [("0.00", "0.00")]


def test_a_stage_with_retainage_is_allowed_by_the_director(town):
    director = town.user(DIRECTOR).open("/guarantee?id=b1").follow("Allow a stage")
    assert "more than 100" in director.submit(percent="120", status=422).errors["percent"]
    director.submit(percent="50%", retainage="12.5")
    assert "A stage of 50%, less 12.5% retainage, was allowed" in director.open("/finance").text
    assert rows(town.status()["guarantees"], "releasable") == ["43750.00", "0.00"]
    town.record(money("approval", "43750"), money("release", "43750"), AS_BUILT)
    assert rows(town.status()["guarantees"], "releasable") == ["56250.00", "0.00"]


def test_what_a_draw_never_spends_is_refundable(town):
    clerk = town.user(FINANCE).open("/guarantee?id=b1").follow("Draw on construction")
    assert "no written notice of default" in clerk.submit(amount="9000", estimate="9000", status=422).text
    town.user(DIRECTOR).open("/guarantee?id=b1").follow("Give notice of default").submit(note="The pond is not dug.")
    assert "allows until January 15, 2026" in clerk.open(clerk.url).text
    clerk.submit(amount="9000", estimate="9000")
    town.record(money("cost", "7500"))
    assert rows(town.status()["guarantees"], "drawn", "held", "refundable")[0] == ("9000.00", "91000.00", "1500.00")
    clerk.open("/finance").follow("Record a refund")
    assert "more than the $1,500.00" in clerk.submit(amount="1500.01", status=422).errors["amount"]
    clerk.submit(amount="1500")
    assert "Nothing is owed either way" in clerk.open("/finance").text


def test_a_draw_keeps_its_notice_and_its_cost_from_being_voided(town):
    town.record(NOTICE, money("cost", "10").replace("{", "{id: bill, "), money("draw", "10"))
    for name in ("notice", "bill"):
        assert "draw of $10.00 on January 1, 2026 rests on it" in town.refuses_event(
            f"{{type: void, event: {name}, reason: Oops, at: 2026-01-01}}"
        )


def test_one_instrument_replaces_another_and_keeps_its_place(town):
    town.record(TRANSFER)
    new = "{{id: {}, under: a1, construction: 100000, maintenance: {}, posted_on: 2026-02-01}}"
    town.at("2026-02-01T09:00").load(f"guarantees: [{new.format('small', 100)}, {new.format('b2', 20000)}]")
    director = town.user(DIRECTOR).open("/guarantee?id=b1").follow("Replace it")
    assert "small holds $100.00 for maintenance" in director.submit(to="small", status=422).errors["to"]
    director.submit(to="b2")
    found = town.status()["guarantees"]
    assert rows(found, "held", id="b1") == ["0.00", "0.00"]
    assert rows(found, "releasable", id="b2") == ["0.00", "20000.00"]  # The transfer came before it was posted.


def test_an_opening_balance_needs_no_approval_and_pays_for_no_new_cost(town):
    clerk = town.user(FINANCE).open("/guarantee?id=b1").follow("Opening balance")
    assert "released" in clerk.submit(portion="construction", released="99000", drawn="5000", status=422).errors
    clerk.submit(released="60000")
    town.record(money("cost", "1000"), AS_BUILT)
    assert rows(town.status()["guarantees"], "held", "releasable", "refundable")[0] == ("35000.00", "34000.00", "0.00")
    again = "{type: opening_balance, guarantee: b1, portion: construction, released: 1, at: 2026-01-01}"
    assert "cannot change" in town.refuses_event(again)
