"""Times the crossing reading to the mail's acceptance, with 200 sites on the gauge, and weighs the service.

The yardstick is a bare paho subscriber that stores nothing and sends the very same mails, ready made.
"""

import json
import smtplib
import subprocess
import sys
import time
from datetime import UTC, datetime, timedelta
from multiprocessing import get_context
from multiprocessing.synchronize import Event
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import psutil
from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from tests.servers import LOOPBACK, MailServer, Mosquitto, Service, clean_environment, wait_for

SITES = 200
MAILS = SITES + 1  # Each association, and staff.
STORMS = 5
Times = tuple[float, float]


def records() -> dict[str, Any]:
    """A gauge for each storm that is timed, each with its own 200 sites."""
    names = [(f"g{gauge}", f"{gauge}-{n}") for gauge in range(STORMS) for n in range(SITES)]
    duties = [{"id": "storm", "schedule": {"rain": ">= 0.5 in"}}, {"id": "mow", "schedule": {"every": "1 year"}}]
    since = f"{datetime.now(UTC).date() - timedelta(days=3)}"
    return {
        "staff": [{"email": "works@city.example"}],
        "sources": [{"id": f"g{gauge}", "kind": "increment", "unit": "in"} for gauge in range(STORMS)],
        "parties": [{"id": name, "contacts": [f"board{name}@example.org"]} for _, name in names],
        "sites": [{"id": name, "gauge": gauge} for gauge, name in names],
        "agreements": [
            {"id": name, "site": name, "party": name, "effective": since, "track_from": since, "duties": duties}
            for _, name in names
        ],
    }


def cross(broker: Mosquitto, mail: MailServer, gauge: str) -> Times:
    """Seconds from publishing half an inch to the first mail, and to the last."""
    broker.admit(gauge)
    before, began = len(mail.mails), time.monotonic()
    broker.publish(gauge, '{"value": 0.5}')
    wait_for(lambda: len(mail.mails) == before + MAILS, "every mail")
    times = mail.accepted_at[before] - began, mail.accepted_at[-1] - began
    time.sleep(0.5)
    return times


def bare_loop(broker_port: int, mail_port: int, mails: list[tuple[list[str], bytes]], subscribed: Event) -> None:
    def send(*_: object) -> None:
        with smtplib.SMTP(LOOPBACK, mail_port) as server:
            for to, content in mails:
                server.sendmail("works@city.example", to, content)

    client = Client(CallbackAPIVersion.VERSION2)
    client.username_pw_set(Mosquitto.user, Mosquitto.password)
    client.on_message, client.on_subscribe = send, lambda *_: subscribed.set()
    client.connect(LOOPBACK, broker_port)
    client.subscribe("monitor/sources/+/readings", qos=1)
    client.loop_forever()


def time_service(folder: Path, broker: Mosquitto, mail: MailServer) -> tuple[list[Times], int]:
    environment = clean_environment(home=folder / "home", smtp_url=mail.url, mqtt_url=broker.url)
    (folder / "records.json").write_text(json.dumps(records()))
    for command in (["init"], ["import", str(folder / "records.json")]):
        subprocess.run([sys.executable, "-m", "monitor", *command], env=environment, check=True, capture_output=True)
    service = Service(folder / "log", environment).ready()
    try:
        times = [cross(broker, mail, f"g{gauge}") for gauge in range(STORMS)]
        service.http.get("/sign-in").raise_for_status()
        return times, psutil.Process(service.process.pid).memory_info().rss
    finally:
        service.stop()


def time_bare_loop(broker: Mosquitto, mail: MailServer) -> tuple[list[Times], int]:
    spawn = get_context("spawn")
    subscribed = spawn.Event()
    loop = spawn.Process(target=bare_loop, args=(broker.port, mail.port, mail.mails[-MAILS:], subscribed))
    loop.start()
    try:
        subscribed.wait(30)
        return [cross(broker, mail, "bare") for _ in range(STORMS)], psutil.Process(loop.pid).memory_info().rss
    finally:
        loop.kill()


def main() -> None:
    with TemporaryDirectory() as name:
        broker, mail = Mosquitto(Path(name) / "broker").start(), MailServer().start()
        try:
            times, memory = time_service(Path(name), broker, mail)
            bare_times, bare_memory = time_bare_loop(broker, mail)
        finally:
            mail.stop()
            broker.stop()
    print(f"Crossing reading to mail, {SITES} sites on the gauge; the median of {STORMS} storms")
    for column, which in enumerate(["first mail", f"last of {MAILS} mails"]):
        ours, bare = [t[column] for t in times], median(t[column] for t in bare_times)
        spread = f"{min(ours):.2f} to {max(ours):.2f}"
        print(f"  {which}: {median(ours):.2f} s ({spread}), {median(ours) / bare:.1f}x the bare loop's {bare:.3f} s")
    print(f"  memory: {memory / 1e6:.0f} MB, {memory / bare_memory:.1f}x the bare loop's {bare_memory / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
