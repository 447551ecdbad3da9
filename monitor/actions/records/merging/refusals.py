"""Why two records cannot be merged."""

from monitor.actions.records.merging.incoming import means_facility
from monitor.model.errors import BadInput, unknown
from monitor.model.events.obligations import Work
from monitor.model.records.agreements import Agreement
from monitor.model.records.base import Named
from monitor.model.records.merges import MERGEABLE
from monitor.model.records.parties import CITY, Party
from monitor.model.records.places import Facility
from monitor.store.records import events, histories, merges, records, retirements
from monitor.store.session import Session


def mergeable(session: Session, noun: str, record_id: str, field: str) -> Named:
    if noun not in MERGEABLE:
        raise BadInput(unknown("kind", noun, MERGEABLE))
    record = records.one(session.db, MERGEABLE[noun], record_id)
    if record:
        return record
    kept = merges.kept_id(session.db, noun, record_id)
    if kept != record_id:
        raise BadInput(f"{record_id} has already been merged into {kept}", field)
    raise BadInput(unknown(noun, record_id, records.ids(session.db, MERGEABLE[noun])), field)


def check_merge(session: Session, old: Named, kept: Named, with_site: bool) -> None:
    if old.id == kept.id:
        raise BadInput("should be another one, and not the same", "kept")
    if isinstance(old, Party):
        _check_parties(session, old.id, kept.id)
    if isinstance(old, Facility) and isinstance(kept, Facility):
        _check_facilities(session, old, kept, with_site)


def _check_parties(session: Session, old: str, kept: str) -> None:
    """A transfer frees money and divides debts, which it could not go on doing between a party and itself."""
    if old == CITY:
        raise BadInput("The city cannot be merged into another party. Merge that one into the city.")
    handed_over = events.instruments_with(session.db, ["transfer"])
    for history in histories.each(session.db, session.rules, handed_over, visits=False):
        if {old, kept} <= {party for _, party in history.responsibility()}:
            cause = f"One of these has handed {history.record.id} over to the other, so they look like two parties"
            raise BadInput(f"{cause}. If they are one, void that transfer first.")


def _check_facilities(session: Session, old: Facility, kept: Facility, with_site: bool) -> None:
    db = session.db
    naming = events.mentioning(db, old.id)
    retired = retirements.at_sites(db, session.rules.calendar, [old.site, kept.site])
    for one, other in ((old, kept), (kept, old)):
        retirement = retired.facilities.get(one.id)
        # The old one's status is not taken over, but its events are.
        if retirement and other.id not in retired and (retirement.event or one is kept):
            remedy = "Void its retirement" if retirement.event else "Change its status"
            raise BadInput(f"Facility {one.id} is retired, and {other.id} would then be too. {remedy} first.")
    if old.site != kept.site and not with_site:
        used = [one.id for one in records.at_site(db, Agreement, old.site or "") if one.covers(old, one.effective)]
        used += [
            entry.under for entry in naming if entry.under != old.id and getattr(entry.event, "facility", "") == old.id
        ]
        if used:
            raise BadInput(f"is needed, since {old.id} is under {used[0]} at another site", "with_site")
    own = [entry for entry in naming if entry.under == old.id] if means_facility(session, old.id) else []
    if own and not means_facility(session, kept.id):
        raise BadInput(
            f"An agreement or permit has the id {kept.id}, so no entry can go under that. Keep {old.id} instead."
        )
    found = [
        {finding.id for entry in entries if isinstance(entry.event, Work) for finding in entry.event.findings}
        for entries in (own, events.under(db, [kept.id])[kept.id])
    ]
    if found[0] & found[1]:
        raise BadInput(
            f"Each has a finding with the id {min(found[0] & found[1])}, and the two could not be told apart."
        )
