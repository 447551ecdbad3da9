"""A town's own spreadsheets and GIS layers, by command and through the wizard."""

import json
from datetime import date, datetime
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from openpyxl import Workbook, load_workbook

from monitor.cli.common import live_town
from monitor.ingest.sheets.columns import KINDS
from monitor.ingest.sheets.opening import open_table
from monitor.model.money.guarantee import Guarantee
from monitor.model.records.agreements import Agreement
from monitor.model.records.parties import Party
from monitor.model.records.places import Facility, Site
from monitor.store.records import records
from tests.office import ASSOCIATION, DIRECTOR, PEOPLE, STAFF, rows
from tests.records.fuzzing import patience, unzipped, zipped

FACILITIES = "id,name,type,site,Subbasin\n007,Café pond,wet_pond,s1,North\n008,,10,,\n"
AGREEMENTS = "id,site,party,effective,document\nMA-1,s1,hoa,2019-03-04,0090001\n"
DUTIES = "agreement,task,schedule,estimate\nMA-1,Inspect the outlet,twice a year,1200.50\n"


def workbook(*lines, formats=(), **more):
    book, file = Workbook(), BytesIO()
    for sheet, found in [(book.active, lines), *((book.create_sheet(name), found) for name, found in more.items())]:
        for line in found:
            sheet.append(line)
    for cell, mask in dict(formats).items():
        book.active[cell].number_format = mask
    book.save(file)
    return file.getvalue()


def layer(*features, **more):
    found = [{"type": "Feature", "properties": given, "geometry": shape} for given, shape in features]
    return json.dumps({"type": "FeatureCollection", "features": found} | more)


def point(east, north):
    return {"type": "Point", "coordinates": [east, north]}


def bring(office, kind, content, *options):
    return office.run("import", office.file("table.csv", content), "--as", kind, *options)


def refusal(office, kind, content, *options):
    office.status()
    return office.refuses("import", office.file("table.csv", content), "--as", kind, *options)


def stored(kind):
    with live_town().view() as session:
        return {name: record.as_dict() for name, record in records.every(session.db, kind).items()}


@pytest.fixture
def people(terminal):
    terminal.init()
    terminal.load(PEOPLE)
    return terminal


def test_a_facility_needs_only_an_id_and_gets_a_site_of_its_own(office):
    bring(office, "facilities", "ID\n007\n7\nNA\n")
    assert rows(office.status()["facilities"], "id", "site") == [("007", "007"), ("7", "7"), ("NA", "NA")]
    before = office.contents()
    assert "0 added, 0 changed, 6 unchanged" in bring(office, "facilities", "ID\n007\n7\nNA\n")
    assert office.contents() == before


def test_a_site_of_its_own_is_never_somebody_elses(people):
    bring(people, "facilities", "id,site\ns1,\nx,\ny,x\nz,heron hollow\n")
    assert rows(people.status()["facilities"], "site")[1:] == ["s1-site", "x-site", "x", "s1"]


@pytest.mark.parametrize(
    "content",
    [
        FACILITIES,
        "Pond inventory, 2026\n\nFacility ID;Name;TYPE;Site;Subbasin\n007;Café pond;Wet Pond;s1;North\n;;;;\n"
        "008;;10;;\nTotal;2\nSaved by the GIS office\n".encode("cp1252"),
        "\ufeffid\tname\ttype\tsite\tSubbasin\r\n 007 \tCafé pond\twet pond\tS1\tNorth\r\n008\t\t10\r\n".encode(
            "utf-16-le"
        ),
        'sep=,\n,id,name,type,site,Subbasin,\n0,"=""007""",Café pond,wet_pond,s1,North,\n1,\'008,,10,,,\n',
        FACILITIES + FACILITIES,
        workbook(
            ["Ponds"],
            [],
            ["Id", "Name", "Type", "Site", "Subbasin"],
            [7, "Café pond", "wet_pond", "s1", "North"],
            ["008", None, 10],
            formats={"A4": "000"},
            Notes=[["Kept by", "Sam"], ["Since", 2009]],
        ),
        layer(
            ({"id": "007", "name": "Café pond\r\n", "type": "wet_pond", "site": "s1", "Subbasin": "North"}, None),
            ({"id": "008", "name": None, "type": 10, "Subbasin": " "}, None),
        ),
    ],
    ids=["clean", "windows", "unicode", "guarded", "twice", "workbook", "layer"],
)
def test_a_file_gives_the_same_however_it_was_saved(people, content):
    bring(people, "facilities", content)
    assert list(stored(Facility).values())[1:] == [
        {"id": "007", "name": "Café pond", "type": "wet_pond", "site": "s1", "extra": {"Subbasin": "North"}},
        {"id": "008", "type": "10", "site": "008"},
    ]


