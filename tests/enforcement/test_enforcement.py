"""The two ladders, from a missed deadline to whatever a person approves next."""

import pytest

from tests.office import ASSOCIATION, DIRECTOR, FINANCE, STAFF, rows
from tests.visitor import Visitor, pdf_text

PARTS = "violation: The fence is down, remedy: Put it up"


@pytest.fixture
def sites(town):
    town.load("""
        permits:
          - {id: e1, site: s1, party: dev, type: erosion}
          - {id: e2, site: s1, party: dev, type: erosion}
          - {id: w1, site: s1, party: dev, type: stormwater}
    """)
    town.record(
        "{type: work, under: a1, duties: [], by: Pat, at: 2026-01-01, findings: [{id: f, text: Mend the berm}]}"
    )
    return town.at("2026-03-02T09:00")


def step(name, under="e1", case="c", at="2026-03-02", more=""):
    which = f"case: {case}, id: {case}-{name}" if name != "notice" else f"id: {case}, {PARTS}"
    return f"{{type: enforcement, under: {under}, step: {name}, {which}, at: {at}, {more}}}"


def about(kind, event, fields, under="e1", at="2026-03-02"):
    return f"{{type: {kind}, under: {under}, event: {event}, at: {at}, {fields}}}"


def proposed(office, day=None):
    (found,) = rows((office.at(f"{day}T09:00") if day else office).status()["cases"], "status", "proposed")
    return found


def letter_of(office, name):
    return pdf_text(office.user(STAFF).open(f"/event?id={name}").press("Make").download(("Notice", "Stop", "Bill")))


def test_a_notice_has_its_four_parts_and_nothing_happens_until_a_person_approves(sites, mail):
    assert "Notice of violation" not in sites.user(STAFF).open("/enforcement").section("Overdue, with no case")
    director = sites.user(DIRECTOR).open("/enforcement").follow("Notice of violation")
    assert set(director.submit(violation="", remedy="", status=422).errors) == {"violation", "remedy"}
    director.open(director.url).submit()
    letter = pdf_text(director.download("The letter"))
    for part in (
        "By certified mail",
        "The violation Mend the berm: this was due January 31, 2026",
        "What you must do Mend the berm.",
        "complete by April 1, 2026",
        "What may follow If it is not, we may: do the work",
    ):
        assert part in letter
    assert proposed(sites, "2026-05-01") == ("proposed", "mailing")  # Its deadline means nothing until it is sent.
    director = sites.user(DIRECTOR).open(director.url).follow("Record the mailing")
    assert "certified mail" in director.submit(at="2026-03-03", status=422).errors["number"]
    director.submit(number="9400 1")
    assert proposed(sites, "2026-04-01") == ("waiting", None)
    assert proposed(sites, "2026-04-02") == ("proposed", "intent")
    sites.at("2026-09-01T09:00").run("tick")
    assert rows(sites.status()["cases"], "step") == ["notice"]
    assert not any("violation" in letter["Subject"].lower() for letter in mail.to(ASSOCIATION))
    sites.record("{type: work, under: a1, duties: [f], by: Sam, at: 2026-09-01}")
    assert proposed(sites) == ("resolved", None)


def test_a_returned_notice_has_to_go_again(sites):
    mailing = lambda status, day: about("mailing", "c", f"status: {status}, number: N-1", "a1", day)  # noqa: E731
    sites.at("2026-05-01T09:00").record(
        step("notice", "a1"), mailing("mailed", "2026-03-03"), mailing("returned", "2026-03-20")
    )
    assert proposed(sites) == ("proposed", "mailing")
    sites.record(mailing("mailed", "2026-03-23"), mailing("received", "2026-03-25"))
    assert rows(sites.status()["cases"], "delivery", "proposed") == [("received", "intent")]


def test_nobody_is_threatened_with_the_other_ladders_penalties(sites):
    sites.record(step("notice", "e1", "c1"), step("notice", "a1", "c2"), step("notice", "w1", "c3"))
    construction, agreement, permit = (letter_of(sites, name) for name in ("c1", "c2", "c3"))
    only_construction = ("565-13", "565-14", "$500.00", "special assessment")
    only_after = ("565-30", "special charge", "legal costs")
    assert all(words in construction and words not in agreement + permit for words in only_construction)
    assert all(words in agreement and words not in construction for words in only_after)
    assert ("suspend the permit" in permit, "permit" in agreement) == (True, False)
    assert "unknown step of construction" in sites.refuses_event(step("suspension", "e1", "c1"))
    assert "unknown step of post-construction" in sites.refuses_event(step("stop_work", "a1", "c2"))


