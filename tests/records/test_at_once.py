"""A large import is seen whole or not at all, while others go on writing."""

import sqlite3
import sys
from contextlib import closing, contextmanager

import pytest
from sqlalchemy.exc import IntegrityError

from monitor.actions.records.at_once import running
from monitor.actions.records.edits import save_edits
from monitor.actions.records.events import record_event
from monitor.actions.records.imports import import_file
from monitor.cli.common import live_town
from monitor.model.records.parties import Party
from monitor.store import hidden_rows, schema
from monitor.store.access import audit
from monitor.store.database import Busy, Database
from monitor.store.operations.copying import copy_rows
from monitor.store.publishing import Publication
from tests.office import AGREEMENT, ASSOCIATION, STAFF, contents, rows

PONDS = "id,name,site\n" + "".join(f"P{n},Pond {n},s1\n" for n in range(running.BRIEF_SIZE + 1))
WORK = {"type": "work", "under": "a1", "at": "2026-03-20", "duties": ["inspect"], "by": "Pat"}
OWED_SINCE_2025 = "id,site,party,effective,track_from\na2,s1,hoa,2025-01-01,2025-01-01"


@pytest.fixture
def all_are_large(monkeypatch):
    monkeypatch.setattr(running, "BRIEF_SIZE", -1)


@pytest.fixture
def meanwhile(monkeypatch):
    """Does each thing at the end of one rehearsal. The list that it returns gains an item for every rehearsal."""
    prepare = Publication.prepare

    def do(*things):
        rehearsals = []

        def interrupted(publication):
            rehearsals.append(publication)
            for thing in things[len(rehearsals) - 1 :][:1]:
                with live_town().database.impatient(1):
                    thing()
            prepare(publication)

        monkeypatch.setattr(Publication, "prepare", interrupted)
        return rehearsals

    return do


def rename(name, version):
    save_edits(live_town(), [(Party.parse({"id": "dev", "name": name}), version)], "Pat")


def test_others_write_meanwhile_and_see_none_of_it(town, meanwhile):
    def inspect():
        record_event(live_town(), WORK, "Pat")
        rename("Renamed", 1)
        with live_town().view() as session:
            assert session.db.exec_driver_sql("SELECT count(*) FROM record WHERE kind = 'facility'").scalar() == 1

    rehearsals = meanwhile(inspect)
    said = town.at("2026-04-10T09:00").run("import", town.file("ponds.csv", PONDS), "--as", "facilities")
    assert "101 added" in said and len(rehearsals) == 1
    held = town.contents()
    assert len(held["facility_state"]) == 102
    assert sum("Pond 77" in row for row in held["search"]) == sum("P77" in row for row in held["audit"]) == 1
    assert ("2026-03-31", "done") in town.owed("inspect")
    town.run("undo-import", "2")
    assert rows(town.status()["facilities"], "id") == ["pond"]


def as_stored(town):
    """How many rows there are, with any that are hidden."""
    with closing(sqlite3.connect(town.home / "monitor.db")) as db:
        tables = ("record", "record_version", "search", "event", "audit")
        return [db.execute(f"SELECT count(*) FROM {table}").fetchone()[0] for table in tables]


@pytest.fixture
def in_slices(terminal, monkeypatch):
    """A town on SQLite, with a file that takes several slices."""
    for module in ("publishing", "hidden_rows"):
        monkeypatch.setattr(f"monitor.store.{module}.AT_ONCE", 40)
    ponds = ", ".join(f"{{id: P{n}, name: Hidden {n}, type: wet_pond}}" for n in range(running.BRIEF_SIZE))
    visit = "{type: work, under: a1, duties: [inspect], at: 2025-12-02, by: Pat, id: visit}"
    terminal.file("more.yaml", f"parties: [{{id: new}}]\nsites: [{{id: s2, facilities: [{ponds}]}}]\nevents: [{visit}]")
    return terminal.init_usual().at("2026-04-10T09:00")


