"""How lists and search compare text, in Python and in either database."""

import re
import sqlite3
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from sqlalchemy import JSON, ColumnElement, Connection, String, cast, func, type_coerce

_DIGITS = 20


def folded(text: str) -> str:
    """Case, accents and punctuation do not count, so 071301 finds parcel 0713-01."""
    return re.sub(r"[^\w\s]", "", unicodedata.normalize("NFKD", text).casefold())


def natural(text: str) -> str:
    """A key by which MA-2 comes before MA-10."""
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(_DIGITS), text.casefold())


def in_json(db: Connection, body: ColumnElement[Any], name: str) -> ColumnElement[str]:
    """A field of a stored record or event, or null."""
    document = type_coerce(body, JSON) if db.dialect.name == "sqlite" else cast(body, JSON)
    text: ColumnElement[str] = document[name].as_string()
    return text


def naturally(db: Connection, text: ColumnElement[Any]) -> ColumnElement[str]:
    """The key of `natural`, with null as empty."""
    if db.dialect.name == "sqlite":
        return _in_python(db, natural, text)
    padded = func.regexp_replace(func.lower(func.coalesce(text, "")), "([0-9]+)", "0" * _DIGITS + r"\1", "g")
    return func.regexp_replace(padded, f"0*([0-9]{{{_DIGITS},}})", r"\1", "g", type_=String).collate("C")


def may_hold(db: Connection, text: ColumnElement[Any], word: str) -> ColumnElement[bool]:
    """True wherever the folded text holds the word, and perhaps elsewhere."""
    if db.dialect.name == "sqlite":
        return func.instr(_in_python(db, folded, text), word) > 0
    # What PostgreSQL makes of other letters depends on its locale, so all text that has any is let through.
    plain = func.regexp_replace(func.lower(text.collate("C")), "[^a-z0-9_ ]", "", "g")
    return (func.strpos(plain, word) > 0) | (func.octet_length(text) > func.length(text))


def _in_python(db: Connection, function: Callable[[str], str], text: ColumnElement[Any]) -> ColumnElement[str]:
    name = f"python_{function.__name__}"
    if name not in db.info:
        connection = db.connection.driver_connection
        assert isinstance(connection, sqlite3.Connection)
        connection.create_function(name, 1, _remembered(function), deterministic=True)
        db.info[name] = True
    result: ColumnElement[str] = getattr(func, name)(func.coalesce(text, ""), type_=String)
    return result


@lru_cache
def _remembered(function: Callable[[str], str]) -> Callable[[str], str]:
    return lru_cache(16384)(function)
