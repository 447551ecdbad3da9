"""What merging and undoing share: their effect is worked out at once, and nobody is mailed about the past."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from monitor.actions.obligations.facility_states import facilities_touched
from monitor.actions.records.at_once.running import all_at_once, clear_backlog, work_out
from monitor.actions.records.imports import Imported, queue_sources, say_nothing_of_the_past
from monitor.actions.town import Town
from monitor.model.errors import BadInput, RestsOn
from monitor.model.events.entries import Entry
from monitor.model.gauges.sources import Source
from monitor.model.inspections.inspectors import Inspector
from monitor.model.money.guarantee import Guarantee
from monitor.model.records.agreements import AtSite
from monitor.model.records.base import Record
from monitor.model.records.parties import Party
from monitor.model.records.places import Facility, Site
from monitor.model.records.records_file import KINDS
from monitor.reports.records import event_words
from monitor.store.mail import notices
from monitor.store.obligations import obligations, reconcile_queue
from monitor.store.records import histories, records, search
from monitor.store.session import Session


@dataclass
class Corrected(Imported):
    notes: list[str] = field(default_factory=list)
    """What it does, in words."""


def correct(town: Town, work: Callable[[Session, Corrected], None], dry_run: bool) -> Corrected:
    def corrected(session: Session) -> Corrected:
        with correcting(session) as result:
            work(session, result)
        return result

    return all_at_once(town, corrected, dry_run, reads_all=True)


@contextmanager
def correcting(session: Session) -> Iterator[Corrected]:
    db = session.db
    clear_backlog(session, wholly=True)
    last_notice = notices.newest(db)
    failing = {row.subject for row in reconcile_queue.failing(db)}
    result = Corrected()
    with obligations.noting_changes(db) as pairs:
        yield result
        work_out(session)
    for row in reconcile_queue.failing(db):
        if row.subject not in failing:
            raise BadInput(f"Nothing was changed, since {row.subject} could not be worked out afterwards: {row.error}")
    result.obligations = [(old, new) for old, new in pairs if not old or replace(old, version=new.version) != new]
    # "No longer due" would mislead someone who still owes the same under the record that stays.
    say_nothing_of_the_past(session, last_notice, result, also=("withdrawn",))


def queue_records(session: Session, named: Collection[tuple[str, str]]) -> None:
    """For reconcile and for search, each by its noun and id. Any that is no longer listed is passed over."""
    db = session.db
    found: list[Record] = []
    for noun, kind in KINDS.items():
        found += records.named(db, kind, (record_id for of, record_id in named if of == noun)).values()
    sites = {one.parent or one.id for one in found if isinstance(one, Site | Facility | AtSite)}
    at_sites = (there for kind in histories.INSTRUMENTS for there in records.belonging_to(db, kind, sites).values())
    reconcile_queue.mark(db, "under", {one.id for there in at_sites for one in there})
    reconcile_queue.mark(db, "under", {one.under for one in found if isinstance(one, Guarantee)})
    reconcile_queue.mark(db, "under", facilities_touched(session, found))
    reconcile_queue.mark(db, "inspector", (one.id for one in found if isinstance(one, Inspector)))
    reconcile_queue.mark(db, "party", (one.id for one in found if isinstance(one, Party)))
    queue_sources(session, [one.id for one in found if isinstance(one, Source)])
    search.index_changed(session, found)


def refusal_for(session: Session, entry: Entry) -> RestsOn:
    title = event_words.title_of(entry.event, histories.one(session.db, session.rules, entry.under))
    day = session.rules.calendar.words(entry.event.at)
    return RestsOn(f"the entry “{title}” of {day}, under {entry.under},", entry.id)
