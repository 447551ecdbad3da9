"""The copies that were made of a letter: which have gone out, and whether what they say is still so."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from hashlib import sha256

from monitor.model.events.enforcement import Mailing, Step
from monitor.model.events.entries import Entry
from monitor.model.records.history import History
from monitor.model.records.parties import Party
from monitor.reports.enforcement.letter_values import why_groundless
from monitor.reports.mail.letter_values import Values
from monitor.reports.mail.wanted_letters import Mistake, WaitingLetter, for_event
from monitor.store.database import AnyRow
from monitor.store.obligations import obligations
from monitor.store.records import events, records
from monitor.store.session import Session

# A letter that has gone out is wrong if one of these changes. A new name, address or wording leaves it right.
_SUBSTANCE = {
    "where": "the place",
    "guarantee": "the guarantee",
    "issuer": "the guarantee",
    "violation": "the violation",
    "remedy": "the remedy",
    "until": "the deadline",
    "reason": "the reason",
    "duties": "the duties",
    "held": "the sums",
    "sums": "the sums",
}
_COVERED = re.compile(r"(.*) (\d{4}-\d\d-\d\d)\S*(?: \S+)? (open|overdue)")


def facts_of(session: Session, letter: WaitingLetter) -> Values:
    """All that its template is given, and where it goes, in the form in which a copy keeps them."""
    party = records.named(session.db, Party, [letter.party])[letter.party]
    facts = _values(letter) | {"party": party.name or party.id, "address": party.address or ""}
    facts["office"] = session.rules.settings.office
    return facts | ({"corrects": letter.corrects.copy.file} if letter.corrects else {})


def is_current(session: Session, copy: AnyRow, letter: WaitingLetter) -> bool:
    return copy.party == letter.party and _kept(copy) == facts_of(session, letter)


def mailings_of(entry: Entry, history: History) -> list[Entry]:
    """Each time that its letter went into the post. A receipt counts only if no mailing was recorded before it."""
    about = [(one, mailing) for one, mailing in history.events(Mailing) if mailing.event == entry.id]
    return [one for place, (one, mailing) in enumerate(about) if mailing.status == "mailed" or not place]


def sent_copies(copies: Sequence[AnyRow], mailings: Sequence[Entry]) -> list[AnyRow]:
    """Those that were printed, and the last that was made before each mailing."""
    mailed = set()
    for mailing in mailings:
        before = [one for one in copies if one.made_at <= mailing.recorded_at and mailing.id not in _covers(one)]
        mailed |= {copy.file for copy in before[-1:]}
    return [copy for copy in copies if copy.batch or copy.file in mailed]


def is_correction(copy: AnyRow) -> bool:
    return "corrects" in _kept(copy)


def why_withdrawn(session: Session, entry: Entry, history: History) -> str:
    """Why the event's letter would now be wrong whatever it said, if it would."""
    if entry.id in history.voids:
        return "Its entry was voided."
    return why_groundless(session, entry, history) if isinstance(entry.event, Step) else ""


def mistake_in(
    session: Session, copy: AnyRow, entry: Entry, history: History, right: WaitingLetter | None
) -> Mistake | None:
    """`right` is the letter that would go to the copy's party now."""
    said = _substance(_kept(copy) or _values_then(session, copy, entry, history))
    is_so = _substance(_values(right))
    changed = dict.fromkeys(_SUBSTANCE[name] for name in said if said[name] != is_so.get(name))
    if bool(said) == bool(is_so) and not changed:
        return None
    if not right:
        why = why_withdrawn(session, entry, history) or "It should have gone to another party."
    else:
        why = f"It is out of date in {' and '.join(changed)}." if said else "What it withdrew stands again."
    return Mistake(copy, why, _digest(is_so))


def mistake_in_reminder(session: Session, copy: AnyRow) -> Mistake | None:
    """Work that is done after a reminder does not make it wrong."""
    calendar = session.rules.calendar
    covered = {found[1]: found for found in map(_COVERED.fullmatch, _covers(copy)) if found}
    wrong = []
    for owed in obligations.named(session.db, covered).values():
        _, due, status = covered[owed.id].groups()
        is_gone = owed.party != copy.party or (owed.outcome == "withdrawn" and not owed.closed_by)
        was_in_time = owed.outcome == "done" or calendar.day(owed.due).isoformat() > due
        if is_gone or (status == "overdue" and was_in_time):
            wrong.append(f"“{owed.task}” is not {'theirs to do' if is_gone else 'overdue as it says'}.")
    return Mistake(copy, " ".join(sorted(set(wrong))), _digest(sorted(wrong))) if wrong else None


def state_of(mistake: Mistake | None, is_latest: bool) -> str:
    """Only the latest that a party got is worth correcting."""
    if not mistake:
        return "sent"
    return "outdated" if is_latest and mistake.copy.let_stand != mistake.digest else "superseded"


def marks_of(session: Session, copies: Sequence[AnyRow], wanted: Iterable[WaitingLetter]) -> dict[str, str]:
    """A word for each copy that should not be relied on, by file. `copies` are oldest first."""
    voided = events.voided(session.db) if copies else set()
    by_event = {letter.entry.id: letter for letter in wanted if letter.entry}
    latest = {copy.event or copy.party: copy for copy in copies}
    marks = {}
    for copy in copies:
        letter = by_event.get(copy.event)
        if copy.state:
            marks[copy.file] = "" if copy.state == "sent" else "outdated"
        elif copy.event in voided:
            marks[copy.file] = "void"
        elif copy is not latest[copy.event or copy.party]:
            marks[copy.file] = "replaced"
        else:
            marks[copy.file] = "outdated" if letter and not is_current(session, copy, letter) else ""
    return marks


def _values_then(session: Session, copy: AnyRow, entry: Entry, history: History) -> Values:
    """For a copy that did not keep its facts."""
    since = max(copy.made_at, entry.recorded_at)
    entries = [one for one in history.entries if one.recorded_at <= since and one is not history.voids.get(entry.id)]
    return _values(for_event(session, entry, replace(history, entries=entries)))


def _values(letter: WaitingLetter | None) -> Values:
    return dict(json.loads(json.dumps(letter.values()))) if letter else {}


def _kept(copy: AnyRow) -> Values:
    return dict(json.loads(copy.facts or "{}"))


def _covers(copy: AnyRow) -> list[str]:
    return list(json.loads(copy.covers))


def _substance(facts: Values) -> Values:
    return {name: facts[name] for name in _SUBSTANCE if name in facts}


def _digest(facts: object) -> str:
    return sha256(json.dumps(facts).encode()).hexdigest()[:16]
