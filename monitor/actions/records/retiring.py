"""Checks a facility's retirement, and sees that all which was owed for it is worked out again."""

from collections.abc import Sequence

from monitor.model.errors import BadInput
from monitor.model.events.records import Retired
from monitor.model.records.base import Record, Version
from monitor.model.records.places import Facility
from monitor.store.records import records, retirements
from monitor.store.session import Session


def check_retirement(session: Session, event: Retired) -> None:
    calendar = session.rules.calendar
    site = records.named(session.db, Facility, [event.facility])[event.facility].site
    earlier = retirements.at_sites(session.db, calendar, [site]).facilities.get(event.facility)
    if earlier and earlier.event:
        since = calendar.words(calendar.day(earlier.at))
        raise BadInput(f"it was already retired on {since}; to change the date, void that first", "facility")
    if earlier and earlier.at <= calendar.start(event.at):
        raise BadInput("its record already lists it as retired", "facility")


def sites_to_revisit(session: Session, new: Sequence[Version[Record]]) -> set[str]:
    """Where these changes to facilities may have ended duties, or brought them back."""
    db = session.db
    changed = [version for version in new if isinstance(version.record, Facility)]
    sites = {version.record.parent or "" for version in changed}
    retired = retirements.at_sites(db, session.rules.calendar, sites)
    found = {facility.site or "" for facility in records.named(db, Facility, retired.facilities).values()}
    edited = records.versions(db, [Facility], (one.record.id_in_store for one in changed if one.number > 1))
    for *_, before, after in edited.values():
        if (before.record.site, before.record.status) != (after.record.site, after.record.status):
            found |= {before.record.site or "", after.record.site or ""}
    return found
