"""Owners hear of what changes for them, and staff can find what a mail was about."""

import re

from icalendar import Calendar

from tests.office import ASSOCIATION, STAFF

LEAVING = f"parties: [{{id: hoa, name: Heron Hollow HOA, contacts: [{{email: {ASSOCIATION}, until: 2026-04-30}}]}}]"


def body(message):
    return message.get_body("plain").get_content()


def subjects(town, mail):
    """Of the mail that the association gets at the next tick."""
    before = len(mail.to(ASSOCIATION))
    town.run("tick")
    return [message["Subject"] for message in mail.to(ASSOCIATION)[before:]]


def test_they_hear_of_an_extension_and_a_waiver_and_of_their_voids_but_not_the_staff_note(town, mail, board):
    staff = town.user(STAFF).open("/record?type=extension&under=a1")
    staff.submit(obligations="a1:inspect:2026-01-01", until="2026-06-01", note="They always ask")
    assert subjects(town, mail) == ["More time: Inspect the berm, at Heron Hollow"]
    assert "Now due: Monday, June 1, 2026" in body(mail.to(ASSOCIATION)[-1])
    town.record(
        "{id: w1, type: waiver, under: a1, duty: inspect, reason: Under ice, at: 2026-03-01T07:00, note: Again}"
    )
    assert subjects(town, mail) == ["Waived: Inspect the berm, at Heron Hollow"]
    assert "Reason: Under ice" in body(mail.to(ASSOCIATION)[-1])
    town.record("{type: void, event: w1, reason: They fibbed, at: 2026-03-01T07:00}")
    assert subjects(town, mail) == ["Waiver withdrawn: Inspect the berm, at Heron Hollow"]
    assert not any(word in body(one) for one in mail.to(ASSOCIATION) for word in ("always ask", "Again", "fibbed"))


def test_they_do_not_hear_of_a_waiver_that_is_history_or_was_voided_at_once(town, mail, board):
    town.record(
        "{id: w1, type: waiver, under: a1, duty: inspect, reason: Ice, at: 2026-03-01}",
        "{type: void, event: w1, reason: Wrong pond, at: 2026-03-01}",
        "{type: waiver, under: a1, duty: inspect, reason: Ice, at: 2026-01-02}",
    )
    assert subjects(town, mail) == []


def test_a_voided_acceptance_is_told_and_no_longer_reads_as_accepted(town, mail, board):
    home = board.url
    board.follow("Ask for more time").submit(until="2026-05-01", reason="Ice")
    staff = town.user(STAFF).open("/submissions").follow("Request for more time").submit(decision="accept")
    assert subjects(town, mail) == ["Accepted: Request for more time"]
    staff.open("/obligation?id=a1:inspect:2026-01-01").follow("Deadline extended").follow("Void").submit(reason="No")
    assert subjects(town, mail) == ["No longer accepted: Request for more time"]
    sent = board.open(home).section("What you have sent")
    assert "Voided" in sent and "Accepted" not in sent
    assert "no longer counts" in staff.open("/submissions").follow("Request for more time").text


def test_submissions_are_listed_waiting_first_and_found_by_what_became_of_them(town, board, monkeypatch):
    home = board.url
    for day, decision in enumerate(("accept", None, "return", "accept"), 2):
        staff = town.at(f"2026-03-0{day}T23:30").user(STAFF)
        if not decision:
            board.open(home).follow("Change").submit(email="new@hoa.example")
        else:
            board.open(home).follow("Ask for more time").submit(until=f"2026-05-0{day}", reason=f"Ice {day}")
            staff.open("/submissions").follow("Request for more time").submit(decision=decision, reply="So")
        if day == 2:
            staff.open("/obligation?id=a1:inspect:2026-01-01").follow("Deadline extended").follow("Void")
            staff.submit(reason="No")

    def states(query):
        return [cell.text.strip() for cell in staff.open(f"/submissions?{query}").page.select("#list td:last-child")]

    every = ["Waiting", "Accepted", "Returned", "Voided"]
    assert states("") == states("q=heron") == every
    assert [states(f"status={one}") for one in every] == [[one] for one in every]
    assert states("sort=sent") == ["Voided", "Waiting", "Returned", "Accepted"]
    assert states("from=2026-03-03&to=2026-03-04") == ["Waiting", "Returned"]
    assert states("kind=change+of+contacts") == ["Waiting"]
    monkeypatch.setattr("monitor.web.listing.PAGE", 3)
    assert states("page=2") == ["Voided"]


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
    assert "1 live link and 2 calendar feeds" in town.user(STAFF).open("/party?id=hoa").text
    town.at("2026-05-01T09:00")
    assert "0 live links and 0 calendar feeds" in town.user(STAFF).open("/party?id=hoa").text
    town.load(LEAVING.replace("}]}]", f"}}, {{email: {ASSOCIATION}, from: 2026-05-01}}]}}]"))
    assert warnings() == []


def test_a_calendar_with_no_deadline_is_still_a_calendar(town, board):
    address = board.press("Add to my calendar").page.code.text
    town.record("{type: retired, facility: pond, reason: Filled in, at: 2026-01-01}")
    calendar = Calendar.from_ical(board.open(address).response.content)
    assert [part.name for part in calendar.walk()] == ["VCALENDAR", "VTIMEZONE", "STANDARD"]


def test_search_finds_the_reference_of_a_mail(town, mail, board):
    reference = re.search("Reference: .*", body(mail.to(ASSOCIATION)[0]))[0]
    staff = town.user(STAFF)
    for typed in (reference, reference.split()[1].upper()):
        assert staff.open(f"/search?for={typed.strip()}").column() == ["Inspect the berm"]
    assert "Exhibit C.2" in staff.follow("Inspect the berm").text
