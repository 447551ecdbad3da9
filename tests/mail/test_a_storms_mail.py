"""One person gets one mail for one storm, though it is stored in slices and sent by several workers."""

import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier, Event

import pytest
import yaml

from monitor.actions.gauges.readings import find_source, load_readings
from monitor.actions.mail import attempts, contents, deliver, gathering, rounds
from monitor.actions.obligations import reconcile as reconciling
from monitor.actions.obligations.reconcile import follow_up, reconcile
from monitor.cli.common import live_town
from monitor.model.gauges.rain import Reading
from monitor.notify.transport import Nowhere, Smtp
from monitor.store import locks
from monitor.store.mail import notices, outbox
from monitor.store.obligations import obligations, reconcile_queue
from monitor.store.operations.job_lock import turn_at
from tests.office import PEOPLE, STAFF, local, rows
from tests.servers import MailServer, wait_for

MANAGER = "manager@example.org"
on_postgresql = pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
on_sqlite = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


def owner(number):
    return f"owner{number}@example.org"


def load(office, sites=8):
    """The manager is a contact of the second owner, and of one to whom the last agreement was passed."""
    duties = [{"id": "storm", "task": "Check the outlet", "schedule": {"rain": ">= 0.5 in"}}]
    terms = {"effective": "2025-12-01", "duties": duties}
    file = yaml.safe_load(PEOPLE) | {
        "parties": [{"id": f"p{n}", "contacts": [owner(n), *[MANAGER] * (n == 1)]} for n in range(sites)],
        "sites": [{"id": f"s{n}", "name": f"Site {n}", "gauge": "g1"} for n in range(sites)],
        "agreements": [{"id": f"a{n}", "site": f"s{n}", "party": f"p{n}", **terms} for n in range(sites)],
        "events": [{"type": "transfer", "under": f"a{sites - 1}", "to": "new", "at": "2025-12-02", "approved_by": "D"}],
    }
    file["parties"].append({"id": "new", "contacts": [MANAGER]})
    office.load(json.dumps(file))
    deliver.tick(live_town(), Nowhere())
    return office.at("2026-01-10T12:00")


def rain(depth="0.6"):
    """Unlike a file, it leaves the work in the queue."""
    with live_town().view() as session:
        gauge = find_source(session, "g1")
    load_readings(live_town(), gauge, [Reading(local("2026-01-10T11:00"), gauge.value_of(depth))], "a test")


def send(through):
    """As the service does after each slice."""
    town = live_town()
    return deliver.tick(town, through, lambda: False) if deliver.has_mail_ready(town, through) else Counter()


def received(mail):
    return Counter(to for (to,), _ in mail.mails)


def mark(topic, *subjects, how=reconcile_queue.mark):
    with live_town().change() as session:
        how(session.db, topic, subjects)


@pytest.fixture
def storm(office):
    """It is stored, and nine mails wait."""
    load(office)
    rain()
    reconcile(live_town())
    return office


EVERYONE_ONCE = Counter([*map(owner, range(7)), MANAGER, STAFF])


def test_the_first_owner_is_told_while_the_rest_is_stored_and_each_person_once(office, mail, monkeypatch):
    load(office)
    monkeypatch.setattr(reconciling, "SLICE_SECONDS", 0)
    monkeypatch.setattr(reconciling, "_AT_ONCE", dict.fromkeys(reconciling.STEPS, 1))
    told_by_stored = {}

    def after_slice(_):
        send(Smtp(mail.url))
        with live_town().view() as session:
            told_by_stored[len(obligations.every(session.db))] = set(received(mail))

    rain()
    reconcile(live_town(), after_slice=after_slice)
    assert told_by_stored[1] == {owner(0)}
    assert told_by_stored[7] == set(map(owner, range(7)))
    assert received(mail) == EVERYONE_ONCE
    assert mail.to(STAFF)[0]["Subject"] == "Due after rain: 8 items at 8 sites"
    assert mail.to(MANAGER)[0]["Subject"] == "Due after rain: 2 items at 2 sites"

    office.at("2026-01-11T12:00")  # Deadlines pass in slices too.
    reconcile(live_town(), after_slice=after_slice)
    assert received(mail) == EVERYONE_ONCE + EVERYONE_ONCE
    assert mail.to(MANAGER)[1]["Subject"] == "Overdue: 2 items at 2 sites"


