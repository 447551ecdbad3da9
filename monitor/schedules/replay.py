"""Work, waivers and extensions, applied to one duty in the order that they happened."""

from collections.abc import Sequence
from datetime import datetime

from monitor.model.calendar import Calendar
from monitor.model.events.entries import Entry
from monitor.model.events.obligations import AboutDuties, Extension, Work
from monitor.model.obligations.obligation import Obligation
from monitor.model.times import FAR_AHEAD
from monitor.schedules.series import Series, Triggers
from monitor.schedules.terms import Terms

Happening = tuple[Entry, AboutDuties]


def replay_duty(
    under: str,
    duty: str,
    changes: Sequence[Terms],
    happenings: Sequence[Happening],
    triggers: Triggers,
    calendar: Calendar,
    now: datetime,
) -> list[Series]:
    """One series for each schedule that the duty has or had."""
    found: list[Series] = []
    for era, terms in enumerate(changes):
        _adopt(found, terms, changes[era - 1] if era else terms, under, duty, triggers, calendar)
        for entry, event in happenings:
            if _era_of(entry, event, changes, calendar) == era:
                for series in found:
                    series.advance(calendar.end(event.at))
                _apply(entry, event, found, calendar)
                for series in found:
                    series.after_event(isinstance(event, Work))
                    if series.kind == "sensor" and isinstance(event, Work) and not event.obligations:
                        _meet_the_days_others(entry, event, series, calendar)
        until = now
        if era + 1 < len(changes):
            following = changes[era + 1]
            until = min(now, max(following.recorded_at, _start(following, calendar)))
        for series in found:
            # A trigger is listed as soon as it is known, even if the gauge's clock runs a little ahead.
            series.advance(FAR_AHEAD if series.is_triggered and until == now else until)
    return found


def settle(obligation: Obligation, entry: Entry, event: AboutDuties, calendar: Calendar) -> bool:
    """Apply one event to the obligation that it is for. Returns whether it closed it."""
    at = calendar.start(event.at)
    if isinstance(event, Extension):
        obligation.due = event.until
        obligation.deadline = calendar.end(event.until)
        obligation.extended_by = entry.id
        obligation.notices_from = entry.recorded_at
        if obligation.closed_at and obligation.closed_at <= obligation.deadline:
            # More time, granted afterwards, makes late work timely and gives a missed period another chance.
            if obligation.outcome == "late":
                obligation.outcome = "done"
            elif obligation.outcome == "missed":
                obligation.outcome = obligation.closed_by = obligation.closed_at = None
        return False
    if obligation.outcome not in (None, "missed"):
        return False
    if isinstance(event, Work):
        obligation.close("done" if at <= obligation.deadline else "late", entry.id, at)
    else:
        obligation.close("waived", entry.id, at)
    return True


def _apply(entry: Entry, event: AboutDuties, found: Sequence[Series], calendar: Calendar) -> None:
    if isinstance(event, Work):
        for series in found:
            if any(map(series.made, event.obligations)):
                met = [series.owed[name] for name in event.obligations if name in series.owed]
            else:
                met = series.pick(event.at, for_work=True)
            closed = [settle(obligation, entry, event, calendar) for obligation in met]
            series.after_work(entry.id, event.at, any(closed))
        return
    if event.obligations:
        chosen = [series.owed[name] for series in found for name in event.obligations if name in series.owed]
    else:
        candidates = [obligation for series in found for obligation in series.pick(event.at, for_work=False)]
        chosen = sorted(candidates, key=lambda obligation: obligation.arises)[-1:]
    for obligation in chosen:
        settle(obligation, entry, event, calendar)


def _meet_the_days_others(entry: Entry, work: Work, series: Series, calendar: Calendar) -> None:
    """Work dated by day alone closes from 00:00, which may free a sensor to trigger that day. It meets that too."""
    while True:
        count = len(series.owed)
        series.advance(calendar.end(work.at))
        if len(series.owed) == count:
            return
        _apply(entry, work, [series], calendar)
        series.after_event(is_work=True)


def _adopt(
    found: list[Series], terms: Terms, before: Terms, under: str, duty: str, triggers: Triggers, calendar: Calendar
) -> None:
    """An unchanged schedule keeps its series wherever it now is in the list; a changed one takes over a spare."""
    spare = list(found)
    changed = []
    for schedule in terms.schedules:
        same = next((series for series in spare if series.schedule == schedule), None)
        if same:
            spare.remove(same)
            same.adopt(schedule, terms, before)
        else:
            changed.append(schedule)
    for schedule in changed:
        series = next((series for series in spare if series.kind == schedule.kind), None)
        if series:
            spare.remove(series)
        else:
            series = Series(under, duty, len(found) + 1, schedule.kind, calendar, triggers)
            found.append(series)
        series.adopt(schedule, terms, before)
    for series in spare:
        series.adopt(None, terms, before)


def _era_of(entry: Entry, event: AboutDuties, changes: Sequence[Terms], calendar: Calendar) -> int:
    """An event is judged by the terms of its own day, and never by terms that were loaded after it."""
    for era in range(len(changes) - 1, 0, -1):
        terms = changes[era]
        in_force = event.obligations or calendar.day(event.at) >= terms.applies_from
        if in_force and entry.recorded_at >= terms.recorded_at:
            return era
    return 0


def _start(terms: Terms, calendar: Calendar) -> datetime:
    return calendar.start(max(terms.applies_from, calendar.day(terms.recorded_at)))
