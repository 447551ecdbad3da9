"""A storm's short way gives just what a full replay gives, and reads no history."""

import os
from datetime import timedelta
from pathlib import Path
from random import Random

import pytest
import yaml

from monitor.actions.gauges.intake import store_readings
from monitor.actions.gauges.radar.loading import ReadHour, cells_in_use, store_hours
from monitor.actions.gauges.readings import find_source, load_readings
from monitor.actions.obligations import issue
from monitor.actions.obligations.reconcile import reconcile
from monitor.actions.operations.home import open_town
from monitor.actions.records.events import record_event
from monitor.actions.records.imports import import_records
from monitor.clock import VirtualClock
from monitor.ingest.packs import rules_of
from monitor.model.errors import BadInput
from monitor.model.events.entries import Entry
from monitor.model.events.records import Transfer
from monitor.model.gauges.rain import Reading
from monitor.model.records.records_file import Records
from monitor.model.settings import Settings
from monitor.store.database import IN_MEMORY, Database
from monitor.store.mail import notices
from monitor.store.obligations import obligations, reconcile_queue
from monitor.store.records import events
from tests.obligations.replaying import compared_with_full_replay
from tests.obligations.test_invariants import HUNDREDTH, _empty
from tests.office import ASSOCIATION, PEOPLE, live_town, local

START, HOUR, DAY = local("2026-03-01T09:00"), timedelta(hours=1), timedelta(days=1)
SEEDS = range(150 if os.environ.get("LONG") else 3)
SCHEDULES = [
    {"rain": ">= 0.5 in"},
    {"rain": "> 0.3 in", "window": "3 hours", "within": "2 business days"},
    {"rain": ">= 1 in", "window": "48 hours", "not_before": "12 hours", "within": "72 hours"},
    {"rain": ">= 0.5 in", "from": "storm_end", "work_hours": "07:00-17:00"},
    {"rain": ">= 0.25 in", "long_storm": "first_and_last"},
    {"rain": ">= 0.25 in", "snowmelt": ">= 3 in", "within": "10 days"},
    {"every": "9 days"},
    {"every": "7 days", "from": "completion"},
]
SITES = {
    "s1": {"gauge": "g1", "backup_gauge": "g2"},
    "s2": {"gauge": "g1", "latitude": "43.085", "longitude": "-88.905"},
    "s3": {"latitude": "43.095", "longitude": "-88.915"},
}


class Season:
    """An agreement and a permit at each kind of site, and whatever may happen to them."""

    def __init__(self, seed):
        self.random = Random(seed)
        database = Database(IN_MEMORY)
        with _empty().engine.connect() as old, database.engine.connect() as new:
            old.connection.backup(new.connection.driver_connection)
        self.clock = VirtualClock(START)
        pack = ["lake-mills", "epa-cgp", "minnesota"][seed % 3]
        self.town = open_town(database, rules_of(Settings.parse({"pack": pack}), Path()), self.clock)
        gauges = [{"id": one, "kind": "increment", "unit": "in", "silent_after": "2 days"} for one in ("g1", "g2")]
        special = [{"id": "extra", "task": "Inspect the inlet", "schedule": self.random.choice(SCHEDULES[:5])}]
        permits = [{"id": f"p{s}", "site": s, "party": "dev", "type": "erosion", "duties": special} for s in SITES]
        started = [{"type": "work_started", "under": one["id"], "at": START} for one in permits]
        records = {"sources": gauges, "sites": list(map(self.site, SITES)), "permits": permits, "events": started}
        self.load(yaml.safe_load(PEOPLE) | records | {"agreements": list(map(self.agreement, SITES))})

    def load(self, records):
        import_records(self.town, Records.parse(records), "a test")

    def site(self, site):
        return {"id": site, "facilities": [{"id": f"pond-{site}", "type": "wet_pond"}], **SITES[site]}

    def agreement(self, site):
        random = self.random
        duties = [
            {
                "id": duty,
                "task": f"Inspect {random.random()}",
                "schedule": random.sample(SCHEDULES, random.randint(1, 3)),
            }
            for duty in ("storm", "extra")
        ]
        ends = {"ends": (START + random.randrange(20, 60) * DAY).date()} if random.random() < 0.3 else {}
        fixed = {"id": f"a{site}", "site": site, "party": random.choice(["hoa", "dev"]), "effective": "2026-01-01"}
        return fixed | ends | {"duties": duties}

    def live(self, steps):
        for _ in range(steps):
            self.clock.now += self.random.choice([1, 2, 5, 5, 20, 60]) * HOUR
            if self.random.random() < 0.7:  # Otherwise the storm finds other work waiting.
                reconcile(self.town)
            happens = self.random.choices([self.rain, self.radar, self.record, self.amend], [10, 6, 6, 1])[0]
            try:
                happens()
            except BadInput:
                continue
            reconcile(self.town)

    def wet_hours(self):
        """Now and then they are late, or correct what came before."""
        random = self.random
        last = self.clock.now - random.choice([0, 0, 0, 0, 1, 5, 20, 60, 150]) * HOUR
        hours = range(0, random.choice([1, 1, 3, 8, 40]), random.choice([1, 4]))
        return {last - n * HOUR: random.choice([0, 0, 10, 30, 60]) * HUNDREDTH for n in hours}

    def rain(self):
        with self.town.view() as session:
            gauge = find_source(session, self.random.choice(["g1", "g1", "g2"]))
        load_readings(self.town, gauge, [Reading(*pair) for pair in sorted(self.wet_hours().items())], "a test")

    def radar(self):
        cells = cells_in_use(self.town)
        hours = [ReadHour(at, "pass 2", dict.fromkeys(cells, depth)) for at, depth in self.wet_hours().items()]
        store_hours(self.town, hours, cells, "a test")

    def amend(self):
        site = self.random.choice(list(SITES))
        dated = self.random.choice([{}, {"amended": (self.clock.now + self.random.randint(-9, 3) * DAY).date()}])
        facts = (
            {"facts": {"sensitive_water": self.random.random() < 0.5}} if "epa" in self.town.rules.settings.pack else {}
        )
        moved = self.site(site) | facts | self.random.choice([{}, {"gauge": "g2", "backup_gauge": "g1"}])
        self.load(self.random.choice([{"agreements": [self.agreement(site) | dated]}, {"sites": [moved | dated]}]))

    def record(self):
        random, now = self.random, self.clock.now
        site = random.choice(list(SITES))
        under, duty = random.choice("ap") + site, random.choice(["storm", "extra"])
        with self.town.view() as session:
            owed = [one.id for one in obligations.unclosed_under(session.db, [under]) if one.duty == duty]
        named = {"obligations": random.sample(sorted(owed), min(len(owed), random.randint(0, 1)))}
        until = (now + random.randint(1, 15) * DAY).date()
        work = {"type": "work", "duties": [duty], **named} | ({"phase": "Grading"} if under[0] == "p" else {})
        kinds = [
            *[work] * 4,
            {"type": "waiver", "duty": duty, "reason": "Dry", **named},
            {"type": "waiver", "duty": duty, "reason": "Frozen", "until": until},
            {"type": "extension", "duty": duty, "until": until, **named},
            {"type": "reassignment", "duty": duty, "to": "city", "reason": "Ours", **named},
            {"type": "transfer", "to": random.choice(["hoa", "dev"]), "approved_by": "Dana"},
            {"type": "snowmelt", "snow": "4 in"},
            {"type": "unsafe", "reason": "Flooded", "until": (now + 3 * DAY).date()},
            {"type": random.choice(["work_paused", "work_resumed"])},
            {"type": "milestone", "reached": random.choice(["frozen", "thawed"])},
        ]
        rare = [{"type": "retired", "facility": f"pond-{site}", "reason": "Filled"}, {"type": "stabilized"}]
        at = random.choice([now, now, now - 30 * HOUR, (now - 6 * HOUR).date()])
        common = {"at": at, "by": "Sam", "confirmed": True}
        event = random.choice(rare if random.random() < 0.05 else kinds) | common
        record_event(self.town, event if "facility" in event else event | {"under": under}, "a test")


