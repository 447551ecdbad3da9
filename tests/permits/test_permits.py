"""A permit from its site's facts to its final inspection, as staff and its holder go through it."""

import json

import pytest

from tests.office import ADMIN, DEVELOPER, DIRECTOR, FINANCE, PEOPLE, STAFF, rows
from tests.visitor import PDF, link_in, pdf_text, photo

FACTS = "{disturbed_acres: 2.5, site_acres: 3, impervious_acres: 1.2, connected_percent: 40, development: new"
SITE = f"sites: [{{id: s1, name: Heron Hollow, gauge: g1, facts: {FACTS}, rock_lake: no, near_water: no}}}}]\n"
PERMITS = "permits: [{id: ec, site: s1, party: dev, type: erosion}, {id: sw, site: s1, party: dev, type: stormwater}]"


@pytest.fixture
def site(town):
    town.load(SITE + PERMITS)
    return town


def owed(town, under):
    return rows(town.status()["obligations"], "duty", "status", under=under)


def status(town, name):
    return rows(town.status()["permits"], "status", "expires", id=name)[0]


def figures(**values):
    return {f"figure-{name}": value for name, value in values.items()}


def holder(town, mail):
    town.user(STAFF).open("/party?id=dev").press("Mail a link")
    town.run("tick")
    return town.visitor().open(link_in(mail.to(DEVELOPER)[-1]))


def accept_all(town):
    staff = town.user(STAFF)
    while links := staff.open("/submissions?status=Waiting&sort=sent").page.select("#list tbody th a"):
        staff.open(links[0]["href"]).submit(decision="accept")


def test_what_applies_follows_from_the_facts_and_only_the_director_overrides(town, staff):
    staff.open("/site?id=s1").follow("What applies here?")
    assert "It depends on: Land disturbed" in staff.section("Permits")
    staff.follow("Enter the facts").submit(figures(disturbed_acres="an acre", connected_percent="140"), status=422)
    assert set(staff.errors) == {"figure-disturbed_acres", "figure-connected_percent"}
    assert "figure-director_stormwater" not in staff.entries()
    staff.submit(figures(disturbed_acres="0.99", connected_percent="50", development="redevelopment", rock_lake="yes"))
    assert "It disturbs under 1 acre. § 565-20A(1) No" in staff.section("Permits")

    director = town.user(DIRECTOR).open("/site/facts?id=s1")
    assert "figure-director_reason" in director.submit(figures(director_stormwater="yes"), status=422).errors
    director.submit(figures(director_reason="The ditch below it floods."))
    assert "TSS reduction for the site at least 80%. § 565-24D(2) Required" in director.section("Standards")
    staff.open("/site/facts?id=s1").submit(figures(disturbed_acres="0.5"))
    assert "The Director has found harm likely" in staff.section("Permits")
    assert staff.follow("Add this permit : Post").entries()["type"] == ["stormwater"]

    found = json.loads(town.run("applies", "s1", "--fact", "state_agency=yes", "--json"))
    assert rows(found["permits"], "applies", "clause") == [("no", "§ 565-4C"), ("no", "§ 565-20C")]
    assert "did you mean 'rock_lake'" in town.refuses(
        "import", town.file("s.yaml", SITE.replace("rock_lake", "rocklake"))
    )


def test_the_citys_clock_reminds_staff_and_the_holders_warns_of_expiry(site, mail):
    site.record("{type: applied, under: sw, at: 2026-01-01}", "{type: issued, under: ec, at: 2026-01-01}")
    for day in ("2026-02-05", "2026-02-13", "2026-05-31"):
        site.at(f"{day}T07:00").run("tick")
    told = site.status()["notices"]
    assert rows(told, "stage", "to", duty="review")[:2] == [("reminder", STAFF), ("overdue", STAFF)]
    assert rows(told, "stage", "to", "due", duty="permit_life") == [("reminder", DEVELOPER, "2026-06-30")]
    staff = site.user(STAFF).open("/permit?id=ec").follow("Stabilize the site").follow("Extend")
    assert "cannot be more than 180" in staff.submit(days="181", status=422).errors["days"]
    staff.submit(days="30")
    assert status(site, "ec") == ("issued", "2026-07-30")
    assert status(site.at("2026-07-30T23:59"), "ec")[0] == "issued"
    assert status(site.at("2026-07-31T00:01"), "ec")[0] == "expired"


