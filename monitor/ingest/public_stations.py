"""Asks a public service for one station's readings."""

import re
from datetime import UTC, datetime, timedelta
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen

from monitor.ingest.devices import find
from monitor.ingest.documents import parse_json
from monitor.ingest.files.layout import TableOptions
from monitor.ingest.text import MB
from monitor.ingest.web_call import AGENT
from monitor.model.calendar import Calendar
from monitor.model.depth import parse_unit
from monitor.model.errors import BadInput, inside
from monitor.model.fields import as_text
from monitor.model.gauges.devices import Device
from monitor.model.gauges.messages import NotStored
from monitor.model.gauges.rain import Reading
from monitor.model.gauges.sources import Source
from monitor.model.retry_after import retry_after
from monitor.model.times import parse_when

LARGEST_MB = 32
MAX_PAGES = 20
PATIENCE = 30
_KEY_ADVICE = {
    False: dict.fromkeys((403, 429), "; a free USGS key raises the limit, and an admin can enter one under Settings"),
    True: dict.fromkeys((401, 403), "; an admin should check the USGS key under Settings"),
}
"""By whether a key was sent, and the status."""
_PARAMETERS = {"rain": "00045", "level": "00065"}


class AskedToWait(NotStored):
    """The service has had too many requests from us, or is down for a stated time."""

    def __init__(self, cause: str, wait: timedelta | None) -> None:
        super().__init__("unanswered", cause)
        self.wait = wait


def request_for(source: Source, device: Device, start: datetime, end: datetime) -> str:
    first, last = (f"{at.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}" for at in (start, end))
    station = (source.station or "").upper()
    if device.by == "asos":
        # Type 3 is the routine hourly report. The others repeat its running total.
        query = {"station": station, "data": "p01i", "sts": first, "ets": last, "report_type": "3"}
        query |= {"tz": "UTC", "format": "onlycomma", "missing": "M", "trace": "T"}
    else:
        query = {"f": "json", "monitoring_location_id": station if "-" in station else f"USGS-{station}"}
        query |= {"parameter_code": source.field or _PARAMETERS[source.measures], "time": f"{first}/{last}"}
        query |= {"properties": "time,value,unit_of_measure,time_series_id", "limit": "10000"} | source.match
    return f"{device.url}?{urlencode(query)}"


def fetch(
    address: str, source: Source, device: Device, calendar: Calendar, now: datetime, usgs_key: str | None = None
) -> list[Reading]:
    if device.by == "asos":
        text = _get(address, now).decode(errors="replace")
        if not re.match(r"station, *valid", text):
            raise BadInput("the answer is not the Mesonet's table")
        from monitor.ingest.files.table import read_lines  # An idle server need not hold numpy.

        return list(read_lines(text, source, TableOptions.parse({"timezone": "UTC"}), calendar, now).readings)
    readings = []
    series = set()
    for _ in range(MAX_PAGES):
        page = parse_json(_get(address, now, usgs_key, _KEY_ADVICE[bool(usgs_key)]))
        features = find(page, "features")
        links = find(page, "links")
        if not isinstance(features, list):
            raise BadInput("the answer is not a list of the USGS's values")
        for feature in features:
            at, value, unit = (find(feature, f"properties.{name}") for name in ("time", "value", "unit_of_measure"))
            # One impossible value must not fail every request that holds it.
            is_missing = re.fullmatch(r"\D*|-9{4,}(\.0+)?", str(value))
            if not is_missing and not (source.measures == "rain" and str(value).startswith("-")):
                series.add(str(find(feature, "properties.time_series_id")))
                with inside("features"):
                    depth = source.value_of(as_text(value), parse_unit(as_text(unit)))
                    readings.append(Reading(calendar.not_in_future(parse_when(as_text(at), UTC), now), depth))
        if len(series) > 1:
            raise BadInput(f"the station has several series; match time_series_id to {' or '.join(sorted(series))}")
        onward = (
            [find(link, "href") for link in links if find(link, "rel") == "next"] if isinstance(links, list) else []
        )
        if not onward or not features:
            return readings
        # Only the query is taken, so that an answer cannot send us to another host.
        address = f"{device.url}?{str(onward[0]).partition('?')[2]}"
    raise BadInput(f"the answer runs past the limit of {MAX_PAGES} pages")


def _get(address: str, now: datetime, key: str | None = None, advice: dict[int, str] | None = None) -> bytes:
    try:
        request = Request(address, headers=AGENT)
        if key:  # Not in the address, which is logged, and not passed on by a redirect.
            request.add_unredirected_header("X-Api-Key", key)
        with urlopen(request, timeout=PATIENCE) as answer:
            content: bytes = answer.read(LARGEST_MB * MB + 1)
            is_cut_short = bool(answer.length)
    except HTTPError as error:
        cause = f"the service answered {error.code} {error.reason}{(advice or {}).get(error.code, '')}"
        wait = retry_after(error.headers.get("Retry-After", ""), now)
        if error.code == 429 or wait:
            raise AskedToWait(cause, wait) from None
        raise NotStored("unanswered", cause) from None
    except (OSError, HTTPException, ValueError) as error:
        raise NotStored("unanswered", f"the service is out of reach: {getattr(error, 'reason', error)}") from None
    if len(content) > LARGEST_MB * MB:
        raise NotStored("too large", f"the answer is larger than the limit of {LARGEST_MB} MB")
    if is_cut_short:
        raise NotStored("unanswered", "the answer was cut short")
    return content
