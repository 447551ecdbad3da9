"""Reads the public stations that are due, from where each left off."""

from collections.abc import Callable
from datetime import datetime, timedelta
from time import sleep

from monitor.actions.gauges.intake import Tally, store_readings
from monitor.actions.gauges.message_log import MessageLog
from monitor.actions.town import Town
from monitor.ingest.public_stations import AskedToWait, fetch, request_for
from monitor.model.calendar import DAY
from monitor.model.errors import BadInput
from monitor.model.gauges.devices import Device
from monitor.model.gauges.messages import LoggedMessage, NotStored, fate_of_all
from monitor.model.gauges.sources import Source
from monitor.store import locks
from monitor.store.gauges import polls, readings
from monitor.store.records import records
from monitor.store.session import Session

FIRST_REACH = 7 * DAY
OVERLAP = DAY
LONGEST_OVERLAP = 30 * DAY
"""Values come late and are revised, so each request goes back a day, or to the last reading if that is older."""
AT_A_TIME = 60 * DAY
LEAST_INTERVAL = timedelta(minutes=5)
LONGEST_WAIT = DAY
"""However long a service asks for."""
PAUSE_SECONDS = 1.1  # The Mesonet allows one request a second.
_POLLS = "polls"


def poll_stations(town: Town, stopping: Callable[[], bool] = lambda: False) -> None:
    is_first = True
    while not stopping() and _due(town):
        if not is_first:
            sleep(PAUSE_SECONDS)
        is_first = False
        with town.change(about=locks.nothing) as session:
            locks.job(session.db, _POLLS)  # The claim keeps a second process from asking too.
            due = _next_due(session)
            if not due:
                return
            source, through = due
            polls.plan(session.db, source.id, through, session.now + _interval(session, source))
            last = readings.last_stored(session.db, source.id) or through
        start = max(min(through - OVERLAP, last), through - LONGEST_OVERLAP)
        _poll(town, source, start, min(start + AT_A_TIME, session.now), session.now)


def _due(town: Town) -> bool:
    with town.view() as session:
        return bool(_next_due(session))


def _next_due(session: Session) -> tuple[Source, datetime] | None:
    db, _, now = session
    planned = polls.every(db)
    for source_id, source in records.every(db, Source).items():
        plan = planned.get(source_id)
        if not source.station or source.retired:
            continue
        # The later tests are for a clock that has been put back.
        if not plan or not plan.through <= now < plan.next_at <= now + max(_interval(session, source), LONGEST_WAIT):
            return source, min(plan.through, now) if plan else now - FIRST_REACH + OVERLAP
    return None


def _interval(session: Session, source: Source) -> timedelta:
    every = source.poll_every or session.rules.devices.of(source).poll_every
    return max(every.length, LEAST_INTERVAL) if every else LEAST_INTERVAL


def _hold(session: Session, service: Device, until: datetime) -> None:
    """A service's limit is on us, and so on all of its stations."""
    db, rules, now = session
    planned = polls.every(db)
    for source in records.every(db, Source).values():
        plan = planned.get(source.id)
        if source.station and rules.devices.of(source).by == service.by:
            through = min(plan.through, now) if plan else now - FIRST_REACH + OVERLAP
            polls.plan(db, source.id, through, max(plan.next_at, until) if plan else until)


def _poll(town: Town, source: Source, start: datetime, end: datetime, began: datetime) -> None:
    device = town.rules.devices.of(source)
    log = MessageLog()
    address = request_for(source, device, start, end)
    try:
        new = fetch(address, source, device, town.rules.calendar, began, town.rules.settings.usgs_key)
        failure = None
    except BadInput as error:
        new = []
        failure = NotStored.from_error(error)
    with town.change(about=locks.sources([source.id])) as session:
        locks.job(session.db, _POLLS)
        if failure:
            fate = failure.fate
            detail = str(failure)
            if isinstance(failure, AskedToWait):
                until = session.now + min(max(failure.wait or _interval(session, source), LEAST_INTERVAL), LONGEST_WAIT)
                _hold(session, device, until)
                detail += f". Nothing is asked of it before {session.rules.calendar.words(until)}"
        else:
            fates = store_readings(session, source, new, device.name, from_device=True)
            fate = fate_of_all(fates)
            detail = str(Tally.of(fates)) if fates else "the service has nothing for this station and time"
            next_at = began + _interval(session, source) if end == began else began
            polls.plan(session.db, source.id, end, next_at)
        log.note([LoggedMessage(source.id, fate, session.now, "Poll", address, detail)])
        log.write(session.db)
