"""APScheduler, with timers that go on at their pace when the machine's clock jumps."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from apscheduler.job import Job
from apscheduler.schedulers.background import BackgroundScheduler
from apscheduler.triggers.base import BaseTrigger


class _AfterEachRun(BaseTrigger):  # type: ignore[misc]
    """APScheduler's own interval would list every run that a jump ahead skips."""

    def __init__(self, interval: timedelta) -> None:
        self.interval = interval

    def get_next_fire_time(self, previous_fire_time: datetime | None, now: datetime) -> datetime:
        return now + self.interval


class Scheduler(BackgroundScheduler):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(timezone=UTC, job_defaults={"misfire_grace_time": None, "coalesce": True})
        self._timers: list[Job] = []

    def every(self, seconds: float, wake: Callable[[], None]) -> None:
        """`wake` must return at once."""
        self._timers.append(self.add_job(wake, _AfterEachRun(timedelta(seconds=seconds)), max_instances=10))

    def _process_jobs(self) -> float | None:
        """Returns how long to sleep. Left alone, it would sleep until a clock that went back had caught up."""
        now = datetime.now(UTC)
        for timer in self._timers if self.running else ():
            if timer.next_run_time > now + timer.trigger.interval:
                timer.modify(next_run_time=now)
        sleeps = [super()._process_jobs(), *(timer.trigger.interval.total_seconds() for timer in self._timers)]
        return min((seconds for seconds in sleeps if seconds is not None), default=None)