def test_orders_stand_until_they_are_retracted(sites):
    sites.record(step("notice"))
    assert "can only follow a stop-work order" in sites.refuses_event(step("revocation"))
    assert proposed(sites, "2026-03-06") == ("proposed", "stop_work")
    director = sites.user(DIRECTOR).open("/").follow("Stop-work order: Heron Hollow").follow("Stop-work order").submit()
    assert "must stop at once" in pdf_text(director.open("/letters").download("Stop-work order"))
    sites.record(step("revocation", at="2026-03-06"), step("referral", at="2026-03-06"))
    assert "retract that first" in sites.refuses_event(about("case_closed", "c", "reason: Done", at="2026-03-06"))
    for status in ("revoked", "stopped"):
        assert rows(sites.status()["permits"], "status", id="e1") == [status]
        last = [a for a in director.open("/case?id=c").page.select("a") if a.text == "Retract it"][-1]
        director.open(last["href"]).submit(reason="The fence is up.")
    assert rows(sites.status()["permits"], "status", id="e1") == ["recorded"]
    director.follow("Close the case").submit(reason="All is well.")
    assert proposed(sites) == ("closed", None)
    assert "is closed" in sites.refuses_event(step("stop_work", at="2026-03-06"))


@pytest.mark.parametrize(
    ("outcome", "after"),
    [
        ({"outcome": "denied"}, ("proposed", "intent")),
        ({"outcome": "modified", "until": "2026-05-01"}, ("waiting", None)),
        ({"outcome": "granted"}, ("proposed", "case_closed")),
    ],
)
def test_an_appeal_holds_the_ladder_until_it_is_decided(sites, outcome, after):
    sites.record(step("stop_work").replace("case: c, id: c-stop_work", f"id: c, {PARTS}"))
    staff = sites.at("2026-04-01T09:00").user(STAFF).open("/case?id=c").follow("Record an appeal")
    staff.submit(by="Make-Believe Homes LLC", seeks="variance")
    assert proposed(sites) == ("waiting", None)
    staff.follow("Record the outcome").submit(outcome)
    assert proposed(sites) == after


def test_a_second_conviction_under_one_provision_within_a_year_has_the_higher_range(sites):
    def convicted(case, day, provision, amount):
        return step(
            "conviction", "e1" if case == "c" else "e2", case, day, f"provision: {provision}, forfeiture: {amount}"
        )

    sites.at("2027-06-01T09:00").record(step("notice"), step("notice", "e2", "d"))
    assert "$1.00 to $500.00, for a first" in sites.refuses_event(convicted("c", "2026-04-01", "§ 565-9", 501))
    sites.record(convicted("c", "2026-04-01", "§ 565-9", 500))
    assert "$100.00 to $1,000.00, for a repeat" in sites.refuses_event(convicted("d", "2027-04-01", "565-9", 50))
    assert "for a first" in sites.refuses_event(convicted("d", "2027-04-02", "565-9", 900))
    assert "for a first" in sites.refuses_event(convicted("d", "2027-04-01", "565-7", 900))
    sites.record(convicted("d", "2027-04-01", "565-9", 900))


