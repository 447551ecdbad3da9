"""How each guarantee stands. Balances themselves are folded from the events."""

from datetime import date, datetime

from sqlalchemy import BigInteger
from sqlmodel import Field, SQLModel


class Releasable(SQLModel, table=True):
    """How a guarantee stood at the last reconcile, for Today and so that a rise is noticed."""

    __tablename__ = "releasable"
    guarantee: str = Field(primary_key=True)
    construction: int = Field(sa_type=BigInteger)
    maintenance: int = Field(sa_type=BigInteger)
    rose_at: datetime | None
    lapses: date | None
    held: int | None = Field(sa_type=BigInteger)
    is_undated: bool | None
    released: int | None = Field(None, sa_type=BigInteger)
    drawn: int | None = Field(None, sa_type=BigInteger)
