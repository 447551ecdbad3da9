"""`monitor init` and `monitor import`."""

import json

from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from monitor.cli.common import live_town
from monitor.store import schema, tables
from monitor.store.database import Database
from monitor.store.gauges import rain, triggers
from tests.office import AGREEMENT, ASSOCIATION, GUARANTEE, KEY, PEOPLE, rows
from tests.servers import ROOT

VISIT = "{id: v1, type: work, under: a1, duties: [inspect], by: Sam Sample, at: 2026-03-20}"


def test_init_is_safe_to_repeat_and_keeps_the_settings(town):
    (town.home / "monitor.toml").write_text('office = "Exampleton"\n')
    before = town.contents()
    assert "Lake Mills" in town.run("init")
    assert town.contents() == before
    assert (town.home / "monitor.toml").read_text() == 'office = "Exampleton"\n'


def test_a_command_before_init_says_what_to_do(terminal):
    assert "run 'monitor init'" in terminal.run("status", status=2)
    assert not terminal.home.exists()


def test_the_migrations_build_exactly_the_tables(office):
    with live_town().database.engine.connect() as db:
        assert compare_metadata(MigrationContext.configure(db), tables.meta.metadata) == []
        assert db.exec_driver_sql("SELECT version_num FROM alembic_version").scalar() == schema.revisions()[-1]


def test_an_upgrade_keeps_the_rain_and_the_keys_of_its_triggers(database_url, terminal):
    terminal.home.mkdir()
    terminal.set(database_url=database_url)
    earlier = Database(database_url or f"sqlite:///{terminal.home}/monitor.db")
    with earlier.engine.connect() as db:
        command.upgrade(schema.alembic_config(db), "0002")
        db.exec_driver_sql("INSERT INTO rain VALUES ('g', 1, 5, TRUE), ('g', 2, 9, FALSE)")
        db.exec_driver_sql("INSERT INTO watch VALUES ('g', 3, 4, 'a1')")
        db.exec_driver_sql("INSERT INTO rain_trigger VALUES ('g', 3, 4, 'first', 1, 1, 5, 1, 1, FALSE)")
        db.commit()
    earlier.close()
    terminal.run("init")
    with live_town().view() as (db, _, _):
        (rule,) = triggers.rules_on(db, ["g"])
        assert [(wet.depth, wet.fault) for wet in rain.since(db, "g")] == [(5, None), (9, "spike")]
        assert (triggers.watchers(db, rule), triggers.of_rule(db, rule)[0].key) == (["a1"], "first")


def test_a_database_from_a_newer_release_is_left_alone(office):
    with live_town().change() as session:
        session.db.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    assert "newer release" in office.run("init", status=2)


def test_the_example_records_load(office):
    office.run("import", ROOT / "config" / "records.example.yaml")
    assert rows(office.status()["guarantees"], "releasable") == ["100000.00", "20000.00"]


def test_the_same_file_again_changes_nothing(town):
    town.at("2026-03-21T09:00").record(VISIT)
    before = town.contents()
    assert town.load(f"{PEOPLE}{AGREEMENT}{GUARANTEE}events: [{VISIT}]").startswith("0 added, 0 changed")
    assert town.contents() == before


def test_a_dry_run_shows_changes_and_mail_and_stores_nothing(office):
    before = office.at("2026-05-01T09:00").contents()
    shown = office.load(PEOPLE + AGREEMENT + "    track_from: 2026-01-01", "--dry-run")
    assert "a1:inspect:2026-01-01" in shown
    assert "overdue" in shown.partition(ASSOCIATION)[2].splitlines()[0]
    assert office.contents() == before


def test_one_bad_event_keeps_the_whole_file_out(office):
    bad = "events: [{type: work, under: a1, duties: [inspekt], by: Sam, at: 2026-01-01}]"
    error = office.refuses("import", office.file("all.yaml", PEOPLE + AGREEMENT + bad))
    assert "all.yaml, line" in error
    assert "events[0].duties[0]: unknown duty 'inspekt'; did you mean 'inspect'?" in error


