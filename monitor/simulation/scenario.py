"""A scenario: a records file, with a span of time and the inputs that arrive during it."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from monitor.ingest.files.layout import TableOptions
from monitor.ingest.files.read import Table
from monitor.ingest.files.table import LARGEST_MB, read_table
from monitor.ingest.packs import rules_of
from monitor.ingest.radar import grib
from monitor.ingest.readings import WrittenTime
from monitor.ingest.text import read_bytes
from monitor.model.errors import BadInput, inside, unknown
from monitor.model.fields import Id, Many, Moment, Text, as_text, as_word
from monitor.model.gauges.rain import Reading
from monitor.model.gauges.sources import Source
from monitor.model.records.records_file import Records
from monitor.model.settings import Rules, Settings
from monitor.model.times import in_sequence, parse_when, parse_zone
from monitor.simulation.expect import Expectations, read_expectations
from monitor.simulation.forecasts import SiteForecast, WrittenForecast, read_forecasts


class Feed(TableOptions):
    source: Id
    values: tuple[tuple[WrittenTime, Text], ...] = ()
    file: Text | None = None
    received: Moment | None = None


class ScenarioFile(Records):
    settings: Settings = Settings()
    start: Moment
    end: Moment
    readings: Many[Feed] = ()
    radar: Many[Text] = ()
    forecasts: Many[WrittenForecast] = ()
    outages: tuple[tuple[Moment, Moment], ...] = ()
    expect: dict[str, Many[dict[str, Text]]] = {}  # noqa: RUF012  pydantic copies it.


class Arrival(NamedTuple):
    """An event as it was written, some readings from one source, radar files, or a forecast."""

    at: datetime
    event: Any = None
    source: Source | None = None
    readings: tuple[Reading, ...] = ()
    radar: tuple[grib.RadarFile, ...] = ()
    file: tuple[str, Table] | None = None
    """The name and the contents of the one that the readings are from."""
    forecast: SiteForecast | None = None


@dataclass(frozen=True)
class Scenario:
    rules: Rules
    records: Records
    start: datetime
    end: datetime
    outages: list[tuple[datetime, datetime]]
    arrivals: list[Arrival]
    expect: Expectations


def parse_scenario(data: dict[str, Any], folder: Path) -> Scenario:
    """`folder` is where the paths in it start. Nothing is taken from the home or the environment."""
    with inside("settings"):
        rules = rules_of(Settings.parse(_field(data, "settings") or {}), folder)
    calendar = rules.calendar
    file = ScenarioFile.parse(data, calendar.zone)
    start = calendar.start(file.start)
    end = calendar.start(file.end)
    if end < start:
        raise BadInput("is before 'start'", "end")
    outages = [(calendar.start(first), calendar.start(last)) for first, last in file.outages]
    for index, (first, last) in enumerate(outages):
        if last <= first:
            raise BadInput("should end after it begins", "outages", index)
    arrivals = []
    for index, feed in enumerate(file.readings):
        with inside("readings", index):
            arrivals += _readings(feed, file, rules, folder)
    arrivals += [
        Arrival(one.forecast.issued, forecast=one) for one in read_forecasts(file.forecasts, file.sites, calendar)
    ]
    if file.radar:
        arrivals.append(Arrival(end, radar=tuple(_radar(file, rules, folder))))
    gauge = rules.settings.default_gauge
    gauges = [source.id for source in file.sources if source.measures == "rain"]
    if gauge and gauge not in gauges:
        raise BadInput(unknown("rain gauge", gauge, gauges), "settings", "default_gauge")
    for index, event in enumerate(file.events):
        with inside("events", index):
            arrivals.append(Arrival(_arrival_of(event, rules), event))
    with inside("expect"):
        expect = read_expectations(file.expect)
    arrivals.sort(key=lambda arrival: arrival.at)
    return Scenario(rules, file.model_copy(update={"events": ()}), start, end, sorted(outages), arrivals, expect)


def event_name(event: dict[str, Any]) -> str | None:
    event_id = _field(event, "id")
    return event_id if isinstance(event_id, str) else None


def _field(fields: dict[str, Any], name: str) -> Any:
    return next((value for key, value in fields.items() if as_word(key) == name), None)


def _arrival_of(event: object, rules: Rules) -> datetime:
    """All else about an event is judged when it arrives."""
    if not isinstance(event, dict):
        raise BadInput("an event should be a set of fields, such as {type: work, ...}")
    if not _field(event, "at"):
        raise BadInput("is required", "at")
    times = []
    for name in ("at", "recorded"):
        with inside(name):
            given = _field(event, name)
            if given:
                times.append(rules.calendar.start(parse_when(as_text(given), rules.calendar.zone)))
    return times[-1]


def _radar(file: ScenarioFile, rules: Rules, folder: Path) -> Iterator[grib.RadarFile]:
    for index, name in enumerate(file.radar):
        with inside("radar", index):
            hour = grib.read_radar(read_bytes(folder / name, grib.LARGEST_MB))
            rules.calendar.not_in_future(hour.at, rules.calendar.start(file.end))
        yield hour


def _readings(feed: Feed, file: ScenarioFile, rules: Rules, folder: Path) -> list[Arrival]:
    calendar = rules.calendar
    sources = {source.id: source for source in file.sources}
    source = sources.get(feed.source)
    if not source:
        raise BadInput(unknown("source", feed.source, sources), "source")
    if feed.file and feed.values:
        raise BadInput("give 'values' or 'file', not both")
    received = calendar.start(feed.received) if feed.received else None
    if feed.file:
        arrives = received or calendar.start(file.end)
        with inside("file"):
            path = folder / feed.file
            table = read_table(path, read_bytes(path, LARGEST_MB), source, feed, calendar, arrives)
        return [Arrival(arrives, None, source, (), file=(path.name, table))]
    zone = parse_zone(feed.timezone) if feed.timezone else calendar.zone
    arrivals = []
    for index, at in enumerate(in_sequence([source.timed(when) for when, _ in feed.values], zone)):
        with inside("values", index):
            reading = Reading(at, source.value_of(feed.values[index][1], feed.unit))
        arrivals.append(Arrival(received or at, None, source, (reading,)))
    return arrivals
