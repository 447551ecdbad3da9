"""The parts of a mail's text."""

from collections.abc import Sequence
from typing import NamedTuple


class Entry(NamedTuple):
    title: str
    place: str
    facts: Sequence[tuple[str, str]]


class Section(NamedTuple):
    heading: str
    subject: str
    lead: str
    entries: Sequence[Entry]
    next_step: str


class StageWords(NamedTuple):
    heading: str
    lead: str
    for_party: str
    for_staff: str
