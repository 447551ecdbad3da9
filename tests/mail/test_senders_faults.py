"""Mail waits while the fault is ours, keeps to its limit, and is not held up by a slow answer."""

import json
from datetime import timedelta

import pytest

from monitor.actions.mail import attempts, deliver, rounds
from monitor.actions.obligations.reconcile import reconcile
from monitor.cli.common import live_town
from monitor.notify import replies, transport
from monitor.notify.transport import Nowhere, SlowDown, Smtp
from monitor.store.mail import outbox
from tests.office import ASSOCIATION, STAFF, rows
from tests.servers import LOOPBACK, MailServer, free_port, wait_for

SEND_AS_DENIED = "554 5.2.252 SendAsDenied; office@city.example not allowed to send as storm@city.example"
OWNERS = [f"board{number}@example.org" for number in range(6)]


class Throttled(Nowhere):
    at_once = 1

    def __init__(self, wait):
        self.wait = wait

    def send(self, mail):
        raise SlowDown("429 Too many requests", self.wait)


@pytest.fixture
def storm(town):
    town.at("2026-01-10T12:00").rain("2026-01-10T11:00,0.6")
    return town


def add_owners(town, schedule):
    contacts = ", ".join(f"{{email: {owner}}}" for owner in OWNERS)
    town.load(f"""
        parties: [{{id: many, name: Many Boards, contacts: [{contacts}]}}]
        agreements:
          - {{id: a0, site: s1, party: many, effective: 2026-01-01,
             duties: [{{id: d, task: Mow, schedule: {schedule}}}]}}
    """)


def as_the_service(through):
    reconcile(live_town())
    return deliver.tick(live_town(), through, lambda: False)


def test_a_refused_sender_fails_no_mail_blames_nobody_and_is_told_everywhere(storm, mail, staff, web_server):
    storm.set(heartbeat_url=f"http://{web_server.address}/beat", channels=f"crew=json://{web_server.address}/hook")
    mail.refusal = SEND_AS_DENIED
    for _ in range(2):
        assert "Mail cannot go, and waits: 554 5.2.252" in storm.run("tick")
    assert rows(storm.status()["outbox"], "state") == ["retrying", "retrying"]
    assert "SendAsDenied" in storm.run("doctor", status=1)
    assert "Mail cannot go, so nobody is being reminded" in staff.open("/").text
    assert "Refused mail" not in storm.run("gaps")
    (alert,) = web_server.requests
    assert "Mail cannot go. 554 5.2.252" in json.loads(alert.body)["message"]

    mail.refusal = None
    assert "Mails sent: 3" in storm.run("tick")
    assert (len(mail.to(ASSOCIATION)), len(mail.to(STAFF)), storm.status()["outbox"]) == (1, 1, [])
    assert {one["Message-ID"] for one in mail.turned_down if one["To"] == STAFF} == {mail.to(STAFF)[0]["Message-ID"]}
    assert [request.path for request in web_server.requests[1:]] == ["/hook", "/beat"]
    assert json.loads(web_server.requests[1].body)["title"].startswith("Mail is going again")
    assert "Mail cannot go" not in staff.open("/").text + storm.run("doctor")


@pytest.mark.thorough
def test_a_server_that_stays_down_is_tried_every_minute_and_no_mail_fails(storm, mail):
    down = Smtp(f"smtp://{LOOPBACK}:{free_port()}")
    for minute in range(attempts.MAX_ATTEMPTS + 1):
        storm.at(f"2026-01-10T12:{minute:02}")
        assert as_the_service(down) == {"retrying": 2}
        assert not as_the_service(down)
    storm.at("2026-01-10T12:40")
    assert as_the_service(Smtp(mail.url)) == {"sent": 2}


