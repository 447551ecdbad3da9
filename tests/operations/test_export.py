"""A full export, loaded into an empty home, gives the same report."""

import json
import shlex
import shutil
from hashlib import sha256
from io import BytesIO
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile

import pytest
import zxingcpp
from pypdf import PdfReader
from pypdfium2 import PdfDocument

from monitor.actions.operations.export import readings as reading_tables
from monitor.actions.operations.export import records as records_files
from monitor.ingest.documents import read_document
from monitor.ingest.export import reader
from monitor.ingest.packs import CONFIG
from monitor.ingest.settings import SettingsFile
from monitor.simulation.demo import demo_town
from monitor.simulation.run import play
from monitor.simulation.scenario import parse_scenario
from monitor.store import tables
from monitor.store.operations import exported_tables
from tests.obligations.test_simulate import SCENARIOS
from tests.office import ADMIN, AGREEMENT, ASSOCIATION, GUARANTEE, KEY, PASSWORD, PEOPLE, STAFF, rows
from tests.servers import ROOT
from tests.visitor import PDF, link_in, pdf_text, photo

MORE = """
parties: [{id: post, name: "=Paper & Co", address: 5 Heron Lane, extra: {"<<": "null", Ward: "007"}}]
sources:
  - {id: "G1", kind: counter, unit: tips, tip: 0.2 mm, wraps_at: 4096, silent_after: 30 days}
  - {id: "..\\\\Étang: 'north'", measures: level, unit: cm, height: 10 ft, facility: pond}
  - {id: con, measures: sediment, unit: in, facility: pond}
sites:
  - {id: a0, gauge: g1, parcels: ["0713-01", "0713-02"], facilities: [{id: swale}]}
  - {id: s1, name: Heron Hollow, gauge: g1, parcels: ["09"], facilities: [{id: basin}]}
agreements:
  - id: a2
    site: a0
    party: post
    effective: 2009-06-01
    duties:
      - {id: mow, schedule: {every: 1 month}}
      - {id: high, schedule: {sensor: "..\\\\Étang: 'north'", above: 2 ft, for: 1 hour, within: 7 days}}
permits: [{id: p1, site: a0, party: dev, type: erosion}]
guarantees: [{id: a-later-one, under: a1, maintenance: "500.00", expires: 2026-08-01}]
"""
LEVEL = "..\\Étang: 'north'"
SUM = "guarantee: b1, portion: construction"


def move(office, name="new", database_url=None):
    """Turns to another home, which is empty unless it has been used before."""
    office.home, office._app = office.folder / name, None
    office.set(home=office.home, database_url=database_url)
    office.init()
    return office


def load_readings(office, source, *lines):
    office.run("readings", office.file("more.csv", "\n".join(["at,value", *lines])), "--source", source)


def post_reading(office, at, value, key=KEY):
    headers = {"Authorization": f"Bearer {key}"}
    return office.web().post("/api/v1/sources/g1/readings", json={"at": at, "value": value}, headers=headers)


def edit(folder, name, change):
    """As someone would who knew to mend the checksum too."""
    path, sums = folder / name, folder / "SHA256SUMS"
    before = sha256(path.read_bytes()).hexdigest()
    path.write_text(change(path.read_text()))
    after = sha256(path.read_bytes()).hexdigest()
    sums.write_text(sums.read_text().replace(f"{before}  {name}", f"{after}  {name}"))


