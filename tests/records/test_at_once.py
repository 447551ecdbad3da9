"""A large import is seen whole or not at all, while others go on writing."""

import pytest

from monitor.actions.records.at_once import running
from monitor.actions.records.edits import save_edits
from monitor.actions.records.events import record_event
from monitor.cli.common import live_town
from monitor.model.records.parties import Party
from monitor.store.publishing import Publication
from tests.office import rows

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
