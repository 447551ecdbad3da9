"""Kills, outages, a full disk and a wrong clock, against real processes and servers. See docs/reliability.md."""

import json
import resource
import signal
import socket
import subprocess
import sys
from collections import Counter, deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from email import message_from_bytes
from pathlib import Path
from random import Random

import httpx2
import pytest
import yaml
from sqlalchemy import func, select

from monitor.actions.gauges.readings import find_source, load_readings
from monitor.cli.common import live_town
from monitor.model.gauges.rain import Reading
from monitor.notify.transport import CONNECTIONS
from monitor.store import tables
from monitor.store.gauges import readings
from monitor.store.mail import notices
from monitor.store.records import events
from tests.office import FINANCE, KEY, PEOPLE, STAFF, ZONE, local, rows
from tests.operations.killing import kill
from tests.operations.reliability import LONG, SEED, Inputs, check_inputs, check_notices, check_obligations
from tests.servers import LOOPBACK, wait_for

pytestmark = pytest.mark.thorough
KILLS = 50 if LONG else 6
MINUTE, DAY = timedelta(minutes=1), timedelta(days=1)
NOON = local("2026-03-10T12:00")
AS_BUILT = {"type": "as_built", "under": "a0", "engineer": "Alex", "license": "E-0"}


def owner(number):
    return f"owner{number}@example.org"


class Scene:
    """A town of owners on one gauge, each with a storm duty and a quarterly one, and what it has acknowledged."""

    def __init__(self, office, mail):
        self.office, self.mail, self.in_flight, self.now = office, mail, [], None

    def at(self, now):
        """None is the real clock."""
        self.now = now
        return self.office.at(now and f"{now.astimezone(ZONE):%Y-%m-%dT%H:%M:%S}")

    def draft(self, owners, now):
        since = str((now - 120 * DAY).date())
        duties = [{"id": "storm", "schedule": {"rain": ">= 0.5 in"}}, {"id": "mow", "schedule": {"every": "3 months"}}]
        terms = {"site": "s1", "effective": since, "track_from": since, "duties": duties}
        file = yaml.safe_load(PEOPLE) | {
            "parties": [{"id": f"p{n}", "contacts": [{"email": owner(n)}]} for n in range(owners)],
            "agreements": [{"id": f"a{n}", "party": f"p{n}"} | terms for n in range(owners)],
            "guarantees": [{"id": "b", "under": "a0", "instrument": "cash", "construction": "100", "maintenance": "9"}],
        }
        file["sources"].append({"id": "l1", "measures": "level", "unit": "in", "key": KEY[::-1]})
        self.owners, self.inputs = owners, Inputs(file)
        return self.office.folder / self.office.file("town.yaml", json.dumps(file))

    def load(self, owners, now=NOON):
        """Each owner has been told of one overdue period."""
        self.at(now).run("import", self.draft(owners, now or datetime.now(UTC)))
        self.office.run("tick")
        assert len(self.mail.mails) >= owners
        return self

    def rain(self, *ends):
        """A storm at each of these times. Unlike a file, it leaves the work to the next tick."""
        town = live_town()
        with town.view() as session:
            gauge = find_source(session, "g1")
        load_readings(town, gauge, [Reading(at, gauge.value_of("0.6")) for at in ends], "a test")
        self.inputs.readings |= {("g1", at): "0.6" for at in ends}

    def record(self, event):
        self.office.load(json.dumps({"events": [event]}))
        self.inputs.events.append(event)

    def kill(self, *arguments, at, may_end=False):
        steps = kill(self.now, *arguments, at=at, may_end=may_end)
        self.note_kill()
        return steps

    def note_kill(self, processes=1):
        with live_town().view() as session:
            leased = session.db.execute(select(tables.message).where(tables.message.c.state == "sending")).all()
        held = {(mail.id, mail.attempts) for mail in leased} - set(self.in_flight)
        assert len(held) <= processes * CONNECTIONS
        self.in_flight += held

    @property
    def received(self):
        return [message_from_bytes(mail)["Message-ID"][1:].partition("@")[0] for _, mail in self.mail.mails]

    def check(self, misdated=()):
        """Once every lease and pause has run out."""
        self.at((self.now or datetime.now(UTC)) + 10 * MINUTE).run("tick")
        check_inputs(live_town(), self.inputs)
        check_obligations(live_town(), self.inputs)
        check_notices(live_town(), self.received, [name for name, _ in self.in_flight], misdated)


