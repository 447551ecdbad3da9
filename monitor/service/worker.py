"""The background half of the service. Its timers hold no truth: they only wake the jobs."""

import logging
import shutil
from collections.abc import Callable, Sequence
from datetime import datetime
from math import inf
from threading import Event
from time import monotonic

from apscheduler.executors.pool import ThreadPoolExecutor
from sqlalchemy.exc import DBAPIError

from monitor.actions.gauges.forecasts.looking_ahead import fetch_and_look_ahead, look_ahead
from monitor.actions.gauges.forecasts.warnings import warn_of_storms
from monitor.actions.gauges.http_messages import write_unwritten
from monitor.actions.gauges.mqtt_messages import BURST, receive_messages
from monitor.actions.gauges.polls import poll_stations
from monitor.actions.gauges.radar.fetching import fetch_radar
from monitor.actions.mail.bounces import read_bounces
from monitor.actions.mail.deliver import has_mail_ready, tick
from monitor.actions.obligations.reconcile import reconcile
from monitor.actions.obligations.sweep import Sweep
from monitor.actions.operations.backups.nightly import run_what_is_due
from monitor.actions.operations.clock_rollback import ClockBehind
from monitor.actions.operations.heartbeat import beat, note_ran
from monitor.actions.operations.rebuild import rebuild_if_upgraded
from monitor.actions.operations.secret_expiry import warn_of_expiry
from monitor.actions.records.exhibits.reading import read_waiting
from monitor.actions.records.pulls import pull_if_due
from monitor.actions.town import Town, adopt_rules
from monitor.ingest.mqtt import Message
from monitor.model.times import LONG_AGO
from monitor.notify.channels import Channels
from monitor.notify.transport import Transport
from monitor.service.scheduler import Scheduler
from monitor.service.subscription import Subscription
from monitor.store import meta
from monitor.store.database import Busy
from monitor.store.obligations import reconcile_queue
from monitor.store.operations.write_faults import WriteFaults

WAKE_SECONDS = 2
"""How soon a retry, or a change to the settings, is noticed."""
LOOK_SECONDS = 0.25
"""How soon a deadline or another process's work is noticed. A look is one read of an index."""
CATCH_UP_SECONDS = 10
STALLED_SECONDS = 120
HEARTBEAT_SECONDS = 60
BOUNCE_SECONDS = 60
PULL_SECONDS = 60
RADAR_SECONDS = 5
FORECAST_SECONDS = 30
REBUILD_SECONDS = 30
BACKUP_SECONDS = 600
LEAST_FREE_BYTES = 1_000_000
log = logging.getLogger(__name__)


class _Lane:
    """Runs a job on a thread of its own. Any number of wakes during a run lead to one more run."""

    def __init__(self, scheduler: Scheduler, name: str, job: Callable[[], None]) -> None:
        self._scheduler = scheduler
        self._name = name
        self._job = job
        self._asked = Event()
        self.idle = Event()
        self.idle.set()
        self.failure: str | None = None
        self.succeeded_at: float | None = None
        self._rests_until = 0.0
        self._executor = ThreadPoolExecutor(1)
        scheduler.add_executor(self._executor, name)

    def wake(self) -> None:
        if not self._asked.is_set():
            self._asked.set()
            # Dated now, it would be left waiting if the clock went back just then.
            self._scheduler.add_job(self._run, "date", run_date=LONG_AGO, executor=self._name)

    @property
    def is_rested(self) -> bool:
        """Whether it has been idle for as long as its last run took, up to the timer's period."""
        return monotonic() >= self._rests_until

    def finish(self) -> None:
        self._executor.shutdown(wait=True)

    def _run(self) -> None:
        self._asked.clear()
        self.idle.clear()
        began = monotonic()
        self._rests_until = inf
        try:
            self._job()
            self.failure = None
            self.succeeded_at = monotonic()
        except Exception as error:
            failure = str(error).partition("\n")[0]
            if failure != self.failure:  # It is tried again every few seconds, so say it once.
                log.error(
                    "%s failed: %s",
                    self._name,
                    failure,
                    exc_info=not isinstance(error, DBAPIError | ClockBehind | Busy),
                )
            self.failure = failure
        finally:
            self._rests_until = monotonic() + min(monotonic() - began, WAKE_SECONDS)
            self.idle.set()


