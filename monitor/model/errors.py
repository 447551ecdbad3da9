"""Errors that a user can put right, each with its place and its cause."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from typing import NamedTuple

Place = tuple[str | int, ...]
MAX_SHOWN = 10


class Problem(NamedTuple):
    place: Place
    cause: str

    @property
    def field(self) -> str:
        steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in self.place)
        return "".join(steps).removeprefix(".")

    def __str__(self) -> str:
        return f"{self.field}: {self.cause}" if self.place else self.cause


class BadInput(Exception):
    """Input that is refused whole. Nothing was stored."""

    def __init__(self, cause: str, *place: str | int) -> None:
        super().__init__(cause)
        self.problems = [Problem(place, cause)]

    @classmethod
    def of(cls, problems: Iterable[Problem]) -> "BadInput":
        error = cls("")
        error.problems = list(problems)
        return error

    def __str__(self) -> str:
        lines = [str(problem) for problem in self.problems[:MAX_SHOWN]]
        if len(self.problems) > MAX_SHOWN:
            lines.append(f"and {len(self.problems) - MAX_SHOWN} more")
        return "\n".join(lines)


class Forbidden(BadInput):
    """The role may not record this."""


class TooOften(BadInput):
    """Tried too many times in a short while."""


class Outdated(BadInput):
    """Someone else changed the record after the form was opened."""


class Doubtful(BadInput):
    """Possible, but more likely a slip. The cause says what it would do, and it is taken once it is confirmed."""

    def __str__(self) -> str:
        return f"{super().__str__()}. If that is right, add 'confirmed: true'."


class RestsOn(BadInput):
    """A void is refused, because a later entry rests on what it would cancel."""

    def __init__(self, what: str, entry_id: str) -> None:
        super().__init__(f"{what} rests on it; void that first", "event")
        self.entry_id = entry_id

    def __str__(self) -> str:
        """A program needs the id, where a page gives a link."""
        return f"{super().__str__()} (the event {self.entry_id!r})"


@contextmanager
def inside(*place: str | int) -> Iterator[None]:
    """Say where in a larger input the errors raised here belong."""
    try:
        yield
    except BadInput as error:
        error.problems = [Problem(place + found.place, found.cause) for found in error.problems]
        raise
    except ValueError as error:
        raise BadInput(str(error), *place) from None


def quoted(value: object) -> str:
    text = str(value)
    return repr(text if len(text) <= 60 else text[:57] + "...")


def unknown(what: str, name: object, known: Iterable[str]) -> str:
    """Name the nearest of `known`, or all of them if they are few."""
    names = sorted(known)
    folded = {other.casefold(): other for other in names}
    nearest = get_close_matches(str(name)[:100].casefold(), folded, n=1)
    if nearest:
        return f"unknown {what} {quoted(name)}; did you mean {folded[nearest[0]]!r}?"
    listed = f"; expected one of {', '.join(names)}" if 0 < len(names) <= 16 else ""
    return f"unknown {what} {quoted(name)}{listed}"
