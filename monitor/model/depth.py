"""Depths as whole nanometres, because ten floats of 0.05 in fall short of half an inch."""

import re
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache
from unicodedata import normalize

from monitor.model.errors import quoted, unknown

NANOMETRES = {"in": 25_400_000, "ft": 304_800_000, "mm": 1_000_000, "cm": 10_000_000, "m": 1_000_000_000}
UNIT_SPELLINGS = {unit: unit for unit in NANOMETRES} | {
    '"': "in",
    "inch": "in",
    "inches": "in",
    "foot": "ft",
    "feet": "ft",
    "millimeters": "mm",
    "millimetres": "mm",
    "centimeters": "cm",
    "centimetres": "cm",
    "meters": "m",
    "metres": "m",
}
_NUMBER = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]{1,3})?")
_LARGEST = 10**16  # Holds a 32-bit count of tips, and is well inside 64 bits.
_PARTS = "|".join(f"{top}/{bottom}" for bottom in (2, 3, 4, 8, 10, 16) for top in range(1, bottom))
"""Those of a ruler or a gauge's tube. Any other, such as 31/2, is more likely a slip."""
_SIGNS = "¼½¾⅓⅔⅛⅜⅝⅞"
_FRACTION = re.compile(rf"([+-]?)(?:([0-9]{{1,6}})(?: +| *- *|(?=[{_SIGNS}])))?({_PARTS}|[{_SIGNS}])")
_MARKS = str.maketrans(dict.fromkeys("\u201c\u201d\u2033", "in") | dict.fromkeys("'\u2018\u2019\u2032", "ft"))
"""Phones curl the marks for inches and feet."""
_MEASURE = re.compile(rf'([-+0-9.{_SIGNS}][-0-9./ {_SIGNS}]*)([a-zA-Z"]+\.?)')
NUMBER_PATTERN = f"(?:{_NUMBER.pattern}|{_FRACTION.pattern})"
"""What a person may type."""
LARGEST_NUMBER = _LARGEST // NANOMETRES["mm"]
"""Of a measurement, in whatever unit."""
TIPS = "tips"


def parse_unit(text: str) -> str:
    unit = UNIT_SPELLINGS.get(text.lower().rstrip("."))
    if unit:
        return unit
    raise ValueError(unknown("unit", text, NANOMETRES))


def parse_source_unit(text: str) -> str:
    return TIPS if text.lower() in ("tip", TIPS) else parse_unit(text)


def without_fraction(text: str) -> str:
    """Turns 3 1/2, 3-1/2 or 3½ into 3.5, and leaves other text as it is. In a file, 1/2 may be a date."""
    found = _FRACTION.fullmatch(text)
    if not found:
        return text
    top, bottom = re.findall("[0-9]+", normalize("NFKC", found[3]))
    return f"{found[1]}{round(int(found[2] or 0) + Decimal(top) / Decimal(bottom), 9).normalize():f}"


def parse_depth(text: str, unit: str) -> int:
    return parse_scaled(text, NANOMETRES[unit])


@lru_cache(maxsize=1024)  # A gauge sends the same few values over and over.
def parse_scaled(text: str, nanometres_each: int) -> int:
    if len(text) > 60 or not _NUMBER.fullmatch(text):
        raise ValueError(f"{quoted(text)} is not a number")
    nanometres = Decimal(text) * nanometres_each
    if abs(nanometres) > _LARGEST:
        raise ValueError(f"{quoted(text)} is too large; the limit is {_LARGEST // nanometres_each:,}")
    return int(nanometres.to_integral_value(ROUND_HALF_UP))


def in_unit(nanometres: int, unit: str) -> str:
    """To three places, as the report gives it."""
    return str((Decimal(nanometres) / NANOMETRES[unit]).quantize(Decimal("0.001"), ROUND_HALF_UP))


@lru_cache(maxsize=1024)
def in_words(nanometres: int, unit: str) -> str:
    return f"{Decimal(in_unit(nanometres, unit)).normalize():f} {unit}"


@dataclass(frozen=True)
class Depth:
    nanometres: int
    unit: str

    @classmethod
    def parse(cls, text: str) -> "Depth":
        depth = cls.parse_level(text)
        if depth.nanometres <= 0:
            raise ValueError(f"{quoted(text)} must be more than zero")
        return depth

    @classmethod
    def parse_level(cls, text: str) -> "Depth":
        """A level may be at or below its zero."""
        found = _MEASURE.fullmatch(text.replace("''", '"').translate(_MARKS))
        if not found:
            raise ValueError(f"{quoted(text)} is not a depth; write it like '0.5 in' or '12.7 mm'")
        unit = parse_unit(found[2])
        return cls(parse_depth(without_fraction(found[1].strip()), unit), unit)

    def __str__(self) -> str:
        return f"{round(Decimal(self.nanometres) / NANOMETRES[self.unit], 10).normalize():f} {self.unit}"


@dataclass(frozen=True)
class Threshold:
    depth: Depth
    inclusive: bool

    @classmethod
    def parse(cls, text: str) -> "Threshold":
        found = re.fullmatch(r"(>=|≥|>) *(.*)", text)
        if not found:
            raise ValueError(
                f"{quoted(text)} must start with '>=' (this much or more) or '>' (more than this), such as '>= 0.5 in'"
            )
        return cls(Depth.parse(found[2]), inclusive=found[1] != ">")

    @property
    def least(self) -> int:
        """The least rain that meets it, in nanometres."""
        return self.depth.nanometres + (0 if self.inclusive else 1)

    @property
    def words(self) -> str:
        return f"{self.depth} or more" if self.inclusive else f"more than {self.depth}"

    def __str__(self) -> str:
        return f"{'>=' if self.inclusive else '>'} {self.depth}"
