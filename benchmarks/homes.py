"""Copies of a case's home, on SQLite or PostgreSQL, for the measurements that write."""

import os
import shutil
from contextlib import closing
from pathlib import Path

import psycopg

from monitor.actions.operations.home import database_of
from monitor.ingest.settings import DATABASE_FILE, SETTINGS_FILE, SettingsFile
from monitor.store import schema
from monitor.store.database import Database
from monitor.store.operations.copying import copy_rows


def database_in(home: Path) -> Database:
    return database_of(SettingsFile(home, {}))


def on_postgresql(home: Path, url: str) -> Path:
    """The same town in that empty database, at the revision that it has, and with the statistics that it would have."""
    moved = home.with_name(f"{home.name}-postgresql")
    _renew(moved, home)
    _point(moved, url)
    with closing(database_in(home)) as source, closing(Database(url)) as target, source.read() as rows:
        schema.upgrade(target, to=schema.revision(rows))
        with target.write() as db:
            copy_rows(rows, db)
            db.commit()
    with psycopg.connect(url, autocommit=True) as db:
        db.execute("VACUUM ANALYZE")
    return moved


def copy_of(home: Path) -> Path:
    """Each takes the place of the last."""
    return _beside(home, "in_use", is_empty=False)


def empty_beside(home: Path) -> Path:
    """On the same kind of database."""
    return _beside(home, "empty", is_empty=True)


def _beside(home: Path, name: str, is_empty: bool) -> Path:
    copy = home.with_name(f"{home.name}-{name}")
    _renew(copy, None if is_empty else home)
    url = database_in(home).url
    if url.drivername != "sqlite":
        made = f"{url.database}_{name}"
        with psycopg.connect(str(url.set(database="postgres")), autocommit=True) as db:
            db.execute(f"DROP DATABASE IF EXISTS {made} WITH (FORCE)")
            db.execute(
                f"CREATE DATABASE {made} TEMPLATE {'template1' if is_empty else url.database} STRATEGY FILE_COPY"
            )
        _point(copy, str(url.set(database=made)))
    elif not is_empty:
        shutil.copy(home / DATABASE_FILE, copy)
        os.sync()  # Or the disk would be writing the copy out during the measurement.
    return copy


def _renew(folder: Path, like: Path | None) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    if like:
        shutil.copytree(like, folder, ignore=shutil.ignore_patterns(f"{DATABASE_FILE}*"))
    folder.mkdir(exist_ok=True)


def _point(home: Path, url: str) -> None:
    (home / SETTINGS_FILE).write_text(f'database_url = "{url}"\n')
