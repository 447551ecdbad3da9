"""`monitor serve`, as a process of its own, with a real broker and mail server."""

import json
import signal
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from threading import Event

import pytest

from monitor.actions.gauges.mqtt_messages import BURST
from monitor.actions.obligations.reconcile import reconcile
from monitor.cli.common import live_town
from monitor.ingest.mqtt import TOPIC, Message
from monitor.notify.transport import Smtp
from monitor.service.worker import Worker
from tests.office import ASSOCIATION, FINANCE, KEY, STAFF, rows
from tests.servers import wait_for


def reading(value, minutes_ago):
    return json.dumps({"at": int((datetime.now(UTC) - timedelta(minutes=minutes_ago)).timestamp()), "value": value})


def stored(office):
    return office.status()["sources"][0]["readings"]


def after_rain(mail, address):
    return [letter for letter in mail.to(address) if letter["Subject"].startswith("Due after rain")]


@pytest.mark.quick
def test_half_an_inch_by_mqtt_mails_the_association_and_staff(live, broker, mail, start):
    service = start().ready()
    broker.publish("g1", reading(0.3, 20), reading(0.2, 5))
    for address in (ASSOCIATION, STAFF):
        (letter,) = wait_for(lambda to=address: after_rain(mail, to), f"the mail to {address}")
        assert "Water Tower reached 0.5 in" in letter.get_body("plain").get_content()
    assert service.stop() == 0
    assert live.status()["outbox"] == []
    assert "Traceback" not in service.output
    assert broker.password not in service.output


def test_a_reading_or_an_event_by_http_is_mailed_and_ctrl_c_stops_cleanly(live, mail, start):
    service = start().ready()
    key = {"Authorization": f"Bearer {KEY}"}
    service.http.post("/api/v1/sources/g1/readings", json={"value": 0.5}, headers=key).raise_for_status()
    wait_for(lambda: after_rain(mail, ASSOCIATION), "the storm's mail")
    event = {"type": "as_built", "under": "a1", "at": "2026-01-01", "engineer": "Alex", "license": "E-0"}
    service.http.post("/api/v1/events", json=event, headers=live.token("staff")).raise_for_status()
    wait_for(lambda: mail.to(FINANCE), "the mail to finance")
    assert service.stop(signal.SIGINT) == 0
    assert KEY not in service.output


@pytest.mark.parametrize("database_url", [None])
def test_a_worker_beside_the_service_takes_its_place_with_no_web_server(live, broker, mail, start):
    service = start().ready()
    worker = start("worker").ready()
    assert "holds the subscription" not in worker.output
    assert service.stop() == 0
    broker.publish("g1", reading(0.5, 5))
    wait_for(lambda: after_rain(mail, ASSOCIATION), "the storm's mail")
    assert "already connected" not in broker.log
    worker.ready()
    broker.stop()
    wait_for(lambda: "Health: mqtt" in worker.output and not worker.health_file.exists(), "it to say so")
    assert worker.stop() == 0
    assert "Traceback" not in worker.output


def test_a_worker_refuses_a_health_file_that_it_cannot_use(terminal):
    terminal.init()
    assert "cannot write" in terminal.run("worker", "--health-file", "nowhere/alive", status=2)
    assert "is not empty" in terminal.run("worker", "--health-file", terminal.file("notes", "Mine"), status=2)
    assert (terminal.folder / "notes").read_text() == "Mine"


@pytest.mark.parametrize("is_told", [True, False], ids=["its own", "another process's"])
def test_a_new_reading_does_not_wait_for_the_timer(town, mail, monkeypatch, is_told):
    monkeypatch.setattr("monitor.service.worker.WAKE_SECONDS", 3600)
    monkeypatch.setattr("monitor.service.worker.LOOK_SECONDS", 3600 if is_told else 0.05)
    worker = Worker(live_town(), lambda: Smtp(mail.url))
    worker.start()
    try:
        wait_for(lambda: not any(worker.troubles().values()), "the first reconcile")
        key = {"Authorization": f"Bearer {KEY}"}
        http = town.web(worker.wake) if is_told else town.web()
        http.post("/api/v1/sources/g1/readings", json={"value": 0.5}, headers=key)
        wait_for(lambda: after_rain(mail, ASSOCIATION), "the storm's mail")
    finally:
        worker.stop()


