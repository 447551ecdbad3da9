"""A short way from new rain to its obligations. It gives what a full replay would, or says that it cannot.

`derive` notes the `StormDuties` at the end of each replay, and `owed_from` needs nothing older.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date, datetime

from monitor.model.calendar import INSTANT, Calendar
from monitor.model.events.obligations import Unsafe
from monitor.model.gauges.rain import RainRule, Trigger
from monitor.model.obligations.obligation import Obligation, duty_key
from monitor.model.obligations.storm_duties import Pattern, StormDuties, StormDuty
from monitor.model.obligations.timing import AfterRain
from monitor.model.records.history import History
from monitor.model.records.retirements import Retirements
from monitor.model.times import FAR_AHEAD, LONG_AGO, When
from monitor.schedules.draft import Draft, maker
from monitor.schedules.rain.owed import after_rain
from monitor.schedules.retiring import ending
from monitor.schedules.series import Series
from monitor.schedules.terms import Terms

_IN_COMMON = ("party", "site", "facility", "task", "clause", "remind", "version", "outcome", "closed_by")


def storm_duties(
    history: History,
    changes: Mapping[str, Sequence[Terms]],
    found: Sequence[Series],
    retired: Retirements,
    describe: Callable[[Draft], None],
) -> StormDuties | None:
    """`found` are all its series, replayed to their ends. None if no duty ever followed rain."""
    wet = [series for series in found if series.kind == "rain"]
    if not wet:
        return None
    duty_ids = {series.duty for series in wet}
    related = [series for series in found if series.duty in duty_ids]
    terms = [one for duty in duty_ids for one in changes[duty]]
    ends = [ending(history, duty.facility, retired) for duty in history.every_duty if duty.id in duty_ids]
    after = max(
        LONG_AGO,
        *_of_events(history, [one for series in related for one in series.owed.values()]),
        *_of_versions(history, terms),
        *(later.recorded_at for duty in duty_ids for later in changes[duty][1:]),
        *(end.at for end in ends if end),
    )
    duties = (_as_it_stands(history, series, after + INSTANT, describe) for series in wet)
    return StormDuties(
        after, [one for one in duties if one and not ending(history, one.patterns[-1].fields["facility"], retired)]
    )


def rule_of(duty: StormDuty) -> RainRule:
    rule = Terms(gauges=duty.gauges).rain_rule(duty.schedule)
    assert rule
    return rule


def owed_from(
    cut: datetime, under: str, ready: StormDuties, storms: Mapping[RainRule, Sequence[Trigger]], calendar: Calendar
) -> list[Obligation] | None:
    """What arises from `cut` on. `storms` has each that lasted until then. None if one began too early to be sure."""
    owed = []
    for duty in ready.duties:
        rule = rule_of(duty)
        recent = [one for one in storms[rule] if one.storm_end >= cut]
        if any(one.earliest <= ready.after for one in recent):
            return None
        owed += [draft.frozen() for draft in _drafts(under, duty, rule, recent, calendar) if draft.arises >= cut]
    return owed


def with_arrears(
    owed: Iterable[Obligation], cut: datetime, oldest: Mapping[str, tuple[datetime, datetime]]
) -> Iterator[Obligation]:
    """Gives all that is unclosed under a duty the same `behind_since`.

    `owed` are all that fall due from `cut` on. `oldest` has the deadline and `behind_since` of each duty's
    first unclosed obligation, by `duty_key`. Nothing was closed late after `cut`, so only that can reach further back.
    """
    by_duty = defaultdict[str, list[Obligation]](list)
    for one in owed:
        if one.outcome:
            yield one
        else:
            by_duty[duty_key(one.under, one.duty)].append(one)
    for key, unclosed in by_duty.items():
        deadline, since = oldest.get(key, (FAR_AHEAD, FAR_AHEAD))
        if deadline >= cut:
            since = min(one.deadline for one in unclosed)
        yield from (one if one.behind_since == since else replace(one, behind_since=since) for one in unclosed)


def _of_events(history: History, owed: Sequence[Draft]) -> Iterator[datetime]:
    """An event also reaches what it names, to wherever late rain has moved that."""
    calendar = history.calendar
    events = [entry.event for entry in history.standing]
    named = {one for event in events for one in getattr(event, "obligations", ())}
    yield from (calendar.end(event.at) for event in events)
    yield from (calendar.end(event.until) for event in events if isinstance(event, Unsafe) and event.until)
    yield from (one.arises for one in owed if one.id in named)
    yield from (one.closed_at for one in owed if one.closed_at and one.closed_at > one.deadline)


def _of_versions(history: History, terms: Sequence[Terms]) -> Iterator[datetime]:
    """Each time at which its dates or its words change, even one that is still to come."""
    variants = (each for version in history.versions for each in history.variants(version.record).values())
    times: list[When | None] = [version.applies_from for version in history.versions]
    times += (revision.applies_from for revisions in history.conditions.values() for revision in revisions)
    times += (turn.since for each in variants for turn in history.circumstances.turns(each))
    for one in terms:
        times += (one.track_from, one.applies_from)
        times += (stint.since for run in one.stints for stint in run)
        times += (at for spell in one.wet_spells for at in spell if at < FAR_AHEAD)
    return (history.calendar.start(when) for when in times if when and when != date.min)


def _as_it_stands(
    history: History, series: Series, at: datetime, describe: Callable[[Draft], None]
) -> StormDuty | None:
    """None if rain at this time, and so at any later one, makes nothing due."""
    schedule = series.owed_after(at)
    if not schedule or not series.terms.gauges:
        return None
    day = history.calendar.day(at)
    patterns = []
    for waiver in (*(one for one in history.waivers if one.event.duty == series.duty and one.last >= day), None):
        sample = series.new("", at, at, at, "")
        if waiver:
            sample.close("waived", waiver.id, at)
        describe(sample)
        days = (waiver.first, waiver.last) if waiver else (date.min, date.max)
        patterns.append(Pattern(*days, {name: getattr(sample, name) for name in _IN_COMMON}))
    return StormDuty(series.duty, series.number, schedule, series.terms.gauges, series.terms.ends, patterns)


def _drafts(
    under: str, duty: StormDuty, rule: RainRule, recent: Sequence[Trigger], calendar: Calendar
) -> Iterator[Draft]:
    timing = duty.schedule.timing
    assert isinstance(timing, AfterRain)
    new = maker(under, duty.duty, duty.number, "rain", calendar)
    for draft in after_rain(
        timing, rule, {rule: recent}, calendar, lambda at: calendar.day(at) <= duty.ends, new, is_owed=lambda _: True
    ):
        due = calendar.day(draft.due)
        pattern = next(one for one in duty.patterns if one.first <= due <= one.last)
        for name, value in pattern.fields.items():
            setattr(draft, name, value)
        draft.closed_at = draft.arises if draft.outcome else None
        yield draft
