"""An association's page, which needs no password."""

from datetime import date
from urllib.parse import quote

from icalendar import Calendar

from tests.office import AGREEMENT, ASSOCIATION, DEVELOPER, DIRECTOR, STAFF, rows
from tests.visitor import PDF, link_in, photo

FIRST = "a1:inspect:2026-01-01"


def told(town, to):
    return [(stage, sent[5:10]) for stage, sent in rows(town.status()["notices"], "stage", "sent", to=to)]


def ticks(town, *days):
    for day in days:
        town.at(f"2026-{day}T09:00").run("tick")


def review(town, who=STAFF):
    staff = town.user(who)
    return staff.open(staff.page.select_one("#review a")["href"])


def test_the_page_shows_what_they_own_and_owe_and_five_years_of_costs(town, board):
    town.user(STAFF).open("/agreement/documents?id=a1").submit(documents=("deed.pdf", PDF))
    home = board.url
    assert "Due Mar 31, 2026" in board.open(home).section("What is due")
    assert "North pond, Heron Hollow" in board.section("What you look after")
    assert "Estimated in all" + " $1,000.00" * 6 in board.section("The next five years")
    assert board.follow("Read the agreement").response.content == PDF
    pack = board.open(home).follow("Handover pack").text
    assert all(words in pack for words in ("document 0090001", "Mar 31, 2026", "$1,000.00", ASSOCIATION))


def test_opening_every_link_changes_nothing(town, board):
    before, home = town.contents(), board.url
    for address in {a["href"] for a in board.page.select("main a")}:
        board.open(address)
    board.open(f"{home}/calendar", 405)
    assert town.contents() == before


def test_a_link_expires_and_can_be_asked_for_again(town, mail, board):
    town.at("2026-05-30T08:01")
    board.open(board.url, 404).follow("Get a new link")
    assert board.submit(email="stranger@example.org").text == board.submit(email=ASSOCIATION.upper()).text
    town.run("tick")
    assert mail.to("stranger@example.org") == []
    assert "Heron Hollow HOA" in board.open(link_in(mail.to(ASSOCIATION)[-1])).text


def test_staff_can_revoke_links_and_hand_one_over(town, board):
    home = board.url
    feed = board.press("Add to my calendar").page.code.text
    staff = town.user(STAFF).open("/party?id=hoa").press("Revoke all")
    board.open(home, 404).open(feed, 404)
    assert "What is due" in board.open(staff.press("Make a link").page.code.text).text


def test_reported_work_waits_for_staff_and_then_counts_from_the_day_it_was_done(town, mail, board):
    home = board.url
    ticks(town, "04-02")
    board.follow("Report work").submit(at="2026-04-03", by="Fictional Lawn Co.", photos=("a.jpg", photo()), status=422)
    assert "in the future" in board.errors["at"]
    assert "waiting for our review" in board.submit(at="2026-03-30").text
    assert town.owed("inspect", "status") == ["overdue", "open"]
    ticks(town, "04-05")
    assert mail.to(STAFF)[-1]["Subject"].startswith("To review: Report of work from Heron Hollow HOA")
    staff, slower = review(town), review(town, DIRECTOR)
    assert staff.page.select(".photos img")
    staff.submit(decision="accept")
    assert f"already been accepted, by {STAFF}" in slower.submit(decision="return", reply="No", status=422).text
    assert town.owed("inspect", "status") == ["done", "open"]
    town.run("tick")
    assert mail.to(ASSOCIATION)[-1]["Subject"] == "Accepted: Report of work"
    assert board.http.get(board.open(home).page.select_one(".photos img")["src"]).status_code == 200


def test_reminders_pause_for_up_to_14_days_while_escalation_goes_on(town, board):
    town.at("2026-03-23T09:00")
    board.follow("Ask for more time").submit(until="2026-05-01", reason="Frozen ground")
    ticks(town, "03-24", "04-01", "04-05", "04-06")
    assert told(town, ASSOCIATION) == [("reminder", "03-01"), ("overdue", "04-06")]
    assert ("overdue", "04-01") in told(town, STAFF)
    board.follow("Report work").submit(at="2026-04-06", by="Sam")
    ticks(town, "04-14")
    assert told(town, DIRECTOR) == [("escalated", "04-14")]