def test_a_layer_goes_on_the_map_and_a_table_on_top_updates_it(town, staff):
    outline = {"type": "Polygon", "coordinates": [[[-89, 43], [-88, 43], [-88, 44], [-89, 44], [-89, 43]]]}
    ponds = layer(
        ({"ALTID": "A", "KIND": 10, "OBJECTID": 1}, point(-88.9, 43.1)), ({"ALTID": "B", "KIND": 11}, outline)
    )
    assert "did you mean 'ALTID'" in refusal(town, "facilities", ponds, "--map", "id=ALTI")
    bring(town, "facilities", ponds, "--map", "id=altid", "--type", "10=swale")
    assert "0 added, 0 changed" in bring(town, "facilities", ponds, "--map", "id=ALTID")
    bring(town, "facilities", "altid,common name,kind,objectid\nA,East swale,,2\nC,,,\n", "--map", "id=altid")
    assert rows(town.status()["facilities"], "id", "type", "name")[1:] == [
        ("A", "swale", "East swale"),
        ("B", "11", None),
        ("C", None, None),
    ]
    assert "[43.1, -88.9]" in staff.open("/map").response.text
    assert "[43.5, -88.5]" in staff.response.text
    assert "OBJECTID 2 Type code 10" in staff.open("/facility?id=A").text
    assert "OBJECTID 2" in staff.follow("Edit").submit(name="West swale").text


@pytest.mark.parametrize(
    ("day", "amount"),
    [
        ("3/4/2019", '"$1,200.50"'),
        ("43528", "1200.4999999999998"),
        ("4-Mar-19", '"1.200,50"'),
        ('"March 4, 2019"', '"USD 1 200,50"'),
        ("2019/03/04 00:00:00", "$ 1200.50 "),
        ("1551657600000", "1200.50"),
    ],
)
def test_dates_and_dollars_as_people_write_them(people, day, amount):
    bring(people, "agreements", AGREEMENTS.replace("2019-03-04", day))
    bring(people, "guarantees", f"id,agreement,type,maintenance,construction,expires\nb,MA-1,LOC,{amount},$ -,{day}\n")
    assert stored(Agreement)["MA-1"]["effective"] == "2019-03-04"
    assert stored(Guarantee)["b"] == {
        "id": "b",
        "under": "MA-1",
        "instrument": "letter_of_credit",
        "maintenance": "1200.50",
        "expires": "2019-03-04",
    }


def test_the_order_of_day_and_month_is_the_files_or_is_said(people):
    table = "id,site,party,effective\nMA-1,s1,hoa,3/4/2019\n"
    assert "read with the month first" in bring(people, "agreements", table, "--dry-run")
    assert stored(Agreement) == {}
    assert "could be March 4 or April 3" in refusal(people, "agreements", table.replace("/", "."))
    assert "row 4, column 'effective'" in refusal(
        people, "agreements", f"{table}b,s1,hoa,13/4/2019\nc,s1,hoa,4/13/2019"
    )
    for content, options in [(table, ["--date-order", "dmy"]), (f"{table}MA-2,s1,hoa,13/4/2019\n", [])]:
        bring(people, "agreements", content, *options)
        assert stored(Agreement)["MA-1"]["effective"] == "2019-04-03"
    bring(people, "agreements", workbook(["id", "effective"], ["MA-1", date(2019, 5, 6)]))
    assert stored(Agreement)["MA-1"]["effective"] == "2019-05-06"


