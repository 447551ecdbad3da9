"""Staff waive a winter at many sites, end that at the thaw, or undo it."""

import re
from collections import Counter
from datetime import date, timedelta

import pytest
import yaml

from tests.office import DEVELOPER, DIRECTOR, FINANCE, PEOPLE, STAFF, rows
from tests.visitor import link_in

WEEKLY = "inspect the erosion controls and write up the log"
STORM = "inspect the erosion controls after the rain and write up the log"
PERMITS = """
sites: [{id: s2, name: Otter Run, gauge: g1}, {id: s3, name: Teal Bend, gauge: g1}]
permits:
  - {id: p1, site: s1, party: dev, type: erosion}
  - {id: p2, site: s2, party: dev, type: erosion}
  - {id: p3, site: s3, party: dev, type: erosion}
events:
""" + "".join(
    f"  - {{type: {step}, under: {permit}, at: 2026-01-01T08:00}}\n"
    for permit in ("p1", "p2", "p3")
    for step in ("issued", "work_started", "notice, of: work_started")
)


@pytest.fixture
def director(town):
    """Two of three sites have been paused for weeks."""
    town.load(PERMITS)
    town.at("2026-01-25T10:00").record(
        "{type: work_paused, under: p1, at: 2026-01-02T10:00}", "{type: work_paused, under: p2, at: 2026-01-10T10:00}"
    )
    return town.user(DIRECTOR)


def weeks(town, under):
    return rows(town.status()["obligations"], "status", under=under, duty="weekly")


def waive_the_paused(director):
    return director.open("/").follow("Inspections are overdue at 2 paused sites").submit(until="2026-03-31")


def sent_by_a_tick(town, mail):
    before = len(mail.to(DEVELOPER))
    town.run("tick")
    return mail.to(DEVELOPER)[before:]


@pytest.mark.parametrize("size", [1, 1000], ids=["in one transaction", "rehearsed"])
def test_today_offers_to_waive_every_paused_site_and_the_builder_gets_one_mail(town, mail, director, monkeypatch, size):
    monkeypatch.setattr("monitor.actions.obligations.waiving.EVENT_SIZE", size)
    sent_by_a_tick(town, mail)
    before = town.contents()["event"]
    preview = waive_the_paused(director).section("Not saved yet")
    assert "7 obligations would be waived now" in preview and "Teal Bend" not in preview
    assert "January 10, 2026 through March 31, 2026" in preview and "1 from other days would stay overdue" in preview
    assert town.contents()["event"] == before
    director.press("Save")
    assert weeks(town, "p1") == ["waived"] * 4
    assert weeks(town, "p2") == ["overdue", "waived", "waived", "waived"]
    assert "waived" not in weeks(town, "p3")
    (told,) = sent_by_a_tick(town, mail)
    assert told["Subject"].startswith("Waived through March 31, 2026")
    assert "paused site" not in director.open("/").text
    assert director.open("/waivers").column(1) == ["Heron Hollow, Otter Run"]
    for page in ("/permit?id=p1", "/site?id=s1", link_in(told)):
        assert "Waived January 2, 2026 through March 31, 2026" in director.open(page).text
    assert "through March 31, 2026 Work is paused" in director.open("/reports/log?site=s1").section("Standing waivers")
    assert "End early" not in town.user(FINANCE).open("/waivers").follow("Work is paused").text


def test_today_s_offer_follows_a_resumption_and_its_void(town, director):
    town.record("{id: back, type: work_resumed, under: p2, at: 2026-01-24T10:00}")
    assert "overdue at 1 paused site." in director.open("/").text
    town.record("{type: void, event: back, reason: Wrong site, at: 2026-01-25T10:00}")
    assert "overdue at 2 paused sites" in director.open("/").text


