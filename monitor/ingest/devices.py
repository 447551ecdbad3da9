"""The one way in which every device's message is read: match it, find its value, find its time."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, tzinfo
from decimal import Decimal
from typing import Any
from urllib.parse import parse_qsl, unquote

from monitor.ingest.documents import parse_json
from monitor.ingest.readings import parse_payload, parse_time
from monitor.model.calendar import Calendar
from monitor.model.errors import BadInput, inside, quoted
from monitor.model.fields import as_text
from monitor.model.gauges.devices import Device
from monitor.model.gauges.messages import NotStored
from monitor.model.gauges.rain import Reading
from monitor.model.gauges.sources import Source
from monitor.model.times import in_utc, parse_zone

MAX_FIELDS = 500
_MISSING = re.compile(r"|unavailable|unknown|nan|none|null|n/a|-+|-9999(\.0+)?", re.IGNORECASE)
_NUMBER = re.compile(r"-?[0-9]{1,30}(\.[0-9]{1,30})?")
_AFTER_KEY = re.compile(r"[/&]|(?=stationtype=|PASSKEY=|MAC=)")
_SECRET = re.compile(
    r"""((?:pass\w{0,9}|key|token|secret|authorization)\\?["']?\s?[=:]\s?)("(?:[^"\\]|\\.)*"?|[^&,}\n]*)""",
    re.IGNORECASE,
)
_SHOWN = 1500


def read_payload(payload: bytes, source: Source, device: Device, calendar: Calendar, now: datetime) -> list[Reading]:
    """JSON, or a bare value."""
    if payload.lstrip()[:1] not in (b"{", b"["):
        return [read_fields(payload.decode(errors="replace").strip().strip('"'), source, device, calendar, now)]
    if not (source.field or device.field or source.time_field or source.match):
        return parse_payload(payload, source, calendar, now)
    return [read_fields(parse_json(payload), source, device, calendar, now)]


def read_fields(fields: Any, source: Source, device: Device, calendar: Calendar, now: datetime) -> Reading:
    for path, wanted in source.match.items():
        given = find(fields, path)
        if not _equal(given, wanted):
            raise NotStored("another device", f"its {path} is {'missing' if given is None else quoted(given)}")
    path = source.field or device.field or ("" if isinstance(fields, str) else "value")
    value = find(fields, path) if path else fields
    if value is None and device.fields_under:
        value = find(fields, f"{device.fields_under}.{path}")
    if value is None:
        has = [name for name in _paths(fields) if re.search("rain|precip|tip|level|dist|depth", name, re.IGNORECASE)]
        raise NotStored("no value", f"it has no {quoted(path)}" + (f"; it has {', '.join(has[:12])}" if has else ""))
    if isinstance(value, str) and _MISSING.fullmatch(value.strip()):
        raise NotStored("no value", f"the device sent {quoted(value)}")
    with inside(*filter(None, [path])):
        depth = source.value_of(as_text(value))
    time_path = source.time_field or device.time_field
    if not time_path:
        return Reading(None, depth)
    with inside(time_path):
        written = find(fields, time_path)
        if written is None and source.time_field:
            raise ValueError("is missing")
        if written in (None, "now"):
            return Reading(None, depth)
        zone = parse_zone(device.timezone) if device.timezone else calendar.zone
        return Reading(calendar.not_in_future(_instant(as_text(written), zone, now), now), depth)


def parse_form(text: str) -> dict[str, str]:
    try:
        return dict(parse_qsl(text.lstrip("?&"), keep_blank_values=True, max_num_fields=MAX_FIELDS))
    except ValueError:
        raise BadInput(f"it has more than the limit of {MAX_FIELDS} fields") from None


def split_key(rest: str) -> tuple[str, str]:
    """The key at the start of a station's path, and the fields that Ambient may have run straight on from it."""
    key, *fields = _AFTER_KEY.split(rest, maxsplit=1)
    return unquote(key), "".join(fields)


def without_secrets(text: str) -> str:
    """The start of a message, fit to keep and show."""
    cleaned = _SECRET.sub(r"\1(removed)", text[:_SHOWN])
    if not cleaned.isprintable():
        cleaned = "".join(c if c.isprintable() else " " for c in cleaned)
    return cleaned + ("..." if text[_SHOWN:] else "")


def find(fields: Any, path: str) -> Any:
    """By a dotted path, in which a number is a place in a list."""
    if isinstance(fields, dict) and path in fields:
        return fields[path]
    step, _, rest = path.partition(".")
    if isinstance(fields, list) and step.isdecimal() and len(step) < 6 and int(step) < len(fields):
        return find(fields[int(step)], rest) if rest else fields[int(step)]
    return find(fields[step], rest) if isinstance(fields, dict) and step in fields else None


def _paths(fields: Any, start: str = "") -> Iterator[str]:
    for name, value in fields.items() if isinstance(fields, dict) else ():
        yield from _paths(value, f"{start}{name}.") if isinstance(value, dict) else [f"{start}{name}"[:80]]


def _equal(given: object, wanted: str) -> bool:
    if given is None:
        return False
    text = str(given).casefold()
    if _NUMBER.fullmatch(text) and _NUMBER.fullmatch(wanted):
        return Decimal(text) == Decimal(wanted)
    return text == wanted.casefold()


def _instant(text: str, zone: tzinfo, now: datetime) -> datetime:
    """Of the two autumn 01:30s, a live device means the one nearer to now."""
    when = parse_time(re.sub(r":(\d)\b", r":0\1", text))  # Some consoles send 19:2:5.
    if not isinstance(when, datetime) or when.tzinfo:
        return in_utc(when, zone)
    return min((when.replace(tzinfo=zone, fold=fold).astimezone(UTC) for fold in (0, 1)), key=lambda at: abs(at - now))
