"""Takes in devices' messages, by HTTP and MQTT, and notes what became of each."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from paho.mqtt.matcher import MQTTMatcher

from monitor.actions.gate import MessageLog
from monitor.actions.intake import Intake, Tally, store_readings
from monitor.actions.town import Town
from monitor.ingest.devices import parse_form, read_fields, read_payload
from monitor.ingest.mqtt import TOPIC, Message, Wanted
from monitor.ingest.readings import LARGEST_BODY, TOO_LARGE, parse_payload
from monitor.model.devices import Way
from monitor.model.errors import BadInput, quoted
from monitor.model.fields import is_id
from monitor.model.messages import NOBODY, REFUSALS, Fate, Heard, NotStored, fate_of_all
from monitor.model.rain import Reading
from monitor.model.settings import Rules
from monitor.model.sources import Source
from monitor.store import keys, records
from monitor.store.session import Session

WAYS: dict[Way, str] = {
    "json": "HTTP",
    "station": "Station upload",
    "wunderground": "Weather Underground upload",
    "lorawan": "Webhook",
}
BACKLOG_HOURS = 24
"""A broker keeps messages while we are away, so by MQTT a source may send this many hours' worth at once."""
_TEXT = 2000
_REFUSALS_WRITTEN = 3600, 20
"""For each hour, and at once. Further ones are written with the next write."""


class Admitted(NamedTuple):
    source: Source
    way: Way
    key: str


def admit(town: Town, name: str, key: str, way: Way) -> Admitted:
    """A wrong key spends none of the source's allowance, or a stranger could use it up."""
    with town.view() as (db, rules, now):
        source = records.one(db, Source, name) if is_id(name) else None
        fits = bool(source) and keys.key_fits(db, name, key)
        # The id is never kept: it may be a key, typed into the wrong box.
        near = [] if source else get_close_matches(name[:100], list(records.every(db, Source)), n=1)
    if not source:
        hint = f"; did it mean {near[0]!r}?" if near else ""
        raise refuse(town, NOBODY, way, NotStored("unknown device", f"its id is that of no source{hint}"))
    if not fits:
        raise refuse(town, name, way, NotStored("wrong key", "its key is missing, or is not this source's"))
    per_hour = rules.settings.messages_per_hour
    if not town.gate.admits("HTTP", name, now, per_hour, per_hour):
        raise refuse(town, name, way, _too_many(rules))
    return Admitted(source, way, key)


def refuse(town: Town, source: str, way: Way, error: NotStored, text: str = "") -> NotStored:
    now = town.clock()
    town.gate.unwritten.note(Heard(source, error.fate, now, WAYS[way], text, str(error)))
    if town.gate.admits("refusals", NOBODY, now, *_REFUSALS_WRITTEN):
        write_refusals(town)
    return error


def write_refusals(town: Town) -> None:
    if town.gate.unwritten:
        with town.change() as session:
            town.gate.unwritten.write(session.db)


def receive_request(town: Town, caller: Admitted, body: bytes) -> Tally:
    """A message that is sound but holds no reading is not an error: some servers give up on an address that errs."""
    (source, way, key), text = caller, body[:_TEXT].decode(errors="replace")
    text = text.replace(key, "(removed)")
    try:
        new = _read_request(town, source, way, body)
        with town.change() as session:
            fates = store_readings(session, source, new, "the device, by HTTP", from_device=True)
            town.gate.unwritten.note(_as_heard(session, source, WAYS[way], text, new, fates))
            town.gate.unwritten.write(session.db)
    except BadInput as error:
        if (refusal := refuse(town, source.id, way, NotStored.from_error(error), text)).fate in REFUSALS:
            raise refusal from None
        return Tally()
    return Tally.of(fates)


def _read_request(town: Town, source: Source, way: Way, body: bytes) -> list[Reading]:
    rules, now = town.rules, town.clock()
    device = rules.devices.of(source, way)
    if way == "json":
        return parse_payload(body, source, rules.calendar, now)
    if way == "lorawan":
        return read_payload(body, source, device, rules.calendar, now)
    if problem := rules.devices.misread(source, device):
        raise BadInput(problem.cause)
    return [read_fields(parse_form(body.decode(errors="replace")), source, device, rules.calendar, now)]


def wanted_of_broker(town: Town) -> Wanted | None:
    settings = town.rules.settings
    if not settings.mqtt_url:
        return None
    with town.view() as (db, rules, _):
        ever = records.versions(db, [Source], records.every(db, Source)).values()
    topics = {TOPIC, *filter(None, (rules.devices.topic_of(found[-1].record) for found in ever))}
    earlier = set(filter(None, (rules.devices.topic_of(version.record) for found in ever for version in found)))
    return Wanted(settings.mqtt_url, settings.mqtt_ca_file, frozenset(topics), frozenset(earlier - topics))