def test_mail_leaves_and_the_scheduler_is_live_part_way_through_a_long_reconcile(town, mail, monkeypatch):
    town.run("tick")
    town.web().post("/api/v1/sources/g1/readings", json={"value": 0.5}, headers={"Authorization": f"Bearer {KEY}"})
    done = Event()

    def never_ending(town, stopping, after_slice):
        reconcile(town, stopping, after_slice)
        done.wait()

    monkeypatch.setattr("monitor.service.worker.reconcile", never_ending)
    worker = Worker(live_town(), lambda: Smtp(mail.url))
    worker.start()
    try:
        wait_for(lambda: after_rain(mail, ASSOCIATION), "the storm's mail")
        assert worker.troubles() == {"database": None, "scheduler": None}
    finally:
        done.set()
        worker.stop()


def test_a_burst_of_readings_waits_for_the_reconcile_in_hand(live, monkeypatch):
    worker = Worker(live_town(), lambda: None)
    began, done = Event(), Event()
    burst = [Message(TOPIC.replace("+", "g1"), reading(0, n).encode(), False) for n in range(BURST, 0, -1)]
    worker.start()
    try:
        wait_for(lambda: worker.last_ran, "the first reconcile")
        monkeypatch.setattr("monitor.service.worker.WAKE_SECONDS", 60)
        monkeypatch.setattr("monitor.service.worker.reconcile", lambda *_: (began.set(), done.wait()))
        worker.wake()
        assert began.wait(30)
        with ThreadPoolExecutor() as pool:
            receiving = pool.submit(worker._receive, burst)
            wait_for(lambda: stored(live) == BURST, "the batch")
            assert not receiving.done()
            done.set()
            receiving.result(30)
    finally:
        done.set()
        worker.stop()


def test_a_deadline_passes_with_nobody_calling(live, mail, start):
    start().ready()
    due = (datetime.now(UTC) + timedelta(seconds=2)).isoformat()
    finding = f"findings: [{{id: f1, text: Mend it, due: {due}}}]"
    live.record(f"{{type: work, under: a1, duties: [], by: Pat, at: {datetime.now(UTC).isoformat()}, {finding}}}")
    wait_for(lambda: any("Mend it" in letter.get_body("plain").get_content() for letter in mail.to(STAFF)), "the mail")


def test_a_bad_message_is_set_aside_and_the_next_one_is_read(live, broker, start):
    start().ready()
    broker.publish("nobody", reading(0.1, 9))
    broker.publish("g1", b"\xff{", reading(-1, 8), b" " * 1_100_000, reading(0.1, 7))
    wait_for(lambda: stored(live) == 1, "the good reading")
    reasons = rows(live.status()["set_aside"], "reason")[::-1]
    for reason, cause in zip(reasons, ["unknown source", "broken JSON", "negative", "1 MB"], strict=True):
        assert cause in reason


def test_a_message_is_acknowledged_only_after_its_commit(live, broker, start):
    service = start().ready()
    with live_town().change():  # While this is open, the service can read the message but not store it.
        broker.publish("g1", reading(0.1, 9))
        wait_for(lambda: "Sending PUBLISH to monitor-" in broker.log, "the broker to pass it on")
        service.http.get("/healthz")
        service.stop(signal.SIGKILL)
    assert "Received PUBACK from monitor-" not in broker.log
    assert stored(live) == 0
    broker.publish("g1", reading(0.1, 8))
    start()
    wait_for(lambda: stored(live) == 2, "both readings")


def test_it_reconnects_and_healthz_says_when_the_broker_is_away(live, broker, start):
    broker.stop()
    service = start()
    assert "mqtt" in service.http.get("/healthz").json()["failing"]
    for count in (1, 2):
        broker.start()
        service.ready()
        broker.publish("g1", reading(0.1, count))
        wait_for(lambda count=count: stored(live) == count, "the reading")
        broker.stop()
        wait_for(lambda: service.http.get("/healthz").status_code == 503, "/healthz to notice")


def test_a_retained_message_with_no_time_is_not_rain_again(live, broker, start):
    service = start().ready()
    broker.publish("g1", '{"value": 0.3}', retain=True)
    wait_for(lambda: stored(live) == 1, "the reading")
    service.stop()
    start().ready()
    broker.publish("g1", reading(0.01, 5))
    wait_for(lambda: stored(live) > 1, "the next reading")
    assert rows(live.status()["sources"], "total") == ["0.310"]


def test_a_port_in_use_is_explained(terminal, mail):
    assert "try another --port" in terminal.run("serve", "--port", mail.port, status=2)
