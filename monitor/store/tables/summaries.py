"""Answers that are kept ready, so that Today and search need not go through the whole town."""

from sqlmodel import Field, SQLModel


class ProposalRow(SQLModel, table=True):
    """A case that waits for a person's decision."""

    __tablename__ = "proposal"
    id: str = Field(primary_key=True)
    under: str = Field(index=True)
    action: str
    why: str


class UnmadePaper(SQLModel, table=True):
    """An event whose letter for the post has yet to be made. A welcome needs one only while its party has no email."""

    __tablename__ = "unmade_paper"
    event: str = Field(primary_key=True)
    under: str = Field(index=True)
    party: str
    is_welcome: bool


class NoEmail(SQLModel, table=True):
    __tablename__ = "no_email"
    party: str = Field(primary_key=True)


class SearchRow(SQLModel, table=True):
    """A record as search shows it. `words` holds the same, as search compares it."""

    __tablename__ = "search"
    words: str
    kind: str = Field(primary_key=True)
    id: str = Field(primary_key=True)
    name: str
    details: str
