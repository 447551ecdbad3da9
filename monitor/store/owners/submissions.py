"""What owners have sent."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime

from sqlalchemy import Connection, case, func, select

from monitor.model.owners.submissions import REQUESTS, Certification, LogEntry, StepReport, Submission, WorkReport
from monitor.store import tables
from monitor.store.database import NAMES, AnyRow, rows_for, upsert
from monitor.store.records import events
from monitor.store.selection import Part, Selection, not_among, shown_as
from monitor.store.session import Session

HEADINGS = {kind: request.heading for kind, request in REQUESTS.items()}
_c = tables.submission.c
_EVERY = select(tables.submission).order_by(_c.sent_at, _c.id)
_named = tables.obligation.alias("named")
_same_duty = tables.obligation.alias("same_duty")
_IS_WORK = _c.kind.in_((WorkReport.kind, Certification.kind))
_UNDER_REVIEW = (
    select(_same_duty.c.id, func.min(_c.sent_at))
    .select_from(tables.submission)
    .join(_named, _named.c.id == _c.obligation)
    .join(_same_duty, (_same_duty.c.duty_key == _named.c.duty_key) & _same_duty.c.outcome.is_(None))
    .where(_c.state == "waiting", _same_duty.c.party == _c.party)
    .where((_same_duty.c.id == _named.c.id) | (_IS_WORK & (_same_duty.c.deadline < _named.c.deadline)))
    .group_by(_same_duty.c.id)
)


def where(db: Connection, **matching: str) -> list[Submission]:
    return as_they_stand(db, db.execute(_EVERY.where(*(_c[name] == value for name, value in matching.items()))))


def about(db: Connection, obligations: Iterable[str]) -> list[Submission]:
    return as_they_stand(db, rows_for(db, _EVERY.where(_c.obligation.in_(NAMES)), obligations))


def behind(db: Connection, event_id: str) -> Submission | None:
    """The one whose acceptance recorded this event."""
    found = where(db, id=_id_behind(event_id))
    return found[0] if found else None


def listed(session: Session) -> Selection:
    """Those that wait, and then the rest, each with the latest first."""
    db, rules, _ = session
    stands = not_among(_c.id, set(map(_id_behind, events.voided(db))) - {""})
    state = case((stands | (_c.state != "accepted"), _c.state), else_="voided")
    waits = _c.state == "waiting"
    return Selection(
        _EVERY.order_by(None),
        [Part(holds, [_c.sent_at, _c.id], [True, False]) for holds in (waits, ~waits)],
        filters={"Status": lambda wanted: state == wanted, "Kind": shown_as(_c.kind, HEADINGS)},
        sorts={"Sent": [_c.sent_at]},
        between=lambda first, last: _c.sent_at.between(rules.calendar.start(first), rules.calendar.end(last)),
    )


def under_review(db: Connection) -> dict[str, datetime]:
    """Since when each obligation has waited for staff. Reported work also stands for the periods missed before it."""
    holders = _EVERY.where(_c.state == "waiting", _c.kind.in_((LogEntry.kind, StepReport.kind)))
    sent = reversed([_read(row) for row in db.execute(holders)])
    found = {
        obligation_id: submission.sent_at
        for submission in sent
        for obligation_id in getattr(submission.request, "answers", ())
    }
    return found | {row[0]: row[1] for row in db.execute(_UNDER_REVIEW)}


def save(db: Connection, submission: Submission) -> None:
    row = {name: value for name, value in vars(submission).items() if name != "request"}
    upsert(db, tables.submission, [row | {"kind": submission.request.kind, "body": submission.request.as_json()}])


def as_they_stand(db: Connection, rows: Iterable[AnyRow]) -> list[Submission]:
    found = [_read(row) for row in rows]
    void = events.voided(db) if any(one.state == "accepted" for one in found) else set()
    return [one if void.isdisjoint(one.events) else replace(one, state="voided") for one in found]


def _id_behind(event_id: str) -> str:
    return event_id.removeprefix("owner-").removesuffix("-notice") if event_id.startswith("owner-") else ""


def _read(row: AnyRow) -> Submission:
    fields = row._asdict()
    request = REQUESTS[fields.pop("kind")].model_validate_json(fields.pop("body"))
    return Submission(request=request, **fields)