class Worker:
    def __init__(self, town: Town, transport: Callable[[], Transport | None], is_demo: bool = False) -> None:
        """The demo reaches no broker, station, radar, forecast, channel or GIS, whatever is typed into its settings."""
        self._town = town
        self._transport = transport
        self._is_demo = is_demo
        self.last_ran: datetime | None = None
        self._wrong_clock: str | None = None
        self._stopping = Event()
        self._polled = Event()
        self._started_at = monotonic()
        self._scheduler = Scheduler()
        # A lane each, so that a slow mail server, channel or station holds up nothing else.
        self._reconciling = _Lane(self._scheduler, "Reconcile", self._reconcile)
        self._mailing = _Lane(self._scheduler, "Delivery", lambda: self._deliver(self._transport()))
        self._alerting = _Lane(self._scheduler, "Channels", lambda: self._deliver(self._channels()))
        self._polling = _Lane(self._scheduler, "Polling", self._poll)
        self._beating = _Lane(self._scheduler, "Heartbeat", self._beat)
        self._next_beat = monotonic()
        self._backing_up = _Lane(self._scheduler, "Backup", lambda: run_what_is_due(town, self._stopping.is_set))
        self._reading = _Lane(self._scheduler, "Bounces", self._read_bounces)
        self._pulling = _Lane(self._scheduler, "ArcGIS pull", lambda: pull_if_due(town, self._stopping.is_set))
        self._fetching_radar = _Lane(self._scheduler, "Radar", self._fetch_radar)
        self._scanning = _Lane(self._scheduler, "Scans", lambda: read_waiting(town, self._stopping.is_set))
        self._forecasting = _Lane(self._scheduler, "Forecast", self._follow_forecasts)
        self._rebuilding = _Lane(self._scheduler, "Rebuild", lambda: rebuild_if_upgraded(town, self._stopping.is_set))
        self._looking = _Lane(self._scheduler, "Look for work", self._look)
        self._sliced_at = -inf
        self._burst_until = -inf
        self._write_faults = WriteFaults(town.database)
        self._subscription = Subscription(town, self._receive, self.wake, is_demo)

    def start(self) -> None:
        if not self._transport():
            log.warning("No smtp_url is set, and no other mail_way, so mail waits in the outbox")
        self._scheduler.start()
        self._scheduler.every(WAKE_SECONDS, self._on_timer)
        self._scheduler.every(LOOK_SECONDS, self._looking.wake)
        if not self._is_demo:
            self._scheduler.every(BACKUP_SECONDS, self._backing_up.wake)
            self._scheduler.every(BOUNCE_SECONDS, self._reading.wake)
            self._reading.wake()
            self._scheduler.every(PULL_SECONDS, self._pulling.wake)
            self._pulling.wake()
            self._scheduler.every(RADAR_SECONDS, self._fetching_radar.wake)
            self._fetching_radar.wake()
        self._scheduler.every(FORECAST_SECONDS, self._forecasting.wake)
        self._forecasting.wake()
        self._scheduler.every(REBUILD_SECONDS, self._rebuilding.wake)
        self._rebuilding.wake()
        self._subscription.start()
        self._on_timer()

    def stop(self) -> None:
        """Finishes the batch of readings, the slice and the mail in hand, and starts no other."""
        self._stopping.set()
        self._subscription.stop()
        # The scheduler holds its lock while it waits for jobs, and a job may be about to add another.
        self._scheduler.shutdown(wait=False)
        for lane in (self._reconciling, self._mailing, self._alerting, self._polling, self._beating, self._backing_up):
            lane.finish()
        self._looking.finish()
        self._rebuilding.finish()
        self._reading.finish()
        self._scanning.finish()
        self._pulling.finish()
        self._forecasting.finish()
        self._fetching_radar.finish()

    def wake(self) -> None:
        if not self._stopping.is_set():
            self._reconciling.wake()

    def troubles(self) -> dict[str, str | None]:
        found = {"database": self._database_trouble(), "scheduler": None}
        last = max(self._reconciling.succeeded_at or -inf, self._sliced_at)
        if not self._scheduler.running or monotonic() - last > STALLED_SECONDS:
            found["scheduler"] = f"it has not run in the last {STALLED_SECONDS} seconds"
        if self._wrong_clock:
            found["scheduler"] = self._wrong_clock
        if self._subscription.is_wanted and not found["database"]:  # Without that, nothing can be said of the broker.
            trouble = self._subscription.trouble()
            if trouble and self._subscription.cannot_store:
                found["database"] = "it did not take the last readings, which wait with the broker"
            else:
                found["mqtt"] = trouble
        return found

    def _database_trouble(self) -> str | None:
        try:
            with self._town.view() as session:
                meta.get(session.db, "town")
            if shutil.disk_usage(self._town.home).free < LEAST_FREE_BYTES:
                return "the disk that holds the home is full"
        except DBAPIError:
            return self._write_faults.last or "it cannot be reached"
        except OSError:
            return "the home's folder cannot be reached"
        return self._write_faults.last

    def _look(self) -> None:
        if not self._reconciling.is_rested or self._reconciling.failure or monotonic() < self._burst_until:
            return
        with self._town.view() as session:
            due = reconcile_queue.next_time(session.db)
        if due and due <= session.now:
            self.wake()

    def _on_timer(self) -> None:
        if not self._stopping.is_set():
            self._polling.wake()
            self._scanning.wake()
        if self._reconciling.is_rested:  # Long runs back to back would leave a burst one batch between each.
            self.wake()

    def _reconcile(self) -> None:
        # After downtime every gauge looks silent, until what was kept for us has come in.
        until = self._started_at + CATCH_UP_SECONDS
        self._subscription.wait_for_backlog(until)
        self._polled.wait(max(until - monotonic(), 0))
        try:
            adopt_rules(self._town)  # The settings file may have been edited, or the clock set.
        except ClockBehind as error:
            self._wrong_clock = str(error)
            raise
        self._wrong_clock = None
        if self._write_faults.last:
            note_ran(self._town)  # Any write would do, to learn whether the disk has been cleared.
            self._write_faults.last = None
        reconcile(self._town, self._stopping.is_set, self._after_slice)
        self._pass_on()
        write_unwritten(self._town)

    def _after_slice(self, _: Sweep) -> None:
        """A long reconcile is alive, and its first mail leaves while the rest is stored."""
        self._sliced_at = monotonic()
        self._pass_on()

    def _pass_on(self) -> None:
        warn_of_storms(self._town)
        self.last_ran = self._town.clock()
        if monotonic() >= self._next_beat and not self._stopping.is_set() and not self._is_demo:
            self._next_beat = monotonic() + HEARTBEAT_SECONDS
            self._beating.wake()
        for lane, transport in ((self._mailing, self._transport()), (self._alerting, self._channels())):
            if transport and not self._stopping.is_set():
                lane.wake()

    def _channels(self) -> Transport | None:
        urls = self._town.rules.settings.channels
        return Channels(urls) if urls and not self._is_demo else None

    def _deliver(self, transport: Transport | None) -> None:
        if transport and not self._stopping.is_set() and has_mail_ready(self._town, transport):
            tick(self._town, transport, self._stopping.is_set)

    def _read_bounces(self) -> None:
        if read_bounces(self._town, self._stopping.is_set):
            self.wake()

    def _beat(self) -> None:
        """Only reconcile wakes it, so the scheduler is known to be live."""
        beat(self._town, is_well=not (self._subscription.is_wanted and self._subscription.trouble()))
        warn_of_expiry(self._town)

    def _poll(self) -> None:
        try:
            poll_stations(self._town, lambda: self._is_demo or self._stopping.is_set())
        finally:
            self._polled.set()

    def _fetch_radar(self) -> None:
        if fetch_radar(self._town, self._stopping.is_set):
            self.wake()

    def _follow_forecasts(self) -> None:
        if self._is_demo:
            look_ahead(self._town)
        else:
            fetch_and_look_ahead(self._town, self._stopping.is_set)

    def _receive(self, messages: Sequence[Message]) -> None:
        receive_messages(self._town, messages)
        if len(messages) < BURST:  # Otherwise a pause or the timer does, since one reconcile serves many batches.
            self.wake()
        else:
            self._burst_until = monotonic() + WAKE_SECONDS
            if self.last_ran:  # Each batch marks the gauges again, so reconcile would never end.
                self._reconciling.idle.wait(WAKE_SECONDS)
