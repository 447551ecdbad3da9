"""A debt belongs to one party, and no other's money goes to it."""

import pytest

from tests.money.test_guarantees import AS_BUILT, money
from tests.office import DIRECTOR, FINANCE, STAFF, rows

DEVELOPER, ASSOCIATION = "Make-Believe Homes LLC", "Heron Hollow HOA"
CASE = "{id: c, type: enforcement, under: a2, step: emergency, violation: The berm is failing, at: 2026-04-01}"


def cost(amount, day, more="portion: maintenance"):
    return f"{{id: cost-{amount}, type: cost, under: a2, amount: {amount}, at: 2026-{day}, {more}}}"


def void(event):
    return f"{{type: void, event: {event}, reason: Wrong pond, at: 2026-07-01}}"


def unpaid(town):
    return rows(town.status()["accounts"], "unpaid_by", under="a2")[0]


@pytest.fixture
def handed_over(town):
    """The developer owes $2,000 from before the transfer, and the association is billed $1,200 after it."""
    town.load("""
        sites: [{id: s2, name: Otter Run, parcels: ["01", "02"]}]
        agreements: [{id: a2, site: s2, party: dev, effective: 2025-12-31, duties: []}]
        guarantees: [{id: b2, under: a2, instrument: cash, maintenance: 8000, posted_on: 2026-01-01}]
    """)
    town.at("2026-07-01T09:00").record(
        cost(2000, "02-01"),
        "{id: handover, type: transfer, under: a2, to: hoa, approved_by: Dana, at: 2026-03-01}",
        CASE,
        cost(1200, "04-02", "portion: maintenance, case: c"),
        "{id: bill, type: bill, under: a2, case: c, at: 2026-04-03}",
    )
    return town


def test_a_payment_on_a_cases_page_goes_to_that_case(handed_over):
    clerk = handed_over.user(FINANCE).open("/case?id=c").follow("Record a payment")
    assert "more than the $1,200.00 still owed in this case" in clerk.submit(amount="1300", status=422).errors["amount"]
    clerk.submit(amount="1200")
    assert unpaid(handed_over) == {"dev": "2000.00"}
    assert rows(handed_over.status()["cases"], "proposed") == ["case_closed"]
    assert rows(handed_over.status()["guarantees"], "releasable", id="b2") == ["6000.00"]
    statement = clerk.open("/finance/statement").text
    assert f"Owed under a2 by {ASSOCIATION} Otter Run Payment -$1,200.00 $0.00" in statement


def test_with_two_debtors_the_form_asks_who_paid_and_a_void_moves_nobodys_money(handed_over):
    clerk = handed_over.user(FINANCE).open("/record?type=payment&under=a2")
    assert f"{DEVELOPER} ($2,000.00) {ASSOCIATION} ($1,200.00)" in clerk.text
    assert "party" in clerk.submit(portion="maintenance", amount="2000", status=422).errors
    assert f"For {DEVELOPER}" in clerk.submit(party="dev").text
    handed_over.record(void("cost-2000"))
    assert unpaid(handed_over) == {"hoa": "1200.00"}
    assert "$2,000.00 refundable" in clerk.open("/finance").section("Unpaid costs")


def test_a_payment_from_an_old_tab_does_not_go_to_the_only_party_that_still_owes(handed_over):
    clerk = handed_over.user(FINANCE).open("/record?type=payment&under=a2")
    handed_over.record(void("cost-2000"))
    clerk.submit(party="dev", portion="maintenance", amount="500", status=422)
    assert "more than the $0.00 that this party still owes" in clerk.errors["amount"]
    clerk.submit(status=422)
    assert unpaid(handed_over) == {"hoa": "1200.00"}


def test_the_developers_guarantee_is_not_drawn_for_the_association(handed_over):
    handed_over.record("{type: default_notice, guarantee: b2, at: 2026-05-01}")
    clerk = handed_over.user(FINANCE).open("/guarantee?id=b2")
    assert f"Answers for {DEVELOPER}" in clerk.text
    assert "b2 does not answer" in clerk.follow("Draw on").submit(amount="3200", status=422).errors["amount"]