def test_rows_that_are_stored_ahead_count_for_nothing_until_the_last_commit(in_slices, monkeypatch):
    town, staff = in_slices, in_slices.user(STAFF)
    town.run("tick")
    before, stored, forget = town.contents(), as_stored(town), Publication.forget_hidden

    def look(publication):
        assert all(now > then for now, then in zip(as_stored(town), stored, strict=True))
        assert town.contents() == before
        for page in ("/", "/facilities", "/sites", "/parties", "/search?for=hidden", "/inspections"):
            assert "Hidden 1" not in staff.open(page).text
        assert len(import_file(live_town(), town.folder / "more.yaml", "Pat", dry_run=True).changes) == 103
        with pytest.raises(Busy):
            save_edits(live_town(), [(Party.parse({"id": "new"}), 0)], "Pat")
        rename("Renamed", 1)
        town.rain("2026-04-10T08:00,0.6")
        town.run("tick")
        assert town.owed("storm", "status") == ["open"]
        forget(publication)

    with monkeypatch.context() as patch:
        patch.setattr(Publication, "forget_hidden", look)
        town.run("import", "more.yaml")
    assert "Hidden 1" in staff.open("/search?for=hidden").text
    assert len(town.contents()["event"]) == 1
    town.run("undo-import", "2")
    assert as_stored(town)[:4] == [stored[0], stored[1] + 1, *stored[2:4]]


@pytest.mark.parametrize("command", [("import", "more.yaml"), ("undo-import", "2")])
def test_rows_that_a_kill_leaves_hidden_are_in_no_copy_and_are_cleared_away(in_slices, monkeypatch, command):
    town = in_slices
    town.run("tick")
    stored = as_stored(town)
    with monkeypatch.context() as patch:
        patch.setattr(running, "delete_hidden_rows", lambda _: None)
        patch.setattr(running, "finish_bulk", lambda _: None)
        patch.setattr(running, "BRIEF_SIZE", -1)
        if "import" in command:
            patch.setattr(Publication, "finish", lambda _: sys.exit(9))
        else:
            town.run("import", "more.yaml")
        database = live_town().database
        town.run(*command, status=9 if "import" in command else 0)
    assert as_stored(town)[0] == stored[0] + 102
    with closing(Database.in_file(town.folder / "copy.db")) as copy:
        schema.upgrade(copy)
        with database.read() as source, copy.write() as target:
            copy_rows(source, target)
            target.commit()
        assert contents(copy) == contents(database)
        with copy.read() as db:
            assert not hidden_rows.spans(db)
    assert rows(town.status()["facilities"], "id") == ["pond"]
    assert as_stored(town)[:4] == stored[:4]
    with pytest.raises(IntegrityError), database.write() as db:
        db.exec_driver_sql("DELETE FROM audit")
    assert "103 added" in town.run("import", "more.yaml")


def test_it_is_checked_again_if_what_it_rests_on_has_changed(town, all_are_large, meanwhile):
    release = "{type: approval, guarantee: b1, at: 2026-04-09, portion: construction, amount: 60000, id: e2}"
    town.at("2026-04-10T09:00").record("{type: as_built, under: a1, at: 2026-03-21, engineer: A. Example, license: E}")
    same = {"type": "approval", "guarantee": "b1", "at": "2026-04-09", "portion": "construction", "amount": "60000"}
    meanwhile(lambda: record_event(live_town(), same, "Pat"))
    assert "40,000" in town.run("import", town.file("more.yaml", f"events: [{release}]"), status=2)


def test_it_is_stored_in_the_end_however_often_others_cross_it(town, meanwhile):
    rehearsals = meanwhile(*(lambda n=n: rename(f"Name {n}", n) for n in (1, 2, 3)))
    parties = "".join(f"  - {{id: p{n}}}\n" for n in range(running.BRIEF_SIZE))
    town.load(f"parties:\n  - {{id: dev, name: From the file}}\n{parties}")
    versions = [row for row in town.contents()["record_version"] if row.startswith("('dev'")]
    assert len(rehearsals) == 3 and len(versions) == 5 and "From the file" in versions[-1]


