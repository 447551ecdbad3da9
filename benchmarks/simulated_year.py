"""Times `monitor simulate` on a year with 150 agreements and 2,000 inputs, against a tenth of it."""

import json
import subprocess
import sys
import time
from datetime import datetime, timedelta
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

START = datetime(2026, 1, 1)
RUNS = 3
DUTIES = [
    {"id": "inspect", "schedule": {"every": "3 months"}},
    {"id": "mow", "schedule": {"by": "10-15"}},
    {"id": "storm", "schedule": {"rain": ">= 0.5 in"}},
]


def year(agreements: int, inputs: int, storm_duty_every: int = 1) -> dict[str, Any]:
    """Half of the inputs are readings on three gauges and half are visits, each at an instant of its own."""
    chance, gauges, numbers = Random(565), ["g0", "g1", "g2"], range(agreements)

    def duties(number: int) -> list[dict[str, Any]]:
        return DUTIES[:-1] if number % storm_duty_every else DUTIES

    def some_time() -> datetime:
        return START + timedelta(minutes=chance.randrange(364 * 24 * 60))

    readings = []
    for _ in range(inputs // 20):
        began = some_time()
        values = [[f"{began + timedelta(minutes=15 * n)}", f"{chance.randrange(1, 10) / 100}"] for n in range(10)]
        readings.append({"source": chance.choice(gauges), "values": values})
    visits = [
        {"type": "work", "at": f"{some_time()}", "under": f"a{n}", "by": "A. Example"}
        | {"duties": [chance.choice(duties(n))["id"]]}
        for n in chance.choices(numbers, k=inputs // 2)
    ]
    return {
        "start": f"{START}",
        "end": "2026-12-31T12:00",
        "staff": [{"email": f"{role}@city.example", "role": role} for role in ("staff", "director")],
        "sources": [{"id": gauge, "kind": "increment", "unit": "in"} for gauge in gauges],
        "parties": [{"id": f"p{n}", "contacts": [f"board{n}@example.org"]} for n in numbers],
        "sites": [{"id": f"s{n}", "gauge": gauges[n % 3]} for n in numbers],
        "agreements": [
            {"id": f"a{n}", "site": f"s{n}", "party": f"p{n}", "duties": duties(n)}
            | {"effective": f"{START.date() - timedelta(days=chance.randrange(2000))}"}
            for n in numbers
        ],
        "readings": readings,
        "events": visits,
    }


def timed(scenario: dict[str, Any], file: Path) -> tuple[float, dict[str, Any]]:
    file.write_text(json.dumps(scenario))
    times = []
    for _ in range(RUNS):
        began = time.perf_counter()
        done = subprocess.run([sys.executable, "-m", "monitor", "simulate", file, "--json"], capture_output=True)
        times.append(time.perf_counter() - began)
        done.check_returncode()
    return median(times), json.loads(done.stdout)


def main() -> None:
    print(f"A simulated year; the median of {RUNS} runs of the whole command")
    with TemporaryDirectory() as folder:
        tenth = None
        for agreements, inputs, every in ((15, 200, 10), (150, 2000, 10), (150, 2000, 1)):
            seconds, report = timed(year(agreements, inputs, every), Path(folder) / "year.json")
            tenth = tenth or seconds
            size = f"{agreements} agreements, 1 in {every} with a storm duty, {inputs:,} inputs"
            made = f"{len(report['obligations']):,} obligations, {len(report['messages']):,} mails"
            print(f"  {size}: {seconds:.1f} s, {seconds / tenth:.1f}x ({made})")


if __name__ == "__main__":
    main()
