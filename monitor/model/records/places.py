"""Sites and their facilities."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from monitor.model.extra import Extra, WithExtra
from monitor.model.fields import (
    Id,
    Latitude,
    Line,
    Longitude,
    Many,
    Word,
)
from monitor.model.gauges.rain import Gauges
from monitor.model.records.base import Amendable, Named


class Located(WithExtra, Named):
    latitude: Latitude | None = None
    longitude: Longitude | None = None

    @model_validator(mode="after")
    def _both_or_neither(self) -> Self:
        if (self.latitude is None) != (self.longitude is None):
            raise ValueError("give both latitude and longitude, or neither")
        return self


class Facility(Located):
    noun = "facility"
    type: Line | None = None
    name: Line | None = None
    site: Id | None = None
    ownership: Annotated[Literal["public", "private"] | None, Word] = None
    """If it is not stated, it follows from who is responsible."""
    status: Annotated[Literal["active", "planned", "retired"], Word] = "active"
    """As its record has it. A `retired` event outranks this, so ask `Retirements.status`."""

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

    @property
    def gauges(self) -> Gauges | None:
        return Gauges(self.gauge, self.backup_gauge or "") if self.gauge else None
