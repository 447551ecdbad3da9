"""The work that a change to an agreement or permit leaves with a party that no longer has the duty."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from monitor.model.obligations.obligation import Obligation
from monitor.model.records.agreements import Agreement
from monitor.model.records.history import History, Instrument
from monitor.store.obligations import obligations
from monitor.store.records import histories, records
from monitor.store.session import Session

Fate = Literal["stays", "passes", "waived"]


class LeftBehind(NamedTuple):
    obligation: Obligation
    heir: str | None
    """The other party that has the duty now, if any does."""
    why: str


def left_behind(session: Session, changed: Iterable[str]) -> list[LeftBehind]:
    """By the latest version of each of these agreements and permits, once it has been reconciled."""
    found = histories.load(session.db, session.rules, changed, visits=False)
    unclosed = (one for one in obligations.listed_under(session.db, found) if not one.outcome)
    return list(filter(None, (_left(session, one, found[one.under]) for one in unclosed)))


def warnings_of(left: Sequence[LeftBehind]) -> Iterator[str]:
    groups = defaultdict(list)
    for one in left:
        groups[one.why, one.obligation.party].append(one.obligation)
    for (why, party), owed in groups.items():
        yield (
            f"{why}, but {party} still owes {len(owed)} from before, such as {owed[0].id}, and will be chased. "
            "If it should not be, record a reassignment or a waiver."
        )


def events_for(session: Session, left: Sequence[LeftBehind], fate: Fate) -> list[dict[str, object]]:
    events: list[dict[str, object]] = []
    for obligation, heir, why in left:
        event = {"under": obligation.under, "duty": obligation.duty, "obligations": obligation.id, "reason": why}
        event["at"] = session.now.isoformat()
        if fate == "waived":
            events.append({**event, "type": "waiver"})
        elif fate == "passes" and heir:
            events.append({**event, "type": "reassignment", "to": heir})
    return events


def _left(session: Session, obligation: Obligation, history: History) -> LeftBehind | None:
    old, new = (version.record for version in history.versions[-2:])
    is_pressing = obligation.kind == "finding" or obligation.deadline < session.now
    has_begun = (history.versions[-1].applies_from or session.today) <= session.today
    owed_by = _owed_by(obligation, new, history)
    if obligation.party == _owed_by(obligation, old, history) != owed_by and (is_pressing or has_begun):
        return LeftBehind(obligation, owed_by, f"The responsible party under {new.noun} {new.id} was changed")
    if not is_pressing or not isinstance(old, Agreement) or not isinstance(new, Agreement):
        return None
    if new.ends and (not old.ends or new.ends < old.ends):
        heirs = (one.party for one in records.at_site(session.db, Agreement, new.site) if one.supersedes == new.id)
        heir = next((party for party in heirs if party != obligation.party), None)
        return LeftBehind(obligation, heir, f"Agreement {new.id} ends on {history.calendar.words(new.ends)}")
    if obligation.duty in {duty.id for duty in old.duties} - {duty.id for duty in new.duties}:
        return LeftBehind(obligation, None, f"The duty was taken out of agreement {new.id}")
    return None


def _owed_by(obligation: Obligation, record: Instrument, history: History) -> str:
    """Who would owe it, had this version always applied."""
    own = next((duty.party for duty in history.duties(record) if duty.id == obligation.duty), None)
    counts_on = obligation.opens if obligation.kind == "finding" else obligation.due
    return own or history.responsible(history.calendar.day(counts_on), record)
