"""Responsibility passing to another party."""

from tests.office import ASSOCIATION, DEVELOPER, STAFF, rows
from tests.visitor import pdf_text

FINDING = "{type: work, under: a1, duties: [], by: Pat, at: 2026-01-01, findings: [{id: f, text: Seed the berm}]}"


def transfer(to, at, name="t1"):
    return f"{{id: {name}, type: transfer, under: a1, to: {to}, approved_by: Dana, at: {at}}}"


def test_defects_are_gone_through_and_the_new_party_is_welcomed(town, mail):
    town.record(FINDING)
    staff = town.at("2026-01-10T09:00").user(STAFF).open("/agreement?id=a1").follow("Transfer")
    assert "must each be ticked" in staff.submit(to="dev", approved_by="Dana", status=422).errors["defects"]
    staff.submit(defects="a1:f")
    town.run("tick")
    (letter,) = mail.to(DEVELOPER)
    text = letter.get_body("plain").get_content()
    assert letter["Subject"] == "Welcome: Heron Hollow"
    assert "Inspect the berm: every 3 months" in text
    pack = town.visitor().open(next(word for word in text.split() if word.endswith("/handover")))
    assert "North pond" in pack.section("What you look after")
    assert "Seed the berm" not in pack.text
    assert "/owner/" not in str(town.contents()["message"])


def test_the_city_can_take_over_and_the_history_has_its_dates(town, mail):
    town.at("2026-03-10T09:00").record(transfer("dev", "2026-01-05"), transfer("city", "2026-03-01", "t2"))
    town.run("tick")
    assert mail.to(DEVELOPER) == []  # That one was only history.
    assert any("The city has taken over" in letter["Subject"] for letter in mail.to(STAFF))
    assert town.owed("inspect", "party") == ["city"]
    assert town.user(STAFF).open("/agreement?id=a1").section("Who has been") == (
        "Who has been responsible The city From March 1, 2026 Make-Believe Homes LLC From January 5, 2026, "
        "until March 1, 2026 Heron Hollow HOA From the start, until January 5, 2026"
    )


def test_a_voided_transfer_is_taken_back(town, mail):
    town.record(transfer("dev", "2026-01-01"))
    town.run("tick")
    town.record("{type: void, event: t1, reason: Wrong pond, at: 2026-01-01}")
    town.run("tick")
    assert rows(town.status()["notices"], "stage", to=DEVELOPER) == ["welcome", "retracted"]
    assert mail.to(DEVELOPER)[1]["Subject"].startswith("Transfer withdrawn")
    assert mail.to(ASSOCIATION) == []


def test_a_party_with_no_email_is_welcomed_by_post(town):
    town.load("parties: [{id: dev, name: Make-Believe Homes LLC, address: PO Box 1}]")
    town.record(transfer("dev", "2026-01-01"))
    staff = town.user(STAFF).open("/letters").press("Print these")
    assert "Inspect the berm every 3 months" in pdf_text(staff.download("Open it to print"))
