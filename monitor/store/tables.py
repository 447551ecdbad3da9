"""The schema. Every change here needs a migration.

Facts (versions, events, readings) are only appended. The other tables follow from them, or are the outbox.
"""

from datetime import UTC, date, datetime, timedelta
from typing import Any

from sqlalchemy import BigInteger, Index, String, Table, TypeDecorator, UniqueConstraint, text
from sqlmodel import Field, SQLModel

from monitor.model.times import When

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


class Microseconds(TypeDecorator[datetime]):
    """An instant as a count since 1970: small and quick, for the tables that grow with every reading."""

    impl = BigInteger
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Any) -> int | None:
        return None if value is None else (value - _EPOCH) // _MICROSECOND

    def process_result_value(self, value: int | None, dialect: Any) -> datetime | None:
        return None if value is None else _EPOCH + value * _MICROSECOND


class DayOrInstant(TypeDecorator[When]):
    impl = String
    cache_ok = True

    def process_bind_param(self, value: When | None, dialect: Any) -> str | None:
        return None if value is None else value.isoformat()

    def process_result_value(self, value: str | None, dialect: Any) -> When | None:
        if value is None:
            return None
        return datetime.fromisoformat(value) if "T" in value else date.fromisoformat(value)


def _only(name: str, condition: str, *columns: str) -> Index:
    return Index(name, *columns, sqlite_where=text(condition), postgresql_where=text(condition))


class Meta(SQLModel, table=True):
    __tablename__ = "meta"
    name: str = Field(primary_key=True)
    value: str


class CurrentRecord(SQLModel, table=True):
    """The latest version of each record. `seq` keeps the order in which they were first listed."""

    __tablename__ = "record"
    __table_args__ = (UniqueConstraint("kind", "id", name="uq_record"), Index("ix_record_parent", "kind", "parent"))
    seq: int | None = Field(None, primary_key=True)
    kind: str
    id: str
    parent: str | None
    body: str


class RecordVersion(SQLModel, table=True):
    __tablename__ = "record_version"
    id: str = Field(primary_key=True)
    kind: str = Field(primary_key=True)
    number: int = Field(primary_key=True)
    body: str
    applies_from: date | None
    recorded_at: datetime
    recorded_by: str


class SourceKey(SQLModel, table=True):
    __tablename__ = "source_key"
    source: str = Field(primary_key=True)
    digest: str


class Token(SQLModel, table=True):
    __tablename__ = "token"
    digest: str = Field(primary_key=True)
    role: str
    name: str
    created_at: datetime
    revoked_at: datetime | None


class Password(SQLModel, table=True):
    __tablename__ = "password"
    email: str = Field(primary_key=True)
    digest: str


class PassRow(SQLModel, table=True):
    """A session, or a link that lets its holder in."""

    __tablename__ = "pass"
    digest: str = Field(primary_key=True)
    purpose: str
    email: str | None = Field(index=True)
    party: str | None = Field(index=True)
    label: str | None
    created_at: datetime
    expires_at: datetime | None
    revoked_at: datetime | None


class Attempt(SQLModel, table=True):
    """One try at something that is throttled."""

    __tablename__ = "attempt"
    seq: int | None = Field(None, primary_key=True)
    digest: str = Field(index=True)
    counts_until: datetime = Field(index=True)


class AuditRow(SQLModel, table=True):
    """Triggers refuse any change to a row."""

    __tablename__ = "audit"
    seq: int | None = Field(None, primary_key=True)
    at: datetime = Field(sa_type=Microseconds)
    who: str
    action: str
    kind: str
    subject: str
    detail: str


class FileRow(SQLModel, table=True):
    """An upload. Its bytes are in the home folder, under `digest`."""

    __tablename__ = "file"
    id: str = Field(primary_key=True)
    digest: str
    name: str
    media_type: str
    uploaded_by: str
    uploaded_at: datetime


