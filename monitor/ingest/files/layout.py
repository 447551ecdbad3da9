"""Where a file keeps its times and values, and what its format says about them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import tzinfo
from typing import Annotated, Literal

from monitor.model.depth import UNIT_SPELLINGS
from monitor.model.errors import quoted
from monitor.model.fields import Line, SourceUnit, Value, Word
from monitor.model.gauges.sources import RainKind
from monitor.model.pack import ZoneName
from monitor.model.times import DateOrder

LARGEST_MB = 100
NOT_AMOUNTS = re.compile(
    r"rate|intens|_(max|min)|/ ?h|hourly_?rain|^rainin$|temp|humid|wind|batt|volt|pres\b|pressure", re.IGNORECASE
)


class TableOptions(Value):
    timezone: ZoneName | None = None
    time_column: Line | None = None
    value_column: Line | None = None
    date_order: Annotated[DateOrder | None, Word] = None
    unit: SourceUnit | None = None
    kind: RainKind | None = None
    station: Line | None = None
    sheet: Line | None = None
    same_time: Annotated[Literal["add", "last"] | None, Word] = None


@dataclass(frozen=True)
class Layout:
    separator: str
    first_row: int
    """The index of the first line after the header."""
    header: Sequence[str]
    time: Sequence[int]
    """One column, or a date's and a time's."""
    value: int
    format: str = "a plain table"
    is_plain: bool = True
    """A known format marks a missing value with any word, and may have rows longer than its header."""
    unit: str | None = None
    usual_unit: str | None = None
    """Of its format, where the file states none."""
    zone: tzinfo | None = None
    usual_zone: Literal["UTC", "standard"] | None = None
    usual_order: DateOrder | None = None
    zone_column: int | None = None
    station_column: int | None = None
    report_column: int | None = None
    holds: Literal["increment", "counter", "hourly", "either"] | None = None
    """`hourly`: the total since an airport's last routine report. `either`: only the values can show which of the
    first two. None: whatever the source sends."""


def unit_in(heading: str) -> str | None:
    """The unit named anywhere in a heading, such as Rain_mm_Tot or precipMM."""
    heading = heading.partition("(LGR")[0]
    words = [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", heading)[1:]]
    # These three are also words, as in "Rain in Ft Atkinson", so they count only where they are set off.
    set_off = re.findall(r"[,(\[_] ?(in|ft|m)(?= ?([^a-z ]|$))", heading.lower())
    units = {UNIT_SPELLINGS[word] for word in words if word in UNIT_SPELLINGS and word not in ("in", "ft", "m")}
    units |= {unit for unit, _ in set_off}
    return units.pop() if len(units) == 1 else None


def squashed(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def matching(cells: Sequence[str], wanted: str) -> list[int]:
    exact = [column for column, cell in enumerate(cells) if cell == wanted]
    return exact or [column for column, cell in enumerate(cells) if squashed(cell) == squashed(wanted)]


def either(cells: Sequence[str], columns: Sequence[int]) -> str:
    return " or ".join(quoted(cells[column]) for column in columns)