def test_the_parcels_are_not_charged_for_the_developer_unasked(handed_over):
    clerk = handed_over.user(FINANCE).open("/record?type=tax_roll&under=a2&party=dev")
    assert "the parcels' owners would pay it" in clerk.submit(status=422).text


def test_a_transfer_that_is_voided_takes_its_debts_back(handed_over):
    handed_over.record(void("handover"))
    assert unpaid(handed_over) == {"dev": "3200.00"}


def test_one_cheque_settles_a_bill_that_spans_both_portions(handed_over):
    handed_over.record(
        cost(300, "05-01", "portion: construction, case: c"), "{type: bill, under: a2, case: c, at: 2026-05-02}"
    )
    clerk = handed_over.user(FINANCE).open("/case?id=c").follow("Record a payment")
    assert clerk.entries()["amount"] == ["1500.00"]
    clerk.submit()
    assert unpaid(handed_over) == {"dev": "2000.00"}


def test_a_charge_keeps_its_cost_from_being_voided_and_falls_with_an_appeal(handed_over):
    handed_over.user(FINANCE).open("/case?id=c").follow("Put it on the tax roll").submit()
    staff = handed_over.user(DIRECTOR)
    for name in ("cost-1200", "bill"):
        staff.open(f"/record?type=void&event={name}").submit(reason="Wrong pond", status=422)
        assert "tax-roll charge of $1,200.00 on July 1, 2026 rests on it" in staff.text
        link = staff.page.select_one("#errors a[href^='/event']")["href"]
        assert "Put on the tax roll" in staff.open(link).text
    handed_over.record(
        "{id: x, type: appeal, under: a2, event: bill, by: The board, at: 2026-07-01}",
        "{id: won, type: decision, under: a2, event: x, outcome: granted, at: 2026-07-01}",
    )
    assert handed_over.status()["charges"] == []
    assert "01 Jul 1 Otter Run $600.00" in staff.open("/finance/tax-roll").section("Taken off").replace(", 2026", "")
    assert "Taken off the tax roll $1,200.00 $1,200.00" in staff.open("/finance/statement").text
    handed_over.record(void("won"))
    assert rows(handed_over.status()["charges"], "amount") == ["600.00", "600.00"]


def test_two_tabs_cannot_approve_the_same_money_and_an_approval_falls_with_its_as_builts(town):
    town.record(money("cost", "94000"), AS_BUILT)
    director = town.user(DIRECTOR).open("/finance").follow("Approve a release")
    other_tab = type(director)(director.http).open(director.url)
    director.submit()
    assert "$6,000.00 is approved already" in other_tab.submit(status=422).errors["amount"]
    town.record(void("drawings").replace("07-01", "01-01"), AS_BUILT.replace("drawings", "again"))
    assert rows(town.status()["guarantees"], "releasable", "approved")[0] == ("6000.00", "0.00")
    assert "that the Director has approved" in town.refuses_event(money("release", "6000"))


def test_nobody_owes_what_the_city_spends_on_its_own_plan(town):
    town.load("agreements: [{id: a2, site: s1, party: city, effective: 2025-12-31, duties: []}]")
    staff = town.user(STAFF).open("/agreement?id=a2").follow("Record a city cost")
    assert "nobody will owe" in staff.text
    staff.submit(portion="maintenance", amount="900")
    assert "spent $900.00 on what it looks after itself" in staff.open("/agreement?id=a2").text
    assert "Nothing is owed either way" in staff.open("/finance").text
    assert rows(town.status()["accounts"], "costs", "own_costs", "unpaid") == [("900.00", "900.00", "0.00")]


def test_a_debt_passes_to_the_live_guarantee_on_the_day_that_the_first_lapses(town):
    town.load("""
        guarantees:
          - {id: b1, under: a1, construction: 100, maintenance: 0, expires: 2026-02-01}
          - {id: b2, under: a1, construction: 100}
    """)
    town.record(money("cost", "100"), AS_BUILT)
    assert "b2, construction" in town.user(FINANCE).open("/").text
    town.at("2026-02-02T00:01").run("tick")
    today = town.user(FINANCE).open("/").text
    assert ("b1, construction" in today, "b2, construction" in today) == (True, False)
