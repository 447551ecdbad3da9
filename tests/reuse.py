"""What the product builds once in a process, and the tests would build again for each command or town.

Each test still has a database and an app of its own. A command in another process, such as `monitor serve`, uses
none of this.
"""

import pickle
from contextlib import closing
from functools import cache, partial

import tomlkit
import typer.main
from sqlalchemy import create_engine
from sqlalchemy.util import LRUCache
from starlette.routing import Mount, Route

from monitor.ingest.packs import CONFIG
from monitor.model.pack import Pack
from monitor.store import schema
from monitor.store.database import IN_MEMORY, Database
from monitor.web.app import create_app

_routers = {}
_migrate = schema.upgrade


class _CompiledSql(LRUCache):
    """SQLAlchemy's keys begin with an engine's own dialect. By its name, engines of one kind share their SQL."""

    def get(self, key, default=None):
        return super().get((key[0].name, *key[1:]), default)

    def __setitem__(self, key, compiled):
        super().__setitem__((key[0].name, *key[1:]), compiled)


def install(patch):
    sharing = partial(create_engine, execution_options={"compiled_cache": _CompiledSql(2000)})
    patch.setattr("monitor.store.database.create_engine", sharing)
    patch.setattr(typer.main, "get_command", cache(typer.main.get_command))
    patch.setattr(tomlkit, "parse", _knowing_the_example(tomlkit.parse))
    patch.setattr(Pack, "as_json", _remembering_the_last(Pack.as_json))
    patch.setattr(schema, "upgrade", _upgrade)


def app_for(backend):
    """A new app with the first one's routers, which FastAPI is slow to prepare. They find their town in the request."""
    app = create_app(backend)
    for place, route in enumerate(app.routes):
        if not isinstance(route, Route | Mount):  # /openapi.json describes the app that made it.
            app.routes[place] = _routers.setdefault(place, route)
    return app


@cache
def empty_tables():
    """An SQLite file as the migrations leave it."""
    with closing(Database(IN_MEMORY)) as database:
        _migrate(database)
        return image_of(database)


def image_of(database):
    with database.engine.connect() as db:
        return db.connection.driver_connection.serialize()


def _upgrade(database, to=None):
    """Each scenario starts a database in memory. One in a file or on PostgreSQL goes through the migrations."""
    if database.is_sqlite and not database.url.database and not to:
        with database.engine.connect() as db:
            if not db.exec_driver_sql("SELECT count(*) FROM sqlite_master").scalar():
                db.connection.driver_connection.deserialize(empty_tables())
    _migrate(database, to)


def _knowing_the_example(parse):
    """Each command reads the settings, and most homes keep the example as it is."""
    example = (CONFIG / "monitor.example.toml").read_text(encoding="utf-8")
    parsed = pickle.dumps(parse(example))
    return lambda text: pickle.loads(parsed) if text == example else parse(text)


def _remembering_the_last(as_json):
    """Each command takes the fingerprint of the pack, which is frozen and nearly always the shipped one."""
    last = (None, "")

    def remembered(pack):
        nonlocal last
        known = last
        if known[0] is not pack:
            known = (pack, as_json(pack))
            last = known
        return known[1]

    return remembered