def test_a_server_that_will_not_relay_still_takes_staffs_mail_and_the_fault_stands(storm, mail):
    add_owners(storm, '{rain: ">= 0.5 in"}')
    mail.refused = dict.fromkeys([ASSOCIATION, *OWNERS], "554 5.7.1 Relay access denied")
    for minute in range(4):
        storm.at(f"2026-01-10T12:0{minute}").run("tick")
        assert "Relay access denied" in storm.run("doctor", status=1)
    assert len(mail.to(STAFF)) == 1
    mail.refused = {}
    assert "Mails sent: 7" in storm.run("tick")


@pytest.mark.parametrize(
    ("reply", "at_the_address", "after_the_data"),
    [
        (SEND_AS_DENIED, True, True),
        ("554 5.2.2 mailbox full; STOREDRV.Submission.Exception:QuotaExceededException", True, True),
        ("554 5.2.0 STOREDRV.Submission.Exception:SubmissionQuotaExceededException", True, True),
        ("550 5.4.5 Daily user sending limit exceeded", True, True),
        ("550 5.7.30 Basic authentication is not supported for Client Submission", True, True),
        ("530 5.7.57 Client not authenticated to send mail", True, True),
        ("553 5.7.1 <storm@city.example>: Sender address rejected: not owned by user", True, True),
        ("550 5.7.708 Access denied, traffic not accepted from this IP", True, True),
        ("504 5.5.2 <pc>: Helo command rejected: need fully-qualified hostname", True, True),
        ("554 5.7.1 <board@example.org>: Recipient address rejected: Access denied", True, True),
        ("452 4.3.1 Insufficient system storage", True, True),
        ("451 4.3.5 Server configuration problem", True, True),
        ("451 4.3.0 Error: queue file write error", False, True),
        ("451 4.7.1 Service unavailable - try again later", False, True),
        ("550 5.4.1 Recipient address rejected: Access denied", False, True),
        ("552 5.2.2 Mailbox full", False, True),
        ("452 4.2.2 Over quota", False, True),
        ("554 5.7.1 Message rejected", False, True),
        ("550 5.1.1 <spf.sendas@example.org>: User unknown in relay recipient table", False, False),
        ("550 5.1.10 RESOLVER.ADR.RecipientNotFound", False, False),
        ("552 5.3.4 Message size exceeds fixed limit", False, False),
        ("451 4.7.1 Greylisted, try again", False, False),
    ],
)
def test_whose_fault_a_reply_is(reply, at_the_address, after_the_data):
    assert (replies.is_senders_fault(reply), replies.is_senders_after_data(reply)) == (at_the_address, after_the_data)


def test_a_recipient_who_gets_mail_too_quickly_holds_up_no_other(storm, mail):
    mail.refused[ASSOCIATION] = "450 4.2.1 The user you are trying to contact is receiving mail too quickly"
    said = storm.run("tick")
    assert "Mails sent: 1" in said and "Mail cannot go" not in said


@pytest.mark.parametrize("goodbye", [None, "421 4.4.2 Error: timeout exceeded"])
def test_a_connection_that_was_ended_is_made_anew_and_a_server_that_ends_all_is_our_fault(goodbye, storm):
    class HangsUp(MailServer):
        mails_on_a_connection = 0

        async def handle_MAIL(self, server, session, envelope, address, options):
            session.mails = getattr(session, "mails", 0) + 1
            if session.mails <= self.mails_on_a_connection:
                envelope.mail_from = address
                return "250 OK"
            if not goodbye:
                server.transport.abort()
            return goodbye or ""

    server = HangsUp().start()
    storm.set(smtp_url=server.url)
    try:
        assert "Mail cannot go" in storm.run("tick")
        server.mails_on_a_connection = 1
        said = storm.run("tick")
    finally:
        server.stop()
    assert "Mails sent: 2" in said and "Mail cannot go" not in said and len(server.mails) == 2


def test_a_test_mail_that_is_taken_ends_the_wait_that_an_earlier_server_asked_for(storm, mail, admin):
    assert as_the_service(Throttled(timedelta(hours=20))) == {"retrying": 1}
    admin.open("/settings/mail").press("Send a test mail")
    storm.run("tick")
    assert len(mail.to(ASSOCIATION)) == 1


