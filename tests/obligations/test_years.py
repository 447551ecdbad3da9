"""Many years of one town, on a virtual clock, with outages, late data, corrections and back-dating."""

from collections import Counter
from contextlib import closing
from datetime import timedelta
from heapq import heappop, heappush
from itertools import count
from pathlib import Path
from random import Random

import pytest
import yaml

from monitor.actions.gauges.readings import find_source, load_readings
from monitor.actions.mail.deliver import tick
from monitor.actions.operations.clock_rollback import trust_clock
from monitor.actions.operations.home import open_town
from monitor.actions.records.events import record_event
from monitor.actions.records.imports import import_records
from monitor.actions.town import adopt_rules
from monitor.clock import VirtualClock
from monitor.ingest.packs import rules_of
from monitor.model.errors import BadInput
from monitor.model.gauges.rain import Reading
from monitor.model.records.records_file import Records
from monitor.model.settings import Settings
from monitor.notify.transport import Nowhere, SendError
from monitor.store.database import IN_MEMORY, Database
from monitor.store.mail import notices
from monitor.store.obligations import obligations, reconcile_queue
from tests.office import PEOPLE, local
from tests.operations.reliability import LONG, SEED, Inputs, check_inputs, check_notices, check_obligations

YEARS = 20 if LONG else 3
MINUTE, HOUR, DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)
START, YEAR = local("2026-01-01T12:00"), 365 * DAY
TERMS = "effective: 2026-01-01, track_from: 2026-01-01"
RECORDS = {"staff": yaml.safe_load(PEOPLE)["staff"]} | yaml.safe_load(
    f"""
parties:
  - {{id: dev, contacts: [{{email: dev@example.org}}]}}
  - {{id: hoa, contacts: [{{email: hoa@example.org}}]}}
  - {{id: gone, contacts: [{{email: gone@example.org}}]}}
sources:
  - {{id: g1, measures: rain, kind: increment, unit: in, silent_after: 15 days}}
  - {{id: g2, measures: rain, kind: counter, unit: in}}
sites: [{{id: s1, gauge: g1, backup_gauge: g2}}, {{id: s2, gauge: g2}}]
agreements:
  - id: a1
    site: s1
    party: dev
    <<: {{{TERMS}}}
    duties:
      - {{id: storm, schedule: {{rain: ">= 0.5 in"}}}}
      - {{id: mow, schedule: {{every: 6 weeks, from: completion}}}}
      - {{id: dredge, schedule: {{by: 12-31, every: 5 years}}, remind: 18 months}}
  - id: a2
    site: s2
    party: hoa
    <<: {{{TERMS}}}
    duties:
      - {{id: storm, schedule: {{rain: "> 1 in", window: 48 hours, not_before: 12 hours, within: 3 business days}}}}
      - {{id: inspect, schedule: [{{every: 3 months}}, {{windows: [12-01/02-29]}}]}}
  - {{id: a3, site: s2, party: gone, {TERMS}, duties: [{{id: report, schedule: {{by: 11-01}}}}]}}
guarantees:
  - {{id: b1, under: a1, instrument: letter_of_credit, construction: 90000, maintenance: 20000, expires: 2027-09-30}}
""",
)
DUTIES = [("a1", "storm"), ("a1", "mow"), ("a2", "storm"), ("a2", "inspect")] * 5 + [("a1", "dredge"), ("a3", "report")]


class Post(Nowhere):
    """A mail server that is sometimes down, and never takes one address."""

    def __init__(self):
        self.received, self.is_down = [], False

    def send(self, mail):
        if self.is_down or mail.to == "gone@example.org":
            raise SendError("turned down", permanent=not self.is_down)
        self.received.append(mail.id)


