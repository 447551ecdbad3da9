"""Keeps a person's mail back while reconcile may still add to it, so that a storm stored in slices makes one mail."""

from collections import defaultdict
from collections.abc import Iterable, Sequence, Set
from time import monotonic
from weakref import WeakKeyDictionary

from monitor.actions.mail.directory import directory
from monitor.model.mail.notices import OF_RAIN, Topic
from monitor.model.records.parties import Party
from monitor.store.database import Database
from monitor.store.mail import backlog
from monitor.store.mail.backlog import Work
from monitor.store.mail.outbox import Turn, Urgency
from monitor.store.obligations import reconcile_queue
from monitor.store.records import records
from monitor.store.session import Session

LONGEST_SECONDS = 120
"""However busy the town is, nobody's mail is kept back for longer."""
_BEHIND_BULK_SECONDS = 30
"""For an alert, while only an import or a rebuild is being worked out."""
_BEHIND_READINGS_SECONDS = 5
"""Readings may come without a pause, and few of them make a storm."""
_kept_since: WeakKeyDictionary[Database, dict[str, tuple[int, float]]] = WeakKeyDictionary()
"""By address, the oldest notice and since when. It outlasts a round, or each would start the wait afresh."""


class Gathering:
    """For one round of sending."""

    def __init__(self, database: Database) -> None:
        self._since = _kept_since.setdefault(database, {})
        self._instruments: dict[str, dict[str, Set[str]]] = {}
        """By address and then party, the ids of its agreements and permits."""
        self._in_the_way: set[Work] = set()

    def kept_back(self, session: Session, turns: Sequence[Turn]) -> set[str]:
        """Staff hear of the whole town, so any work bears on them. A contact waits only for that of their parties."""
        due = reconcile_queue.kinds_due(session.db, session.now) if turns else set()
        if not due:
            self.release(turn.to for turn in turns)
            return set()
        people = directory(session)
        contacts = {turn.to for turn in turns if not people.is_inside(turn.to)}
        own = self._work_for(session, contacts, {topic for topic, _ in due})
        kept = set()
        for to, urgency, _, first in turns:
            kinds = due
            if to in contacts:
                kinds = {(work.topic, work.is_urgent) for work in own[to]}
                # Another of their sites may have had the same rain.
                if sum(map(len, self._instruments[to].values())) > 1:
                    kinds |= {(topic, True) for topic in OF_RAIN} & due
                if urgency == Urgency.ALERT:
                    self._in_the_way.update(work for work in own[to] if not work.is_urgent)
            if kinds and self._waited(to, first) < _longest(kinds, urgency):
                kept.add(to)
        return kept

    def release(self, recipients: Iterable[str]) -> None:
        """Their next mail has a wait of its own."""
        for to in recipients:
            self._since.pop(to, None)

    @property
    def has_to_hurry(self) -> bool:
        return bool(self._in_the_way)

    def hurry(self, session: Session) -> None:
        """An owner's alert does not wait for a whole import or rebuild: their own part of that is made urgent."""
        subjects: dict[Topic, list[str]] = defaultdict(list)
        while self._in_the_way:
            work = self._in_the_way.pop()
            subjects[work.topic].append(work.subject)
        for topic, some in subjects.items():
            reconcile_queue.mark(session.db, topic, reconcile_queue.due_among(session.db, topic, some, session.now))

    def _waited(self, to: str, first: int) -> float:
        if to not in self._since or self._since[to][0] != first:  # Another process may have sent the last one.
            self._since[to] = (first, monotonic())
        return monotonic() - self._since[to][1]

    def _work_for(self, session: Session, contacts: Set[str], topics: Set[Topic]) -> dict[str, list[Work]]:
        self._look_up(session, contacts - self._instruments.keys())
        instruments = {party: own for to in contacts for party, own in self._instruments[to].items()}
        by_party = defaultdict(list)
        for party, work in backlog.work_for(session.db, instruments, topics, session.now):
            by_party[party].append(work)
        return {to: [work for party in self._instruments[to] for work in by_party[party]] for to in contacts}

    def _look_up(self, session: Session, contacts: Set[str]) -> None:
        parties = records.with_addresses(session.db, Party, contacts)
        instruments = backlog.instruments_of(session.db, {party.id for party in parties}) if parties else {}
        self._instruments |= {to: {} for to in contacts}
        for party in parties:
            for to in contacts & set(party.emails_on(session.today)):
                self._instruments[to][party.id] = instruments.get(party.id, set())


def _longest(kinds: Set[tuple[Topic, bool]], urgency: int) -> float:
    bulk = _BEHIND_BULK_SECONDS if urgency <= Urgency.ALERT else LONGEST_SECONDS
    return max(
        bulk if not is_urgent else _BEHIND_READINGS_SECONDS if topic in OF_RAIN else LONGEST_SECONDS
        for topic, is_urgent in kinds
    )
