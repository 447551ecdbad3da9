"""While something else holds the writer, pages are read, and a write waits for its turn or is handed back."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from monitor.actions.obligations.reconcile import reconcile
from monitor.cli.common import live_town
from monitor.store import locks
from tests.office import ADMIN, KEY, PASSWORD, STAFF, rows
from tests.servers import wait_for
from tests.visitor import PDF

READINGS = "/api/v1/sources/g1/readings"
GAUGE = {"Authorization": f"Bearer {KEY}"}
AS_BUILT = {"type": "as_built", "under": "a1", "at": "2026-01-01", "engineer": "Alex", "license": "E-0"}


@pytest.fixture
def hasty(monkeypatch):
    for name in ("busy.turns.PATIENCE_SECONDS", "busy.turns._LEAST_SECONDS", "api._CATCH_UP_SECONDS"):
        monkeypatch.setattr(f"monitor.web.{name}", 0.05)


def test_pages_are_read_behind_more_waiting_writes_than_there_are_threads(town, staff, monkeypatch):
    monkeypatch.setattr("monitor.web.busy.turns.PATIENCE_SECONDS", 100)
    http, token, stranger = staff.http, town.token("staff"), town.visitor()
    lines = http.app.state.lines
    with ThreadPoolExecutor(90) as pool:
        with live_town().change():
            readings = [{"at": f"2026-01-01T08:{n:02}", "value": 0} for n in range(45)]
            posts = [pool.submit(http.post, READINGS, json=one, headers=GAUGE) for one in readings]
            posts += [pool.submit(http.post, "/api/v1/events", json=AS_BUILT, headers=token) for _ in range(45)]
            wait_for(lambda: sum(line.statistics().tasks_waiting for line in lines.values()) == 90 - 12, "the lines")
            assert "Sign in" in stranger.open("/sign-in").text
            assert "Today" in staff.open("/").text
            assert http.get("/healthz").status_code == 200
            assert http.get("/api/v1/status", headers=token).status_code == 200
            assert not any(post.done() for post in posts)
        assert sorted(post.result().status_code for post in posts) == [200] * 89 + [201]
    assert rows(town.status()["sources"], "readings") == [45]


def test_a_device_or_a_program_is_told_when_to_send_it_again(town, hasty):
    http, token = town.web(), town.token("staff")
    sendings = [
        lambda: http.post(READINGS, json={"id": "r1", "value": 0.6}, headers=GAUGE),
        lambda: http.post("/api/v1/events", json=AS_BUILT, headers=token),
    ]
    before = town.contents()
    with live_town().change():
        for answer in (send() for send in sendings):
            assert (answer.status_code, answer.headers["Retry-After"]) == (503, "5")
            assert "busy" in answer.json()["detail"]
    assert town.contents() == before
    assert [send().status_code for send in sendings] == [200, 201]


def test_the_report_says_when_it_could_not_catch_up(town):
    http, token = town.web(), town.token("staff")
    http.post(READINGS, json={"value": 0.6}, headers=GAUGE).raise_for_status()
    before = town.contents()
    assert http.get("/api/v1/status", headers=token).raise_for_status().headers["Catching-Up"] == "true"
    assert town.contents() == before
    answer = town.web(wake=lambda: reconcile(live_town())).get("/api/v1/status", headers=token)
    assert "Catching-Up" not in answer.headers
    assert rows(answer.json()["obligations"], "status", duty="storm") == ["open"]


def test_a_form_comes_back_with_what_was_typed(town, staff, hasty):
    staff.open("/party/edit?id=hoa")
    with live_town().change():
        staff.submit(name="Heron Hollow <Owners>", status=503)
        assert staff.response.headers["Retry-After"] == "5"
        assert "The service is busy, and nothing was saved" in staff.text
    assert "Heron Hollow <Owners>" in staff.submit().text

    staff.open("/agreement/documents?id=a1")
    with live_town().change():
        assert "Choose your files again" in staff.submit(documents=("deed.pdf", PDF), status=503).text


def test_a_password_is_not_handed_back(town, staff, hasty):
    stranger = town.visitor().open("/sign-in")
    with live_town().change():
        assert PASSWORD not in stranger.submit(email=STAFF, password=PASSWORD, status=503).response.text
    assert "Today" in stranger.submit(password=PASSWORD).text


def test_a_button_can_be_pressed_again(town, hasty):
    admin = town.user(ADMIN)
    with live_town().change():
        admin.press("Sign out", status=503)
    assert "You are signed out" in admin.press("Send it again").text


def test_a_resident_keeps_what_they_typed(town, hasty):
    town.set(public_reports="true")
    resident = town.visitor().open("/public/report")
    kind = resident.page.select_one("input[type=radio]")
    with live_town().change():
        resident.submit(
            {kind["name"]: kind["value"]}, description="Brown water", place="Behind 12 Heron Lane", status=503
        )
    assert resident.entries()["place"] == ["Behind 12 Heron Lane"]
    assert resident.submit().response.url.path == "/public/report/sent"


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
def test_on_postgresql_signing_in_waits_for_no_other_work(town, staff):
    stranger = town.visitor().open("/sign-in")
    with live_town().change(about=locks.agreements(["a1"])):
        assert "Today" in stranger.submit(email=STAFF, password=PASSWORD).text
        assert "You are signed out" in stranger.press("Sign out").text