def test_nothing_of_the_past_is_mailed_though_it_is_cut_off_once_stored(town, mail, all_are_large, monkeypatch):
    town.at("2026-02-03T09:00").run("import", town.file("a.csv", OWED_SINCE_2025), "--as", "agreements")
    monkeypatch.setattr(running, "finish_bulk", lambda _: None)
    town.run("import", town.file("d.csv", "agreement,task,schedule\na2,Mow,every 6 months"), "--as", "duties")
    town.run("import", town.file("t.csv", "under,date,to,approved_by\na1,2026-01-15,dev,Pat"), "--as", "transfers")
    town.at("2026-02-03T10:00").run("tick")
    status = town.status()
    assert rows(status["obligations"], "status", under="a2").count("overdue") == 2
    assert rows(status["guarantees"], "releasable", portion="maintenance") == ["20000.00"]
    assert status["notices"] == []


def test_an_undo_is_refused_if_a_reading_came_meanwhile(town, all_are_large, meanwhile):
    town.load("sources: [{id: g2, measures: rain, kind: increment, unit: in, key: another-long-random-secret}]")
    key = {"Authorization": "Bearer another-long-random-secret"}
    meanwhile(lambda: town.web().post("/api/v1/sources/g2/readings", json={"value": 0}, headers=key).raise_for_status())
    assert "has readings" in town.run("undo-import", "2", status=2)


def test_a_storm_during_an_undo_leaves_nothing_owed_or_to_be_mailed(town, mail, all_are_large, meanwhile):
    town.at("2026-01-10T09:00").load(AGREEMENT.replace("a1", "a2").replace("0090001", "0090002"))
    town.run("tick")
    meanwhile(lambda: town.rain("2026-01-10T08:00,0.6"))
    town.run("undo-import", "2")
    town.at("2026-01-10T10:00").run("tick")
    held = town.contents()
    assert [row for name in ("obligation", "notice", "look") for row in held[name] if "a2:" in row] == []
    assert rows(town.status()["notices"], "stage", to=ASSOCIATION, obligation=town.owed("storm", "id")[0])


def test_it_starts_again_if_its_hidden_rows_are_cleared_away(in_slices, monkeypatch):
    """As by a process that reaches the database by another name, and so does not see the lock."""
    tidy = Publication.tidy
    slices = []

    def clear_once(publication):
        slices.append(publication)
        if len(slices) == 2:
            running.delete_hidden_rows(live_town())
        tidy(publication)

    monkeypatch.setattr(Publication, "tidy", clear_once)
    assert "103 added" in in_slices.run("import", "more.yaml")
    assert len(in_slices.status()["facilities"]) == 101


def test_the_trails_newest_number_changes_when_it_comes_to_count(town, all_are_large, monkeypatch):
    """A preview of new rules is used again for as long as that number stays."""
    going_ahead = running._going_ahead
    seen = []

    def newest():
        with live_town().view() as session:
            return audit.newest(session.db)

    @contextmanager
    def overtaken(*given):
        with going_ahead(*given):
            record_event(live_town(), WORK, "Pat")
            seen.append(newest())
            yield

    monkeypatch.setattr(running, "_going_ahead", overtaken)
    town.at("2026-04-10T09:00").load("parties: [{id: new}]")
    assert len(seen) == 1 and newest() > seen[0]


def test_pages_open_between_an_undo_and_its_reconcile(town, staff, all_are_large, monkeypatch):
    moved = AGREEMENT.replace("site: s1", "site: s2").replace("facility: pond", "facility: f2")
    town.load("sites: [{id: s2, gauge: g1, facilities: [{id: f2}]}]" + moved)
    monkeypatch.setattr(running, "finish_bulk", lambda _: None)
    town.run("undo-import", "2")
    for page in ("/agreement?id=a1", "/party?id=hoa", "/obligation?id=a1:inspect:2026-01-01"):
        assert "Inspect the berm" in staff.open(page).text
