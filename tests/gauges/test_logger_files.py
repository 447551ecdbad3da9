"""Made-up files in each agency's and logger's format, by command and by upload."""

import json
from datetime import date, datetime, time, timedelta
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from openpyxl import Workbook

from tests.office import STAFF, rows

STORM = [("2026-06-13T09:53:00-05:00", "2026-06-13T10:53:00-05:00", "0.550")]
HOBO = (
    '\ufeff"Plot Title: Yard"\n"#","Date Time, GMT-06:00","Event, Event (LGR S/N: 1, LBL: Rain)","Host Connected"\n'
    "1,06/13/26 01:00:00 AM,40.00,\n2,06/13/26 08:53:00.0 AM,70.00,,Details, more\n3,06/13/26 09:00:00 AM,,Logged\n"
    "4,06/13/26 09:53:00 AM,95.00\n"
)
LCD = (
    "STATION,DATE,REPORT_TYPE,HourlyPrecipitation,REPORT_TYPE\n{0},2026-06-13T07:53:00,FM-15,T,FM-15\n"
    "{0},2026-06-13T08:20:00,FM-16,{1},FM-16\n{0},2026-06-13T08:53:00,FM-15,{1},FM-15\n"
    "{0},2026-06-13T09:53:00,FM-15,{2}s,FM-15\n{0},2026-06-13T23:59:00,SOD  ,,SOD  \n"
)
FILES = {
    "USGS RDB": (
        "# A comment, with a date in it\n#\nagency_cd\tsite_no\tdatetime\ttz_cd\t7_00065\t9_00045\t9_00045_cd\n"
        "5s\t15s\t20d\t6s\t14n\t14n\t10s\nUSGS\t0001\t2026-06-13 10:53\tEDT\t\t0.30\tP\n"
        "USGS\t0001\t2026-06-13 11:08\tEDT\t4.1\t\t\nUSGS\t0001\t2026-06-13 11:23\tEDT\t4.1\tEqp\tP\n"
        "USGS\t0001\t2026-06-13 11:53\tEDT\t4.2\t0.25\tP\n"
    ),
    "NOAA LCD, version 1": LCD.format("72000000001", "0.30", "0.25"),
    "NOAA LCD, version 2": LCD.format("USW00000001", "7.62", "6.35"),
    "Iowa Mesonet ASOS": (
        "station,valid, tmpc ,  p01m\nXXX,2026-06-13 12:53,9,M\nXXX,2026-06-13 13:53,9,0.0001\n"
        "XXX,2026-06-13 14:31,9,5.08\nXXX,2026-06-13 14:53,9,7.62\nXXX,2026-06-13 15:10,9,2.54\n"
        "XXX,2026-06-13 15:53,9,6.35\n"
    ),
    "Campbell TOA5": (
        '"TOA5","Yard","CR1000"\n"TIMESTAMP","RECORD","RainRate_Max","Rain_mm_Tot"\n"TS","RN","mm/h","mm"\n'
        '"","","Max","Tot"\n"2026-06-13 09:53:00",1,30,7.62\n"2026-06-13 10:23:00",2,0,"NAN"\n'
        '"2026-06-13 10:53:00",3,20,6.35\n'
    ),
    "CoCoRaHS": (
        "ObservationDate,ObservationTime,EntryDateTime,StationNumber,TotalPrecipAmt,NewSnowDepth\n"
        "2026-06-14, 07:00 AM, 2026-06-14 07:05 AM, WI-XX-1, NA, NA\n2026-06-13, 10:53 AM, , WI-XX-1, 0.25, NA\n"
        "2026-06-13, 09:53 AM, , WI-XX-1, 0.30, NA\n2026-06-12, 07:00 AM, , WI-XX-1, T, NA\n"
    ),
    "Onset HOBO": HOBO,
}


@pytest.fixture
def gauge(terminal):
    terminal.init_usual()
    terminal.load("sources: [{id: g1, kind: increment, unit: tips, tip: 0.01 in}, {id: c, kind: counter, unit: in}]")
    return terminal.at("2026-12-01T09:00")


def load(office, content, *options, source="g1"):
    return office.run("readings", office.file("logger.dat", content), "--source", source, *options)


def refusal(office, content, *options, source="g1"):
    return office.refuses("readings", office.file("logger.dat", content), "--source", source, *options)


def storms(office):
    return rows(office.status()["storms"], "start", "end", "depth")


def workbook(**sheets):
    book, file = Workbook(), BytesIO()
    for name, lines in sheets.items():
        sheet = book.create_sheet(name)
        for line in lines:
            sheet.append(line)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize("format", FILES)
