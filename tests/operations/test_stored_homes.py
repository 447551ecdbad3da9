"""What users stored with each release opens whole in this one.

Each ZIP in tests/homes is a backup of a small town, and the JSON beside it is what that release said of the town.
The ZIP of the same name in tests/exports is that release's export of it. None is ever made again.
"""

import json
from contextlib import closing
from hashlib import sha256
from zipfile import ZipFile

import pytest

from monitor.cli.common import live_town
from monitor.store import schema, tables
from monitor.store.database import Database
from monitor.store.operations import copying
from monitor.store.records import files
from tests.office import ASSOCIATION, KEY, PASSWORD, STAFF
from tests.servers import ROOT
from tests.visitor import PDF

RELEASES = sorted(path.stem for path in (ROOT / "tests" / "homes").glob("*.zip"))
KEPT = ("record_version", "event", "reading", "audit", "message", "file", "paper", "submission", "filing")


def as_it_was_then(found, then):
    """Without the fields that have been added since."""
    if isinstance(then, dict) and isinstance(found, dict):
        return {name: as_it_was_then(found.get(name), value) for name, value in then.items()}
    if isinstance(then, list) and isinstance(found, list) and len(found) == len(then):
        return list(map(as_it_was_then, found, then))
    return found


def counts(database):
    with database.read() as db:
        return [db.exec_driver_sql(f"SELECT count(*) FROM {name}").scalar() for name in KEPT]


def put_in_place(unpacked, old, home, database_url):
    """As that release left it, with its own tables."""
    (unpacked / "home").rename(home)
    if not database_url:
        old.copy_to(home / "monitor.db").close()
        return
    with old.read() as db, closing(Database(database_url)) as target:
        schema.upgrade(target, to=schema.revision(db))
        with target.write() as out:
            copying.copy_rows(db, out)
            out.commit()


@pytest.mark.parametrize("way", ["init", "restore"])
@pytest.mark.parametrize("release", RELEASES)
def test_a_stored_home_opens_whole_and_goes_on(database_url, terminal, mail, release, way):
    backup, unpacked = ROOT / "tests" / "homes" / f"{release}.zip", terminal.folder / "unpacked"
    then = json.loads(backup.with_suffix(".json").read_text(encoding="utf-8"))
    town = terminal.at(then["at"])
    town.set(database_url=database_url)
    with ZipFile(backup) as archive:
        archive.extractall(unpacked)
    with closing(Database.in_file(unpacked / "database.sqlite")) as old:
        before = counts(old)
        if way == "init":
            put_in_place(unpacked, old, town.home, database_url)
    town.run(way, *[backup] * (way == "restore"))

    assert all(0 < was <= now for was, now in zip(before, counts(live_town().database), strict=True))
    assert as_it_was_then(town.status(), then["report"]) == then["report"]
    assert as_it_was_then(json.loads(town.run("filed-report", "2026-1", "--json")), then["filed"]) == then["filed"]
    with live_town().view() as session:
        for digest in session.db.execute(tables.file.select().with_only_columns(tables.file.c.digest)).scalars():
            assert sha256(files.path_of(town.home, digest, False).read_bytes()).hexdigest() == digest
    staff = town.visitor().open("/sign-in").submit(email=STAFF, password=PASSWORD)
    assert staff.open("/agreement?id=a1").download("deed.pdf") == PDF
    assert "Heron Hollow" in staff.open("/search?for=heron").column()
    assert "Make-Believe Homes" in town.visitor().open(then["link"]).text
    town.web().get("/api/v1/status", headers=then["token"]).raise_for_status()
    key = {"Authorization": f"Bearer {KEY}"}
    town.web().post("/api/v1/sources/g1/readings", json={"value": 0}, headers=key).raise_for_status()
    town.run("resume")
    town.at("2026-10-01T09:00").run("tick")
    assert mail.to(ASSOCIATION)


@pytest.mark.parametrize("release", RELEASES)
def test_a_releases_export_loads_to_the_same_report(office, release):
    then = json.loads((ROOT / "tests" / "homes" / f"{release}.json").read_text(encoding="utf-8"))
    office.at(then["at"]).run("import", ROOT / "tests" / "exports" / f"{release}.zip")
    assert as_it_was_then(office.status(), then["report"]) == then["report"]
    assert as_it_was_then(json.loads(office.run("filed-report", "2026-1", "--json")), then["filed"]) == then["filed"]


def test_each_release_has_a_stored_home_and_a_list_of_names():
    listed = [line.split()[0] for line in (ROOT / ".ci" / "releases").read_text(encoding="utf-8").splitlines()]
    assert sorted(listed) == RELEASES == sorted(path.stem for path in (ROOT / "tests" / "code" / "names").iterdir())
