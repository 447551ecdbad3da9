"""Checks that an event about duties or a hand-over does what its sender would expect."""

from collections.abc import Iterator
from contextlib import contextmanager

from monitor.actions.obligations import slips
from monitor.actions.obligations.reconcile import follow_up
from monitor.model.events.entries import Entry
from monitor.model.events.gauges import Snowmelt
from monitor.model.events.obligations import Extension, Reassignment, Waiver, Work
from monitor.model.events.records import AsBuilt, Transfer
from monitor.model.records.history import History
from monitor.model.records.places import Facility
from monitor.schedules.rain.snowmelt import least_snow, why_nothing_follows
from monitor.store.obligations import obligations
from monitor.store.records import retirements
from monitor.store.session import Session


@contextmanager
def checking_effect(session: Session, entry: Entry, history: History) -> Iterator[None]:
    """Around the storing of an event. Only the replay can tell what one does, so a refusal rolls it back."""
    db = session.db
    event = entry.event
    if isinstance(event, Work) and event.is_from_form:  # Nobody else would be asked.
        facility = event.under if isinstance(history.record, Facility) else event.facility
        retired = retirements.at_sites(db, history.calendar, [history.record.site]).facilities
        slips.check_work(event, obligations.named(db, event.obligations), retired.get(facility or ""), history)
    if isinstance(event, Transfer):
        slips.check_transfer(event, history)
    if isinstance(event, AsBuilt):
        slips.check_as_built(event, history)
    if isinstance(event, Snowmelt) and event.is_from_form and least_snow(history):
        yield
        follow_up(session)
        if all(one.found_by != entry.id for one in obligations.listed_under(db, [entry.under])):
            event.query(f"this would make nothing due, since {why_nothing_follows(event, history)}", "snow")
        return
    is_standing = isinstance(event, Waiver) and event.until  # What it is for may be yet to open.
    if is_standing or not isinstance(event, Waiver | Extension | Reassignment):
        yield
        return
    follow_up(session, entry.under)
    before = obligations.under(db, [entry.under])
    yield
    follow_up(session)
    slips.check_effect(entry, before, obligations.under(db, [entry.under]), history)
