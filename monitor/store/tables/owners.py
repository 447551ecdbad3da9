"""What owners have sent."""

from datetime import datetime

from sqlmodel import Field, SQLModel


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
