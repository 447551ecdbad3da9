"""Owners' forms and their review, used carelessly: stale tabs, second presses and wrong dates."""

from tests.office import AGREEMENT, ASSOCIATION, DIRECTOR, STAFF


def review(town, who=STAFF):
    staff = town.user(who)
    return staff.open(staff.page.select_one("#review a")["href"])


def test_work_with_no_deadline_is_not_reported_twice_unawares(town, board):
    town.load(AGREEMENT.replace("{every: 3 months}", "{as_needed: true}"))
    address = board.open(board.url).follow("Report: Inspect the berm").url
    assert "staff will read this" in board.page.select_one("#hint-note").text
    key = board.entries()["key"]
    board.submit(at="2026-02-20", by="Sam")
    assert "already sent this" in board.open(address).submit(at="2026-02-20", by="Sam", status=422).text
    assert "would not replace that" in board.submit(key=key, at="2026-02-27", note="Mowed", status=422).text
    board.confirm()
    assert len(town.contents()["submission"]) == 2


def test_a_form_that_was_overtaken_keeps_what_was_typed(town, board):
    address = board.follow("Report work").url
    town.record("{type: transfer, under: a1, to: dev, approved_by: Dana, at: 2026-03-01}")
    assert "no longer due" in board.submit(at="2026-02-20", by="Sam", note="A long story", status=422).text
    assert board.entries()["note"] == ["A long story"]
    assert "That is no longer due" in board.open(address).response.text


def test_a_far_off_day_is_put_to_the_owner_and_to_the_reviewer(town, board):
    assert "more than a year" in board.follow("Ask for more").submit(until="2062-05-01", reason="Ice", status=422).text
    board.confirm()
    staff = review(town).submit(decision="accept", status=422)
    assert town.owed("inspect") == [("2026-03-31", "open")]
    staff.confirm()
    assert town.owed("inspect") == [("2062-05-01", "open")]


def test_a_second_press_of_a_review_is_a_repeat_and_another_decision_keeps_its_reply(town, board):
    board.follow("Ask for more time").submit(until="2026-05-01", reason="Ice")
    staff, slower = review(town), review(town, DIRECTOR)
    address, entries = staff.url, staff.entries() | {"decision": "accept"}
    assert [staff.http.post(address, data=entries).status_code for _ in range(2)] == [200, 200]
    assert staff.http.post(address, data=entries | {"until": "2026-06-01"}).status_code == 422
    assert slower.submit(decision="return", reply="Too long", status=422).entries()["reply"] == ["Too long"]
    assert town.owed("inspect") == [("2026-05-01", "open")]


def test_a_change_of_contacts_that_would_change_nothing_is_refused(town, board):
    both = f"parties: [{{id: hoa, contacts: [{ASSOCIATION}, old@example.org]}}]"
    town.load(both)
    board.follow("Change the contacts").submit(email=ASSOCIATION, status=422)
    assert "already that of a contact" in board.errors["email"]
    board.submit(email="", leaving="old@example.org")
    town.load(both.replace(", old@example.org", ""))
    assert "would change nothing" in review(town).submit(decision="accept", status=422).text


def test_a_reviewer_confirms_what_has_become_doubtful_since_a_holder_sent_it(town):
    town.load("permits: [{id: p1, site: s1, party: dev, type: erosion}]")
    staff = town.at("2026-01-09T09:00").user(STAFF)
    holder = town.visitor().open(staff.open("/party?id=dev").press("Make a link").page.code.text)
    holder.follow("Log an inspection").submit(at="2026-01-02", by="Sam", phase="Grading")
    holder.follow("Construction paused").submit(at="2026-01-08")
    town.record(*(f"{{type: {step}, under: p1, at: 2026-01-05}}" for step in ("issued", "work_started")))
    town.record("{type: work_paused, under: p1, at: 2026-01-08}")
    staff.open("/submissions").follow("Inspection log").submit(decision="accept", reply="Thanks", status=422)
    assert "About the date that they gave: this is before" in staff.text
    staff.confirm().follow("Notice").submit(decision="accept", status=422)
    assert "would add nothing to the record" in staff.text
    assert staff.confirm().column(4) == ["Accepted", "Accepted"]
