"""Readings as JSON, which is how they come by HTTP and MQTT."""

import re
from contextlib import suppress
from datetime import datetime
from typing import Annotated

from pydantic import WithJsonSchema

from monitor.ingest.documents import parse_json
from monitor.ingest.text import MB
from monitor.model.calendar import Calendar
from monitor.model.errors import inside, quoted
from monitor.model.fields import Id, Text, Value, as_text, written
from monitor.model.gauges.rain import DatedReading, Reading
from monitor.model.gauges.sources import Source
from monitor.model.times import When, in_sequence, in_utc, parse_written

LARGEST_BODY = MB
TOO_LARGE = "the message is larger than the limit of 1 MB; send fewer readings at a time"
_USUAL = re.compile(
    rb'{ ?"at": ?(?:"([0-9][-+0-9:.TZ ]{8,38}[0-9Z])"|([1-9][0-9]{8,9})), ?'
    rb'"value": ?(-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?) ?}'
)
"""The commonest spelling, which is matched in a tenth of the time that parsing takes."""


def parse_time(text: str) -> When:
    if re.fullmatch(r"\d{13}", text):
        raise ValueError(f"{quoted(text)} looks like milliseconds; send epoch seconds or ISO 8601")
    return parse_written(text)


WrittenTime = Annotated[When, written(parse_time, "2026-06-01T14:30:00-05:00")]


def _number_or_text(*examples: object) -> WithJsonSchema:
    return WithJsonSchema({"type": ["number", "string"], "examples": list(examples)})


class Posted(Value):
    """One reading, in the source's unit."""

    value: Annotated[Text, _number_or_text(0.2)]
    at: Annotated[WrittenTime, _number_or_text("2026-06-01T14:30:00-05:00", 1780342200)] | None = None
    id: Id | None = None


def counted_at(when: When, instant: datetime, source: Source, calendar: Calendar) -> datetime:
    """`instant` is the start of `when`. Today's date is not in the future, though its rain may count later."""
    return instant if isinstance(when, datetime) else in_utc(source.timed(when), calendar.zone)


def kind_of_reading(when: When | None) -> type[Reading]:
    return Reading if not when or isinstance(when, datetime) else DatedReading


def parse_payload(payload: bytes, source: Source, calendar: Calendar, now: datetime) -> list[Reading]:
    usual = _usual(payload)
    if usual:  # A burst is made of these.
        try:
            when = parse_written(usual[0])
            if isinstance(when, datetime):
                return [Reading(calendar.not_in_future(in_utc(when, calendar.zone), now), source.value_of(usual[1]))]
        except ValueError:
            pass  # Whatever is wrong with it, the long way says.
    data = parse_json(payload)
    places = [(index,) for index in range(len(data))] if isinstance(data, list) else [()]
    posted = []
    for place, item in zip(places, data if isinstance(data, list) else [data], strict=True):
        with inside(*place):
            posted.append(Posted.parse(item))
    instants = iter(in_sequence([one.at for one in posted if one.at], calendar.zone))
    readings = []
    for place, one in zip(places, posted, strict=True):
        with inside(*place, "at"):
            at = counted_at(one.at, calendar.not_in_future(next(instants), now), source, calendar) if one.at else None
        with inside(*place, "value"):
            readings.append(kind_of_reading(one.at)(at, source.value_of(one.value), one.id))
    return readings


def _usual(payload: bytes) -> tuple[str, str] | None:
    """The time and value of a message that has just those two."""
    found = _USUAL.fullmatch(payload)
    if found:
        return (found[1] or found[2]).decode(), found[3].decode()
    data = parse_json(payload) if payload.startswith(b"{") else None
    if isinstance(data, dict) and data.keys() == {"at", "value"}:
        with suppress(ValueError):
            return as_text(data["at"]), as_text(data["value"])
    return None