def test_a_returned_report_needs_a_reason_and_the_chasing_resumes(town, mail, board):
    home = board.url
    board.follow("Report work").submit(at="2026-02-20", by="Sam")
    ticks(town, "03-24")
    staff = review(town).submit(decision="return", status=422)
    assert "is required" in staff.errors["reply"]
    staff.submit(reply="Please send a photo of the berm.")
    town.run("tick")
    assert sorted(told(town, ASSOCIATION)[1:]) == [("reminder", "03-24"), ("returned", "03-24")]
    assert "Please send a photo of the berm." in board.open(home).text
    assert "Report work" in board.section("What is due")


def test_staff_can_grant_less_time_than_was_asked_for(town, board):
    board.follow("Ask for more time").submit(until="2026-03-20", reason="Ice", status=422)
    assert "after March 31, 2026" in board.errors["until"]
    board.submit(until="2026-06-01")
    review(town).submit(decision="accept", until="2026-04-30")
    assert town.owed("inspect") == [("2026-04-30", "open")]


def test_a_report_that_is_sent_twice_is_submitted_once(town, board):
    entries = board.follow("Report work").entries() | {"at": "2026-02-20", "by": "Sam"}
    assert [board.http.post(board.url, data=entries).status_code for _ in range(2)] == [200, 200]
    assert "already sent this" in board.submit(key="0" * 24, at="2026-02-21", by="Sam", status=422).text
    assert len(town.contents()["submission"]) == 1


def test_a_change_of_contacts_waits_for_staff_and_the_old_address_is_told(town, mail, board):
    home = board.url
    assert "nobody would be left" in board.follow("Change the contacts").submit(leaving=ASSOCIATION, status=422).text
    board.submit(email="new@example.org", name="Terry Testperson")
    town.run("tick")
    assert "new@example.org" in mail.to(ASSOCIATION)[-1].get_body("plain").get_content()
    assert mail.to("new@example.org") == []
    assert "new@example.org" not in board.open(home).section("Whom we write to")
    review(town).submit(decision="accept")
    town.run("tick")
    farewell = mail.to(ASSOCIATION)[-1]
    assert farewell["Subject"] == "Accepted: Change of contacts"
    assert "http" not in farewell.get_body("plain").get_content()
    board.open(home, 404)
    assert "Terry Testperson" in board.open(link_in(mail.to("new@example.org")[0])).text


def test_the_calendar_feed_has_a_secret_of_its_own_that_opens_nothing_else(town, board):
    town.load(AGREEMENT.replace("Inspect the berm", r'"Inspect; the, berm\nEND:VEVENT"'))
    link = board.url.rpartition("/")[2]
    address = board.press("Add to my calendar").page.code.text
    feed = board.open(address).response
    events = Calendar.from_ical(feed.content).walk("VEVENT")
    assert [event.start for event in events][:2] == [date(2026, 3, 31), date(2026, 6, 30)]
    assert (len(events), events[0]["SUMMARY"]) == (24, "Due: Inspect; the, berm END:VEVENT")
    assert link not in feed.text
    board.open(address.replace("/calendar/", "/owner/").removesuffix(".ics"), 404).open(f"/calendar/{link}.ics", 404)
    later = Calendar.from_ical(town.at("2026-07-01T09:00").visitor().open(address).response.content)
    assert events[2]["UID"] in [event["UID"] for event in later.walk("VEVENT")]


