"""The Python API. It takes and gives plain data, in the formats of the records file and the report."""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any, Self

from monitor.actions.gauges.readings import find_source, load_readings
from monitor.actions.obligations.reconcile import reconcile
from monitor.actions.operations import home
from monitor.actions.operations.tick import tick_once
from monitor.actions.records.events import record_event
from monitor.actions.records.imports import import_file, import_records
from monitor.actions.town import Town
from monitor.ingest.documents import parse_json, read_document
from monitor.ingest.readings import parse_payload
from monitor.ingest.settings import SettingsFile, home_folder
from monitor.model.errors import BadInput, inside
from monitor.model.fields import as_text
from monitor.model.records.records_file import Records
from monitor.reports.status import obligation_row, report
from monitor.simulation.expect import differences
from monitor.simulation.run import play
from monitor.simulation.scenario import Scenario, parse_scenario

__all__ = ["BadInput", "Home", "open_home", "run_scenario"]

Data = dict[str, Any]
FilePath = str | os.PathLike[str]


class Home:
    """One town's database, files and settings, from `open_home`. Each call is stored whole or not at all."""

    def __init__(self, town: Town, by: str) -> None:
        self._town = town
        self._by = by

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._town.database.close()

    def load_records(self, records: FilePath | Mapping[str, Any], *, dry_run: bool = False) -> Data:
        """Load a records file, or what one would hold. The same again changes nothing."""
        if isinstance(records, str | os.PathLike):
            loaded = import_file(self._town, Path(records), self._by, dry_run)
        else:
            parsed = Records.parse(_as_read(records), self._town.rules.calendar.zone)
            loaded = import_records(self._town, parsed, self._by, dry_run)
        return {
            "added": [{"kind": one.noun, "id": one.id} for one in loaded.changes if one.fields is None],
            "changed": [{"kind": one.noun, "id": one.id, "fields": one.fields} for one in loaded.changes if one.fields],
            "unchanged": loaded.unchanged,
            "warnings": loaded.warnings,
        }

    def add_readings(self, source: str, readings: Iterable[tuple[object, object]]) -> dict[str, int]:
        """Store pairs of a time and a value in the source's unit."""
        with self._town.view() as session:
            gauge = find_source(session, source)
        posted = []
        for index, pair in enumerate(readings):
            if not isinstance(pair, tuple | list) or len(pair) != 2:
                raise BadInput("should be a pair of a time and a value", index)
            with inside(index, "at"):  # A missing time must not pass for now, as it does from a gauge.
                posted.append({"at": as_text(pair[0]), "value": pair[1]})
        parsed = parse_payload(_as_json(posted).encode(), gauge, session.rules.calendar, self._town.clock())
        tally = asdict(load_readings(self._town, gauge, parsed, self._by))
        return {fate: tally[fate] for fate in ("stored", "repeated", "corrected")}

    def record_event(self, event: Mapping[str, Any]) -> Data:
        """Record one event of any type. The answer lists the obligations that it closed, extended or found."""
        recorded = record_event(self._town, _as_read(event), self._by)
        calendar = self._town.rules.calendar
        rows = [obligation_row(obligation, calendar, self._town.clock()) for obligation in recorded.obligations]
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
    path = home_folder(environment) if folder is None else Path(folder).expanduser()
    return Home(home.open_home(SettingsFile(path.absolute(), environment), create), by)


def run_scenario(scenario: FilePath | Mapping[str, Any]) -> Data:
    """Play a scenario on a throw-away database. Gives its `report`, and in `unmet` each `expect` that failed."""
    if not isinstance(scenario, str | os.PathLike):
        return _played(parse_scenario(_as_read(scenario), Path()))
    document = read_document(Path(scenario))
    with document.blamed():
        return _played(parse_scenario(document.data, Path(scenario).parent))


def _played(scenario: Scenario) -> Data:
    played = play(scenario)
    found = played.report()
    played.town.database.close()
    return {"report": dict(found), "unmet": list(differences(scenario.expect, found, scenario.rules.calendar.zone))}


def _as_read(data: object) -> Data:
    """As a file would give it, with every scalar as text, so that the same checks and limits apply."""
    if not isinstance(data, Mapping):
        raise BadInput(f"should be a dictionary, not a {type(data).__name__}")
    read: Data = parse_json(_as_json(dict(data)))
    return read


def _as_json(data: object) -> str:
    try:
        return json.dumps(data, default=_scalar)
    except (TypeError, ValueError, RecursionError) as error:
        raise BadInput(str(error)) from None


def _scalar(value: object) -> str:
    if isinstance(value, Iterable):
        raise TypeError(f"a {type(value).__name__} cannot be read; give a list or a dictionary")
    return as_text(value)