class AttachmentRow(SQLModel, table=True):
    """A photo of an event, or the document of an agreement. `party` may see the photo."""

    __tablename__ = "attachment"
    kind: str = Field(primary_key=True)
    subject: str = Field(primary_key=True)
    file: str = Field(primary_key=True, foreign_key="file.id", index=True)
    party: str | None


class SubmissionRow(SQLModel, table=True):
    """What an owner sent: `waiting`, then `accepted` or `returned`."""

    __tablename__ = "submission"
    id: str = Field(primary_key=True)
    kind: str
    party: str = Field(index=True)
    sent_by: str
    sent_at: datetime
    obligation: str | None = Field(index=True)
    body: str
    state: str = Field(index=True)
    decided_by: str | None
    decided_at: datetime | None
    reply: str | None


class LetterRow(SQLModel, table=True):
    __tablename__ = "letter"
    id: str = Field(primary_key=True)
    body: str


class EventRow(SQLModel, table=True):
    __tablename__ = "event"
    seq: int | None = Field(None, primary_key=True)
    id: str = Field(unique=True, index=True)
    under: str = Field(index=True)
    type: str
    at: datetime
    body: str
    recorded_at: datetime
    recorded_by: str


class ReadingRow(SQLModel, table=True):
    """Every value that arrived. Of those for one instant, the one whose state is `counts` is used."""

    __tablename__ = "reading"
    __table_args__ = (_only("ix_reading_waiting", "state = 'waiting'", "source"), {"sqlite_with_rowid": False})
    source: str = Field(primary_key=True)
    at: datetime = Field(primary_key=True, sa_type=Microseconds)
    revision: int = Field(primary_key=True)
    value: int = Field(sa_type=BigInteger)
    state: str
    recorded_at: datetime = Field(sa_type=Microseconds)
    recorded_by: str


class ReadingId(SQLModel, table=True):
    """The ids of readings that came with no time, by which a retry is known."""

    __tablename__ = "reading_id"
    source: str = Field(primary_key=True)
    id: str = Field(primary_key=True)
    value: int = Field(sa_type=BigInteger)


class SetAside(SQLModel, table=True):
    """An MQTT message that could not be read."""

    __tablename__ = "set_aside"
    seq: int | None = Field(None, primary_key=True)
    topic: str
    payload: str
    reason: str
    received_at: datetime


class RainChange(SQLModel, table=True):
    """A gauge's rain must be worked out again from this time on."""

    __tablename__ = "rain_change"
    seq: int | None = Field(None, primary_key=True)
    source: str
    since: datetime = Field(sa_type=Microseconds)


class RainRow(SQLModel, table=True):
    __tablename__ = "rain"
    __table_args__ = (_only("ix_rain_doubted", "NOT believed", "source", "at"), {"sqlite_with_rowid": False})
    source: str = Field(primary_key=True)
    at: datetime = Field(primary_key=True, sa_type=Microseconds)
    depth: int = Field(sa_type=BigInteger)
    believed: bool


class RuleKey(SQLModel):
    gauge: str = Field(primary_key=True)
    least: int = Field(primary_key=True, sa_type=BigInteger)
    window_seconds: int = Field(primary_key=True, sa_type=BigInteger)


class Watch(RuleKey, table=True):
    """Which agreements and permits need a look when a rule's triggers change."""

    __tablename__ = "watch"
    under: str = Field(primary_key=True, index=True)


class TriggerRow(RuleKey, table=True):
    __tablename__ = "rain_trigger"
    key: str = Field(primary_key=True)
    at: datetime = Field(sa_type=Microseconds)
    counted_from: datetime = Field(sa_type=Microseconds)
    depth: int = Field(sa_type=BigInteger)
    storm_start: datetime = Field(sa_type=Microseconds)
    storm_end: datetime = Field(sa_type=Microseconds)
    withdrawn: bool


class Look(SQLModel, table=True):
    """The next time at which reconcile must look at something."""

    __tablename__ = "look"
    topic: str = Field(primary_key=True)
    subject: str = Field(primary_key=True)
    at: datetime = Field(index=True, sa_type=Microseconds)
    error: str | None


