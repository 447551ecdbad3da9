"""Devices on a real broker, with the shipped settings and access rules."""

import json
import signal
import socket
import time
from select import select as readable
from threading import Thread

import pytest
import trustme
from sqlalchemy import func, select

from monitor.actions.gauges.mqtt_messages import receive_messages
from monitor.cli.common import live_town
from monitor.ingest.broker.client import BulkClient
from monitor.ingest.mqtt import Message
from monitor.store import locks, tables
from monitor.store.database import Busy
from tests.conftest import needs
from tests.gauges.test_devices import SENT, WIRE, last_reading
from tests.office import ADMIN, STAFF, rows
from tests.servers import LOOPBACK, Mosquitto, wait_for

MM = "kind: counter, unit: mm"
SAMPLES = {
    "rtl_433_events": ("device: rtl_433, kind: counter, unit: in, match: {model: Acurite-5n1, id: 1234}", "14.25 in"),
    "rtl_433_devices": (f"device: rtl_433_devices, {MM}, topic: rtl_433/shop-pi/devices/+/+/rain_mm", "362.1 mm"),
    "weewx_mqtt_loop": ("device: weewx, kind: daily_total, unit: in", "0.52 in"),
    "tts_v3_uplink": (
        "device: things_stack, measures: level, unit: mm, field: distance_mm, topic: v3/+/devices/pond-7/up",
        "1460 mm",
    ),
    "chirpstack_v4_uplink": (
        "kind: counter, unit: tips, tip: 0.01 in, field: object.tip_count, time_field: time, topic: application/#",
        "1,425 tips",
    ),
    "home_assistant_statestream": (
        "device: home_assistant, kind: counter, unit: in, topic: homeassistant/sensor/garage_rain_total/state",
        "14.25 in",
    ),
    "esphome_state": (f"device: esphome, {MM}, topic: pond-7/sensor/rain_total/state", "362.1 mm"),
    "zigbee2mqtt_state": (f"device: zigbee2mqtt, {MM}, topic: zigbee2mqtt/garage_weather", "362.1 mm"),
}


def count(source=None):
    with live_town().view() as session:
        query = select(func.count()).select_from(tables.reading)
        return session.db.execute(query.where(tables.reading.c.source == source) if source else query).scalar()


def sample(name):
    sent = json.loads((WIRE / f"{name}.json").read_text())
    return sent | {"payload": sent["payload"] if isinstance(sent["payload"], str) else json.dumps(sent["payload"])}


def deliver(topic, *payloads, retained=False):
    receive_messages(live_town(), [Message(topic, payload.encode(), retained) for payload in payloads])


def test_every_sample_is_read_by_sources_added_while_the_service_runs(live, broker, start):
    service = start().ready()
    live.load("sources:\n" + "".join(f"  - {{id: {name}, {fields}}}\n" for name, (fields, _) in SAMPLES.items()))
    broker.allow(live.run("acl"))
    wait_for(lambda: service.output.count("subscribed to") == len(SAMPLES) + 1, "the new subscriptions")
    for name in SAMPLES:
        sent = sample(name)
        broker.publish(name, sent["payload"], topic=sent["topic"], qos=sent["qos"], retain=sent["retain"])
    wait_for(lambda: count() == len(SAMPLES), "every reading")
    times = dict(rows(live.status()["sources"], "id", "last"))
    dated = ("rtl_433_events", "weewx_mqtt_loop", "tts_v3_uplink", "chirpstack_v4_uplink")
    assert {times[name][:19] for name in dated} == {SENT[:19]}
    assert {name: last_reading(live, name) for name in SAMPLES} == {name: value for name, (_, value) in SAMPLES.items()}

    service.stop()
    live.load(f"sources: [{{id: zigbee2mqtt_state, {MM}, topic: elsewhere}}]")
    start().ready()
    assert "zigbee2mqtt/garage_weather" in broker.log.partition("Received UNSUBSCRIBE")[2]
    staff = live.user(STAFF)
    wait_for(lambda: "1 retained" in staff.open("/gauge?id=esphome_state").text, "the retained message")
    assert count() == len(SAMPLES)


