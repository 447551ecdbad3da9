"""Drives the `monitor` command as a user would, in this process so that a test can set the clock."""

import json
import os
import sys
from dataclasses import replace
from datetime import UTC, datetime
from textwrap import dedent
from types import SimpleNamespace
from typing import ClassVar
from zoneinfo import ZoneInfo

import pytest
from fastapi.testclient import TestClient
from sqlalchemy import select

from monitor.actions.mail.links import note_served
from monitor.actions.operations.tick import transport_of
from monitor.cli.app import main
from monitor.cli.common import home_settings, live_town
from monitor.ingest.settings import DATABASE_FILE
from monitor.store import tables
from monitor.store.database import Database
from monitor.store.operations import clock_rollback
from monitor.web.backend import Backend
from tests import reuse
from tests.visitor import Visitor

ZONE = ZoneInfo("America/Chicago")
KEY = "a-long-random-secret-for-tests"
STAFF, DIRECTOR, FINANCE = "works@city.example", "director@city.example", "finance@city.example"
ADMIN, PASSWORD = "admin@city.example", "heron otter cattail"
DEVELOPER, ASSOCIATION = "dev@example.org", "hoa@example.org"
PEOPLE = f"""
staff:
  - {{email: {STAFF}, role: staff}}
  - {{email: {DIRECTOR}, role: director}}
  - {{email: {FINANCE}, role: finance}}
  - {{email: {ADMIN}, role: admin}}
parties:
  - {{id: dev, name: Make-Believe Homes LLC, kind: developer, contacts: [{{email: {DEVELOPER}}}]}}
  - {{id: hoa, name: Heron Hollow HOA, kind: association, contacts: [{{email: {ASSOCIATION}}}]}}
sources: [{{id: g1, name: Water Tower, measures: rain, kind: increment, unit: in, key: {KEY}}}]
sites: [{{id: s1, name: Heron Hollow, gauge: g1, facilities: [{{id: pond, type: wet_pond, name: North pond}}]}}]
"""
AGREEMENT = """
agreements:
  - id: a1
    site: s1
    party: hoa
    document: "0090001"
    effective: 2025-12-31
    duties:
      - {id: inspect, task: Inspect the berm, facility: pond, clause: Exhibit C.2, schedule: {every: 3 months}}
      - {id: storm, task: Check the outlet, facility: pond, clause: Exhibit C.3, schedule: {rain: ">= 0.5 in"}}
"""
GUARANTEE = """
guarantees: [{id: b1, under: a1, instrument: letter_of_credit, construction: "100000.00", maintenance: "20000.00"}]
"""


def local(text):
    return datetime.fromisoformat(text).replace(tzinfo=ZONE).astimezone(UTC)


def rows(found, *fields, **wanted):
    """These fields of the rows that hold the wanted values."""
    chosen = [row for row in found if all(row.get(name) == value for name, value in wanted.items())]
    return [row[fields[0]] if len(fields) == 1 else tuple(row[name] for name in fields) for row in chosen]


def contents(database):
    with database.read() as db:
        every = tables.meta.metadata.tables.values()
        found = {table.name: db.execute(select(table)).all() for table in every}
    found["meta"] = [row for row in found["meta"] if row.name != clock_rollback.NAME]  # Any transaction notes the time.
    return {name: sorted(map(repr, held)) for name, held in found.items()}