def test_the_wait_that_a_server_asks_for_is_kept_by_commands_too(storm, mail, staff):
    assert as_the_service(Throttled(timedelta(seconds=90.5))) == {"retrying": 1}
    storm.at("2026-01-10T12:01:30")
    staff.open("/mail").press("Try again now")
    assert "Mails sent: 0" in storm.run("tick")
    assert "Mails sent: 2" in storm.at("2026-01-10T12:01:31").run("tick")


def test_alerts_go_before_digests_within_the_limit_for_a_minute(town, mail):
    town.set(mail_per_minute=3)
    add_owners(town, "{by: 02-05}")
    town.at("2026-01-29T07:00").run("tick")
    town.at("2026-01-29T07:00:59").rain("2026-01-29T07:00,0.6")
    assert "Mails sent: 0" in town.run("tick")
    town.at("2026-01-29T07:01").run("tick")
    town.at("2026-01-29T07:02").run("tick")
    order = [to for (to,), _ in mail.mails]
    assert (set(order[:3]), order[3:6], set(order[6:])) == (
        set(OWNERS[:3]),
        [ASSOCIATION, STAFF, OWNERS[3]],
        set(OWNERS[4:]),
    )


def test_a_scenario_keeps_to_the_limit(terminal):
    scenario = """
        settings: {mail_per_minute: 1}
        start: 2026-06-01T09:00
        end: 2026-06-01T18:00
        staff: [{email: a@city.example}, {email: b@city.example}]
        sources: [{id: g, kind: increment, unit: in, silent_after: 1 hour}]
        readings: [{source: g, values: [[2026-06-01T10:00, 0]]}]
    """
    report = json.loads(terminal.run("simulate", terminal.file("scenario.yaml", scenario), "--json"))
    assert [mail["sent"][11:16] for mail in report["messages"]] == ["11:00", "11:01"]


def test_a_slow_answer_to_a_whole_mail_is_waited_for_while_others_go(storm, mail, monkeypatch):
    monkeypatch.setattr(rounds, "_SLOW_SECONDS", 0.05)
    monkeypatch.setattr(transport, "_PATIENCE", 0.5)
    turns = iter(range(40))  # Each is at least 20 ms, and so longer in all than any other answer may take.
    mail.ponders = lambda address: address == ASSOCIATION and (not mail.to(STAFF) or next(turns, None) is not None)
    assert "Mails sent: 2" in storm.run("tick")
    storm.at("2026-01-10T12:30").run("tick")
    assert [to for (to,), _ in mail.mails] == [ASSOCIATION, STAFF]


def test_a_slow_mail_keeps_its_lease_so_that_no_other_process_repeats_it(storm, mail, monkeypatch):
    monkeypatch.setattr(rounds, "_SLOW_SECONDS", 0.02)
    minutes = iter(range(1, 9))

    class Slow(Smtp):
        def send(self, sent):
            for minute in minutes:
                storm.at(f"2026-01-10T12:0{minute}")
                wait_for(lambda: leased_until(sent.id) >= live_town().clock() + outbox.LEASE, "the lease to be renewed")
                as_the_service(Smtp(mail.url))
            super().send(sent)

    def leased_until(message_id):
        with live_town().view() as session:
            return outbox.message(session.db, message_id).next_try

    slow = Slow(mail.url)
    slow.connections = 1
    as_the_service(slow)
    assert sorted(to for (to,), _ in mail.mails) == sorted([ASSOCIATION, STAFF])


def test_the_from_address_is_asked_for_and_the_greeting_is_a_host_name(storm, mail, admin):
    storm.set(base_url="https://storm.city.example")
    storm.run("tick")
    assert mail.to(STAFF)[0]["From"].addresses[0].addr_spec == "monitor@storm.city.example"
    assert set(mail.greetings) == {"storm.city.example"}
    assert "Say which address mail should come from" in admin.open("/").text
    assert "Set mail_from" in storm.run("doctor")
    admin.open("/settings/mail").submit(mail_from="storm@city.example")
    assert "Say which address" not in admin.open("/").text