def test_the_shipped_access_rules_pass_each_topic_that_a_preset_chooses(live, broker, start):
    chosen = ("rtl_433_events", "rtl_433_devices", "weewx_mqtt_loop")
    live.load("sources:\n" + "".join(f"  - {{id: {name}, {SAMPLES[name][0]}}}\n" for name in chosen))
    start().ready()
    for name in chosen:
        broker.publish(name, sample(name)["payload"], topic=sample(name)["topic"])
    wait_for(lambda: count() == len(chosen), "every reading")
    assert "Denied PUBLISH" not in broker.log


def test_a_device_may_write_only_its_own_topic(live, broker, start):
    live.load(f"sources: [{{id: a, {MM}, topic: yard/+}}, {{id: b, {MM}, topic: '+/rain'}}]")
    broker.allow(live.run("acl"))
    start().ready()
    broker.publish("a", '{"value": 9}', topic="monitor/sources/g1/readings")
    broker.publish("g1", "9", topic="yard/rain")
    broker.publish("a", "1", topic="yard/rain")
    broker.publish("g1", '{"value": 0.1}')
    wait_for(lambda: count("g1"), "the last reading")
    assert broker.log.count("Denied PUBLISH") == 2
    assert rows(live.status()["sources"], "id", "readings") == [("g1", 1), ("a", 1), ("b", 1)]


def test_tls_and_the_password_are_checked_and_set_from_the_page_with_no_restart(live, start, tmp_path):
    needs("mosquitto", "mosquitto")
    authority = trustme.CA()
    authority.cert_pem.write_to_path(live.home / "ca.pem")
    broker = Mosquitto(tmp_path / "broker", authority.issue_cert(LOOPBACK)).start()
    try:
        service, admin = start().ready(), live.user(ADMIN)
        server = {"host": LOOPBACK, "port": broker.tls_port, "security": "mqtts", "user": broker.user}
        for more, trouble in [({}, "certificate verify failed"), ({"mqtt_ca_file": "ca.pem"}, "Not authorized")]:
            admin.open("/settings/broker").submit(server | more, password="not-the-password")
            wait_for(lambda said=trouble: said in service.http.get("/healthz").text, trouble)
        admin.open("/settings/broker").submit(password=broker.password)
        service.ready()
        broker.publish("g1", '{"value": 0.1}')
        wait_for(count, "the reading")
        assert broker.password not in service.output + admin.response.text
    finally:
        broker.stop()


def test_sigkill_during_a_burst_leaves_every_reading_stored_once(live, broker, start):
    service, total, first = start().ready(), 12_000, int(time.time()) - 40_000
    burst = [
        json.dumps({"at": first + n, "value": 0.0001} if n % 2 else {"id": n, "value": 0.0001}) for n in range(total)
    ]
    device = Thread(target=broker.publish, args=["g1", *burst])
    device.start()
    for share in (0.1, 0.4):
        wait_for(lambda share=share: count() > total * share, "the burst to be under way")
        service.stop(signal.SIGKILL)
        assert count() < total
        service = start()
    device.join()
    wait_for(lambda: count() >= total, "the whole burst", patience=120)
    service.ready().stop()
    assert count() == total
    assert rows(live.status()["sources"], "readings", "total") == [(total, "1.200")]


def test_a_flood_is_refused_and_counted_and_the_next_gauge_is_heard(live, broker, start):
    live.set(messages_per_hour=2)
    live.load(f"sources: [{{id: loud, {MM}}}]")
    start().ready()
    broker.publish("loud", *['{"value": 1}'] * 2000)
    broker.publish("g1", '{"value": 0.1}')
    wait_for(lambda: count("g1"), "the other gauge")
    assert count("loud") == 48
    assert rows(live.status()["refusals"], "source", "cause", "count") == [("loud", "too many", 1952)]


def test_gauges_are_not_called_silent_for_the_time_that_the_service_was_away(live, broker, mail, start):
    start().ready().stop()
    live.load("sources: [{id: g1, kind: increment, unit: in, silent_after: 1 hour}]")
    deliver("monitor/sources/g1/readings", json.dumps({"at": int(time.time()) - 7200, "value": 0}))
    broker.publish("g1", *(json.dumps({"at": int(time.time()) - 7200 + n * 600, "value": 0.05}) for n in range(1, 12)))
    start().ready()
    wait_for(lambda: mail.to(STAFF), "the storm's mail")
    assert rows(live.status()["notices"], "stage", source="g1") == []


