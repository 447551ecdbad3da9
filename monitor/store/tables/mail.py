"""The outbox, and letters for the post."""

from datetime import date, datetime

from sqlalchemy import Index
from sqlmodel import Field, SQLModel

from monitor.store.tables.columns import DayOrInstant, Microseconds, only


class AnnouncementRow(SQLModel, table=True):
    __tablename__ = "letter"
    id: str = Field(primary_key=True)
    body: str


class MessageRow(SQLModel, table=True):
    """One mail. While it is `sending`, `next_try` is the end of the sender's lease."""

    __tablename__ = "message"
    __table_args__ = (only("ix_message_sending", "state = 'sending'", "recipient"),)
    id: str = Field(primary_key=True)
    recipient: str
    subject: str
    body: str
    notices: int
    state: str
    attempts: int
    next_try: datetime
    error: str | None
    sent_at: datetime | None = Field(index=True)


class NoticeRow(SQLModel, table=True):
    """The outbox: `waiting`, then `sent`, `failed` or `dropped`."""

    __tablename__ = "notice"
    __table_args__ = (
        Index("ix_notice_subject", "subject", "topic"),
        only("ix_notice_waiting", "state = 'waiting'", "recipient"),
        only("ix_notice_failed", "state = 'failed'", "recipient"),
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


class PrintedLetterRow(SQLModel, table=True):
    """A letter that was made for the post. `covers` lists what it is about, so that it is made only once."""

    __tablename__ = "paper"
    file: str = Field(primary_key=True, foreign_key="file.id")
    subject: str
    party: str = Field(index=True)
    event: str | None = Field(index=True)
    covers: str
    made_at: datetime
    batch: str | None = Field(index=True)
    number: int | None = None
    """Its place among the copies for its event, or among its party's reminders."""
    facts: str | None = None
    """All that its template was given. The first release did not keep this."""
    state: str | None = Field(None, index=True)
    """Once it has gone out: `sent`, `outdated` while a correction is on offer, or `superseded`."""
    let_stand: str | None = None
    """A digest of the change that someone said needs no correction."""


class UnmadeLetterRow(SQLModel, table=True):
    """An event whose letter for the post has yet to be made. A welcome needs one only while its party has no email."""

    __tablename__ = "unmade_paper"
    event: str = Field(primary_key=True)
    under: str = Field(index=True)
    party: str
    is_welcome: bool


class NoEmail(SQLModel, table=True):
    __tablename__ = "no_email"
    party: str = Field(primary_key=True)
