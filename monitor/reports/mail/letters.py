"""Which letters are waiting to be printed, and which that have gone out call for a correction."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from monitor.model.events.enforcement import Step
from monitor.model.events.entries import Entry
from monitor.model.events.records import Transfer
from monitor.model.records.history import History
from monitor.reports.enforcement.letter_values import is_overtaken
from monitor.reports.mail import letter_copies
from monitor.reports.mail.refused import out_of_reach
from monitor.reports.mail.wanted_letters import (
    WITH_LETTERS,
    Covers,
    WaitingLetter,
    correction,
    due_by_post,
    for_event,
    reminder,
)
from monitor.store.database import AnyRow
from monitor.store.mail import letters
from monitor.store.records import events, histories
from monitor.store.session import Session


@dataclass
class EventLetter:
    """How the letter of one event stands."""

    entry: Entry
    copies: Sequence[AnyRow]
    wanted: WaitingLetter | None = None
    is_of_use: bool = False
    """Not once its bill is paid, say."""
    is_waiting: bool = False
    draft: AnyRow | None = None
    """The latest copy, if it has not gone out."""
    states: dict[str, str] = field(default_factory=dict)
    """Of the copies that have gone out, by file."""
    corrections: list[WaitingLetter] = field(default_factory=list)

    @property
    def needs_correcting(self) -> bool:
        """If so, the correction takes the place of a new copy."""
        return any(self.wanted and one.party == self.wanted.party for one in self.corrections)

    def has_stale_draft(self, session: Session) -> bool:
        return bool(self.draft and not (self.wanted and letter_copies.is_current(session, self.draft, self.wanted)))


class Shown(NamedTuple):
    letter: EventLetter
    marks: dict[str, str]
    lateness: str
    outdated: list[tuple[WaitingLetter, str]]
    """Each correction on offer, with its own lateness."""


def waiting(session: Session) -> list[WaitingLetter]:
    return first_waiting(session, None)[0]


def first_waiting(session: Session, most: int | None) -> tuple[list[WaitingLetter], int]:
    """Also how many more there are."""
    noted = sorted(letters.unmade(session.db, out_of_reach(session)), key=lambda row: row.under)
    found = waiting_for(session, noted[:most]) + reminders(session)
    return found[:most], len(found) - len(found[:most]) + len(noted) - len(noted[:most])


def waiting_for(session: Session, noted: Sequence[letters.Unmade]) -> list[WaitingLetter]:
    found = histories.for_cases(session.db, session.rules, (row.under for row in noted)).values()
    every = of_entries(session, found, (row.event for row in noted))
    return [one.wanted for one in every if one.wanted and one.is_waiting]


def reminders(session: Session) -> list[WaitingLetter]:
    return [reminder(session, party, owed) for party, owed in _to_remind(session).items()]


def corrections(session: Session) -> list[WaitingLetter]:
    """Those on offer. None is printed unless a person picks it."""
    outdated = letters.where(session.db, state="outdated")
    entries = list(filter(None, (events.one(session.db, copy.event) for copy in outdated if copy.event)))
    found = histories.load(session.db, session.rules, (entry.under for entry in entries)).values()
    offered = [letter for one in of_entries(session, found, [e.id for e in entries]) for letter in one.corrections]
    due = due_by_post(session) if outdated else {}
    for copy in outdated:
        mistake = None if copy.event else letter_copies.mistake_in_reminder(session, copy)
        if mistake:
            right = reminder(session, copy.party, due[copy.party]) if copy.party in due else None
            offered.append(correction(mistake, right))
    return offered


def count_to_print(session: Session) -> int:
    return len(letters.unmade(session.db, out_of_reach(session))) + len(_to_remind(session))


def count_outdated(session: Session) -> int:
    return len(letters.where(session.db, state="outdated"))


def unmade(session: Session, found: Iterable[History]) -> Iterator[letters.Unmade]:
    return as_noted(of_entries(session, found))


def as_noted(found: Iterable[EventLetter]) -> Iterator[letters.Unmade]:
    """For reconcile, which keeps the list that `waiting` reads."""
    for one in found:
        if one.wanted and one.is_waiting:
            is_unasked_welcome = one.wanted.template == "welcome" and not one.draft
            yield letters.Unmade(one.entry.id, one.entry.under, one.wanted.party, is_unasked_welcome)


def of_entries(session: Session, found: Iterable[History], only: Iterable[str] | None = None) -> list[EventLetter]:
    """For the entries that are named, or else for all that are recent or have a copy."""
    named = None if only is None else set(only)
    entries = [
        (entry, history)
        for history in found
        for entry in history.entries
        if entry.event.type in WITH_LETTERS and (named is None or entry.id in named)
    ]
    copies = letters.of_events(session.db, (entry.id for entry, _ in entries))
    return [
        _of_entry(session, entry, history, copies[entry.id])
        for entry, history in entries
        if named or copies[entry.id] or history.is_news(entry)
    ]


def shown_for(session: Session, history: History, event_ids: Iterable[str]) -> dict[str, Shown]:
    """For the pages of these events, by id."""
    shown = {}
    for letter in of_entries(session, [history], event_ids):
        marks = letter_copies.marks_of(session, letter.copies, filter(None, [letter.wanted]))
        if letter.draft and not letter.wanted:
            marks[letter.draft.file] = marks[letter.draft.file] or "outdated"
        outdated = [(one, one.lateness(session)) for one in letter.corrections]
        shown[letter.entry.id] = Shown(
            letter, marks, letter.wanted.lateness(session) if letter.wanted else "", outdated
        )
    return shown


def reminder_states(session: Session, copies: Sequence[AnyRow]) -> dict[str, str]:
    """Of those printed for one party, by file. Each lists all that is due, and so takes the place of the last."""
    states = {copy.file: "sent" if copy.state == "sent" else "superseded" for copy in copies}
    mistake = letter_copies.mistake_in_reminder(session, copies[-1])
    return states | {copies[-1].file: letter_copies.state_of(mistake, is_latest=True)}


def _of_entry(session: Session, entry: Entry, history: History, copies: Sequence[AnyRow]) -> EventLetter:
    is_withdrawn = bool(letter_copies.why_withdrawn(session, entry, history))
    wanted = None if is_withdrawn else for_event(session, entry, history)
    mailings = letter_copies.mailings_of(entry, history)
    sent = letter_copies.sent_copies(copies, mailings)
    latest = {copy.party: copy for copy in sent}
    letter = EventLetter(entry, copies, wanted)
    for copy in sent:
        right = wanted if wanted and wanted.party == copy.party else None
        is_comparable = wanted or is_withdrawn  # A changed pack may no longer have this letter.
        mistake = letter_copies.mistake_in(session, copy, entry, history, right) if is_comparable else None
        letter.states[copy.file] = letter_copies.state_of(mistake, copy is latest[copy.party])
        if mistake and letter.states[copy.file] == "outdated":
            letter.corrections.append(correction(mistake, right, entry))
    if copies and copies[-1] not in sent and not letter_copies.is_correction(copies[-1]):
        letter.draft = copies[-1]
    if wanted:
        letter.wanted = wanted._replace(covers=[*wanted.covers, *(mailing.id for mailing in mailings)])
        is_told = wanted.party in latest or (mailings and not sent)
        is_due = letter.draft or (not is_told and (copies or history.is_news(entry)))
        letter.is_of_use = _is_of_use(session, entry, history)
        letter.is_waiting = bool(is_due) and letter.is_of_use and not letter.needs_correcting
    return letter


def _is_of_use(session: Session, entry: Entry, history: History) -> bool:
    if isinstance(entry.event, Transfer):
        return entry.event.to == history.responsibility()[-1][1]
    return not (isinstance(entry.event, Step) and is_overtaken(session, entry, history))


def _to_remind(session: Session) -> dict[str, Covers]:
    """Those with no email who have yet to hear of something."""
    owed = due_by_post(session)
    covered = letters.reminded_of(session.db, owed)
    return {party: covers for party, covers in owed.items() if not covered.issuperset(covers.values())}


def marks_for(session: Session, copies: Sequence[AnyRow]) -> dict[str, str]:
    """As `marks_of` gives them, for any few of the town's copies."""
    db = session.db
    drafts = [copy for copy in copies if not copy.state]
    event_ids = {copy.event for copy in drafts if copy.event}
    beside = [one for own in letters.of_events(db, event_ids).values() for one in own]
    for party in {copy.party for copy in drafts if not copy.event}:
        beside += letters.where(db, event=None, party=party)
    noted = [row for row in letters.unmade(db, out_of_reach(session)) if row.event in event_ids] if event_ids else []
    sent = [copy for copy in copies if copy.state]
    return letter_copies.marks_of(session, [*sent, *beside], waiting_for(session, noted))


def standing(session: Session, **matching: str | None) -> list[AnyRow]:
    """The letters that were made, without those whose event has been voided."""
    voided = events.voided(session.db)
    return [row for row in letters.where(session.db, **matching) if row.event not in voided]