def test_emergency_work_is_billed_with_interest_on_what_is_unpaid(sites):
    owed = "under: a1, portion: maintenance"
    sites.at("2026-06-01T09:00").record(
        "{id: c, type: enforcement, under: a1, step: emergency, violation: The berm is failing, at: 2026-03-02}"
    )
    assert proposed(sites) == ("proposed", "cost")
    bill = "{id: b, type: bill, under: a1, case: c, rate: 7.3, legal_costs: 250, at: 2026-05-01}"
    assert "record the city's cost first" in sites.refuses_event(bill)
    sites.record(
        f"{{id: k, type: cost, {owed}, case: c, amount: 1000, at: 2026-03-02, note: Sandbags}}",
        f"{{type: cost, {owed}, case: c, amount: 2000, at: 2026-04-01}}",
        f"{{type: payment, {owed}, amount: 400, at: 2026-04-02}}",
        bill,
    )
    assert "Bill, May 1, 2026" in sites.user(STAFF).open("/letters").text
    # 600 for 60 days and 2,000 for 30, at 0.02% a day.
    sums = "Sandbags $1,000.00 April 1, 2026: Work $2,000.00 Already paid or recovered -$400.00 "
    assert f"{sums}Interest at 7.3% a year $19.20 Legal costs $250.00 Total $2,869.20" in letter_of(sites, "b")
    assert rows(sites.status()["guarantees"], "withheld") == ["0.00", "2869.20"]
    assert proposed(sites) == ("proposed", "tax_roll")
    assert "has not been billed" in sites.refuses_event(bill.replace("id: b", "id: b2"))
    for name in ("k", "c"):
        assert "rests on it" in sites.refuses_event(f"{{type: void, event: {name}, reason: Oops, at: 2026-06-01}}")
    sites.record(f"{{type: payment, {owed}, amount: 2869.20, at: 2026-06-01}}")
    assert proposed(sites) == ("proposed", "case_closed")


def test_the_construction_ladder_bills_no_legal_costs(sites):
    cost = "{type: cost, under: e1, case: c, portion: construction, amount: 10, at: 2026-03-02}"
    sites.record(*map(step, ("notice", "stop_work", "intent", "city_work")), cost)
    bill = "{type: bill, under: e1, case: c, legal_costs: 5, at: 2026-03-02}"
    assert "legal_costs: cannot be billed under § 565-13E" in sites.refuses_event(bill)


def test_a_ladder_is_the_packs_own(sites):
    sites.set(pack="village-330")
    sites.record(step("notice"))
    assert "unknown step of corrective action" in sites.refuses_event(step("stop_work"))
    assert proposed(sites, "2026-03-10") == ("proposed", "city_work")
    assert "forfeiture" not in letter_of(sites, "c")


def test_the_city_does_not_enforce_against_itself(sites):
    sites.record("{type: transfer, under: w1, to: city, approved_by: Dana, at: 2026-03-01}")
    assert "against itself" in sites.refuses_event(step("notice", "w1"))


def billed_case(name, cost, day, terms=""):
    return (
        step("notice", "a1", name, day),
        step("city_work", "a1", name, day),
        f"{{type: cost, under: a1, case: {name}, portion: maintenance, amount: {cost}, at: {day}}}",
        f"{{id: {name}-bill, type: bill, under: a1, case: {name}, at: 2026-03-02, {terms}}}",
    )


def test_a_paid_case_does_not_answer_for_the_costs_of_another(sites):
    sites.record(*billed_case("c", 1000, "2026-01-06"), *billed_case("d", 9000, "2026-02-06"))
    sites.record("{type: payment, under: a1, portion: maintenance, amount: 1000, at: 2026-03-02}")
    cases = sites.at("2026-05-01T09:00").status()["cases"]
    assert dict(rows(cases, "id", "proposed")) == {"c": "case_closed", "d": "tax_roll"}


def test_a_cost_that_was_paid_is_not_billed_because_a_later_one_is_unpaid(sites):
    *case, bill = billed_case("c", 1000, "2026-01-06", "rate: 12")
    sites.record(*case, "{type: payment, under: a1, portion: maintenance, amount: 1000, at: 2026-01-10}")
    sites.record("{type: cost, under: a1, portion: maintenance, amount: 3000, at: 2026-03-01}")
    assert "has no unpaid cost" in sites.refuses_event(bill)


def test_a_bill_that_falls_on_appeal_takes_its_additions_with_it(sites):
    sites.record(*billed_case("c", 1000, "2026-01-06", "rate: 12, legal_costs: 200"))
    sites.record(about("appeal", "c-bill", "id: x, by: The board", "a1"))
    sites.record(about("decision", "x", "outcome: granted", "a1"))
    assert rows(sites.status()["guarantees"], "withheld", portion="maintenance") == ["1000.00"]
    assert proposed(sites) == ("proposed", "bill")
    staff = sites.user(STAFF)
    assert "Interest and legal costs overturned -$218.08 $1,000.00" in staff.open("/finance/statement").text
    assert "Bill" not in staff.open("/letters").section("To print")