class Office:
    _usual_homes: ClassVar = {}

    def __init__(self, folder, monkeypatch, capsys, portal):
        self.folder = folder
        self.home = folder / "home"
        self._patch = monkeypatch
        self._capsys = capsys
        self._portal = portal
        self._opened = {}
        self._now = local("2026-01-01T09:00")
        self._app = None
        monkeypatch.setattr("monitor.clock.datetime", SimpleNamespace(now=lambda zone: self._now or datetime.now(zone)))
        monkeypatch.setattr("monitor.actions.operations.home.Database", self._database)
        monkeypatch.chdir(folder)
        self.set(home=self.home, map_tiles="none")

    def set(self, **settings):
        for name, value in settings.items():
            self._patch.setenv(f"MONITOR_{name.upper()}", str(value or ""))

    def at(self, when):
        """Set the clock to a local time, or with None to the real one."""
        self._now = when and local(when)
        return self

    def file(self, name, text):
        (self.folder / name).write_bytes(text if isinstance(text, bytes) else dedent(text).lstrip("\n").encode())
        return name

    def run(self, *arguments, status=0):
        """Returns what it printed: the standard output if it went well, or else the error."""
        self._capsys.readouterr()
        self._patch.setattr(sys, "argv", ["monitor", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        self.printed = printed = self._capsys.readouterr()
        assert ended.value.code == status, printed.out + printed.err
        return printed.err if status > 1 else printed.out

    def init(self):
        """`monitor init`. A new SQLite file starts with its tables, since the migrations are slow."""
        file = self.home / DATABASE_FILE
        if not os.environ.get("MONITOR_DATABASE_URL") and not file.exists():
            self.home.mkdir(mode=0o700, exist_ok=True)
            file.write_bytes(reuse.empty_tables())
        self.run("init")
        return self

    def init_usual(self):
        """`init` and then `load_usual`. A new SQLite home is a copy of the first with the same clock and settings."""
        settings = {name: value for name, value in os.environ.items() if name.startswith("MONITOR_") and value}
        del settings["MONITOR_HOME"]
        key = (self._now, frozenset(settings.items()))
        can_copy = self._now and "MONITOR_DATABASE_URL" not in settings and not self.home.exists()
        if can_copy and key in self._usual_homes:
            self.home.mkdir(mode=0o700)
            (self.home / DATABASE_FILE).write_bytes(self._usual_homes[key])
            home_settings().write_example()
            return self
        self.init().load_usual()
        if can_copy:
            self._usual_homes[key] = reuse.image_of(live_town().database)
        return self

    def refuses(self, *arguments):
        """The error of a command that has to leave the database just as it was."""
        before = self.contents()
        error = self.run(*arguments, status=2)
        assert self.contents() == before
        return error

    def load(self, records, *options):
        return self.run("import", self.file("records.yaml", records), *options)

    def load_usual(self):
        return self.load(PEOPLE + AGREEMENT + GUARANTEE)

    def record(self, *events):
        return self.load(f"events: [{', '.join(events)}]")

    def refuses_event(self, event):
        self.status()
        return self.refuses("import", self.file("event.yaml", f"events: [{event}]"))

    def rain(self, *lines):
        return self.run("readings", self.file("rain.csv", "\n".join(["at,value", *lines])), "--source", "g1")

    def status(self):
        return json.loads(self.run("status", "--json"))

    def owed(self, duty, *fields):
        return rows(self.status()["obligations"], *(fields or ("due", "status")), duty=duty)

    def token(self, role):
        return {"Authorization": f"Bearer {self.run('token', '--role', role).strip()}"}

    def web(self, wake=lambda: None, is_demo=False, answers_within=600):
        town = live_town()
        note_served(town, "http://127.0.0.1")
        backend = Backend(town, wake, lambda: {"database": None}, town.clock, lambda: transport_of(town), is_demo)
        return self._client(reuse.app_for(replace(backend, answers_within=answers_within)))

    def visitor(self):
        self._app = self._app or self.web().app
        return Visitor(self._client(self._app))

    def user(self, email):
        """Someone who has just chosen a password, and so is signed in."""
        visitor = self.visitor()
        return visitor.open(self.run("password", email).strip()).submit(password=PASSWORD)

    def contents(self):
        return contents(live_town().database)

    def close(self):
        for database in self._opened.values():
            database.close()

    def _client(self, app):
        client = TestClient(app, "http://127.0.0.1", client=("127.0.0.1", 50000))
        client.portal = self._portal
        return client

    def _database(self, url):
        """A real command's connections end with its process. These are shared, and closed when the test ends."""
        if url not in self._opened:
            self._opened[url] = Database(url)
        return self._opened[url]
