"""Secrets, stored as hashes, and the tries at them."""

from datetime import datetime

from sqlmodel import Field, SQLModel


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
