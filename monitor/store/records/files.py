"""Uploads: their bytes in the home folder, and what they are attached to."""

import os
from collections import defaultdict
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path
from typing import Literal
from uuid import uuid4

from sqlalchemy import Connection, delete, select

from monitor.store import tables
from monitor.store.database import NAMES, AnyRow, insert, rows_for, upsert
from monitor.store.session import Session

Kind = Literal["event", "agreement", "letter"]
_file = tables.file.c
_attached = tables.attachment.c


def path_of(home: Path, digest: str, display: bool = False) -> Path:
    return home / "files" / digest[:2] / (f"{digest}.jpg" if display else digest)


def write(home: Path, original: bytes, display: bytes | None) -> str:
    """On the disk before any row names it. Returns its digest."""
    digest = sha256(original).hexdigest()
    for path, content in ((path_of(home, digest), original), (path_of(home, digest, display=True), display)):
        if content and not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            draft = path.with_name(f".{uuid4().hex}")
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
    return digest


def add(session: Session, digest: str, name: str, media_type: str, by: str) -> str:
    """The same file from the same person has the same id, so a retry adds nothing."""
    key = sha256(f"{by}\n{digest}".encode()).hexdigest()[:32]
    if not named(session.db, [key]):
        row = {"id": key, "digest": digest, "name": name, "media_type": media_type}
        insert(session.db, tables.file, [row | {"uploaded_by": by, "uploaded_at": session.now}])
    return key


def names_by_digest(db: Connection) -> dict[str, str]:
    return {row.digest: row.name for row in db.execute(select(_file.digest, _file.name))}


def named(db: Connection, file_ids: Iterable[str]) -> dict[str, AnyRow]:
    return {row.id: row for row in rows_for(db, select(tables.file).where(_file.id.in_(NAMES)), file_ids)}


def attach(db: Connection, kind: Kind, subject: str, file_ids: Iterable[str], party: str | None = None) -> None:
    rows = [{"kind": kind, "subject": subject, "file": file_id, "party": party} for file_id in dict.fromkeys(file_ids)]
    upsert(db, tables.attachment, rows)


def detach(db: Connection, kind: Kind, subject: str, file_id: str) -> None:
    chosen = (_attached.kind == kind, _attached.subject == subject, _attached.file == file_id)
    db.execute(delete(tables.attachment).where(*chosen))


def attached(db: Connection, kind: Kind, subjects: Iterable[str]) -> dict[str, list[AnyRow]]:
    query = select(tables.file, _attached.subject, _attached.party).join(tables.attachment)
    query = query.where(_attached.kind == kind, _attached.subject.in_(NAMES)).order_by(_file.uploaded_at, _file.id)
    found = defaultdict(list)
    for row in rows_for(db, query, subjects):
        found[row.subject].append(row)
    return found


def is_document(file: AnyRow) -> bool:
    return not file.media_type.startswith("image/")


def attachments_of(db: Connection, file_id: str) -> list[AnyRow]:
    return list(db.execute(select(tables.attachment).where(_attached.file == file_id)))