def test_a_review_is_met_only_by_a_decision_and_a_void_reopens_it(site):
    site.record("{type: applied, under: ec, at: 2026-01-01T08:00}")
    work = "{type: work, under: ec, duties: [review], by: Sam, phase: none, at: 2026-01-01}"
    assert "is met by 'issued' or 'denied'" in site.refuses_event(work)
    assert "before the permit was issued" in site.refuses_event("{type: extended, under: ec, days: 5, at: 2026-01-01}")
    site.record("{id: yes, type: issued, under: ec, at: 2026-01-01}")
    assert owed(site, "ec") == [("review", "done"), ("permit_life", "open")]
    site.record("{type: void, event: yes, reason: The wrong permit, at: 2026-01-01}")
    assert owed(site, "ec") == [("review", "open"), ("permit_life", "withdrawn")]


@pytest.mark.parametrize(
    ("steps", "duty", "statuses", "standing"),
    [
        ("applied 03-02, denied 03-10, applied 03-10", "review", ["done", "missed"], "deemed_approved"),
        ("applied 03-02T10:00, issued 03-02", "review", ["done"], "issued"),
        ("issued 03-02, applied 03-02", "review", ["done"], "issued"),
        ("issued 01-02, applied 03-02, denied 03-10", "review", ["done"], "expired"),
        ("issued 01-02, work_started 01-05, issued 07-25", "permit_life", ["late", "open"], "issued"),
        ("issued 01-02, issued 07-25", "permit_life", ["withdrawn", "open"], "issued"),
        ("applied 03-02, issued 06-01", "permit_life", ["open"], "issued"),
        ("issued 03-02, abandoned 04-01", "permit_life", ["withdrawn"], "abandoned"),
    ],
)
def test_steps_on_one_day_and_second_applications(terminal, steps, duty, statuses, standing):
    events = (
        f"{{id: e{n}, type: {step.replace(' ', ', under: ec, at: 2026-')}}}" for n, step in enumerate(steps.split(", "))
    )
    frame = "settings: {pack: village-330}\nstart: 2026-01-01\nend: 2026-08-01"
    scenario = f"{PEOPLE}{PERMITS}\n{frame}\nevents: [{', '.join(events)}]"
    report = json.loads(terminal.run("simulate", terminal.file("scenario.yaml", scenario), "--json"))
    assert rows(report["obligations"], "status", duty=duty) == statuses
    assert rows(report["permits"], "status", id="ec") == [standing]


def test_a_step_dated_by_day_follows_what_was_recorded_for_that_day(site):
    steps = {"work_started": "01", "work_paused": "05T08:00", "work_resumed": "05"}
    site.at("2026-01-09T09:00").record(
        *(f"{{type: {step}, under: ec, at: 2026-01-{at}}}" for step, at in steps.items())
    )
    site.record(
        "{type: notice, under: ec, of: bmps_installed, at: 2026-01-06T09:00}",
        "{type: milestone, under: ec, reached: bmps_installed, at: 2026-01-06T15:00}",
    )
    site.rain("2026-01-09T08:00,0.6")
    assert {("storm", "open"), ("idle_soil", "withdrawn"), ("bmp_notice", "done")} <= set(owed(site, "ec"))


def test_an_announced_start_is_chased_until_it_is_confirmed_and_the_log_closes_what_is_ticked(site, mail):
    page = holder(site, mail).follow("Construction started under ec").submit(at="2026-01-05")
    accept_all(site)
    site.at("2026-01-08T07:00").run("tick")
    assert sorted(rows(site.status()["notices"], "to", duty="confirm_start", stage="overdue")) == [DEVELOPER, STAFF]
    page.open(page.url).follow("Give notice : Confirm").submit(at="2026-01-05")
    site.record(
        *(f"{{id: pile{n}, type: milestone, under: ec, reached: stockpiled, at: 2026-01-0{n}}}" for n in (6, 7))
    )
    page.follow("Log an inspection").submit(by="Sam Sample", phase="Grading", also="ec:stockpile:pile7")
    accept_all(site)
    assert site.owed("stockpile", "status") == ["open", "done"]
    assert site.owed("confirm_start", "status") == site.owed("weekly", "status")[:1] == ["done"]


