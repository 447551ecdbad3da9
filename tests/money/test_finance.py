"""Finance's desk, the register and statement, expiry, and the tax roll."""

import csv
from io import BytesIO

import pytest
from openpyxl import load_workbook

from tests.money.test_guarantees import AS_BUILT, money
from tests.money.test_ledger import NOTICE
from tests.office import ADMIN, DIRECTOR, FINANCE, STAFF, rows
from tests.visitor import pdf_text


def sheet_of(content):
    return load_workbook(BytesIO(content)).active


def test_warnings_do_not_block_and_one_person_may_hold_every_role(town):
    town.load(f"staff: [{{email: {STAFF}, role: director}}, {{email: {STAFF}, role: finance}}]")
    finding = "{type: work, under: a1, duties: [], by: Pat, at: 2026-01-01, findings: [{id: f, text: Seed the berm}]}"
    town.record(AS_BUILT, money("cost", "4500.10"), finding)
    person = town.user(STAFF).open("/finance")
    for words in ("$95,499.90", "$4,500.10", "No final inspection", "Repairs are still open: Seed the berm"):
        assert words in person.section("Releasable")
    assert "Alex Example" in person.follow("The as-built set was submitted").text
    person.open("/agreement?id=a1").follow("Final inspection").submit(by="Pat")
    person.open("/finance").follow("Approve a release")
    assert ("final inspection" in person.text, "Seed the berm" in person.text) == (False, True)
    person.submit().open("/finance").follow("Record a release").submit()
    letter = pdf_text(person.download("Release of $95,499.90"))
    assert "because the as-built set was submitted on January 1, 2026" in letter
    assert "Posted $100,000.00 Released now $95,499.90 Still held $4,500.10" in letter


def test_the_register_and_statement_go_by_each_entrys_date(town):
    town.at("2026-06-01T09:00").load("guarantees: [{id: late, under: a1, maintenance: 5, posted_on: 2026-05-01}]")
    on = lambda event, day: event.replace("2026-01-01", f"2026-{day}")  # noqa: E731
    town.record(
        AS_BUILT, money("approval", "600"), on(money("release", "400"), "04-01"), on(money("release", "200"), "02-01")
    )
    town.record(on(money("cost", "70"), "03-01"), NOTICE, on(money("draw", "70"), "05-01"))
    clerk = town.user(FINANCE).open("/guarantees?as_of=2026-03-31")
    assert "$119,800.00 is held" in clerk.text
    register = list(csv.DictReader(clerk.download("Export CSV").decode("utf-8-sig").splitlines()))
    assert rows(register, "Id", "Held", "Releasable") == [("b1", "99800.00", "99730.00"), ("b1", "20000.00", "0.00")]
    assert sheet_of(clerk.download("Export XLSX"))["H2"].value == 99800
    clerk.open("/finance/statement?account=Held in b1, construction&to=2026-04-30")
    assert [row[3:] for row in sheet_of(clerk.download("Export XLSX")).values][1:] == [
        ("Posted", 100000, 100000),
        ("Money released", -200, 99800),
        ("Money released", -400, 99400),
    ]
    api, token = town.web(), town.token("finance")
    assert rows(api.get("/api/v1/register?as_of=2026-03-31", headers=token).json(), "held") == ["99800.00", "20000.00"]
    assert rows(api.get("/api/v1/statement", headers=token).json(), "change", "balance", guarantee=None) == [
        ("70.00", "70.00"),
        ("-70.00", "0.00"),
    ]
    assert api.get("/api/v1/register?as_of=0001-01-01", headers=token).status_code == 422


def letter_of_credit(town, terms):
    town.load(f"guarantees: [{{id: b1, under: a1, instrument: Letter of credit, construction: 1000, {terms}}}]")


def warned(town, *days):
    for day in days:
        town.at(f"{day}T07:00").run("tick")
    return [(sent[:10], stage) for sent, stage in rows(town.status()["notices"], "sent", "stage", guarantee="b1")]


def test_finance_is_warned_before_expiry_and_weekly_after_it_while_money_is_held(town, mail):
    letter_of_credit(town, "expires: 2026-07-04")  # A Saturday, and the Friday is a holiday.
    days = ["04-04", "04-05", "04-06", "06-28", "07-04", "07-05", "07-11", "07-12"]
    assert warned(town, *(f"2026-{day}" for day in days)) == [
        ("2026-04-05", "expiring"),
        ("2026-06-28", "expiring"),
        ("2026-07-05", "expired"),
        ("2026-07-12", "expired"),
    ]
    assert "notice of default: Thursday, June 11, 2026" in mail.to(FINANCE)[0].get_body("plain").get_content()
    clerk = town.user(FINANCE).open("/").follow("Guarantee b1 still holds money, and expired").follow("b1")
    assert "Give notice of default by June 11, 2026, and draw by July 2, 2026" in clerk.text
    clerk.follow("Record a renewal").submit(expires="2027-07-04")
    assert len(warned(town, "2026-07-19")) == 4
    assert rows(town.status()["guarantees"], "expires", "expired") == [("2027-07-04", False)]


