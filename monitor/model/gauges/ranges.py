"""The values that a device can truly send."""

import re
from typing import Annotated, NamedTuple

from pydantic import BeforeValidator

from monitor.model.depth import NUMBER_PATTERN, parse_source_unit, without_fraction
from monitor.model.errors import quoted
from monitor.model.fields import as_text, written

_END = r'([-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)) *((?!to\b)[a-zA-Z"]+)?'
_RANGE = re.compile(rf"{_END} *(?:to|\.\.|[-\N{{EN DASH}}/]) *{_END}")


class End(NamedTuple):
    number: str
    unit: str | None
    """None is the source's own."""

    def __str__(self) -> str:
        return f"{self.number} {self.unit or ''}".strip()


class Range(NamedTuple):
    """Both ends are inside it."""

    least: End
    most: End

    @classmethod
    def parse(cls, text: str) -> "Range":
        # Without "to", a slash or a hyphen may be what parts the two ends.
        ends = [re.sub(rf"^{NUMBER_PATTERN}(?=[ a-zA-Z\"]*$)", _in_decimals, end) for end in text.split(" to ")]
        found = _RANGE.fullmatch(" to ".join(ends) if ends[1:] else text)
        if not found:
            raise ValueError(f"{quoted(text)} should be the least and the most, such as '280 to 7500 mm'")
        first, second = (parse_source_unit(unit) if unit else None for unit in (found[2], found[4]))
        return cls(End(found[1], first or second), End(found[3], second or first))

    def __str__(self) -> str:
        return f"{self.least.number if self.least.unit == self.most.unit else self.least} to {self.most}"


def _in_decimals(number: re.Match[str]) -> str:
    return without_fraction(number[0])


def _in_one_line(given: object) -> object:
    if isinstance(given, dict) and given.keys() == {"min", "max"}:
        given = [given["min"], given["max"]]
    return " to ".join(map(as_text, given)) if isinstance(given, list | tuple) else given


ValueRange = Annotated[Range, written(Range.parse, "280 to 7500 mm"), BeforeValidator(_in_one_line)]
