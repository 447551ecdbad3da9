"""Runs `monitor serve` on the large case with Mosquitto and an SMTP server: a burst, a storm, and a soak."""

import json
import sqlite3
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from itertools import count
from multiprocessing import get_context
from multiprocessing.synchronize import Event
from pathlib import Path
from statistics import median
from time import monotonic, sleep

import psutil

from benchmarks import figures
from benchmarks.case import KEY, LARGE, SITES_ON_A_GAUGE, site_name
from benchmarks.daily_work import LISTS, credentials, inspection
from benchmarks.live import Live, client_of, held, publish
from monitor.ingest.mqtt import TOPIC
from tests.servers import wait_for
from tests.visitor import Visitor

BURST, RUNS = 50_000, 3
_EACH = BURST // LARGE.gauges
_WHOLE = ("/obligations?format=csv", "/facilities?format=xlsx", "/reports/annual")


def bare_loop(port: int, file: Path, subscribed: Event, stored: Event) -> None:
    """Parses each message and inserts it, 500 to a transaction. It checks nothing, and acknowledges at once."""
    db, rows, done = sqlite3.connect(file), [], count(500, 500)
    db.executescript("PRAGMA journal_mode=WAL; CREATE TABLE reading (source, at, value)")

    def keep(_client, _data, message) -> None:
        fields = json.loads(message.payload)
        rows.append((message.topic.split("/")[2], fields["at"], fields["value"]))
        if len(rows) == 500:
            with db:
                db.executemany("INSERT INTO reading VALUES (?, ?, ?)", rows)
            rows.clear()
            if next(done) == BURST:
                stored.set()

    client = client_of(port)
    client.on_message, client.on_subscribe = keep, lambda *_: subscribed.set()
    client.subscribe(TOPIC, qos=1)
    client.loop_forever()


class Bench(Live):
    def __init__(self, home: Path) -> None:
        super().__init__(home)
        self._bursts, self._storms, self._began = count(), 0, datetime.now(UTC)
        self._bare_broker = self.new_broker("bare-broker")

    def bare_burst(self) -> float:
        spawn = get_context("spawn")
        subscribed, stored, file = spawn.Event(), spawn.Event(), self.folder / f"bare-{monotonic()}.db"
        loop = spawn.Process(target=bare_loop, args=(self._bare_broker.port, file, subscribed, stored))
        loop.start()
        try:
            assert subscribed.wait(30)
            with held(psutil.Process(loop.pid)):
                publish(self._bare_broker, self._messages(0, 0))
            began = monotonic()
            assert stored.wait(120)
            return monotonic() - began
        finally:
            loop.kill()

    def burst(self, meanwhile: Callable[[], None] = lambda: None, revises: bool = False) -> float:
        """Seconds until all are stored and worked out. If it `revises`, it brings late rain for each storm so far."""
        before, messages = self._stored("g%"), self._messages(next(self._bursts), 0 if revises else self._storms)
        last = self._stored(source := f"g{LARGE.gauges - 1}")
        with held(self.process):
            publish(self.broker, messages)
        began = monotonic()
        meanwhile()
        wait_for(lambda: self._stored(source) == last + _EACH and self.is_idle(), "the burst", patience=300)
        seconds = monotonic() - began
        assert self._stored("g%") >= before + BURST
        return seconds

    def storm(self, by_http: bool = False) -> float:
        """Seconds from sending two inches to the first mail about it."""
        gauge, before, began = f"g{self._storms}", len(self.mail.mails), monotonic()
        self._storms += 1
        readings = [{"at": f"{datetime.now(UTC) + timedelta(minutes=n)}", "value": 0.7} for n in range(3)]
        if by_http:
            key = {"Authorization": f"Bearer {KEY}"}
            self.service.http.post(f"/api/v1/sources/{gauge}/readings", json=readings, headers=key).raise_for_status()
        else:
            publish(self.broker, [(gauge, json.dumps(readings))])
        wait_for(lambda: len(self.mail.mails) > before, "the first mail")
        assert b"after rain" in self.mail.mails[before][1]
        return self.mail.accepted_at[before] - began

    def soak(self, seconds: float) -> list[int]:
        """Readings, inspections, storms and pages with no pause. Returns the resident memory after each round."""
        until, sizes = monotonic() + seconds, []
        for turn in count():
            if monotonic() > until:
                break
            site = turn * 37 % len(LARGE.sites)
            publish(self.broker, [(f"g{(turn * 10 + n) % LARGE.gauges}", '{"value": 0}') for n in range(10)])
            self.service.http.post("/api/v1/events", json=inspection(site), headers=self.token).raise_for_status()
            for address in ("/", f"/facility?id=north{site}", f"/party?id=p{site}", f"/search?for={site_name(site)}"):
                self.page(address)
            if turn % SITES_ON_A_GAUGE == 0:
                self.storm()
                self.settle()
            sizes.append(self.process.memory_info().rss)
        return sizes

    def reader(self) -> Visitor:
        """Who may open every list, and waits for the longest download."""
        self.service.http.cookies.update(credentials(self.town, "director@city.example")[0])
        self.service.http.timeout = 600
        return Visitor(self.service.http)

    def _messages(self, burst: int, dry_gauges: int) -> list[tuple[str, str]]:
        """One reading in ten is wet."""
        times = [self._began - timedelta(seconds=2 * (2 * RUNS + 1 - burst) * _EACH - 2 * n) for n in range(_EACH)]
        return [
            (f"g{gauge}", json.dumps({"at": at.isoformat(), "value": 0.001 * (n % 10 == 0 and gauge >= dry_gauges)}))
            for n, at in enumerate(times)
            for gauge in range(LARGE.gauges)
        ]

    def _stored(self, sources: str) -> int:
        recent = int((self._began - timedelta(days=1)).timestamp() * 1e6)
        chosen = f"SELECT id FROM record WHERE kind = 'source' AND id LIKE '{sources}'"
        return self.ask(f"SELECT count(*) FROM reading WHERE source IN ({chosen}) AND at > {recent}")