def test_an_evergreen_letter_rolls_on_until_its_issuer_gives_notice(town, mail):
    letter_of_credit(town, "expires: 2026-06-30, evergreen: true")
    assert warned(town, "2026-06-25", "2028-05-10") == []
    assert rows(town.status()["guarantees"], "expires", "expired") == [("2028-06-30", False)]
    town.user(FINANCE).open("/guarantee?id=b1").follow("Record non-renewal").submit()
    assert warned(town, "2028-05-10", "2028-07-01") == [("2028-05-10", "expiring"), ("2028-07-01", "expired")]
    assert rows(town.status()["guarantees"], "expires", "expired") == [("2028-06-30", True)]


@pytest.mark.parametrize(
    ("terms", "expires", "said"),
    [
        ("posted_on: 2025-03-01", "2026-03-01", "by law it ends 1 year after it was issued"),
        ("posted_on: 2021-03-01, perpetual: true", "2026-03-01", "5 years"),
        ("issuer: First Pretend Bank", None, "Enter that day"),
    ],
)
def test_a_letter_that_states_no_expiry_has_one_by_law(town, terms, expires, said):
    letter_of_credit(town, terms)
    assert rows(town.status()["guarantees"], "expires") == [expires]
    assert said in town.user(FINANCE).open("/finance").section("Expiring")


def test_a_charge_is_split_by_shares_and_excel_gets_its_parcels_as_text(town):
    town.record(money("cost", "100.01", "maintenance"))
    clerk = town.user(FINANCE).open("/finance").follow("Put it on the tax roll")
    assert "no parcels to charge" in clerk.submit(status=422).text
    town.load('sites: [{id: s1, name: "=1+1", parcels: ["007", "12E3", "=A1", "10-12", "00123456789012345678"]}]')
    assert "did you mean '007'" in clerk.submit(shares="07 = 1", status=422).errors["shares"]
    clerk.submit(shares="007 = 50%\n12E3 25\n=A1: 12.5\n10-12\t6.25\n00123456789012345678 = 6.25", status=422)
    assert "No bill for this is on record" in clerk.text
    clerk.confirm()
    town.load("sites: [{id: s1, name: '=1+1', parcels: [other]}]")
    sheet = sheet_of(clerk.follow("The tax roll").download("Export XLSX"))
    assert [row[:3] for row in sheet.values][1:] == [
        (parcel, amount, "Special charge")
        for parcel, amount in {
            "007": 50.01,
            "12E3": 25,
            "=A1": 12.5,
            "10-12": 6.25,
            "00123456789012345678": 6.25,
        }.items()
    ]
    assert {cell.data_type for row in sheet.rows for cell in row} == {"s", "n"}
    assert "'=A1," in clerk.download("Export CSV").decode()


def test_an_equal_split_stays_as_it_was_when_the_parcels_change(town):
    town.load("sites: [{id: s1, parcels: [a, b, c]}]")
    town.record(
        money("cost", "0.05"), "{type: tax_roll, under: a1, portion: construction, amount: 0.05, at: 2026-01-01}"
    )
    town.at("2026-02-01T09:00").load("sites: [{id: s1, parcels: [z]}]")
    assert rows(town.status()["charges"], "parcel", "amount") == [("a", "0.02"), ("b", "0.02"), ("c", "0.01")]


def test_each_role_records_only_its_own_entries_by_the_api(town):
    api, stage = town.web(), {"type": "stage", "guarantee": "b1", "percent": 30, "at": "2026-01-01"}
    answers = [api.post("/api/v1/events", json=stage, headers=town.token(role)) for role in ("finance", "director")]
    assert [answer.status_code for answer in answers] == [403, 201]
    assert "Approve a release" in town.user(DIRECTOR).open("/finance").text
    assert "Record a release" not in town.user(ADMIN).open("/finance").text


def test_a_release_is_warned_of_when_costs_rest_on_an_expired_guarantee(town):
    town.load(
        "guarantees: [{id: b1, under: a1, construction: 100, expires: 2026-02-01},"
        " {id: b2, under: a1, construction: 100}]"
    )
    town.at("2026-03-01T09:00").record(
        "{type: cost, under: a1, portion: construction, amount: 180, at: 2026-03-01}",
        "{type: as_built, under: a1, engineer: Alex Example, license: E-0, at: 2026-03-01}",
    )
    form = town.user(DIRECTOR).open("/record?type=approval&under=a1&guarantee=b1&portion=construction")
    assert rows(town.status()["guarantees"], "id", "withheld") == [("b1", "80.00"), ("b2", "100.00")]
    assert "kept back from b1, which has expired" in form.text


def test_the_registers_totals_follow_its_filter_and_it_marks_what_has_expired_or_was_replaced(town):
    town.load("""
        guarantees:
          - {id: old, under: a1, construction: 300}
          - {id: new, under: a1, construction: 300}
          - {id: lapsed, under: a1, maintenance: 50, expires: 2026-01-15}
    """)
    town.at("2026-02-01T09:00").record("{type: replacement, guarantee: old, to: new, at: 2026-02-01}")
    clerk = town.user(FINANCE).open("/guarantees")
    assert dict(zip(clerk.column(), clerk.column(-1), strict=True)) == {
        "b1": "Held",
        "old": "Replaced",
        "new": "Held",
        "lapsed": "Expired",
    }
    assert "$120,350.00 is held in all" in clerk.text
    clerk.open("/guarantees?portion=construction")
    assert "$100,300.00 is held in those that match" in clerk.text
    assert "Total $100,600.00 $300.00 $0.00 $100,300.00 $0.00" in clerk.text
