"""What has to hold after any fault. See docs/reliability.md."""

import os
from collections import Counter, defaultdict
from contextlib import closing
from datetime import timedelta

from sqlalchemy import select

from monitor.actions.gauges.readings import find_source, load_readings
from monitor.actions.obligations.rebuild import queue_notices
from monitor.actions.obligations.reconcile import catch_up, reconcile
from monitor.actions.operations.home import open_town
from monitor.actions.records.imports import import_records
from monitor.clock import VirtualClock
from monitor.model.gauges.rain import Reading
from monitor.model.gauges.sources import Source
from monitor.model.records.agreements import Agreement
from monitor.model.records.parties import Party
from monitor.model.records.records_file import Records
from monitor.model.times import LONG_AGO
from monitor.reports.status import report
from monitor.store import tables
from monitor.store.database import IN_MEMORY, Database
from monitor.store.gauges import rain
from monitor.store.mail import notices, outbox
from monitor.store.obligations import obligations, reconcile_queue
from monitor.store.records import events, records
from tests.office import STAFF, rows

LONG, SEED = bool(os.environ.get("LONG")), int(os.environ.get("SEED", 1))


class Inputs:
    """All that a town has acknowledged, as its senders remember it."""

    def __init__(self, records):
        self.records, self.events = records, []
        self.readings = {}
        """The last value sent for each (source, instant)."""
        self.untimed = []
        """The (source, value) of each that came with no time. No duty may depend on these."""


def check_inputs(town, inputs):
    """Each is there once, and nothing else is."""
    with town.view() as session:
        sources, entries = records.every(session.db, Source), events.every(session.db)
        stored = session.db.execute(select(tables.reading).where(tables.reading.c.state == "counts")).all()
    assert sorted(entry.id for entry in entries) == sorted(event["id"] for event in inputs.events)
    timed = [(*key, sources[key[0]].value_of(value)) for key, value in inputs.readings.items()]
    untimed = [(name, None, sources[name].value_of(value)) for name, value in inputs.untimed]
    found = [(row.source, row.at if (row.source, row.at) in inputs.readings else None, row.value) for row in stored]
    assert Counter(found) == Counter(timed + untimed)


def check_obligations(town, inputs):
    """They are those of a town that had no fault, and got all the same inputs at once."""
    with closing(Database(IN_MEMORY)) as database:
        calm = open_town(database, town.rules, VirtualClock(town.clock()))
        import_records(calm, Records.parse(inputs.records | {"events": inputs.events}), "a test")
        for name in {name for name, _ in inputs.readings}:
            with calm.view() as session:
                source = find_source(session, name)
            own = [Reading(at, source.value_of(value)) for (of, at), value in inputs.readings.items() if of == name]
            load_readings(calm, source, own, "a test")
        reconcile(calm)
        expected, found = _outcome(calm), _outcome(town)
    assert expected["obligations"]
    assert found == expected
    with town.change(keep=False) as session:  # Nor is anything left that a look at everything would find.
        db, last = session.db, notices.newest(session.db)
        rain.note_change(db, records.every(db, Source), LONG_AGO)
        reconcile_queue.mark(db, "under", records.every(db, Agreement))
        reconcile_queue.mark(db, "obligation", (owed.id for owed in obligations.every(db)))
        queue_notices(db)
        assert catch_up(session).changed == []
        assert notices.in_state(db, "waiting", after=last) == []


def _outcome(town):
    with town.view() as session:
        found = report(session)
    owed = [row for row in found["obligations"] if row["status"] != "withdrawn"]
    # An id depends on when its trigger was first found.
    fields = ("under", "duty", "party", "opens", "due", "status", "closed_by")
    same = {part: found[part] for part in ("storms", "guarantees", "problems")}
    return same | {"obligations": sorted(rows(owed, *fields), key=str)}


def check_notices(town, received, in_flight=(), misdated=()):
    """`received` has the id of each mail that the server accepted, in order.

    `in_flight` has that of the mail in hand at each kill, and `misdated` those that the clock went back past.
    """
    with town.view() as session:
        db, now = session.db, session.now
        assert notices.in_state(db, "waiting") == []
        sent, over = {mail.id for mail in outbox.sent(db)}, notices.in_state(db, "sent", "failed")
        owed, parties, shown = obligations.every(db), records.every(db, Party), report(session)["outbox"]
    assert sent <= set(received)
    assert Counter(received) - Counter(sent) <= Counter(in_flight)
    failed = {notice.recipient for notice in over if notice.state == "failed"}
    assert failed == {row["to"] for row in shown if row["state"] == "failed" and row["error"]}

    said, standing = defaultdict(list), defaultdict(set)
    for notice in over:
        said[notice.obligation, notice.recipient].append(notice.stage)
        about = standing[notice.obligation, notice.recipient]
        if notice.stage == "withdrawn":
            assert said[notice.obligation, notice.recipient][-2:-1] not in ([], ["withdrawn"]), notice
            about.clear()
        elif notice.stage in ("triggered", "finding", "overdue") and notice.message not in misdated:
            assert (notice.stage, notice.due) not in about, f"said twice: {notice}"
            about.add((notice.stage, notice.due))
    for one in owed:
        for to in (parties[one.party].contacts[0].email, STAFF):
            stages = said[one.id, to]
            if one.outcome == "withdrawn" and one.kind != "calendar":
                assert stages[-1:] in ([], ["withdrawn"]), (one, to)
            elif not one.outcome and one.deadline + timedelta(hours=9) < now:  # The next digest has passed.
                assert "overdue" in stages, (one, to)
            elif not one.outcome and one.is_triggered:
                assert stages[-1:] not in ([], ["withdrawn"]), (one, to)
