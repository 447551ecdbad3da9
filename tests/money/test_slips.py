"""Dates and orders that cannot be, or that are more likely a slip."""

import pytest

from tests.money.test_guarantees import AS_BUILT, money
from tests.office import DIRECTOR, FINANCE, rows


@pytest.fixture
def posted(town):
    town.load("""
        sites: [{id: s1, parcels: [a, b]}]
        guarantees: [{id: b1, under: a1, construction: 1000, posted_on: 2026-01-01, expires: 2026-06-01}]
    """)
    return town.at("2026-03-02T09:00")


def test_nothing_happens_to_a_guarantee_before_it_is_posted(posted):
    posted.record(AS_BUILT, money("approval", "1000"))
    clerk = posted.user(FINANCE).open("/finance").follow("Record a release")
    clerk.submit(at="2025-03-02", note="Check 1042", status=422)
    assert "is before b1 was posted, on January 1, 2026" in clerk.errors["at"]
    assert clerk.entries()["note"] == ["Check 1042"]
    assert "before b1 was posted" in posted.refuses_event(money("release", "10").replace("2026", "2025"))
    clerk.open("/guarantee/edit?under=a1")
    clerk.submit(id="b2", construction="5", posted_on="2026-03-01", expires="2026-02-01", status=422)
    assert "is before it was posted" in clerk.errors["expires"]


def test_a_renewal_that_shortens_is_confirmed_and_then_decides_the_expiry(posted):
    renewal = {"type": "renewal", "guarantee": "b1", "expires": "2026-05-01", "at": "2026-03-02"}
    answer = posted.web().post("/api/v1/events", json=renewal, headers=posted.token("finance"))
    assert (answer.status_code, "would end sooner" in answer.text) == (422, True)
    clerk = posted.user(FINANCE).open("/guarantee?id=b1").follow("Record a renewal")
    assert "would end sooner" in clerk.submit(expires="2026-05-01", status=422).text
    clerk.confirm().open("/guarantee/edit?id=b1")
    assert "renewed until May 1, 2026" in clerk.submit(expires="2027-06-01", status=422).errors["expires"]
    assert rows(posted.status()["guarantees"], "expires") == ["2026-05-01"]


def test_notice_of_default_on_an_expired_guarantee_says_that_no_draw_can_follow(posted):
    director = posted.at("2026-07-01T09:00").user(DIRECTOR).open("/guarantee?id=b1").follow("Give notice of default")
    assert "expired on June 1, 2026, so no draw can follow" in director.submit(note="Not dug", status=422).text


def test_percentages_of_a_charge_must_come_to_the_whole(posted):
    posted.record(money("cost", "100"))
    clerk = posted.user(FINANCE).open("/finance").follow("Put it on the tax roll")
    assert "should come to 100%, not 80%" in clerk.submit(shares="a = 50%\nb = 30%", status=422).errors["shares"]
    assert "come to 0.8, not 1" in clerk.submit(shares="a = 0.5\nb = 0.3", status=422).text
    assert "No bill for this" in clerk.text  # One tick answers every doubt, so all are shown.
    assert posted.status()["charges"] == []


def test_a_cases_cost_that_was_never_billed_is_not_charged_unasked(posted):
    posted.record(
        "{id: c, type: enforcement, under: a1, step: emergency, violation: The berm is failing, at: 2026-03-02}",
        "{type: cost, under: a1, case: c, portion: maintenance, amount: 100, at: 2026-03-02}",
    )
    charge = "{type: tax_roll, under: a1, portion: maintenance, amount: 100, at: 2026-03-02}"
    refusal = posted.refuses_event(charge)
    assert "No bill for this is on record" in refusal
    assert "If that is right, add 'confirmed: true'" in refusal
    posted.record(charge.replace("{", "{confirmed: true, "))
    assert rows(posted.status()["charges"], "amount") == ["50.00", "50.00"]


def test_an_entry_that_repeats_another_or_would_change_nothing_is_asked_about(posted):
    posted.record(money("cost", "100"), "{type: stage, guarantee: b1, percent: 50, at: 2026-02-01}")
    director = posted.user(DIRECTOR).open("/record?type=cost&under=a1")
    director.submit(portion="construction", amount="100", at="2026-01-01", status=422)
    assert "is on record already" in director.text
    director.open("/guarantee?id=b1").follow("Allow a stage")
    assert "would lower the 50%" in director.submit(percent="20", status=422).text
    assert "would still be the one that counts" in director.submit(percent="70", at="2026-01-15", status=422).text
