"""The reference that a mail or a letter gives its reader to quote, and the way back from it."""

import re
from collections.abc import Iterator

from monitor.reports.records.event_words import title_of
from monitor.store.obligations import obligations
from monitor.store.records import context, events, histories
from monitor.store.records.search import Found
from monitor.store.session import Session

_MADE_UP = re.compile(r"[a-z_]+-([0-9a-f]{4})([0-9a-f]{4})(?:[0-9a-f]{2}|[0-9a-f]{4}|[0-9a-f]{16})")
_QUOTED = re.compile(r"([0-9a-f]{4})[ -]?([0-9a-f]{4})")


def reference_of(event_id: str) -> str:
    """An id of the user's own is given as it is. One that the service made up is cut to what can be read out."""
    made_up = _MADE_UP.fullmatch(event_id)
    return f"{made_up[1]}-{made_up[2]}".upper() if made_up else event_id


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
