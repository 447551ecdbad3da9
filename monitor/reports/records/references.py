"""What a reader is given in place of an id that the service made up, and the way back from a reference."""

import re
from collections.abc import Iterator

from monitor.reports.records.event_words import title_of
from monitor.store.obligations import obligations
from monitor.store.records import context, events, histories
from monitor.store.records.search import Found
from monitor.store.session import Session

_MADE_UP = re.compile(r"(?:[a-z_-]+-|(?=.{24}$))([0-9a-f]{4})([0-9a-f]{4})(?:[0-9a-f]{2}){1,8}(?:-\d+|-notice)?")
"""A type and a form's key or a digest, or a submission's key alone."""
_IN_TEXT = re.compile(r"'?(?<![\w:%-])([\w.%-]+:[\w.%:-]*\w|[\w-]+-[0-9a-f]{6,24}(?:-\d+|-notice)?)(?![\w-])'?")
_QUOTED = re.compile(r"([0-9a-f]{4})[ -]?([0-9a-f]{4})")


def reference_of(event_id: str) -> str:
    """An id of the user's own is given as it is. One that the service made up is cut to what can be read out."""
    made_up = _MADE_UP.fullmatch(event_id)
    return f"{made_up[1]}-{made_up[2]}".upper() if made_up else event_id


def entry_words(session: Session, event_id: str) -> str | None:
    entry = events.one(session.db, event_id)
    if not entry:
        return None
    calendar = session.rules.calendar
    title = title_of(entry.event, histories.one(session.db, session.rules, entry.under))
    return f"{title}, {calendar.words(calendar.day(entry.event.at))}"


def without_ids(session: Session, text: str) -> str:
    """A refusal as a page gives it. A program, which has only the ids to go by, gets it as it was raised."""

    def in_words(found: re.Match[str]) -> str:
        owed = (obligations.one if ":" in found[1] else obligations.of_finding)(session.db, found[1])
        words = owed.task if owed else entry_words(session, found[1]) if _MADE_UP.fullmatch(found[1]) else None
        return f"“{words}”" if words else found[0]

    return _IN_TEXT.sub(in_words, text)


def referred_to(session: Session, wanted: str) -> Iterator[Found]:
    """A mail's reference is an obligation, and a letter's is an entry. Either may be pasted with its label."""
    db, rules, _ = session
    reference = re.sub(r"(?i)^ref(erence)?[:. ]+", "", wanted.strip()).strip()
    spellings = list(dict.fromkeys([wanted.strip(), reference, reference.rstrip(".,;"), reference.lower()]))
    for owed in obligations.named(db, spellings).values():
        where = context.load(db, rules, [owed]).where(owed)
        yield Found("obligation", owed.id, owed.task, f"{where}, due {rules.calendar.words(owed.due)}")
    quoted = _QUOTED.fullmatch(reference.rstrip(".,;").lower())
    spellings += events.ids_holding(db, f"-{quoted[1]}{quoted[2]}") if quoted else []
    for entry in filter(None, (events.one(db, event_id) for event_id in spellings)):
        title = title_of(entry.event, histories.one(db, rules, entry.under))
        place = context.load(db, rules, [], [entry.under]).place(entry.under)
        yield Found("event", entry.id, title, f"{place}, {rules.calendar.words(entry.event.at)}")
