"""Two entries of one facility, site or party are made one, and parted again."""

import pytest

from tests.office import ASSOCIATION, DIRECTOR, STAFF, rows
from tests.visitor import photo

TWICE = """
parties: [{id: hoa2, name: Heron Hollow Association, address: PO Box 7, contacts: [board@example.org]}]
sources: [{id: g2, measures: rain, kind: increment, unit: in}]
sites:
  - id: s2
    name: Heron Holow
    gauge: g2
    parcels: ["0713-02"]
    facilities: [{id: pond2, name: Pond A, ownership: private}]
agreements:
  - id: a2
    site: s2
    party: hoa2
    effective: 2025-12-31
    duties:
      - {id: berm, task: Inspect the berm, facility: pond2, schedule: {every: 3 months}}
      - {id: grate, task: Clear the grate, facility: pond2, schedule: {rain: ">= 0.5 in"}}
guarantees: [{id: b2, under: a2, maintenance: 5000, posted_by: hoa2}]
"""
EVENTS = """
events:
  - {type: work, under: a2, at: 2026-03-20, duties: [berm], by: Pat Placeholder, facility: pond2}
  - {id: c1, type: cost, under: a2, at: 2026-03-21, portion: maintenance, amount: 900}
  - {id: paid, type: payment, under: a2, at: 2026-03-22, portion: maintenance, amount: 100, party: hoa2}
"""
BARE = "sites: [{id: s3, facilities: [{id: old, name: Swale}, {id: new}]}]"
FOUND = "{id: v1, type: work, under: old, at: 2026-01-01, duties: [], by: Pat, findings: [{id: f1, text: Rills}]}"


@pytest.fixture
def twice(town):
    town.load(TWICE)
    town.at("2026-04-10T09:00").load(EVENTS)
    town.run("readings", town.file("g2.csv", "at,value\n2026-04-02T10:00,0.8"), "--source", "g2")
    return town


def standing(town):
    status = town.status()
    return {part: sorted(status[part], key=repr) for part in ("obligations", "guarantees", "facilities", "charges")}


@pytest.mark.thorough
def test_a_party_brings_its_debts_work_and_links_and_nobody_hears_of_the_past(twice, mail):
    twice.run("tick")
    staff = twice.user(STAFF)
    board = owners_page(staff, twice.visitor(), "hoa2")
    home = board.url
    board.open(f"{home}/report?id=a2:berm:2026-04-01").submit(by="Pat", at="2026-04-09", photos=("a.jpg", photo()))
    twice.run("tick")
    before = standing(twice)
    mailed = len(twice.status()["messages"])

    staff.open("/party?id=hoa2").follow("Merge")
    assert staff.entries()["kept"] == ["hoa"]
    assert "1 agreement, 1 guarantee, 1 entry, 1 submission" in staff.submit().section("Not saved yet")
    assert standing(twice) == before
    assert "board@example.org" in staff.press("Save").section("Contacts")
    assert staff.open("/party?id=hoa2").url.endswith("/party?id=hoa")
    assert set(rows(twice.status()["obligations"], "party")) == {"hoa"}
    assert standing(twice)["guarantees"] == before["guarantees"]
    assert "Heron Hollow HOA" in board.open(home).page.body.text
    assert "Heron Hollow HOA" in staff.open("/search?for=hoa2").text
    twice.run("tick")
    assert len(twice.status()["messages"]) == mailed

    staff.open("/party?id=hoa").follow("Party hoa2 merged into hoa").submit().press("Save")
    assert staff.url.endswith("/party?id=hoa2")
    assert standing(twice) == before
    assert "board@example.org" not in staff.open("/party?id=hoa").section("Contacts")
    assert "Heron Hollow Association" in board.open(home).page.body.text
    twice.run("tick")
    assert len(twice.status()["messages"]) == mailed
    trail = twice.user(DIRECTOR).open("/audit").text
    assert "merged party hoa2 into hoa: Entered twice" in trail
    assert "undid the merge of party hoa2" in trail


