"""Stored answers that no longer follow from the facts are found and put right, with no mail about the past."""

import json
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import pytest

from monitor.actions.obligations import drift
from monitor.actions.obligations.reconcile import reconcile
from monitor.actions.operations import rebuild
from monitor.actions.operations.doctor import examine
from monitor.actions.operations.home import open_home
from monitor.cli.common import home_settings, live_town
from monitor.store import tables
from monitor.store.database import Database
from monitor.store.money import releasable
from monitor.store.obligations import obligations
from tests.office import AGREEMENT, ASSOCIATION, DIRECTOR, FINANCE, KEY, STAFF, rows
from tests.operations.test_stored_homes import put_in_place

TWO_DEBTS = Path(__file__).with_name("two-debts-0.1.0.zip")
"""A backup that release 0.1.0 made on April 20, 2026, with all its mail sent. It is never made again.

The developer posted both guarantees. That release rightly withheld $2,000 of `stays` for a case against the
developer, and wrongly $1,200 of `rises` for a case against the association.
"""


def spoil(*statements):
    with live_town().database.write() as db:
        for statement in statements:
            db.execute(statement)
        db.commit()


def drift_found(town, status):
    findings = json.loads(town.run("doctor", "--json", status=status))
    return rows(findings, "state", part="Stored answers")


def test_the_doctor_finds_drift_and_a_rebuild_puts_it_right_quietly(town, mail):
    town.at("2026-04-20T09:00").record("{type: as_built, under: a1, engineer: Pat, license: E-1, at: 2026-04-01}")
    town.rain("2026-04-02T10:00,0.8")
    right = town.status()["obligations"]
    lost = tables.obligation.c.deadline < live_town().clock()
    spoil(  # As a release with wrong rules would have left it.
        tables.notice.delete(),
        tables.obligation.delete().where(lost),
        tables.releasable.update().values(construction=0, rose_at=None),
        tables.search.delete(),
    )
    town.run("tick")
    assert drift_found(town, 1) == ["failed"]

    before = town.contents()
    said = town.run("rebuild", "--dry-run")
    assert town.contents() == before
    assert all(part in said for part in ("a1:inspect:2026-01-01", "a1:storm:", "$100,000.00", "Search entries"))

    assert "a1:inspect:2026-01-01" in town.run("rebuild")
    assert town.status()["obligations"] == right
    assert "Nothing differs" in town.run("rebuild")
    assert "guarantee b1" in town.user(DIRECTOR).open("/audit").text
    town.at("2026-04-21T09:00").run("tick")
    assert drift_found(town, 0) == ["ok"]
    assert not mail.mails

    town.at("2026-04-27T09:00").run("tick")
    assert [one["Subject"].partition(":")[0] for one in mail.to(ASSOCIATION)] == ["Still overdue"]


def lose_what_is_overdue(town):
    """Under two agreements."""
    town.load(AGREEMENT.replace("a1", "a2").replace("0090001", "0090002"))
    town.at("2026-04-20T09:00").status()
    spoil(tables.notice.delete(), tables.obligation.delete().where(tables.obligation.c.deadline < live_town().clock()))


def test_a_rebuild_that_is_cut_short_goes_on_from_where_it_was(town, mail, monkeypatch):
    lose_what_is_overdue(town)
    monkeypatch.setattr(rebuild, "SLICE_SECONDS", 0)
    monkeypatch.setattr(drift, "STAGES", [stage._replace(at_once=1) for stage in drift.STAGES])
    spoil(tables.meta.update().where(tables.meta.c.name == "rebuilt by").values(value="an earlier release"))
    served = open_home(home_settings(), as_stored=True)

    def overdue():
        with served.view() as session:
            return [one.under for one in obligations.overdue(session.db, session.now)]

    rebuild.rebuild_if_upgraded(served, stopping=lambda: bool(overdue()))
    assert overdue() == ["a1"]
    assert [one.state for one in examine(home_settings()) if one.part == "Stored answers"] == ["warning"]
    town.run("tick")
    assert overdue() == ["a1", "a2"]
    assert not mail.mails
    put_right = [line for line in town.user(DIRECTOR).open("/audit").column(-1) if "Put right" in line]
    assert [line.count(":inspect:") for line in put_right] == [1, 1]


def test_a_long_source_is_rebuilt_over_several_slices_and_its_old_storm_is_not_mailed(town, mail, monkeypatch):
    town.at("2026-04-20T09:00").rain(*(f"2026-03-{day:02}T10:00,{0.8 if day == 25 else 0.01}" for day in range(1, 29)))
    right = town.status()["obligations"]
    storm = tables.obligation.c.duty == "storm"
    spoil(
        tables.notice.delete(), tables.obligation.delete().where(storm), tables.trigger.delete(), tables.rain.delete()
    )
    monkeypatch.setattr(rebuild, "SLICE_SECONDS", 0)
    monkeypatch.setattr("monitor.actions.gauges.windows.WINDOW", 6)
    between = []
    monkeypatch.setattr(rebuild, "_let_urgent_work_by", lambda served, _: between.append(reconcile(served)))
    assert "a1:storm:" in town.run("rebuild")
    town.run("tick")
    assert len(between) > 7 and not any(between)
    assert town.status()["obligations"] == right
    assert not mail.mails


def test_a_storm_that_waits_when_a_rebuild_begins_is_mailed_and_is_no_drift(town, mail):
    lose_what_is_overdue(town)
    reading = {"at": "2026-04-20T08:00", "value": 0.8}
    town.web().post("/api/v1/sources/g1/readings", json=reading, headers={"Authorization": f"Bearer {KEY}"})
    assert ":storm:" not in town.run("rebuild")
    town.run("tick")
    assert rows(town.status()["notices"], "under", "stage", to=ASSOCIATION, duty="storm") == [
        ("a1", "triggered"),
        ("a2", "triggered"),
    ]


def test_what_fell_due_while_nothing_ran_is_no_drift_and_is_mailed(town, mail):
    town.run("tick")
    assert "Nothing differs" in town.at("2026-07-02T09:00").run("rebuild")
    town.run("tick")
    told = rows(town.status()["notices"], "due", to=STAFF, stage="overdue")
    assert told == ["2026-03-31", "2026-06-30"]


@pytest.mark.thorough
@pytest.mark.parametrize("way", ["init", "restore"])
def test_an_earlier_releases_home_gets_the_new_figures_and_no_mail(database_url, terminal, mail, way):
    town = terminal.at("2026-04-21T09:00")
    town.set(database_url=database_url)
    unpacked = town.folder / "unpacked"
    with ZipFile(TWO_DEBTS) as archive:
        archive.extractall(unpacked)
    with closing(Database.in_file(unpacked / "database.sqlite")) as old:
        with old.read() as db:
            assert releasable.totals(db)[1] == 26_800_00
        if way == "init":
            put_in_place(unpacked, old, town.home, database_url)
    town.run(way, *[TWO_DEBTS] * (way == "restore"))
    town.run("resume")
    town.run("tick")

    assert rows(town.status()["guarantees"], "id", "releasable") == [("stays", "18000.00"), ("rises", "10000.00")]
    assert not mail.mails
    assert "Nothing differs" in town.run("rebuild", "--dry-run")
    assert "$28,000.00 releasable" in town.user(FINANCE).open("/").text

    town.at("2026-04-22T09:00").record("{type: payment, under: a1, portion: maintenance, amount: 500, at: 2026-04-22}")
    town.run("tick")
    assert rows(town.status()["notices"], "guarantee", stage="releasable")[2:] == ["stays"]
