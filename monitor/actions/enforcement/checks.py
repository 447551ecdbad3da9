"""Refuses an event that its case does not allow."""

from monitor.actions.obligations.reconcile import catch_up
from monitor.enforcement.refusals import check_case_event, check_forfeiture
from monitor.enforcement.slips import check_slips
from monitor.model.events.any_event import AnyEvent
from monitor.model.events.base import Void
from monitor.model.events.enforcement import AboutStep, Step
from monitor.model.events.money import Cost, DefaultNotice, Draw, Recovery
from monitor.model.records.history import History
from monitor.store.enforcement import cases
from monitor.store.obligations import obligations
from monitor.store.session import Session


def check_case(session: Session, event: AnyEvent, history: History) -> None:
    names_a_case = isinstance(event, Cost | Recovery | Draw) and event.case
    if names_a_case or isinstance(event, Step | AboutStep) or (isinstance(event, Void) and history.events(Step)):
        catch_up(session)
        check_case_event(event, history, obligations.under(session.db, [history.record.id]))
    if isinstance(event, Step) and event.case and event.forfeiture is not None:
        every = cases.every(session)
        check_forfeiture(event, every[event.case], every.values())
    if names_a_case or isinstance(event, Step | AboutStep | DefaultNotice):
        check_slips(event, history, obligations.under(session.db, [history.record.id]), session.now)
