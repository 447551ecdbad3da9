"""`monitor readings`, on tables as people really save them."""

import json

import pytest

from monitor.ingest.files.cells import cells_of
from monitor.ingest.files.layout import Layout
from tests.office import rows

STORM = [("2026-06-13T10:00:00-05:00", "2026-06-13T14:15:00-05:00", "0.550")]
SAVED = {
    "clean": "at,value\n2026-06-13T10:00,0.30\n2026-06-13T14:15,0.25\n",
    "no header": "2026-06-13T10:00,0.30\n2026-06-13T14:15,0.25",
    "newest first": "at,value\n2026-06-13T14:15,0.25\n2026-06-13T10:00,0.30\n",
    "semicolons": "AT;Value\r\n13.06.2026 10:00;0,30\r\n13.06.2026 14:15;0,25\r\n",
    "title and empty rows": "Tower gauge, June\n\nat,value\n\n2026-06-13 10:00,.3\n,\n2026-06-13 14:15,.25\n",
    "Excel's Unicode text": "Date\tTime\tRain\n6/13/2026\t10:00 AM\t0.3\n6/13/2026\t2:15 PM\t0.25\n".encode("utf-16"),
    "Windows": "Température,at,value\n20°,2026-06-13T10:00,0.30\n21°,2026-06-13T14:15,0.25\n".encode("cp1252"),
    "stated units": "Time (UTC),Rain (mm)\n2026-06-13 15:00,7.62\n2026-06-13 19:15,6.35\n",
    "a row of units, and a total": "at,rain\n,(mm)\n2026-06-13T10:00,7.62\n2026-06-13T14:15,6.35\nTotal,13.97\n",
    "units in the cells": "at,value\n2026-06-13T10:00,7.62 mm\n2026-06-13T14:15,0.25in\n",
    "wide brackets": "at,rain\uff08mm\uff09\n2026-06-13T10:00,7.62\n2026-06-13T14:15,6.35\n",
    "Excel's count of days": "at,value\n46186.4166666667,0.3\n46186.59375,0.25\n",
    "a place for a name": 'at,"Rain in the yard, Ft Example"\n2026-06-13T10:00,0.30\n2026-06-13T14:15,0.25\n',
    "weekdays": "at,value\nSat 6/13/2026 10:00,0.30\nSat 6/13/2026 14:15,0.25\n",
    "comments": "at,value\n2026-06-13T10:00,0.30\n####\n# Cleaned, and levelled\n2026-06-13T14:15,0.25\n",
    "a blank value": "at,value\n2026-06-13T10:00,0.30\n2026-06-13T11:00,\n2026-06-13T14:15,0.25\n",
}


@pytest.fixture
def gauge(terminal):
    terminal.init_usual()
    return terminal.at("2026-12-01T09:00")


def storms(office):
    return rows(office.status()["storms"], "start", "end", "depth")


@pytest.mark.parametrize("how", SAVED)
def test_each_way_of_saving_gives_the_same_storm(gauge, how):
    gauge.run("readings", gauge.file("rain.csv", SAVED[how]), "--source", "g1")
    assert storms(gauge) == STORM


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize(
    "row", ["2026-06-13T11:00Z,1", "6/13/2026 11:00,", "2026-06-13 11:00 ,-.5", "", ",1", "46186.5", "1,7", "1,2,"]
)
def test_bare_rows_are_split_as_pandas_would_split_them(separator, row):
    layout = Layout(separator, 1, ["at", "7"], [0], 1)
    text = f"at,7\n2026-06-13 10:00,0.30\n{row}\n2026-06-13 14:15,0.25".replace(",", separator)
    assert cells_of(text, layout, None) == cells_of(text.replace("0.30", '"0.30"'), layout, None)


def test_a_very_wide_header_is_refused(gauge):
    assert "limit of 500" in gauge.refuses("readings", gauge.file("rain.csv", "at," * 1000), "--source", "g1")


def test_one_wide_row_among_very_many_is_refused(gauge):
    table = gauge.file("rain.csv", SAVED["clean"] + "," * 400 + "\n" * 100_000)
    assert "a few very long rows" in gauge.refuses("readings", table, "--source", "g1")


def test_columns_and_zone_can_be_named(gauge):
    table = gauge.file("log.csv", "n,stamp,a,b\n1,2026-06-13 15:00,9,0.30\n2,2026-06-13 19:15,9,0.25\n")
    assert "--time-column and --value-column" in gauge.refuses("readings", table, "--source", "g1")
    gauge.run("readings", table, "--source", "g1", "--time-column", "stamp", "--value-column", "B", "--timezone", "UTC")
    assert storms(gauge) == STORM


def test_a_date_that_could_be_either_way_round_is_asked_about(gauge):
    table = gauge.file("rain.csv", "at,value\n3/4/2026 10:00,0.3\n")
    assert "row 2: '3/4/2026 10:00' could be March 4 or April 3" in gauge.refuses("readings", table, "--source", "g1")
    gauge.run("readings", table, "--source", "g1", "--date-order", "dmy")
    assert storms(gauge)[0][0].startswith("2026-04-03")


def test_the_second_pass_of_the_autumn_hour_is_standard_time(gauge):
    gauge.rain("2026-11-01 01:00,0.1", "2026-11-01 01:30,0.1", "2026-11-01 01:00,0.1", "2026-11-01 01:30,0.2")
    assert storms(gauge) == [("2026-11-01T01:00:00-05:00", "2026-11-01T01:30:00-06:00", "0.500")]


def test_overlapping_files_add_nothing_twice(town):
    lines = [f"2026-01-{day:02}T{hour:02}:00,0.01" for day in range(1, 31) for hour in range(24)]
    town.at("2026-02-01T09:00").rain(*lines[:600])
    table = town.file("more.csv", "\n".join(["at,value", lines[0].replace("0.01", "0.02"), *lines[1:]]))
    tally = json.loads(town.run("readings", table, "--source", "g1", "--json"))
    assert (tally["stored"], tally["repeated"], tally["corrected"]) == (120, 599, 1)
    assert rows(town.status()["sources"], "readings", "total") == [(720, "7.210")]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("2026-06-13T11:00,-0.1", "negative"),
        ("2026-06-13T11:00,NaN", "not a number"),
        ("#VALUE!,0.1", "not a possible date"),
        ("########,0.1", "not a possible date"),
        ("2026-06-13T11:00,1e400", "too large"),
        ("2026-02-30T11:00,0.1", "not a possible date"),
        ("2027-06-13T11:00,0.1", "in the future"),
        ("2026-03-08T02:30,0.1", "clocks jumped"),
        (",0.1", "no time"),
        ("2026-06-13T11:00,0,1", "decimal comma"),
    ],
)
def test_one_bad_row_is_named_and_keeps_the_file_out(gauge, row, cause):
    table = gauge.file("rain.csv", f"at,value\n2026-06-13T10:00,0.3\n{row}\n")
    error = gauge.refuses("readings", table, "--source", "g1")
    assert "rain.csv, row 3: " in error
    assert cause in error


def test_an_unknown_source_or_file_is_named(gauge):
    assert "unknown source 'g11'; did you mean 'g1'?" in gauge.refuses("readings", "rain.csv", "--source", "g11")
    assert "rain.csv: No such file" in gauge.refuses("readings", "rain.csv", "--source", "g1")
