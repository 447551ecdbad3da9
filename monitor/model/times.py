"""Dates and times as people and devices write them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import lru_cache
from itertools import groupby, pairwise
from typing import Literal
from zoneinfo import ZoneInfo

from monitor.model.errors import quoted

When = date | datetime
"""A whole local day, or an instant. Instants are kept in UTC, where arithmetic is elapsed time."""

DateOrder = Literal["mdy", "dmy", "ymd"]

LONG_AGO = datetime(1800, 1, 1, tzinfo=UTC)
FAR_AHEAD = datetime(2600, 1, 1, tzinfo=UTC)
FIRST_YEAR = 1900
LAST_YEAR = 2199
CLOCK_DRIFT = timedelta(minutes=10)
"""How far ahead of our clock an event or reading may be."""

MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]

_OFFSETS = {"z": 0, "utc": 0, "gmt": 0, "est": -5, "edt": -4, "cst": -6, "cdt": -5}
_OFFSETS |= {"mst": -7, "mdt": -6, "pst": -8, "pdt": -7, "akst": -9, "akdt": -8, "hst": -10, "ast": -4}
_DAY = re.compile(
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(?:"
    r"(?P<y1>\d{4})[-/.](?P<m1>\d\d?)[-/.](?P<d1>\d\d?)"
    r"|(?P<first>\d\d?)[-/.](?P<second>\d\d?)[-/.](?P<y2>\d{4}|\d\d)"
    r"|(?P<d3>\d\d?)(?:st|nd|rd|th)?[- ](?P<m3>[a-z]{3,9})\.?,?[- ](?P<y3>\d{4}|\d\d)"
    r"|(?P<m4>[a-z]{3,9})\.? (?P<d4>\d\d?)(?:st|nd|rd|th)?,? (?P<y4>\d{4})"
    r")(?:(?:t|,? (?:at )?)(?P<clock>.+))?"
)
_CLOCK = re.compile(
    r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<part>\d+))?)?"
    r" ?(?P<half>[ap]\.?m\.?)? ?(?P<zone>[a-z]{1,4})? ?(?P<offset>[+-]\d\d(?::?\d\d)?)?"
)
_ISO = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d")
_DAY_AND_MONTH = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.]")
_LOCAL_EPOCH = datetime(1970, 1, 1)
_UTC_EPOCH = _LOCAL_EPOCH.replace(tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)
_EPOCH = re.compile(r"\d{9,10}(\.\d+)?")


class AmbiguousDate(ValueError):
    """Day and month could be either way round."""


def as_count(at: datetime) -> int:
    """Microseconds since 1970."""
    return (at - _UTC_EPOCH) // _MICROSECOND


def as_instant(count: int) -> datetime:
    return _UTC_EPOCH + count * _MICROSECOND


def parse_zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo("UTC" if name.upper() == "UTC" else name)
    except (KeyError, ValueError, OSError, RecursionError):  # Each part of a name is tried as a package.
        raise ValueError(f"unknown time zone {quoted(name)}; use a name such as America/Chicago") from None


def zone_in(heading: str) -> tzinfo | None:
    """The one fixed offset that a heading states, such as "Date Time, GMT-06:00" or "EDT"."""
    found = re.search(r"\b(?:gmt|utc) ?([-+\u2212\u2013]?) ?([01]?\d)(?::?([0-5]\d))?\b", heading.lower())
    if found:
        offset = timedelta(hours=int(found[2]), minutes=int(found[3] or 0))
        has_lost_sign = offset and not found[1]
        return None if has_lost_sign else timezone(offset if found[1] == "+" else -offset)
    offsets = {_OFFSETS[word] for word in re.findall(r"[a-z]{3,}", heading.lower()) if word in _OFFSETS}
    return timezone(timedelta(hours=offsets.pop())) if len(offsets) == 1 else None


def parse_month(text: str) -> int:
    for number, name in enumerate(MONTHS, 1):
        if text.lstrip("0") == str(number) or (len(text) >= 3 and name.lower().startswith(text.lower())):
            return number
    raise ValueError(f"{quoted(text)} is not a month")


def parse_written(text: str, order: DateOrder | None = None) -> When:
    """The date or time just as written: a time with no offset stays naive."""
    try:
        when = _read(text, order)
    except AmbiguousDate:
        raise
    except ValueError as error:
        raise ValueError(f"{quoted(text)} is not a possible date or time: {error}") from None
    if not FIRST_YEAR <= when.year <= LAST_YEAR:
        raise ValueError(f"{quoted(text)} is outside the years {FIRST_YEAR} to {LAST_YEAR}")
    return when


def parse_all_iso(texts: Sequence[str], zone: tzinfo) -> list[datetime] | None:
    """What `parse_written` would give for each, many times quicker, if every one is a sound ISO 8601 time."""
    try:
        found = list(map(datetime.fromisoformat, texts)) if all(map(_ISO.match, texts)) else []
    except ValueError:
        return None
    days = set(map(datetime.toordinal, found))
    if not days or not all(FIRST_YEAR <= date.fromordinal(day).year <= LAST_YEAR for day in (min(days), max(days))):
        return None
    changing = {day for day in days if not steady_epoch(day, zone)}
    return None if changing and any(is_skipped(when, zone) for when in found if when.toordinal() in changing) else found


def parse_when(text: str, zone: tzinfo) -> When:
    when = parse_written(text)
    return in_utc(when, zone) if isinstance(when, datetime) else when


def in_utc(when: When, zone: tzinfo) -> datetime:
    if not isinstance(when, datetime):
        when = datetime.combine(when, time())
    return (when if when.tzinfo else when.replace(tzinfo=zone)).astimezone(UTC)


def in_sequence(written: Sequence[When], zone: tzinfo) -> list[datetime]:
    """Instants for a run of local times, where row order tells the two autumn 01:30s apart."""
    instants, twice = first_passes(written, zone)
    is_newest_first = bool(twice) and sum((b > a) - (b < a) for a, b in pairwise(instants)) < 0
    for row, instant in second_passes(twice[::-1] if is_newest_first else twice, zone):
        instants[row] = instant
    return instants


def first_passes(written: Iterable[When], zone: tzinfo) -> tuple[list[datetime], list[tuple[int, datetime]]]:
    """The earliest instant that each can mean. Also those that can mean two, with their places."""
    instants = []
    twice = []
    for when in written:
        if not isinstance(when, datetime) or when.tzinfo:
            instants.append(in_utc(when, zone))
            continue
        epoch = steady_epoch(when.toordinal(), zone)
        if epoch:
            instants.append(epoch + (when - _LOCAL_EPOCH))
        else:
            if _fold_shift(when, zone) < timedelta(0):
                twice.append((len(instants), when))
            instants.append(in_utc(when, zone))
    return instants, twice


def second_passes(twice: Iterable[tuple[int, datetime]], zone: tzinfo) -> Iterator[tuple[int, datetime]]:
    """Of the times that can mean two instants, oldest first, those that mean the later."""
    for _, rows in groupby(twice, key=lambda found: found[1].date()):
        night = list(rows)
        steps = list(enumerate(pairwise(when for _, when in night), 1))
        # A step back is surer than a repeat, which may be a doubled row.
        turns = [n for n, (a, b) in steps if b < a] or [n for n, (a, b) in steps if b == a]
        for row, when in night[turns[0] :] if turns else []:
            yield row, in_utc(when.replace(fold=1), zone)


def is_skipped(when: When, zone: tzinfo) -> bool:
    """Whether this local time lies in the hour that the clocks jump over in spring."""
    if not isinstance(when, datetime) or when.tzinfo or steady_epoch(when.toordinal(), zone):
        return False
    return _fold_shift(when, zone) > timedelta(0)


def date_order_shown(text: str) -> DateOrder | None:
    """Which of day and month comes first, if this one date settles it."""
    found = _DAY_AND_MONTH.match(text)
    if found:
        return "dmy" if int(found[1]) > 12 else "mdy" if int(found[2]) > 12 else None
    return None


@lru_cache(maxsize=64)
def steady_epoch(ordinal: int, zone: tzinfo) -> datetime | None:
    """When 1970 began by this day's clocks, unless they change near it. Adding to it is far quicker than converting."""
    start = datetime.fromordinal(ordinal)
    offset, later = (zone.utcoffset(start + timedelta(days=days)) or timedelta(0) for days in (-1, 2))
    return _UTC_EPOCH - offset if offset == later else None


