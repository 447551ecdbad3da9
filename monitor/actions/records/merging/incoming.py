"""An old file or program still names what was merged away. It then means the one that was kept."""

from collections.abc import Mapping
from typing import TypeVar

from monitor.actions.records.checks import Listed
from monitor.model.errors import Place
from monitor.model.events.base import Event
from monitor.model.events.records import Retired
from monitor.model.fields import Value
from monitor.model.permits.permit import Permit
from monitor.model.records.agreements import Agreement
from monitor.model.records.base import Named, Record
from monitor.model.records.merges import combined
from monitor.model.records.references import UNDER, references, repointed
from monitor.store.records import events, merges, records
from monitor.store.session import Session

V = TypeVar("V", bound=Value)
E = TypeVar("E", bound=Event)
Leads = Mapping[tuple[str, str], str]


def with_merges_followed(session: Session, found: Listed) -> tuple[Listed, list[str]]:
    """Also says what was passed over. If both of two are listed, they are put together as the merge did."""
    leads = merges.leads(session.db)
    if not leads:
        return found, []
    notes = []
    olds: dict[tuple[str, str], list[Named]] = {}
    for _, record in found:
        kept = leads.get((record.noun, record.id_in_store))
        if kept and isinstance(record, Named):
            olds.setdefault((record.noun, kept), []).append(record)
            notes.append(passed_over(record, kept))
    stored = records.named(session.db, Agreement, (r.id for _, r in found if isinstance(r, Agreement)))
    followed: list[tuple[Place, Record]] = []
    for place, record in found:
        if isinstance(record, Named):
            for old in olds.get((record.noun, record.id), ()):
                record = combined(record, old)
        if isinstance(record, Agreement) and record.id in stored and stored[record.id].repeats:
            repeats = stored[record.id].repeats
            notes += [left_out(record.id, duty.id) for duty in record.duties if duty.id in repeats]
            duties = tuple(duty for duty in record.duties if duty.id not in repeats)
            record = record.model_copy(update={"duties": duties, "repeats": repeats})
        if (record.noun, record.id_in_store) not in leads:
            followed.append((place, _followed(session, record, leads)))
    return followed, notes


def passed_over(old: Named, kept: str) -> str:
    return f"The {old.noun} {old.id} was merged into {kept}, so it is not brought back."


def left_out(agreement_id: str, duty_id: str) -> str:
    return f"The duty {duty_id} of {agreement_id} has repeated another since a merge, so it is left out."


def event_followed(session: Session, event: E) -> E:
    """It keeps the id that it had, or would have had, before the merge."""
    followed = _followed(session, event, merges.leads(session.db))
    if isinstance(event, Retired) and followed is not event and not events.one(session.db, event.entry_id):
        kept = merges.kept_id(session.db, "facility", event.facility)
        event.doubt(f"{event.facility} has been merged into {kept}, so this would retire {kept}", "facility")
    return event if followed is event else followed.model_copy(update={"id": event.entry_id})


def means_facility(session: Session, under: str) -> bool:
    """An id that an agreement or permit has means that one."""
    return not records.one(session.db, Agreement, under) and not records.one(session.db, Permit, under)


def _followed(session: Session, value: V, leads: Leads) -> V:
    for reference in list(references(value)) if leads else ():
        kept = leads.get(("facility" if reference.noun == UNDER else reference.noun, reference.id))
        if kept and (reference.noun != UNDER or means_facility(session, reference.id)):
            value = repointed(value, reference, kept)
    return value