def all_in(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def small(terminal):
    """The usual town with one storm, exported to `out`, and an empty home to load it into."""
    terminal.init_usual()
    terminal.at("2026-02-01T12:00").rain("2026-02-01T10:00,0.6")
    terminal.user(STAFF).open("/agreement/documents?id=a1").submit(documents=("deed.pdf", PDF))
    terminal.run("export", "out")
    return move(terminal)


@pytest.fixture
def lived_in(terminal, mail):
    """Half a year in which most things happened that leave a trace."""
    town = terminal
    town.init()
    town.home.joinpath("monitor.toml").write_text('dry_gap = "5 hours"\noffice = "Exampleton Public Works"')
    town.load_usual()
    town.at("2026-01-20T09:00").load(MORE)
    town.record("{type: work_started, under: p1, at: 2026-01-20}")

    # One storm's trigger is moved by late data, and keeps its id. Another is withdrawn by a correction.
    town.at("2026-03-02T12:00").rain("2026-03-02T10:00,0.3", "2026-03-02T11:00,0.3")
    town.run("tick")
    town.rain("2026-03-02T09:00,0.25")
    town.record(
        "{type: work, under: a1, duties: [storm], obligations: ['a1:storm:2026-03-02T1100'], by: Sam, at: 2026-03-02}"
    )
    town.at("2026-03-09T12:00").rain("2026-03-09T10:00,0.9", "2026-03-09T11:00,0.01")
    town.run("tick")
    town.at("2026-03-09T13:00").rain("2026-03-09T10:00,0.09")
    town.user(STAFF).open("/gauge/strike?id=g1").submit(first="2026-03-09T11:00", last="2026-03-09T11:00")
    town.at("2026-03-12T09:00").run("tick")
    post_reading(town, "2026-03-02T10:00", "0.31")
    post_reading(town, "2026-03-02T10:00", "0.31", key="not-the-key")
    load_readings(town, LEVEL, "2026-03-12T05:00,200", "2026-03-12T07:00,199.5")
    town.run("tick")
    load_readings(town, LEVEL, "2026-03-12T03:00:00.25,210.123456")

    town.at("2026-04-10T09:00").load(AGREEMENT.replace("3 months", "2 months"))
    town.record(
        "{id: slip, type: waiver, under: a2, duty: mow, reason: Frozen, at: 2026-04-10}",
        "{type: void, event: slip, reason: Wrong site, at: 2026-04-10}",
        "{type: as_built, under: a1, at: 2026-04-01, engineer: A. Example, license: E-1}",
        f"{{type: approval, {SUM}, amount: 40000, at: 2026-04-10}}",
        f"{{type: release, {SUM}, amount: 40000, at: 2026-04-10}}",
        "{type: cost, under: a1, portion: construction, amount: 900.01, at: 2026-02-01}",
        "{type: default_notice, guarantee: b1, at: 2026-04-10}",
        f"{{type: draw, {SUM}, amount: 600, at: 2026-04-10}}",
        "{type: tax_roll, under: a1, portion: construction, amount: 300.01, at: 2026-04-10}",
        "{type: transfer, under: a1, to: dev, approved_by: The Director, at: 2026-04-10}",
        "{id: c, type: enforcement, under: p1, step: notice, violation: No fence, remedy: Put it up, at: 2026-04-10}",
        "{type: work, under: a1, duties: [], facility: pond, by: Pat, at: 2026-04-10T08:00,"
        " measurements: [{name: Sediment, value: 0.7, unit: ft}]}",
    )
    town.run("tick")
    town.at("2026-05-05T09:00").load("sites: [{id: s1, name: Heron Hollow, gauge: G1, parcels: ['09']}]")
    load_readings(
        town.at("2026-05-20T12:00"), "G1", "2026-05-20T08:00,4090", "2026-05-20T10:00,70", "2026-05-20T11:00,71"
    )
    form = town.user(STAFF).open("/inspect?facility=pond")
    form.submit({"result-berm": "problem", "note-berm": "Muskrats"}, photos=("berm.jpg", photo()))
    mail.refused[ASSOCIATION] = "550 No such user"
    town.at("2026-06-30T09:00").run("tick")
    town.record("{type: transfer, under: a1, to: hoa, approved_by: The Director, at: 2026-06-30}")
    town.run("tick")
    del mail.refused[ASSOCIATION]
    town.rain("2026-06-30T08:00,0.7")  # Its notices have yet to go.
    return town


@pytest.mark.thorough
def test_a_town_moves_with_its_whole_report_and_goes_on_as_it_would_have(lived_in, mail, database_url):
    town, before = lived_in, lived_in.status()
    assert [part for part, found in before.items() if not found] == ["shortfalls", "problems"]
    assert {"withdrawn", "done", "overdue", "open"} <= set(rows(before["obligations"], "status"))
    town.run("export", "town.zip")
    old = town.contents()

    move(town, database_url=database_url).run("import", "town.zip")
    assert town.status() == before
    new = town.contents()
    for table in ("record_version", "reading", "obligation", "message", "rain", "file", "attachment"):
        assert len(new[table]) == len(old[table]) > 0
        assert database_url or new[table] == old[table]
    assert "This export was loaded before" in town.run("import", "town.zip")
    assert town.contents() == new
    assert town.user(STAFF).open("/facility?id=pond").page.select("main a[href^='/event']")

    def goes_on():
        mail.mails.clear()
        town.at("2026-06-30T09:05").run("tick")
        town.at("2026-07-13T09:00").rain("2026-03-02T08:00,0.5", "2026-07-13T08:00,0.8")
        town.run("tick")
        report = town.status()
        for row in report["notices"] + report["messages"]:  # A new mail's id is random.
            row["message"] = row["id"] = None
        return report, sorted(to for to, _ in mail.mails)

    there = goes_on()
    move(town, "home")
    assert goes_on() == there


@pytest.mark.thorough
def test_the_readmes_commands_work_on_a_later_day_and_mail_nothing_twice(lived_in, mail, monkeypatch):
    town = lived_in
    town.run("tick")
    town.run("export", "out")
    later = town.at("2026-06-30T15:00").status()
    much_later = town.at("2027-02-01T09:00").status()
    readme = (town.folder / "out" / "README.txt").read_text()
    commands = [shlex.split(line)[1:] for line in readme.splitlines() if line.startswith("    monitor ")]
    assert len(commands) == 6
    monkeypatch.chdir(town.folder / "out")

    move(town.at("2026-06-30T15:00"))
    printed = [town.run(*command) for command in commands]
    assert "Nobody will be mailed" in printed[1]
    assert all(": 0 stored" in one and " 0 corrected" in one for one in printed[2:])
    mail.mails.clear()
    town.run("tick")
    assert (mail.mails, town.status()) == ([], later)

    move(town.at("2027-02-01T09:00"), "newer").run("import", ".")
    report = town.status()
    waiting, expected = (rows(one.pop("outbox"), "to", "state", "notices") for one in (report, much_later))
    assert (report, sorted(waiting)) == (much_later, sorted(expected))


@pytest.mark.thorough
@pytest.mark.parametrize("file", SCENARIOS, ids=lambda file: file.stem)
def test_every_scenario_round_trips(terminal, file):
    data = read_document(file).data
    scenario = parse_scenario(data, file.parent)
    played = play(scenario)
    terminal.home.mkdir()
    SettingsFile(terminal.home, {}).save(data.get("settings") or {}, "")
    played.town.database.copy_to(terminal.home / "monitor.db").close()
    terminal.at(f"{scenario.end.astimezone(scenario.rules.calendar.zone):%Y-%m-%dT%H:%M:%S}").run("export", "out.zip")
    move(terminal).run("import", "out.zip")
    assert terminal.status() | {"refused": played.refused} == played.report()
    played.town.database.close()


@pytest.mark.thorough
def test_the_demo_town_round_trips_and_exports_the_same_again(terminal):
    terminal.at("2026-10-14T10:00").home.mkdir()
    demo_town(terminal.home).database.close()
    before = terminal.status()
    terminal.run("export", "first")
    move(terminal).run("import", "first")
    assert terminal.status() == before
    terminal.run("export", "second")
    first, second = all_in(terminal.folder / "first"), all_in(terminal.folder / "second")
    assert second["history/audit.jsonl"].startswith(first["history/audit.jsonl"])
    assert first["history/submissions.jsonl"]
    differing = {name for name in first | second if first.get(name) != second.get(name)}
    assert differing - {"README.txt"} == {"history/audit.jsonl", "SHA256SUMS"}


def test_an_export_in_the_first_format_still_loads(office):
    """That file is never made again. When the format changes, add another beside it."""
    printed = office.at("2026-06-30T09:00").run("import", ROOT / "tests" / "exports" / "format-1.zip")
    report = office.status()
    assert ", due " not in printed  # Each is as it was, though the shipped pack may have more clocks by now.
    assert rows(report["obligations"], "opens", "status", id="a1:storm:2026-03-02T1100") == [
        ("2026-03-02T10:00:00-06:00", "done")
    ]
    assert rows(report["guarantees"], "held", id="b1") == ["59400.00", "20000.00"]
    assert rows(report["sources"], "readings") == [6, 3, 3, 1]
    assert (len(report["messages"]), report["problems"]) == (20, [])


def test_each_table_of_readings_loads_by_itself_to_the_same_depths(terminal):
    terminal.init()
    terminal.load(PEOPLE)
    terminal.at("2026-12-01T09:00").load(MORE.split("sites:")[0])
    load_readings(terminal, "G1", "2026-11-01T01:30-05:00,7", "2026-11-01T01:30-06:00,9")
    load_readings(terminal, LEVEL, "2026-06-01T00:00:00.000001,33.3333333", "2026-06-02,-9.99e2", "2026-06-03,0")
    terminal.run("readings", terminal.file("mm.csv", "at,value (mm)\n2026-06-01T10:00,1"), "--source", "g1")
    terminal.run("export", "out")
    out, names = terminal.folder / "out", {"g1": "g1", "G1": "G1-2", LEVEL: "Etang_north"}
    assert (
        out / "readings/G1-2.csv"
    ).read_text() == "at,value\n2026-11-01T01:30:00-05:00,7\n2026-11-01T01:30:00-06:00,9\n"

    move(terminal).load((out / "records.yaml").read_text().replace("export:", "#"))
    for source, name in names.items():
        terminal.run("readings", out / "readings" / f"{name}.csv", "--source", source)
    terminal.run("export", "again")

    def depths(folder):
        found = map(json.loads, (folder / "history/readings.jsonl").read_text().splitlines())
        return rows(list(found), "source", "at", "value")

    assert len(depths(out)) == 6
    assert depths(terminal.folder / "again") == depths(out)


def test_a_large_town_is_written_in_parts(terminal, monkeypatch):
    monkeypatch.setattr(records_files, "PART_SIZE", 400)
    monkeypatch.setattr(reading_tables, "MAX_ROWS", 2)
    terminal.init_usual()
    terminal.record(
        *(f"{{type: cost, under: a1, portion: construction, amount: {n}, at: 2026-01-01}}" for n in range(1, 9))
    )
    terminal.rain(*(f"2026-01-01T0{hour}:00,0.2" for hour in range(5)))
    before = terminal.status()
    terminal.run("export", "out")
    assert {"records-4.yaml", "readings/g1-3.csv"} <= all_in(terminal.folder / "out").keys()
    move(terminal).run("import", "out/records-2.yaml")
    assert terminal.status() == before
    assert "loaded before" in terminal.run("import", "out/records.yaml")


def test_no_secret_leaves_and_the_readme_says_what_to_set_up_again(town, mail):
    town.load("parties: [{id: dev, name: Make-Believe Homes LLC, address: 5 Heron Lane}]")
    token, staff = town.token("finance")["Authorization"].split()[1], town.user(STAFF)
    town.at("2026-03-01T07:00").run("tick")
    link = link_in(mail.to(ASSOCIATION)[0])
    town.record("{id: n, type: default_notice, guarantee: b1, at: 2026-03-01}")
    letter = town.user(STAFF).open("/event?id=n").press("Make").download("Notice")
    town.set(channels="on-call=json://127.0.0.1/hunter2", mqtt_url="mqtt://me:hunter2@127.0.0.1")
    assert "QR code still opens an owner's page, and was blanked: 1" in town.run("export", "out")

    written, stored = all_in(town.folder / "out"), town.contents()
    hashes = [
        max(row.split("'"), key=len) for name in ("source_key", "token", "password", "pass") for row in stored[name]
    ]
    secrets = [
        KEY,
        PASSWORD,
        token,
        link.rpartition("/")[2],
        "hunter2",
        mail.url,
        *staff.http.cookies.values(),
        *hashes,
    ]
    assert [secret for secret in secrets if any(secret.encode() in content for content in written.values())] == []
    (copy,) = [content for name, content in written.items() if name.endswith(".pdf")]
    assert pdf_text(copy) == pdf_text(letter)
    assert [len(zxingcpp.read_barcodes(PdfDocument(pdf)[0].render(scale=3).to_pil())) for pdf in (letter, copy)] == [
        1,
        0,
    ]
    drawing, inside = PdfReader(BytesIO(letter)).pages[-1].get_contents().get_data(), PdfReader(BytesIO(copy))
    parts = (inside.get_object(number) for number in inside.xref[0])
    assert drawing not in [part.get_data() for part in parts if hasattr(part, "get_data")]
    readme = written["README.txt"].decode()
    assert all(words in readme for words in ("smtp_url, mqtt_url, channels", "on-call", "file: g1", "(finance)"))

    town.at("2026-07-01T09:00").run("export", "later")  # The link has expired.
    assert letter in all_in(town.folder / "later").values()


def test_every_table_is_carried_or_left_behind_on_purpose():
    own_files = {"record", "record_version", "event"}
    secrets = {"source_key", "token", "password", "code_key", "pass", "attempt", "work_account"}
    worked_out = {"meta", "look", "rain_change", "rain", "gap", "backup_storm", "watch", "sensor_watch"}
    worked_out |= {"proposal", "unmade_paper", "no_email", "search", "upcoming", "forecast_bookmark"}
    worked_out |= {"storm_duties", "trigger_change", "facility_state", "in_cycle", "noted_gap", "bound_party"}
    named = {table.name for table in exported_tables.TABLES.values()} | own_files | secrets | worked_out
    assert set(tables.meta.metadata.tables) == named


def test_an_admin_downloads_it_with_the_photos_and_that_is_audited(town, admin):
    town.user(STAFF).open("/export", 403)
    form = town.user(STAFF).open("/inspect?facility=pond")
    form.submit({"result-inlet": "ok"}, photos=("../inlet.html", photo()))
    address, before = form.page.select_one("main img")["src"], town.contents()
    shown = form.http.get(address).content
    page = admin.open("/export")
    assert town.contents() == before
    answer = page.http.post("/export", data=page.entries(page.page.select_one("main form[method=post]")))
    assert 'filename="stormwater-export-2026-01-01.zip"' in answer.headers["content-disposition"]
    assert f"{ADMIN} exported everything" in admin.open("/audit").text
    assert not list(town.home.glob("export-*"))
    assert f"files/inlet-{sha256(photo()).hexdigest()[:8]}.jpg" in ZipFile(BytesIO(answer.content)).namelist()

    report = town.status()
    move(town).load(f"staff: [{{email: {ADMIN}, role: admin, name: First here}}]")
    town.run("import", town.file("download.zip", answer.content))
    assert town.status() == report
    staff = town.user(STAFF)
    assert (staff.http.get(address).content, staff.http.get(f"{address}&original=1").content) == (shown, photo())


def test_a_filed_report_stays_as_it_was_filed(small):
    move(small, "home").run("annual-report", "--from", "2026-01-01", "--to", "2026-01-31", "--freeze")
    before = small.contents()["filing"]
    small.run("export", "filed")
    move(small).run("import", "filed")
    assert small.contents()["filing"] == before != []
    assert all_in(small.home / "files") == all_in(small.folder / "home" / "files")


def test_the_towns_own_rules_and_wording_go_with_it(terminal):
    terminal.init()
    pack = (CONFIG / "packs" / "lake-mills.yaml").read_text().replace("America/Chicago", "America/Denver")
    terminal.set(pack=terminal.file("ours.yaml", pack), closed_days="2026-07-03", release_needs_approval="false")
    terminal.set(devices=terminal.file("ours-too.yaml", "presets: {ours: {name: Our logger, by: json}}"))
    (terminal.home / "letters").mkdir()
    terminal.file("home/letters/reminder.txt", "Our own words")
    terminal.load(PEOPLE.replace("kind: increment", "kind: increment, device: ours") + AGREEMENT + GUARANTEE)
    before = terminal.status()
    terminal.run("export", "out")

    terminal.set(pack=None, closed_days=None, release_needs_approval=None, devices=None, timezone="UTC")
    assert "MONITOR_TIMEZONE differs" in move(terminal).refuses("import", "out")
    terminal.set(timezone=None)
    terminal.file("new/monitor.toml", 'dry_gap = "1 hour"\nbase_url = "https://new.example"')
    assert "taken from the export: pack, closed_days, dry_gap, release_needs" in terminal.run("import", "out")
    assert terminal.status() == before
    rules = SettingsFile(terminal.home, {}).rules()
    assert (rules.settings.base_url, rules.devices.presets["ours"].name) == ("https://new.example", "Our logger")
    assert (terminal.home / "letters" / "reminder.txt").read_text() == "Our own words"


def test_it_overwrites_nothing_and_a_dry_run_stores_nothing(small):
    written, empty = all_in(small.folder / "out"), small.contents()
    assert "overwrites nothing" in small.refuses("export", "out")
    assert "overwrites nothing" in small.refuses("export", small.file("taken.zip", "Mine"))
    assert "No such file" in small.refuses("export", "nowhere/out.zip")
    assert (all_in(small.folder / "out"), (small.folder / "taken.zip").read_text()) == (written, "Mine")
    settings = (small.home / "monitor.toml").read_bytes()
    assert "11 added" in small.run("import", "out", "--dry-run")
    assert (small.contents(), (small.home / "monitor.toml").read_bytes()) == (empty, settings)
    assert not (small.home / "files").exists()


def test_a_home_that_has_records_takes_no_history(small):
    move(small.at("2026-03-01T09:00"), "home").status()
    for path in ("out", "out/records.yaml"):
        assert "only into an empty home" in small.refuses("import", path)
    records = (small.folder / "out" / "records.yaml").read_text()
    assert "document: '0090001'" in records  # Text, to any reader.
    assert "0 added, 0 changed" in small.load(records.replace("export:", "#"))
    assert "2026-03-01" in small.load(records.replace("export:", "#").replace("3 months", "1 month"))
    forged = "agreements: [{id: a1, site: s1, party: hoa, effective: 2025-12-31, recorded_at: 2020-01-01}]"
    assert "unknown key 'recorded_at'" in small.refuses("import", small.file("forged.yaml", forged))


def test_a_changed_or_partial_folder_is_refused(small):
    out = small.folder / "out"
    shutil.copy(out / "records.yaml", out / "edited.yaml")
    assert "edited.yaml: is not one of the files" in small.refuses("import", out / "edited.yaml")
    assert "has no SHA256SUMS. Keep its files together" in small.refuses(
        "import", shutil.copy(out / "records.yaml", ".")
    )
    assert "clock says January 31" in small.at("2026-01-31T09:00").refuses("import", out)
    table = out / "readings" / "g1.csv"
    table.rename(small.folder / "g1.csv")
    assert "has no readings/g1.csv" in small.refuses("import", out)
    table.symlink_to(small.folder / "g1.csv")
    assert "leads out of the export" in small.refuses("import", out)
    table.unlink()
    table.write_text("at,value\n")
    assert "g1.csv: was changed or damaged" in small.refuses("import", out)
    small.file("out/records.yaml", "export: {format: 2, anything: new}")
    assert "is in format 2, and this release reads up to 1" in small.refuses("import", out)


def test_history_that_cannot_be_right_is_refused_with_its_place(small):
    for number, (name, change, cause) in enumerate([
        ("history/readings.jsonl", lambda text: text * 2, "readings.jsonl: lists something twice"),
        ("history/readings.jsonl", lambda text: text.replace("counts", "kept"), "line 1: state: unknown value"),
        ("history/readings.jsonl", lambda text: text.replace("15240000", "9" * 30), "value: should be a whole number"),
        ("history/audit.jsonl", lambda text: text[:-9], "is cut short"),
        ("history/audit.jsonl", lambda text: "[" * 100_000 + "\n", "audit.jsonl, line 1"),
        ("history/files.jsonl", lambda text: text.replace('"digest": "', '"digest": "../'), "should be a SHA-256"),
        ("history/files.jsonl", lambda text: "", "attachments.jsonl: lists something twice, or names something"),
        ("history/versions.jsonl", lambda text: text.replace('"number": 1', '"number": 2'), "should be version 1"),
        ("history/versions.jsonl", lambda text: "", "does not cover all its records"),
        ("history/versions.jsonl", lambda text: text.replace('"number"', '"\\ud800"'), "line 1: is not UTF-8 text"),
        ("records.yaml", lambda text: text.replace("3 months", "3 moons"), "records.yaml, line"),
        ("settings/monitor.toml", lambda text: 'smtp_url = "smtp://127.0.0.1"', "unknown setting for an export"),
        ("settings/monitor.toml", lambda text: 'pack = "../ours.yaml"', "pack: is neither in this release"),
        ("SHA256SUMS", lambda text: text.replace("  README", "  ../README"), "should be a checksum and a file"),
    ]):  # fmt: skip
        edit(shutil.copytree(small.folder / "out", small.folder / str(number)), name, change)
        assert cause in small.refuses("import", number)
    assert not (small.home / "files").exists()


def test_a_damaged_or_oversized_zip_is_refused(small, monkeypatch):
    def zipped(members, method=ZIP_DEFLATED):
        with ZipFile(file := BytesIO(), "w", method, compresslevel=6) as archive:
            for name, content in members.items():
                archive.writestr(name, content)
        return file.getvalue()

    def refusal(content):
        return small.refuses("import", small.file("bad.zip", content))

    whole = all_in(small.folder / "out")
    good = zipped(whole)
    middle = good.index(b"history/audit.jsonl") + 40
    assert "is not a whole ZIP" in refusal(b"")
    assert "is not a whole ZIP" in refusal(good[: len(good) // 2])
    assert "audit.jsonl: is damaged" in refusal(good[:middle] + b"\0\0\0\0" + good[middle + 4 :])
    assert "has no records.yaml" in refusal(zipped({"notes.txt": "Hello"}))
    assert "unusual kind of compression" in refusal(zipped(whole, ZIP_BZIP2))
    for name in ("../escaped", "/escaped", "a\\..\\escaped", "C:escaped"):
        assert "not a path inside it" in refusal(zipped(whole | {name: "x"}))
    monkeypatch.setattr(reader, "ALWAYS_FINE_MB", 1)
    assert "200 times its size" in refusal(bomb := zipped(whole | {"zeros": bytes(9_000_000)}))
    monkeypatch.setattr(reader, "LARGEST_UNPACKED_MB", 8)
    assert "unpacks to more than the limit of 8 MB" in refusal(bomb)
    monkeypatch.setattr(reader, "LARGEST_ZIP_MB", 1)
    assert "larger than the limit of 1 MB" in refusal(bytes(2_000_000))
    monkeypatch.setattr(reader, "MAX_FILES", len(whole))
    assert "files; if you trust it, unpack it" in refusal(zipped(whole | {"one more": ""}))

    by_hand = zipped({f"out/{name}": content for name, content in whole.items()})
    assert "11 added" in small.run("import", small.file("by hand.ZIP", by_hand))
