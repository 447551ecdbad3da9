"""The annual reports that were filed."""

from sqlalchemy import Connection, select

from monitor.model.period import Period
from monitor.store import tables
from monitor.store.database import AnyRow, insert
from monitor.store.session import Session

_c = tables.filing.c


def add(session: Session, period: Period, body: str, note: str | None, by: str, pdf: str, xlsx: str) -> str:
    """Returns its id: 2026-2 is the second filed for a period that ends in 2026."""
    year = period.last.year
    filing_id = f"{year}-{sum(row.last.year == year for row in every(session.db)) + 1}"
    row = {"id": filing_id, "first": period.first, "last": period.last, "filed_at": session.now, "filed_by": by}
    insert(session.db, tables.filing, [row | {"body": body, "note": note, "pdf": pdf, "xlsx": xlsx}])
    return filing_id


def every(db: Connection) -> list[AnyRow]:
    """Newest first, without their bodies."""
    columns = (column for column in _c if column.name != "body")
    return list(db.execute(select(*columns).order_by(_c.filed_at.desc(), _c.id.desc())))


def one(db: Connection, filing_id: str) -> AnyRow | None:
    return db.execute(select(tables.filing).where(_c.id == filing_id)).first()
