"""How a change to a source's readings gets its transactions: one if it is small, and otherwise many short ones."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from datetime import datetime
from time import monotonic
from typing import TypeVar

from monitor.actions.obligations.reconcile import SLICE_SECONDS, make_way
from monitor.actions.town import Town
from monitor.model.times import FAR_AHEAD
from monitor.progress import step
from monitor.store import locks
from monitor.store.database import Locks
from monitor.store.gauges import followers, readings
from monitor.store.operations.job_lock import turn_at
from monitor.store.session import Session

T = TypeVar("T")
FEW_ROWS = 4000
"""That one transaction may store or take out."""
FEW_LATER = 40_000
"""Readings that it may work out again."""
FEW_FOLLOWERS = 30
"""Agreements and permits that it may bring up to date."""


class InOne:
    """Stands in for the town, and gives the same transaction each time."""

    def __init__(self, session: Session) -> None:
        self.session = session

    def view(self) -> AbstractContextManager[Session]:
        return nullcontext(self.session)

    def change(self, keep: bool = True, about: Locks | None = None) -> AbstractContextManager[Session]:
        return nullcontext(self.session)


Turns = Town | InOne


def has_little_effect(session: Session, source: str, since: datetime = FAR_AHEAD, weight: int = 1) -> bool:
    """Whether one transaction can work out a change to its readings. One of `weight` 2 costs twice the usual."""
    is_long = readings.time_after(session.db, source, FEW_LATER // weight, since)
    return not is_long and len(followers.of_source(session.db, source)) * weight <= FEW_FOLLOWERS


def trial(town: Town, is_small: bool) -> AbstractContextManager[Session]:
    """A change that is never kept."""
    return town.change(keep=False) if is_small else town.rehearsal()


@contextmanager
def turns_for(town: Town, is_small: bool, dry_run: bool) -> Iterator[Turns]:
    """One file is changed at a time, since each is fitted in among the others."""
    if dry_run:
        with trial(town, is_small) as session:
            yield InOne(session)
        return
    with turn_at("readings", town.database, wait=True):
        if is_small:
            with town.change() as session:
                yield InOne(session)
        else:
            make_way(town)
            yield town


def in_slices(turns: Turns, source: str, doing: str, parts: Sequence[T], write: Callable[[Session, T], None]) -> None:
    with step(doing, len(parts)) if parts else nullcontext() as written:
        while written and written.done < len(parts):
            with turns.change(about=locks.sources([source])) as session:
                until = monotonic() + SLICE_SECONDS
                for part in parts[written.done :]:
                    write(session, part)
                    written.done += 1
                    if monotonic() > until:
                        break
