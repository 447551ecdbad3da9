"""Gauge keys and API tokens. Only their hashes are stored."""

from datetime import datetime
from hashlib import sha256
from hmac import compare_digest

from sqlalchemy import Connection, bindparam, select

from monitor.store import tables
from monitor.store.database import AnyRow, insert, upsert

_KEY = select(tables.source_key.c.digest).where(tables.source_key.c.source == bindparam("source"))
_TOKEN = select(tables.token).where(tables.token.c.digest == bindparam("digest"))


def key_fits(db: Connection, source: str, key: str) -> bool:
    return compare_digest(db.execute(_KEY, {"source": source}).scalar() or "", _digest(source, key))


def set_key(db: Connection, source: str, key: str) -> None:
    upsert(db, tables.source_key, [{"source": source, "digest": _digest(source, key)}])


def add_token(db: Connection, token: str, role: str, name: str | None, now: datetime) -> None:
    digest = _digest("token", token)
    insert(db, tables.token, [{"digest": digest, "role": role, "name": name or digest[:8], "created_at": now}])


def find_token(db: Connection, token: str) -> AnyRow | None:
    return db.execute(_TOKEN, {"digest": _digest("token", token)}).first()


def _digest(owner: str, secret: str) -> str:
    # A fast hash suits long random secrets, and a gauge's is checked with every reading.
    return sha256(f"{owner}\n{secret}".encode()).hexdigest()
