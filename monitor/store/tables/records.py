"""Records, events and files, and the audit trail."""

from datetime import date, datetime

from sqlalchemy import Index, UniqueConstraint
from sqlmodel import Field, SQLModel

from monitor.store.tables.columns import Microseconds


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


class EventRow(SQLModel, table=True):
    __tablename__ = "event"
    __table_args__ = (Index("ix_event_type_at", "type", "at"),)
    seq: int | None = Field(None, primary_key=True)
    id: str = Field(unique=True, index=True)
    under: str = Field(index=True)
    type: str
    at: datetime
    body: str
    recorded_at: datetime
    recorded_by: str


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


class PaperRow(SQLModel, table=True):
    """A letter that was made for the post. `covers` lists what it is about, so that it is made only once."""

    __tablename__ = "paper"
    file: str = Field(primary_key=True, foreign_key="file.id")
    subject: str
    party: str = Field(index=True)
    event: str | None = Field(index=True)
    covers: str
    made_at: datetime
    batch: str | None = Field(index=True)


class FilingRow(SQLModel, table=True):
    """An annual report as it was filed. `body` holds its counts and their rows. A row is only ever added."""

    __tablename__ = "filing"
    id: str = Field(primary_key=True)
    first: date
    last: date
    filed_at: datetime
    filed_by: str
    body: str
    note: str | None
    pdf: str = Field(foreign_key="file.id")
    xlsx: str = Field(foreign_key="file.id")
