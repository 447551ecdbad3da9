"""Files of readings that were loaded, and what is needed to take one back."""

from datetime import datetime

from sqlalchemy import BigInteger
from sqlmodel import Field, SQLModel

from monitor.store.tables.columns import Microseconds
from monitor.store.tables.records import Undoable


class UploadRow(Undoable, table=True):
    """Its readings are those of its source that were recorded by its `origin`."""

    __tablename__ = "upload"
    source: str = Field(index=True)
    name: str
    origin: str
    digest: str
    outline: str
    totals: str | None
    first: datetime = Field(sa_type=Microseconds)
    last: datetime = Field(sa_type=Microseconds)
    summary: str


class UploadValue(SQLModel, table=True):
    """What a file gave that its own readings do not show: its running totals, or else the rows that were repeats."""

    __tablename__ = "upload_value"
    __table_args__ = ({"sqlite_with_rowid": False},)
    upload: int = Field(primary_key=True)
    at: datetime = Field(primary_key=True, sa_type=Microseconds)
    value: int = Field(sa_type=BigInteger)


class HiddenUpload(SQLModel, table=True):
    """Its readings count for nothing: they are still being stored, or are being deleted."""

    __tablename__ = "hidden_upload"
    number: int = Field(primary_key=True, sa_column_kwargs={"autoincrement": False})
    source: str
    origin: str
    first: datetime = Field(sa_type=Microseconds)
    last: datetime = Field(sa_type=Microseconds)
    kept_until: datetime = Field(sa_type=Microseconds)


class UntoldSource(SQLModel, table=True):
    """A file of this source is being worked out. What that shows to have fallen due `before` is untold."""

    __tablename__ = "untold_source"
    source: str = Field(primary_key=True)
    before: datetime = Field(sa_type=Microseconds)


class Untold(SQLModel, table=True):
    """An obligation that was long past when a file showed it. Its party is not mailed about it."""

    __tablename__ = "untold"
    obligation: str = Field(primary_key=True)
    since: datetime = Field(sa_type=Microseconds)
