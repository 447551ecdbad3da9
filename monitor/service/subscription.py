"""The MQTT subscription, which one process holds for all that share a database."""

import logging
from collections.abc import Callable, Sequence
from time import monotonic, sleep

from sqlalchemy.exc import DBAPIError

from monitor.actions.gauges.mqtt_messages import wanted_of_broker
from monitor.actions.town import Town
from monitor.ingest.mqtt import Message, Subscriber, Wanted
from monitor.store.database import Busy
from monitor.store.operations import installation
from monitor.store.operations.leader_lock import LeaderLock, leader_is_working

_CATCH_UP_SECONDS = 10
log = logging.getLogger(__name__)


class Subscription:
    """All use one id at the broker, so whoever takes over gets what the last holder had not acknowledged."""

    def __init__(
        self, town: Town, store: Callable[[Sequence[Message]], None], on_pause: Callable[[], None], is_demo: bool
    ) -> None:
        self._town = town
        self._is_demo = is_demo
        self._seat = LeaderLock(town.database)
        self._subscriber = Subscriber(self._wanted, "", store, on_pause, self._hand_over)
        self._fault: Exception | None = None
        self._identify()
        self._has_been_copy = self._is_copy

    @property
    def is_wanted(self) -> bool:
        """A restored copy stays away, or it would cut the original off and take its readings."""
        return bool(self._town.rules.settings.mqtt_url) and not self._is_demo and not self._is_copy

    def start(self) -> None:
        self._subscriber.start()

    def stop(self) -> None:
        self._subscriber.stop()
        self._seat.leave()

    def trouble(self) -> str | None:
        if self._seat.is_ours:
            return self._subscriber.trouble
        try:
            if leader_is_working(self._town.database):
                return None
        except DBAPIError:
            return "the database cannot be reached"
        return self._subscriber.trouble if self._fault else "no process is subscribed"

    @property
    def cannot_store(self) -> bool:
        """Whether its trouble is the database's fault, and not the broker's."""
        return isinstance(self._fault, DBAPIError | Busy)

    def wait_for_backlog(self, until: float) -> None:
        if self._has_been_copy and not self._is_still_copy():
            self._has_been_copy = False
            until = monotonic() + _CATCH_UP_SECONDS
            while monotonic() < until and self._town.rules.settings.mqtt_url and self.trouble():
                sleep(0.05)
            if self._seat.is_ours:
                self._subscriber.caught_up.clear()
        self._subscriber.caught_up.wait(max(until - monotonic(), 0))
        while monotonic() < until and self.is_wanted and not (self._seat.is_ours or self._fault) and self.trouble():
            sleep(0.2)

    def _hand_over(self, fault: Exception) -> None:
        """While this process pauses, another that can reach the broker takes its place."""
        self._fault = fault
        self._seat.leave()

    def _is_still_copy(self) -> bool:
        with self._town.view() as session:
            return installation.is_copy(session.db)

    def _identify(self) -> None:
        with self._town.view() as session:
            self._subscriber.client_id = f"monitor-{installation.id_of(session.db)}"
            self._is_copy = installation.is_copy(session.db)

    def _wanted(self) -> Wanted | None:
        if self._is_copy:
            self._identify()
        if not self.is_wanted:
            self._seat.leave()
            return None
        was_ours = self._seat.is_ours
        is_working = not self._subscriber.trouble and self._subscriber.caught_up.is_set()
        if not self._seat.take(is_working):
            self._fault = None if not self.trouble() else self._fault
            return None
        if is_working:
            self._fault = None
        if not was_ours and not self._fault:
            log.info("MQTT: this process holds the subscription")
        return wanted_of_broker(self._town)
