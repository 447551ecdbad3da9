"""The Python API. It takes and gives plain data, in the formats of the records file and the report."""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from datetime import date
from pathlib import Path
from typing import Any, Self

from monitor.actions.gauges.readings import find_source, load_readings
from monitor.actions.obligations.reconcile import reconcile
from monitor.actions.operations import home
from monitor.actions.operations.tick import tick_once
from monitor.actions.records.events import record_event
from monitor.actions.records.imports import import_file, import_records
from monitor.actions.town import Town, adopt_rules
from monitor.ingest.documents import DEEPEST, parse_json, read_document
from monitor.ingest.readings import parse_payload
from monitor.ingest.settings import SettingsFile, home_folder
from monitor.model.errors import BadInput, inside, quoted
from monitor.model.fields import as_text
from monitor.model.records.records_file import Records
from monitor.reports.status import obligation_row, report
from monitor.simulation.expect import differences
from monitor.simulation.run import play
from monitor.simulation.scenario import Scenario, parse_scenario

__all__ = ["BadInput", "Home", "open_home", "run_scenario"]

Data = dict[str, Any]
FilePath = str | os.PathLike[str]
_BLANKS = ("nan", "NaN", "NaT", "<NA>")
"""How pandas and NumPy print an empty cell."""


class Home:
    """One town's database, files and settings, from `open_home`. Each call is stored whole or not at all."""

    def __init__(self, town: Town, by: str) -> None:
        self._opened = town
        self._by = by

    @property
    def _town(self) -> Town:
        adopt_rules(self._opened)  # The settings may have changed since it was opened.
        return self._opened

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._opened.database.close()

    def load_records(self, records: FilePath | Mapping[str, Any], *, dry_run: bool = False) -> Data:
        """Load a records file, or what one would hold. The same again changes nothing."""
        if isinstance(records, str | os.PathLike):
            loaded = import_file(self._town, _path(records), self._by, dry_run)
        else:
            parsed = Records.parse(_as_read(records), self._town.rules.calendar.zone)
            loaded = import_records(self._town, parsed, self._by, dry_run, "Records from a program")
        return {
            "added": [{"kind": one.noun, "id": one.id} for one in loaded.changes if one.fields is None],
            "changed": [{"kind": one.noun, "id": one.id, "fields": one.fields} for one in loaded.changes if one.fields],
            "unchanged": loaded.unchanged,
            "warnings": loaded.warnings,
        }

    def add_readings(self, source: str, readings: Iterable[tuple[object, object]]) -> dict[str, int]:
        """Store pairs of a time and a value in the source's unit."""
        with self._town.view() as session, inside("source"):
            gauge = find_source(session, as_text(source))
        posted = []
        for index, pair in enumerate(readings if isinstance(readings, Iterable) else [readings]):
            if not isinstance(pair, tuple | list) or len(pair) != 2:
                raise BadInput("should be a pair of a time and a value", index)
            at, value = map(_plain, pair)
            if not at:  # It must not pass for now, as it does from a gauge.
                raise BadInput("is required", index, "at")
            posted.append({"at": at, "value": value})
        parsed = parse_payload(json.dumps(posted).encode(), gauge, session.rules.calendar, self._town.clock())
        tally = asdict(load_readings(self._town, gauge, parsed, self._by))
        return {fate: tally[fate] for fate in ("stored", "repeated", "corrected")}

    def record_event(self, event: Mapping[str, Any]) -> Data:
        """Record one event of any type. The answer lists the obligations that it closed, extended or found."""
        recorded = record_event(self._town, _as_read(event), self._by)
        calendar = self._opened.rules.calendar
        rows = [obligation_row(obligation, calendar, self._opened.clock()) for obligation in recorded.obligations]
        return {"id": recorded.id, "is_new": recorded.is_new, "obligations": rows}

    def tick(self) -> dict[str, int]:
        """Poll the stations that are due, bring obligations up to date and send what is due, once."""
        tally = tick_once(self._town)
        return {state: tally[state] for state in ("sent", "retrying", "failed")}

    def report(self) -> Data:
        """What `monitor status --json` prints. It sends nothing."""
        reconcile(self._town)
        with self._town.view() as session:
            return dict(report(session))


def open_home(
    folder: FilePath | None = None,
    *,
    create: bool = False,
    by: str = "a Python program",
    environment: Mapping[str, str] = os.environ,
) -> Home:
    """Open the home in `folder`, or else in MONITOR_HOME. `create` makes or upgrades it, as `monitor init` does."""
    with inside("by"):
        by = as_text(by)
    path = home_folder(environment) if folder is None else _path(folder)
    settings = SettingsFile(path.absolute(), environment)
    town = home.open_home(settings, create)
    if create:
        settings.write_example()
    return Home(town, by)


def run_scenario(scenario: FilePath | Mapping[str, Any]) -> Data:
    """Play a scenario on a throw-away database. Gives its `report`, and in `unmet` each `expect` that failed."""
    if not isinstance(scenario, str | os.PathLike):
        return _played(parse_scenario(_as_read(scenario), Path()))
    path = _path(scenario)
    document = read_document(path)
    with document.blamed():
        return _played(parse_scenario(document.data, path.parent))


def _played(scenario: Scenario) -> Data:
    played = play(scenario)
    found = played.report()
    played.town.database.close()
    return {"report": dict(found), "unmet": list(differences(scenario.expect, found, scenario.rules.calendar.zone))}


def _path(given: FilePath) -> Path:
    if not isinstance(given, str | os.PathLike):
        raise BadInput(f"should be a path, not {quoted(given)}")
    return Path(given).expanduser()


def _as_read(data: object) -> Data:
    """As a file would give it, with every scalar as text, so that the same checks and limits apply."""
    if not isinstance(data, Mapping):
        raise BadInput(f"should be a dictionary, not a {type(data).__name__}")
    read: Data = parse_json(json.dumps(_plain(data)))
    return read


def _plain(value: object, depth: int = 0) -> object:
    if depth > DEEPEST:
        raise BadInput(f"is nested deeper than the limit of {DEEPEST} levels")
    if value is None or isinstance(value, str | bool):
        return value
    if isinstance(value, Mapping):
        return {str(key): _plain(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item, depth + 1) for item in value]
    if isinstance(value, Iterable):
        raise BadInput(f"a {type(value).__name__} cannot be read; give a list or a dictionary")
    if isinstance(value, float) and value.is_integer():  # pandas makes 713.0 of an id in a column with a blank.
        return int(value)
    text = value.isoformat() if isinstance(value, date) else str(value)
    return None if text in _BLANKS else text