def test_an_order_is_retracted_before_closing_is_proposed(sites):
    sites.record(step("notice"), step("stop_work"), step("revocation"))
    sites.record(about("retraction", "c-revocation", "reason: In error"))
    assert proposed(sites) == ("proposed", "retraction")
    assert "Revocation" not in sites.user(STAFF).open("/letters").section("To print")


def void(event):
    return f"{{type: void, event: {event}, reason: In error, at: 2026-03-02}}"


def to_print(office):
    return office.user(STAFF).open("/letters").section("To print")


def test_work_by_the_city_closes_the_repair_and_its_void_opens_it_again(sites, mail):
    sites.record(step("notice", "a1", more="obligations: ['a1:f']"))
    assert "Notice of violation" in to_print(sites)
    director = sites.user(DIRECTOR).open("/case?id=c").follow("Work by the city").submit()
    assert "Done after the deadline by the city on March 2" in director.follow("Mend the berm").text
    assert "Nothing is waiting" in to_print(sites)
    sites.run("tick")
    assert not any("Mend the berm" in letter.get_body("plain").get_content() for letter in mail.to(ASSOCIATION))
    director.open("/case?id=c").follow("Work by the city").follow("Void").submit(reason="Not done yet")
    assert sites.owed("f", "status") == ["overdue"]
    assert "Notice of violation" in to_print(sites)


def test_work_by_the_city_closes_only_what_it_put_right(sites):
    sites.at("2026-04-02T09:00").user(DIRECTOR).open("/enforcement").follow("Notice of violation").submit()
    (case,) = rows(sites.status()["cases"], "id")
    sites.user(DIRECTOR).open(f"/case?id={case}").follow("Work by the city").submit(leaves_open="a1:f")
    assert (sites.owed("f", "status"), sites.owed("inspect", "status")) == (["overdue"], ["late", "open"])


def test_closing_a_case_asks_about_its_overdue_repair_and_does_not_hide_it(sites):
    sites.record(step("notice", "a1", more="obligations: ['a1:f']"))
    director = sites.user(DIRECTOR).open("/case?id=c").follow("Close the case").submit(reason="Moot", status=422)
    assert "'Mend the berm' is not done, and would still be owed" in director.text
    assert "not all has been put right" in director.confirm().text
    assert "Mend the berm" in director.open("/enforcement").section("Overdue, with no case")


def test_a_case_concerns_only_its_own_partys_money(sites):
    sites.load("guarantees: [{id: b2, under: w1, construction: 5000, maintenance: 5000}]")
    owed = "under: w1, portion: maintenance"
    sites.record(
        f"{{type: cost, {owed}, amount: 2000, at: 2026-01-05}}",
        "{type: transfer, under: w1, to: hoa, approved_by: Dana, at: 2026-02-01}",
        step("notice", "w1"),
        step("city_work", "w1"),
        f"{{type: cost, {owed}, case: c, amount: 1200, at: 2026-03-02}}",
        "{id: b, type: bill, under: w1, case: c, at: 2026-03-02}",
    )
    finance = sites.user(FINANCE).open("/case?id=c")
    assert not any(words in finance.section("Money") for words in ("$2,000", "$3,200", "holds"))
    finance.follow("Record a payment").submit(amount="200")
    assert "Total $1,200.00 Since this bill was drawn up, what is left to pay has fallen to $1,000.00" in letter_of(
        sites, "b"
    )
    finance.follow("Record a payment").submit()
    assert "Bill" not in to_print(sites)
    assert proposed(sites) == proposed(sites, "2026-06-01") == ("proposed", "case_closed")
    assert rows(sites.status()["guarantees"], "withheld", id="b2", portion="maintenance") == ["2000.00"]
    draw = "{type: draw, guarantee: b2, portion: maintenance, amount: 1, case: c, at: 2026-03-02}"
    sites.record("{type: default_notice, guarantee: b2, at: 2026-03-02}")
    assert "does not answer for the party of that case" in sites.refuses_event(draw)


def test_a_draw_from_a_cases_page_pays_that_case(sites):
    sites.record(*billed_case("c", 1000, "2026-01-06"), *billed_case("d", 9000, "2026-02-06"))
    sites.user(DIRECTOR).open("/case?id=d").follow("Give notice of default").submit()
    assert (
        "$0.00 is unpaid in this case" in sites.user(FINANCE).open("/case?id=d").follow("Draw on maint").submit().text
    )
    cases = sites.at("2026-05-01T09:00").status()["cases"]
    assert dict(rows(cases, "id", "proposed")) == {"c": "tax_roll", "d": "case_closed"}


