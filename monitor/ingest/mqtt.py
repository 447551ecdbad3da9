"""The MQTT subscription. A message is acknowledged only once it has been stored."""

import logging
import ssl
from collections.abc import Callable, Sequence
from threading import Event, Thread
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion, MQTTErrorCode, MQTTProtocolVersion
from paho.mqtt.reasoncodes import ReasonCode

TOPIC = "monitor/sources/+/readings"
_BATCH = 500
_LONGEST_PAUSE = 10.0
log = logging.getLogger(__name__)


class Message(NamedTuple):
    topic: str
    payload: bytes
    retained: bool

    @property
    def source(self) -> str:
        return "".join(self.topic.split("/")[2:3])


class Subscriber:
    """One thread drains the socket, stores the batch, and then acknowledges it."""

    def __init__(self, url: str, client_id: str, store: Callable[[Sequence[Message]], None]) -> None:
        self._address, self._client_id, self._store = urlsplit(url), client_id, store
        self._stopping = Event()
        self._thread = Thread(target=self._run, name="mqtt", daemon=True)
        self.trouble: str | None = "not connected yet"

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join()

    def _run(self) -> None:
        pause = 0.25
        while not self._stopping.is_set():
            try:
                self._session()
            except Exception as error:  # Whatever was not acknowledged comes again in the next session.
                trouble = str(error).partition("\n")[0] or type(error).__name__
                if trouble != self.trouble:
                    log.warning("MQTT: %s; trying again", trouble)
                pause = min(pause * 2, _LONGEST_PAUSE) if self.trouble else 0.25
                self.trouble = trouble
                self._stopping.wait(pause)

    def _session(self) -> None:
        arrived: list[MQTTMessage] = []
        client, secure = self._client(), self._address.scheme == "mqtts"
        # An exception in a callback would end paho's loop unseen, so this one only collects.
        client.on_message = lambda _client, _data, message: arrived.append(message)
        if secure:
            client.tls_set_context(ssl.create_default_context())
        client.connect(self._address.hostname or "", self._address.port or (8883 if secure else 1883), keepalive=30)
        try:
            while not self._stopping.is_set():
                status, seen = client.loop(timeout=0.2), 0
                while not status and seen < len(arrived) < _BATCH:
                    seen = len(arrived)
                    status = client.loop(timeout=0)
                if arrived:
                    self._store([Message(m.topic, bytes(m.payload), bool(m.retain)) for m in arrived])
                    for message in arrived:
                        client.ack(message.mid, message.qos)
                    arrived.clear()
                if status != MQTTErrorCode.MQTT_ERR_SUCCESS:
                    raise ConnectionError("the connection to the broker was lost")
        finally:
            client.disconnect()

    def _client(self) -> Client:
        # The broker keeps messages for a fixed id while we are away.
        client = Client(
            CallbackAPIVersion.VERSION2,
            self._client_id,
            clean_session=False,
            protocol=MQTTProtocolVersion.MQTTv311,
            manual_ack=True,
        )
        if self._address.username:
            client.username_pw_set(unquote(self._address.username), unquote(self._address.password or ""))
        client.on_connect = lambda _client, _data, _flags, reason, _properties: self._connected(client, reason)
        client.on_subscribe = lambda _client, _data, _mid, reasons, _properties: self._subscribed(reasons[0])
        return client

    def _connected(self, client: Client, reason: ReasonCode) -> None:
        if reason.is_failure:
            raise ConnectionError(f"the broker refused the connection: {reason}")
        client.subscribe(TOPIC, qos=1)

    def _subscribed(self, reason: ReasonCode) -> None:
        if reason.is_failure:
            raise ConnectionError(f"the broker refused the subscription to {TOPIC}")
        log.info("MQTT: subscribed to %s", TOPIC)
        self.trouble = None