class ObligationRow(SQLModel, table=True):
    __tablename__ = "obligation"
    __table_args__ = (_only("ix_obligation_unclosed", "outcome IS NULL", "duty_key", "deadline"),)
    id: str = Field(primary_key=True)
    under: str = Field(index=True)
    duty: str
    duty_key: str
    kind: str
    opens: date = Field(sa_type=DayOrInstant)
    due: date = Field(sa_type=DayOrInstant)
    first_due: date = Field(sa_type=DayOrInstant)
    arises: datetime = Field(sa_type=Microseconds)
    deadline: datetime = Field(sa_type=Microseconds)
    basis: str
    gauge: str | None
    rain_from: datetime | None = Field(sa_type=Microseconds)
    rain_depth: int | None = Field(sa_type=BigInteger)
    found_by: str | None
    outcome: str | None
    closed_by: str | None
    closed_at: datetime | None = Field(sa_type=Microseconds)
    extended_by: str | None
    notices_from: datetime = Field(sa_type=Microseconds)
    behind_since: datetime | None = Field(sa_type=Microseconds)
    party: str = Field(index=True)
    site: str
    facility: str | None
    task: str
    clause: str | None
    remind: str | None
    version: int | None


class Releasable(SQLModel, table=True):
    """What was releasable at the last look, so that a rise is noticed."""

    __tablename__ = "releasable"
    guarantee: str = Field(primary_key=True)
    construction: int = Field(sa_type=BigInteger)
    maintenance: int = Field(sa_type=BigInteger)
    rose_at: datetime | None


class MessageRow(SQLModel, table=True):
    """One mail. While it is `sending`, `next_try` is the end of the sender's lease."""

    __tablename__ = "message"
    __table_args__ = (_only("ix_message_sending", "state = 'sending'", "recipient"),)
    id: str = Field(primary_key=True)
    recipient: str
    subject: str
    body: str
    notices: int
    state: str
    attempts: int
    next_try: datetime
    error: str | None
    sent_at: datetime | None


class NoticeRow(SQLModel, table=True):
    """The outbox: `waiting`, then `sent`, `failed` or `dropped`."""

    __tablename__ = "notice"
    __table_args__ = (
        Index("ix_notice_subject", "subject", "topic"),
        _only("ix_notice_waiting", "state = 'waiting'", "recipient"),
        _only("ix_notice_waiting_on", "state = 'waiting'", "subject", "topic", "state"),
    )
    seq: int | None = Field(None, primary_key=True)
    recipient: str
    topic: str
    subject: str
    stage: str
    obligation: str | None = Field(index=True)
    due: date | None = Field(sa_type=DayOrInstant)  # As the mail gave it.
    state: str
    queued_at: datetime = Field(sa_type=Microseconds)
    told_at: datetime | None = Field(sa_type=Microseconds)
    message: str | None = Field(foreign_key="message.id")


def _table(model: type[SQLModel]) -> Table:
    return SQLModel.metadata.tables[str(model.__tablename__)]


# Queries use these directly: rows go in and out several times faster than through the ORM.
meta, record, record_version = _table(Meta), _table(CurrentRecord), _table(RecordVersion)
source_key, token, event = _table(SourceKey), _table(Token), _table(EventRow)
reading, reading_id, set_aside = _table(ReadingRow), _table(ReadingId), _table(SetAside)
rain_change, rain, watch, trigger = _table(RainChange), _table(RainRow), _table(Watch), _table(TriggerRow)
look, obligation, releasable = _table(Look), _table(ObligationRow), _table(Releasable)
message, notice, letter = _table(MessageRow), _table(NoticeRow), _table(LetterRow)
password, pass_, attempt, audit = _table(Password), _table(PassRow), _table(Attempt), _table(AuditRow)
file, attachment, submission = _table(FileRow), _table(AttachmentRow), _table(SubmissionRow)
