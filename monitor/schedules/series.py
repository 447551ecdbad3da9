"""The obligations of one schedule of one duty, replayed through time."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import date, datetime
from typing import NamedTuple, assert_never

from monitor.model.calendar import DAY, INSTANT, Calendar
from monitor.model.events.entries import Entry
from monitor.model.gauges.forecasts import ForecastRule, Foreseen
from monitor.model.gauges.rain import RainRule, Trigger
from monitor.model.obligations.obligation import Kind
from monitor.model.obligations.schedule import Schedule
from monitor.model.obligations.timing import (
    AfterRain,
    AfterWork,
    AsNeeded,
    BeforeStorm,
    ByDate,
    Every,
    InSeasons,
    InSteps,
    PastLimit,
    Unread,
)
from monitor.model.times import FAR_AHEAD, LONG_AGO, When
from monitor.schedules import matching
from monitor.schedules.conditions.moving import move
from monitor.schedules.conditions.stints import Stint, first_day, interval_of, straddling
from monitor.schedules.draft import Draft, id_pattern, maker
from monitor.schedules.forecasts.outlook import forecast_words
from monitor.schedules.periods import periods
from monitor.schedules.rain.owed import after_rain
from monitor.schedules.rain.snowmelt import Melt
from monitor.schedules.sensors import Levels, first_trigger
from monitor.schedules.terms import Terms


class Visit(NamedTuple):
    at: When
    task: str


class Triggers(NamedTuple):
    storms: Mapping[RainRule, Sequence[Trigger]]
    levels: Levels
    visits: Mapping[str, Sequence[Visit]] = {}
    """The work on each duty that another follows, in order."""
    forecasts: Callable[[ForecastRule], Sequence[Foreseen]] | None = None
    melts: Sequence[Melt] = ()


class Series:
    def __init__(self, under: str, duty: str, number: int, kind: Kind, calendar: Calendar, triggers: Triggers):
        self.under = under
        self.duty = duty
        self.kind = kind
        self.is_triggered = kind != "calendar"
        self.calendar = calendar
        self.triggers = triggers
        self.number = number
        self.id_pattern = id_pattern(under, duty, number)
        self.new = maker(under, duty, number, kind, calendar)
        self.schedule: Schedule | None = None
        self._counts_from_completion = False
        self.terms = Terms()
        self.terms_before = Terms()
        self.owed: dict[str, Draft] = {}
        self.upcoming: Draft | None = None
        self.last_work = date.min
        self._coming: Iterator[Draft] = iter(())
        self._reissued: dict[str, Draft] = {}
        self._answered: list[tuple[datetime, datetime]] = []
        self._known_from = FAR_AHEAD
        self._called_off: dict[str, datetime] = {}
        self._stint = Stint()
        self._later: list[Stint] = []
        self._straddling: datetime | None = None
        """A trigger that belongs to this stint, though it came after it."""
        self._anchor = date.min
        self._carried: Draft | None = None
        """The period that this stint took over from the one before."""
        self._shadowed: Draft | None = None
        """A longer period that is not issued, because one that fell due under the old terms has its id."""

    def adopt(self, schedule: Schedule | None, terms: Terms, terms_before: Terms) -> None:
        """Change to new terms. What is closed stays, and so does what fell due before they apply."""
        self.schedule = schedule
        self._counts_from_completion = False
        self.terms = terms
        self.terms_before = terms_before
        self._known_from = min(self._known_from, terms.recorded_at)
        self._reissued = {}
        self._answered = []
        self._shadowed = None
        for obligation in list(self.owed.values()):
            day = self._day_of(obligation)
            if not obligation.outcome and (day >= terms.applies_from or not terms.tracks(day)):
                self._reissued[obligation.id] = self.owed.pop(obligation.id)
            elif obligation.closed_at and obligation.outcome != "withdrawn" and day >= terms.applies_from:
                until = min(obligation.closed_at, self.calendar.end(obligation.first_due))
                self._answered.append((obligation.arises, max(until, obligation.arises)))
        self._later = list(terms.stints_of(schedule))
        self._enter(self._later.pop(0))

    def advance(self, until: datetime) -> None:
        while self._later and self._stint.until <= until:
            self._issue_until(FAR_AHEAD)
            self._enter(self._later.pop(0))
        self._issue_until(until)
        longer = self._shadowed
        # Work on the old period is work within the longer one, but a waived month must not answer for a year.
        if longer and self.owed[longer.id].outcome == "waived" and self.last_work < self.calendar.day(longer.opens):
            self._shadowed = None
            key = f"{longer.opens}.{longer.first_due}"
            self._issue(self.new(key, longer.opens, longer.due, longer.arises, longer.basis))

    def turns(self, until: datetime) -> list[datetime]:
        """When each stint that is still to come begins, up to that time."""
        return [stint.since for stint in self._later if stint.since <= until]

    def openings(self) -> list[datetime]:
        """When the passing of time alone will change it."""
        times = (self.upcoming.arises if self.upcoming else FAR_AHEAD, self._stint.until)
        return [at for at in times if at != FAR_AHEAD]

    def _enter(self, stint: Stint) -> None:
        """What is open passes to this stint, or is withdrawn. What is overdue stays owed."""
        calendar = self.calendar
        at = stint.since
        self._carried = None
        for period in () if self.is_triggered or at == LONG_AGO else self.owed.values():
            if period.arises < at <= period.deadline and period.id not in self._called_off:
                if not stint.carries_on:
                    self._called_off[period.id] = at
                elif period.outcome != "withdrawn" and at <= calendar.end(period.first_due):
                    self._carried = period
        day = first_day(stint, self.terms.anchor, calendar)
        self._anchor = max(self._anchor, day - DAY) if stint.carries_on else day
        self._stint = stint
        following = self._later[0] if self._later else Stint()
        self._straddling = straddling(self._storms_of(stint), self._storms_of(following), stint.until)
        if stint.schedule:
            timing = stint.schedule.timing
            self._counts_from_completion = isinstance(timing, Every) and timing.from_completion
        carried = self._carried
        interval = interval_of(stint.schedule)
        if carried and not carried.outcome and interval and stint.schedule:
            move(carried, calendar.day(carried.opens) - DAY, interval, at, calendar)
            carried.basis = f"{stint.schedule.timing.words}, as changed on {calendar.words(day)}"
        self._restart()

    def _storms_of(self, stint: Stint) -> Sequence[Trigger]:
        rule = self.terms.rain_rule(stint.schedule) if stint.schedule and self._later else None
        return self.triggers.storms[rule] if rule else ()

    def _issue_until(self, until: datetime) -> None:
        while self.upcoming and self.upcoming.arises <= until:
            self._issue(self.upcoming)
            self.upcoming = next(self._coming, None)

    def call_off(self, until: datetime) -> None:
        """Withdraw what was open when its storm left the forecast, or its state ended. Work before then stays done."""
        for obligation in self.unclosed() if self._called_off else ():
            at = self._called_off.get(obligation.id, FAR_AHEAD)
            # A visit on the day that a state ends still counts for its last period.
            if at < until and (self.is_triggered or self.calendar.day(at) < self.calendar.day(until)):
                obligation.close("withdrawn", None, at)

    def unclosed(self) -> list[Draft]:
        return [obligation for obligation in self.owed.values() if not obligation.outcome]

    def next_unopened(self) -> Draft | None:
        """Its next period, unless one is open that runs right up to it."""
        period = self.upcoming
        if not period or self.is_triggered or self._day_of(period) > self.terms.closes:
            return None
        return None if any(one.deadline + INSTANT >= period.arises for one in self.unclosed()) else period

    def made(self, obligation_id: str) -> bool:
        """Whether this is the id of one of its obligations, even one that no longer exists."""
        prefix, suffix = self.id_pattern
        key = obligation_id.removeprefix(f"{prefix}:")
        return key != obligation_id and "".join(key.partition("~")[1:]) == suffix

    def binds(self, obligation_id: str, work: Entry) -> bool:
        """Whether work that names it meets no other. A change that was back-dated before it may free it."""
        named = self.owed.get(obligation_id)
        is_gone = not named or (named.outcome == "withdrawn" and not named.closed_by)
        day = self.calendar.day(work.event.at)
        is_overtaken = any(one.day <= day and one.recorded_at >= work.recorded_at for one in self.terms.shifts)
        return self.made(obligation_id) and not (is_gone and is_overtaken and not self.is_triggered)

    def pick(self, at: When, for_work: bool) -> list[Draft]:
        """What work at this time would meet."""
        if self.kind == "follow_up":
            return matching.earliest(self.unclosed(), at, self.calendar)
        if self.is_triggered:
            return matching.triggered(self.unclosed(), at, self.calendar, from_trigger=not for_work)
        if self._counts_from_completion:
            return matching.completion_period(self.unclosed(), at, self.calendar)
        return matching.calendar_period(self.unclosed(), list(self.owed.values()), at, self.calendar)

    def after_work(self, event: str, at: When, met_any: bool) -> None:
        start = self.calendar.start(at)
        self.last_work = max(self.last_work, self.calendar.day(at))
        for obligation in self.unclosed():
            if obligation.deadline < start:
                if met_any:
                    obligation.close("missed", event, start)
            elif self._counts_from_completion and self.last_work >= self.terms.anchor:
                obligation.close("withdrawn", event, start)

    def after_event(self, is_work: bool) -> None:
        """For the schedules whose next obligation depends on what became of the last."""
        if self.kind == "sensor" or (is_work and self._counts_from_completion):
            self._restart()

    def finish(self) -> list[Draft]:
        self.call_off(FAR_AHEAD)
        for obligation in self.unclosed():
            if not self.is_triggered and self._day_of(obligation) > self.terms.closes:
                obligation.close("withdrawn", None, self.calendar.start(self.terms.closes))
        return list(self.owed.values())

    def end_of(self, period: Draft) -> datetime:
        """When the state in which it arose ended."""
        stints = () if self.is_triggered else self.terms.stints_of(self.schedule)
        return next((one.since for one in stints if one.since > period.arises and not one.carries_on), FAR_AHEAD)

    def owed_after(self, trigger: datetime) -> Schedule | None:
        """The schedule by which a trigger in its last stint makes something due, if it does."""
        return self._stint.schedule if self._counts(trigger) else None

    def _day_of(self, obligation: Draft) -> date:
        """The day by which it falls inside or outside a span of days."""
        return self.calendar.day(obligation.arises if self.is_triggered else obligation.first_due)

    def _restart(self) -> None:
        schedule = self._stint.schedule
        self._coming = self._to_come(schedule) if schedule else iter(())
        self.upcoming = next(self._coming, None)

    def _to_come(self, schedule: Schedule) -> Iterator[Draft]:
        timing = schedule.timing
        carried = self._carried
        anchor = self.calendar.day(carried.first_due) if carried else self._anchor
        match timing:
            case Every() if timing.from_completion:
                if not carried or self.last_work >= self.calendar.day(carried.opens):
                    anchor = max(self._anchor, self.last_work)
                return self._periods(schedule, anchor, timing.words)
            case Every() | InSteps():
                return self._periods(schedule, anchor, f"{timing.words}, counted from {self.calendar.words(anchor)}")
            case ByDate() | InSeasons():
                return self._periods(schedule, anchor, timing.words)
            case AfterRain():
                rule = self.terms.rain_rule(schedule)
                known = self.triggers
                earlier = (one.arises for one in self.owed.values() if one.rain_from and one.arises < self._stint.since)
                answered = max(earlier, default=LONG_AGO)
                return after_rain(
                    timing,
                    rule,
                    known.storms,
                    self.calendar,
                    self._counts,
                    self.new,
                    known.melts,
                    self._is_owed,
                    answered,
                )
            case BeforeStorm():
                return iter(sorted(self._forecast_storms(timing), key=lambda draft: draft.arises))
            case PastLimit():
                return self._excursions(timing, schedule)
            case AfterWork():
                return self._follow_ups(timing)
            case AsNeeded() | Unread():
                return iter(())
            case _:
                assert_never(timing)

    def _issue(self, new: Draft) -> None:
        if new.id in self.owed:
            if not self.is_triggered and self._day_of(self.owed[new.id]) < self.terms.applies_from <= self._day_of(new):
                self._shadowed = new
            return
        old = self._reissued.get(new.id)
        if old:
            if old.extended_by and old.deadline > new.deadline:
                new.due = old.due
                new.deadline = old.deadline
                new.extended_by = old.extended_by
                new.notices_from = old.notices_from
        elif any(new.arises <= until and since <= new.deadline for since, until in self._answered):
            return  # The party has already answered for this time under the old terms.
        self.owed[new.id] = new

    def _applies(self, day: date) -> bool:
        return self.terms.tracks(day) and (day >= self.terms.applies_from or not self.terms_before.tracks(day))

    def _periods(self, schedule: Schedule, anchor: date, basis: str) -> Iterator[Draft]:
        terms = self.terms
        calendar = self.calendar
        for opens, due in periods(schedule, anchor, calendar, terms.track_from):
            if opens > min(terms.ends, terms.closes) or calendar.start(opens) >= self._stint.until:
                return
            if self._applies(due):
                yield self.new(opens.isoformat(), opens, due, calendar.start(opens), basis)

    def _forecast_storms(self, timing: BeforeStorm) -> Iterator[Draft]:
        """A storm that was forecast before the duty applied is owed from then on, if it has yet to start."""
        terms = self.terms
        calendar = self.calendar
        days = (terms.track_from, terms.applies_from)
        openings = [calendar.start(max(day, LONG_AGO.date())) for day in days] + [at for at, _ in terms.wet_spells]
        for seen in self.triggers.forecasts(timing.rule) if self.triggers.forecasts else ():
            due = seen.storm.start
            since = max(seen.since, self._known_from)
            until = min(due, seen.withdrawn_at or due)
            at = min((at for at in (since, *openings) if since <= at < until and self._counts(at)), default=None)
            if at:
                words = forecast_words(seen, timing.threshold.depth.unit, calendar)
                draft = self.new(seen.key, at, due, at, timing.words, forecast=words, notices_from=seen.news_at)
                self._called_off[draft.id] = min(seen.withdrawn_at or FAR_AHEAD, self._stop_before(due))
                if calendar.day(due) <= terms.ends:
                    yield draft

    def _stop_before(self, storm: datetime) -> datetime:
        """When construction paused or ended, if it is still stopped at that time."""
        end = max(end for start, end in self.terms.wet_spells if start <= storm)
        return end if end < storm else FAR_AHEAD

    def _excursions(self, timing: PastLimit, schedule: Schedule) -> Iterator[Draft]:
        """At most one for each spell past the limit, and none while the last is unclosed."""
        terms = self.terms
        calendar = self.calendar
        levels = self.triggers.levels
        if not timing.within or not terms.wet_spells:
            return
        days = (terms.track_from, max(terms.track_from, terms.applies_from))
        began = max(terms.wet_spells[0][0], self._stint.since)
        starts = sorted({max(calendar.start(max(day, LONG_AGO.date())), began) for day in days})
        for excursion in levels.excursions(timing.limit):
            last = next(reversed(self.owed.values()), None)
            if last and not last.closed_at:
                return
            if last and excursion.start <= last.arises:
                continue
            free = last.closed_at + INSTANT if last and last.closed_at else LONG_AGO
            found = (first_trigger(excursion, schedule, terms.gauges, max(free, start), levels) for start in starts)
            point = next((point for point in found if point and self._counts(point.at)), None)
            if point:
                due = calendar.after(point.at, timing.within)
                yield self.new(
                    excursion.key, point.at, due, point.at, timing.words, sensor=timing.sensor, level=point.value
                )

    def _follow_ups(self, timing: AfterWork) -> Iterator[Draft]:
        """Each is known by its visit's day, so it outlasts a correction of the visit's other facts."""
        calendar = self.calendar
        stint = self._stint
        began = min((start for start, _ in self.terms.wet_spells), default=FAR_AHEAD)
        began = began if stint.since == LONG_AGO else max(stint.since, calendar.start(self.terms.anchor))
        on_day: Counter[date] = Counter()
        for at, task in self.triggers.visits.get(timing.duty, ()):
            day = calendar.day(at)
            on_day[day] += 1
            # Unlike rain, a visit also counts while a permit's work is paused.
            if self._applies(day) and began <= calendar.end(at) and calendar.start(at) < stint.until:
                key = f"{day}.{on_day[day]}".removesuffix(".1")
                basis = f"within {timing.within} after “{task}” was done on {calendar.words(day)}"
                yield self.new(key, at, calendar.after(at, timing.within), calendar.start(at), basis)

    def _counts(self, trigger: datetime) -> bool:
        if not self._stint.since <= trigger < self._stint.until and trigger != self._straddling:
            return False
        return self._applies(self.calendar.day(trigger)) and self._is_owed(trigger)

    def _is_owed(self, at: datetime) -> bool:
        """Whether a trigger at this time counts in any stint."""
        is_governed = any(one.schedule and one.since <= at < one.until for one in self.terms.stints_of(self.schedule))
        return is_governed and any(start <= at <= end for start, end in self.terms.wet_spells)
