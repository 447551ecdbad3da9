"""An upload's preview, what owners hear of it, and undoing it; and the questions about a typed reading."""

import json
import random
from copy import copy
from itertools import accumulate

import pytest

from tests.gauges.files.test_slices import cut_fine
from tests.gauges.files.test_totals import SHOWER, TOTAL, table, total
from tests.gauges.test_logger_files import load
from tests.office import ASSOCIATION, FINANCE, STAFF, rows


@pytest.fixture
def june(town):
    return town.at("2026-06-13T18:00")


def told(june, to=ASSOCIATION):
    june.run("tick")
    return rows(june.status()["notices"], "stage", to=to, duty="storm")


def upload(june, text, **more):
    return june.user(STAFF).open("/gauge/upload?id=g1").submit(file=("june.csv", text.encode()), **more)


def test_a_file_that_changes_a_counters_later_rain_says_so_apart_from_its_own_total(june):
    june.load("sources: [{id: g1, measures: rain, kind: counter, unit: in}]")
    june.rain("2026-06-13T12:00,5.0")
    said = june.rain("2026-06-13T08:00,4.5", "2026-06-13T09:00,4.6")
    assert "Total for that time: 0.1 in, 0.1 in more than before." in said
    assert "The rain after that time changes too: 0.4 in more than before." in said


def test_an_upload_is_previewed_saved_and_undone_on_the_page(june, mail):
    staff = upload(june, table(SHOWER))
    preview = staff.section("Not saved yet")
    assert "Total for that time: 0.6 in, 0.6 in more than before. " in preview
    assert "1 storm: 0.6 in on" in preview
    assert "Check the outlet" in preview
    assert ASSOCIATION in preview
    assert total(june) == 0
    assert "The file is loaded" in staff.press("Save").response.text
    assert told(june) == ["triggered"]
    assert "Withdrawn" in staff.follow("Undo this upload").submit().section("Not saved yet")
    assert total(june) == 0.6
    undo = staff.url
    stale = copy(staff)
    assert "Undone" in staff.press("Save").text
    assert "The upload is already undone" in stale.press("Save").text
    assert total(june) == 0
    assert told(june) == ["triggered", "withdrawn"]
    assert "already undone" in staff.open(undo).submit(status=422).text
    staff.open("/gauge/upload/undo?id=x", 404)
    assert "june.csv" in june.user(FINANCE).open("/gauge/uploads?id=g1").text


def test_a_question_is_answered_without_choosing_the_file_again(june):
    staff = upload(june, table(TOTAL), status=422)
    assert "say what they are with “Kind”" in staff.errors["kind"]
    assert "Total for that time: 0.2 in" in staff.submit(kind="counter").text
    staff.press("Save")
    assert total(june) == 0.2


def test_a_doubt_is_confirmed_and_then_previewed(june):
    load(june, table(SHOWER, -5))
    staff = upload(june, table(SHOWER), status=422)
    assert "wrong time zone" in staff.errors["file"]
    assert "Not saved yet" in staff.confirm().text
    staff.press("Save")
    assert total(june) == 1.2


def test_a_preview_does_not_save_another_file_or_after_another_upload(june):
    staff = upload(june, table(SHOWER))
    assert "0.7 in" in staff.submit(file=("other.csv", table([0.7]).encode())).section("Not saved yet")
    load(june, table([0.7]))
    assert "the same as before" in staff.press("Save").section("Not saved yet")


def test_owners_never_hear_of_a_storm_long_past_but_staff_do(june, mail):
    assert "Owners are told nothing of 1 obligation" in load(june.at("2026-10-01T09:00"), table(SHOWER))
    assert june.owed("storm", "status") == ["overdue"]
    assert told(june) == []
    june.run("rebuild")
    assert told(june.at("2026-10-12T09:00")) == []
    assert told(june, STAFF) == ["overdue", "still_overdue"]
    june.run("undo-upload", 1)
    assert told(june) == []
    load(june, table(SHOWER), "--tell-owners")
    assert told(june) == ["overdue"]


