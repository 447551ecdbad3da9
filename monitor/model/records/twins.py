"""Which duty of an agreement a newly read one is a new wording of."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from monitor.model.records.agreements import Duty

_FILLER = {"the", "a", "an", "and", "or", "of", "to", "for", "at", "in", "on", "its", "all", "any", "with", "from"}
_SAME_VERB = {"check": "inspe", "exami": "inspe", "clear": "clean", "cut": "mow", "mowin": "mow"}
_LIKE_ENOUGH = 0.6


class Wanted(NamedTuple):
    task: str
    facility: str | None
    kinds: frozenset[str]
    """Of its schedules."""


def twins(wanted: Mapping[int, Wanted], duties: Sequence[Duty], copies: Collection[str]) -> dict[int, str]:
    """The id of each one's twin, if it has one. No duty is the twin of two.

    `copies` came unchanged from a superseded agreement. A new exhibit rewords those, so a like task is enough.
    """
    scored = []
    for number, new in wanted.items():
        words = _words(new.task)
        for place, duty in enumerate(duties):
            theirs = _words(duty.task or duty.id)
            shared = len(words & theirs)
            likeness = shared / max(len(words | theirs), 1)
            same_kind = bool(new.kinds & {schedule.kind for schedule in duty.schedule})
            same_place = new.facility == duty.facility
            is_like = shared >= _LIKE_ENOUGH * max(min(len(words), len(theirs)), 1)
            is_reworded = duty.id in copies and is_like and (same_place or None in (new.facility, duty.facility))
            if (is_reworded and (same_kind or likeness == 1)) or (likeness == 1 and same_place and same_kind):
                scored.append((not same_kind, -likeness, not same_place, number, place))
    found: dict[int, str] = {}
    for *_, number, place in sorted(scored):
        if duties[place].id not in found.values():
            found.setdefault(number, duties[place].id)
    return found


def _words(task: str) -> set[str]:
    """By their first letters, so that "inspection" is "inspect"."""
    stems = (word.removesuffix("s")[:5] for word in re.findall(r"\w+", task.casefold()) if word not in _FILLER)
    return {_SAME_VERB.get(stem, stem) for stem in stems}