@pytest.mark.thorough
@pytest.mark.parametrize("seed", SEEDS)
def test_whatever_happens_it_gives_what_a_full_replay_gives(seed):
    season = Season(seed)
    with compared_with_full_replay() as short:
        season.live(50)
    assert short


@pytest.fixture
def replayed(monkeypatch):
    ids, derive = [], issue.derive
    monkeypatch.setattr(issue, "derive", lambda history, *more: ids.append(history.record.id) or derive(history, *more))
    return ids


def test_a_new_storm_is_owed_and_told_with_no_replay(town, replayed):
    town.at("2026-06-01T12:00").rain("2026-06-01T10:00,0.6")
    town.run("tick")
    town.record("{type: work, under: a1, duties: [storm], by: Sam, at: 2026-06-01T11:00}")
    town.at("2026-06-09T12:00").run("tick")
    replayed.clear()
    town.rain("2026-06-09T10:00,0.6")
    town.rain("2026-06-05T10:00,0.6")
    assert town.owed("storm", "status") == ["done", "overdue", "open"]
    town.rain("2026-06-05T10:00,0.1")
    assert town.owed("storm", "status") == ["done", "withdrawn", "open"]
    assert replayed == []
    with live_town().view() as session:
        waiting = {(one.recipient, one.stage, one.subject) for one in notices.in_state(session.db, "waiting")}
    assert (ASSOCIATION, "triggered", "a1:storm:2026-06-09T1000") in waiting

    town.rain("2026-05-28T10:00,0.6")  # Before the visit, which then decides what became of it.
    assert town.owed("storm", "status") == ["missed", "done", "withdrawn", "open"]
    assert replayed == ["a1"]


@pytest.mark.parametrize("error", [None, "It failed"])
def test_a_storm_does_not_go_by_facts_that_have_changed_since(terminal, error):
    town = terminal.init_usual().at("2026-06-01T12:00")
    town.run("tick")
    with live_town().change() as session:
        event = Transfer.parse(
            {"type": "transfer", "under": "a1", "at": "2026-05-01", "to": "dev", "approved_by": "Dana"}
        )
        events.append(session.db, Entry("e1", "a1", event, session.now, "a test"), session.now)
        reconcile_queue.plan(session.db, "under", {"a1": session.now + HOUR if error else reconcile_queue.LATER}, error)
        reading = Reading(session.now, 60 * HUNDREDTH)
        store_readings(session, find_source(session, "g1"), [reading], "a test", from_device=True)
    assert [(old, new.party) for old, new in reconcile(live_town()).changed if new.kind == "rain"] == [(None, "dev")]
