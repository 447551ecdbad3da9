"""The MQTT subscription. A message is acknowledged only once it has been stored."""

import logging
import ssl
from collections.abc import Callable, Sequence
from threading import Event, Thread
from time import monotonic
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from paho.mqtt.enums import MQTTErrorCode
from paho.mqtt.reasoncodes import ReasonCode

from monitor.ingest.broker.client import BulkClient
from monitor.ingest.broker.client import Message as Message

TOPIC = "monitor/sources/+/readings"
_BATCH = 5000
"""Half of what config/mosquitto.conf lets the broker send ahead, so the next batch comes while this one is stored."""
_BATCH_BYTES = 8_000_000
_LONGEST_PAUSE = 10.0
_CHECK_SECONDS = 1.0
"""How soon a change to the sources or settings is followed."""
log = logging.getLogger(__name__)


class Wanted(NamedTuple):
    url: str
    ca_file: str | None
    topics: frozenset[str]
    dropped: frozenset[str]
    """Topics that were once wanted. The broker remembers them for us until it is told not to."""


class Subscriber:
    """One thread drains the socket, stores the batch, and then acknowledges it."""

    def __init__(
        self,
        wanted: Callable[[], Wanted | None],
        client_id: str,
        store: Callable[[Sequence[Message]], None],
        on_pause: Callable[[], None],
        on_lost: Callable[[Exception], None] = lambda _: None,
    ) -> None:
        """`on_pause` is called when messages stop coming, and `on_lost` when a connection fails or cannot be made."""
        self._wanted = wanted
        self.client_id = client_id
        self._store = store
        self._on_pause = on_pause
        self._on_lost = on_lost
        self._stopping = Event()
        self._thread = Thread(target=self._run, name="mqtt", daemon=True)
        self._asked: dict[int | None, str] = {}
        self._granted: dict[str, bool | None] = {}
        self.trouble: str | None = "not connected yet"
        self.caught_up = Event()
        """Set once all that the broker kept for us has been stored, or it has proved out of reach."""

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join()

    def _run(self) -> None:
        pause = 0.25
        while not self._stopping.is_set():
            try:
                wanted = self._wanted()
                if wanted:
                    self._session(wanted)
                    self.trouble = "not connected yet"
                    continue
                pause = _CHECK_SECONDS
            except Exception as error:  # Whatever was not acknowledged comes again in the next session.
                trouble = str(error).partition("\n")[0] or type(error).__name__
                if trouble != self.trouble:
                    log.warning("MQTT: %s; trying again", trouble)
                pause = min(pause * 2, _LONGEST_PAUSE) if self.trouble else 0.25
                self._on_lost(error)
                self.trouble = trouble
            self.caught_up.set()
            self._stopping.wait(pause)

    def _session(self, first: Wanted) -> None:
        """Until the connection is lost, or another broker is wanted."""
        client = self._connect(first)
        check_at = monotonic()
        is_flowing = False
        try:
            while not self._stopping.is_set():
                was_live = not self.trouble
                status = client.gather(0.05 if is_flowing else 0.2, _BATCH, _BATCH_BYTES)
                was_flowing = is_flowing
                is_flowing = bool(client.arrived)
                if is_flowing:
                    self._store(client.arrived)
                    client.acknowledge()
                elif was_flowing:
                    self._on_pause()
                elif was_live:
                    self.caught_up.set()
                if status != MQTTErrorCode.MQTT_ERR_SUCCESS:
                    raise ConnectionError("the connection to the broker was lost")
                if client.is_connected() and monotonic() >= check_at:
                    wanted = self._wanted()
                    if not wanted or wanted[:2] != first[:2]:
                        return
                    self._follow(client, wanted)
                    check_at = monotonic() + _CHECK_SECONDS
        finally:
            client.disconnect()

    def _connect(self, wanted: Wanted) -> BulkClient:
        self._asked = {}
        self._granted = {}
        client = _connected(wanted.url, wanted.ca_file, self.client_id)
        client.on_subscribe = lambda _client, _data, mid, reasons, _properties: self._answered(mid, reasons[0])
        return client

    def _follow(self, client: BulkClient, wanted: Wanted) -> None:
        for topic in self._granted.keys() - wanted.topics if self._granted else wanted.dropped:
            client.unsubscribe(topic)
            self._granted.pop(topic, None)
        for topic in sorted(wanted.topics - self._granted.keys()):
            self._granted[topic] = None
            self._asked[client.subscribe(topic, qos=1)[1]] = topic
        self._review()

    def _answered(self, mid: int, reason: ReasonCode) -> None:
        topic = self._asked.pop(mid, None)
        if topic in self._granted and topic:
            self._granted[topic] = not reason.is_failure
            log.info("MQTT: %s %s", "was refused" if reason.is_failure else "subscribed to", topic)
            self._review()

    def _review(self) -> None:
        """One refused topic is reported, and the others go on."""
        if None not in self._granted.values():
            refused = [topic for topic, granted in self._granted.items() if not granted]
            self.trouble = f"the broker refused the subscription to {', '.join(refused)}" if refused else None


def try_broker(url: str, ca_file: str | None) -> None:
    """With no id, since the service's own would cut the service off."""
    client = _connected(url, ca_file, "")
    give_up = monotonic() + _LONGEST_PAUSE
    try:
        while not client.is_connected():
            if client.gather(0.2, _BATCH, _BATCH_BYTES) or monotonic() > give_up:
                raise ConnectionError("it does not answer as an MQTT broker")
    finally:
        client.disconnect()


def _connected(url: str, ca_file: str | None, client_id: str) -> BulkClient:
    address = urlsplit(url)
    client = BulkClient(client_id)
    if address.username:
        client.username_pw_set(unquote(address.username), unquote(address.password or ""))
    secure = address.scheme == "mqtts"
    if secure:
        try:
            client.tls_set_context(ssl.create_default_context(cafile=ca_file))
        except OSError as error:
            raise ConnectionError(f"cannot use the mqtt_ca_file {ca_file}: {error.strerror}") from None
    client.on_connect = lambda _client, _data, _flags, reason, _properties: _check_welcome(reason)
    client.connect(address.hostname or "", address.port or (8883 if secure else 1883), keepalive=30)
    return client


def _check_welcome(reason: ReasonCode) -> None:
    if reason.is_failure:
        raise ConnectionError(f"the broker refused the connection: {reason}")