@on_sqlite
def test_a_storm_is_listed_once_though_its_new_depth_has_not_reached_every_agreement(storm, mail):
    rain("0.9")
    with live_town().change() as session:
        reconciling.settle(session, "source", ["g1"])
        reconcile_queue.plan(session.db, "storm", {"a7": session.now + reconciling.RETRY_AFTER}, "it failed")
    storm.run("tick")
    (sent,) = mail.to(STAFF)
    text = sent.get_body("plain").get_content()
    assert text.count("Rain gauge") == 1 and "reached 0.9 in" in text
    assert sent["Subject"] == "Due after rain: 8 items at 8 sites"


def test_a_busy_town_keeps_mail_back_only_so_long_and_sends_nothing_that_is_unchecked(storm, mail, monkeypatch):
    seconds = [0]
    monkeypatch.setattr(gathering, "monotonic", lambda: seconds[0])
    mark("under", "a0")
    send(Smtp(mail.url))
    assert set(EVERYONE_ONCE - received(mail)) == {owner(0), STAFF}
    seconds[0] = gathering.LONGEST_SECONDS
    send(Smtp(mail.url))
    assert set(EVERYONE_ONCE - received(mail)) == {owner(0)}
    assert mail.to(STAFF)[0]["Subject"] == "Due after rain: 7 items at 7 sites"
    assert "Mails sent: 2" in storm.run("tick")


@on_sqlite
def test_readings_that_never_pause_keep_back_only_those_with_several_sites_and_briefly(storm, mail, monkeypatch):
    seconds = [0]
    monkeypatch.setattr(gathering, "monotonic", lambda: seconds[0])
    mark("source", "g1")
    send(Smtp(mail.url))
    assert set(EVERYONE_ONCE - received(mail)) == {MANAGER, STAFF}
    seconds[0] = 5
    send(Smtp(mail.url))
    assert received(mail) == EVERYONE_ONCE


def test_an_owners_alert_does_not_wait_for_the_rest_of_a_rebuild(storm, mail):
    mark("party", "p0", how=reconcile_queue.mark_for_later)
    mark("under", "a0", "another", how=reconcile_queue.mark_for_later)
    send(Smtp(mail.url))
    assert not mail.to(owner(0))
    with live_town().view() as session:
        due = reconcile_queue.due_since(session.db, session.now)
    assert [subject for (_, subject), at in due.items() if at == reconcile_queue.LATER] == ["another"]


@on_sqlite
def test_a_link_that_was_asked_for_goes_at_once_and_alone(storm, mail):
    storm.user(STAFF)
    storm.visitor().open("/forgot").submit(email=STAFF)
    mark("under", "a0")
    send(Smtp(mail.url))
    (link,) = mail.to(STAFF)
    text = link.get_body("plain").get_content()
    assert "/password/" in text and "rain" not in text


def test_very_many_are_summed_up_and_recorded_in_pieces_and_a_retry_keeps_its_id(storm, mail, monkeypatch):
    monkeypatch.setattr(contents, "_MAX_FOR_STAFF", 7)
    monkeypatch.setattr(rounds, "_LONG_MAIL", 3)
    monkeypatch.setattr(attempts, "PIECE", 3)
    written = []
    update = outbox.update_notices
    monkeypatch.setattr(outbox, "update_notices", lambda db, some: written.append(len(some)) or update(db, some))
    monkeypatch.setattr(Smtp, "connections", 1)
    mail.busy_for = 9
    storm.run("tick")
    assert rows(storm.status()["outbox"], "state", "notices", to=STAFF) == [("retrying", 8)]
    storm.at("2026-01-10T12:01").run("tick")
    (summary,) = mail.to(STAFF)
    assert summary["Message-ID"] in [one["Message-ID"] for one in mail.turned_down]
    assert summary["Subject"] == "Due after rain: 8 items at 8 sites"
    for words in (
        "By when: January 11, 2026 at 11:00 AM",
        "Where: Site 0; Site 1; Site 2; Site 3; Site 4; Site 5; and 2 more",
        "What: Check the outlet (8)",
        "Rain: 8 measured",
        "Today leads to them all",
    ):
        assert words in summary.get_body("plain").get_content()
    told = rows(storm.status()["notices"], "due", "message", to=STAFF, stage="triggered")
    assert told == [("2026-01-11T11:00:00-06:00", summary["Message-ID"][1:].partition("@")[0])] * 8
    assert max(written) == 3
    assert "Mails sent: 0" in storm.at("2026-01-10T13:00").run("tick")


