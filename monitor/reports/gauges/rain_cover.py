"""Where each site's rain comes from today, and why some sites get none."""

from datetime import timedelta
from functools import cached_property

from monitor.model.gauges.radar import CELL_PREFIX, is_cell
from monitor.model.gauges.rain import Gauges
from monitor.model.gauges.sources import Source
from monitor.model.records.places import Site
from monitor.store.gauges import radar
from monitor.store.records import listed, records
from monitor.store.session import Session

_LOADED_LATELY = timedelta(days=2)
_UNKNOWN_FOR = timedelta(hours=24)


class RainCover:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._default = session.rules.settings.default_gauge
        self._last_hour = radar.last_hour(session.db)

    @property
    def has_radar(self) -> bool:
        """Whether the service fetches it, or somebody has been loading its files."""
        is_loaded = self._last_hour and self._session.now - self._last_hour < _LOADED_LATELY
        return bool(self._session.rules.settings.radar or is_loaded)

    def sources(self, site: Site) -> Gauges | None:
        """Without radar in a town that has never had it, and without a default gauge that does not exist."""
        gauges = site.rain_sources(self._default)
        if not gauges or (not site.gauge and self._default and not self._default_source):
            return None
        if self._last_hour or self.has_radar:
            return gauges
        return None if gauges.is_estimated else Gauges(gauges.gauge, "" if is_cell(gauges.backup) else gauges.backup)

    def lack(self, site: Site) -> str | None:
        """Why it gets no rain, if it names no gauge."""
        if site.gauge:
            return None
        if self._default:
            source = self._default_source
            if source and not source.retired:
                return None
            state = "is retired" if source else "is not one of its rain gauges"
            return f"The town's default gauge, {self._default}, {state}. Choose another in Settings."
        if site.latitude is None:
            cure = "a latitude and longitude" if self.has_radar else "turn on radar and give it a location"
            return f"Give the site a gauge, or {cure}."
        if not site.cell:
            return "The site lies outside the radar's grid. Check its latitude and longitude, or give it a gauge."
        if not self.has_radar:
            return "Give the site a gauge, or turn on radar in Settings."
        return "Radar has no value at the site. Give it a gauge." if site.cell in self._uncovered else None

    def lacking(self) -> list[str]:
        """The ids of the sites that get no rain. Those that are sure to get some are not read."""
        if self._default_source and not self._default_source.retired:
            return []
        is_grid_served = not self._default and self.has_radar and not self._uncovered
        rows = listed.in_categories(self._session.db, Site, [""] if is_grid_served else ["", CELL_PREFIX])
        return [site.id for site in records.parsed(Site, rows) if self.lack(site)]

    @cached_property
    def _default_source(self) -> Source | None:
        source = records.one(self._session.db, Source, self._default or "")
        return source if source and source.measures == "rain" else None

    @cached_property
    def _uncovered(self) -> set[str]:
        last = self._last_hour
        return radar.always_unknown(self._session.db, last - _UNKNOWN_FOR, last) if last else set()
