"""paho's client, made to read and acknowledge many messages at a time."""

from collections.abc import Iterable
from typing import NamedTuple

from paho.mqtt.client import PUBACK, PUBLISH, Client
from paho.mqtt.enums import CallbackAPIVersion, MQTTErrorCode, MQTTProtocolVersion

_AT_A_TIME = 1 << 16
_RETAINED = 0b001
_QOS = 0b110


class Message(NamedTuple):
    topic: str
    payload: bytes
    retained: bool


class BulkClient(Client):
    """paho makes four system calls for each message, which costs more than storing it.

    So messages are taken from the stream here, and paho gets the other packets. None has QoS 2, as none is asked for.
    """

    def __init__(self, client_id: str) -> None:
        """The broker keeps messages for a fixed id while we are away."""
        protocol = MQTTProtocolVersion.MQTTv311
        super().__init__(CallbackAPIVersion.VERSION2, client_id, clean_session=not client_id, protocol=protocol)
        self.arrived: list[Message] = []
        self._ids: list[bytes] = []
        self._received = 0
        self._unread = b""
        self._for_paho = b""

    def gather(self, seconds: float, most: int, most_bytes: int) -> MQTTErrorCode:
        """Waits so long for the first, and then adds to `arrived` what is there already, up to about these limits."""
        self._received = 0
        status = self.loop(seconds)
        seen = 0
        while not status and (self._for_paho or (seen < self._received < most_bytes and len(self.arrived) < most)):
            seen = self._received
            status = self.loop_read()
        return status

    def acknowledge(self) -> None:
        """All that have arrived, which are then forgotten."""
        if self._ids:
            self._packet_queue(PUBACK, _acknowledgements(self._ids), 0, 1)
        self._ids = []
        self.arrived = []

    def _sock_recv(self, bufsize: int) -> bytes:
        if not self._for_paho:
            received = super()._sock_recv(_AT_A_TIME)
            if not received:
                return b""
            self._received += len(received)
            self._unread = self._take_packets(self._unread + received)
        if not self._for_paho:
            raise BlockingIOError
        wanted = self._for_paho[:bufsize]
        self._for_paho = self._for_paho[bufsize:]
        return wanted

    def _take_packets(self, data: bytes) -> bytes:
        """Returns the start of one that is not whole yet."""
        start = 0
        while start + 1 < len(data):
            kind = data[start]
            length = data[start + 1]
            body = start + 2
            if length > 127:
                body, length = _long_length(data, start + 1)
            end = body + length
            if end > len(data):
                break
            if kind & 0xF0 == PUBLISH:
                topic_end = body + 2 + (data[body] << 8) + data[body + 1]
                payload = topic_end + 2 if kind & _QOS else topic_end
                if kind & _QOS:
                    self._ids.append(data[topic_end:payload])
                topic = data[body + 2 : topic_end].decode(errors="replace")
                self.arrived.append(Message(topic, data[payload:end], bool(kind & _RETAINED)))
            else:
                self._for_paho += data[start:end]
            start = end
        return data[start:]


def _long_length(data: bytes, start: int) -> tuple[int, int]:
    """Where a packet's body starts, and its length, which takes up to four bytes. If they are cut off, past the end."""
    length = 0
    for place, byte in enumerate(data[start : start + 4]):
        length += (byte & 127) << 7 * place
        if byte < 128:
            return start + place + 1, length
    if len(data) >= start + 4:
        raise ConnectionError("it does not answer as an MQTT broker")
    return len(data), 1


def _acknowledgements(ids: Iterable[bytes]) -> bytes:
    header = bytes([PUBACK, 2])
    return header + header.join(ids)