def test_today_stops_counting_paused_sites_in_a_large_town(town, director):
    ids = [f"q{n}" for n in range(24)]
    steps = ("issued", "work_started", "work_paused")
    more = {
        "sites": [{"id": f"s-{one}"} for one in ids],
        "permits": [{"id": one, "site": f"s-{one}", "party": "dev", "type": "erosion"} for one in ids],
        "events": [{"type": step, "under": one, "at": "2026-01-02"} for one in ids for step in steps],
    }
    town.load(yaml.safe_dump(more))
    offer = director.open("/").follow("Inspections are overdue at more than 25 paused sites")
    offer.submit(until="2026-03-31").press("Save")
    assert weeks(town, "q9") == ["waived"] * 4


@pytest.mark.parametrize("size", [1, 1000], ids=["in one transaction", "rehearsed"])
def test_it_is_undone_as_a_whole(town, mail, director, monkeypatch, size):
    monkeypatch.setattr("monitor.actions.obligations.waiving.EVENT_SIZE", size)
    before = town.status()["obligations"]
    waive_the_paused(director).press("Save")
    sent_by_a_tick(town, mail)
    assert "5 would be overdue at once" in director.follow("Undo").submit().section("Not saved yet")
    assert "Undone" in director.press("Save").text
    assert town.status()["obligations"] == before
    (told,) = sent_by_a_tick(town, mail)
    assert told["Subject"].startswith("Waiver withdrawn: 2 items")


def test_a_form_sent_twice_counts_once_and_a_stale_one_is_shown_again(town, director):
    other = town.user(STAFF).open("/waivers/new").submit(which="all", duties=WEEKLY, until="2026-03-31", reason="Ice")
    assert "Work is not paused here" in other.text
    address = waive_the_paused(director).url
    entries = director.entries()
    director.press("Save")
    events = town.contents()["event"]
    assert "already been saved" in director.http.post(address, data=entries).text
    assert "Something has changed since your preview" in other.press("Save").text
    assert "Otter Run" not in other.section("Not saved yet")
    assert town.contents()["event"] == events
    other.press("Save")
    assert weeks(town, "p3")[-1] == "waived"


def test_slips_are_caught_and_store_nothing(town, director):
    events = town.contents()["event"]
    director.open("/waivers/new")
    filled = {"duties": [WEEKLY, STORM], "until": "2026-03-31", "reason": "Ice"}
    assert "tick at least one" in director.submit(filled, status=422).errors["sites"]
    assert "before the first day" in director.submit(sites="p1", until="2025-03-31", status=422).errors["until"]
    assert "over a year after" in director.submit(until="2027-03-31", status=422).errors["until"]
    assert town.contents()["event"] == events
    assert "through March 31, 2027" in director.confirm().press("Save").text


def test_agreements_are_chosen_by_their_duties_words(town):
    staff = town.user(STAFF).open("/waivers/new?of=agreements")
    staff.submit(which="all", duties="check the outlet", until="2026-03-01", reason="Frozen ground").press("Save")
    town.at("2026-02-01T12:00").rain("2026-02-01T10:00,0.6")
    assert town.owed("storm", "status") == ["waived"]
    assert "Check the outlet. Reason: Frozen ground" in town.user(STAFF).open("/agreement?id=a1").text


def test_recording_a_long_pause_offers_it_and_resuming_offers_to_end_it(town, director):
    def pause(until):
        return director.open("/record?type=work_paused&under=p3").submit(until=until)

    assert "Waive them" not in pause("2026-01-30").text
    director.follow("Void").submit(reason="It is for the winter")
    entries = pause("2026-03-31").follow("Waive them for the pause").entries()
    assert [entries[name] for name in ("duties", "since", "until")] == [["weekly"], ["2026-01-25"], ["2026-03-31"]]
    director.submit().press("Save")
    town.at("2026-02-20T10:00")
    director = town.user(DIRECTOR)
    assert "a waiver still stands" in director.open("/record?type=work_resumed&under=p3").submit().text
    director.open("/").follow("Construction resumed under permit p3").submit()
    assert "None would be overdue at once" in director.text
    assert "still stands" not in director.press("Save").text
    assert weeks(town, "p3")[3:] == ["waived", "waived", "waived", "waived", "open"]


