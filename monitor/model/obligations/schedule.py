"""A duty's schedule, as the agreement states it."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import Field, SerializerFunctionWrapHandler, WrapSerializer, model_validator

from monitor.model.fields import (
    DayOfYear,
    Elapsed,
    Id,
    Length,
    Level,
    Many,
    Month,
    RainThreshold,
    Season,
    Text,
    Value,
    WholeDays,
    Word,
)
from monitor.model.gauges.levels import Limit
from monitor.model.obligations.obligation import Kind
from monitor.model.spans import Span
from monitor.model.times import MONTHS

# The key that names each shape of schedule, and the keys that may go with it.
_KEYS_OF_KIND = {
    "rain": {"window", "within", "not_before"},
    "sensor": {"above", "below", "for", "after_rain", "within"},
    "steps": set(),
    "windows": set(),
    "by": {"years", "every"},
    "every": {"months", "from"},
    "as_needed": set(),
    "wording": set(),
}


def _one_or_all(days: object, write: SerializerFunctionWrapHandler) -> Any:
    written = write(days)
    return written[0] if len(written) == 1 else written


class Recurrence(Value):
    """The calendar schedules that can also be a step of a longer one."""

    every: WholeDays | None = None
    months: Many[Month] = ()
    by: Annotated[Many[DayOfYear], Field(max_length=12), WrapSerializer(_one_or_all)] = ()
    years: Annotated[Literal["odd", "even"] | None, Word] = None
    windows: Many[Season] = ()

    @model_validator(mode="after")
    def _one_shape(self) -> Self:
        given = set(self.as_dict()) - ({"for"} if isinstance(self, Step) else set())
        shape = next((key for key in _KEYS_OF_KIND if key in given), None)
        if not shape:
            shapes = (key for key in _KEYS_OF_KIND if key in type(self).model_fields and key != "wording")
            raise ValueError(f"needs one of {', '.join(shapes)}")
        strays = sorted(given - _KEYS_OF_KIND[shape] - {shape})
        if strays:
            raise ValueError(f"{strays[0]!r} does not go with {shape!r}; list two schedules to owe both")
        if self.by and self.every and self.every.unit != "year":
            raise ValueError("with 'by', 'every' must be in years")
        if self.years and self.every and self.every.count > 1:
            raise ValueError("give 'years' or 'every', not both")
        if len({window.opens for window in self.windows}) < len(self.windows):
            raise ValueError("two windows open on the same day")
        return self

    @property
    def words(self) -> str:
        if self.by:
            often = f"in {self.years} years" if self.years else _every(self.every or Span(1, "year"))
            return f"by {_listed([day.words for day in self.by])} {often}"
        if self.every:
            months = _listed([MONTHS[month - 1] for month in self.months])
            return _every(self.every) + (f", when due in {months}" if months else "")
        return "each year, " + _listed([f"{w.opens.words} to {w.due.words}" for w in self.windows])


class Step(Recurrence):
    lasting: WholeDays | None = Field(None, alias="for")


class Schedule(Recurrence):
    counted_from: Annotated[Literal["completion"] | None, Word] = Field(None, alias="from")
    steps: Many[Step] = ()
    as_needed: bool = False
    rain: RainThreshold | None = None
    window: Elapsed | None = None
    within: Length | None = None
    not_before: Length | None = None
    sensor: Id | None = None
    above: Level | None = None
    below: Level | None = None
    held_for: Elapsed | None = Field(None, alias="for")
    after_rain: Elapsed | None = None
    wording: Text | None = None
    """Plain words that have yet to be read. They are never stored as a schedule."""

    @model_validator(mode="after")
    def _steps_end(self) -> Self:
        if any(not step.lasting for step in self.steps[:-1]):
            raise ValueError("each step but the last needs 'for', to say when the next begins")
        if self.sensor and bool(self.above) == bool(self.below):
            raise ValueError("a sensor's schedule needs one limit: 'above' or 'below'")
        return self

    @property
    def kind(self) -> Kind:
        return "rain" if self.rain else "sensor" if self.sensor else "calendar"

    @property
    def limit(self) -> Limit | None:
        depth = self.above or self.below
        return Limit(self.sensor, depth.nanometres, bool(self.above)) if self.sensor and depth else None

    @property
    def words(self) -> str:
        if self.rain:
            wait = f", and no sooner than {self.not_before}" if self.not_before else ""
            return f"within {self.within} of {self.rain.words} of rain in {self.window}{wait}"
        if self.sensor:
            past = f"above {self.above}" if self.above else f"below {self.below}"
            held = f" for {self.held_for}" if self.held_for else ""
            dry = f", {self.after_rain} or more after rain" if self.after_rain else ""
            return f"within {self.within} of {self.sensor} reading {past}{held}{dry}"
        if self.steps:
            return ", then ".join(s.words + (f" for {s.lasting}" if s.lasting else "") for s in self.steps)
        if self.as_needed:
            return "as needed"
        return super().words + (", counted from the last visit" if self.counted_from else "")


def _every(span: Span) -> str:
    return f"every {span.unit if span.count == 1 else span}"


def _listed(names: Sequence[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else "".join(names)
