"""Records one event, or refuses it and changes nothing."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from typing import assert_never

from sqlalchemy import Connection

from monitor.actions.enforcement.checks import check_case
from monitor.actions.inspections.finding_checks import check_findings
from monitor.actions.money.checks import check_money
from monitor.actions.obligations.checks import checking_effect
from monitor.actions.obligations.facility_states import queue_facilities
from monitor.actions.obligations.reconcile import follow_up
from monitor.actions.records.follow_through import follow_through
from monitor.actions.records.merging.incoming import event_followed
from monitor.actions.records.retiring import check_retirement
from monitor.actions.town import Town
from monitor.model.doubts import all_doubts
from monitor.model.errors import BadInput, Forbidden, inside, quoted, unknown
from monitor.model.events.any_event import AnyEvent, event_class
from monitor.model.events.base import Event, Under, Void
from monitor.model.events.entries import Entry
from monitor.model.events.money import AboutGuarantee, Cost, TaxRoll
from monitor.model.events.obligations import AboutDuties, Reassignment, Work
from monitor.model.events.permits import Figures
from monitor.model.events.records import Retired, Transfer
from monitor.model.fields import ROLES, Role
from monitor.model.money.guarantee import Guarantee
from monitor.model.obligations.obligation import Obligation
from monitor.model.permits.permit import Permit
from monitor.model.records.agreements import Agreement
from monitor.model.records.history import History
from monitor.model.records.parties import CITY, Party
from monitor.model.records.places import Facility
from monitor.schedules.refusals import check_binding, check_event
from monitor.schedules.time_of_day import why_time_is_needed
from monitor.standards.refusals import check_application_event
from monitor.store import locks
from monitor.store.access import audit
from monitor.store.database import Locks
from monitor.store.obligations import obligations, reconcile_queue
from monitor.store.records import events, histories, records, retirements
from monitor.store.records.histories import covering
from monitor.store.session import Session


@dataclass(frozen=True)
class Recorded:
    id: str
    is_new: bool
    obligations: list[Obligation]
    """Those that it closed, extended or found."""


def record_event(town: Town, given: object, by: str, roles: Collection[Role] = ROLES) -> Recorded:
    with town.change(about=its_site(town, given)) as session:
        entry, is_new = add_event(session, given, by, roles)
        follow_up(session, entry.under)
        owed = obligations.listed_under(session.db, retirements.reach(session.db, entry))
        return Recorded(entry.id, is_new, [o for o in owed if entry.id in o.events])


def its_site(town: Town, given: object) -> Locks:
    """What recording this event locks. Two clerks who release the same money so take turns."""

    def lock(db: Connection) -> None:
        session = Session(db, town.rules, town.clock())
        with suppress(BadInput):  # `add_event` will say what is wrong.
            event = event_followed(session, event_class(given).parse(given, town.rules.calendar.zone))
            locks.job(db, f"event {event.entry_id}")
            locks.agreements([_under(session, event, ROLES)])(db)

    return lock


def add_event(session: Session, given: object, by: str, roles: Collection[Role] = ROLES) -> tuple[Entry, bool]:
    """Returns the entry, and whether it is new."""
    db, rules, now = session
    kind = event_class(given)
    _check_role(kind, roles, "record")
    event = event_followed(session, kind.parse(given, rules.calendar.zone))
    known = events.one(db, event.entry_id)
    if known:
        if known.event.as_dict() | {"id": known.id} != event.as_dict() | {"id": known.id}:
            if event.is_from_form:  # Its user never sees the id.
                raise BadInput("This form was already saved. Void that entry to correct it, or open a new form.")
            raise BadInput(f"{quoted(known.id)} is already recorded with other content; void it and use a new id", "id")
        return known, False
    with inside("at"):
        at = rules.calendar.not_in_future(event.at, now)
    history = _history(session, event, roles)
    entry = Entry(event.entry_id, history.record.id, event, now, by)
    with all_doubts():
        check_event(event, history)
        _check_references(session, event, history)
        check_findings(session, event, history)
        check_application_event(event, history, roles)
        check_money(entry, history)
        check_case(session, event, history)
        _ask_for_time(session, event, history)
        with checking_effect(session, entry, history):
            events.append(db, entry, at)
            reconcile_queue.mark(db, "under", [entry.under])
    audit.add(session, by, "recorded", "event", entry.id, f"{event.type} under {entry.under}")
    queue_facilities(session, entry, history)
    follow_through(session, entry, history)
    return entry, True


def _check_role(kind: type[Event], roles: Collection[Role], verb: str) -> None:
    if kind.roles.isdisjoint(roles):
        role = " or ".join(sorted(roles))
        raise Forbidden(f"the {role} role may not {verb} this event; {' or '.join(sorted(kind.roles))} may")


def _ask_for_time(session: Session, event: AnyEvent, history: History) -> None:
    """Only a form is asked: to a program, a date alone has a stated meaning."""
    if event.is_from_form:
        why = why_time_is_needed(event, history, obligations.listed_under(session.db, [history.record.id]))
        if why:
            counts = "as not recorded" if isinstance(event, Work) else "as the start of that day"
            event.query(f"needs the time too, since {why}. If nobody knows it, it is taken {counts}", "at")


def _under(session: Session, event: AnyEvent, roles: Collection[Role]) -> str:
    db = session.db
    match event:
        case Void():
            target = events.one(db, event.event)
            if not target:
                raise BadInput(f"unknown event {quoted(event.event)}", "event")
            _check_role(type(target.event), roles, "void")
            return target.under
        case AboutGuarantee():
            guarantee = records.one(db, Guarantee, event.guarantee)
            if not guarantee:
                raise BadInput(unknown("guarantee", event.guarantee, records.every(db, Guarantee)), "guarantee")
            return guarantee.under
        case Retired():
            if not records.one(db, Facility, event.facility):
                raise BadInput(unknown("facility", event.facility, records.every(db, Facility)), "facility")
            return event.facility
        case Under():
            return event.under
        case _:
            assert_never(event)


def _history(session: Session, event: AnyEvent, roles: Collection[Role]) -> History:
    db = session.db
    under = _under(session, event, roles)
    history = histories.load(db, session.rules, [under]).get(under)
    if history:
        return history
    known = [*records.every(db, Agreement), *records.every(db, Permit)]
    raise BadInput(unknown("agreement or permit", under, known), "under")


def _check_references(session: Session, event: AnyEvent, history: History) -> None:
    db = session.db
    record = history.record
    if isinstance(event, Transfer | Reassignment) and event.to != CITY and not records.one(db, Party, event.to):
        raise BadInput(unknown("party", event.to, records.every(db, Party)), "to")
    if isinstance(event, Void) and all(entry.id != event.event for entry in history.standing):
        raise BadInput(f"{quoted(event.event)} is already void, or is itself a void; record the event again", "event")
    if isinstance(event, Retired):
        check_retirement(session, event)
    if isinstance(event, AboutDuties) and event.obligations:
        follow_up(session, record.id)
        check_binding(event, obligations.under(db, [record.id]), history)
    if isinstance(event, Work | Figures) and event.facility:
        _check_facility(session, event.facility, history)
    for index, finding in enumerate(event.findings if isinstance(event, Work) else ()):
        if finding.facility:
            with inside("findings", index):
                _check_facility(session, finding.facility, history)
    repairs = isinstance(event, Work) and (event.still_open or (event.duties and not event.findings))
    inspects = isinstance(event, Work) and history.names_a_program(event.duties)
    enforces = isinstance(event, Cost) and event.case
    # The city's reinspection of a repair under the facility may meet nothing, or find something new.
    inspects = inspects or (isinstance(event, Work) and event.done_by == "city" and bool(event.checklist))
    charges = isinstance(event, Work | Cost) and not repairs and not inspects and not enforces
    cover = covering(session, record) if isinstance(record, Facility) and charges else []
    if cover:
        raise BadInput(f"{quoted(record.id)} is covered by {cover[0].id!r}; record this under that", "under")
    if isinstance(event, TaxRoll) and isinstance(record, Agreement) and record.facilities:
        _check_parcels_are_its_own(session, event, record, history)


def _check_facility(session: Session, facility_id: str, history: History) -> None:
    record = history.record
    at_site = [facility.id for facility in records.at_site(session.db, Facility, record.site or "")]
    facility = records.one(session.db, Facility, facility_id)
    if not facility:
        raise BadInput(unknown(f"facility at {record.site}:", facility_id, at_site), "facility")
    if facility.id not in at_site:
        raise BadInput(f"{quoted(facility.id)} is at {facility.site}, and {record.id} at {record.site}", "facility")
    is_left_out = all(isinstance(v.record, Agreement) and v.record.leaves_out(facility.id) for v in history.versions)
    own = covering(session, facility) if is_left_out else []
    if own:
        raise BadInput(f"{quoted(facility.id)} is under {own[0].id}, not {record.id}", "facility")


def _check_parcels_are_its_own(session: Session, charge: TaxRoll, agreement: Agreement, history: History) -> None:
    """Parcels are listed by site, which several owners may share."""
    parcels = set(history.sites[agreement.site][-1].record.parcels)
    there = records.at_site(session.db, Agreement, agreement.site)
    other = next((one for one in there if one.party != agreement.party and not one.has_ended(session.today)), None)
    if other and len(parcels) > 1 and set(charge.shares or parcels) == parcels:
        cause = f"take in every parcel at the site, though another owner has {other.id} there and would pay too"
        charge.doubt(cause, "shares")
