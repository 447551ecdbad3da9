"""Whole jobs, done in Chromium against the running service."""

import re
from datetime import datetime, timedelta

import pytest
from openpyxl import load_workbook
from playwright.sync_api import expect
from sqlalchemy import update

from monitor.cli.common import live_town
from monitor.store import tables
from tests.office import (
    ADMIN,
    AGREEMENT,
    ASSOCIATION,
    DEVELOPER,
    DIRECTOR,
    FINANCE,
    GUARANTEE,
    KEY,
    PASSWORD,
    PEOPLE,
    STAFF,
    ZONE,
    rows,
)
from tests.servers import LOOPBACK, free_port, wait_for
from tests.visitor import PDF, link_in, pdf_text, photo

PHONE = {"viewport": {"width": 375, "height": 667}, "is_mobile": True, "has_touch": True}
PHOTOS = [
    {"name": f"{c}.jpg", "mimeType": "image/jpeg", "buffer": photo(c, (1200, 900))} for c in ("red", "green", "blue")
]
expect.set_options(timeout=30_000)


@pytest.fixture
def tab(browser):
    contexts, complaints = [], []

    def tab(address, **options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: complaints.append(str(error)))
        page.on("console", lambda said: "Content Security Policy" in said.text and complaints.append(said.text))
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(address)
        return page

    yield tab
    for context in contexts:
        context.close()
    assert complaints == []


@pytest.fixture
def running(terminal):
    """A town in which one inspection fell due ten days ago."""
    began = datetime.now(ZONE).date() - timedelta(days=40)
    terminal.at(f"{began}T09:00").init()
    terminal.load(PEOPLE + AGREEMENT.replace("2025-12-31", f"{began}").replace("3 months", "30 days"))
    return terminal.at(None)


def signed_in(office, tab, who=STAFF, **options):
    page = tab(office.run("password", who).strip(), **options)
    fill(page, "Save", {"New password": PASSWORD})
    return page


def click(page, name, role="link"):
    page.get_by_role(role, name=name).first.click()


def fill(page, button, entries):
    for label, value in entries.items():
        control = page.locator("#form").get_by_label(re.compile(rf"^\s*{label}\s*(\(required\))?$")).first
        if value is True:
            control.check()
        elif not isinstance(value, str):
            control.set_input_files(value)
        elif control.evaluate("one => one.tagName") == "SELECT":
            control.select_option(label=value)
        else:
            control.fill(value)
    page.locator("#form").get_by_role("button", name=button).click()


def mark(page, item, result):
    page.get_by_role("group", name=item).get_by_label(result).check()


def set_up_the_town(page):
    fill(page, "Create the admin", {"Your name": "Ada Anybody", "Email address": ADMIN, "New password": PASSWORD})
    fill(page, "Show the rules", {"City of Lake Mills.*": True, "Time zone": "Central time (Chicago)"})
    click(page, "Use these rules", "button")


def test_from_the_first_run_to_the_first_agreement(terminal, start, tab):
    service = start().ready()
    page = tab(re.search(r"http://\S+/setup/\S+", service.output)[0])
    set_up_the_town(page)
    click(page, "Add a party")
    fill(page, "Save", {"Name": "Heron Hollow HOA", "Kind": "Association", "Email address": ASSOCIATION})
    click(page, "Today")
    click(page, "Add a site")
    fill(page, "Save", {"Name": "Heron Hollow"})
    click(page, "Add a facility")
    fill(page, "Save", {"Name": "North pond", "Type": "Wet pond"})
    click(page, "Heron Hollow")
    click(page, "Add an agreement")
    deed = [{"name": "deed.pdf", "mimeType": "application/pdf", "buffer": PDF}]
    fill(page, "Save", {"Id": "MA-1", "Responsible party": "Heron Hollow HOA", "The recorded agreement": deed})
    expect(page.get_by_role("alert")).to_contain_text("Effective date is required")
    fill(page, "Save", {"Effective date": "2009-03-31"})
    click(page, "Add a duty")
    page.get_by_text("Or fill in the schedule").click()
    expect(page.get_by_label("Seasons", exact=True).first).to_be_hidden()
    fill(
        page,
        "Show the next dates",
        {"Task": "Mow", "Facility": "North pond", "By a date each year": True, "By": "Oct 15"},
    )
    expect(page.locator(".preview")).to_contain_text("Next due: Oct 15")
    click(page, "Save", "button")
    expect(page.get_by_role("link", name="deed.pdf")).to_be_visible()
    assert terminal.at(None).owed("mow", "status") == ["open"]
    service.stop()
    assert "/setup/" not in start().output