@pytest.fixture
def scene(office, mail):
    return Scene(office, mail)


@pytest.fixture
def chance():
    return Random(SEED)


def count(table, *where):
    with live_town().view() as session:
        return session.db.execute(select(func.count()).select_from(table).where(*where)).scalar()


def waiting():
    return count(tables.notice, tables.notice.c.state == "waiting")


def stages(to, after=0):
    with live_town().view() as session:
        return [row.stage for row in notices.in_state(session.db, "sent", after=after) if row.recipient == to]


def ago(**span):
    return (datetime.now(UTC) - timedelta(**span)).replace(microsecond=0)


def post(service, inputs, message, token=None):
    """A reading, or with a token an event. Notes it if it is acknowledged, and returns the status."""
    source = "g1" if "at" in message else "l1"
    key = {"Authorization": f"Bearer {KEY if source == 'g1' else KEY[::-1]}"}
    path, headers = ("/api/v1/events", token) if "type" in message else (f"/api/v1/sources/{source}/readings", key)
    answer = service.http.post(path, json=message, headers=headers)
    if answer.is_success and "type" in message:
        inputs.events.append(message)
    elif answer.is_success and "at" in message:
        inputs.readings[source, datetime.fromisoformat(message["at"])] = message["value"]
    elif answer.is_success:
        inputs.untimed.append((source, message["value"]))
    return answer.status_code


def publish(broker, inputs, ends, value="0.001"):
    """Returns once the broker has acknowledged them."""
    broker.publish("g1", *(json.dumps({"at": at.isoformat(), "value": value}) for at in ends))
    inputs.readings |= {("g1", at): value for at in ends}


def wait_for_readings(inputs):
    wait_for(lambda: count(tables.reading) >= len(inputs.readings) + len(inputs.untimed), "the readings")


@contextmanager
def mail_in_hand(scene, service):
    """A storm's mail is half sent, and the server is keeping the next one waiting until the block ends."""
    mail, half = scene.mail, len(scene.mail.mails) + scene.owners // 2
    mail.hangs = lambda _: len(mail.mails) >= half
    assert post(service, scene.inputs, {"at": ago(hours=1).isoformat(), "value": "0.6"}) == 200
    wait_for(lambda: mail.hung, "half of the mail")
    try:
        yield
    finally:
        mail.hangs = lambda _: False


# SIGKILL


def test_killed_during_ingest(scene, broker, start, chance, record_property):
    """Three senders post at once, and each sends again whatever got no answer."""
    inputs, token, kills = scene.load(3, None).inputs, scene.office.token("staff"), 12 if LONG else 2
    first, unsent, unanswered = ago(hours=20), deque(), 0
    for n in range(90 * (kills + 1)):
        at = (first + timedelta(seconds=20 * n)).isoformat()
        work = {"id": f"w{n}", "type": "work", "under": f"a{n % 2}", "duties": ["storm"], "by": "Sam", "at": at}
        unsent.append(
            chance.choices([{"at": at, "value": "0.01"}, {"id": f"r{n}", "value": str(n)}, work], [5, 3, 1])[0]
        )

    def send(service):
        with suppress(IndexError):
            while message := unsent.popleft():
                try:
                    assert post(service, inputs, message, token) in (200, 201)
                except httpx2.TransportError as error:
                    unsent.append(message)
                    return not isinstance(error, httpx2.ConnectError)
                if len(unsent) <= fatal:
                    service.process.kill()
        return False

    for turn in range(kills + 1):
        service, fatal = start().ready(), len(unsent) - chance.randint(10, 80) if turn < kills else -1
        with ThreadPoolExecutor() as pool:
            backlog = [first - timedelta(seconds=400 * turn + n + 1) for n in range(400)]
            device = pool.submit(publish, broker, inputs, backlog, "0")
            unanswered += sum(pool.map(send, [service] * 3))
            device.result()
        if turn < kills:
            assert (service.process.wait(30), bool(unsent)) == (-signal.SIGKILL, True)
            scene.note_kill()
            with live_town().view() as session:  # Before any retry can hide a loss.
                kept = {point.at for point in readings.since(session.db, "g1", first)}
                assert {at for _, at in inputs.readings if at >= first} <= kept
                assert len(readings.since(session.db, "l1", first)) >= len(inputs.untimed)
                assert all(events.one(session.db, event["id"]) for event in inputs.events)
    assert unanswered
    wait_for_readings(inputs)
    assert service.stop() == 0
    scene.check()
    record_property("kills", kills)
    record_property("inputs", len(inputs.readings) + len(inputs.untimed) + len(inputs.events))
    record_property("requests cut off", unanswered)


