"""Sites and their facilities."""

import re
from decimal import Decimal
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from monitor.model.errors import quoted
from monitor.model.extra import Extra, WithExtra
from monitor.model.fields import (
    Day,
    Id,
    Latitude,
    Line,
    Longitude,
    Many,
    Word,
    written,
)
from monitor.model.gauges.radar import cell_at
from monitor.model.gauges.rain import Gauges
from monitor.model.permits.special import SpecialCondition
from monitor.model.planning.dredging import Dredging
from monitor.model.records.base import Amendable, Named

MAX_ACRES = 1_000_000


def _acres(text: str) -> Decimal:
    found = re.fullmatch(r"(?i)((?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]{1,12})?(?:\.[0-9]{0,20})?) ?(?:acres?|ac\.?)?", text)
    if not found or not found[1].strip("."):
        raise ValueError(f"{quoted(text)} should be a number of acres, such as 12.5")
    acres = Decimal(found[1].replace(",", ""))
    if acres > MAX_ACRES:
        raise ValueError(f"{quoted(text)} is over {MAX_ACRES:,} acres; it may be in square feet")
    return Decimal(f"{round(acres, 4).normalize():f}")


Acres = Annotated[Decimal, written(_acres, "12.5")]


def unnamed(kind: str | None, facility_id: str) -> str:
    """What a facility with no name is called."""
    return " ".join(filter(None, [(kind or "").replace("_", " ").capitalize(), facility_id]))


class Located(WithExtra, Named):
    latitude: Latitude | None = None
    longitude: Longitude | None = None

    @model_validator(mode="after")
    def _both_or_neither(self) -> Self:
        if (self.latitude is None) != (self.longitude is None):
            raise ValueError("give both latitude and longitude, or neither")
        return self

    @property
    def point(self) -> tuple[float, float] | None:
        """Latitude and longitude."""
        return None if self.latitude is None or self.longitude is None else (self.latitude, self.longitude)


class Facility(Located):
    noun = "facility"
    type: Line | None = None
    name: Line | None = None
    site: Id | None = None
    ownership: Annotated[Literal["public", "private"] | None, Word] = None
    """If it is not stated, it follows from who is responsible."""
    owner: Id | None = None
    """A party. Who maintains it is for its agreement to say."""
    installed: Day | None = None
    status: Annotated[Literal["active", "planned", "retired"], Word] = "active"
    """As its record has it. A `retired` event outranks this, so ask `Retirements.status`."""
    last_inspected: Day | None = None
    """By the city, before its inspections were recorded here."""
    drainage_acres: Acres | None = None
    receiving_water: Line | None = None
    dredging: Dredging | None = None

    @property
    def parent(self) -> str | None:
        return self.site


class Site(Amendable, Located):
    noun = "site"
    name: Line | None = None
    address: Line | None = None
    gauge: Id | None = None
    backup_gauge: Id | None = None
    parcels: Many[Id] = ()
    facts: Extra = ()
    """Those that the rule pack asks for, to tell which permits and standards apply."""
    facilities: Many[Facility] = Field((), exclude=True)  # Each is stored as a record of its own.
    duties: Many[SpecialCondition] = ()
    """Its special conditions, which bind the permits there."""

    @property
    def gauges(self) -> Gauges | None:
        """Those that it names. For where its rain comes from, ask `rain_sources`."""
        return Gauges(self.gauge, self.backup_gauge or "") if self.gauge else None

    @property
    def cell(self) -> str | None:
        """The radar cell in which it lies."""
        return cell_at(*self.point) if self.point else None

    def rain_sources(self, default_gauge: str | None) -> Gauges | None:
        return rain_sources(self.gauge or default_gauge, self.backup_gauge, self.cell)


def rain_sources(gauge: str | None, backup: str | None, cell: str | None) -> Gauges | None:
    """A site's gauge, which may be the town's, else radar. Radar is also the backup, unless it names one."""
    if gauge:
        return Gauges(gauge, backup or cell or "")
    return Gauges(cell) if cell else None
