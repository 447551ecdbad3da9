"""What a change locks on PostgreSQL, in place of the whole town. Each is an `about` for `Town.change`."""

from collections.abc import Iterable
from zlib import crc32

from sqlalchemy import Connection

from monitor.store.database import Locks
from monitor.store.obligations import reconcile_queue
from monitor.store.records import records
from monitor.store.records.histories import INSTRUMENTS
from monitor.store.rehearsal import is_rehearsal

RAIN = "rain"
"""The job of working out triggers, or of starting to follow them. One rule may join several gauges and cells."""
_JOBS = 0x4A4F42
_GIVE_WAY_MS = 400


def nothing(db: Connection) -> None:
    """For a change that only adds rows, or that locks each as it comes to it."""


def giving_way(db: Connection) -> None:
    """For work that tries again. Where it and a person wait for each other, it gives up first."""
    db.exec_driver_sql(f"SET LOCAL lock_timeout = {_GIVE_WAY_MS}")


def sources(source_ids: Iterable[str]) -> Locks:
    return lambda db: reconcile_queue.hold(db, "source", source_ids)


def agreements(instrument_ids: Iterable[str]) -> Locks:
    """Or permits or facilities, with their guarantees. All at a site go together, as their checks read each other."""

    def lock(db: Connection) -> None:
        named = set(instrument_ids)
        sites = {found[-1].record.site or "" for found in records.versions(db, INSTRUMENTS, named).values()}
        at_sites = (there for kind in INSTRUMENTS for there in records.belonging_to(db, kind, sites).values())
        reconcile_queue.hold(db, "under", {one.id for there in at_sites for one in there})

    return lock


def job(db: Connection, name: str) -> None:
    """Until the transaction ends, no other that asks for this name goes on."""
    if db.dialect.name != "sqlite" and not is_rehearsal(db):
        db.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_key(name)})")


def job_if_free(db: Connection, name: str) -> bool:
    """As `job`, but where another has it, the answer is no."""
    query = f"SELECT pg_try_advisory_xact_lock({_key(name)})"
    return db.dialect.name == "sqlite" or db.exec_driver_sql(query).scalar_one()


def _key(name: str) -> str:
    return f"{_JOBS}, {crc32(name.encode()) >> 1}"
