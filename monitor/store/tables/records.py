"""Records, events and files, and the search index."""

from datetime import date, datetime

from sqlalchemy import Index, UniqueConstraint
from sqlmodel import Field, SQLModel

from monitor.store.tables.columns import Bytewise, only

IS_FACILITY = "kind = 'facility'"
IS_NOT_VISIT = "type <> 'work'"
HAS_MEASUREMENTS = """replace(body, '"measurements"', '') <> body"""
RARE_TEXTS = ("engineer", "p.e", " pe", '"pe', '"city"', '"public"', '"sensor"', '"meanings"', '"questions"')
"""Pages look for these in every record of a kind, so an index lists the records that hold any."""
HAS_RARE_TEXT = "replace(" * len(RARE_TEXTS) + "lower(body)" + "".join(f", '{one}', '')" for one in RARE_TEXTS)
HAS_RARE_TEXT += " <> lower(body)"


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
    """The latest version of each record. `seq` keeps the order in which they were first listed.

    The last three columns follow from `body`. `category` is what its list is filtered by: a site's gauge, a party's
    kind, a facility's type or an agreement's last day. `own_columns` holds the names of the town's own.
    """

    __tablename__ = "record"
    __table_args__ = (
        UniqueConstraint("kind", "id", name="uq_record"),
        Index("ix_record_parent", "kind", "parent"),
        # Their conditions keep other queries off them.
        only("ix_record_order", "sort_key IS NOT NULL", "kind", "sort_key", "seq"),
        only("ix_record_category", "category IS NOT NULL", "kind", "category"),
        only("ix_record_facilities", IS_FACILITY, "seq", "id", "parent"),
        only("ix_record_rare", HAS_RARE_TEXT, "kind", "seq"),
        only("ix_record_own_columns", "own_columns IS NOT NULL", "kind"),
    )
    seq: int | None = Field(None, primary_key=True)
    kind: str
    id: str
    parent: str | None
    body: str
    sort_key: str | None = Field(None, sa_type=Bytewise)
    category: str | None = Field(None, sa_type=Bytewise)
    own_columns: str | None = None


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
    __table_args__ = (
        Index("ix_event_type_at", "type", "at"),
        only("ix_event_measured", HAS_MEASUREMENTS, "under"),
        only("ix_event_not_visit", IS_NOT_VISIT, "under", "seq"),
    )
    seq: int | None = Field(None, primary_key=True)
    id: str = Field(unique=True, index=True)
    under: str = Field(index=True)
    type: str
    at: datetime
    body: str
    recorded_at: datetime
    recorded_by: str


class NotedGapRow(SQLModel, table=True):
    __tablename__ = "noted_gap"
    __table_args__ = (Index("ix_noted_gap_order", "kind", "sort_key", "under", "place"),)
    under: str = Field(primary_key=True)
    place: int = Field(primary_key=True, sa_column_kwargs={"autoincrement": False})
    kind: str
    noun: str
    id: str
    name: str
    detail: str
    sort_key: str = Field(sa_type=Bytewise)


class BoundPartyRow(SQLModel, table=True):
    """A party that is, or once was, bound by an agreement or permit."""

    __tablename__ = "bound_party"
    under: str = Field(primary_key=True)
    party: str = Field(primary_key=True, index=True)
    is_current: bool


class Undoable(SQLModel):
    number: int = Field(primary_key=True, sa_column_kwargs={"autoincrement": False})
    made_at: datetime
    made_by: str
    undone_at: datetime | None
    undone_by: str | None


class MergeRow(Undoable, table=True):
    """`body` lists all that was moved from the old record to the kept one."""

    __tablename__ = "merge"
    kind: str
    old: str
    kept: str
    reason: str
    body: str


class ImportRunRow(Undoable, table=True):
    """`body` lists the versions and events that it stored."""

    __tablename__ = "import_run"
    name: str
    summary: str
    body: str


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


class QueuedExhibitRow(SQLModel, table=True):
    """`body` is what was read in the file, and `numbers` the document numbers in that.

    `agreement` is set only once a person has chosen it or reviewed for it. `pages` counts those that are scans.
    """

    __tablename__ = "queued_exhibit"
    id: str = Field(primary_key=True)
    file: str = Field(foreign_key="file.id", index=True)
    agreement: str | None
    added_at: datetime
    added_by: str
    pages: int
    pages_read: int
    body: str | None
    numbers: str | None
    refusal: str | None
    reviewed_at: datetime | None