class _Arrival(NamedTuple):
    message: Message
    readings: list[Reading]


def receive_messages(town: Town, messages: Sequence[Message]) -> None:
    """One that cannot be read is noted like any other, so that it can be acknowledged and hold up nothing."""
    log, arrived = MessageLog(), defaultdict(list)
    with town.change() as session:
        route = _router(session)
        for message in messages:
            if not message.payload:
                continue  # This is how a retained message is cleared.
            results = list(_read_message(town, session, message, route(message.topic)))
            claimed = [one for one in results if getattr(one[1], "fate", None) != "another device"]
            for source, result in claimed or results:
                if isinstance(result, NotStored):
                    name, text = source.id if source else NOBODY, _text_of(message)
                    log.note(Heard(name, result.fate, session.now, message.topic, text, str(result)))
                elif source:
                    arrived[source].append(_Arrival(message, result))
        intake = Intake(session, (source.id for source in arrived), "the device, by MQTT", from_device=True)
        for source, arrivals in arrived.items():
            _store_arrivals(session, intake, source, arrivals, log)
        intake.write()
        log.write(session.db)


def _router(session: Session) -> Callable[[str], list[tuple[Source, bool]]]:
    """For a topic: the sources that listen to it, and whether each does so in its device's own format."""
    sources, by_filter, matcher = records.every(session.db, Source), defaultdict(list), MQTTMatcher()
    for source in sources.values():
        if topic := session.rules.devices.topic_of(source):
            by_filter[topic].append(source)
            matcher[topic] = by_filter[topic]
    standard = {TOPIC.replace("+", name): source for name, source in sources.items()}

    def route(topic: str) -> list[tuple[Source, bool]]:
        own = [source for found in matcher.iter_match(topic) for source in found]
        named = standard.get(topic)
        return [(source, True) for source in own] + ([(named, False)] if named and named not in own else [])

    return route


def _read_message(
    town: Town, session: Session, message: Message, listeners: Sequence[tuple[Source, bool]]
) -> Iterator[tuple[Source | None, list[Reading] | NotStored]]:
    _, rules, now = session
    per_hour = rules.settings.messages_per_hour
    if not listeners:
        yield None, NotStored("unknown device", f"unknown source: none has the topic {quoted(message.topic)}")
    for source, in_own_format in listeners:
        try:
            if len(message.payload) > LARGEST_BODY:
                raise NotStored("too large", TOO_LARGE)
            if in_own_format:
                new = read_payload(message.payload, source, rules.devices.of(source), rules.calendar, now)
            else:
                new = parse_payload(message.payload, source, rules.calendar, now)
            # A retained message comes again at each subscribe, so with no time it is neither rain nor a sign of life.
            if message.retained and not (new := [reading for reading in new if reading.at]):
                raise NotStored("retained", "the broker kept it, and it does not say when it was sent")
            if not town.gate.admits("MQTT", source.id, now, per_hour, per_hour * BACKLOG_HOURS):
                raise _too_many(rules)
            yield source, new
        except BadInput as error:
            yield source, NotStored.from_error(error)


def _store_arrivals(
    session: Session, intake: Intake, source: Source, arrivals: Sequence[_Arrival], log: MessageLog
) -> None:
    together = [reading for arrival in arrivals for reading in arrival.readings]
    try:
        fates = iter(intake.take(source.id, together))
    except BadInput as error:  # An id was used for two values. Nothing has been written.
        if len(arrivals) == 1:
            message = arrivals[0].message
            log.note(Heard(source.id, "malformed", session.now, message.topic, _text_of(message), str(error)))
        else:
            for arrival in arrivals:
                _store_arrivals(session, intake, source, [arrival], log)
        return
    for message, new in arrivals:
        log.note(_as_heard(session, source, message.topic, _text_of(message), new, [next(fates) for _ in new]))


def _as_heard(
    session: Session, source: Source, way: str, text: str, new: Sequence[Reading], fates: Sequence[Fate]
) -> Heard:
    detail = source.in_words(new[0].value) if len(new) == 1 else str(Tally.of(fates))
    return Heard(source.id, fate_of_all(fates), session.now, way, text, detail)


def _text_of(message: Message) -> str:
    return message.payload[:_TEXT].decode(errors="replace")


def _too_many(rules: Rules) -> NotStored:
    return NotStored("too many", f"it has passed the limit of {rules.settings.messages_per_hour:,} messages an hour")