def test_from_a_spreadsheet_to_a_first_reminder(terminal, mail, start, tab):
    due = datetime.now(ZONE).date() + timedelta(days=20)
    signed = f"{due.month}/{min(due.day, 28)}/2009"
    table = (
        "Stormwater ponds\n\nPond No;Pond name;Kind;Owner;Owner email;Date signed;Basin\n"
        f"007;Héron pond;WP;Heron Hollow HOA;{ASSOCIATION};{signed};North\n008;Otter pond;WP;The city;;{signed};\n"
    )
    service = start().ready()
    page = tab(re.search(r"http://\S+/setup/\S+", service.output)[0])
    set_up_the_town(page)
    click(page, "Import your spreadsheet or GIS layer")
    fill(page, "Next", {"File": [{"name": "ponds.csv", "mimeType": "text/csv", "buffer": table.encode("cp1252")}]})
    fill(page, "Preview", {"Id": "Pond No (007)", "Type “WP”, in 2 rows": "Wet pond"})
    expect(page.locator(".preview")).to_contain_text("2 facilities added")
    click(page, "Save", "button")
    page.locator("main").get_by_role("link", name="Agreements", exact=True).click()
    fill(page, "Preview", {"Facility": "Pond No (007)"})
    expect(page.locator(".preview")).to_contain_text("Nobody would be mailed")
    click(page, "Save", "button")
    click(page, "Give facilities their usual duties")
    click(page, "Wet pond")
    fill(page, "Preview the effect", {})
    expect(page.locator(".preview")).to_contain_text("4 duties for each of 2 facilities")
    click(page, "Save", "button")
    expect(page.get_by_role("status").last).to_contain_text("Saved")

    reminder = wait_for(lambda: mail.to(ASSOCIATION), "the reminder")[0].get_body("plain").get_content()
    assert "Mow the berm" in reminder
    assert "Héron pond" in reminder
    report = terminal.at(None).status()
    assert set(rows(report["notices"], "stage")) == {"reminder"}
    assert set(rows(report["obligations"], "status")) == {"open"}


def test_one_site_from_application_to_transfer(running, mail, start, tab):
    running.load(
        AGREEMENT.replace("party: hoa", "party: dev").replace("id: a1", "id: a2") + GUARANTEE.replace("a1", "a2")
    )
    start().ready()
    page, today = signed_in(running, tab, DIRECTOR), f"{datetime.now(ZONE).date()}"
    click(page, "Sites")
    click(page, "Heron Hollow")
    click(page, "What applies here?")
    click(page, "Enter the facts")
    facts = {"Land disturbed .acres.": "4", "Connected imperviousness ...": "55", "Kind of development": "In-fill"}
    fill(page, "Save", facts | {"It drains to Rock Lake": "Yes", "It lies in or beside .*": "No"})
    click(page, "Add this permit : Post-construction")
    fill(page, "Save", {"Id": "SW-1", "Issued to": "Make-Believe Homes LLC"})
    page.wait_for_url(permit := re.sub(r"/permit.*", "/permit?id=SW-1", page.url))
    click(page, "Application")
    click(page, "Record papers")
    click(page, "Tick all or none", "button")
    fill(page, "Save", {"Documents": [{"name": "plan.pdf", "mimeType": "application/pdf", "buffer": PDF}]})
    expect(page.locator("main")).to_contain_text("The application is complete")
    click(page, "Start the review")
    fill(page, "Save", {})
    click(page, "Open permit SW-1")
    click(page, "Standards")
    click(page, "Enter: the whole site")
    numbers = {
        "TSS reduction for the site ...": "76",
        "Total phosphorus reduction ...": "58",
        "Natural features .*": True,
    }
    fill(page, "Save", {"Engineer": "A. Example"} | numbers)
    click(page, "Add: design values")
    fill(page, "Save", {"Which one": "Pond", "Facility": "North pond", "Mean pool depth .ft.": "5"})
    click(page, "Record the results")
    fill(page, "Save", {"Result": "Maximum extent practicable", "Written reason": "Bedrock limits the pond."})
    click(page, "Progress")
    expect(page.locator("main")).to_contain_text("All settled")
    click(page, "Permit issued")
    fill(page, "Save", {})
    expect(page.locator("main")).to_contain_text("Saved")

    page.goto(permit.replace("permit?id=SW-1", "party?id=dev"))
    click(page, "Mail a link", "button")
    phone = tab(link_in(wait_for(lambda: mail.to(DEVELOPER), "the holder's link")[0]), **PHONE)
    for step in ("Construction started", "Stormwater practices completed"):
        click(phone, step)
        fill(phone, "Send", {})
        expect(phone.get_by_role("status")).to_contain_text("Thank you")
        click(page, "Submissions")
        click(page, "Notice")
        fill(page, "Save the decision", {"Accept it": True})
        expect(page.locator("main")).to_contain_text("Accepted. They will be told")
    for step, entries in {
        "As-builts submitted": {"Engineer": "A. Example", "License number": "E-1"},
        "Final inspection passed": {"Inspector": "Pat Placeholder"},
    }.items():
        page.goto(permit)
        click(page, step)
        fill(page, "Save", entries)
        expect(page.locator("main")).to_contain_text("Saved")
    page.goto(permit.replace("permit?id=SW-1", "agreement?id=a2"))
    click(page, "Transfer")
    for defect in page.locator("[name=defects]").all():
        defect.check()
    fill(page, "Save", {"To": "Heron Hollow HOA", "Approved by": "Dana Dummy", "Date": today})
    expect(page.locator("main")).to_contain_text("Saved")
    page.goto(permit.replace("permit?id=SW-1", "facility?id=pond"))
    expect(page.get_by_text("5 ft")).to_be_visible()

    report = running.status()
    assert rows(report["permits"], "status") == ["closed"]
    assert dict(rows(report["obligations"], "duty", "status", under="SW-1")) == {
        "review": "done",
        "advance_notice": "late",
        "confirm_start": "done",
        "completion_notice": "done",
        "as_builts": "done",
        "final_inspection": "done",
    }
    assert rows(report["guarantees"], "releasable") == ["100000.00", "20000.00"]