def test_accepting_the_holders_notice_of_a_long_pause_offers_it(town, mail, director):
    builder = town.visitor().open(link_in(sent_by_a_tick(town, mail)[0]))
    builder.open(f"{builder.url}/notice?under=p3&step=work_paused").submit(until="2026-04-01")
    director.open("/submissions").follow("Notice").submit(decision="accept")
    assert director.follow("Waive them for the pause").entries()["until"] == ["2026-04-01"]


def test_a_holder_can_still_log_a_visit_and_ending_one_of_two_waivers_says_so(town, mail, director):
    waive_the_paused(director).press("Save")
    builder = town.visitor().open(link_in(sent_by_a_tick(town, mail)[0]))
    town.at("2026-01-25T10:20")
    builder.open(f"{builder.url}/log?under=p1").submit({"at-time": "10:10"}, by="Sam", phase="grading")
    director.open("/submissions").follow("Inspection").submit(decision="accept")
    assert "Sam grading" in director.open("/reports/log?site=s1").section("Inspections")
    assert weeks(town, "p1") == ["waived"] * 4
    director.open("/waivers/new?under=p1&duty=weekly").submit(until="2026-04-30", reason="Mud").press("Save")
    assert "Another waiver stands through Mar 31, 2026" in director.follow("End early").submit().text


def winter(town, *more):
    """Work stops on December 1 until April 1. Returns the overdue inspections, and each person's mails since."""
    start = date(2026, 11, 23)
    stop = start + timedelta(days=8)
    events = [{"type": step, "at": f"{start}T08:00"} for step in ("issued", "work_started")]
    events += [
        {"type": "notice", "of": "work_started", "at": f"{start}T09:00"},
        {"type": "work", "duties": ["weekly"], "by": "Sam", "phase": "grading", "at": "2026-11-30T09:00"},
        {"type": "work_paused", "until": "2027-04-01", "at": f"{stop}T09:00"},
        {"type": "work", "duties": ["idle_soil"], "by": "Sam", "phase": "grading", "at": f"{stop}T10:00"},
        *more,
    ]
    scenario = yaml.safe_load(PEOPLE) | {
        "start": f"{start}T00:00",
        "end": "2027-04-01T12:00",
        "permits": [{"id": "p1", "site": "s1", "party": "dev", "type": "erosion"}],
        "events": [event | {"under": "p1"} for event in events],
    }
    report = yaml.safe_load(town.run("simulate", town.file("winter.yaml", yaml.safe_dump(scenario)), "--json"))
    assert not report["refused"]
    mails = [one["to"] for one in report["messages"] if one["sent"] >= f"{stop}T10:30"]
    return len(rows(report["obligations"], "id", duty="weekly", status="overdue")), Counter(mails)


def test_a_winter_shutdown_with_and_without_a_waiver(town):
    waiver = {"type": "waiver", "duty": "weekly", "reason": "Frozen", "until": "2027-04-01", "at": "2026-12-01T11:00"}
    assert winter(town) == (17, {DEVELOPER: 50, STAFF: 33, DIRECTOR: 1})
    assert winter(town, waiver) == (0, {DEVELOPER: 1})


def test_a_builder_reads_each_sites_waivers_together_and_an_undone_waiver_is_not_undone_again(town, director, mail):
    town.run("tick")
    director.open("/waivers/new").submit(which="all", duties=[WEEKLY, STORM], until="2026-03-31", reason="Frost")
    assert "1 contact would get one mail" in director.text
    undo = director.press("Save").follow("Undo").url
    text = sent_by_a_tick(town, mail)[0].get_body("plain").get_content()
    assert re.findall(r"permit (p\d)", text)[:6] == ["p1", "p1", "p2", "p2", "p3", "p3"]
    director.submit().press("Save")
    assert "Nothing of it stands" in director.open(undo).text