def test_every_fault_is_named_by_row_and_column_and_nothing_is_stored(people):
    error = refusal(
        people,
        "agreements",
        "Agreements\nNo,Site,Owner,Signed,Doc no\nA,s1,hoa,2019-03-04,\nB,s1,Heron Holow HOA,2019-03-04,\n"
        "C,s1,hoa,2019-02-30,\nA,s1,dev,2019-03-04,\nD,s1,hoa,,\nE,s1,hoa,2019-03-04,1.23457E+11\n"
        "F,s1,hoa,March 4, 2019,1\n",
        *("--map", "id=No"),
    )
    for line in (
        "row 4, column 'Owner': unknown party 'Heron Holow HOA'; did you mean 'Heron Hollow HOA'?",
        "row 5, column 'Signed': '2019-02-30' is not a possible date",
        "row 6, column 'Owner': row 3 is about the same record, and has 'hoa' here",
        "row 7, column 'Signed': is required",
        "row 8, column 'Doc no': Excel has shortened this number",
        "row 9: has more cells than the header",
    ):
        assert f"table.csv: {line}" in error


def test_a_fault_between_records_is_traced_to_its_row(people):
    bring(people, "facilities", FACILITIES)
    bring(people, "agreements", AGREEMENTS)
    error = refusal(people, "duties", "agreement,facility,task,when\nMA-1,007,Mow,yearly\nMA-1,008,Mow,yearly\n")
    assert "row 3, column 'facility': '008' is at 008, not s1" in error
    assert "row 2, column 'schedule': Does “bi-annually”" in refusal(
        people, "duties", DUTIES.replace("twice a year", "bi-annually")
    )


def test_parties_and_sites_gather_their_rows_and_lose_nobody(people):
    table = (
        "Name,Address,City,State,ZIP,Contact,E-mail\nHeron Hollow HOA,PO Box 7,Exampleton,WI,00501,Pat Example,"
        'Pat@Example.org\nheron hollow hoa,,,,,Lee Example,"Lee <lee@example.org>; board@example.org"\n'
        "Otter Run,,,,,,n/a\n"
    )
    bring(people, "parties", table)
    assert "0 added, 0 changed" in bring(people, "parties", table)
    assert list(parties := stored(Party)) == ["dev", "hoa", "otter-run"]
    assert parties["hoa"]["address"] == "PO Box 7\nExampleton, WI 00501"
    assert parties["hoa"]["contacts"] == [
        {"email": ASSOCIATION},
        {"email": "pat@example.org", "name": "Pat Example"},
        {"email": "lee@example.org", "name": "Lee Example"},
        {"email": "board@example.org"},
    ]
    bring(people, "sites", 'site,tax key,rain gauge\nOtter Run,"001; 002",Water Tower\nOtter Run,003,\n')
    assert stored(Site)["otter-run"] == {
        "id": "otter-run",
        "name": "Otter Run",
        "gauge": "g1",
        "parcels": ["001", "002", "003"],
    }


def test_duties_are_said_back_and_update_in_place(people):
    bring(people, "agreements", AGREEMENTS)
    assert "twice a year Every 6 months 2026-03-04, 2026-09-04" in " ".join(bring(people, "duties", DUTIES).split())
    bring(people, "duties", DUTIES.replace("twice a year,1200.50", "each spring,"))
    assert "0 added, 0 changed" in bring(people, "agreements", AGREEMENTS)
    (duty,) = stored(Agreement)["MA-1"]["duties"]
    assert (duty["wording"], duty["schedule"], duty["estimate"]) == (
        "each spring",
        [{"windows": ["03-01/05-31"]}],
        "1200.50",
    )


def test_past_work_counts_once_and_a_changed_row_replaces_its_entry(town, staff):
    town.load("sites: [{id: s2, facilities: [{id: lone}]}]")
    table = (
        "Facility,Date,Task,Inspector,Findings,Repair due\nNorth pond,3/14/2026,Inspect the berm,Sam,Burrow,\n"
        "lone,5/14/2019,,,,\nlone,5/14/2019,,Kim,,\n"
    )
    bring(town.at("2026-03-20T09:00"), "work", table)
    assert rows(town.status()["obligations"], "duty", "status") == [("inspect", "done")]
    assert "0 added, 0 changed, 3 unchanged" in bring(town, "work", table)
    bring(town, "work", table.replace("Sam,Burrow,", "Sam,Burrow,4/15/2026"))
    assert rows(town.status()["obligations"], "task", "due", status="open") == [("Burrow", "2026-04-15")]
    assert town.user(STAFF).open("/inspections").column(3) == ["Sam", "Not recorded", "Kim"]

    town.record("{type: work, under: a1, duties: [inspect], by: Sam, at: 2026-03-19}")
    assert "1 unchanged" in bring(town, "work", "agreement,date,duty\na1,2026-03-19,inspect\n")
    error = refusal(town, "work", "agreement,date,duty\na1,2027-01-01,\na1,2026-03-01,inspct\n")
    assert "row 2, column 'date': January 1, 2027 is in the future" in error
    assert "row 3, column 'duty': unknown duty under a1: 'inspct'; did you mean 'inspect'?" in error