def test_from_a_storm_to_a_closed_inspection(running, mail, start, tab):
    service = start().ready()
    page = signed_in(running, tab)
    rain = {"value": 0.6, "at": int(datetime.now().timestamp()) - 3600}
    service.http.post("/api/v1/sources/g1/readings", json=rain, headers={"Authorization": f"Bearer {KEY}"})
    alert = wait_for(lambda: [m for m in mail.to(STAFF) if m["Subject"].startswith("Due after rain")], "the alert")
    page.goto(link_in(alert[0]))
    expect(page.locator("#after-rain")).to_contain_text("22 hours left")
    click(page, "Check the outlet")
    expect(page.get_by_role("img", name="Running total of rain")).to_be_visible()
    page.get_by_role("link", name="Inspect", exact=True).click()
    expect(page.get_by_label("Check the outlet")).to_be_checked()
    expect(page.locator("#draft")).to_contain_text("works with no signal")
    mark(page, "The outlet is clear", "OK")
    fill(page, "Save the inspection", {"Mean pool depth .ft.": "deep"})
    expect(page.get_by_role("alert")).to_contain_text("'deep' is not a number")
    today = page.input_value("#at")
    fill(page, "Save the inspection", {"Mean pool depth .ft.": "4 1/2", "When": "2199-01-01"})
    expect(page.get_by_role("alert")).to_contain_text("is in the future")
    fill(page, "Save the inspection", {"When": today})
    click(page, "See the inspection")
    expect(page.locator(".owed")).to_contain_text("Done")
    click(page, "Today")
    expect(page.locator("#after-rain")).to_contain_text("No storm inspection is open")
    wait_for(lambda: any(m["Subject"].startswith("Inspection result") for m in mail.to(ASSOCIATION)), "the result")