def test_each_format_is_recognised_with_no_option_and_adds_nothing_twice(gauge, format):
    assert f"The file is {format}," in load(gauge, FILES[format].encode())
    assert storms(gauge) == STORM
    assert json.loads(load(gauge, FILES[format].encode(), "--json"))["stored"] == 0
    assert storms(gauge) == STORM


@pytest.mark.parametrize(
    ("usual", "written"), [("GMT-06", "GMT\u221206"), ("GMT-06", "GMT - 06"), ("95.00", "9.5E+01")]
)
def test_a_loggers_file_that_was_saved_again_gives_the_same_storm(gauge, usual, written):
    load(gauge, HOBO.replace(usual, written).encode())
    assert storms(gauge) == STORM


def test_an_offset_that_has_lost_its_sign_is_not_taken_for_utc(gauge):
    assert "states no zone" in load(gauge, HOBO.replace("GMT-06", "GMT 06").encode())


def test_the_summary_says_what_was_skipped_and_what_was_assumed(gauge):
    said = load(gauge, FILES["NOAA LCD, version 2"], "--dry-run")
    assert "3 stored, 0 repeated, 0 corrected, 2 skipped (2 special reports or summaries)" in said
    assert "assumed to be standard time all year in America/Chicago" in said
    assert "assumed to be mm, as is usual for this format, and converted to in" in said
    assert "marks as doubtful, which count all the same: 1" in said
    assert storms(gauge) == []
    load(gauge, FILES["NOAA LCD, version 2"])
    assert "Marked doubtful by its publisher" in gauge.user(STAFF).open("/gauge/readings?id=g1").text


def test_rain_that_only_a_special_report_shows_is_owned_up_to(gauge):
    hours = FILES["Iowa Mesonet ASOS"] + "XXX,2026-06-13 16:20,9,2.54\nXXX,2026-06-13 17:53,9,0\n"
    assert "no routine one: 1. Their 0.1 in is left out" in load(gauge, hours)


def test_an_airport_that_reports_every_twenty_minutes_counts_once_an_hour(gauge):
    reports = [f"X,2026-06-13 {hour}:{minute},0.0{n}" for hour in (10, 11) for n, minute in enumerate((15, 35, 55), 1)]
    load(gauge, "\n".join(["station,valid,p01i", *reports]))
    assert rows(gauge.status()["sources"], "readings", "total", id="g1") == [(2, "0.060")]


def test_overlapping_downloads_of_a_tip_counter_add_nothing_twice(gauge):
    lines = HOBO.splitlines()
    load(gauge, "\n".join(lines[:4]).encode())
    load(gauge, "\n".join(lines[:2] + lines[3:]).encode())
    assert storms(gauge) == STORM


def test_a_file_that_does_not_fit_its_source_is_refused(gauge):
    assert "but c is a counter" in refusal(gauge, FILES["CoCoRaHS"], source="c")
    assert "the values are tips" in refusal(gauge, HOBO.encode(), source="c")
    assert "say what it is with --unit" in refusal(gauge, HOBO.replace("70.00", "40.30").encode())
    assert "states its unit as mm" in refusal(gauge, FILES["Campbell TOA5"], "--unit", "in")


def test_several_stations_are_asked_about(gauge):
    both = FILES["CoCoRaHS"] + "2026-06-13, 09:00 AM, , WI-XX-2, 0.90, NA\n"
    assert "2 stations (WI-XX-1, WI-XX-2); choose with --station" in refusal(gauge, both)
    assert "1 from other stations" in load(gauge, both, "--station", "wi-xx-1")
    assert storms(gauge) == STORM


def test_a_level_is_taken_from_the_same_formats(gauge):
    gauge.load("sources: [{id: river, measures: level, unit: in}]")
    assert "read as ft, as the file states, and converted to in" in load(gauge, FILES["USGS RDB"], source="river")
    assert "2 stored" in load(
        gauge, ",Value\n2026-06-14 10:00:00+00:00,-109.0\n2026-06-14 10:10:00+00:00,4", source="river"
    )


@pytest.mark.parametrize(
    "lines",
    [
        [
            ["Tower gauge"],
            [],
            ["When", "Rain (mm)"],
            [datetime(2026, 6, 13, 9, 53), 7.62],
            ["6/13/2026 10:53 AM", 6.35],
        ],
        [["Date", "Time", "Tips"], [date(2026, 6, 13), time(9, 53), 30], [date(2026, 6, 13), time(10, 53), 25]],
    ],
)
def test_a_workbook_is_read_from_the_sheet_that_has_readings(gauge, lines):
    load(gauge, workbook(Notes=[["Read on Mondays"]], June=lines))
    assert storms(gauge) == STORM
    assert "choose with --sheet" in refusal(gauge, workbook(May=lines, June=lines))
    assert "2 repeated" in load(gauge, workbook(May=lines, June=lines), "--sheet", "june")