def test_impossible_orders_in_a_case_are_refused(sites):
    *case, bill = billed_case("c", 1000, "2026-02-01")
    sites.record(*case[:2], case[2].replace("02-01", "02-20"), step("intent", "a1", at="2026-02-25"))
    sites.record(about("mailing", "c", "status: mailed, number: N-1", "a1", "2026-02-10"))
    sites.record(about("appeal", "c", "id: x, by: The board", "a1", "2026-02-10"))
    for event, cause in {
        bill.replace("03-02", "02-10"): "before the cost of $1,000.00 that it bills, on February 20",
        step("referral", "a1", at="2026-02-10"): "would count as the latest step",
        step("notice", "a1", "d", "2025-12-01", "obligations: ['a1:f']"): "before 'Mend the berm' became owed",
        about("mailing", "c", "status: received", "a1", "2026-02-05"): "before it was mailed",
        about("decision", "x", "outcome: granted, until: 2026-05-01", "a1"): "the step falls",
        about("decision", "x", "outcome: modified, until: 2026-03-01", "a1"): "before the decision itself",
        about("decision", "x", "outcome: modified, until: 2026-03-02", "a1"): "would take time away",
        about("case_closed", "c", "reason: Done", "a1", "2026-02-10"): "before the notice of intent",
        "{type: payment, under: a1, portion: maintenance, amount: 1, case: cc, at: 2026-03-02}": "unknown case",
    }.items():
        assert cause in sites.refuses_event(event)


def test_a_step_whose_deadline_has_passed_is_asked_about_and_its_letter_is_held_back(sites):
    director = sites.user(DIRECTOR).open("/enforcement").follow("Notice of violation")
    director.submit(at="2026-01-15", remedy="Pack it with clay", status=422)
    assert "Its deadline, February 14, 2026, has passed" in director.text
    director.confirm()
    assert "The letter (PDF)" not in director.text
    assert "Pack it with clay" in director.follow("Notice of violation").text


def test_a_stale_tab_is_told_what_happened_and_keeps_what_was_typed(sites):
    first = sites.user(DIRECTOR).open("/enforcement").follow("Notice of violation")
    second = Visitor(first.http).open(first.url).submit()
    (case,) = rows(sites.status()["cases"], "id")
    assert "A case is already open about 'Mend the berm'" in first.submit(status=422).text
    first.open(f"/case?id={case}").follow("Record an appeal")
    second.follow("Notice of intent")
    sites.record(void(case))
    for tab in (first, second):
        tab.submit({"by": "The board"} if tab is first else {}, note="At length", status=422)
        assert ("has been voided" in tab.text, case in tab.text, tab.entries()["note"]) == (True, False, ["At length"])


def test_a_refused_void_links_to_what_rests_on_it(sites):
    sites.record(*billed_case("c", 1000, "2026-01-06"))
    director = sites.user(DIRECTOR).open("/record?type=void&event=c").submit(reason="In error", status=422)
    assert "The bill of March 2, 2026 rests on it" in director.text
    assert director.page.select_one("main a[href='/event?id=c-bill']")


def test_a_sent_notice_is_outdated_once_it_is_known_that_the_work_had_been_done(sites):
    sites.record(step("notice", "a1", more="obligations: ['a1:f']"))
    letter_of(sites, "c")
    sites.record(about("mailing", "c", "status: mailed, number: N-1", "a1"))
    sites.record("{type: work, under: a1, duties: [f], by: Sam, at: 2026-01-20}")
    assert "had already been done" in sites.user(STAFF).open("/case?id=c").follow("Its letter is outdated").text


def test_after_a_won_appeal_the_bill_is_neither_printed_nor_proposed_for_the_tax_roll(sites):
    sites.record(*billed_case("c", 1000, "2026-01-06"), about("appeal", "c", "id: x, by: The board", "a1"))
    assert "Bill" in to_print(sites)
    sites.record(about("decision", "x", "outcome: granted", "a1"))
    assert "Bill" not in to_print(sites)
    assert proposed(sites, "2026-06-01") == ("proposed", "case_closed")
    assert "$1,000.00 is still on the books" in sites.user(STAFF).open("/case?id=c").text