def test_a_row_with_no_id_never_takes_another_records_place(town):
    town.at("2026-03-20T09:00")
    for table in ("facility,date,duty,by\npond,3/14/2026,inspect,Sam\n", "facility,date,by\npond,3/14/2026,Lawn Co\n"):
        bring(town, "work", table)
    for year in (2024, 2025, 2025):
        bring(town, "work", f"inspection id,facility,date\n1,pond,{year}-05-14\n")
    assert len(town.user(STAFF).open("/inspections").column()) == 4
    duties = (
        "agreement,facility,task,when,responsible\na1,pond,Mow,yearly,hoa\na1,,Mow,monthly,City\na1,,Mow,each May,\n"
    )
    assert "also keeps duties that this file does not list: 'Inspect the berm'" in bring(town, "duties", duties)
    assert "0 added, 0 changed" in bring(town, "duties", duties)
    assert [duty.get("party") for duty in stored(Agreement)["a1"]["duties"][2:]] == [None, "city", None]
    assert "agreement a1 has 2025-12-31" in refusal(town, "agreements", "facility,party,signed\npond,dev,2026-02-02\n")
    bring(town, "agreements", AGREEMENTS)
    bring(town, "guarantees", "bond no,agreement,maintenance\n1001,a1,500\n1001,MA-1,700\n")
    assert list(stored(Guarantee)) == ["b1", "1001", "1001-MA-1"]


def test_a_facility_is_known_by_the_id_that_people_use(people):
    bring(
        people,
        "facilities",
        "Id,Facility ID,site,parcel,address\n0,101.0,Pines,111 & 222,1 Elm\n0,102.0,Pines,,2 Elm\n",
    )
    bring(people, "facilities", "id,site,parcel,lat,lon\nNorthern District\n101,,333,0,0\nPOND,,,,\nCount: 2\n")
    assert list(stored(Facility)) == ["pond", "101", "102"]
    assert stored(Site)["Pines"] == {"id": "Pines", "address": "1 Elm", "parcels": ["111", "222", "333"]}
    assert stored(Facility)["102"]["extra"] == {"Address": "2 Elm", "Id": "0"}
    assert "latitude" not in stored(Facility)["101"]
    assert "row 2 has the same id" in refusal(people, "facilities", "Id,Depth\n0,3\n0,4\n")
    numbered = json.loads(layer(({"DEPTH": "4"}, None)))
    numbered["features"][0]["id"] = 1
    assert "--map id=COLUMN" in refusal(people, "facilities", json.dumps(numbered))
    bring(people, "parties", "Name,Email\nAcme,a@example.org\nOtter Run Owners Association,\nUpdated 3/4/2024\n")
    assert list(stored(Party))[2:] == ["acme", "otter-run-owners-association"]


def test_a_merged_cell_counts_in_each_of_its_rows_and_a_broken_formula_in_none(people):
    book, file = load_workbook(BytesIO(workbook(["id", "site"], ["a", "s1"], ["b"], ["c"]))), BytesIO()
    book.active.merge_cells("B2:B3")
    book.save(file)
    bring(people, "facilities", file.getvalue())
    assert rows(people.status()["facilities"], "site")[1:] == ["s1", "s1", "c"]
    error = refusal(people, "facilities", workbook(["id", "site"], ["d", "#REF!"], ["e", "=A3"]))
    assert "row 2, column 'site': holds the spreadsheet error #REF!" in error
    assert "row 3, column 'site'" in error