def test_an_inspection_with_three_photos_survives_no_signal_and_a_reload_and_saves_once(running, start, tab):
    port = free_port()
    service = start("serve", "--port", str(port)).ready()
    page = signed_in(running, tab, **PHONE)
    page.goto(f"{service.url}/facility?id=pond")
    page.get_by_role("link", name="Inspect", exact=True).click()
    status = page.locator("#draft")
    expect(status).to_contain_text("works with no signal")
    service.stop()  # The browser's own switch does not reach its service worker.
    page.context.set_offline(True)

    mark(page, "Inlets are clear", "OK")
    mark(page, "The berm has no burrows", "Problem")
    page.locator("#note-berm").fill("Muskrat holes")
    page.get_by_label("Photos").set_input_files(PHOTOS)
    expect(page.locator("ul.photos img")).to_have_count(3)
    page.reload()
    expect(page.locator("ul.photos img")).to_have_count(3)
    expect(page.locator("#note-berm")).to_have_value("Muskrat holes")
    click(page, "Save the inspection", "button")
    expect(status).to_contain_text("Not sent yet")
    page.reload()
    expect(status).to_contain_text("Not sent yet")
    assert "Saved" not in page.inner_text("main")

    # The signal returns, but for a while each answer is lost on the way back.
    lost, weak = [], [True]

    def lose_the_answer(route):
        if route.request.method != "POST" or not weak:
            return route.continue_()
        lost.append(route.fetch().status)
        return route.abort()

    page.context.route(re.compile(r"/inspect\?"), lose_the_answer)
    start("serve", "--port", str(port)).ready()
    page.context.set_offline(False)
    wait_for(lambda: page.wait_for_timeout(20) or lost, "the first try")
    assert (lost[0], len(running.contents()["event"])) == (200, 1)
    assert "Saved" not in page.inner_text("main")
    page.goto(service.url)
    expect(page.locator("#outbox")).to_contain_text("Waiting on this device")
    weak.clear()
    expect(page.locator("#outbox")).to_contain_text("Saved: Inspect North pond")
    click(page, "Inspect North pond")
    expect(page.locator(".photos img")).to_have_count(3)
    assert len(running.contents()["event"]) == 1
    assert rows(running.status()["obligations"], "task", kind="finding") == ["Repair the berm: Muskrat holes"]


def test_a_phone_sends_its_photos_again_if_they_were_pruned_while_it_was_away(running, start, tab):
    running.at(f"{datetime.now(ZONE).date() - timedelta(days=2)}T09:00").run("backup")
    service = start().ready()
    page = signed_in(running.at(None), tab, service_workers="block", **PHONE)
    page.goto(f"{service.url}/inspect?facility=pond")
    expect(page.locator("#draft")).to_contain_text("no signal")
    mark(page, "Inlets are clear", "OK")
    page.get_by_label("Photos").set_input_files(PHOTOS[:1])
    page.route(re.compile(r"/inspect\?"), lambda route: route.abort())
    click(page, "Save the inspection", "button")
    expect(page.locator("#draft")).to_contain_text("Not sent yet")
    with live_town().change() as session:
        assert session.db.execute(update(tables.file).values(uploaded_at=session.now - timedelta(days=40))).rowcount
    running.run("backup")
    assert not list(running.home.glob("files/*/*"))
    page.unroute_all()
    wait_for(lambda: page.evaluate("outbox.flush()") or running.contents()["event"], "the inspection")
    assert len(running.contents()["attachment"]) == 1


def test_an_inspection_outlasts_its_session_and_a_change_of_address(running, start, tab):
    service = start().ready()
    page = signed_in(running, tab, **PHONE)
    page.goto(f"{service.url}/inspect?facility=pond")
    expect(page.locator("#draft")).to_contain_text("works with no signal")
    mark(page, "Inlets are clear", "OK")
    page.context.clear_cookies()
    click(page, "Save the inspection", "button")
    click(page, "Sign in to send it")
    running.load(f"staff: [{{email: {STAFF}, active: false, corrected_to: robin@city.example}}]")
    fill(page, "Sign in", {"Email address": "robin@city.example", "Password": PASSWORD})
    expect(page.locator("#outbox")).to_contain_text("Saved: Inspect North pond")
    assert len(running.contents()["event"]) == 1


def test_a_second_tab_cannot_spoil_a_draft_and_an_old_draft_says_its_date(running, start, tab):
    service = start().ready()
    first = signed_in(running, tab)
    first.goto(f"{service.url}/inspect?facility=pond")
    expect(first.locator("#draft")).to_contain_text("works with no signal")
    mark(first, "Inlets are clear", "OK")
    expect(first.locator("#draft")).to_contain_text("Draft kept")
    second = first.context.new_page()
    second.clock.set_system_time(datetime.now() + timedelta(days=2))
    second.goto(f"{service.url}/inspect?facility=pond&obligation={running.owed('inspect', 'id')[0]}")
    expect(second.get_by_text("This is a draft from")).to_be_visible()
    expect(second.get_by_label("was due")).to_be_checked()
    second.route("**/session", lambda route: route.abort())
    first.route("**/session", lambda route: route.abort())
    click(second, "Save the inspection", "button")
    expect(second.locator("#draft")).to_contain_text("Not sent yet. It is kept")
    expect(first.get_by_label("Inspector")).to_be_disabled()
    second.unroute("**/session")
    expect(first.locator("#draft")).to_contain_text("Saved")
    assert running.owed("inspect", "status")[0] == "late"


