"""Careless entries under a permit, what its holder is told, and what the log and the annual report make of it."""

import json

import pytest

from tests.office import DEVELOPER, PEOPLE, STAFF, rows
from tests.permits.test_permits import PERMITS, SITE, figures, holder, status


@pytest.fixture
def site(town):
    town.load(SITE + PERMITS)
    return town.at("2026-03-02T09:00")


def steps(text, under="ec"):
    return [f"{{type: {step.replace(' ', f', under: {under}, at: 2026-', 1)}}}" for step in text.split("; ")]


def said(mail):
    return " ".join(mail.to(DEVELOPER)[-1].get_body("plain").get_content().split())


def test_a_second_issue_says_what_it_would_do_and_waits_to_be_confirmed(site):
    staff = site.user(STAFF).open("/record?type=issued&under=ec")
    site.record(*steps("issued 01-01"))
    assert "new life of 180 days, to August 29, 2026" in staff.submit(note="Kept", status=422).errors["at"]
    assert staff.entries()["note"] == ["Kept"]
    again = {"type": "issued", "under": "ec", "at": "2026-03-02"}
    answer = site.web().post("/api/v1/events", json=again, headers=site.token("staff"))
    assert (answer.status_code, status(site, "ec")) == (422, ("issued", "2026-06-30"))
    staff.confirm()
    assert status(site, "ec") == ("issued", "2026-08-29")


def test_what_contradicts_the_record_is_not_taken_from_a_program_unless_it_is_confirmed(terminal):
    visit = "type: work, duties: [weekly], by: Sam, phase: Grading"
    tries = {
        "second-start": "type: work_started, at: 2026-02-20",
        "early-pause": "type: work_paused, at: 2026-02-01",
        "early-denial": "type: denied, at: 2026-01-02",
        "earlier-issue": "type: issued, at: 2026-01-10",
        "early-visit": f"{visit}, at: 2026-01-02",
        "sure": f"{visit}, at: 2026-01-03, confirmed: true",
        "only-odd": "type: work_resumed, at: 2026-02-21",
    }
    events = steps("applied 01-05; issued 01-20; work_started 02-10")
    events += [f"{{id: {name}, under: ec, recorded: 2026-03-01, {fields}}}" for name, fields in tries.items()]
    scenario = f"{PEOPLE}{PERMITS}\nstart: 2026-01-01\nend: 2026-03-02\nevents: [{', '.join(events)}]"
    report = json.loads(terminal.run("simulate", terminal.file("scenario.yaml", scenario), "--json"))
    assert rows(report["refused"], "event") == list(tries)[:5]


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("before", "form", "entries", "question"),
    [
        ("applied 02-02", "applied", {}, "is undecided"),
        ("issued 02-02", "applied", {}, "would start a new review"),
        ("issued 02-02", "denied", {"reason": "No"}, "is in force, and would stay so"),
        ("applied 02-02; issued 02-03", "info_received", {}, "no deadline would move"),
        ("applied 02-02; denied 02-03", "issued", {}, "with no new application"),
        ("issued 02-02", "work_started", {"at": "2026-01-20", "at-time": "08:00"}, "begun with no permit"),
        ("issued 02-02", "work_paused", {}, "no start of construction"),
        ("work_started 02-02", "work_resumed", {}, "no pause is on record"),
        ("work_started 02-02; work_paused 02-03", "work_paused", {}, "has not resumed"),
        ("work_started 02-02; stabilized 02-03", "work_resumed", {}, "owed again"),
        ("work_started 02-02", "abandoned", {}, "inspections would stay owed"),
        ("issued 02-02; abandoned 02-03", "extended", {"days": "30"}, "would change nothing"),
        ("issued 02-02; extended 03-02, days: 30", "extended", {"days": "30"}, "already extended on that day"),
        ("issued 02-02", "milestone&reached=stockpiled", {"at": "2025-03-02"}, "before “Permit issued”"),
        ("milestone 03-02, reached: stockpiled", "milestone&reached=stockpiled", {}, "count as another"),
        ("issued 02-02", "notice", {"of": "work_started", "day": "2025-03-09"}, "March 9, 2025 is before"),
        ("issued 02-02", "as_built", {"engineer": "A", "license": "1", "at": "2025-03-02"}, "March 2, 2025 is before"),
        ("fee 03-02, fee: erosion, amount: 50", "fee", {"amount": "50"}, "$100.00 would be paid"),
    ],
)
def test_a_form_asks_about_a_step_that_is_out_of_order(site, before, form, entries, question):
    site.record(*steps(before))
    staff = site.user(STAFF).open(f"/record?type={form}&under=ec")
    assert question in staff.submit(entries, status=422).text
    assert "Saved." in staff.confirm().response.text