def test_an_import_mails_nobody_about_the_past(people, mail):
    people.at("2026-01-06T09:00")
    bring(
        people,
        "agreements",
        "id,site,party,effective,track from\nMA-1,s1,hoa,2009-03-04,\nMA-2,s1,dev,2009-05-04,2024-01-01",
    )
    said = bring(people, "duties", DUTIES + "MA-2,Mow,yearly,\n")
    bring(people, "work", "agreement,date,findings,repair due\nMA-1,2019-05-14,Burrow,2019-06-14\n")
    bring(people, "guarantees", "id,agreement,maintenance,expires\nb1,MA-1,500,2011-03-04\n")
    people.run("tick")
    assert rows(people.status()["obligations"], "due", under="MA-2", status="overdue") == ["2024-05-04", "2025-05-04"]
    assert "weekly digest" in said
    assert people.status()["messages"] == []
    people.at("2026-02-02T07:30").run("tick")
    told = rows(people.status()["notices"], "stage", "to")
    assert {("reminder", ASSOCIATION), ("still_overdue", STAFF)} <= set(told)
    assert not {("overdue", STAFF), ("escalated", DIRECTOR)} & set(told)


@pytest.mark.thorough
def test_each_blank_workbook_imports_when_filled_in_as_it_shows(terminal):
    terminal.init()
    for kind in ("sites", *(kind for kind in KINDS if kind != "sites")):
        terminal.run("blank", kind, name := f"{kind}.xlsx")
        assert "has no rows" in terminal.refuses("import", name, "--as", kind)
        sheet, guide = (book := load_workbook(name)).worksheets
        assert sheet["A300"].number_format == "@"
        examples = {label: example for label, _, example in guide.iter_rows(values_only=True)}
        for heading, cell in zip(sheet[1], sheet[2], strict=True):
            cell.value = examples[heading.value]
        book.save(name)
        assert "Kept as" not in terminal.at("2026-06-01T09:00").run("import", name, "--as", kind)
    report = terminal.status()
    assert rows(report["facilities"], "id", "site") == [("007", "S-1")]
    assert rows(report["guarantees"], "posted") == ["100000.00", "20000.00"]
    assert "File exists" in terminal.run("blank", "work", "work.xlsx", status=2)


def bomb():
    with ZipFile(file := BytesIO(workbook(["id"], ["a"])), "a", ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet2.xml", b" " * 51 * 2**20)
    return file.getvalue()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"", "has no rows"),
        (lambda: b"id\n" + b"a" * 25 * 2**20, "limit of 25 MB"),
        (lambda: "id\n" + "\n".join(map(str, range(100_001))), "the limit is about 68,000"),
        (lambda: "id" + "".join(f",c{n}" for n in range(200)) + "\na", "limit of 200"),
        (
            lambda: "id" + "".join(f",c{n}" for n in range(199)) + ("\na" + ",1" * 199) * 7500,
            "the limit is about 6,900",
        ),
        (lambda: "id,name\n" + "ab," * 900_000, "row 2 is longer than the limit"),
        (lambda: "id" + "," * 250_000 + "\na", "more columns than the limit"),
        (lambda: '{"features": [' + "1," * 3_000_000 + "1]}", "limit of 3,000,000; split it, or export it as"),
        (lambda: zipped(unzipped(workbook(["id"], ["a"])) | {"xl/styles.xml": b" " * 9 * 2**20}), "more formatting"),
        (bomb, "unpacks to more than the limit of 50 MB"),
        (lambda: workbook(["id"], ["a"])[:900], "not a whole XLSX"),
        (lambda: b"\xd0\xcf\x11\xe0\xa1\xb1", "old .xls"),
        (lambda: workbook(["id"], ["a"], Other=[["id"], ["b"]]), "choose with --sheet: Sheet, Other"),
        (lambda: 'id,name\na,"North\nb,South\n', "row 2 has a quotation mark that is never closed"),
        (lambda: layer(({"id": "a"}, point(1, 2)))[:-9], "broken JSON"),
        (lambda: '{"a":' * 100 + "1" + "}" * 100, "nested deeper"),
        (lambda: '{"sites": []}', "without --as"),
    ],
)
def test_a_file_that_is_too_large_or_damaged_is_refused(terminal, make, cause):
    terminal.init()
    assert cause in refusal(terminal, "facilities", make())