def test_an_old_agreement_brings_no_backlog_and_mails_nobody(office):
    shown = office.at("2026-01-10T09:00").load(PEOPLE + AGREEMENT.replace("2025-12-31", "2009-03-31"))
    assert "Nobody will be mailed" in shown
    assert office.owed("inspect") == [("2026-03-31", "open")]


def test_ids_and_numbers_stay_as_typed(office):
    office.load("sites: [{id: 007, facilities: [{id: 1.10, name: no}]}]")
    assert rows(office.status()["facilities"], "site", "id", "name") == [("007", "1.10", "no")]


def test_json_and_other_spellings_give_the_same_result(town):
    before = town.contents()
    duty = {"ID": "inspect", "Task": "Inspect the berm", "facility": "pond", "clause": "Exhibit C.2"}
    storm = {"id": "storm", "task": "Check the outlet", "facility": "pond", "clause": "Exhibit C.3"}
    duties = [duty | {"schedule": {"Every": "3 Months"}}, storm | {"schedule": {"rain": ">=0.50 inches"}}]
    agreement = {"id": "a1", "site": "s1", "party": "hoa", "document": "0090001", "effective": "Dec 31, 2025"}
    text = json.dumps({"Agreements": [agreement | {"duties": duties}]})
    assert "1 unchanged" in town.run("import", town.file("records.json", text.encode("utf-16")))
    assert town.contents() == before


def test_a_fact_keeps_when_it_happened_when_it_was_recorded_and_by_whom(town):
    town.at("2026-03-25T14:00").record(VISIT)
    (event,) = json.loads(town.run("explain", "a1:inspect:2026-01", "--json"))["events"]
    assert (event["at"], event["recorded"]) == ("2026-03-20", "2026-03-25T14:00:00-05:00")
    assert "command line" in event["recorded_by"]


def test_an_event_id_cannot_be_given_other_content(town):
    town.at("2026-03-25T14:00").record(VISIT)
    assert "already recorded with other content" in town.refuses_event(VISIT.replace("03-20", "03-21"))


def test_a_changed_agreement_is_a_new_version_and_leaves_what_is_closed(town):
    town.at("2026-03-21T09:00").record(VISIT)
    shown = town.at("2026-04-10T09:00").load(AGREEMENT.replace("3 months", "1 month").replace("the berm", "it all"))
    assert "1 changed" in shown
    assert town.at("2026-05-02T09:00").owed("inspect", "due", "status", "task") == [
        ("2026-03-31", "done", "Inspect the berm"),
        ("2026-04-30", "overdue", "Inspect it all"),
        ("2026-05-31", "open", "Inspect it all"),
    ]
    assert "1 of 2" in town.run("explain", "a1:inspect:2026-01")


def test_a_back_dated_amendment_leaves_what_is_closed_too(town):
    town.at("2026-03-21T09:00").record(VISIT)
    town.at("2026-08-10T09:00").load(AGREEMENT.replace("3 months", "1 year") + "    amended: 2026-01-01")
    assert ("2026-03-31", "done") in town.owed("inspect")
    assert "overdue" not in town.owed("inspect", "status")


def test_a_removed_duty_keeps_what_was_already_overdue(town):
    town.at("2026-05-01T09:00").load(AGREEMENT.replace("id: inspect,", "id: other,"))
    assert town.owed("inspect") == [("2026-03-31", "overdue"), ("2026-06-30", "withdrawn")]


def test_keys_and_tokens_are_stored_only_as_hashes(town):
    token = town.run("token", "--role", "staff").strip()
    stored = repr(town.contents())
    assert KEY not in stored
    assert token not in stored


def test_gaps_that_would_keep_a_duty_silent_are_pointed_out(office):
    shown = office.load("parties: [{id: hoa}]\nsites: [{id: s1, facilities: [{id: pond}]}]" + AGREEMENT)
    assert "has no gauge" in shown
    assert "hoa has no email address" in shown
