"""The Python API, as a program uses it."""

import json
import re
from datetime import date, datetime
from decimal import Decimal

import pandas as pd
import pytest

import monitor
from tests.office import ASSOCIATION, STAFF, rows
from tests.servers import ROOT

PAGE = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
SCENARIO = ROOT / "config" / "scenario.example.yaml"


@pytest.fixture
def home(town):
    town.at("2026-06-01T12:00")
    return monitor.open_home(by="the tablet sync")


def test_the_example_prints_what_its_page_says(terminal, capsys):
    example, printed = re.search(r"```python\n(.*?)```.*?```text\n(.*?)```", PAGE, re.DOTALL).groups()
    terminal.at("2026-12-01T09:00")
    exec(example, {})
    assert capsys.readouterr().out == printed


def test_the_page_describes_all_that_is_offered():
    offered = [*monitor.__all__, *(name for name in vars(monitor.Home) if not name.startswith("_"))]
    assert [name for name in offered if not re.search(rf"`(\w+\.)?{name}\b", PAGE)] == []


def test_a_storm_is_mailed_and_its_inspection_closes_it(mail, town, home):
    storm = [(datetime(2026, 6, 1, 9, minute), 0.05) for minute in range(0, 50, 5)]
    assert home.add_readings("g1", storm) == {"stored": 10, "repeated": 0, "corrected": 0}
    assert home.add_readings("g1", [("June 1, 2026 9:00 AM", Decimal("0.05"))])["repeated"] == 1
    assert home.report() == town.status() and not mail.mails
    assert home.tick()["sent"] == len(mail.mails) and mail.to(STAFF) and mail.to(ASSOCIATION)
    assert home.tick() == {"sent": 0, "retrying": 0, "failed": 0}

    work = {"type": "work", "under": "a1", "duties": ["storm"], "at": date(2026, 6, 1), "by": "Ina Spector"}
    recorded = home.record_event(work)
    assert rows(recorded["obligations"], "due", "status") == [("2026-06-02T09:45:00-05:00", "done")]
    assert home.record_event(work) == recorded | {"is_new": False}
    assert "the tablet sync" in town.run("explain", recorded["obligations"][0]["id"])


def test_records_load_from_a_file_or_a_dictionary(town, home):
    sites = {"sites": [{"id": "007", "name": "Bond Pond", "parcels": [713]}]}
    before = town.contents()["record"]
    assert home.load_records(sites, dry_run=True)["added"] == [{"kind": "site", "id": "007"}]
    assert town.contents()["record"] == before
    home.load_records(sites)
    assert home.load_records(town.file("sites.json", json.dumps(sites)))["unchanged"] == 1
    changed = home.load_records({"sites": [{"id": "007", "name": "Bond Basin", "parcels": [713]}]})["changed"]
    assert changed == [{"kind": "site", "id": "007", "fields": ["name"]}]


@pytest.mark.parametrize(
    ("method", "arguments", "cause"),
    [
        ("add_readings", ["g2", []], "unknown source 'g2'"),
        ("add_readings", ["g1", [("2026-06-01T09:00", 0.1), ("2026-06-01T09:05", float("nan"))]], r"\[1\].value"),
        ("add_readings", ["g1", [("2026-06-01T09:00", 0.1), ("2027-06-01T09:00", 0.1)]], "is in the future"),
        ("add_readings", ["g1", [(None, 0.1)]], r"\[0\].at"),
        ("add_readings", ["g1", [(pd.NaT, 0.1)]], r"\[0\].at"),
        ("add_readings", ["g1", [0.1]], "should be a pair"),
        ("add_readings", ["g1", None], "should be a pair"),
        ("add_readings", [["g1"], []], "source: should be a single piece"),
        (
            "record_event",
            [{"type": "work", "under": "a1", "duties": "storm", "at": "2026-06-01", "by": pd.NA}],
            "by: is required",
        ),
        ("record_event", [{"type": "wrok"}], "did you mean 'work'"),
        ("record_event", [[{"type": "work"}]], "should be a dictionary"),
        ("record_event", [{"type": "work", "duties": {"storm"}}], "a set cannot be read"),
        ("load_records", [{"sites": [{"id": "s2"}, {"id": "s3", "gauge": "none"}]}], r"sites\[1\].gauge"),
        ("load_records", ["missing.yaml"], "missing.yaml"),
    ],
)
@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_bad_input_names_its_cause_and_stores_nothing(town, home, method, arguments, cause):
    home.report()
    before = town.contents()
    with pytest.raises(monitor.BadInput, match=cause):
        getattr(home, method)(*arguments)
    assert town.contents() == before


def test_a_data_frames_blanks_are_left_out_and_its_whole_numbers_stay_whole(home):
    frame = pd.DataFrame({"id": [713.0, 714.0], "name": ["North", float("nan")], "type": [pd.NA, pd.NaT]})
    home.load_records({"sites": [{"id": "s2", "facilities": frame.to_dict("records")}]})
    assert rows(home.report()["facilities"], "id", "name", "type", site="s2") == [
        ("713", "North", None),
        ("714", None, None),
    ]


def test_an_open_home_follows_a_change_of_its_settings(town, home):
    duty = {"id": "look", "schedule": {"rain": ">= 0.5 in", "within": "1 business day"}}
    home.load_records(
        {"agreements": [{"id": "a2", "site": "s1", "party": "hoa", "effective": "2026-01-01", "duties": [duty]}]}
    )
    home.add_readings("g1", [(pd.Timestamp("2026-06-01 10:00"), 0.5)])
    assert rows(home.report()["obligations"], "due", under="a2") == ["2026-06-02"]
    (town.home / "monitor.toml").write_text('closed_days = ["2026-06-02"]')
    assert rows(home.report()["obligations"], "due", under="a2") == ["2026-06-03"]


def test_a_mistyped_folder_is_not_made_into_a_home(terminal):
    with pytest.raises(monitor.BadInput, match="there is no database in"):
        monitor.open_home("hmoe")
    assert not (terminal.folder / "hmoe").exists()


def test_the_environment_can_be_kept_from_a_home(terminal):
    terminal.set(database_url="postgresql://127.0.0.1:1/live")
    with monitor.open_home("trial", create=True, environment={}) as trial:
        assert trial.report()["obligations"] == []
    assert {"monitor.db", "monitor.toml"} <= {path.name for path in (terminal.folder / "trial").iterdir()}


def test_a_scenario_gives_the_commands_report_and_says_what_is_unmet(terminal):
    played = monitor.run_scenario(SCENARIO)
    assert played["unmet"] == []
    assert played["report"]["obligations"] == json.loads(terminal.run("simulate", SCENARIO, "--json"))["obligations"]
    empty = {"start": date(2026, 1, 1), "end": date(2026, 1, 2), "expect": {"obligations": [{"duty": "mow"}]}}
    (unmet,) = monitor.run_scenario(empty)["unmet"]
    assert "mow" in unmet
    assert not terminal.home.exists()
