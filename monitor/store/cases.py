"""Loads the town's enforcement cases."""

from monitor.enforcement.cases import Case, cases_of
from monitor.store import events, histories, obligations
from monitor.store.session import Session


def every(session: Session) -> dict[str, Case]:
    db, rules, _ = session
    found = histories.load(db, rules, events.unders_with(db, ["enforcement"]))
    owed = obligations.under(db, found)
    return {name: case for _, history in sorted(found.items()) for name, case in cases_of(history, owed).items()}