def _fold_shift(when: datetime, zone: tzinfo) -> timedelta:
    return (zone.utcoffset(when.replace(fold=1)) or timedelta(0)) - (zone.utcoffset(when) or timedelta(0))


def _read(text: str, order: DateOrder | None) -> When:
    if _ISO.match(text):
        try:
            return datetime.fromisoformat(text)
        except ValueError:
            pass  # Such as "2026-06-01 10:00 PM".
    if _EPOCH.fullmatch(text):
        return datetime.fromtimestamp(float(text), UTC)
    if re.fullmatch(r"\d{8}(T\d{4,6}\S*)?", text):
        return datetime.fromisoformat(text) if "T" in text else date.fromisoformat(text)
    found = _DAY.fullmatch(" ".join(text.lower().split()))
    if not found:
        raise ValueError("write it like 2026-06-01 or 2026-06-01T14:30")
    day = _read_day(found, text, order)
    return _read_clock(day, found["clock"]) if found["clock"] else day


def _read_day(found: re.Match[str], text: str, order: DateOrder | None) -> date:
    year = int(found["y1"] or found["y2"] or found["y3"] or found["y4"])
    if len(found["y2"] or found["y3"] or "") == 2:
        year += 2000 if year < 69 else 1900
    if not found["first"]:
        month = parse_month(found["m1"] or found["m3"] or found["m4"])
        return date(year, month, int(found["d1"] or found["d3"] or found["d4"]))
    first = int(found["first"])
    second = int(found["second"])
    if order == "ymd" and len(found["y2"]) == 2:
        return date(2000 + first, second, int(found["y2"]))
    order = date_order_shown(f"{first}/{second}/") if order in (None, "ymd") else order
    if not order and first != second and first and second:
        raise AmbiguousDate(
            f"{quoted(text)} could be {MONTHS[first - 1]} {second} or {MONTHS[second - 1]} {first}; "
            "write it as year-month-day"
        )
    return date(year, second, first) if order == "dmy" else date(year, first, second)


def _read_clock(day: date, text: str) -> datetime:
    found = _CLOCK.fullmatch(text)
    if not found or (found["zone"] and found["zone"] not in _OFFSETS):
        raise ValueError("write the time like 14:30, 2:30 PM or 14:30-05:00")
    hour = int(found["hour"])
    minute = int(found["minute"])
    second = int(found["second"] or 0)
    if found["half"]:
        if not 1 <= hour <= 12:
            raise ValueError("with AM or PM the hour must be 1 to 12")
        hour = hour % 12 + (12 if found["half"].startswith("p") else 0)
    if (hour, minute, second) == (24, 0, 0) and day.year <= LAST_YEAR:  # A logger's end of the day.
        day = day + timedelta(days=1)
        hour = 0
    zone: tzinfo | None = None
    if found["offset"]:
        zone = time.fromisoformat(f"00:00{found['offset']}").tzinfo
    elif found["zone"]:
        zone = timezone(timedelta(hours=_OFFSETS[found["zone"]]))
    microsecond = int((found["part"] or "").ljust(6, "0")[:6])
    return datetime.combine(day, time(hour, minute, second, microsecond), zone)
