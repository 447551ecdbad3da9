"""An agreement's own words as its schedule."""

import json
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from monitor.ingest.packs import rules_of
from monitor.model.obligations.schedule import Schedule
from monitor.model.settings import Settings
from monitor.wording.reading import read_wording
from tests.office import PEOPLE

PACK = rules_of(Settings(), Path()).pack


def meanings():
    found = []
    for line in (Path(__file__).parent / "phrases.txt").read_text(encoding="utf-8").splitlines()[1:]:
        if line.startswith(" "):
            found[-1][1].extend(line.strip().split(" | "))
        else:
            found.append((line, []))
    return found


def agreement(schedule):
    duty = f"{{id: look, task: Look it over, schedule: {schedule}}}"
    return f"agreements: [{{id: a1, site: s1, party: hoa, effective: 2025-12-31, duties: [{duty}]}}]"


@pytest.mark.parametrize(("meaning", "wordings"), meanings(), ids=[meaning for meaning, _ in meanings()])
def test_each_wording_is_read_as_what_it_means(meaning, wordings):
    read = {text: read_wording(text, PACK) for text in wordings}
    if meaning.startswith("ask: "):
        wrong = {text: one for text, one in read.items() if one.schedules or meaning[5:] not in one.question}
    else:
        rules = yaml.load(meaning, yaml.BaseLoader)
        wanted = tuple(map(Schedule.parse, rules if isinstance(rules, list) else [rules]))
        wrong = {text: one for text, one in read.items() if one.schedules != wanted or one.question}
    assert {text: one.question or [s.as_dict() for s in one.schedules] for text, one in wrong.items()} == {}


WORDINGS = [text for _, wordings in meanings() for text in wordings]


@pytest.mark.thorough
@settings(max_examples=300)
@given(st.lists(st.sampled_from(sorted({word for text in WORDINGS for word in text.split()})) | st.text(max_size=3)))
def test_any_jumble_gets_schedules_or_a_question(words):
    reading = read_wording(" ".join(words), PACK)
    assert bool(reading.schedules) != bool(reading.question)


@settings(max_examples=200)
@given(st.sampled_from(WORDINGS), st.integers(0, 20), st.sampled_from(["unless", "frozen", "never", "лёд"]))
def test_a_word_that_is_not_understood_is_never_passed_over(text, place, word):
    words = text.split()
    assert read_wording(" ".join([*words[:place], word, *words[place:]]), PACK).schedules == ()


def test_the_command_says_back_what_it_understood_and_needs_no_home(terminal):
    said = terminal.run(
        "wording", "twice a year, spring and fall, and after storms over 2 inches", "--from", "2026-01-15"
    )
    assert "March 1 to May 31 and September 1 to November 30; and within 24 hours of more than 2 in of rain" in said
    assert said.splitlines()[-4:] == ["  May 31, 2026", "  November 30, 2026", "  May 31, 2027", "  November 30, 2027"]
    asked = json.loads(terminal.run("wording", "bi-annually", "--from", "2026-01-15", "--json"))
    assert (asked["schedules"], asked["due"]) == ([], [])
    assert asked["question"] == "Does “bi-annually” mean twice a year or every two years?"
    assert "--from" in terminal.run("wording", "annually", "--from", "soon", status=2)
    assert "limit of 600" in terminal.run("wording", "annually and " * 10_000)


def test_the_seasons_are_the_packs(terminal):
    shipped = Path(__file__).parents[2] / "config" / "packs" / "lake-mills.yaml"
    terminal.set(pack=terminal.file("north.yaml", shipped.read_text().replace("03-01/05-31", "04-15/06-15")))
    assert (
        json.loads(terminal.run("wording", "each spring", "--from", "2026-01-15", "--json"))["due"][0] == "2026-06-15"
    )


def test_a_records_file_takes_wording_and_the_words_stay_with_the_duty(town, staff):
    town.load(agreement("Twice a year (spring and fall)"))
    assert town.at("2026-03-02T09:00").owed("look") == [("2026-05-31", "open")]
    assert "0 added, 0 changed" in town.load(agreement("Twice a year (spring and fall)"))
    assert "“Twice a year (spring and fall)”" in town.user("works@city.example").open("/agreement?id=a1").text


def test_unclear_wording_in_a_file_is_refused_with_its_question(office):
    error = office.refuses("import", office.file("records.yaml", PEOPLE + agreement("bi-monthly")))
    assert "line 11: agreements[0].duties[0].schedule: Does “bi-monthly” mean twice a month" in error


def test_two_dates_a_year_need_two_visits(town):
    town.load(agreement("by May 1 and November 1 each year"))
    town.at("2026-04-20T09:00").record("{type: work, under: a1, duties: [look], by: Sam, at: 2026-04-20}")
    assert town.at("2026-11-02T09:00").owed("look")[:2] == [("2026-05-01", "done"), ("2026-11-01", "overdue")]


def test_the_duty_form_takes_wording(town, staff):
    staff.open("/agreement/duty?id=a1").submit(task="Mow", wording="bi-monthly", status=422)
    assert "twice a month or every two months" in staff.errors["wording"]
    preview = staff.submit(wording="monthly from April through June").section("Not saved yet")
    assert "Every month, when due in April, May and June Next due: Apr 30, 2026; May 31, 2026" in preview
    assert "“monthly from April through June”" in staff.press("Save").section("Duties")

    staff.follow("Mow").submit(wording="each July").press("Save")
    assert "Each year, July 1 to July 31 Next due Jul 31, 2026 “each July”" in staff.section("Duties")
    staff.follow("Mow").submit(wording="periodically", kind0="every", every0="2 years").press("Save")
    assert "Every 2 years Next due Dec 31, 2027 “periodically”" in staff.section("Duties")