@pytest.mark.quick
def test_a_desk_form_outlasts_its_session(running, start, tab):
    service = start().ready()
    page = signed_in(running, tab)
    page.goto(f"{service.url}/site/edit")
    page.context.clear_cookies()
    fill(page, "Save", {"Name": "Otter Run"})
    with page.expect_popup() as popup:
        click(page, "Sign in in a new tab")
    fill(popup.value, "Sign in", {"Email address": STAFF, "Password": PASSWORD})
    expect(popup.value.locator("h1")).to_contain_text("Today")
    click(page, "Save", "button")
    expect(page.locator("h1")).to_contain_text("Otter Run")


def test_from_an_associations_report_to_its_acceptance(running, mail, start, tab):
    start().ready()
    board = tab(link_in(wait_for(lambda: mail.to(ASSOCIATION), "the overdue mail")[0]), **PHONE)
    expect(board.locator(".due")).to_contain_text("10 days overdue")
    click(board, "Report work")
    done = datetime.now(ZONE).date() - timedelta(days=12)
    fill(board, "Send", {"When it was done": f"{done}", "Who did it": "Fictional Lawn Co.", "Photos": PHOTOS[:1]})
    expect(board.locator(".due")).to_contain_text("waiting for our review")
    staff = signed_in(running, tab)
    click(staff, "Report of work from Heron Hollow HOA")
    expect(staff.get_by_role("img", name="red.jpg")).to_have_js_property("naturalWidth", 1200)
    fill(staff, "Save the decision", {"Accept it": True})
    wait_for(lambda: mail.to(ASSOCIATION)[-1]["Subject"].startswith("Accepted"), "the acceptance")
    board.reload()
    expect(board.locator("main")).not_to_contain_text("overdue")
    assert running.owed("inspect", "status") == ["done", "open"]


def test_the_map_works_when_its_tiles_are_unreachable(running, start, tab):
    running.set(map_tiles=f"http://{LOOPBACK}:{free_port()}/{{z}}/{{x}}/{{y}}.png")
    running.load(
        """sites: [{id: s1, gauge: g1, latitude: 43.08, longitude: -88.91, facilities: [
            {id: rg, name: <b>Rain garden</b>, latitude: 43.09, longitude: -88.9}]},
            {id: s2, facilities: {id: lost}}]"""
    )
    start().ready()
    page = signed_in(running, tab)
    click(page, "Map")
    expect(page.get_by_text("The background cannot be reached")).to_be_visible()
    expect(page.locator("#list tbody tr")).to_have_count(3)
    expect(page.locator("#map .spot")).to_have_count(2)
    assert (
        len(set(page.locator("#map .spot").evaluate_all("all => all.map(s => getComputedStyle(s).backgroundColor)")))
        == 2
    )
    click(page, "<b>Rain garden</b>, s1: No agreement", "button")
    page.locator("#map").get_by_role("link", name="<b>Rain garden</b>").click()
    expect(page.locator("h1")).to_contain_text("<b>Rain garden</b>")


def test_a_storms_labels_never_cover_each_other_and_zooming_in_shows_the_rest(running, start, tab):
    places = enumerate((43.08, 43.0804, 43.0808, 43.11))
    sites = ", ".join(f"{{id: near{n}, gauge: g1, latitude: {at}, longitude: -88.91}}" for n, at in places)
    running.set(map_tiles="none")
    yesterday = datetime.now(ZONE).date() - timedelta(days=1)
    running.at(f"{yesterday}T08:00").load(f"sites: [{sites}]")
    running.at(None).rain(f"{yesterday}T10:00,0.3")
    url = start().ready().url
    page = signed_in(running, tab)
    page.goto(f"{url}/storm")
    shown = page.locator("#map .depth:visible")
    expect(shown).to_have_count(2)
    page.evaluate("() => { map.setView([43.0804, -88.91], 18); }")
    expect(shown).to_have_count(4)


