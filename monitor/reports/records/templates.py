"""The facilities that a template can be applied to."""

from collections import defaultdict
from datetime import date
from itertools import count
from typing import NamedTuple

from monitor.model.fields import as_word
from monitor.model.records.agreements import Agreement
from monitor.model.records.context import Context
from monitor.model.records.places import Facility
from monitor.store.records import context
from monitor.store.session import Session


class Candidate(NamedTuple):
    facility: Facility
    agreement: Agreement | None
    is_wanting: bool
    """It is the only such agreement, and has no duty yet that bears on this facility, which is active."""

    @property
    def target(self) -> tuple[str, str | None]:
        return self.facility.id, self.agreement.id if self.agreement else None


def candidates(names: Context, today: date) -> dict[str, list[Candidate]]:
    """For each type, a facility with each agreement in force that may be for it; those that want duties first."""
    in_force = defaultdict(list)
    found: dict[str, list[Candidate]] = defaultdict(list)
    for agreement in names.agreements.values():
        if not agreement.has_ended(today):
            in_force[agreement.site].append(agreement)
    for facility in names.facilities.values():
        if facility.id in names.retired:
            continue
        there = [one for one in in_force[facility.site or ""] if not one.leaves_out(facility.id)]
        if any(one.facilities for one in there):  # One for the whole site gives way to the facility's own.
            there = [one for one in there if facility.id in one.named]
        has_duties = any(duty.facility in (None, facility.id) for one in there for duty in one.duties)
        is_bare = not has_duties and facility.status == "active"
        own = [Candidate(facility, one, len(there) == 1 and is_bare) for one in there]
        found[as_word(facility.type or "")] += own or [Candidate(facility, None, False)]
    return {
        kind: sorted(of_kind, key=lambda one: (not one.is_wanting, bool(one.agreement)))
        for kind, of_kind in found.items()
    }


def first_candidates(session: Session, town: Context, kind: str, most: int) -> list[Candidate]:
    """Of one type, in that order: all with no agreement, and up to `most` with one."""
    places = {facility_id: place for place, facility_id in enumerate(town.facilities)}
    found: list[Candidate] = []
    for names in context.by_sites(session.db, town):
        found += candidates(names, session.today).get(kind, [])
        found.sort(key=lambda one: (not one.is_wanting, bool(one.agreement), places[one.facility.id]))
        covered = count()
        found = [one for one in found if not one.agreement or next(covered) < most]
    return found