def measure(home: Path, soak_minutes: float) -> None:
    with Bench(home) as bench:
        ours, bare = map(median, zip(*[(bench.burst(), bench.bare_burst()) for _ in range(RUNS)], strict=True))
        rates = f"{bare / ours:.2f}x the bare loop's rate ({BURST / ours:,.0f} and {BURST / bare:,.0f} a second)"
        figures.amount("MQTT burst", rates, "at least 0.8x", bare / ours >= 0.8)

        quiet_mail, quiet_page = median(_storms(bench)), median(bench.page() for _ in range(9))
        figures.amount("Crossing reading to first mail", figures.words(quiet_mail), "under 2 s", quiet_mail < 2)
        mails, pages = [], []

        def meanwhile() -> None:
            sleep(0.2)
            pages.append(bench.page())
            mails.append(bench.storm(by_http=True))

        for _ in range(RUNS):
            bench.burst(meanwhile)
            bench.settle()
        worst = f"{figures.words(max(mails))} at worst"
        figures.amount("Crossing reading to first mail, during a burst", worst, "under 2 s", max(mails) < 2)
        figures.ratio("Today, at worst during a burst", max(pages), quiet_page, "a quiet service")
        seconds = bench.burst(meanwhile, revises=True)
        bench.settle()
        harsh = f"{figures.words(mails[-1])}; the burst took {figures.words(seconds)}"
        figures.amount("First mail, during a burst that revises the storms so far", harsh, "under 2 s", mails[-1] < 2)

        sizes = bench.soak(soak_minutes * 60)
        middle, end = sizes[len(sizes) // 2], sizes[-1]
        figures.amount("Memory at the soak's end", f"{end / middle:.3f}x its middle", "flat", end / middle < 1.05)
        reader = bench.reader()
        for address in LISTS:
            reader.open(address)
        bench.report_memory("the soak and every list")
        for address in _WHOLE:
            reader.open(address)
        bench.service.http.get("/api/v1/status", headers=bench.token).raise_for_status()
        bench.report_memory("those, two exports, the annual report and the status route")


def _storms(bench: Bench) -> Iterator[float]:
    for _ in range(5):
        yield bench.storm()
        bench.settle()
