"""The readings that count, as plain tables that a spreadsheet opens and `monitor readings` loads."""

import re
from collections.abc import Callable
from decimal import Decimal
from functools import lru_cache
from itertools import chain, count, islice

from monitor import progress
from monitor.ingest.export.names import file_name
from monitor.ingest.export.writer import Writer
from monitor.model.depth import NANOMETRES
from monitor.model.gauges.sources import Source
from monitor.store.database import batches
from monitor.store.gauges import readings
from monitor.store.records import records
from monitor.store.session import Session

MAX_ROWS = 1_000_000
"""A spreadsheet holds this many, and they stay inside the limit for a file of readings."""


def write_readings(out: Writer, session: Session) -> dict[str, Source]:
    """Returns the source of each table."""
    zone = session.rules.calendar.zone
    tables = {}
    taken = set[str]()
    for source in progress.counted("Writing the readings", records.every(session.db, Source).values()):
        as_sent = _as_sent(source)
        used = readings.all_used(session.db, source.id)
        lines = (f"{p.at.astimezone(zone).isoformat()},{as_sent(p.value)}\n" for p in used)
        for first in lines:
            name = f"readings/{file_name(source.id, taken)}.csv"
            out.put_all(name, map("".join, batches(chain(["at,value\n", first], islice(lines, MAX_ROWS - 1)))))
            tables[name] = source
    return tables


def _as_sent(source: Source) -> Callable[[int], str]:
    """The shortest number that the source would have to send today to give exactly this depth."""
    each = source.tip.nanometres if source.tip else NANOMETRES[source.unit]

    @lru_cache(maxsize=65536)
    def as_sent(value: int) -> str:
        sent = source.height.nanometres - value if source.height else value
        numbers = (round(Decimal(sent) / each, places) for places in count())
        text = f"{next(number for number in numbers if abs(number * each - sent) * 2 < 1) + 0:f}"
        return text + "e0" if re.fullmatch(r"-9{3,}", text) else text  # A bare -999 means that there is no value.

    return as_sent
