"""The base of every model, and the field types that turn users' text into values and back."""

import re
from collections.abc import Callable, Container, Mapping
from datetime import UTC, date, datetime, time, tzinfo
from decimal import Decimal
from functools import cache, lru_cache
from itertools import count
from typing import Annotated, Any, Literal, Self, TypeVar
from unicodedata import normalize

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    GetPydanticSchema,
    ValidationError,
    ValidationInfo,
    model_validator,
)
from pydantic_core import ErrorDetails, PydanticCustomError, core_schema

from monitor.model.depth import Depth, Threshold, parse_depth, parse_source_unit, without_fraction
from monitor.model.errors import BadInput, Problem, quoted, unknown
from monitor.model.money.cents import as_decimal, parse_cents
from monitor.model.spans import Span
from monitor.model.times import FIRST_YEAR, LAST_YEAR, When, parse_month, parse_when, parse_written
from monitor.model.yearly import HolidayRule, MonthDay, Window

T = TypeVar("T")
LONGEST_TEXT = 10_000
LONGEST_ID = 100
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
_EMAIL = re.compile(r"[a-z0-9!#$%&'*+/^_`{|}~-]+(\.[a-z0-9!#$%&'*+/^_`{|}~-]+)*@[a-z0-9-]+(\.[a-z0-9-]+)*")


