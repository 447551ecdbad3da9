"""A gauge or sensor: what its values mean, and where in a device's message they are."""

import re
from datetime import datetime
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from monitor.model.depth import NANOMETRES, TIPS, in_words, parse_scaled
from monitor.model.errors import quoted
from monitor.model.fields import Day, Elapsed, Id, Level, Line, Number, RainDepth, SourceUnit, Text, Word, written
from monitor.model.records.base import Named

RainKind = Annotated[Literal["increment", "counter", "daily_total"], Word]
KINDS = {
    "increment": "the new rain since the reading before",
    "counter": "a running total",
    "daily_total": "a total that restarts each midnight",
}


def _topic(text: str) -> str:
    if len(text) > 300 or not text.isprintable() or not re.fullmatch(r"(?!\$)(([^/+#]*|\+)/)*([^/+#]*|\+|#)", text):
        raise ValueError(f"{quoted(text)} is not an MQTT topic; + stands for one whole level, and # for all the rest")
    return text


Topic = Annotated[str, written(_topic, "weather/loop")]
_Matched = Annotated[Line, BeforeValidator(lambda given: str(given).lower() if isinstance(given, bool) else given)]


class Source(Named):
    noun = "source"
    measures: Annotated[Literal["rain", "level", "sediment"], Word] = "rain"
    kind: RainKind | None = None
    unit: SourceUnit
    name: Line | None = None
    key: Text | None = Field(None, exclude=True, repr=False)
    tip: RainDepth | None = None
    wraps_at: Number | None = None
    silent_after: Elapsed | None = None

    device: Annotated[Id | None, Word] = None
    topic: Topic | None = None
    field: Line | None = None
    time_field: Line | None = None
    match: dict[Line, _Matched] = {}  # noqa: RUF012  pydantic copies it.
    station: Id | None = None
    poll_every: Elapsed | None = None

    facility: Id | None = None
    height: Level | None = None
    """Of a sensor that reports the distance down, above the level that counts as zero."""
    measurement: Line | None = None
    """The name of the inspection measurement that counts as a reading."""

    retired: Day | None = None
    """The day on which it was taken out of use."""
    retired_because: Text | None = None

    @model_validator(mode="after")
    def _usable(self) -> Self:
        if set(self.id) & set("/+#"):
            raise ValueError("a source's id is part of its address, so it cannot hold /, + or #")
        if self.measures == "rain" and not self.kind:
            raise ValueError(f"a rain gauge needs a 'kind': {'; '.join(f'{k}, {v}' for k, v in KINDS.items())}")
        only_for = ("height", "measurement") if self.measures == "rain" else ("kind", "tip")
        stray = next((name for name in only_for if getattr(self, name)), None)
        if stray:
            raise ValueError(f"a source that measures {self.measures} has no {stray!r}")
        if (self.unit == TIPS) != bool(self.tip):
            raise ValueError("the unit 'tips' and a 'tip', such as 0.01 in, go together")
        if self.wraps_at and (self.kind != "counter" or self.wrap <= 0):
            raise ValueError("'wraps_at' is for a counter, and must be more than zero")
        return self

    def __hash__(self) -> int:
        return hash(self.id)

    @property
    def depth_unit(self) -> str:
        """In which its depths are shown."""
        return self.tip.unit if self.tip else self.unit

    @property
    def wrap(self) -> int:
        return self.nanometres(self.wraps_at, self.unit) if self.wraps_at else 0

    def nanometres(self, text: str, unit: str) -> int:
        if unit == TIPS and not self.tip:
            raise ValueError(f"the values are tips, so {self.id} needs the unit 'tips' and a 'tip', such as 0.01 in")
        return parse_scaled(text, self.tip.nanometres if self.tip and unit == TIPS else NANOMETRES[unit])

    def value_of(self, text: str, unit: str | None = None) -> int:
        """What a number from the device stands for."""
        value = self.nanometres(text, unit or self.unit)
        if value < 0 and self.measures == "rain":
            raise ValueError(f"{quoted(text)} is negative, and rain cannot be")
        return self.height.nanometres - value if self.height else value

    def in_words(self, nanometres: int) -> str:
        return in_words(nanometres, self.depth_unit)

    def as_sent(self, nanometres: int) -> str:
        return f"{nanometres / self.tip.nanometres:,.10g} {TIPS}" if self.tip else self.in_words(nanometres)

    def silent_at(self, last: datetime | None) -> datetime | None:
        """When it falls silent, if nothing follows its last reading."""
        return last + self.silent_after.length if last and self.silent_after else None

    def is_measured_as(self, name: str) -> bool:
        if self.measurement:
            return name.casefold() == self.measurement.casefold()
        return self.measures == "sediment" and name.casefold() in ("sediment", "sediment depth")
