"""`monitor status`, `monitor token` and `monitor explain`."""

import json
from functools import partial

from monitor.reports import status, status_schema
from monitor.schedules.derive import derive
from monitor.store.database import batches
from tests.office import AGREEMENT, ASSOCIATION, STAFF, rows


def line_with(text, word):
    return next(line.split() for line in text.splitlines() if word in line)


def test_status_reads_as_tables_with_overdue_first(town):
    town.at("2026-04-02T12:00").rain("2026-04-02T11:00,0.5")
    shown = town.run("status")
    assert shown.index("\nOverdue") < shown.index("\nOpen") < shown.index("\nStorms") < shown.index("\nGuarantees")
    assert line_with(shown, "a1:inspect:2026-01-01")[:2] == ["2026-03-31", "overdue"]
    assert "$100,000.00" in line_with(shown, "construction")


def test_the_report_in_pieces_is_the_whole_report(town, monkeypatch):
    town.at("2026-04-02T12:00").rain("2026-04-02T11:00,0.5")
    town.run("tick")
    monkeypatch.setattr(status, "batches", partial(batches, size=2))
    printed = town.run("status", "--json")
    whole = json.loads(printed)
    assert printed == json.dumps(whole, indent=2) + "\n"
    assert len(whole["obligations"]) > 2
    assert list(whole) == [name for name in status_schema.Report.__annotations__ if name != "refused"]


def test_a_long_table_keeps_every_row(town, monkeypatch):
    town.at("2026-04-02T12:00")
    whole = town.run("status", "--all")
    monkeypatch.setattr("monitor.cli.common._ROWS_TO_A_HEADER", 1)
    assert set(town.run("status", "--all").replace("─", "").split()) == set(whole.replace("─", "").split())


def test_running_out_of_memory_is_said_plainly(town, monkeypatch):
    def exhausted(*_):
        raise MemoryError

    monkeypatch.setattr(status, "report_parts", exhausted)
    assert "ran out of memory" in town.run("status", status=3)


def test_closed_obligations_show_only_on_request(town):
    town.record("{type: work, under: a1, duties: [inspect], by: Sam, at: 2026-01-01}")
    assert "a1:inspect" not in town.run("status")
    assert "done" in line_with(town.run("status", "--all"), "a1:inspect")


def test_users_text_is_not_taken_for_markup(town):
    town.load(AGREEMENT.replace("Inspect the berm", "'[/bold] [red]berm'"))
    assert "[/bold] [red]berm" in town.run("status")


def test_token_prints_only_a_token(office):
    assert len(office.run("token", "--role", "Finance").split()) == 1
    assert "did you mean 'staff'?" in office.refuses("token", "--role", "staf")


def test_one_agreement_that_fails_is_reported_and_the_others_go_on(town, monkeypatch):
    town.load(AGREEMENT.replace("id: a1", "id: a2"))
    with monkeypatch.context() as patch:
        broken = lambda history, *more: 1 / 0 if history.record.id == "a1" else derive(history, *more)  # noqa: E731
        patch.setattr("monitor.actions.obligations.issue.derive", broken)
        patch.setattr("monitor.actions.obligations.storms.owed_from", lambda *_: None)  # So both are replayed.
        town.at("2026-01-02T12:00").rain("2026-01-02T11:00,0.5")
        assert town.owed("storm", "under") == ["a2"]
        assert rows(town.status()["problems"], "subject") == ["a1"]
    assert town.at("2026-01-02T12:05").owed("storm", "under") == ["a1", "a2"]
    assert town.status()["problems"] == []


def test_explain_a_storm_gives_its_clause_readings_work_and_notices(town, mail):
    town.at("2026-01-10T12:00").rain("2026-01-10T10:00,0.1", "2026-01-10T11:00,0.25")
    town.rain("2026-01-10T10:00,0.3")
    town.run("tick")
    town.at("2026-01-11T09:00").record("{type: work, under: a1, duties: [storm], by: Sam, at: 2026-01-11T08:00}")
    shown = town.run("explain", "a1:storm")
    assert "Exhibit C.3; maintenance agreement a1" in shown
    assert "within 24 hours of 0.5 in or more of rain" in shown
    assert "Done in time by Sam on January 11, 2026 at 8:00 AM." in shown
    found = json.loads(town.run("explain", "a1:storm", "--json"))
    assert rows(found["readings"], "value", "total", "state") == [
        ("0.100", None, "replaced"),
        ("0.300", "0.300", "counts"),
        ("0.250", "0.550", "counts"),
    ]
    assert rows(found["notices"], "to", "state", stage="triggered") == [(ASSOCIATION, "sent"), (STAFF, "sent")]


def test_explain_a_period_and_a_finding(town):
    visit = "{type: work, under: a1, duties: [inspect], by: Sam, at: 2026-06-20, findings: [{id: f1, text: Mend it}]}"
    town.at("2026-06-21T09:00").record(visit)
    missed = town.run("explain", "a1:inspect:2026-01-01")
    assert "every 3 months, counted from December 31, 2025" in missed
    assert "from January 1, 2026 through March 31, 2026" in missed
    assert "Never done" in missed
    assert "found by Sam on June 20, 2026, and was to be put right by July 20, 2026" in town.run("explain", "a1:f1")


def test_explain_helps_to_find_the_id(town):
    town.at("2026-04-02T09:00")
    assert "a1:inspect:2026-04-01" in town.run("explain", "a1:inspect", status=2)
    assert "unknown obligation" in town.run("explain", "nothing", status=2)
