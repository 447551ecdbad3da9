"""The annual reports that were filed."""

from datetime import date, datetime

from sqlmodel import Field, SQLModel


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
