"""How long work says how far it has got. Any layer may call it, and it does nothing unless someone watches."""

from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")


@dataclass
class Step:
    doing: str
    """In users' words, such as "Checking the rows"."""
    total: int | None = None
    done: int = 0

    @property
    def percent(self) -> int | None:
        return min(100, 100 * self.done // self.total) if self.total else None


@dataclass
class Watch:
    """Another thread looks at it now and then, so the work never waits for whoever shows it."""

    step: Step | None = None
    on_end: Callable[[], None] = lambda: None


_watch: ContextVar[Watch | None] = ContextVar("watch", default=None)


@contextmanager
def watched(watch: Watch) -> Iterator[None]:
    token = _watch.set(watch)
    try:
        yield
    finally:
        _watch.reset(token)


@contextmanager
def step(doing: str, total: int | None = None) -> Iterator[Step]:
    """Add to its `done` as the work goes on. A step within another is not shown."""
    own = Step(doing, total)
    watch = _watch.get()
    if not watch or watch.step:
        yield own
        return
    watch.step = own
    try:
        yield own
    finally:
        watch.step = None
        watch.on_end()


def counted(doing: str, items: Iterable[T], total: int | None = None) -> Iterator[T]:
    """A step that goes through the items."""
    with step(doing, len(items) if total is None and isinstance(items, Sized) else total) as own:
        for item in items:
            yield item
            own.done += 1
