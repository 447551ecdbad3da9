"""Owners hear of what changes for them, and staff can find what a mail was about."""

import re

from icalendar import Calendar

from tests.office import ASSOCIATION, STAFF

LEAVING = f"parties: [{{id: hoa, name: Heron Hollow HOA, contacts: [{{email: {ASSOCIATION}, until: 2026-04-30}}]}}]"


def body(message):
    return message.get_body("plain").get_content()


def test_a_feed_warns_before_its_subscribers_term_ends_and_is_then_not_counted(town, board):
    home = board.url
    address = board.press("Add to my calendar").page.code.text

    def warnings():
        events = Calendar.from_ical(board.open(address).response.content).walk("VEVENT")
        return [str(one.start) for one in events if one["SUMMARY"] == "This calendar stops after April 30, 2026"]

    assert warnings() == []
    town.load(LEAVING)
    assert warnings() == ["2026-03-31", "2026-04-23", "2026-04-30"]
    assert "It stops after April 30, 2026" in board.open(home).press("Add to my calendar").text
    town.load(LEAVING.replace("}]}]", f"}}, {{email: {ASSOCIATION}, from: 2026-05-01}}]}}]"))
    assert warnings() == []


def test_search_finds_the_reference_of_a_mail(town, mail, board):
    reference = re.search("Reference: .*", body(mail.to(ASSOCIATION)[0]))[0]
    staff = town.user(STAFF)
    for typed in (reference, reference.split()[1].upper()):
        assert staff.open(f"/search?for={typed.strip()}").column() == ["Inspect the berm"]
    assert "Exhibit C.2" in staff.follow("Inspect the berm").text
