"""A change to an agreement asks what becomes of the work that it would leave behind."""

import pytest

from tests.office import AGREEMENT, ASSOCIATION, DEVELOPER, STAFF, rows

FOUND = "{type: work, under: a1, duties: [], by: Pat, at: 2026-04-20, findings: {id: hole, text: Fill the hole}}"


@pytest.fixture
def behind(town):
    """March's inspection is overdue, and a repair is open."""
    town.at("2026-05-01T09:00").record(FOUND)
    return town


def owed(town):
    return rows(town.status()["obligations"], "duty", "party", "status")


@pytest.mark.parametrize(
    ("fate", "party", "statuses"),
    [("passes", "dev", ("overdue", "open")), ("stays", "hoa", ("overdue", "open")), ("waived", "hoa", ("waived",) * 2)],
)
def test_a_wrong_owner_is_changed(behind, fate, party, statuses):
    before = owed(behind)
    staff = behind.user(STAFF).open("/agreement/edit?id=a1").submit(party="dev", status=422)
    assert list(staff.errors) == ["fate"]
    assert "Inspect the berm (due Mar 31, 2026); Fill the hole" in staff.text
    assert "It passes to Make-Believe Homes LLC" in staff.text
    assert "Now owed by Make-Believe Homes LLC" in staff.submit(fate=fate).text
    assert owed(behind) == before
    assert "will be chased" not in staff.press("Save").text
    assert owed(behind) == [("inspect", party, statuses[0]), ("hole", party, statuses[1]), ("inspect", "dev", "open")]


def test_an_agreement_is_ended(behind):
    staff = behind.user(STAFF).open("/agreement/edit?id=a1").submit(ends="2026-04-30", status=422)
    assert [one["value"] for one in staff.page.select("[name=fate]")] == ["stays", "waived"]
    staff.submit(fate="passes", status=422).submit(fate="waived").press("Save")
    assert rows(behind.status()["obligations"], "status") == ["waived", "waived", "withdrawn"]


def test_a_file_is_warned_and_one_obligation_is_passed_on_and_back(behind, mail):
    said = behind.load(AGREEMENT.replace("party: hoa", "party: dev"))
    assert "hoa still owes 2 from before" in said
    before = owed(behind)
    staff = behind.user(STAFF).open("/obligation?id=a1:inspect:2026-01-01").follow("Pass to another party")
    assert "already owes it" in staff.submit(to="hoa", reason="Wrong owner", status=422).errors["to"]
    assert "Inspect the berm" in staff.submit(to="dev").section("What it closed")
    behind.run("tick")
    assert rows(behind.status()["notices"], "to", stage="overdue", duty="inspect").count(DEVELOPER) == 1
    assert not rows(behind.status()["notices"], "to", to=ASSOCIATION, duty="inspect")
    staff.follow("Void").submit(reason="It was right")
    assert owed(behind) == before


def test_a_file_is_told_of_a_waiver_that_finds_nothing(town):
    said = town.record("{id: w, type: waiver, under: a1, duty: storm, reason: No runoff, at: 2026-01-01}")
    assert "The waiver w is on record, but it closes or moves nothing" in said
