"""The facilities that a template can be applied to."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date
from functools import cache
from itertools import count
from typing import NamedTuple

from monitor.model.fields import as_word
from monitor.model.records.agreements import Agreement
from monitor.model.records.context import Context
from monitor.model.records.places import Facility
from monitor.store.records import context, listed, retirements
from monitor.store.records.listed import Scope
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
            in_force[agreement.site].append(
                Scope(agreement.id, agreement.facilities, {duty.facility for duty in agreement.duties})
            )
    for facility in names.facilities.values():
        if facility.id in names.retired:
            continue
        there, is_wanting = _covering(facility.id, facility.status == "active", in_force[facility.site or ""])
        own = [Candidate(facility, names.agreements[one], is_wanting) for one in there]
        found[as_word(facility.type or "")] += own or [Candidate(facility, None, False)]
    return {
        kind: sorted(of_kind, key=lambda one: (not one.is_wanting, bool(one.agreement)))
        for kind, of_kind in found.items()
    }


def counts(session: Session) -> Counter[tuple[str, str]]:
    """By type, `all` the facilities, those `wanting` duties and those `bare` of any agreement."""
    db = session.db
    in_force = listed.scopes(db, session.today)
    retired = retirements.every(db, session.rules.calendar)
    planned = set(listed.planned(db))
    found = Counter[tuple[str, str]]()
    word_for = cache(as_word)
    for facility_id, site, kind in listed.facility_types(db):
        if facility_id not in retired:
            there, is_wanting = _covering(facility_id, facility_id not in planned, in_force[site])
            found[word_for(kind), "all"] += 1
            found[word_for(kind), "wanting"] += is_wanting
            found[word_for(kind), "bare"] += not there
    return found


def _covering(facility_id: str, is_active: bool, at_site: Sequence[Scope]) -> tuple[list[str], bool]:
    """The agreements that may be for it, and whether it wants duties."""
    there = [one for one in at_site if not one.facilities or one.names(facility_id)]
    if any(one.facilities for one in there):  # One for the whole site gives way to the facility's own.
        there = [one for one in there if one.names(facility_id)]
    return [one.id for one in there], is_active and len(there) == 1 and there[0].duties_for.isdisjoint(
        [None, facility_id]
    )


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
