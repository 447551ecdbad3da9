"""Long work on a page goes on in the background, and its person can watch it, leave and come back."""

import signal
from io import BytesIO, StringIO
from threading import Event
from types import SimpleNamespace
from zipfile import ZipFile

import pytest

from monitor import progress
from monitor.actions.operations.export.write import write_export
from monitor.cli.common import live_town
from monitor.cli.terminal.progress_line import progress_line
from monitor.model.errors import BadInput
from tests.office import ADMIN, DIRECTOR, PASSWORD, STAFF
from tests.servers import wait_for
from tests.visitor import Visitor
from tests.web.test_accessibility import AXE, FAULTS

TABLE = ("ponds.csv", b"id,site,type\nwest,s1,wet_pond\n")


@pytest.fixture
def town(terminal):
    return terminal.init_usual()


def hurried(town, email, waits=True):
    """Someone at a server of its own, on which all long work goes to the background."""
    town.user(email)
    visitor = Visitor(town.web(answers_within=0), waits)
    return visitor.open("/sign-in").submit(email=email, password=PASSWORD)


@pytest.fixture
def export(monkeypatch):
    """It stops a quarter of the way through, until it is let go."""
    slow = SimpleNamespace(go=Event(), runs=0, error=None)

    def write(*given):
        slow.runs += 1
        with progress.step("Packing the photos", 4) as step:
            step.done = 1
            assert slow.go.wait(60)
        if slow.error:
            raise slow.error
        write_export(*given)

    monkeypatch.setattr("monitor.web.pages.operations.export.write_export", write)
    yield slow
    slow.go.set()


def test_quick_work_answers_at_once(town):
    admin = town.user(ADMIN).open("/settings/backups").press("Back up now")
    assert [one.url.path for one in admin.response.history] == ["/settings/backups/now"]
    assert "daily-2026-01-01.zip" in admin.text
    assert "Your work" not in admin.open("/").text


def test_long_work_is_started_once_and_watched_from_any_server_by_its_person_alone(town, export):
    admin = hurried(town, ADMIN, waits=False)
    address = admin.open("/export").press("Download").url
    assert admin.open("/export").press("Download").url == address
    wait_for(lambda: "Packing the photos" in admin.open(address).text, "the step")
    assert admin.page.progress["value"] == "25"
    town.user(DIRECTOR).open(address, 404)
    assert "/sign-in" in town.visitor().open(address).url

    later = town.visitor().open("/sign-in").submit(email=ADMIN, password=PASSWORD)
    assert "Your work is under way: Export" in later.text
    export.go.set()
    content = later.follow("Your work").download("Download")
    assert "README.txt" in ZipFile(BytesIO(content)).namelist()
    assert export.runs == 1
    assert "Your work" not in later.open("/").text


@pytest.mark.parametrize(
    ("error", "status", "said"),
    [(BadInput("a photo is missing"), 422, "A photo is missing"), (KeyError(), 200, "stopped before it finished")],
)
def test_work_that_fails_says_so_and_can_be_started_again(town, export, error, status, said):
    export.error = error
    admin = hurried(town, ADMIN, waits=False).open("/export").press("Download")
    export.go.set()
    admin.waits = True
    assert said in admin.open(admin.url, status).text
    export.error = None
    assert "The file is ready" in admin.open("/export").press("Download").text


def test_an_import_goes_through_its_steps_in_the_background_and_across_a_new_sign_in(town):
    staff = hurried(town, STAFF).open("/import")
    assert "is required" in staff.submit(status=422).errors["file"]
    preview = staff.submit(file=TABLE).submit().url
    assert "job=" in preview
    again = Visitor(town.web(answers_within=0)).open("/sign-in").submit(email=STAFF, password=PASSWORD)
    assert "Imported: 1 added" in again.open(preview).press("Save").text


def test_a_report_that_is_reloaded_is_counted_afresh(town):
    staff = hurried(town, STAFF).open("/reports/annual?from=2026-01-01&to=2026-12-31")
    before = staff.text
    town.record("{type: work, under: a1, duties: [inspect], by: Sam, at: 2026-01-01}")
    assert staff.open(staff.url).text != before


def test_a_terminal_shows_the_step_and_then_wipes_it(monkeypatch):
    monkeypatch.setattr("monitor.cli.terminal.progress_line._EVERY", 0.01)
    terminal = StringIO()
    terminal.isatty = lambda: True
    with progress_line(terminal):
        for row in progress.counted("Checking the rows", range(2)):
            with progress.step("A part of that"):
                wait_for(lambda row=row: f"] {row * 50}%" in terminal.getvalue(), "the line")
        assert terminal.getvalue().endswith(" \r")
    assert "Checking the rows [##########          ] 50%" in terminal.getvalue()
    assert "A part" not in terminal.getvalue()


@pytest.mark.thorough
def test_a_browser_follows_the_work_and_is_told_when_its_process_has_died(town, start, browser):
    admin = town.at(None).user(ADMIN)
    service = start().ready()
    context = browser.new_context()
    context.add_init_script(AXE)
    context.add_cookies(
        [{"name": name, "value": value, "url": service.url} for name, value in admin.http.cookies.items()]
    )
    page = context.new_page()
    page.set_viewport_size({"width": 320, "height": 800})

    def start_export():
        page.goto(f"{service.url}/export")
        page.get_by_role("button", name="Download").click()
        page.get_by_role("progressbar").wait_for()

    with live_town().database.write():  # The export waits for its turn to be noted in the audit trail.
        start_export()
        assert page.evaluate(FAULTS) == []
    page.get_by_role("link", name="Download").wait_for()
    assert page.evaluate(FAULTS) == []

    with live_town().database.write():
        start_export()
        service.stop(signal.SIGKILL)
    page.get_by_text("The server cannot be reached").wait_for()
    context.close()
    assert "Start again" in admin.open("/").follow("Your work stopped").text
