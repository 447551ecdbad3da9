"""What an owner may read of the records, and what is for staff or for another party."""

from tests.office import ADMIN, AGREEMENT, STAFF
from tests.visitor import PDF, photo, words

FIRST = "a1:inspect:2026-01-01"
SHARED = (
    AGREEMENT.replace("clause: Exhibit C.2", "estimate: 250")
    + "      - {id: plant, task: Plant the buffer, party: dev, estimate: 7777, schedule: {by: 06-01}}\n"
)


def page_of(town, staff, party):
    return town.visitor().open(staff.open(f"/party?id={party}").press("Make a link").page.code.text)


def all_of(owner):
    home = owner.url
    return owner.open(f"{home}/handover").text + owner.open(home).text


def test_a_staff_note_reaches_no_owner_and_an_owners_note_no_later_one(town, board):
    home = board.url
    staff = town.user(STAFF).open("/record?type=work&under=a1")
    assert "not shown to owners" in staff.page.select_one("#hint-note").text
    staff.submit(obligations=FIRST, by="Sam", done_by="owner", note="The treasurer is evasive")
    town.at("2026-04-02T09:00").run("tick")
    board.open(home).follow("Report work").submit(at="2026-04-02", by="Sam", note="Gate code 4321")
    staff = town.user(STAFF).open("/submissions").follow("Report of work").submit(decision="accept")
    assert "Mar 1, 2026: Inspect the berm" in all_of(board)
    assert "evasive" not in all_of(board)
    assert "Gate code 4321" in all_of(board)
    town.load(AGREEMENT.replace("party: hoa", "party: dev"))
    assert not any(secret in all_of(page_of(town, staff, "dev")) for secret in ("evasive", "4321"))


def test_a_party_with_one_duty_under_anothers_agreement_sees_only_its_own(town, staff):
    town.load(SHARED)
    staff.open("/agreement/documents?id=a1").submit(documents=("deed.pdf", PDF))
    association, developer = (page_of(town, staff, party) for party in ("hoa", "dev"))
    developer.follow("Report work").submit(at="2026-01-01", by="Lee", note="Invoice 88", photos=("a.jpg", photo()))
    staff.open("/submissions").follow("Report of work").submit(decision="accept")
    theirs = all_of(developer)
    assert all(own in theirs for own in ("Plant the buffer", "$7,777.00", "Invoice 88"))
    assert developer.page.select(".photos img")
    assert not any(other in theirs for other in ("Inspect the berm", "$250.00", "Check the outlet", "deed.pdf"))
    assert not any(other in all_of(association) for other in ("Plant the buffer", "7,777", "Invoice 88"))
    deed = association.follow("Read the agreement").url.partition("/file")[2]
    developer.open(f"{developer.url}/file{deed}", 404)


def test_each_note_field_says_who_can_read_it(town):
    town.record("{id: c1, type: cost, under: a1, portion: construction, amount: 10, at: 2026-01-01}")
    admin = town.user(ADMIN)
    for address, field, said in [
        ("type=waiver&under=a1", "reason", "The owner can read this"),
        ("type=waiver&under=a1", "note", "not shown to owners"),
        ("type=work&under=a1", "findings", "The owner can read this"),
        ("type=cost&under=a1", "note", "The owner can read this"),
        ("type=payment&under=a1", "note", "Only staff can read this"),
        ("type=default_notice&under=a1&guarantee=b1", "note", "The owner can read this"),
        ("type=void&event=c1", "reason", "not shown to owners"),
    ]:
        assert said in words(admin.open(f"/record?{address}").page.select_one(f"#hint-{field}")), address


def test_the_handover_pack_prints_every_visit_with_its_photos(town, board):
    visit = "{type: work, under: a1, duties: inspect, by: Crew %d, at: 2026-02-10}"
    town.record(*(visit % number for number in range(30)))
    staff = town.user(STAFF).open("/inspect?facility=pond")
    staff.submit({"result-inlet": "ok"}, at="2026-01-20", photos=("a.jpg", photo()))
    visits = board.open(board.url).follow("handover pack").page.select("details.visit[open]")
    assert len(visits) == 31
    assert visits[-1].img["loading"] == "eager"
