"""A rehearsal runs the real code, changes nothing, and holds nobody up."""

from contextlib import suppress

from sqlalchemy import delete, select

from monitor.actions.obligations.reconcile import catch_up
from monitor.actions.records.events import add_event
from monitor.cli.common import live_town
from monitor.store import meta, tables
from monitor.store.database import savepoint
from monitor.store.obligations import obligations
from tests.office import contents

WORK = {"type": "work", "under": "a1", "at": "2026-03-20", "duties": ["inspect"], "by": "Pat"}


def test_it_sees_its_own_writes_and_nobody_else_does(town):
    town.at("2026-04-10T09:00")
    live = live_town()
    with live.change():  # The write lock is taken all the while.
        before = contents(live.database)
        with live.rehearsal() as session:
            add_event(session, WORK, "Pat")
            catch_up(session)
            assert "done" in [one.outcome for one in obligations.every(session.db)]
            for table in tables.meta.metadata.tables.values():
                session.db.execute(delete(table))
            session.db.commit()
    assert contents(live.database) == before


def test_it_keeps_its_view_and_its_copies_through_a_rollback(town):
    live = live_town()
    with live.rehearsal() as rehearsed:
        rehearsed.db.execute(select(tables.meta).with_for_update()).all()
        with live.change() as session:
            meta.put(session.db, "real", "yes")
        with suppress(KeyError), savepoint(rehearsed.db):
            meta.put(rehearsed.db, "first", "yes")
            raise KeyError
        meta.put(rehearsed.db, "second", "yes")
        assert [meta.get(rehearsed.db, name) for name in ("real", "first", "second")] == [None, None, "yes"]
        rehearsed.db.commit()
    with live.view() as session:
        assert [meta.get(session.db, name) for name in ("real", "first", "second")] == ["yes", None, None]
