"""Gathers the doubts about an entry, since one confirmation answers them all."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from monitor.model.errors import Doubtful, Problem

_gathered: ContextVar[list[Problem] | None] = ContextVar("doubts", default=None)


def raise_doubt(cause: str, *place: str | int) -> None:
    """At once, or at the end of `all_doubts`."""
    gathered = _gathered.get()
    if gathered is None:
        raise Doubtful(cause, *place)
    gathered.append(Problem(place, cause))


@contextmanager
def all_doubts() -> Iterator[None]:
    """A refusal comes first, so that nobody confirms what is then refused."""
    gathered: list[Problem] = []
    token = _gathered.set(gathered)
    try:
        yield
    finally:
        _gathered.reset(token)
    if gathered:
        raise Doubtful.of(dict.fromkeys(gathered))
