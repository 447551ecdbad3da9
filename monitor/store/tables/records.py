"""Records, events and files, and the search index."""

from datetime import date, datetime

from sqlalchemy import Index, UniqueConstraint
from sqlmodel import Field, SQLModel


class SearchRow(SQLModel, table=True):
    """A record as search shows it. `words` holds the same, as search compares it."""

    __tablename__ = "search"
    words: str
    kind: str = Field(primary_key=True)
    id: str = Field(primary_key=True)
    name: str
    details: str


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
