"""Several services on one PostgreSQL and one home."""

import json
import signal
from collections import Counter
from datetime import UTC, datetime, timedelta
from threading import Thread

import httpx2
import pytest

from tests.office import KEY, PASSWORD, STAFF, rows
from tests.servers import wait_for
from tests.visitor import PDF, Visitor

pytestmark = [pytest.mark.thorough, pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)]
HOLDS = "holds the subscription"


def ago(**span):
    return (datetime.now(UTC) - timedelta(**span)).isoformat()


def stored(office):
    return rows(office.status()["sources"], "readings")[0]


def test_one_holds_the_subscription_and_another_takes_over_with_no_reading_lost(live, broker, start):
    first = start().ready()
    others = [start().ready(), start().ready()]
    assert [HOLDS in service.output for service in (first, *others)] == [True, False, False]
    payloads = [json.dumps({"at": ago(seconds=10 * n), "value": 0}) for n in range(3000, 0, -1)]
    broker.publish("g1", *payloads[:500])
    wait_for(lambda: stored(live) == 500, "the first readings")
    burst = Thread(target=broker.publish, args=["g1", *payloads[500:]])
    burst.start()
    first.stop(signal.SIGKILL)
    burst.join()
    wait_for(lambda: stored(live) == 3000, "the rest")
    assert sorted(HOLDS in service.ready().output for service in others) == [False, True]

    broker.stop()
    try:
        for service in others:
            wait_for(lambda one=service: "mqtt" in one.http.get("/healthz").json()["failing"], "each to notice")
    finally:
        broker.start()
    for service in others:
        service.ready()


def test_a_holder_that_has_lost_the_broker_hands_over(live, broker, start):
    live.set(mqtt_url=broker.url.replace(broker.password, "not-the-password"))
    cut_off = start()
    wait_for(lambda: "refused the connection" in cut_off.http.get("/healthz").text, "the first to be refused")
    live.set(mqtt_url=broker.url)
    assert HOLDS in start("worker").ready().output
    broker.publish("g1", json.dumps({"at": ago(minutes=1), "value": 0.1}))
    wait_for(lambda: stored(live) == 1, "the reading")
    cut_off.ready()


def test_they_agree_again_on_who_is_subscribed_after_the_database_restarts(live, postgres, broker, start):
    services = [start().ready(), start().ready()]
    postgres.stop()
    try:
        broker.publish("g1", json.dumps({"at": ago(minutes=2), "value": 0.1}))
        wait_for(lambda: "trying again" in services[0].output, "the holder to notice")
    finally:
        postgres.start()
    broker.publish("g1", json.dumps({"at": ago(minutes=1), "value": 0.1}))
    wait_for(lambda: stored(live) == 2, "both readings")
    assert [service.ready().stop() for service in services] == [0, 0]
    assert "already connected" not in broker.log


def test_a_storms_mail_is_shared_and_nobody_gets_it_twice(live, mail, start):
    owners = [f"owner{n}@example.org" for n in range(60)]
    duty = {"id": "storm", "schedule": {"rain": ">= 0.5 in"}}
    more = {
        "parties": [{"id": to, "contacts": [{"email": to}]} for to in owners],
        "agreements": [
            {"id": f"a-{n}", "site": "s1", "party": to, "effective": "2020-01-01", "duties": [duty]}
            for n, to in enumerate(owners)
        ],
    }
    live.at(f"{datetime.now() - timedelta(days=2):%Y-%m-%dT%H:%M}").load(json.dumps(more))
    live.at(None)
    services, reading = [start().ready(), start().ready()], {"at": ago(minutes=1), "value": 0.6}
    for service in services:  # Each is woken, so they race for the same outbox.
        service.http.post("/api/v1/sources/g1/readings", json=reading, headers={"Authorization": f"Bearer {KEY}"})
    wait_for(lambda: len(mail.mails) >= len(owners) and not live.status()["outbox"], "the mail")
    assert [service.stop() for service in services] == [0, 0]
    assert Counter(to for (to,), _ in mail.mails if to in owners) == dict.fromkeys(owners, 1)


def test_a_session_and_an_upload_from_one_work_on_the_other(live, start):
    live.user(STAFF)
    one, other = start().ready(), start().ready()
    with httpx2.Client(base_url=one.url, trust_env=False, follow_redirects=True) as http:
        staff = Visitor(http).open("/sign-in").submit(email=STAFF, password=PASSWORD)
        staff.open("/agreement/documents?id=a1").submit(documents=("deed.pdf", PDF))
        one.stop()
        assert staff.open(f"{other.url}/agreement?id=a1").download("deed.pdf") == PDF