@on_sqlite
def test_mail_goes_over_three_connections_once_the_first_has_been_taken(storm):
    class Counting(Nowhere):
        at_once = 1
        connections = 3
        sent = []  # noqa: RUF012
        together = Barrier(3, timeout=20)

        def send(self, mail):
            self.sent.append(mail.to)
            if 1 < len(self.sent) <= 4:
                self.together.wait()
            with live_town().view() as session:
                assert len(outbox.sent(session.db)) >= len(self.sent) - 3 + before

    with live_town().view() as session:
        before = len(outbox.sent(session.db))
    assert send(Counting()) == {"sent": 9}


@on_sqlite
def test_a_server_that_allows_one_connection_gets_all_the_mail_over_that(storm, monkeypatch):
    class Strict(MailServer):
        first = None

        async def handle_EHLO(self, server, session, envelope, hostname, responses):
            self.first = self.first or session
            session.host_name = hostname
            return responses if session is self.first else ["421 4.7.0 Too many connections from your address"]

        async def handle_HELO(self, *_):
            return "421 4.7.0 Too many connections from your address"

    server = Strict().start()
    storm.set(smtp_url=server.url)
    try:
        said = storm.run("tick")
    finally:
        server.stop()
    assert "Mails sent: 9" in said and "Mail cannot go" not in said


@pytest.mark.parametrize("limit", [None, 5])
def test_several_workers_double_no_mail_and_share_the_limit(storm, mail, limit):
    storm.set(mail_per_minute=limit)
    with ThreadPoolExecutor(3) as workers:
        list(workers.map(send, [Smtp(mail.url) for _ in range(3)]))
    assert len(mail.mails) == (limit or 9)
    storm.at("2026-01-10T12:02").run("tick")
    assert received(mail) == EVERYONE_ONCE


@on_sqlite
def test_one_process_at_a_time_sends_through_microsoft_365(storm, mail, monkeypatch):
    monkeypatch.setattr(type(live_town().rules.settings), "is_microsoft_365", True)
    with turn_at("mail", live_town().database, wait=False):
        assert "Mails sent: 0" in storm.run("tick")
    assert "Mails sent: 9" in storm.run("tick")


@on_postgresql
def test_delivery_passes_over_what_another_process_has_locked(storm, mail):
    with live_town().change(about=locks.agreements(["a0"])) as session:
        notices.told(session.db, "obligation", obligations.under(session.db, ["a0"]))
        send(Smtp(mail.url))
        assert set(EVERYONE_ONCE - received(mail)) == {owner(0), STAFF}
    send(Smtp(mail.url))
    assert received(mail) == EVERYONE_ONCE


@on_postgresql
def test_a_mail_that_goes_while_its_notice_is_being_checked_is_not_queued_again(storm, mail, monkeypatch):
    queue = notices.queue
    tried = Event()
    settle = attempts.settle

    def noting(session, some):
        recorded = settle(session, some)
        if any(attempt.mail.to == owner(0) for attempt in some):
            tried.set()
        return recorded

    def after_the_mail_has_gone(*given):
        mail.ponders = lambda _: False
        assert tried.wait(20)
        with live_town().view() as session:
            assert owner(0) in {row.recipient for row in notices.in_state(session.db, "waiting")}
        queue(*given)

    mail.ponders = lambda address: address == owner(0)
    monkeypatch.setattr(attempts, "settle", noting)
    with ThreadPoolExecutor(1) as worker:
        sending = worker.submit(send, Smtp(mail.url))
        wait_for(lambda: mail.to(owner(0)), "the mail")
        with live_town().change(about=locks.nothing) as session, monkeypatch.context() as patch:
            patch.setattr(notices, "queue", after_the_mail_has_gone)
            reconcile_queue.mark(session.db, "obligation", obligations.under(session.db, ["a0"]))
            follow_up(session)
        sending.result()
    storm.at("2026-01-10T12:10").run("tick")
    assert received(mail) == EVERYONE_ONCE


@on_sqlite
def test_tick_sums_up_a_long_outbox_and_outbox_lists_it(office):
    load(office, sites=12)
    rain()
    said = office.run("tick")
    assert f"{owner(0)} and 12 more" in said and "'monitor outbox' lists all 13." in said
    assert owner(9) not in said and owner(9) in office.run("outbox")