def test_the_limit_that_a_refusal_names_holds_for_that_kind(terminal, monkeypatch):
    terminal.init()
    monkeypatch.setattr("monitor.ingest.sheets.table.MAX_WEIGHT", 1000)
    lines = ["id,name", *(f"f{n},Pond {n}" for n in range(200))]
    assert "about 15; split it into files of no more than that" in refusal(terminal, "inventory", "\n".join(lines))
    assert "the limit is about 45;" in refusal(terminal, "facilities", "\n".join(lines[:47]))
    assert len(open_table("\n".join(lines[:46]).encode(), "facilities").rows) == 45
    point = {"type": "Point", "coordinates": [-89, 43]}
    features = [{"type": "Feature", "properties": {"id": f"f{n}"}, "geometry": point} for n in range(45)]
    layer = {"type": "FeatureCollection", "features": features}
    assert "for features this full, the limit is about 38;" in refusal(terminal, "facilities", json.dumps(layer))


def with_a_long_comment():
    parts, sheet = unzipped(workbook(["id"], ["s9"])), "xl/worksheets/sheet1.xml"
    return zipped(parts | {sheet: parts[sheet] + b"<!--" + b'<c r="A1" ' * 100_000 + b"-->"})


@pytest.mark.parametrize(
    "make",
    [
        lambda: "id" + "," * 200_000 + "name\n" + "s9\n" * 2000,
        with_a_long_comment,
    ],
)
def test_a_long_run_of_anything_does_not_hang_an_import(people, make):
    with patience():
        bring(people, "sites", make())
    assert "s9" in stored(Site)


@pytest.mark.parametrize(
    ("kind", "column", "cell", "cause"),
    [
        ("parties", "email", "(" * 5000, "not one email"),
        ("parties", "email", "a:" * 4000, "not one email"),
        ("parties", "email", "a" + " " * 120_000 + "b", "limit of 10,000"),
        ("sites", "parcels", "a" + " " * 120_000 + "b", "limit of 10,000"),
    ],
    ids=lambda value: value[:8],
)
def test_a_tangled_list_is_refused(people, kind, column, cell, cause):
    with patience():
        assert cause in refusal(people, kind, f"name,{column}\nNew,{cell}")


def test_the_wizard_matches_previews_and_saves(town, staff):
    ponds = workbook(
        ["REF", "Kind", "Owner", "Signed"], ["007", 10, "hoa", datetime(2019, 3, 4)], ["008", 11, "who", None]
    )
    staff.open("/import").submit(kind="facilities", file=("ponds.xlsx", ponds[:500]), status=422)
    assert "not a whole XLSX" in staff.errors["file"]
    assert staff.submit(file=("ponds.xlsx", ponds)).entries()["type"] == ["Kind"]
    assert "id" in staff.submit(id="", status=422).errors
    preview = staff.submit({"id": "REF", "owner": "", "ownership": "", "code:10": "swale"}).section("Not saved yet")
    assert "2 facilities added" in preview
    assert "Kept as they are: Owner, Signed" in preview
    assert len(town.status()["facilities"]) == 1
    assert "4 added" in staff.press("Save").text
    assert rows(town.status()["facilities"], "id", "type")[1:] == [("007", "swale"), ("008", "11")]

    staff.follow("Agreements").submit(facility="REF", status=422)
    assert "3 Owner Unknown party 'who'" in staff.section("Faults")
    town.user(DIRECTOR).open(staff.url, 404)
    town.at("2026-01-02T09:01").user(STAFF).open(staff.url, 404)
    assert load_workbook(BytesIO(town.user(STAFF).open("/import").download("Past work"))).sheetnames[0] == "Work"


def test_an_accent_that_is_stored_apart_from_its_letter_makes_no_second_duty(town):
    for accented in ("\u00e9", "e\u0301"):
        duties = f"agreement,task,schedule\na1,Clear the caf{accented} drain,annually"
        town.run("import", town.file("duties.csv", duties), "--as", "duties")
    assert [duty for duty in rows(town.status()["obligations"], "duty") if "caf" in duty] == ["clear-the-café-drain"]


def test_a_layer_that_was_exported_without_its_fields_is_told_so(town):
    layer = {"type": "FeatureCollection", "features": [{"type": "Feature", "properties": {}, "geometry": None}]}
    assert "no fields" in town.refuses("import", town.file("bare.json", json.dumps(layer)), "--as", "facilities")
