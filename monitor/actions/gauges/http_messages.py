"""Takes in devices' requests by HTTP, and notes what became of each."""

from collections.abc import Iterator
from contextlib import suppress
from difflib import get_close_matches
from typing import NamedTuple
from urllib.parse import quote

from monitor.actions.gauges.intake import Tally, store_readings
from monitor.actions.gauges.message_log import TEXT_KEPT, as_logged
from monitor.actions.gauges.rate_limit import too_many
from monitor.actions.town import Town
from monitor.ingest.devices import mismatch, parse_form, read_fields, read_payload
from monitor.ingest.documents import parse_json
from monitor.ingest.readings import parse_payload
from monitor.model.errors import BadInput
from monitor.model.fields import is_id
from monitor.model.gauges.devices import Way, short_id
from monitor.model.gauges.messages import NOBODY, OURS_TO_MEND, REFUSALS, Fate, LoggedMessage, NotStored, from_retired
from monitor.model.gauges.rain import Reading
from monitor.model.gauges.sources import Source
from monitor.model.settings import Rules
from monitor.store import locks
from monitor.store.access import keys
from monitor.store.database import Busy
from monitor.store.records import records
from monitor.store.session import Session

WAYS: dict[Way, str] = {
    "json": "HTTP",
    "station": "Station upload",
    "wunderground": "Weather Underground upload",
    "lorawan": "Webhook",
}
_REFUSALS_WRITTEN = 3600, 20
"""For each hour, and at once. Further ones are written with the next write."""
_REFUSAL_WAITS_SECONDS = 0.05
_CUT_AT = (63, 64)


class Admitted(NamedTuple):
    source: Source
    way: Way
    key: str


def admit(town: Town, source_id: str, key: str, way: Way) -> Admitted:
    """A wrong key spends none of the source's allowance, or a stranger could use it up."""
    with town.view() as session:
        db, rules, now = session
        source = records.one(db, Source, source_id) if is_id(source_id) else None
        if not source and way == "station":
            full_ids = (one for one in records.ids(db, Source) if short_id(one) == source_id)
            source = records.one(db, Source, next(full_ids, ""))
        fits = source is not None and _opens(session, key, source, way)
        others = _sharing(session, source, key) if source and fits and way == "lorawan" else []
        # The id is never kept: it may be a key, typed into the wrong box.
        near = [] if source else get_close_matches(source_id[:100], list(records.every(db, Source)), n=1)
    if not source:
        hint = f"; did it mean {near[0]!r}?" if near else ""
        raise refuse(town, NOBODY, way, NotStored("unknown device", f"its id is that of no source{hint}"))
    if not fits:
        raise refuse(town, source.id, way, NotStored("wrong key", _why_not(rules, source, source_id, key, way)))
    if all(one.retired for one in (source, *others)):
        raise refuse(town, source.id, way, from_retired())
    per_hour = rules.settings.messages_per_hour * (1 + len(others))
    if not town.rate_limiter.admits("HTTP", source.id, now, per_hour, per_hour):
        raise refuse(town, source.id, way, too_many(rules))
    return Admitted(source, way, key)


def _opens(session: Session, key: str, source: Source, way: Way) -> bool:
    """A LoRaWAN server sends one key for all of an application's sensors."""
    owners = [source.id, *([source.webhook_of] if source.webhook_of and way == "lorawan" else [])]
    return any(keys.key_fits(session.db, owner, key) for owner in owners)


def _sharing(session: Session, source: Source, key: str) -> list[Source]:
    """The other sources to which a webhook with this key may bring readings."""
    return [other for other in _on_webhooks(session, source) if _opens(session, key, other, "lorawan")]


def _on_webhooks(session: Session, apart_from: Source) -> Iterator[Source]:
    for source in records.every(session.db, Source).values():
        if source.id != apart_from.id and source.match and session.rules.devices.comes_by_webhook(source):
            yield source


