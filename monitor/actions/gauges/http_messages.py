"""Takes in devices' requests by HTTP, and notes what became of each."""

from difflib import get_close_matches
from typing import NamedTuple

from monitor.actions.gauges.intake import Tally, store_readings
from monitor.actions.gauges.message_log import TEXT_KEPT, as_logged
from monitor.actions.gauges.rate_limit import too_many
from monitor.actions.town import Town
from monitor.ingest.devices import parse_form, read_fields, read_payload
from monitor.ingest.readings import parse_payload
from monitor.model.errors import BadInput
from monitor.model.fields import is_id
from monitor.model.gauges.devices import Way
from monitor.model.gauges.messages import NOBODY, REFUSALS, LoggedMessage, NotStored, from_retired
from monitor.model.gauges.rain import Reading
from monitor.model.gauges.sources import Source
from monitor.store.access import keys
from monitor.store.records import records

WAYS: dict[Way, str] = {
    "json": "HTTP",
    "station": "Station upload",
    "wunderground": "Weather Underground upload",
    "lorawan": "Webhook",
}
_REFUSALS_WRITTEN = 3600, 20
"""For each hour, and at once. Further ones are written with the next write."""


class Admitted(NamedTuple):
    source: Source
    way: Way
    key: str


def admit(town: Town, source_id: str, key: str, way: Way) -> Admitted:
    """A wrong key spends none of the source's allowance, or a stranger could use it up."""
    with town.view() as (db, rules, now):
        source = records.one(db, Source, source_id) if is_id(source_id) else None
        fits = bool(source) and keys.key_fits(db, source_id, key)
        # The id is never kept: it may be a key, typed into the wrong box.
        near = [] if source else get_close_matches(source_id[:100], list(records.every(db, Source)), n=1)
    if not source:
        hint = f"; did it mean {near[0]!r}?" if near else ""
        raise refuse(town, NOBODY, way, NotStored("unknown device", f"its id is that of no source{hint}"))
    if not fits:
        raise refuse(town, source_id, way, NotStored("wrong key", "its key is missing, or is not this source's"))
    if source.retired:
        raise refuse(town, source_id, way, from_retired())
    per_hour = rules.settings.messages_per_hour
    if not town.rate_limiter.admits("HTTP", source_id, now, per_hour, per_hour):
        raise refuse(town, source_id, way, too_many(rules))
    return Admitted(source, way, key)


def refuse(town: Town, source: str, way: Way, error: NotStored, text: str = "") -> NotStored:
    now = town.clock()
    town.rate_limiter.unwritten.note([LoggedMessage(source, error.fate, now, WAYS[way], text, str(error))])
    if town.rate_limiter.admits("refusals", NOBODY, now, *_REFUSALS_WRITTEN):
        write_unwritten(town)
    return error


def write_unwritten(town: Town) -> None:
    if town.rate_limiter.unwritten:
        with town.change() as session:
            town.rate_limiter.unwritten.write(session.db)


def receive_request(town: Town, caller: Admitted, body: bytes) -> Tally:
    """A message that is sound but holds no reading is not an error: some servers give up on an address that errs."""
    source, way, key = caller
    text = body[:TEXT_KEPT].decode(errors="replace")
    text = text.replace(key, "(removed)")
    try:
        new = _read_request(town, source, way, body)
        with town.change() as session:
            fates = store_readings(session, source, new, "the device, by HTTP", from_device=True)
            town.rate_limiter.unwritten.note([as_logged(session.now, source, WAYS[way], text, new, fates)])
            town.rate_limiter.unwritten.write(session.db)
    except BadInput as error:
        refusal = refuse(town, source.id, way, NotStored.from_error(error), text)
        if refusal.fate in REFUSALS:
            raise refusal from None
        return Tally()
    return Tally.of(fates)


def _read_request(town: Town, source: Source, way: Way, body: bytes) -> list[Reading]:
    rules = town.rules
    now = town.clock()
    device = rules.devices.of(source, way)
    if way == "json":
        return parse_payload(body, source, rules.calendar, now)
    if way == "lorawan":
        return read_payload(body, source, device, rules.calendar, now)
    problem = rules.devices.misread(source, device)
    if problem:
        raise BadInput(problem.cause)
    return [read_fields(parse_form(body.decode(errors="replace")), source, device, rules.calendar, now)]
