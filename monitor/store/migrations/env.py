"""Run by Alembic, inside the transaction that `monitor.store.schema` has opened."""

from typing import Any, Literal

from alembic import context
from sqlalchemy import TypeDecorator

from monitor.store import tables


def _plain_type(kind: str, item: Any, _: object) -> str | Literal[False]:
    """A migration names SQL types only, so that it still runs after our own types have changed."""
    return f"sa.{item.impl!r}" if kind == "type" and isinstance(item, TypeDecorator) else False


context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=tables.meta.metadata,
    render_as_batch=True,
    render_item=_plain_type,
)
context.run_migrations()
