"""`monitor simulate`, and the scenarios in tests/scenarios on both databases."""

import json

import pytest

from benchmarks.simulated_year import year
from monitor.ingest.documents import read_document
from monitor.simulation.expect import differences
from monitor.simulation.run import play
from monitor.simulation.scenario import parse_scenario
from monitor.store.database import IN_MEMORY, Database
from tests.obligations.replaying import compared_with_full_replay
from tests.office import AGREEMENT, PEOPLE, rows
from tests.servers import ROOT

SCENARIOS = [*sorted((ROOT / "tests" / "scenarios").glob("*.yaml")), ROOT / "config" / "scenario.example.yaml"]
SPRING = f"{PEOPLE}{AGREEMENT}start: 2026-01-01\nend: 2026-04-15T12:00\n"


@pytest.mark.parametrize("file", SCENARIOS, ids=lambda file: file.stem)
def test_scenario(file, database_url):
    scenario, database = parse_scenario(read_document(file).data, file.parent), Database(database_url or IN_MEMORY)
    with compared_with_full_replay():
        report = play(scenario, database).report()
    database.close()
    assert scenario.expect
    assert list(differences(scenario.expect, report, scenario.rules.calendar.zone)) == []
    assert report["problems"] == []


def test_an_unmet_expectation_shows_the_nearest_row(terminal):
    expect = "expect: {obligations: [{duty: inspect, due: 2026-03-31, status: done}, {duty: inspect, count: 2}]}"
    shown = terminal.run("simulate", terminal.file("spring.yaml", SPRING + expect), status=1)
    assert "Expectations met: 1 of 2." in shown
    assert "{duty: inspect, due: 2026-03-31, status: done}: expected 1, found 0" in shown
    assert "<- status is overdue" in shown


def test_a_misspelt_expectation_cannot_pass(terminal):
    file = terminal.file("spring.yaml", SPRING + "expect: {obligations: [{staus: overdue, count: 0}]}")
    assert "did you mean 'status'?" in terminal.run("simulate", file, status=2)


def test_a_refused_event_is_listed_and_the_scenario_goes_on(terminal):
    work = "type: work, under: a1, by: Sam, at: 2026-03-20"
    events = f"events: [{{id: e1, duties: [nope], {work}}}, {{id: e2, duties: [inspect], {work}}}]"
    report = json.loads(terminal.run("simulate", terminal.file("spring.yaml", SPRING + events), "--json"))
    assert rows(report["refused"], "event") == ["e1"]
    assert rows(report["obligations"], "status") == ["done", "open"]


def test_a_file_of_readings_is_found_beside_the_scenario(terminal):
    (terminal.folder / "case").mkdir()
    terminal.file("case/rain.csv", "at,value\n2026-04-15 16:00,0.5\n")
    file = terminal.file("case/spring.yaml", SPRING + "readings: [{source: g1, file: rain.csv, timezone: UTC}]")
    report = json.loads(terminal.run("simulate", file, "--json"))
    assert rows(report["obligations"], "due", duty="storm") == ["2026-04-16T11:00:00-05:00"]


def test_it_ignores_the_live_town_and_mails_no_one(town, mail):
    before = town.contents()
    town.set(timezone="Asia/Tokyo")
    report = json.loads(town.run("simulate", town.file("spring.yaml", SPRING), "--json"))
    town.set(timezone=None)
    assert report["messages"][0]["sent"] == "2026-03-01T07:00:00-06:00"
    assert (mail.mails, town.contents()) == ([], before)


@pytest.mark.thorough
def test_a_busy_year_gives_each_person_at_most_one_mail_at_a_time(terminal):
    report = json.loads(terminal.run("simulate", terminal.file("year.json", json.dumps(year(15, 200))), "--json"))
    mails = rows(report["messages"], "to", "sent")
    assert len(set(mails)) == len(mails) > 100
    assert report["refused"] == report["problems"] == report["outbox"] == []