class Life:
    """What happens is planned a year ahead. Between those times, the clock stops wherever the service would wake."""

    def __init__(self, database, seed):
        self.chance, self.clock, self.post = Random(seed), VirtualClock(START), Post()
        self.town = open_town(database, rules_of(Settings(), Path()), self.clock)
        self.inputs, self.figures, self.misdated = Inputs(RECORDS), Counter(), set()
        self.planned, self.order, self.counter, self.now = [], count(), 0, START
        import_records(self.town, Records.parse(RECORDS), "a test")

    def plan(self, at, action, *arguments):
        heappush(self.planned, (at, next(self.order), action, arguments))

    def plan_year(self, first):
        chance = self.chance

        def times(how_many):
            return sorted(first + chance.randrange((YEAR - 5 * DAY) // MINUTE) * MINUTE for _ in range(how_many))

        for at in times(45):
            self.plan_rain(at, [chance.choice([0, 0, 5, 20, 30, 60]) for _ in range(chance.randint(1, 5))])
        for at in times(45):
            self.plan(at + self.delay(), self.record, self.event(at))
        for at in times(4):
            self.plan(at, self.void)
        for at in times(3):
            self.plan(at, self.outage, chance.choice([3 * HOUR, 2 * DAY, 40 * DAY]))
        for at in times(2):
            self.plan(at, setattr, self.post, "is_down", True)
            self.plan(at + chance.choice([HOUR, 30 * HOUR]), setattr, self.post, "is_down", False)
        for at in times(2):
            self.plan(at, self.jump, chance.choice([-HOUR, 3 * HOUR, 30 * DAY, 3 * YEAR]))

    def delay(self):
        return self.chance.choice([0 * DAY, 0 * DAY, HOUR, 3 * DAY, 50 * DAY])

    def plan_rain(self, first, hundredths):
        """A shower that both gauges see. Some of it comes late, twice, never, or wrong at first."""
        chance, delay = self.chance, self.delay()
        for hour, depth in enumerate(hundredths):
            self.counter += depth
            at = first + hour * HOUR
            for source, value in (("g1", depth), ("g2", self.counter)):
                sent, (fate,) = (
                    at + delay,
                    chance.choices(["sound", "late", "twice", "lost", "wrong"], [12, 2, 1, 1, 2]),
                )
                if fate in ("twice", "wrong"):
                    self.plan(sent, self.read, source, at, value + 70 * (fate == "wrong"))
                if fate != "lost":
                    self.plan(sent + (self.delay() + MINUTE) * (fate != "sound"), self.read, source, at, value)

    def event(self, at):
        chance, name = self.chance, f"e{next(self.order)}"
        under, duty = chance.choice(DUTIES)
        work = {"type": "work", "duties": [duty], "by": "Sam"}
        money = {"under": "a1", "portion": "maintenance", "amount": str(chance.randint(1, 900))}
        kinds = [
            *[work] * 10,
            work | {"findings": [{"id": name, "text": "Mend it"}]},
            {"type": "waiver", "duty": duty, "reason": "Frozen"},
            {"type": "extension", "duty": duty, "until": (at + 120 * DAY).date()},
            {"type": "transfer", "under": "a1", "to": chance.choice(["dev", "hoa"]), "approved_by": "Dee"},
            {"type": chance.choice(["cost", "payment"])} | money,
        ]
        return {"id": name, "under": under, "at": chance.choice([at, (at - DAY).date()])} | chance.choice(kinds)

    def read(self, name, at, hundredths):
        with self.town.view() as session:
            source = find_source(session, name)
        self.inputs.readings[name, at] = value = f"{hundredths / 100:.2f}"
        tally = load_readings(self.town, source, [Reading(at, source.value_of(value))], "a test")
        self.figures.update({"readings": 1, "late": self.now - at > DAY, "corrections": tally.corrected})

    def record(self, event):
        try:
            record_event(self.town, event, "a test")
        except BadInput:  # Such as a payment of more than is owed. It must leave no trace.
            self.figures["refused events"] += 1
            return
        self.inputs.events.append(event)
        self.figures["events"] += 1
        for finding in event.get("findings", ()):
            at = self.now + self.chance.randint(1, 60) * DAY
            mended = {"id": f"{finding['id']}-mended", "type": "work", "duties": [finding["id"]], "by": "Sam", "at": at}
            self.plan(at + self.delay(), self.record, mended | {"under": event["under"]})

    def void(self):
        if work := [event["id"] for event in self.inputs.events[-10:] if event["type"] == "work"]:
            void = {"type": "void", "event": self.chance.choice(work), "reason": "A mistake", "at": self.now}
            self.record({"id": f"e{next(self.order)}"} | void)

    def outage(self, length):
        self.clock.now = self.now = self.now + length
        self.figures["outages"] += 1

    def jump(self, offset):
        """The service wakes once with a wrong clock, which is then put right."""
        self.wake()
        for now in (self.now + MINUTE + offset, self.now + 2 * MINUTE):
            self.clock.now = now
            with self.town.view() as session:
                told = notices.in_state(session.db, "sent", "failed")
            self.misdated.update(notice.message for notice in told if notice.told_at and notice.told_at > now)
            with self.town.change() as session:
                trust_clock(session, "a test")
            self.wake()
        self.now = now
        self.figures["clock jumps"] += 1

    def wake(self):
        adopt_rules(self.town)
        tick(self.town, self.post)

    def live_until(self, end):
        while self.now < end:
            with self.town.view() as session:
                look = reconcile_queue.next_time(session.db)
            retry = self.now + HOUR if self.post.is_down else end
            stops = [end, retry, look or end, self.planned[0][0] if self.planned else end]
            self.clock.now = self.now = max(self.now + timedelta(seconds=1), min(stops))
            while self.planned and self.planned[0][0] <= self.now:
                _, _, action, arguments = heappop(self.planned)
                action(*arguments)
                adopt_rules(self.town)
            tick(self.town, self.post)

    def check(self):
        """With the mail server up, and time for the last retry."""
        self.post.is_down = False
        self.clock.now = self.now = self.now + HOUR
        self.wake()
        check_inputs(self.town, self.inputs)
        check_obligations(self.town, self.inputs)
        check_notices(self.town, self.post.received, misdated=self.misdated)


@pytest.mark.thorough
@pytest.mark.parametrize("run", range(2 if LONG else 1))
def test_the_promises_hold_for_years(database_url, run, record_property):
    with closing(Database(database_url or IN_MEMORY)) as database:
        life = Life(database, f"{SEED} {run} {database.is_sqlite}")
        for year in range(YEARS):
            life.plan_year(first := START + year * YEAR)
            for half in (0.5, 1):
                life.live_until(first + half * YEAR)
                life.check()
        with life.town.view() as session:
            owed = obligations.every(session.db)
    assert {"done", "late", "missed", "withdrawn"} <= {one.outcome for one in owed}
    assert all(life.figures[name] for name in ("late", "corrections", "events", "outages", "clock jumps"))
    for figure in (life.figures | Counter(years=YEARS, obligations=len(owed), mails=len(life.post.received))).items():
        record_property(*figure)
