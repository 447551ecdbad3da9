"""The cases that wait for a decision. Cases themselves are folded from the events."""

from sqlmodel import Field, SQLModel


class ProposalRow(SQLModel, table=True):
    """A case that waits for a person's decision."""

    __tablename__ = "proposal"
    id: str = Field(primary_key=True)
    under: str = Field(index=True)
    action: str
    why: str
