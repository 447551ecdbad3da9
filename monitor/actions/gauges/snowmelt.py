"""Records one snowmelt under many agreements and permits, since snow melts all over town, and takes that back."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from monitor import progress
from monitor.actions.records.at_once.running import EVENT_SIZE, all_at_once, work_out
from monitor.actions.records.events import add_event
from monitor.actions.town import Town
from monitor.model.errors import BadInput
from monitor.model.events.gauges import Snowmelt
from monitor.model.obligations.obligation import Obligation
from monitor.model.permits.permit import Permit
from monitor.model.records.agreements import Agreement
from monitor.schedules.permits import first, permit_status
from monitor.schedules.rain.snowmelt import Melt, least_snow, why_nothing_follows
from monitor.store.database import batches
from monitor.store.obligations import obligations
from monitor.store.records import events, histories, records
from monitor.store.session import Session

_PREFIX = "melt-"
_ID = re.compile(rf"{_PREFIX}([0-9a-f]{{24}})-[0-9]+")


@dataclass(frozen=True)
class Melted:
    owed: list[Obligation]
    passed_over: dict[str, str]
    """The agreements and permits under which nothing follows, each with why."""


def counting_snowmelt(session: Session) -> list[str]:
    """The agreements in force and the permits under construction that have a duty after snowmelt."""
    db, rules, now = session
    agreements = [
        agreement.id
        for agreement in records.every(db, Agreement).values()
        if not agreement.has_ended(session.today)
        and any(schedule.snowmelt for duty in agreement.duties for schedule in duty.schedule)
    ]
    permits = histories.each(db, rules, records.ids(db, Permit), visits=False)
    begun = (history for history in permits if least_snow(history) and first(history, "work_started"))
    return [history.record.id for history in begun if permit_status(history, now) != "closed"] + agreements


def record_melt(
    town: Town, given: Mapping[str, object], instrument_ids: Sequence[str], key: str, by: str, keep: bool = True
) -> Melted:
    """Without `keep` it is a preview. The same `key` again records nothing more."""
    with town.view() as session:
        db, rules, _ = session
        if not set(instrument_ids) <= set(counting_snowmelt(session)):
            raise BadInput("is no longer one of the choices", "under")
        shared = {**given, "type": "snowmelt"}
        melts = [
            Snowmelt.parse(shared | {"id": f"{_PREFIX}{key}-{n}", "under": under}, rules.calendar.zone)
            for n, under in enumerate(instrument_ids, 1)
        ]
        before = histories.load(db, rules, instrument_ids, visits=False)
        sent_before = {melt for _, melt in _batches(session).get(key, ())}
        if sent_before and sent_before != set(melts):
            raise BadInput("This form was already saved. Take that snowmelt back to correct it, or open a new form.")

    def work(session: Session) -> Melted:
        for melt in progress.counted("Checking each site", melts):
            add_event(session, melt.as_dict(), by)
        work_out(session)
        made = {melt.entry_id for melt in melts}
        listed = (one for some in batches(instrument_ids, 100) for one in obligations.listed_under(session.db, some))
        owed = sorted(
            (one for one in listed if one.found_by in made and one.outcome != "withdrawn"), key=obligations.in_order
        )
        owing = {one.under for one in owed}
        idle = (melt for melt in melts if melt.under not in owing)
        return Melted(owed, {melt.under: why_nothing_follows(melt, before[melt.under]) for melt in idle})

    return all_at_once(town, work, not keep, len(melts) * EVENT_SIZE)


def standing_batches(session: Session) -> dict[str, list[Melt]]:
    """Newest first, by their keys, without what has been voided."""
    void = events.voided(session.db)
    left = {key: [one for one in melts if one[0].id not in void] for key, melts in _batches(session).items()}
    return {key: melts for key, melts in reversed(left.items()) if melts}


def take_back(town: Town, key: str, by: str) -> int:
    """Returns how many entries were voided."""
    with town.view() as session:
        melts = standing_batches(session).get(key, [])
    void = {"type": "void", "reason": "The snowmelt was taken back.", "by": by, "confirmed": True}

    def work(session: Session) -> int:
        gone = events.voided(session.db)
        standing = [entry for entry, _ in melts if entry.id not in gone]
        for entry in progress.counted("Checking each site", standing):
            add_event(session, void | {"event": entry.id, "at": session.now}, by)
        work_out(session)
        return len(standing)

    return all_at_once(town, work, False, len(melts) * EVENT_SIZE)


def _batches(session: Session) -> dict[str, list[Melt]]:
    found: dict[str, list[Melt]] = defaultdict(list)
    for entry in events.of_type(session.db, "snowmelt"):
        match = _ID.fullmatch(entry.id)
        if match and isinstance(entry.event, Snowmelt):
            found[match[1]].append((entry, entry.event))
    return found
