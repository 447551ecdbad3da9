"""The MQTT subscription, which one process holds for all that share a database."""

import logging
from collections.abc import Callable, Sequence
from time import monotonic, sleep

from sqlalchemy.exc import DBAPIError

from monitor.actions.gauges.mqtt_messages import wanted_of_broker
from monitor.actions.town import Town
from monitor.ingest.mqtt import Message, Subscriber, Wanted
from monitor.store import meta
from monitor.store.operations.leader_lock import LeaderLock, leader_is_working

log = logging.getLogger(__name__)


class Subscription:
    """All use one id at the broker, so whoever takes over gets what the last holder had not acknowledged."""

    def __init__(
        self, town: Town, store: Callable[[Sequence[Message]], None], on_pause: Callable[[], None], is_demo: bool
    ) -> None:
        self._town = town
        self._is_demo = is_demo
        self._seat = LeaderLock(town.database)
        with town.view() as session:
            client_id = f"monitor-{meta.get(session.db, 'town')}"
        self._subscriber = Subscriber(self._wanted, client_id, store, on_pause)

    @property
    def is_wanted(self) -> bool:
        return bool(self._town.rules.settings.mqtt_url) and not self._is_demo

    def start(self) -> None:
        self._subscriber.start()

    def stop(self) -> None:
        self._subscriber.stop()
        self._seat.leave()

    def trouble(self) -> str | None:
        if self._seat.is_ours:
            return self._subscriber.trouble
        try:
            return None if leader_is_working(self._town.database) else "no process is subscribed"
        except DBAPIError:
            return "the database cannot be reached"

    def wait_for_backlog(self, until: float) -> None:
        self._subscriber.caught_up.wait(max(until - monotonic(), 0))
        while monotonic() < until and self.is_wanted and not self._seat.is_ours and self.trouble():
            sleep(0.2)

    def _wanted(self) -> Wanted | None:
        if not self.is_wanted:
            self._seat.leave()
            return None
        was_ours = self._seat.is_ours
        if not self._seat.take(is_working=not self._subscriber.trouble and self._subscriber.caught_up.is_set()):
            return None
        if not was_ours:
            log.info("MQTT: this process holds the subscription")
        return wanted_of_broker(self._town)