def test_silence_approves_until_a_timely_decision_is_entered_late(office):
    office.set(pack="village-330")
    office.load_usual()
    office.load(PERMITS + "\nevents: [{type: applied, under: ec, at: 2026-01-01}]")
    assert status(office.at("2026-01-29T23:59"), "ec") == ("applied", None)
    assert status(office.at("2026-01-30T00:01"), "ec") == ("deemed_approved", "2026-07-28")
    assert "silence approved it" in office.run("explain", "ec:review")
    staff = office.user(STAFF).open("/permit?id=ec").follow("Permit denied")
    assert "already counts as approved" in staff.text
    staff.submit(at="2026-01-29", reason="No map")
    assert status(office, "ec") == ("denied", None)


def test_an_application_is_completed_paid_for_refused_and_amended(site, staff):
    site.user(ADMIN).open("/settings/fees").submit({"base-stormwater": "$200", "rate-stormwater": "50.01"})
    assert "The maintenance agreement § 565-27 Received" in staff.open("/permit/application?id=sw").text
    assert "By the schedule: $325.03" in staff.section("Fees")
    assert "still lacks: The application form" in staff.follow("Start the review").text
    staff.open("/permit/application?id=sw").follow("Record papers")
    items = {one["value"] for one in staff.page.select("[name=items]")} - {"model", "fee", "other"}
    assert "note" in staff.submit(items=list(items), not_needed="model", documents=("plan.pdf", PDF), status=422).errors
    assert "1 item missing" in staff.submit(note="Sent to the consultant").section("Checklist")
    assert staff.download("plan.pdf") == PDF
    finance = site.user(FINANCE).open("/permit/application?id=sw")
    assert "1 item missing" in finance.follow("Record a payment : Storm").submit(amount="300").text
    assert finance.follow("Record a payment : Storm").entries()["amount"] == ["25.03"]
    assert "The application is complete" in finance.submit().text

    staff.open("/permit?id=sw").follow("Applied").submit()
    assert "reason" in staff.open("/permit?id=sw").follow("Permit denied").submit(status=422).errors
    letter = pdf_text(staff.submit(reason="The pond #1 is *too* small.").download("Your application is not approved"))
    assert "under § 565-25C, for these reasons: The pond #1 is *too* small." in letter
    staff.open("/permit?id=sw").follow("Plan amendment required").submit(reason="Enlarge the pond")
    staff.open("/permit?id=sw").follow("Amended plan submitted").submit(documents=("revised.pdf", PDF))
    assert sorted(owed(site, "sw")) == [("amend_plan", "done"), ("amendment_review", "open"), ("review", "done")]


