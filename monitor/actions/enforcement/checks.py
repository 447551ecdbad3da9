"""Refuses an event that its case does not allow."""

from monitor.actions.obligations.reconcile import follow_up
from monitor.enforcement.refusals import check_case_event, check_forfeiture
from monitor.enforcement.slips import check_slips
from monitor.model.events.any_event import AnyEvent
from monitor.model.events.base import Void
from monitor.model.events.enforcement import AboutStep, Step
from monitor.model.events.money import Cost, DefaultNotice, Draw, Recovery, TaxRoll
from monitor.model.records.history import History
from monitor.model.records.places import Facility
from monitor.store import locks
from monitor.store.enforcement import cases
from monitor.store.obligations import obligations
from monitor.store.records import records
from monitor.store.session import Session


def check_case(session: Session, event: AnyEvent, history: History) -> None:
    names_a_case = isinstance(event, Cost | Recovery | Draw) and event.case
    if names_a_case or isinstance(event, Step | AboutStep) or (isinstance(event, Void) and history.events(Step)):
        follow_up(session, history.record.id)
        check_case_event(event, history, obligations.under(session.db, [history.record.id]))
    if isinstance(event, Step) and event.case and event.forfeiture is not None:
        locks.job(session.db, "forfeitures")  # The limit is over all cases.
        every = cases.every(session)
        check_forfeiture(event, every[event.case], every.values())
    if names_a_case or isinstance(event, Step | AboutStep | DefaultNotice):
        check_slips(event, history, obligations.under(session.db, [history.record.id]), session.now)
    if isinstance(event, TaxRoll) and isinstance(history.record, Facility):
        _check_parcels(session, event, history.record, history)


def _check_parcels(session: Session, charge: TaxRoll, facility: Facility, history: History) -> None:
    """Parcels are listed by site, and no agreement says that they are all this owner's."""
    parcels = set(history.sites[facility.site or ""][-1].record.parcels)
    there = {one.owner for one in records.at_site(session.db, Facility, facility.site or "")}
    there |= {one.responsible(session.today, one.record) for one in history.agreements}
    others = there - {None, history.answerable(session.today, facility)}
    if others and len(parcels) > 1 and set(charge.shares or parcels) == parcels:
        charge.doubt("take in every parcel at the site, though another owner is there and would pay too", "shares")