def downloaded(page, name):
    with page.expect_download() as download:
        click(page, name)
    return download.value.path().open("rb")


def test_a_guarantee_goes_from_posting_to_both_releases(running, mail, start, tab):
    url = start().ready().url
    staff, director, finance = (signed_in(running, tab, who) for who in (STAFF, DIRECTOR, FINANCE))
    click(finance, "Finance")
    click(finance, "Add a guarantee")
    amounts = {
        "Construction portion": "$100,000",
        "Maintenance portion": "20000",
        "Posted by": "Make-Believe Homes LLC",
    }
    fill(finance, "Save", {"Id": "LC-1", "Agreement or permit": "a1: Heron Hollow", **amounts})
    click(finance, "Record a city cost")
    fill(finance, "Save", {"Construction": True, "Amount": "4500.10"})
    expect(finance.get_by_role("status").last).to_have_text("Saved.")
    steps = [
        ("As-builts", {"Engineer": "Alex Example", "License number": "E-0"}, "$95,499.90"),
        ("Transfer", {"To": "The city", "Inspect the berm .*": True, "Approved by": "Dana Dummy"}, "$20,000.00"),
    ]
    for step, entries, amount in steps:
        staff.goto(f"{url}/agreement?id=a1")
        click(staff, step)
        fill(staff, "Save", entries)
        expect(staff.get_by_role("status").last).to_have_text("Saved.")
        click(director, "Finance")
        expect(director.get_by_text("No final inspection is on record")).to_be_visible()
        click(director, "Approve a release")
        fill(director, "Save", {})
        expect(director.get_by_role("heading", name="Release approved")).to_be_visible()
        click(finance, "Finance")
        click(finance, "Record a release")
        fill(finance, "Save", {})
        letter = pdf_text(downloaded(finance, "(PDF)").read())
        assert f"We have released {amount}" in letter
        assert "Make-Believe Homes LLC" in letter
    assert rows(running.status()["guarantees"], "released", "held") == [("95499.90", "4500.10"), ("20000.00", "0.00")]


def test_an_ignored_finding_goes_to_the_tax_roll(running, start, tab):
    def ago(days):
        return f"{datetime.now(ZONE).date() - timedelta(days=days)}"

    running.load('sites: [{id: s1, name: Heron Hollow, gauge: g1, parcels: ["007", "0713-02", "0713-03"]}]')
    running.record(
        f"{{type: work, under: a1, duties: [inspect], by: Pat, at: {ago(5)}}}",
        f"{{type: work, under: a1, duties: [], by: Pat, at: {ago(140)}, findings: [{{id: f1, text: Mend the berm}}]}}",
    )
    start().ready()
    director, finance = signed_in(running, tab, DIRECTOR), signed_in(running, tab, FINANCE)
    click(director, "Enforcement")
    for proposed, button, days, entries in [
        ("Notice of violation", "Approve", 105, {}),
        ("Record the mailing", "Save", 104, {"Certified-mail number": "9400 0000"}),
        ("Notice of intent", "Approve", 70, {}),
        ("Work by the city", "Save", 50, {}),
        ("Record what it cost", "Save", 50, {"Amount": "3650", "Note": "Rebuilding the berm"}),
        ("Send the bill", "Approve", 40, {"Interest": "10", "Legal costs": "340"}),
    ]:
        click(director, proposed)
        fill(director, button, {"Date": ago(days)} | entries)
        if button == "Approve":  # Each of these letters is entered after its deadline.
            director.get_by_label("Yes, it is right").check()
            director.locator("#errors").get_by_role("button", name="Save").click()
        expect(director.get_by_role("heading", name="Enforcement at Heron Hollow")).to_be_visible()
    click(finance, "Today")
    click(finance, "Put it on the tax roll: Heron Hollow")
    click(finance, "Put it on the tax roll")
    fill(finance, "Save", {})
    expect(finance.get_by_text("$4,000.00 on the tax roll")).to_be_visible()
    click(finance, "Finance")
    finance.get_by_role("link", name="Tax roll", exact=True).click()
    sheet = load_workbook(downloaded(finance, "Export XLSX")).active
    assert [row[:2] for row in sheet.values][1:] == [("007", 1333.34), ("0713-02", 1333.33), ("0713-03", 1333.33)]
