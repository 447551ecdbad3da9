"""The register of guarantees as a list."""

from sqlalchemy import Connection, func, literal, or_, select, true, union_all

from monitor.model.fields import PORTIONS
from monitor.model.money.guarantee import Guarantee
from monitor.store import tables
from monitor.store.selection import Part, Selection
from monitor.store.texts import in_json

_c = tables.record.c
_sibling = tables.record.alias("sibling").c
FIRST_LISTED = (
    select(func.min(_sibling.seq + 0))  # The sum makes SQLite go by the parent's index.
    .where(_sibling.kind == Guarantee.noun, _sibling.parent == _c.parent)
    .scalar_subquery()
)
"""Keeps those under one agreement or permit together."""


def portions(db: Connection) -> Selection:
    """A row for each portion in which something was posted."""
    each = union_all(*(select(literal(one).label("portion")) for one in PORTIONS)).subquery()
    is_posted = [(each.c.portion == one) & (func.ltrim(in_json(db, _c.body, one), "0.") != "") for one in PORTIONS]
    query = select(_c.id, _c.parent, _c.body, _c.own_columns, each.c.portion).join_from(tables.record, each, true())
    query = query.where(_c.kind == Guarantee.noun, or_(*is_posted))
    return Selection(query, [Part(true(), [FIRST_LISTED, _c.seq, each.c.portion])])
