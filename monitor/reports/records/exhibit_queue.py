"""Where each file in the queue of exhibits stands."""

import json
from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import cache
from typing import Literal, NamedTuple

from monitor.model.records.agreements import Agreement
from monitor.model.records.exhibit_matches import Match, Matcher
from monitor.model.records.places import Site
from monitor.store.database import AnyRow
from monitor.store.records import listed, records
from monitor.store.session import Session

State = Literal["waiting", "reading", "refused", "unmatched", "ready", "reviewed"]


class Queued(NamedTuple):
    id: str
    name: str
    file: str
    state: State
    match: Match
    pages: int
    pages_read: int
    refusal: str | None
    reviewed_at: datetime | None


def described(session: Session, rows: Sequence[AnyRow]) -> list[Queued]:
    """A match is worked out afresh, so that an agreement which is entered later is found."""
    if not rows:
        return []
    agreements = records.every(session.db, Agreement)
    matcher = cache(lambda: Matcher(agreements.values(), _site_names(session)))
    found = []
    for row in rows:
        if row.agreement in agreements:
            match = Match(row.agreement, "")
        else:
            match = matcher().match(row.name, json.loads(row.numbers or "{}"))
        progress = (row.pages, row.pages_read, row.refusal, row.reviewed_at)
        found.append(Queued(row.id, row.name, row.file, _state(row, match), match, *progress))
    return found


def agreement_labels(session: Session, only: Iterable[str | None] | None = None) -> dict[str, str]:
    db = session.db
    agreements = list((records.every(db, Agreement) if only is None else records.named(db, Agreement, only)).values())
    sites = listed.Names(db, Site).load(one.site for one in agreements)
    return {
        one.id: ", ".join(filter(None, [one.id, sites.get(one.site), one.document and f"document {one.document}"]))
        for one in sorted(agreements, key=lambda one: one.id.casefold())
    }


def _site_names(session: Session) -> dict[str, str]:
    return {site.id: site.name or site.id for site in records.every(session.db, Site).values()}


def _state(row: AnyRow, match: Match) -> State:
    if row.reviewed_at:
        return "reviewed"
    if row.is_read:
        return "ready" if match.agreement else "unmatched"
    return "refused" if row.refusal else "reading" if row.pages else "waiting"
