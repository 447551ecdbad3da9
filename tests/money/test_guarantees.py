"""What finance may release, to the cent."""

import pytest

from tests.office import FINANCE, GUARANTEE, rows

AS_BUILT = "{id: drawings, type: as_built, under: a1, at: 2026-01-01, engineer: Alex Example, license: E-0}"
TRANSFER = "{type: transfer, under: a1, at: 2026-01-01, to: dev, approved_by: Dana Dummy}"


def money(kind, amount, portion="construction"):
    about = "under: a1" if kind == "cost" else "guarantee: b1"
    return f"{{type: {kind}, {about}, portion: {portion}, amount: '{amount}', at: 2026-01-01}}"


def releasable(town):
    return rows(town.status()["guarantees"], "releasable")


def test_each_portion_is_freed_by_its_own_event_and_finance_is_told(town, mail):
    assert releasable(town) == ["0.00", "0.00"]
    town.record(money("cost", "$4,500.10"), AS_BUILT)
    town.run("tick")
    assert releasable(town) == ["95499.90", "0.00"]
    town.at("2026-01-02T09:00").record(TRANSFER)
    town.run("tick")
    assert releasable(town) == ["95499.90", "20000.00"]
    first, second = mail.to(FINANCE)
    assert "$95,499.90 ($100,000.00 held, less $4,500.10 of city costs)" in first.get_body("plain").get_content()
    assert "$115,499.90" in second["Subject"]
    assert rows(town.status()["guarantees"], "released") == ["0.00", "0.00"]


def test_an_approved_release_lowers_what_is_held(town):
    town.record(AS_BUILT, money("approval", "60000.30"), money("release", "0.10"), money("release", "0.20"))
    assert rows(town.status()["guarantees"], "released", "held", "releasable", "approved")[0] == (
        "0.30",
        "99999.70",
        "99999.70",
        "60000.00",
    )


@pytest.mark.parametrize(
    ("event", "cause"),
    [
        (money("approval", "99000.01"), "more than the $99,000.00 releasable"),
        (money("release", "500.01"), "more than the $500.00 of the construction portion of b1 that the Director has"),
        (money("approval", "1", "maintenance"), "until responsibility is transferred"),
        (money("release", "0"), "more than zero"),
        (money("release", "-5"), "negative"),
        (money("cost", "1.005"), "part of a cent"),
    ],
)
def test_money_is_refused_with_the_arithmetic(town, event, cause):
    town.record(AS_BUILT, money("cost", "1000"), money("approval", "500"))
    assert cause in town.refuses_event(event)


def test_a_town_can_do_without_approvals(town):
    town.set(release_needs_approval="false")
    town.record(AS_BUILT, money("release", "100000"))
    assert rows(town.status()["guarantees"], "held") == ["0.00", "20000.00"]


def test_a_late_invoice_is_accepted_and_the_shortfall_shown(town):
    town.record(AS_BUILT, TRANSFER, money("approval", "100000"), money("release", "100000"), money("cost", "20000.01"))
    assert releasable(town) == ["0.00", "0.00"]
    assert rows(town.status()["shortfalls"], "under", "amount") == [("a1", "0.01")]


def test_what_a_release_rests_on_cannot_be_changed(town):
    town.record(AS_BUILT, money("approval", "10"), money("release", "10"))
    assert "release of $10.00 on January 1, 2026 rests on it" in town.refuses_event(
        "{type: void, event: drawings, reason: Oops, at: 2026-01-01}"
    )
    smaller = town.file("less.yaml", GUARANTEE.replace("100000.00", "5.00"))
    assert "guarantees[0].construction: cannot change" in town.refuses("import", smaller)