def test_a_pond_that_was_entered_twice_owes_each_duty_once_and_keeps_its_storms(twice):
    assert "still owed more than once" in twice.run("merge", "facility", "pond2", "pond", "--with-site", "--dry-run")
    twice.run("merge", "party", "hoa2", "hoa")
    before = standing(twice)
    assert "with_site: is needed" in twice.refuses("merge", "facility", "pond2", "pond")
    assert "Both owed “Inspect the berm”" in twice.run("merge", "facility", "pond2", "pond", "--with-site")
    assert rows(twice.status()["facilities"], "id", "site") == [("pond", "s1")]
    # The one that was visited goes on.
    assert twice.owed("berm", "status") == ["done", "open"]
    assert twice.owed("inspect", "status") == ["withdrawn", "withdrawn"]
    assert twice.owed("grate", "status") == ["overdue"]
    assert twice.owed("storm") == []
    assert "Pat Placeholder" in twice.user(STAFF).open("/facility?id=pond2").section("Timeline")

    merged = twice.contents()
    assert "pond2 was merged into pond" in twice.load(TWICE + EVENTS)
    assert twice.contents() == merged

    assert "Undo that first" in twice.refuses("undo-merge", "2")
    twice.run("undo-merge", "3")
    assert standing(twice) == before
    assert "already been undone" in twice.refuses("undo-merge", "3")
    assert "0 added, 0 changed" in twice.load(EVENTS)


def test_after_a_merge_of_sites_new_storms_are_those_of_the_kept_gauge(twice):
    twice.run("merge", "site", "s2", "s1")
    twice.at("2026-04-20T12:00").rain("2026-04-03T10:00,0.9", "2026-04-20T10:00,0.9")
    twice.run("readings", twice.file("g2.csv", "at,value\n2026-04-15T10:00,0.8"), "--source", "g2")
    assert [due[:10] for due in twice.owed("grate", "due")] == ["2026-04-03", "2026-04-21"]
    assert "0713-02" in twice.user(STAFF).open("/site?id=s2").text


def test_the_old_sheets_bring_nothing_back(town):
    sheets = {
        "facilities": "id,name,type\nP1,Mill pond,wet pond\nP2,Mill Pond,wet pond\n",
        "parties": "name,email\nMill Owners,a@example.org\nMill Board,b@example.org\n",
        "agreements": "id,facility,party,effective\nM1,P1,Mill Owners,2025-01-01\nM2,P2,Mill Board,2025-01-01\n",
        "duties": "agreement,facility,task,schedule\nM1,P1,Mow,annually\nM2,P2,Mow,annually\n",
        "work": "facility,date,duties,by\nP2,2025-12-20,Mow,Pat\n",
    }

    def bring():
        return [town.run("import", town.file("s.csv", text), "--as", kind) for kind, text in sheets.items()]

    assert "may be a duplicate" in bring()[0]
    town.run("merge", "party", "mill-board", "mill-owners")
    town.run("merge", "facility", "P2", "P1", "--with-site")
    merged = town.contents()
    assert all(shown.startswith("0 added, 0 changed") for shown in bring())
    assert town.contents() == merged
    staff = town.user(STAFF)
    assert "merged into P1" in staff.open("/facility/edit?site=s1").submit(id="P2", status=422).errors["id"]


def test_a_facilitys_own_entries_and_repairs_go_with_it_and_come_back(town):
    town.load(BARE)
    town.record(FOUND, "{id: c1, type: cost, under: old, at: 2026-01-01, portion: maintenance, amount: 50}")
    before = standing(town)
    town.run("merge", "facility", "old", "new")
    assert town.owed("f1", "id", "status") == [("new:f1", "open")]
    town.record("{id: fix, type: work, under: old, at: 2026-01-01, duties: [f1], by: Pat, obligations: ['old:f1']}")
    assert town.owed("f1", "id", "status") == [("new:f1", "done")]
    assert "rests on it" in town.refuses("undo-merge", "1")
    town.record("{type: void, event: fix, at: 2026-01-01, reason: Wrong pond}")
    town.record("{type: void, event: c1, at: 2026-01-01, reason: Wrong pond}")
    town.run("undo-merge", "1")
    assert standing(town) == before
    assert "(void)" in town.user(STAFF).open("/facility?id=old").section("Timeline")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("party", "dev", "hoa"), "void that transfer first"),
        (("party", "hoa", "hoa"), "not the same"),
        (("party", "hoa", "hao"), "did you mean 'hoa'"),
        (("permit", "a", "b"), "unknown kind"),
    ],
)
def test_what_cannot_be_merged_is_refused(town, arguments, cause):
    town.record("{type: transfer, under: a1, at: 2026-01-01, to: dev, approved_by: Pat}")
    town.status()
    assert cause in town.refuses("merge", *arguments)


