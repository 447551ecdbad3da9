"""Secrets, stored as hashes, the tries at them, and the audit trail."""

from datetime import datetime

from sqlmodel import Field, SQLModel

from monitor.store.tables.columns import Microseconds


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


class WorkAccountRow(SQLModel, table=True):
    """An account at the provider of single sign-on. With no person, it waits for an admin."""

    __tablename__ = "work_account"
    issuer: str = Field(primary_key=True)
    subject: str = Field(primary_key=True)
    person: str | None
    label: str
    used_at: datetime
    used_with: str


class CredentialRow(SQLModel, table=True):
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
    is_vouched_for: bool | None = None
    """Of a session that began with no password, so that the rule on one-time codes does not bind it."""


class CodeKey(SQLModel, table=True):
    """What a person's one-time codes are worked out from. Unlike the other secrets, it has to be readable."""

    __tablename__ = "code_key"
    person: str = Field(primary_key=True)
    secret: str
    last_step: int
    """The half minute of the last code that was used."""
    recovery: str
    """The hashes of the unused recovery codes, between spaces."""
    set_at: datetime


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
    who: str = Field(index=True)
    action: str
    kind: str = Field(index=True)
    subject: str
    detail: str