@pytest.mark.thorough
def test_figures_are_checked_ruled_on_and_stay_with_the_facility_once_approved(site, staff):
    page = "/permit/standards?id=sw"
    staff.open(page).follow("Enter: the whole site")
    assert "figure-sediment_load" not in staff.entries()
    assert "figure-road_tss_reduction" not in staff.entries()
    given = figures(tss_reduction="72%", phosphorus_reduction="55", infiltration="85", infiltration_area="1,306.8")
    staff.submit(given | figures(overflow="yes"), engineer="A. Example")
    results = staff.section("Results")
    assert "TSS reduction for the site at least 80% 72% Fail" in results
    assert "at least 90%, or effective infiltration area at least 1,306.8 sq ft 85%; 1,306.8 sq ft Pass" in results
    for name, after in (("North", "2"), ("South", "2.1")):
        peaks = figures(before_1="2", after_1=after, before_2="3", after_2="3")
        staff.follow("Add: discharge point").submit(peaks, part=name)
    staff.follow("Add: design values").submit(figures(pool_depth="5"), part="Pond", facility="pond")
    assert "Approved design" not in staff.open("/facility?id=pond").text

    mep = {"result-tss:": "mep", "reason-tss:": "Bedrock limits the pond."}
    assert "for the Director" in staff.open(page).follow("Record the results").submit(mep, status=422).text
    director = site.user(DIRECTOR).open(page).follow("Record the results")
    assert "reason-tss:" in director.submit({"result-tss:": "mep"}, status=422).errors
    assert "Reason: Bedrock limits the pond. Maximum extent practicable Recorded" in director.submit(mep).text
    assert "no ruling: Peak flow, 1-year storm; Pre-dev" in staff.open("/permit?id=sw").follow("Permit issued").text
    staff.submit()

    staff.open(page).follow("Revise Design").submit(figures(pool_depth="4"))
    staff.follow("Revise The whole site").submit(figures(phosphorus_reduction="60"))
    assert "Maximum extent practicable" in staff.section("Results")
    staff.follow("Revise The whole site").submit(figures(tss_reduction="60"))
    assert "60% Fail Not yet recorded" in staff.section("Results")
    assert "Mean pool depth 5 ft" in staff.open("/inspect?facility=pond").section("Approved design")
    staff.open("/permit?id=sw").follow("Amendment approved").submit()
    assert "Mean pool depth 4 ft" in staff.open("/facility?id=pond").section("Approved design")

    ruling = "{type: ruling, under: sw, at: 2026-01-01, results: [{standard: %s, result: %s, reason: So}]}"
    assert "cannot be a pass on these figures" in site.refuses_event(ruling % ("tss", "pass"))
    assert "no room for the maximum extent" in site.refuses_event(ruling % ("curve_number", "mep"))


@pytest.mark.thorough
def test_the_holder_gives_notices_and_keeps_the_log(site, mail):
    site.record("{type: issued, under: ec, at: 2026-01-01}", "{type: issued, under: sw, at: 2026-01-01}")
    page = holder(site, mail)
    assert "It expires on June 30, 2026" in page.section("Erosion control permit ec")
    page.follow("Construction started under sw").submit(at="2026-01-20")
    assert "in the future" in page.follow("Soil stockpiled under ec").submit(at="2026-01-20", status=422).errors["at"]
    home = page.follow("Cancel").url
    site.at("2026-01-20T12:00")
    for name in ("sw", "ec"):
        page.follow(f"Construction started under {name}").submit({"at-time": "08:00"})
    accept_all(site.at("2026-01-23T09:00"))
    assert ("advance_notice", "done") in owed(site, "sw")
    assert ("start_notice", "done") in owed(site, "ec")

    site.rain("2026-01-23T08:00,0.6")
    page.open(home).follow("Log an inspection").submit(
        by="Sam Sample", phase="Grading", note="Fence mended", problems="Sweep the road", photos=("a.jpg", photo())
    )
    assert page.section("What is due").count("waiting for our review") == 2
    site.at("2026-01-28T09:00").run("tick")
    assert rows(site.status()["notices"], "to", stage="overdue", under="ec") == [STAFF, STAFF]
    accept_all(site)
    assert {("storm", "done"), ("weekly", "done")} <= set(owed(site, "ec"))
    assert "Sweep the road" in page.open(home).section("What is due")
    assert "Phase Grading Note Fence mended" in page.section("History")

    site.rain("2026-01-28T08:00,0.6")
    site.run("tick")
    page.open(home).follow("There was no runoff").submit(by="Sam Sample", reason="Frozen and dry at the outlet")
    page.follow("Ask for more time : Stabilize the site").submit(until="2026-07-10", reason="A late spring")
    assert "at least 70%" in page.follow("Site stabilized").submit(cover="60", status=422).errors["cover"]
    accept_all(site)
    assert ("storm", "waived") in owed(site, "ec")
    assert status(site, "ec") == ("issued", "2026-07-10")


def test_a_holder_reaches_only_its_own_permit_and_steps(site, mail):
    site.load("permits: [{id: other, site: s1, party: hoa, type: erosion}]")
    page = holder(site, mail)
    home = page.url
    for address in (
        "notice?under=other&step=work_started",
        "log?under=other",
        "log?under=a1",
        "notice?under=ec&step=issued",
    ):
        page.open(f"{home}/{address}", 404)