def test_a_damaged_or_swollen_workbook_is_refused(gauge):
    assert "not a whole XLSX" in refusal(gauge, workbook(June=[["at", "value"]])[:900])
    with ZipFile(swollen := BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(201 * 2**20))
    assert "limit of 200 MB" in refusal(gauge, swollen.getvalue())
    assert "500 columns" in refusal(gauge, workbook(June=[{16_000: "far"}]))


def test_a_long_file_shows_its_progress(gauge, monkeypatch):
    monkeypatch.setattr("monitor.ingest.files.blocks._BLOCK", 1300)
    load(gauge, "".join(f"{1780000000 + 60 * n},0\n" for n in range(250)))
    assert gauge.printed.err.splitlines() == [
        "Read 100 of 250 rows",
        "Read 200 of 250 rows",
        "Read 250 of 250 rows; storing them...",
    ]


def test_a_file_is_checked_and_then_uploaded(gauge):
    staff = gauge.user(STAFF).open("/gauge?id=g1").follow("Upload a file")
    assert "is required" in staff.submit(status=422).errors["file"]
    doubtful = ("<b>rain.csv", b"at,value\n3/4/2026 10:00,30\n")
    assert "<b>rain.csv, row 2" in staff.submit(file=doubtful, status=422).errors["date_order"]
    assert "“Date order”" in staff.errors["date_order"]
    file = ("yard.dat", FILES["Campbell TOA5"].encode())
    assert "Not saved yet" in staff.submit(file=file).text
    assert storms(gauge) == []
    assert "2 stored, 0 repeated, 0 corrected, 1 skipped" in staff.press("Save").text
    assert storms(gauge) == STORM


@pytest.mark.parametrize(
    "reports",
    [
        ["12:53,0", "13:53,0", "14:20,0.30", "14:53,0.35"],
        ["13:15,0", "13:35,0", "13:55,0", "14:15,0.2", "14:35,0.3", "14:55,0.35"],
    ],
)
def test_an_airport_file_that_ends_in_the_middle_of_an_hour_adds_nothing_twice(gauge, reports):
    lines = ["station,valid,p01i", *(f"X,2026-06-13 {report}" for report in reports)]
    load(gauge, "\n".join(lines[:-1]))
    load(gauge, "\n".join(lines))
    assert rows(gauge.status()["sources"], "total", id="g1") == ["0.350"]


@pytest.mark.parametrize(
    ("heading", "values"),
    [("Rainfall, in", [0, 0.1, 0.2, 0.6]), ("Accumulated Rain (in)", [0.1, 0.7]), ("Rain, in", [0, 0.2, 0.4, 0])],
)
def test_a_hobo_column_of_inches_may_be_a_total_or_increments(gauge, heading, values):
    lines = [f"{n},06/13/2026 1{n}:00,{value}" for n, value in enumerate(values)]
    load(gauge, "\n".join([f'#,Date-Time (CST/CDT),"{heading}"', *lines]))
    assert rows(gauge.status()["sources"], "total", id="g1") == ["0.600"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("time,Rain Rate (in/hr)\n2026-06-13 10:00,0.6", "does not look like a depth"),
        ("Date,hourlyrainin\n2026-06-13 10:00,0.6", "does not look like a depth"),
        ("time,Temp F\n2026-06-13 10:00,71", "does not look like a depth"),
        ("at,value\n26/06/01 10:00,1\n26/06/02 10:00,1", "--date-order ymd"),
        (FILES["Campbell TOA5"] + '"2026-06-13 11', "remove its last row"),
        (FILES["Campbell TOA5"].replace("Rain_mm", "Rain").replace('"mm"', '"psi"'), "'psi', which is no depth"),
    ],
)
def test_what_would_be_misread_is_asked_about(gauge, content, cause):
    assert cause in refusal(gauge, content)


def test_a_total_with_its_year_first_and_its_unit_in_its_name(gauge):
    lines = [f"26/06/13 {clock},{mm}" for clock, mm in [("08:00", 1), ("09:53", 8.62), ("10:00", 9), ("10:53", 14.97)]]
    table = "\n".join(["time,precipMM", *lines])
    assert "hardly ever fall" in refusal(gauge, table, "--date-order", "ymd", "--dry-run")
    load(gauge, table, "--date-order", "ymd", "--kind", "counter")
    assert storms(gauge) == STORM


def test_a_workbooks_midnight_may_be_24_00(gauge):
    load(gauge, workbook(June=[["Date", "Time", "Tips"], [date(2026, 6, 13), timedelta(days=1), 30]]))
    assert storms(gauge)[0][0] == "2026-06-14T00:00:00-05:00"