@pytest.fixture
def radio(terminal):
    terminal.init_usual()
    terminal.load(f"sources: [{{id: d, {SAMPLES['rtl_433_events'][0]}}}, {{id: ha, {MM}, topic: ha/state}}]")
    return terminal.at("2026-11-01T03:00")


def test_a_shared_topic_holds_neighbours_repeats_and_messages_with_no_rain(radio):
    own = sample("rtl_433_events")["payload"]
    deliver("rtl_433/pi/events", own, own, own, own.replace("1234", "99"), own.replace("rain_in", "humidity"))
    said = radio.user(STAFF).open("/gauge?id=d").section("Last messages").replace(" ,", ",")
    assert "1 another device, 1 no value, 2 repeated, 1 stored" in said
    assert "Its id is '99'" in said
    assert radio.status()["refusals"] == []


def test_a_local_time_in_the_repeated_hour_is_the_one_nearer_to_now(radio):
    radio.at("2026-11-01T02:00")
    deliver("rtl_433/pi/events", sample("rtl_433_events")["payload"].replace("2025-06-14 14:05", "2026-11-01 01:59"))
    assert rows(radio.status()["sources"], "last", id="d") == ["2026-11-01T01:59:00-06:00"]


def test_unavailable_and_retained_values_are_neither_rain_nor_a_sign_of_life(radio):
    deliver("ha/state", "unavailable", "unknown", "nan", "NaN")
    deliver("ha/state", "14.25", retained=True)
    assert rows(radio.status()["sources"], "last", id="ha") == [None]
    assert radio.status()["refusals"] == []


def test_a_reused_id_spoils_only_its_own_message(radio):
    deliver("monitor/sources/g1/readings", *(json.dumps({"id": n, "value": v}) for n, v in ["a1", "a2", "b0"]))
    assert count("g1") == 2
    assert "another value" in radio.status()["set_aside"][0]["reason"]


@pytest.mark.parametrize("batch", [1, 2, 5])
def test_a_nights_backlog_of_daily_totals_with_no_times_counts_once(radio, batch):
    radio.load("sources: [{id: ha, kind: daily_total, unit: mm, topic: ha/state}]")
    for when, value in (("2026-11-02T19:00", "0"), ("2026-11-02T21:00", "15")):
        radio.at(when)
        deliver("ha/state", value)
    backlog = ["15", "17", "1", "1", "4"]
    for first in range(0, len(backlog), batch):
        radio.at("2026-11-03T07:00")
        deliver("ha/state", *backlog[first : first + batch])
        radio.status()
    assert rows(radio.status()["sources"], "total", id="ha") == ["21.000"]


@pytest.mark.parametrize("size", [1, 7, 100_000])
def test_the_stream_is_read_however_it_is_cut_and_nothing_is_acknowledged_until_asked(size):
    ours, brokers = socket.socketpair()
    ours.setblocking(False)
    client = BulkClient("monitor")
    client._sock = ours
    answers = []
    client.on_subscribe = lambda _client, _data, number, *_: answers.append(number)
    long = b"x" * 300
    stream = b"\x32\x06\0\1a\1\2!" + b"\x90\x03\0\7\1" + b"\x31\xaf\x02\0\1b" + long + b"\x3a\x05\0\1c\0\3"
    with ours, brokers:
        for start in range(0, len(stream), size):
            brokers.sendall(stream[start : start + size])
            assert not client.gather(1, 2000, 10**6)
        assert client.arrived == [("a", b"!", False), ("b", long, True), ("c", b"", False)]
        assert answers == [7]
        assert not readable([brokers], [], [], 0)[0]
        client.acknowledge()
        assert brokers.recv(100) == b"\x40\2\1\2\x40\2\0\3"
        brokers.close()
        assert client.gather(1, 2000, 10**6)


def test_a_reading_waits_only_for_its_own_gauge_on_postgresql(postgres, terminal, monkeypatch):
    monkeypatch.setenv("MONITOR_DATABASE_URL", postgres.new_database())
    terminal.init_usual().load("sources: [{id: other, kind: increment, unit: in}]")
    deliver("monitor/sources/other/readings", '{"value": 0}')
    town = live_town()
    with town.change(about=locks.sources(["g1"])), town.database.impatient(0.2):
        deliver("monitor/sources/other/readings", '{"value": 0.1}')
        with pytest.raises(Busy):
            deliver("monitor/sources/g1/readings", '{"value": 0.1}')
    assert (count("other"), count("g1")) == (2, 0)