def test_killed_within_and_between_the_slices_of_reconcile(scene, chance, record_property):
    owners = 2 * KILLS
    scene.load(owners).at(NOON + 200 * DAY)
    scene.rain(*(scene.now - days * DAY for days in (150, 70, 0)))
    before, owed, notice = scene.office.contents(), tables.obligation.c, tables.notice.c
    steps = scene.kill("status", at="committing")
    assert scene.office.contents() == before
    kills, counts = 1, set()
    while scene.kill("status", at="committed" if kills % 2 else chance.randrange(1, steps + 20), may_end=True):
        kills += 1
        with live_town().view() as session:
            storms = Counter(session.db.execute(select(owed.under).where(owed.kind == "rain")).scalars())
            told = set(session.db.execute(select(notice.recipient).where(notice.stage == "triggered")).scalars())
        # An agreement has all its storms and their notices, or none of either.
        assert set(storms.values()) <= {3}
        assert told - {STAFF} == {owner(under[1:]) for under in storms}
        counts.add(len(storms))
    assert len(counts) > 2
    assert count(tables.obligation) == owners * (4 + 3)
    scene.check()
    record_property("kills", kills)


def test_killed_during_delivery(scene, chance, record_property):
    scene.load(3 * KILLS + 5).rain(NOON)
    scene.office.status()
    before = len(scene.received)
    for at in ["accepted", *(chance.randrange(1, 70) for _ in range(KILLS))]:
        scene.at(scene.now + chance.choice([0.1, 4]) * MINUTE)  # Within the last lease, or after it.
        scene.kill("tick", at=at)
        assert waiting()
    assert len(scene.received) > before + 1
    scene.check()
    repeats = len(scene.received) - len(set(scene.received))
    assert 1 <= repeats <= KILLS + 1
    record_property("kills", KILLS + 1)
    record_property("mails", len(scene.received) - before)
    record_property("repeats", repeats)


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
def test_two_of_three_workers_are_killed_in_a_storm(scene, start, record_property):
    owners = 600 if LONG else 100
    mail, before = scene.load(owners, None).mail, len(scene.received)
    first, second, last = [worker.ready() for worker in [start("worker") for _ in range(3)]]
    scene.rain(ago(hours=1))
    wait_for(lambda: count(tables.obligation, tables.obligation.c.kind == "rain"), "the first slice")
    first.stop(signal.SIGKILL)
    wait_for(lambda: len(mail.mails) > before + owners // 4, "some of the mail")
    second.stop(signal.SIGKILL)
    wait_for(lambda: len(mail.mails) > before + owners - 2 * CONNECTIONS, "all but what the dead had in hand")
    wait_for(lambda: count(tables.obligation, tables.obligation.c.kind == "rain") == owners, "the other slices")
    assert last.stop() == 0
    assert len(set(scene.received)) == len(scene.received)
    scene.note_kill(processes=2)
    scene.check()
    for n in range(owners):  # One of the period, and one of the storm.
        assert len({letter["Message-ID"] for letter in mail.to(owner(n))}) == 2
    record_property("mails", len(scene.received) - before)
    record_property("repeats", len(scene.received) - len(set(scene.received)))


def test_killed_during_an_import_of_records_and_of_readings(scene, chance, record_property):
    scene.at(NOON)
    scene.draft(20, NOON)
    inputs, office = scene.inputs, scene.office
    work = {"type": "work", "duties": ["mow"], "by": "Sam", "at": "2026-02-01"}
    inputs.events = [{"id": f"w{n}", "under": f"a{n}"} | work for n in range(10)]
    inputs.readings = {("g1", NOON - n * MINUTE): "0" if n % 4000 else "0.6" for n in range(25_000)}
    town = office.folder / office.file("town.yaml", json.dumps(inputs.records | {"events": inputs.events}))
    lines = (f"{at.isoformat()},{value}" for (_, at), value in reversed(inputs.readings.items()))
    rain = office.folder / office.file("rain.csv", "\n".join(["at,value", *lines]))
    upload = ["readings", rain, "--source", "g1", "--tell-owners"]
    for command, kills in ((["import", town], KILLS), (upload, KILLS // 5)):
        before = office.contents()
        steps = scene.kill(*command, at="committing")
        for _ in range(kills):
            scene.kill(*command, at=chance.randrange(1, steps))
        assert office.contents() == before
        scene.kill(*command, at="committed")
        assert office.contents() != before
        office.run(*command)  # Nobody was told that it had worked.
    assert count(tables.record_version, tables.record_version.c.number > 1) == 0
    scene.check()
    record_property("kills", KILLS + KILLS // 5 + 4)


# Servers that stop, hang or refuse


def test_the_broker_stops_and_starts_with_a_backlog(scene, broker, start):
    inputs, first = scene.load(3, None).inputs, ago(hours=20)
    ends = [first + timedelta(seconds=10 * n) for n in range(4000)]
    service = start().ready()
    with live_town().change():  # The service has some in hand, and the broker has the rest.
        publish(broker, inputs, ends[:3000])
        broker.stop()
    wait_for(lambda: "mqtt" in service.http.get("/healthz").json()["failing"], "/healthz to notice")
    assert count(tables.reading) < 3000
    assert post(service, inputs, {"id": "meanwhile", "value": "3"}) == 200
    broker.start()
    publish(broker, inputs, ends[3000:])
    wait_for_readings(inputs)
    assert service.ready().stop() == 0
    scene.check()


@contextmanager
def database_away(request, database_url):
    """SQLite has no server to stop, so another program holds its lock."""
    if not database_url:
        with live_town().database.write():
            yield
        return
    server = request.getfixturevalue("postgres")
    server.crash()
    try:
        yield
    finally:
        server.start()


def test_the_database_stops_with_a_mail_in_hand_and_starts(scene, broker, start, database_url, request):
    inputs, mail = scene.load(8, None).inputs, scene.mail
    service, message = start().ready(), {"id": "meanwhile", "value": "3"}
    with ThreadPoolExecutor() as pool, mail_in_hand(scene, service), database_away(request, database_url):
        sent, mail.hangs = len(mail.mails), lambda _: False
        wait_for(lambda: len(mail.mails) > sent, "the mail in hand")
        posted = pool.submit(post, service, inputs, message)
        publish(broker, inputs, [ago(minutes=5)])
        if database_url:
            assert posted.result() == 503
            assert "database" in service.http.get("/healthz").json()["failing"]
            wait_for(lambda: "Waiting to record" in service.output, "delivery to notice")
        else:
            wait_for(lambda: "Sending PUBLISH to monitor-" in broker.log, "the broker to pass it on")
            assert not posted.done()
    assert (posted.result() if not database_url else post(service, inputs, message)) == 200
    wait_for_readings(inputs)
    wait_for(lambda: not waiting(), "the rest of the mail")
    assert service.ready().stop() == 0
    scene.check()


def test_the_mail_server_hangs_and_stops_part_way_and_starts(scene, start):
    mail, service = scene.load(8, None).mail, start().ready()
    with mail_in_hand(scene, service):
        n = next(n for n in range(8) if len(mail.to(owner(n))) == 1 and owner(n) not in mail.hung)
        scene.record({"id": "w", "type": "work", "under": f"a{n}", "duties": ["storm"], "by": "Sam", "at": str(ago())})
        assert post(service, scene.inputs, {"at": ago(days=3).isoformat(), "value": "0.6"}) == 200
        wait_for(lambda: count(tables.obligation, tables.obligation.c.kind == "rain") == 16, "reconcile to go on")
        mail.stop()
    try:
        wait_for(lambda: "retrying" in rows(scene.office.status()["outbox"], "state"), "the failure to show")
    finally:
        mail.start()
    scene.office.run("outbox", "--retry")
    wait_for(lambda: not waiting(), "mail to go again")
    assert service.stop() == 0
    scene.check()
    assert count(tables.notice, tables.notice.c.recipient == owner(n), tables.notice.c.state == "dropped") == 1
    assert stages(owner(n)) == ["overdue"]  # Of the period. The visit closed both storms before their mail could go.


def test_a_mail_server_that_never_greets_is_waited_for_once(scene, monkeypatch):
    office = scene.load(8).office
    scene.rain(NOON)
    with monkeypatch.context() as patch, socket.create_server((LOOPBACK, 0)) as silent:
        patch.setattr("monitor.notify.transport._PATIENCE", 0.2)
        patch.setenv("MONITOR_SMTP_URL", f"smtp://{LOOPBACK}:{silent.getsockname()[1]}")
        assert "timed out" in office.run("tick")
        silent.setblocking(False)
        silent.accept()[0].close()
        with pytest.raises(BlockingIOError):
            silent.accept()
    # The round ends once the fault is seen to be ours, and the rest wait untried.
    assert sorted(rows(office.status()["outbox"], "state")) == ["retrying"] * 3 + ["unsent"] * 6
    scene.check()


def test_one_address_hangs_and_one_is_refused_and_the_others_get_their_mail(scene, monkeypatch):
    office, mail = scene.load(8).office, scene.mail
    scene.rain(NOON)
    mail.hangs, mail.refused[owner(3)] = lambda address: address == owner(1), "550 No such mailbox"
    with monkeypatch.context() as patch:
        patch.setattr("monitor.notify.transport._PATIENCE", 3)
        office.run("tick")
    assert rows(office.status()["outbox"], "to", "state") == [(owner(1), "retrying"), (owner(3), "failed")]
    mail.hangs = lambda _: False
    scene.check()
    assert rows(office.status()["outbox"], "to", "state") == [(owner(3), "failed")]


# A full disk. A limit of 0 on the size of files makes each write fail in the kernel, and needs no privilege.


def test_a_tick_that_cannot_record_its_mail_gives_up_when_the_lease_ends(scene, monkeypatch):
    def full(*_):
        raise OSError("No space left on device")

    scene.load(1).rain(NOON)
    waits = []
    monkeypatch.setattr("monitor.store.mail.outbox.update_messages", full)
    monkeypatch.setattr("monitor.actions.mail.rounds.sleep", waits.append)
    assert "No space" in scene.office.run("tick", status=3)
    assert sum(waits) == pytest.approx(180, abs=1)


@contextmanager
def disk_full(request, database_url, service):
    if database_url:
        server = request.getfixturevalue("postgres")
        try:
            server.fill_disk()
            yield
        finally:  # PostgreSQL shuts down when it cannot write its log.
            server.crash()
            server.start()
        return
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.prlimit(service.process.pid, resource.RLIMIT_FSIZE, (0, usual[1]))
    yield
    resource.prlimit(service.process.pid, resource.RLIMIT_FSIZE, usual)


def test_the_disk_fills_with_a_mail_in_hand_and_is_cleared(scene, broker, start, database_url, request):
    inputs, mail, token = scene.load(8, None).inputs, scene.mail, scene.office.token("staff")
    service = start().ready()
    messages = [{"id": "meanwhile", "value": "3"}, {"id": "e", "at": str(ago())} | AS_BUILT]
    more = scene.office.file("more.yaml", "parties: [{id: more}]")
    with mail_in_hand(scene, service), disk_full(request, database_url, service):
        sent, mail.hangs = len(mail.mails), lambda _: False
        wait_for(lambda: len(mail.mails) > sent, "the mail in hand")
        publish(broker, inputs, [ago(minutes=5)])
        assert [post(service, inputs, message, token) for message in messages] == [503, 503]
        health = service.http.get("/healthz").json()
        assert list(health["failing"]) == ["database"]
        assert database_url or "disk is full" in health["failing"]["database"]
        command = ["prlimit", "--fsize=0", sys.executable, "-B", "-m", "monitor", "import", more]
        ended = subprocess.run(command, capture_output=True, text=True)
        assert (ended.returncode, ended.stderr.partition(":")[0]) == (3, "error")
        assert len(mail.mails) <= sent + CONNECTIONS  # What it cannot record, it does not send.
    assert [post(service, inputs, message, token) for message in messages] == [200, 201]
    wait_for_readings(inputs)
    wait_for(lambda: not waiting(), "the rest of the mail")
    assert service.ready().stop() == 0
    assert live_town().database.damage() is None
    assert count(tables.record, tables.record.c.id == "more") == 0
    scene.check()


# The clock


def newest_notice():
    with live_town().view() as session:
        return notices.newest(session.db)


def test_after_a_jump_of_years_and_back_each_notice_still_comes_on_its_day(scene):
    office = scene.load(2).office
    scene.rain(NOON)
    office.run("tick")
    before = set(scene.received)
    scene.at(NOON + 1826 * DAY).run("tick")
    scene.record({"id": "e", "at": "2026-03-01"} | AS_BUILT)
    scene.mail.refused[FINANCE] = "451 Try again later"
    office.run("tick")
    scene.mail.refused.clear()
    misdated, last = set(scene.received) - before, newest_notice()
    assert misdated

    assert "resume --clock" in scene.at(NOON + 5 * MINUTE).run("tick", status=3)
    office.run("resume", "--clock")
    scene.check(misdated)
    assert len(scene.mail.to(FINANCE)) == 1
    assert stages(owner(0), last) == []
    for when, due in [
        ("03-11T12:01", ["overdue"]),  # The storm's deadline.
        ("03-16T07:00", ["still_overdue", "still_overdue"]),
        ("04-10T07:00", ["reminder", "still_overdue", "still_overdue"]),
        ("05-11T07:00", ["overdue", "still_overdue", "still_overdue"]),
    ]:
        scene.at(local(f"2026-{when}")).run("tick")
        assert sorted(stages(owner(0), last)) == due, when
        last = newest_notice()
    scene.record({"id": "t", "type": "transfer", "under": "a0", "to": "p1", "approved_by": "Dee", "at": "2026-05-11"})
    scene.check(misdated)
    assert len(scene.mail.to(FINANCE)) == 2


def test_nothing_stays_dated_ahead_once_the_clock_is_trusted(scene):
    office, key = scene.load(1).office, {"Authorization": f"Bearer {KEY}"}
    scene.at(NOON + 1826 * DAY).run("backup")
    staff, stranger = office.user(STAFF), office.visitor()
    for status in [422] * 5 + [429]:
        stranger.open("/sign-in").submit(status=status, email=FINANCE, password="a wrong guess")
    office.web().post("/api/v1/sources/g1/readings", json={"value": 0.6}, headers=key).raise_for_status()
    office.run("tick")

    assert "are struck: 1." in scene.at(NOON + 5 * MINUTE).run("resume", "--clock")
    report = office.status()
    assert rows(report["sources"], "total", id="g1") == ["0.000"]
    assert rows(report["obligations"], "status", duty="storm") == ["withdrawn"]
    assert max(rows(report["messages"], "sent")) < "2026-03-11"
    office.run("tick")
    assert "There is no daily backup" in office.run("doctor")
    assert staff.open("/").response.url.path == "/sign-in"
    assert "is wrong" in stranger.open("/sign-in").submit(status=422, email=FINANCE, password="a wrong guess").text


def test_a_step_back_over_a_digest_repeats_nothing_and_loses_nothing(scene):
    scene.load(2).record({"id": "e", "at": "2026-03-01"} | AS_BUILT)
    scene.at(local("2026-03-16T07:30")).run("tick")
    last = newest_notice()
    scene.at(local("2026-03-16T06:30"))
    scene.record({"id": "t", "type": "transfer", "under": "a0", "to": "p1", "approved_by": "Dee", "at": "2026-03-16"})
    for time in ("06:31", "07:00", "07:31"):
        scene.at(local(f"2026-03-16T{time}")).run("tick")
    scene.check()
    assert (stages(STAFF, last), stages(FINANCE, last)) == ([], ["releasable"])


def test_a_clock_that_is_years_behind_changes_nothing_until_it_is_set_or_trusted(scene):
    office = scene.load(2).office
    scene.rain(NOON)
    before = office.contents()
    for command in (["tick"], ["serve", "--port", 0]):
        assert "clock is behind" in scene.at(NOON - 2000 * DAY).run(*command, status=3)
    assert office.contents() == before
    scene.at(NOON + MINUTE)
    scene.check()
    assert "now follows" in scene.at(NOON - 100 * DAY).run("resume", "--clock")
    assert "Up to date" in office.run("tick")
    assert office.owed("mow", "status") == ["open", "open", "withdrawn", "withdrawn"]


def test_one_command_on_a_clock_that_is_weeks_behind_leaves_the_rain_alone(scene):
    office = scene.load(2).office
    scene.at(NOON + 14 * DAY)
    scene.rain(scene.now)
    office.run("tick")
    before = office.status()
    scene.at(NOON).status()
    assert scene.at(NOON + 14 * DAY).status() == before
    scene.check()


def test_a_clock_that_was_hours_ahead_does_not_use_up_a_storms_overdue_notice(scene):
    scene.load(1).rain(NOON)
    for hours in (0, 25, 5):
        scene.at(NOON + 60 * hours * MINUTE).run("tick")
    last = newest_notice()
    scene.at(NOON + DAY + MINUTE).run("tick")
    assert stages(owner(0), last) == ["overdue"]


def test_a_suspect_reading_is_reported_once_though_the_clock_goes_back(scene):
    office = scene.load(1).office
    office.rain(f"{NOON - 5 * MINUTE},0", f"{NOON},9")
    office.run("tick")
    for minutes in (-59, -55, -50, 1):
        scene.at(NOON + minutes * MINUTE).rain(f"{scene.now - DAY},0")
        office.run("tick")
    assert stages(STAFF).count("suspect") == 1


@pytest.fixture
def set_clock(tmp_path, monkeypatch):
    """Sets how far from the truth the clock is, for the processes that are started from here on."""
    if not (library := next(Path("/usr/lib").glob("**/faketime/libfaketimeMT.so.1"), None)):
        pytest.skip("libfaketime is not installed; on Debian, run: apt-get install libfaketime")

    def set_clock(offset):
        (draft := tmp_path / "offset.new").write_text(f"{offset.total_seconds():+.0f}")
        draft.replace(tmp_path / "offset")
        monkeypatch.setenv("LD_PRELOAD", str(library))

    for name, value in {"TIMESTAMP_FILE": tmp_path / "offset", "NO_CACHE": 1, "DONT_FAKE_MONOTONIC": 1}.items():
        monkeypatch.setenv(f"FAKETIME_{name}", str(value))
    # Under libfaketime, time.sleep fails with "Invalid argument". A timed wait does not.
    sleep = "import threading, time; time.sleep = lambda seconds: threading.Event().wait(seconds)"
    (tmp_path / "sitecustomize.py").write_text(sleep)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    return set_clock


def test_a_running_service_follows_its_clock_either_way(scene, broker, start, set_clock, monkeypatch):
    inputs, mail, town = scene.load(2, None).inputs, scene.mail, live_town()
    set_clock(0 * DAY)
    service = start().ready()
    monkeypatch.delenv("LD_PRELOAD")

    def unclosed():
        """With no command, which would see to the clock itself."""
        with town.view() as session:
            owed = session.db.execute(select(tables.obligation).where(tables.obligation.c.outcome.is_(None))).all()
            return None if notices.in_state(session.db, "waiting") else len(owed)

    before = set(scene.received)
    set_clock(1826 * DAY)
    wait_for(lambda: (unclosed() or 0) > 40, "five years of periods, and their mail")
    misdated = set(scene.received) - before
    set_clock(0 * DAY)
    wait_for(lambda: "resume --clock" in service.http.get("/healthz").text, "/healthz to ask")
    scene.office.run("resume", "--clock")
    wait_for(lambda: unclosed() == 4, "those periods to be withdrawn")

    set_clock(-2000 * DAY)
    wait_for(lambda: "clock is behind" in service.http.get("/healthz").text, "/healthz to say so")
    assert post(service, inputs, {"id": "meanwhile", "value": "3"}) == 503
    publish(broker, inputs, [ago(minutes=5)], "0.6")
    wait_for(lambda: "MQTT: this machine's clock" in service.output, "the reading to be left with the broker")
    sent = len(mail.mails)
    set_clock(0 * DAY)
    wait_for(lambda: len(mail.mails) >= sent + 3, "the storm's mail")
    assert service.ready().stop() == 0
    assert "Traceback" not in service.output
    scene.check(misdated)