class Value(BaseModel):
    """A frozen set of fields. Keys are read in any letter case, and an empty one counts as left out."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        known = _keys(cls)
        fields = {}
        for key, value in given.items():
            name = key if key in known else as_word(key)
            if name not in known or name in fields:
                cause = f"{quoted(key)} is given twice" if name in known else unknown("key", name, known)
                raise PydanticCustomError("key", "{cause}", {"cause": cause, "key": name[:LONGEST_ID]})
            if value is not None and value != "":
                fields[name] = value
        return fields

    @classmethod
    def parse(cls, given: object, zone: tzinfo = UTC) -> Self:
        """`zone` is that of times given with no offset."""
        try:
            return cls.model_validate(given, context=zone)
        except ValidationError as error:
            raise BadInput.of(_problem(found) for found in error.errors()) from None

    def slimmed(self) -> Self:
        """Itself, sharing the set of its given fields with others like it. That set is up to half its memory."""
        object.__setattr__(self, "__pydantic_fields_set__", _shared(frozenset(self.model_fields_set)))
        return self

    def as_json(self) -> str:
        return self.model_dump_json(by_alias=True, exclude_defaults=True)

    def as_dict(self) -> dict[str, Any]:
        return self.model_dump(mode="json", by_alias=True, exclude_defaults=True)


@cache
def _keys(model: type[Value]) -> frozenset[str]:
    return frozenset(field.alias or name for name, field in model.model_fields.items())


@lru_cache(maxsize=1000)
def _shared(names: frozenset[str]) -> set[str]:
    return set(names)


def _problem(error: ErrorDetails) -> Problem:
    context = error.get("ctx", {})
    place = (*error["loc"], context["key"]) if "key" in context else error["loc"]
    causes = {
        "missing": "is required",
        "model_type": "should be a set of fields, such as {name: value}",
        "dict_type": "should be a set of fields, such as {name: value}",
        "tuple_type": "should be a list",
        "bool_parsing": "should be true or false",
        "int_parsing": "should be a whole number",
    }
    if error["type"] in ("literal_error", "enum"):
        return Problem(place, f"{quoted(error['input'])} should be {context['expected']}")
    return Problem(place, causes.get(error["type"], error["msg"].removeprefix("Value error, ")))


def as_word(given: Any) -> Any:
    """ "Letter of credit" is letter_of_credit."""
    return re.sub(r"[\s-]+", "_", given.strip().lower()) if isinstance(given, str) else given


def slug(name: str, longest: int = 40) -> str:
    return re.sub(r"\W+", "-", normalize("NFC", name).casefold()).strip("-")[:longest].strip("-")


def free_id(stem: str, taken: Container[str]) -> str:
    numbered = (f"{stem}-{n}" if n > 1 else stem for n in count(1))
    return next(one for one in numbered if one not in taken)


def sentence(text: str | None) -> str:
    """With a capital, and the rest left as it is."""
    return text[0].upper() + text[1:] if text else ""


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun if count == 1 else re.sub(r'(?<=[^aeou])y$', 'ie', noun) + 's'}"


def counts_in_words(counts: Mapping[str, int]) -> str:
    return ", ".join(counted(count, noun.replace("source", "gauge")) for noun, count in counts.items() if count)


def as_text(given: object) -> str:
    if given is None or isinstance(given, bool | dict | list | tuple):
        raise ValueError("should be a single piece of text or a number")
    text = (given.isoformat() if isinstance(given, date) else str(given)).strip()
    if not text:
        raise ValueError("is empty")
    if len(text) > LONGEST_TEXT:
        raise ValueError(f"is longer than the limit of {LONGEST_TEXT:,} characters")
    if _UNPRINTABLE.search(text):
        raise ValueError("holds a control character")
    return text


def written(read: Callable[[str], Any], example: str, write: Callable[[Any], str] = str) -> GetPydanticSchema:
    """A field that is stored and shown as the text that `read` understands."""
    return _written(lambda given, _: read(as_text(given)), example, write)


def _written(
    read: Callable[[Any, ValidationInfo], Any], example: str, write: Callable[[Any], str]
) -> GetPydanticSchema:
    return GetPydanticSchema(
        lambda *_: core_schema.with_info_plain_validator_function(
            read, serialization=core_schema.plain_serializer_function_ser_schema(write, when_used="json")
        ),
        lambda *_: {"type": "string", "examples": [example]},
    )


def is_id(text: str) -> bool:
    return 0 < len(text) <= LONGEST_ID and text.isprintable()


def _id(text: str) -> str:
    if not is_id(text):
        raise ValueError(f"an id is one line of at most {LONGEST_ID} printable characters")
    return text


def parse_email(text: str) -> str:
    if len(text) > 254 or not _EMAIL.fullmatch(text.lower()):
        raise ValueError(f"{quoted(text)} is not one email address")
    return text.lower()


def _day(text: str) -> date:
    when = parse_written(text)
    if not isinstance(when, datetime):
        return when
    if when.time() != time.min:
        raise ValueError(f"{quoted(text)} should be a date, with no time")
    return when.date()


def _when(given: object, info: ValidationInfo) -> When:
    text = as_text(given)
    when = parse_when(text, info.context or UTC)
    if not FIRST_YEAR <= when.year <= LAST_YEAR:  # It is stored in UTC, and has to be read again.
        raise ValueError(f"{quoted(text)} is outside the years {FIRST_YEAR} to {LAST_YEAR} in UTC")
    return when


def _positive(number: T) -> T:
    if not number:
        raise ValueError("must be more than zero")
    return number


def _elapsed(span: Span) -> Span:
    if span.unit not in ("minute", "hour", "day"):
        raise ValueError(f"'{span}' should be in minutes, hours or days")
    return span


def _degrees(most: int) -> Callable[[str], float]:
    def read(text: str) -> float:
        if not re.fullmatch(r"[+-]?[0-9]{1,3}(\.[0-9]+)?([Ee][+-]?[0-9]{1,2})?", text) or abs(float(text)) > most:
            raise ValueError(f"{quoted(text)} should be decimal degrees from -{most} to {most}, such as 43.0814")
        return round(float(text), 7)

    return read


def _as_degrees(degrees: float) -> str:
    return f"{degrees:.7f}".rstrip("0").rstrip(".")


def _number(text: str) -> str:
    number = without_fraction(text)
    parse_depth(number, "mm")
    return number


def _share(text: str) -> Decimal:
    number = text.removesuffix("%").strip()
    if not re.fullmatch(r"[0-9]{1,9}(\.[0-9]{1,6})?|\.[0-9]{1,6}", number):
        raise ValueError(f"{quoted(text)} should be a number, such as 12.5")
    return Decimal(f"{Decimal(number).normalize():f}")


def _at_most_all(percent: Decimal) -> Decimal:
    if percent > 100:
        raise ValueError("cannot be more than 100")
    return percent


def _line(text: str) -> str:
    line = " ".join(text.split())
    return text if line == text else line  # A column's name is then held once, and not for each record.


def _whole_days(span: Span) -> Span:
    if span.is_elapsed:
        raise ValueError(f"'{span}' should be in days, business days, weeks, months or years")
    return span


Word = BeforeValidator(as_word)
Many = Annotated[tuple[T, ...], BeforeValidator(lambda given: [given] if isinstance(given, str | dict) else given)]
"""A list, or its only item on its own."""

Id = Annotated[str, written(_id, "a1")]
Text = Annotated[str, written(str, "Some words")]
Line = Annotated[str, written(_line, "A few words")]
Email = Annotated[str, written(parse_email, "name@example.org")]
Day = Annotated[date, written(_day, "2026-06-01")]
Moment = Annotated[When, _written(_when, "2026-06-01T14:30", lambda when: when.isoformat())]
Month = Annotated[int, written(parse_month, "4")]
DayOfYear = Annotated[MonthDay, written(MonthDay.parse, "11-01")]
Season = Annotated[Window, written(Window.parse, "03-01/05-31")]
HolidayDay = Annotated[HolidayRule, written(HolidayRule.parse, "last Monday of May")]
Length = Annotated[Span, written(Span.parse, "30 days")]
Elapsed = Annotated[Span, written(lambda text: _elapsed(Span.parse(text)), "24 hours")]
WholeDays = Annotated[Span, written(lambda text: _whole_days(Span.parse(text)), "6 months")]
Latitude = Annotated[float, written(_degrees(90), "43.0814", _as_degrees)]
Longitude = Annotated[float, written(_degrees(180), "-88.9118", _as_degrees)]
Number = Annotated[str, written(_number, "3.5")]
SourceUnit = Annotated[str, written(parse_source_unit, "in")]
Level = Annotated[Depth, written(Depth.parse_level, "2 ft")]
RainDepth = Annotated[Depth, written(Depth.parse, "1 in")]
RainThreshold = Annotated[Threshold, written(Threshold.parse, ">= 0.5 in")]
Cents = Annotated[int, written(parse_cents, "1200.50", as_decimal)]
Amount = Annotated[Cents, AfterValidator(_positive)]
Percent = Annotated[Decimal, written(_share, "12.5"), AfterValidator(_at_most_all)]
Share = Annotated[Decimal, written(_share, "1.5"), AfterValidator(_positive)]
Portion = Annotated[Literal["construction", "maintenance"], Word]
Role = Annotated[Literal["staff", "director", "finance", "admin"], Word]
PORTIONS: tuple[Portion, ...] = ("construction", "maintenance")
ROLES: tuple[Role, ...] = ("staff", "director", "finance", "admin")
FIELD_ROLES: frozenset[Role] = frozenset({"staff", "director", "admin"})
"""Those who keep the records and record work."""
DIRECTORS: frozenset[Role] = frozenset({"director", "admin"})
FINANCE: frozenset[Role] = frozenset({"finance", "admin"})