def test_no_party_can_reach_anothers_pages_files_or_feed(town, board):
    staff = town.user(STAFF).open("/agreement/documents?id=a1").submit(documents=("deed.pdf", PDF))
    staff.open("/inspect?facility=pond").submit({"result-inlet": "ok"}, photos=("pond.jpg", photo("blue")))
    home = board.url
    board.follow("Report work").submit(at="2026-02-20", by="Sam", photos=("ours.jpg", photo("red")))
    files = [row.split("'")[1] for row in town.contents()["file"]]
    assert [board.http.get(f"{home}/file?id={name}").status_code for name in files] == [200] * 3
    town.load(
        "sites: [{id: s2}]\nagreements: [{id: a2, site: s2, party: dev, effective: 2026-01-01, "
        "duties: {id: d, schedule: {by: 11-01}}}]"
    )
    other = town.visitor().open(staff.open("/party?id=dev").press("Make a link").page.code.text)
    theirs = other.url
    assert DEVELOPER in other.text
    for name in files:
        other.open(f"{theirs}/file?id={name}", 404)
        assert "/sign-in" in other.open(f"/file?id={name}").url
        other.open(theirs).follow("Report work")
        borrowed = other.entries() | {"at": "2026-02-20", "by": "Sam", "photos": name}
        assert other.http.post(other.url, data=borrowed).status_code == 422
    for page in ("report", "more-time"):
        other.open(f"{theirs}/{page}?id={quote(FIRST)}", 404)
    feed = other.open(theirs).press("Add to my calendar").page.code.text
    for address in (theirs, f"{theirs}/handover", feed):
        assert "Heron Hollow" not in other.open(address).response.text


def test_after_a_transfer_the_old_party_keeps_only_its_own_past(town, board):
    town.user(STAFF).open("/agreement/documents?id=a1").submit(documents=("deed.pdf", PDF))
    home = board.url
    deed = board.open(home).follow("Read the agreement").url
    town.at("2026-04-05T09:00").record("{type: transfer, under: a1, to: dev, approved_by: Dana, at: 2026-04-05}")
    assert "overdue" in board.open(home).section("What is due")
    assert "Jun 30" not in board.text
    board.open(deed, 404)


def test_a_former_owner_does_not_read_the_new_owners_inspection(town, board):
    town.at("2026-04-05T09:00").record("{type: transfer, under: a1, to: dev, approved_by: Dana, at: 2026-04-05}")
    seen = {"result-berm": "problem", "note-berm": "Muskrats", "note": "Gate code 4321", "obligations": FIRST}
    town.user(STAFF).open("/inspect?facility=pond").submit(seen, photos=("a.jpg", photo()))
    assert "Apr 5, 2026: Inspect the berm" in board.open(board.url).section("History")
    assert not any(words in board.response.text for words in ("Muskrats", "4321", "a.jpg"))


def test_accepting_does_not_undo_what_staff_have_done_meanwhile(town, board):
    board.follow("Ask for more time").submit(until="2026-05-01", reason="Ice")
    town.record("{type: extension, under: a1, duty: inspect, until: 2026-06-01, at: 2026-03-01}")
    assert "June 1, 2026" in review(town).submit(decision="accept", status=422).errors["until"]
    town.record("{type: waiver, under: a1, duty: inspect, reason: Ice, at: 2026-03-01T07:00}")
    assert "already waived" in review(town).submit(decision="accept", until="2026-07-01", status=422).text


def test_a_storm_report_on_the_day_of_its_deadline_needs_the_time(town, board):
    town.at("2026-03-03T20:00").rain("2026-03-02T01:00,0.5")
    town.run("tick")
    board.open(board.url).follow("Report work : Check").submit(at="2026-03-03", by="Sam", status=422)
    assert "needs the time too" in board.errors["at"]


def test_work_that_is_owed_as_needed_can_be_reported(town, board):
    town.load(AGREEMENT.replace("{every: 3 months}", "{as_needed: true}"))
    board.open(board.url).follow("Report: Inspect the berm")
    again, address = board.entries() | {"at": "2026-02-20", "by": "Sam"}, board.url
    board.submit(at="2026-02-20", by="Sam")
    board.http.post(address, data=again, files={"photos": ("forgotten.jpg", photo())})
    staff = review(town)
    assert "Inspect the berm" in staff.text and staff.page.select(".photos img")
    staff.submit(decision="accept")
    assert "Feb 20, 2026: Inspect the berm" in board.open(board.url).section("History")
