"""Whether what others did during a rehearsal bears on it. The audit trail says what they did."""

from collections.abc import Iterable

from sqlalchemy import Connection

from monitor.model.events.any_event import EVENT_TYPES
from monitor.model.fields import Value
from monitor.model.records.records_file import KINDS
from monitor.model.records.references import UNDER, references
from monitor.store.access import audit
from monitor.store.database import AnyRow
from monitor.store.gauges import readings
from monitor.store.obligations import obligations
from monitor.store.publishing import Fate, Publication
from monitor.store.records import events, records
from monitor.store.session import Session

Name = tuple[str, str]
_FATES: tuple[Fate, ...] = ("new", "changed", "gone")
_OF_THE_TOWN = {"staff", "source", "inspector", "program"}
"""The kinds of record that are checked against all the rest, or that bear on them."""
_OVERLAP = 1000
"""On PostgreSQL a line of the trail can be committed after later ones, though not after this many."""


class Crossed(Exception):
    """The rehearsal is out of date."""


class Footprint:
    """What a rehearsal wrote and what it rests on. Make it at the start, and `take` it at the end."""

    def __init__(self, rehearsed: Session) -> None:
        self._fingerprint = rehearsed.rules.fingerprint
        self._seen = set(audit.last_numbers(rehearsed.db, _OVERLAP))
        self._first = min(self._seen) if len(self._seen) == _OVERLAP else 0
        self._nouns: set[str] = set()
        self._written: set[Name] = set()
        self._named: set[Name] = set()
        self._removed: set[Name] = set()
        self._cut_back: set[str] = set()
        """The instruments that lose a version, or their record. It lists the obligations that go with those."""
        self._owed = 0

    def take(self, db: Connection, publication: Publication) -> None:
        """While `db` still sees the town as it was at the start."""
        for fate in _FATES:
            for noun, record_id, body in publication.rows("record_version", fate, "kind, id, body"):
                self._nouns.add(noun)
                self._written.add(_name(noun, record_id))
                self._named.update(_names_in(KINDS[noun].model_validate_json(body)))
            for event_id, under, kind, body in publication.rows("event", fate, "id, under, type, body"):
                self._written |= {("event", event_id), (UNDER, under)}
                self._named.update(_names_in(EVENT_TYPES[kind].model_validate_json(body)))
        self._removed.update(_name(*row) for row in publication.rows("record", "gone", "kind, id"))
        self._removed.update(("event", row.id) for row in publication.rows("event", "gone", "id"))
        self._written |= self._removed
        versions = (_name(*row) for row in publication.rows("record_version", "gone", "kind, id"))
        self._cut_back = {one for noun, one in {*versions, *self._removed} if noun == UNDER}
        self._owed = obligations.count_under(db, self._cut_back)

    def check(self, session: Session) -> None:
        db = session.db
        done = (row for row in audit.from_number(db, self._first) if row.seq not in self._seen)
        is_crossed = session.rules.fingerprint != self._fingerprint or any(self._bears(session, row) for row in done)
        if is_crossed or any(readings.last_stored(db, one) for noun, one in self._removed if noun == "source"):
            raise Crossed
        if obligations.count_under(db, self._cut_back) != self._owed:  # A storm or a date leaves no line in the trail.
            raise Crossed

    def _bears(self, session: Session, done: AnyRow) -> bool:
        if done.kind in ("import", "export", "program") or done.action in ("merged", "undid the merge of"):
            return True
        if (done.action, done.kind) == ("recorded", "event"):
            return self._event_bears(session, done.subject)
        if done.action in ("added", "changed") and done.kind in KINDS:
            return self._record_bears(session, done)
        may_rest_on_it = done.kind in ("submission", "letters") or done.action == "made a letter to"
        return _name(done.kind, done.subject) in self._removed or (may_rest_on_it and bool(self._removed))

    def _event_bears(self, session: Session, event_id: str) -> bool:
        entry = events.one(session.db, event_id)
        if not entry or "program" in self._nouns or (UNDER, entry.under) in self._named:
            return True
        names = {("event", event_id), (UNDER, entry.under), *_names_in(entry.event)}
        if entry.event.type != "work":  # Money and the like also rest on the site, its parcels and its facilities.
            for kind in (KINDS["agreement"], KINDS["permit"]):
                for instrument in records.named(session.db, kind, [entry.under]).values():
                    names.update(_names_in(instrument))
        return not self._written.isdisjoint(names)

    def _record_bears(self, session: Session, done: AnyRow) -> bool:
        record = records.one(session.db, KINDS[done.kind], done.subject)
        name = _name(done.kind, done.subject)
        if not record or (self._nouns | {done.kind}) & _OF_THE_TOWN:
            return True
        if done.action == "added" and done.kind in self._nouns:  # A row may have been about that one.
            return True
        # No check rests on what a party's record says.
        return (name in self._named and done.kind != "party") or not self._written.isdisjoint(
            {name, *_names_in(record)}
        )


def _name(noun: str, record_id: str) -> Name:
    """Work is recorded under an agreement, permit or facility by its id alone."""
    return (UNDER if noun in ("agreement", "permit", "facility") else noun), record_id


def _names_in(value: Value) -> Iterable[Name]:
    return (_name(one.noun, one.id) for one in references(value))
