"""From rain to storms and triggers. Each depends on the set of readings, not their order of arrival."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta, tzinfo
from itertools import count

from monitor.model.gauges.rain import Rain, RainRule, Storm, Trigger
from monitor.model.gauges.rules import RainRules


def storms_of(rain: Iterable[Rain], dry_gap: timedelta) -> Iterator[Storm]:
    for run in _runs(rain, dry_gap):
        yield Storm(run[0].at, run[-1].at, sum(wet.depth for wet in run))


def without_dew(rain: Iterable[Rain], least: int, dry_gap: timedelta) -> Iterator[Rain]:
    """The wet readings of the storms that came to `least`."""
    for run in _runs(rain, dry_gap):
        if sum(wet.depth for wet in run) >= least:
            yield from run


def last_spell(doubted: Iterable[Rain], rules: RainRules) -> list[Rain]:
    """The latest run of readings that were not believed, each while the one before kept the gauge suspect."""
    return [[], *_runs(doubted, rules.suspect_for.length)][-1]


def triggers_of(rain: Iterable[Rain], rule: RainRule, dry_gap: timedelta) -> Iterator[Trigger]:
    counted: deque[Rain] = deque()
    total = 0
    for storm in _runs(rain, dry_gap):
        found: list[Trigger] = []
        for wet in storm:
            counted.append(wet)
            total += wet.depth
            while counted[0].at <= wet.at - rule.window:
                total -= counted.popleft().depth
            if total >= rule.least and (not found or wet.at - found[-1].at >= rule.window):
                used_backup = any(one.is_backup for one in counted)
                found.append(Trigger(wet.at, counted[0].at, total, storm[0].at, storm[-1].at, used_backup))
        # Which are a long storm's first and last depends on when each duty applies.
        yield from found[:1] if rule.per_storm == "first" else found
        if found:
            counted.clear()  # Its rain has been answered for, and does not help the next storm over the line.
            total = 0


def differ_from(new: Sequence[Trigger], old: Sequence[Trigger], rule: RainRule) -> datetime | None:
    """From when obligations could be affected. Under most rules, it is nothing to them that a storm goes on."""

    def what_counts(some: Iterable[Trigger]) -> set[Trigger]:
        standing = {one for one in some if not one.withdrawn}
        if rule.per_storm != "each":
            return standing
        return {one._replace(storm_start=one.at, storm_end=one.at) for one in standing}

    return min(one.earliest for one in set(new) ^ set(old)) if what_counts(new) != what_counts(old) else None


def keep_keys(known: Sequence[Trigger], found: Iterable[Trigger], zone: tzinfo, taken: set[str]) -> list[Trigger]:
    """Give each trigger found the key of the known one that it continues, and withdraw the other known ones.

    `taken` holds keys that are in use outside `known`.
    """
    found = list(found)
    overlapping = sorted(
        (old.withdrawn, abs(old.at - new.at), new.at, old.key)
        for old in known
        for new in found
        if old.storm_start <= new.storm_end and new.storm_start <= old.storm_end
    )
    unclaimed = {old.key: old for old in known}
    keys: dict[datetime, str] = {}
    for _, _, at, key in overlapping:
        if at not in keys and key in unclaimed:
            del unclaimed[key]
            keys[at] = key
    taken = taken | {old.key for old in known}
    for new in found:
        if new.at not in keys:
            keys[new.at] = take_key(new.at, zone, taken)
    kept = [new._replace(key=keys[new.at]) for new in found]
    return kept + [old._replace(withdrawn=True) for old in unclaimed.values()]


def take_key(at: datetime, zone: tzinfo, taken: set[str]) -> str:
    minute = f"{at.astimezone(zone):%Y-%m-%dT%H%M}"
    keys = (f"{minute}.{n}" if n > 1 else minute for n in count(1))
    key = next(key for key in keys if key not in taken)
    taken.add(key)
    return key


def _runs(rain: Iterable[Rain], dry_gap: timedelta) -> Iterator[list[Rain]]:
    run: list[Rain] = []
    for wet in rain:
        if run and wet.at - run[-1].at >= dry_gap:
            yield run
            run = []
        run.append(wet)
    if run:
        yield run
