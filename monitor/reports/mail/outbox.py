"""The report's parts about what was sent, and what was not."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from monitor.model.obligations.obligation import Obligation
from monitor.reports import status_schema
from monitor.reports.mail.refused import in_use
from monitor.store.database import AnyRow
from monitor.store.mail import bounces, notices, sent
from monitor.store.session import Session


def notice_rows(session: Session, owed: Iterable[Obligation] = ()) -> list[status_schema.NoticeRow]:
    """`owed` is taken for programs that were written against the first release."""
    return list(each_notice_row(session))


def message_rows(session: Session) -> list[status_schema.MessageRow]:
    return list(each_message_row(session))


def each_notice_row(session: Session) -> Iterator[status_schema.NoticeRow]:
    iso = session.rules.calendar.iso
    for to, stage, message, topic, subject, due, at, error, obligation, under, duty in sent.notices(session.db):
        row: status_schema.NoticeRow = {"to": to, "stage": stage, "sent": iso(at), "message": message}
        if error:
            row["bounced"] = error
        if obligation:
            row["obligation"] = obligation
            row["under"] = under
            row["duty"] = duty
            row["due"] = iso(due)
        elif topic == "guarantee":
            row["guarantee"] = subject
        elif topic == "source":
            row["source"] = subject
        yield row


def each_message_row(session: Session) -> Iterator[status_schema.MessageRow]:
    iso = session.rules.calendar.iso
    bounced = bounces.causes(session.db)
    for message_id, to, subject, at in sent.messages(session.db):
        row: status_schema.MessageRow = {"id": message_id, "to": to, "subject": subject, "sent": iso(at)}
        if message_id in bounced:
            row["bounced"] = bounced[message_id]
        yield row


def outbox_rows(session: Session, only_stuck: bool = False) -> list[status_schema.OutboxRow]:
    """A row for each person and state: `unsent`, `retrying`, `failed` or `bounced`."""
    iso = session.rules.calendar.iso
    groups: dict[tuple[str, str], list[AnyRow]] = defaultdict(list)
    for notice in notices.stuck(session.db) if only_stuck else notices.in_state(session.db, "waiting", "failed"):
        groups[notice.recipient, state_of(notice)].append(notice)
    if only_stuck:  # Nothing is left to do about an address that has been corrected.
        current = in_use(session, {to for to, _ in groups})
        groups = {(to, state): group for (to, state), group in groups.items() if to in current or state == "retrying"}
    return [
        {
            "to": to,
            "state": state,
            "notices": len(group),
            "stages": stages_in_words(notice.stage for notice in group),
            "since": iso(group[0].queued_at),
            "attempts": group[-1].attempts or 0,
            "next_try": iso(group[-1].next_try) if state == "retrying" else None,
            "error": group[-1].error,
        }
        for (to, state), group in groups.items()
    ]


def state_of(notice: AnyRow) -> str:
    if notice.sent_at and notice.error:
        return "bounced"
    if notice.state != "waiting":
        return str(notice.state)
    return "retrying" if notice.error else "unsent"


def stages_in_words(stages: Iterable[str]) -> str:
    return ", ".join(f"{count} {stage.replace('_', ' ')}" for stage, count in Counter(stages).items())
