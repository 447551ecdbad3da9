"""`monitor serve` on a copy of a case, with Mosquitto and an SMTP server."""

import json
import re
import signal
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic, sleep
from typing import Any

import psutil
from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion
from sqlalchemy import text

from benchmarks import figures
from benchmarks.case import LARGE, town_in
from benchmarks.daily_work import credentials
from benchmarks.homes import copy_of
from monitor.ingest.mqtt import TOPIC
from monitor.store.obligations import reconcile_queue
from tests.servers import LOOPBACK, MailServer, Mosquitto, Service, clean_environment, wait_for


class Live(ExitStack):
    def __init__(self, home: Path) -> None:
        super().__init__()
        self.folder = Path(self.enter_context(TemporaryDirectory()))
        self.town = town_in(home := copy_of(home))
        self.callback(self.town.database.close)
        cookies, self.token = credentials(self.town)
        self.broker, self.mail = self.new_broker("broker"), MailServer().start()
        self.callback(self.mail.stop)
        self.environment = clean_environment(
            home=home, smtp_url=self.mail.url, mqtt_url=self.broker.url, backups_kept="0"
        )
        self.service = Service(self.folder / "log", self.environment).ready()
        self.callback(self.service.stop)
        self.service.http.cookies.update(cookies)
        self.service.http.follow_redirects = True
        self.process = psutil.Process(self.service.process.pid)
        self.next_turn = count().__next__
        self.settle()

    def storm_everywhere(self) -> float:
        """Two inches at every gauge. Returns the moment at which the service could first have seen it."""
        readings = [{"at": f"{datetime.now(UTC) - timedelta(minutes=n)}", "value": 0.7} for n in (30, 15, 1)]
        began = monotonic()
        publish(self.broker, [(f"g{gauge}", json.dumps(readings)) for gauge in range(LARGE.gauges)])
        wait_for(lambda: not self.is_idle(), "the rain")
        return began

    def is_idle(self) -> bool:
        sleep(0.05)  # Looking takes from the two cores too.
        with self.town.view() as session:
            return not reconcile_queue.kinds_due(session.db, session.now)

    def wait_until_idle(self) -> None:
        wait_for(self.is_idle, "reconcile", patience=900)

    def settle(self) -> None:
        waiting = "SELECT 1 FROM notice WHERE state = 'waiting' LIMIT 1"
        wait_for(lambda: self.is_idle() and not self.ask(waiting), "the mail", patience=900)

    def ask(self, query: str) -> Any:
        with self.town.view() as session:
            return session.db.execute(text(query)).scalar()

    def page(self, address: str = "/") -> float:
        began = monotonic()
        self.service.http.get(address, timeout=300).raise_for_status()
        return monotonic() - began

    def report_memory(self, after: str) -> None:
        peak = int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{self.process.pid}/status").read_text())[0]) * 1024
        figures.amount(f"Memory at its peak, after {after}", f"{peak / 1e6:.0f} MB", "under 250 MB", peak < 250e6)

    def new_broker(self, name: str) -> Mosquitto:
        """With no log of each message, and one user who may also publish."""
        broker, config = Mosquitto(self.folder / name), self.folder / name / "mosquitto.conf"
        config.write_text(config.read_text().replace("log_type all", "log_type error"))
        config.with_suffix(".acl").write_text(f"user {broker.user}\ntopic readwrite monitor/#\n")
        self.callback(broker.start().stop)
        return broker


@contextmanager
def held(*processes: psutil.Process) -> Iterator[None]:
    """All that is sent meanwhile waits, so that the sender's speed is no part of the figure."""
    for process in processes:
        process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        for process in processes:
            process.send_signal(signal.SIGCONT)


def publish(broker: Mosquitto, messages: list[tuple[str, str]]) -> None:
    client, taken = client_of(broker.port), []
    client.on_publish = lambda *_: taken.append(None)
    for start in range(0, len(messages), 500):
        for source, payload in (batch := messages[start : start + 500]):
            client.publish(TOPIC.replace("+", source), payload, qos=1)
        while len(taken) < start + len(batch):
            client.loop()
    client.disconnect()


def client_of(port: int) -> Client:
    client = Client(CallbackAPIVersion.VERSION2)
    client.username_pw_set(Mosquitto.user, Mosquitto.password)
    client.max_inflight_messages_set(500)
    client.connect(LOOPBACK, port)
    while not client.is_connected():
        client.loop()
    return client