def test_a_merge_and_a_retirement_do_not_end_the_real_pond_unawares(twice):
    twice.record("{id: r, type: retired, facility: pond, reason: Entered twice, at: 2026-02-01}")
    twice.status()
    for pair in (("pond", "pond2"), ("pond2", "pond")):
        assert "pond is retired, and pond2 would then be too" in twice.refuses("merge", "facility", *pair)
    twice.record("{type: void, event: r, reason: Merge them, at: 2026-04-10}")
    twice.run("merge", "facility", "pond2", "pond", "--with-site")
    late = "{type: retired, facility: pond2, reason: Entered twice, at: 2026-04-10}"
    assert "this would retire pond" in twice.refuses_event(late)
    twice.record(late.replace("}", ", confirmed: true}"))
    assert rows(twice.status()["facilities"], "id", "status") == [("pond", "retired")]


def test_a_merge_of_sites_warns_of_ended_duties_that_it_brings_back(twice):
    twice.load(TWICE.replace("facility: pond2, schedule: {every", "schedule: {every"))
    assert "owed again" not in twice.run("merge", "site", "s2", "s1", "--dry-run")
    twice.record("{type: retired, facility: pond2, reason: Filled in, at: 2026-04-10}")
    for pair in (("s1", "s2"), ("s2", "s1")):
        assert "The duties of a2 that name no facility ended" in twice.run("merge", "site", *pair, "--dry-run")


def owners_page(staff, visitor, party):
    staff.open(f"/party?id={party}").press("Make a link")
    link = next(word for word in str(staff.page).replace('"', " ").replace("<", " ").split() if "/owner/" in word)
    return visitor.open(link[link.index("/owner/") :])


@pytest.mark.thorough
def test_a_merge_does_not_strand_a_report_that_waits_for_review(twice):
    staff = twice.user(STAFF)
    board = owners_page(staff, twice.visitor(), "hoa")
    board.open(f"{board.url}/report?id=a1:inspect:2026-04-01").submit(by="Pat", at="2026-04-09")
    twice.run("merge", "party", "hoa2", "hoa")
    merge = ("merge", "facility", "pond2", "pond", "--with-site")
    assert "Review it first" in twice.refuses(*merge)
    staff.open("/submissions").follow("Report of work").submit(decision="accept")
    twice.run(*merge)
    assert "done" in twice.owed("inspect", "status")


def test_undoing_a_merge_of_sites_moves_no_charge(twice):
    charge = "{id: %s, type: tax_roll, under: a2, portion: maintenance, amount: %s, at: 2026-04-10}"
    twice.load("sites: [{id: s1, name: Heron Hollow, gauge: g1, parcels: ['0713-01']}]")
    twice.record(charge % ("before", 100))
    twice.at("2026-04-11T09:00").run("merge", "site", "s2", "s1")
    twice.at("2026-04-12T09:00").record(charge % ("since", 300))
    assert rows(twice.status()["charges"], "amount", event="since") == ["150.00", "150.00"]
    assert "void that first (the event 'since')" in twice.refuses("undo-merge", "1")
    twice.record("{type: void, event: since, reason: Two sites, at: 2026-04-12}")
    twice.run("undo-merge", "1")
    assert rows(twice.status()["charges"], "parcel", "amount") == [("0713-02", "100.00")]


def test_a_payment_made_while_two_parties_were_one_goes_back_with_the_debt(twice):
    twice.run("merge", "party", "hoa2", "hoa")
    twice.record("{id: rest, type: payment, under: a2, at: 2026-04-09, portion: maintenance, amount: 800, party: hoa}")
    twice.run("undo-merge", "1")
    assert rows(twice.status()["guarantees"], "withheld", id="b2") == ["0.00"]


def test_a_form_left_open_for_the_old_record_does_not_overwrite_the_kept_one(twice):
    staff = twice.user(STAFF).open("/party/edit?id=hoa2")
    twice.run("merge", "party", "hoa2", "hoa")
    assert "has been merged into hoa" in staff.submit(name="Other", status=409).text
    assert ASSOCIATION in staff.open("/party?id=hoa").text


@pytest.mark.thorough
@pytest.mark.parametrize("way", ["export", "backup"])
def test_merges_and_imports_can_still_be_undone_in_another_home(twice, way):
    before = standing(twice)
    twice.run("merge", "party", "hoa2", "hoa")
    twice.run("merge", "facility", "pond2", "pond", "--with-site")
    merged = standing(twice)
    twice.run(way, "all.zip")
    twice.set(home=twice.folder / "other", database_url="")
    if way == "export":
        twice.init()
    twice.run("import" if way == "export" else "restore", "all.zip")
    assert standing(twice) == merged
    assert "0 added, 0 changed" in twice.load(TWICE)
    twice.run("undo-merge", "3")
    twice.run("undo-merge", "1")
    assert standing(twice) == before
    twice.run("undo-import", "3")
    assert twice.owed("berm", "status") == ["overdue", "open"]
