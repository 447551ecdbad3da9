"""Who is calling: API tokens and gauge keys."""

from secrets import token_urlsafe
from typing import NamedTuple

from monitor.actions.town import Town
from monitor.model.fields import Role, is_id
from monitor.model.records import Source
from monitor.store import keys, records


class Caller(NamedTuple):
    name: str
    role: Role


def issue_token(town: Town, role: Role, name: str | None = None) -> str:
    token = f"swm_{token_urlsafe(32)}"
    with town.change() as session:
        keys.add_token(session.db, token, role, name, session.now)
    return token


def caller_with(town: Town, token: str) -> Caller | None:
    with town.view() as session:
        row = keys.find_token(session.db, token)
    return Caller(f"{row.role} token {row.name}", row.role) if row else None


def source_with(town: Town, name: str, key: str) -> Source | None:
    with town.view() as session:
        fits = is_id(name) and keys.key_fits(session.db, name, key)
        return records.one(session.db, Source, name) if fits else None
