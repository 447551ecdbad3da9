"""What keeps a large town quick gives the same answers as the long way. The times are in benchmarks/."""

import gc
import json
from contextlib import closing
from datetime import timedelta

import pytest
from sqlalchemy import event

from monitor.actions.gauges.http_messages import write_unwritten
from monitor.actions.gauges.mqtt_messages import BURST, receive_messages
from monitor.cli.common import live_town
from monitor.ingest.mqtt import TOPIC, Message
from monitor.ingest.readings import parse_payload
from monitor.model.errors import BadInput
from monitor.model.gauges.sources import Source
from monitor.store import meta
from monitor.store.access import audit
from monitor.store.database import Database
from monitor.store.gauges import device_log, readings
from monitor.store.records import records
from tests.office import STAFF, local
from tests.records.fuzzing import Damage


def more_sites(numbers):
    """Each has an overdue duty, money to release, and an owner with no email."""
    duty = {"id": "mow", "schedule": {"every": "1 month"}}
    terms = {"effective": "2025-10-01", "track_from": "2025-10-01", "duties": [duty]}
    as_built = {"type": "as_built", "at": "2026-01-01", "engineer": "Alex", "license": "E-0"}
    sections = {
        "parties": lambda n: {"id": f"p{n}"},
        "sites": lambda n: {"id": f"more{n}", "name": f"Heron Court {n}", "facilities": [{"id": f"f{n}"}]},
        "agreements": lambda n: {"id": f"m{n}", "site": f"more{n}", "party": f"p{n}"} | terms,
        "guarantees": lambda n: {"id": f"c{n}", "under": f"m{n}", "instrument": "cash", "construction": "100"},
        "events": lambda n: {"under": f"m{n}"} | as_built,
    }
    return json.dumps({name: list(map(make, numbers)) for name, make in sections.items()})


def test_the_main_pages_ask_no_more_queries_of_a_larger_town(town, staff):
    asked, counts = [], []
    event.listen(live_town().database.engine, "before_cursor_execute", lambda *_: asked.append(1))
    for numbers in (range(30), range(30, 90)):
        town.load(more_sites(numbers))
        town.run("tick")
        for address in ("/", "/facility?id=pond", "/search?for=heron"):
            asked.clear()
            staff.open(address)
            counts.append(len(asked))
    assert counts[:3] == counts[3:]
    assert all(counts)


def test_a_long_list_is_cut_after_filtering_and_sorting_and_exports_whole(town, staff, monkeypatch):
    town.load(more_sites(range(12)))
    everything = staff.open("/obligations?sort=site&down=1").column(1)
    monkeypatch.setattr("monitor.web.listing.MAX_LISTED", 7)
    assert staff.open("/obligations?sort=site&down=1").column(1) == everything[:7]
    assert "The first 7 rows. There are more" in staff.text
    assert staff.download("Export CSV").count(b",Calendar,") == len(town.status()["obligations"])
    assert set(staff.open("/obligations?q=court+11").column(1)) == {"Heron Court 11"}
    assert "There are more" not in staff.text


def test_a_list_that_was_cut_offers_every_choice_and_leaves_the_database_usable(town, admin, monkeypatch):
    monkeypatch.setattr("monitor.web.listing.MAX_LISTED", 7)
    service = live_town()
    with service.change() as session:
        for who in ["left@city.example", *[STAFF] * 4500]:  # More than one fetch.
            audit.add(session, who, "added", "site")
    gc.disable()  # Or it might close the half-read list by chance.
    try:
        assert "left@city.example" in admin.open("/audit").page.select_one("select[name=who]").text
        with closing(Database(service.database.url)) as other, other.write() as db:
            meta.put(db, "written meanwhile", "yes")
            db.commit()
        for _ in range(5):  # Each connection in the pool.
            with service.change() as session:
                gc.collect(0)
                assert meta.get(session.db, "written meanwhile")
    finally:
        gc.enable()


def test_search_follows_a_sites_new_name_to_all_that_shows_it(town, staff):
    town.load("sites: [{id: s1, name: Otter Bend, gauge: g1}]")
    assert staff.open("/search?for=otter+bend").column() == ["Otter Bend", "North pond", "a1", "b1"]
    assert staff.open("/search?for=heron+hollow").column() == ["Heron Hollow HOA"]


def test_a_burst_stores_all_and_notes_what_it_refuses_in_the_same_transaction(town):
    first, topic = local("2025-12-31T00:00"), TOPIC.replace("+", "g1")
    sent = [json.dumps({"at": str(first + timedelta(minutes=n)), "value": 0}) for n in range(BURST)]
    receive_messages(service := live_town(), [Message(topic, one.encode(), False) for one in [*sent, sent[0], "{"]])
    with service.view() as session:
        assert readings.counts(session.db) == {"g1": BURST}
        assert device_log.counts(session.db, ["g1"]) == {("g1", "repeated"): 1, ("g1", "malformed"): 1}
    write_unwritten(service)
    with service.view() as session:
        assert device_log.counts(session.db, ["g1"])["g1", "stored"] == BURST
    assert sent[-1] in town.user(STAFF).open("/gauge?id=g1").text


def test_a_burst_that_is_all_stored_is_logged_as_it_would_be_message_by_message(town):
    first, topic = local("2025-12-31T00:00"), TOPIC.replace("+", "g1")
    sent = [json.dumps({"at": str(first + timedelta(minutes=n)), "value": n / 1000}) for n in range(BURST)]
    receive_messages(service := live_town(), [Message(topic, one.encode(), False) for one in sent])
    write_unwritten(service)
    with service.view() as session:
        assert device_log.counts(session.db, ["g1"]) == {("g1", "stored"): BURST}
        latest = [(logged.text, logged.detail) for logged in device_log.latest(session.db, "g1")]
    assert latest == [(sent[n], f"{n / 1000:g} in") for n in reversed(range(BURST - device_log.KEPT, BURST))]


@pytest.mark.parametrize("at", ["2025-11-02T01:30", "2025-12-01T10:00:00-06:00", 1764600000, "Dec 1, 2025"])
def test_a_lone_reading_is_read_as_it_would_be_in_a_list(terminal, at):
    terminal.init_usual()
    with live_town().view() as (db, rules, now):
        source = records.one(db, Source, "g1")

    def read(data):
        try:
            return parse_payload(json.dumps(data).encode(), source, rules.calendar, now)
        except BadInput:
            return None

    assert read({"at": at, "value": 0.25})
    for seed in range(300):
        if isinstance(one := Damage(seed).data({"at": at, "value": 0.25}), dict):
            assert read(one) == read([one]), one
