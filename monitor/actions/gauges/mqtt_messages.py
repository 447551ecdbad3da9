"""Takes in the messages that come by MQTT, and notes what became of each."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from paho.mqtt.matcher import MQTTMatcher

from monitor.actions.gauges.intake import Intake
from monitor.actions.gauges.message_log import TEXT_KEPT, MessageLog, as_logged
from monitor.actions.gauges.rate_limit import too_many
from monitor.actions.town import Town
from monitor.ingest.devices import read_payload
from monitor.ingest.mqtt import TOPIC, Message, Wanted
from monitor.ingest.readings import LARGEST_BODY, TOO_LARGE, parse_payload
from monitor.ingest.receiver_clock import ReceiverClock
from monitor.model.errors import BadInput, quoted
from monitor.model.gauges.devices import Device
from monitor.model.gauges.messages import NOBODY, LoggedMessage, NotStored, from_retired
from monitor.model.gauges.rain import Reading
from monitor.model.gauges.sources import Source
from monitor.store import locks
from monitor.store.gauges import device_log, readings
from monitor.store.records import records
from monitor.store.session import Session

BACKLOG_HOURS = 24
"""A broker keeps messages while we are away, so by MQTT a source may send this many hours' worth at once."""
BURST = 200
"""So many messages in one batch mean that more are waiting."""
_NOT_ITS_OWN = ("another device", "retired")
"""These are not logged if another source on the topic takes the message."""
_ON_UTC = "; its clock is on UTC"
"""Ends what is logged of a message, which is also how the next batch knows."""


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
    source: Source
    message: Message
    readings: list[Reading]
    remark: str


class _Reader:
    """Reads one source's messages, in its device's own format, for the length of a batch."""

    def __init__(self, session: Session, source: Source) -> None:
        self._session = session
        self._source = source
        self._device = session.rules.devices.of(source)
        self._problem = session.rules.devices.misread(source, self._device) if source.field else None
        self._clock = _clock_of(session, source, self._device)

    def read(self, payload: bytes) -> list[Reading]:
        _, rules, now = self._session
        read = self._clock.read if self._clock else read_payload
        new = read(payload, self._source, self._device, rules.calendar, now)
        if self._problem:
            raise NotStored("wrong field", self._problem.cause)
        return new

    @property
    def remark(self) -> str:
        return _ON_UTC if self._clock and self._clock.last_on_utc else ""


def _clock_of(session: Session, source: Source, device: Device) -> ReceiverClock | None:
    if not device.may_be_on_utc or device.timezone:
        return None
    stored = (message for message in device_log.latest(session.db, source.id) if message.fate == "stored")
    was_on_utc = next((message.detail.endswith(_ON_UTC) for message in stored), False)
    return ReceiverClock(readings.last_stored(session.db, source.id) if was_on_utc else None)


def receive_messages(town: Town, messages: Sequence[Message]) -> None:
    """One that cannot be read is noted like any other, so that it can be acknowledged and hold up nothing."""
    with town.view() as session:  # Reading them takes longer than storing them, and so holds up no writer.
        arrived, log = _read_messages(town, session, messages)
    sources = {*arrived, *(logged.source for logged in log)}
    if len(messages) < BURST:
        sources |= town.rate_limiter.unwritten.sources
    with town.change(about=locks.sources(sources - {NOBODY})) as session:
        intake = Intake(session, arrived, "the device, by MQTT", from_device=True)
        unkept: Counter[tuple[str, str]] = Counter()
        for arrivals in arrived.values():
            log += _store_arrivals(session, intake, arrivals, unkept if len(messages) >= BURST else None)
        intake.write()
        # In a burst, noting each stored message would cost more than storing it. Its reading is the record.
        later = [logged for logged in log if logged.fate == "stored"] if len(messages) >= BURST else []
        at_once = MessageLog()
        at_once.note(logged for logged in log if not later or logged.fate != "stored")
        if not later:
            town.rate_limiter.unwritten.write(session.db, sources)
        at_once.write(session.db)
    town.rate_limiter.unwritten.note(later, unkept)