def test_a_recent_storm_is_told_and_so_is_an_old_one_that_is_extended(june, mail):
    load(june.at("2026-06-16T09:00"), table(SHOWER, -24 * 30))
    june.record("{type: extension, under: a1, duty: storm, until: 2026-06-17, at: 2026-06-16T09:00}")
    assert "overdue" in told(june.at("2026-06-18T09:00"))
    before = told(june).count("overdue")
    load(june, table(SHOWER))
    assert told(june).count("overdue") == before + 1


def test_undoing_brings_back_what_was_corrected_and_keeps_what_another_file_has(june):
    load(june, table(SHOWER))
    load(june, table([0.1, 0.4]))
    load(june, table([0.2], 1))
    june.run("undo-upload", 2)
    assert total(june) == 0.5
    load(june, table([0.05, 0.15, 0.1], 2))
    june.run("undo-upload", 3)
    assert total(june) == 0.7
    assert "nothing was stored" in june.run("undo-upload", 1, "--dry-run")
    june.run("undo-upload", 1)
    assert total(june) == 0.3
    assert json.loads(load(june, table(SHOWER), "--json"))["upload"] == 5
    assert total(june) == 0.7
    assert "logger.dat" in june.run("uploads", "--source", "g1")
    assert "no upload has the number 9" in june.refuses("undo-upload", 9)


def test_a_typed_25_is_asked_about_before_anyone_is_mailed(june):
    staff = june.user(STAFF).open("/gauge/type?id=g1").submit(value="25", status=422)
    assert "25 in of new rain" in staff.errors["value"]
    assert ASSOCIATION in staff.errors["value"]
    assert total(june) == 0
    staff.submit(value="1/4")
    assert total(june) == 0.25
    staff.open("/gauge/type?id=g1").submit({"at-time": "18:01"}, value=".25", status=422)
    assert "same as the reading before" in staff.errors["value"]
    staff.submit({"at-time": "09:00"}, value="1.5", status=422).confirm()
    assert total(june) == 1.75


def test_a_typed_date_long_past_and_a_total_that_falls_are_asked_about(june):
    staff = june.user(STAFF).open("/gauge/type?id=g1").submit(value="0.6", at="2026-05-13", status=422)
    assert "31 days ago" in staff.errors["at"]
    june.load("sources: [{id: c, kind: counter, unit: in}]")
    staff.open("/gauge/type?id=c").submit({"at-time": "07:00"}, value="12.4")
    assert "less than the total before" in staff.open("/gauge/type?id=c").submit(value="1.27", status=422).text
    staff.submit(value="12.7")
    assert total(june, "c") == 0.3


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("kind", ["counter", "increment"])
def test_the_total_follows_from_the_uploads_that_stand_in_any_order_of_loading_and_undoing(
    terminal, kind, seed, monkeypatch
):
    if seed % 2:
        cut_fine(monkeypatch)
    office = terminal.init_usual().at("2026-12-01T09:00")
    chance = random.Random(seed)
    tips = [chance.choice([0, 0, 1, 7]) for _ in range(20)]
    values = list(accumulate(tips)) if kind == "counter" else tips
    standing = {}
    for _ in range(12):
        if standing and chance.random() < 0.4:
            number = chance.choice(list(standing))
            office.run("undo-upload", number)
            del standing[number]
        else:
            first = chance.randrange(18)
            hours = range(first, min(20, first + chance.randrange(2, 9)))
            text = table([values[hour] / 100 for hour in hours], first)
            number = json.loads(load(office, text, "--kind", kind, "--confirmed", "--json"))["upload"]
            standing |= {number: hours} if number else {}
        seen = [values[hour] for hour in sorted(set().union(*standing.values()))] or [0]
        assert total(office) == (seen[-1] - seen[0] if kind == "counter" else sum(seen)) / 100
