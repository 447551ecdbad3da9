"""Checking and adapting a rule pack."""

import json
from pathlib import Path

import pytest

from monitor.ingest.packs import shipped_packs
from monitor.model.permits.standards import Figure
from tests.office import PEOPLE

HOLIDAYS = "hours_leave_out: {holidays: [07-04, last Monday of May], days: [2026-11-03]}\n"


def adapted(terminal, old="", new="", pack="example-town"):
    terminal.run("pack", "copy", pack, "own.yaml")
    text = Path("own.yaml").read_text(encoding="utf-8")
    assert old in text
    return terminal.file("own.yaml", text.replace(old, new, 1).encode())


@pytest.mark.thorough
@pytest.mark.parametrize("pack", shipped_packs())
def test_a_shipped_pack_meets_its_scenarios_which_try_every_clock_and_standard(terminal, pack):
    said = terminal.run("pack", "check", pack)
    assert "met." in said
    assert "Nothing in" not in said


def test_a_changed_number_fails_the_scenarios_that_it_moves(terminal):
    terminal.set(pack=adapted(terminal, ">= 0.25 in", ">= 0.2 in"))
    assert "{duty: storm}: expected 1, found 2" in terminal.run("pack", "check", status=1)
    terminal.file("own/standards.yaml", "cases: [{given: {disturbed_area: 10}, expect: {erosion: yes}}]")
    said = terminal.run("pack", "check", status=1)
    assert "disturbed_area: 10: expected erosion to be yes, found no (It is small and level.)" in said
    assert "tries: basin" in said
    assert "may exist" in terminal.run("pack", "copy", "lake-mills", "own.yaml", status=2)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("disturbed_area >= 5000", "disturbed_aria >= 5000", "did you mean 'disturbed_area'"),
        ("disturbed_area >= 5000", "disturbed_area >=", "is not a formula"),
        ("disturbed_area >= 5000", "print(steep)", "may use only"),
        ("disturbed_area >= 5000", "disturbed_area ** 9 ** 9", "may use only"),
        ("disturbed_area >= 5000", "steep == 'very'", "unknown choice of steep"),
        ("disturbed_area >= 5000", "basin_volume > 1", "unknown fact"),
        ("disturbed_area >= 5000", "not " * 200 + "steep", "limit of 500"),
        ("met_by: meeting_held", "met_by: meting_held", "did you mean 'meeting_held'"),
        ("within: 21 days, ", "", "needs one of 'within'"),
        ("id: meeting,", "id: storm,", "'storm' is used twice"),
        ("facts:", "terms: {a: b, b: a}\nfacts:", "by way of itself"),
        ("figure: basin_volume", "figure: steep", "not a figure that can be held"),
        ("under: erosion", "under: erosion\n    each: pond", "unknown group of figures"),
    ],
)
def test_a_fault_in_a_pack_is_named_with_its_line(terminal, old, new, cause):
    error = terminal.run("pack", "check", adapted(terminal, old, new), status=2)
    assert cause in error
    assert "own.yaml, line " in error


@pytest.mark.parametrize("limit", ["1 / 0", "'[1][steep]'", "\"'tall'\"", "'[1]'", "'[1] * steep'"])
def test_a_formula_that_cannot_be_worked_out_is_named(terminal, limit):
    terminal.set(pack=adapted(terminal, "3600 * disturbed_area / 43560", limit))
    error = terminal.run("applies", "--fact", "disturbed_area=500000", "--fact", "steep=yes", status=2)
    assert "does not fit these values" in error


def test_a_very_large_limit_is_shown_and_a_very_small_number_is_kept(terminal):
    terminal.set(pack=adapted(terminal, "3600 * disturbed_area / 43560", "1e30"))
    assert "at least 1" + ",000" * 10 in terminal.run("applies", "--fact", "disturbed_area=500000", "--json")
    assert Figure.parse({"id": "a", "label": "A", "most": "0.0000001"}).as_dict()["most"] == "0.0000001"


@pytest.mark.parametrize(
    ("rain", "elapsed", "by_statute"),
    [
        ("2026-06-03T10:00", "2026-06-04T10:00", "2026-06-04T10:00"),
        ("2026-06-06T10:00", "2026-06-07T10:00", "2026-06-08T10:00"),
        ("2026-06-07T10:00", "2026-06-08T10:00", "2026-06-09T00:00"),
        ("2026-05-23T10:00", "2026-05-24T10:00", "2026-05-26T10:00"),
        ("2026-07-03T10:00", "2026-07-04T10:00", "2026-07-06T10:00"),
        ("2026-10-31T10:00", "2026-11-01T09:00", "2026-11-02T10:00"),
        ("2026-11-02T10:00", "2026-11-03T10:00", "2026-11-04T10:00"),
        ("2027-07-03T10:00", "2027-07-04T10:00", "2027-07-06T10:00"),
    ],
)
def test_hours_can_leave_out_sundays_and_legal_holidays(terminal, rain, elapsed, by_statute):
    scenario = f"""
start: {rain[:10]}T00:00
end: {rain[:10]}T23:00
permits: [{{id: p1, site: s1, party: dev, type: erosion}}]
readings: [{{source: g1, values: [[{rain}, 0.5]]}}]
events: [{{type: work_started, under: p1, at: {rain[:10]}}}]
"""
    dues = []
    for pack in ("lake-mills", adapted(terminal, "seasons:", f"{HOLIDAYS}seasons:", "lake-mills")):
        file = terminal.file("scenario.yaml", f"{PEOPLE}{scenario}settings: {{pack: {pack}}}")
        owed = json.loads(terminal.run("simulate", file, "--json"))["obligations"]
        dues += [one["due"][:16] for one in owed if one["duty"] == "storm"]
    assert dues == [elapsed, by_statute]