def _why_not(rules: Rules, source: Source, id_sent: str, key: str, way: Way) -> str:
    cause = "its key is missing, or is not this source's"
    if way == "station" and len(f"/stations/{quote(id_sent)}/{key}") in _CUT_AT:
        return f"{cause}. A console cuts its path at 64 characters, so type in the shorter one that this page shows"
    if way == "lorawan" and rules.devices.comes_by_webhook(source) and not source.webhook_of:
        return f"{cause}. If it is in one application with another sensor, edit it to share that one's webhook"
    return cause


def refuse(town: Town, source: str, way: Way, error: NotStored, text: str = "") -> NotStored:
    now = town.clock()
    town.rate_limiter.unwritten.note([LoggedMessage(source, error.fate, now, WAYS[way], text, str(error))])
    if town.rate_limiter.admits("refusals", NOBODY, now, *_REFUSALS_WRITTEN):
        with suppress(Busy), town.database.impatient(_REFUSAL_WAITS_SECONDS):
            write_unwritten(town)
    return error


def write_unwritten(town: Town) -> None:
    unwritten = town.rate_limiter.unwritten
    sources = unwritten.sources
    if sources:
        with town.change(about=locks.sources(sources - {NOBODY})) as session:
            unwritten.write(session.db, sources)


def receive_request(town: Town, caller: Admitted, body: bytes) -> Tally:
    """A message that is sound but holds no reading is not an error: some servers give up on an address that errs."""
    source, way, key = caller
    text = body[:TEXT_KEPT].decode(errors="replace")
    text = text.replace(key, "(removed)")
    sources = _meant_by(town, caller, body, text) if way == "lorawan" else [source]
    fates: list[Fate] = []
    errors = []
    for one in sources:
        try:
            fates += _store(town, one, way, body, text)
        except BadInput as error:
            refusal = refuse(town, one.id, way, NotStored.from_error(error), text)
            # A retired sensor that is still on the air must not make its server give up on the rest.
            if refusal.fate in REFUSALS and refusal.fate not in (*OURS_TO_MEND, "retired"):
                errors.append(refusal)
    if errors and not fates:
        raise errors[0]
    return Tally.of(fates)


def _meant_by(town: Town, caller: Admitted, body: bytes, text: str) -> list[Source]:
    """The sources that a webhook's message is for. If none, the one addressed, whose page then shows it."""
    source, way, key = caller
    try:
        fields = parse_json(body)
    except BadInput:
        return [source]
    with town.view() as session:
        matching = [other for other in _on_webhooks(session, source) if not mismatch(fields, other.match)]
        meant = [other for other in matching if _opens(session, key, other, way)]
    if not mismatch(fields, source.match):
        return [source, *meant]
    for other in () if meant else matching:
        cause = f"it came by the webhook of {source.name or source.id}; to take it, edit this one to share that webhook"
        refuse(town, other.id, way, from_retired() if other.retired else NotStored("wrong key", cause), text)
    return meant or [source]


def _store(town: Town, source: Source, way: Way, body: bytes, text: str) -> list[Fate]:
    new = _read_request(town, source, way, body)
    if source.retired:
        raise from_retired()
    logged = {source.id, *town.rate_limiter.unwritten.sources}
    with town.change(about=locks.sources(logged - {NOBODY})) as session:
        fates = store_readings(session, source, new, "the device, by HTTP", from_device=True)
        town.rate_limiter.unwritten.note([as_logged(session.now, source, WAYS[way], text, new, fates)])
        town.rate_limiter.unwritten.write(session.db, logged)
    return fates


def _read_request(town: Town, source: Source, way: Way, body: bytes) -> list[Reading]:
    rules = town.rules
    now = town.clock()
    device = rules.devices.of(source, way)
    if way == "json":
        return parse_payload(body, source, rules.calendar, now)
    problem = rules.devices.misread(source, device)
    if way == "lorawan":
        new = read_payload(body, source, device, rules.calendar, now)
        if problem and source.field:
            raise NotStored("wrong field", problem.cause)
        return new
    if problem:
        raise BadInput(problem.cause)
    return [read_fields(parse_form(body.decode(errors="replace")), source, device, rules.calendar, now)]
