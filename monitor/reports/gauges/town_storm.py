"""One storm across the town: how much fell at each site, and how that is known."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from typing import NamedTuple

from monitor.model.calendar import DAY, INSTANT
from monitor.model.gauges.radar import Estimate, cell_at, is_cell
from monitor.model.gauges.rain import Gauges, Rain, Storm
from monitor.model.gauges.sources import Source
from monitor.model.records.places import Facility, rain_sources
from monitor.model.times import FAR_AHEAD, When
from monitor.reports.gauges.amounts import Amount, at_gauge, hours_of, in_cell
from monitor.schedules.storms import storms_of
from monitor.store.gauges import default_gauges, radar, rain, town_rain
from monitor.store.gauges.town_rain import SiteVersion
from monitor.store.records import records
from monitor.store.session import Session

_REACH = 5 * DAY
"""To each side. In a wide area it may always be raining somewhere."""


class AtSite(NamedTuple):
    site: SiteVersion
    place: tuple[float, float] | None
    amount: Amount
    sources: list[str]
    """The gauges or the cell from which that came. Empty if the site has none."""
    by_radar: Amount | None
    owed: list[town_rain.Triggered]


@dataclass(frozen=True)
class TownStorm:
    start: datetime
    end: datetime
    unit: str
    gauges: dict[Source, Amount]
    sites: list[AtSite]
    """The wettest first."""
    earlier: datetime | None
    later: datetime | None


def town_storm(session: Session, at: When | None) -> TownStorm | None:
    """The one at or nearest to that time, or else the latest. None if no rain is on record."""
    db = session.db
    gauges = [source for source in records.every(db, Source).values() if source.measures == "rain"]
    gauge_ids = [gauge.id for gauge in gauges]
    storm = _nearest(session, gauge_ids, at)
    if not storm:
        return None
    first, last, _ = storm
    sites = list(_as_they_were(session, last))
    by_radar = _in_cells(session, {cell for _, cell, _ in sites if cell}, first, last)
    gaps = town_rain.gaps_at(db, gauge_ids, first, last)
    fell = town_rain.rain_at(db, gauge_ids, first, last)
    amounts = {one: at_gauge(session, one, fell[one], gaps[one], first, last) for one in gauge_ids}
    amounts |= by_radar
    found: dict[Gauges | None, tuple[Amount, list[str]]] = {None: (Amount(None), [])}
    for pair in {pair for _, _, pair in sites if pair}:
        own = amounts.get(pair.gauge, Amount(None))
        if pair.backup and gaps.get(pair.gauge):
            wet = [one for one in rain.at_site(db, pair, first) if one.at <= last]
            found[pair] = _with_backup(pair, wet, own, amounts.get(pair.backup, Amount(None)))
        else:
            found[pair] = own, [pair.gauge]
    owed = defaultdict(list)
    for obligation in town_rain.triggered(db, first, last):
        owed[obligation.site].append(obligation)
    unplaced = records.belonging_to(db, Facility, (site.id for site, _, _ in sites if not site.point))
    places = {one.site: one for there in unplaced.values() for one in there if one.latitude is not None}
    rows = [
        AtSite(site, _place(site, places.get(site.id)), *found[pair], by_radar.get(cell or ""), owed[site.id])
        for site, cell, pair in sites
    ]
    return TownStorm(
        start=first,
        end=last,
        unit=Counter([*(gauge.depth_unit for gauge in gauges), "in"]).most_common(1)[0][0],
        gauges={gauge: amounts[gauge.id] for gauge in gauges if not gauge.retired or amounts[gauge.id].depth},
        sites=sorted(rows, key=lambda row: (row.amount.depth is None, -(row.amount.depth or 0))),
        earlier=town_rain.last_before(db, gauge_ids, first),
        later=town_rain.first_after(db, gauge_ids, last),
    )


def _nearest(session: Session, gauges: Collection[str], at: When | None) -> Storm | None:
    db = session.db
    first = session.rules.calendar.start(at or FAR_AHEAD)
    last = session.rules.calendar.end(at or FAR_AHEAD)
    near = [town_rain.last_before(db, gauges, first), town_rain.first_after(db, gauges, first - INSTANT)]
    wet = min(filter(None, near), key=lambda one: max(first - one, one - last), default=None)
    if not wet:
        return None
    times = sorted(town_rain.wet_times(db, gauges, wet - _REACH, wet + _REACH))
    return next(one for one in storms_of((Rain(time, 0) for time in times), session.rules.dry_gap) if one.end >= wet)


def _as_they_were(session: Session, at: datetime) -> Iterator[tuple[SiteVersion, str | None, Gauges | None]]:
    """Each with the cell and gauges that it had then, since a change of gauge leaves earlier rain alone."""
    db = session.db
    day = session.rules.calendar.day
    defaults = default_gauges.every(db)
    then = day(at)

    @cache
    def default_for(recorded_at: datetime) -> str | None:
        through = max(then, day(recorded_at))
        return next((one.gauge for one in reversed(defaults) if day(one.since) <= through), None)

    for versions in town_rain.site_versions(db):
        site = next((one for one in reversed(versions) if (one.applies_from or then) <= then), versions[0])
        cell = cell_at(*site.point) if site.point else None
        yield site, cell, rain_sources(site.gauge or default_for(versions[0].recorded_at), site.backup_gauge, cell)


def _in_cells(session: Session, cells: Collection[str], first: datetime, last: datetime) -> Mapping[str, Amount]:
    """Empty if radar has none of these hours."""
    db = session.db
    hours = hours_of(first, last)
    numbers = radar.cells(db)
    estimates: dict[str, dict[datetime, Estimate]] = defaultdict(dict)
    for at, hour in radar.hours(db, hours[0], hours[-1]).items():
        for cell, estimate in radar.of_hour(db, hour, numbers).items():
            estimates[cell][at] = estimate
    return {cell: in_cell(estimates[cell], first, last, session.now) for cell in cells} if estimates else {}


def _with_backup(pair: Gauges, wet: Sequence[Rain], own: Amount, backup: Amount) -> tuple[Amount, list[str]]:
    """For a storm in which the gauge had a gap."""
    stood_in = any(one.is_backup for one in wet)
    depth = sum(one.depth for one in wet)  # A counter that comes back adds only what its backup has not.
    if backup.depth is None and not stood_in:
        return own if own.depth is None else own._replace(depth=depth), [pair.gauge]
    sources = [pair.gauge] if own.depth is not None else []
    sources += [pair.backup] if stood_in or not sources else []
    return Amount(depth, backup.has_gaps), sources


def _place(site: SiteVersion, facility: Facility | None) -> tuple[float, float] | None:
    return site.point or (facility.point if facility else None)


def basis_of(row: AtSite) -> str:
    if row.amount.depth is None:
        return "Not known"
    return "Estimated" if any(map(is_cell, row.sources)) else "Measured"