def _read_messages(
    town: Town, session: Session, messages: Sequence[Message]
) -> tuple[dict[str, list[_Arrival]], list[LoggedMessage]]:
    """What arrived for each source, and a note of each message that gave no reading."""
    arrived: dict[str, list[_Arrival]] = defaultdict(list)
    log = []
    route = _router(session)
    for message in messages:
        if not message.payload:
            continue  # This is how a retained message is cleared.
        listeners = route(message.topic)
        failures = []
        if not listeners:
            cause = f"unknown source: none has the topic {quoted(message.topic)}"
            failures.append((NOBODY, NotStored("unknown device", cause)))
        for source, reader in listeners:
            try:
                arrival = _read_message(town, session, message, source, reader)
                arrived[source.id].append(arrival)
            except BadInput as error:
                failures.append((source.id, NotStored.from_error(error)))
        if failures:
            own = [failure for failure in failures if failure[1].fate not in _NOT_ITS_OWN]
            for source_id, why in own if own or len(failures) < len(listeners) else failures:
                log.append(LoggedMessage(source_id, why.fate, session.now, message.topic, _text_of(message), str(why)))
    return arrived, log


def _router(session: Session) -> Callable[[str], list[tuple[Source, _Reader | None]]]:
    """For a topic: the sources that listen to it, each with a reader if it does so in its device's own format."""
    sources = records.every(session.db, Source)
    by_filter = defaultdict(list)
    matcher = MQTTMatcher()
    for source in sources.values():
        topic = session.rules.devices.topic_of(source)
        if topic:
            by_filter[topic].append(source)
            matcher[topic] = by_filter[topic]
    standard = {TOPIC.replace("+", source_id): source for source_id, source in sources.items()}

    @cache
    def reader(source_id: str) -> _Reader:
        return _Reader(session, sources[source_id])

    @cache
    def route(topic: str) -> list[tuple[Source, _Reader | None]]:
        own = [source for found in matcher.iter_match(topic) for source in found]
        addressed = standard.get(topic)
        plain = [(addressed, None)] if addressed and addressed not in own else []
        return [*((source, reader(source.id)) for source in own), *plain]

    return route


def _read_message(town: Town, session: Session, message: Message, source: Source, reader: _Reader | None) -> _Arrival:
    _, rules, now = session
    if source.retired:
        raise from_retired()
    if len(message.payload) > LARGEST_BODY:
        raise NotStored("too large", TOO_LARGE)
    new = reader.read(message.payload) if reader else parse_payload(message.payload, source, rules.calendar, now)
    # A retained message comes again at each subscribe, so with no time it is neither rain nor a sign of life.
    if message.retained:
        new = [reading for reading in new if reading.at]
        if not new:
            raise NotStored("retained", "the broker kept it, and it does not say when it was sent")
    per_hour = rules.settings.messages_per_hour
    if not town.rate_limiter.admits("MQTT", source.id, now, per_hour, per_hour * BACKLOG_HOURS):
        raise too_many(rules)
    return _Arrival(source, message, new, reader.remark if reader else "")


def _store_arrivals(
    session: Session, intake: Intake, arrivals: Sequence[_Arrival], unkept: Counter[tuple[str, str]] | None = None
) -> list[LoggedMessage]:
    """They are of one source. If all are stored, `unkept` counts those that the log would have no room for."""
    source, first, _, _ = arrivals[0]
    now = session.now
    try:
        found = intake.take(source.id, [reading for arrival in arrivals for reading in arrival.readings])
    except BadInput as error:  # An id was used for two values. Nothing has been written.
        if len(arrivals) == 1:
            return [LoggedMessage(source.id, "malformed", now, first.topic, _text_of(first), str(error))]
        return [logged for arrival in arrivals for logged in _store_arrivals(session, intake, [arrival])]
    if unkept is not None and set(found) == {"stored"} and all(arrival.readings for arrival in arrivals):
        unkept[source.id, "stored"] += max(len(arrivals) - device_log.KEPT, 0)
        arrivals = arrivals[-device_log.KEPT :]
    fates = iter(found)
    return [
        as_logged(now, source, message.topic, _text_of(message), new, [next(fates) for _ in new], remark)
        for _, message, new, remark in arrivals
    ]


def _text_of(message: Message) -> str:
    return message.payload[:TEXT_KEPT].decode(errors="replace")
