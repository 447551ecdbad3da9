"""Retired sensors, and the ways of reaching a source that a retired one no longer answers."""

from monitor.actions.gauges.mqtt_messages import receive_messages
from monitor.cli.common import live_town
from monitor.ingest.mqtt import Message
from tests.office import AGREEMENT, rows


def test_a_sensors_duties_are_shown_and_a_file_says_when_it_would_bring_it_back(town, staff):
    sensor = "sources: [{id: l1, measures: level, unit: ft}]\n"
    town.load(sensor + AGREEMENT.replace("{every: 3 months}", "{sensor: l1, above: 2 ft, within: 7 days}"))
    assert "Inspect the berm, under agreement a1" in staff.open("/gauge/retire?id=l1").section("What relies on it")
    assert "Inspect the berm" in staff.submit(reason="Lightning").submit().section("What relies on it")
    assert "already retired" in staff.open("/gauge/retire?id=l1").submit(reason="Again", status=422).text
    assert "This puts it back in use" in town.load(sensor, "--dry-run")


def test_a_retired_source_is_not_polled_and_leaves_its_topic_to_its_successor(town, web_server):
    presets = f"presets: {{usgs: {{url: 'http://{web_server.address}/usgs'}}}}"
    town.set(devices=town.folder / town.file("devices.yaml", presets))
    town.load("""
        sources:
          - {id: river, kind: increment, unit: in, device: usgs, station: '05', retired: 2026-01-01}
          - {id: old, kind: increment, unit: in, device: mqtt, topic: roof, retired: 2026-01-01}
          - {id: new, kind: increment, unit: in, device: mqtt, topic: roof}
    """)
    receive_messages(live_town(), [Message(topic="roof", payload=b"0.1", retained=False)])
    town.run("tick")
    assert not web_server.requests
    assert rows(town.status()["sources"], "id", readings=1) == ["new"]
