"""Kinds of column and index that the tables share."""

from datetime import date, datetime
from typing import Any

from sqlalchemy import BigInteger, ColumnElement, Index, String, TypeDecorator, text, type_coerce

from monitor.model.times import When
from monitor.model.times import as_count as as_count
from monitor.model.times import as_instant as as_instant


def counted(column: ColumnElement[datetime]) -> ColumnElement[int]:
    """A `Microseconds` column as it is stored, for a query that converts many rows itself."""
    return type_coerce(column, BigInteger)


class Microseconds(TypeDecorator[datetime]):
    """An instant as a count since 1970: small and quick, for the tables that grow with every reading."""

    impl = BigInteger
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Any) -> int | None:
        return None if value is None else as_count(value)

    def process_result_value(self, value: int | None, dialect: Any) -> datetime | None:
        return None if value is None else as_instant(value)


class DayOrInstant(TypeDecorator[When]):
    impl = String
    cache_ok = True

    def process_bind_param(self, value: When | None, dialect: Any) -> str | None:
        return None if value is None else value.isoformat()

    def process_result_value(self, value: str | None, dialect: Any) -> When | None:
        if value is None:
            return None
        return datetime.fromisoformat(value) if "T" in value else date.fromisoformat(value)


Bytewise: Any = String().with_variant(String(collation="C"), "postgresql")
"""Text that sorts as it does in Python, whatever the database's locale."""


def only(name: str, condition: str, *columns: str) -> Index:
    return Index(name, *columns, sqlite_where=text(condition), postgresql_where=text(condition))