def test_figures_count_from_their_day_and_earlier_ones_are_questioned(site):
    site.record("{type: figures, under: sw, at: 2026-03-02T08:00, engineer: A, values: {tss_reduction: 70}}")
    staff = site.user(STAFF).open("/record?type=figures&under=sw")
    earlier = staff.submit(figures(tss_reduction="85"), at="2026-03-01", status=422)
    assert "the figures on file are later" in earlier.errors["at"]
    assert "at least 80% 85% Pass" in staff.submit(at="2026-03-02").section("Results")


def test_where_hours_decide_the_time_is_asked_for_and_the_log_says_if_there_is_none(site):
    staff = site.user(STAFF).open("/record?type=work_started&under=ec")
    assert "a deadline of 48 hours runs from it" in staff.submit(at="2026-02-24", status=422).errors["at"]
    staff.submit({"at-time": "08:00"})
    site.rain("2026-02-27T10:00,0.6")
    site.status()
    visit = {"duties": "storm", "phase": "Grading", "at": "2026-02-28", "at-time": ""}
    staff.open("/record?type=work&under=ec").submit(visit, status=422)
    assert "a deadline is February 28, 2026 at 10:00" in staff.errors["at"]
    staff.confirm().open("/reports/log?site=s1")
    assert "On time 2026-02-28 (time not recorded)" in staff.section("Storms")
    assert "2026-02-26 08:00 ec Tell the city" in staff.section("Other duties not done on time")


def test_a_holder_cannot_log_a_visit_from_before_the_permit(site, mail):
    site.record(*steps("issued 02-02; work_started 02-10"))
    page = holder(site, mail).follow("Log an inspection")
    page.submit(at="2025-02-20", by="Sam Sample", phase="Grading", status=422)
    assert "before “Permit issued” on February 2, 2026" in page.errors["at"]
    assert "Yes, it is right" not in page.text


def test_the_holder_hears_of_a_request_and_a_decision_and_of_their_being_voided(site, mail):
    site.record(*steps("applied 02-20; info_requested 02-23, reason: A map; info_received 02-24"))
    site.run("tick")
    assert not rows(site.status()["notices"], "stage", to=DEVELOPER, stage="info_requested")
    site.record(*steps("info_requested 03-02, reason: A soil boring, note: They are slow"))
    site.run("tick")
    assert "A soil boring" in said(mail)
    assert "slow" not in said(mail)
    site.record(*steps("issued 03-02, id: wrong"))
    site.run("tick")
    assert "Expires: August 29, 2026" in said(mail)
    site.record("{type: void, event: wrong, reason: Another permit, at: 2026-03-02}")
    site.run("tick")
    assert "“Permit issued”. That was recorded in error" in said(mail)
    assert "Its status is now: applied" in said(mail)
    site.record(*steps("denied 03-02, reason: No boring came"), "{type: issued, under: sw, at: 2025-06-01}")
    site.run("tick")
    assert mail.to(DEVELOPER)[-1]["Subject"] == "Permit denied: Heron Hollow"
    assert "issued" not in said(mail)


@pytest.mark.thorough
def test_work_is_no_longer_under_way_once_a_permit_is_closed_or_abandoned(site):
    def under_way():
        page = site.user(STAFF).open("/reports/annual?from=2026-03-01&to=2026-03-31")
        return page.section("Permits").partition("With work under way")[2].split()[:3]

    site.record(*steps("work_started 01-05"), *steps("work_started 01-05", "sw"))
    assert sorted(under_way()) == ["1", "1", "2"]
    site.record(*steps("abandoned 02-01"), *steps("final_inspection 02-01, by: Sam", "sw"))
    assert under_way() == ["0", "0", "0"]
    site.record(*steps("work_resumed 03-02"))
    assert sorted(under_way()) == ["0", "1", "1"]


def test_an_extension_cannot_shorten_a_review(site):
    site.record(*steps("applied 02-20; extension 03-02, duty: review, until: 2026-05-30"))
    assert "May 30, 2026" in site.refuses_event(*steps("extension 03-02, duty: review, until: 2026-05-01"))
    staff = site.user(STAFF).open("/record?type=extension&under=ec")
    assert "May 30, 2026" in staff.submit(obligations=site.owed("review", "id"), until="2026-05-02", status=422).text
