"""The records around obligations, and how mails, pages and explanations put them in words."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache

from monitor.model.fields import sentence
from monitor.model.gauges.radar import is_cell
from monitor.model.gauges.sources import Source
from monitor.model.obligations.obligation import Obligation
from monitor.model.permits.permit import USUAL_TYPES, Permit
from monitor.model.records.agreements import Agreement, Duty
from monitor.model.records.parties import CITY, CITY_NAME, Party
from monitor.model.records.places import Facility, Site, unnamed
from monitor.model.records.retirements import Retirements
from monitor.model.settings import Rules


@cache
def _radar() -> Source:
    """Not a constant, or importing this would build the model of a source for every command."""
    return Source.parse({"id": "radar", "name": "radar", "kind": "increment", "unit": "in"})


def as_gauge(cell: str) -> Source:
    return _radar().model_copy(update={"id": cell})


@dataclass(frozen=True)
class Context:
    rules: Rules
    parties: Mapping[str, Party]
    sources: Mapping[str, Source]
    sites: Mapping[str, Site]
    facilities: Mapping[str, Facility]
    agreements: Mapping[str, Agreement]
    permits: Mapping[str, Permit]
    retired: Retirements = field(default_factory=Retirements)

    def party(self, party_id: str) -> str:
        party = self.parties.get(party_id)
        return (party and party.name) or (CITY_NAME if party_id == CITY else party_id)

    def source(self, source_id: str) -> str:
        return self.gauge(source_id).name or source_id

    def gauge(self, source_id: str) -> Source:
        """Also of a radar cell, which is no record."""
        return as_gauge(source_id) if is_cell(source_id) else self.sources[source_id]

    def depth(self, source: str, nanometres: int) -> str:
        return self.gauge(source).in_words(nanometres)

    def site(self, site_id: str) -> str:
        site = self.sites.get(site_id)
        return (site and site.name) or site_id

    def site_of(self, under: str) -> str:
        return self.site((self.agreements.get(under) or self.permits.get(under) or self.facilities[under]).site or "")

    def place(self, under: str, facility: str | None = None) -> str:
        """Where work under this agreement, permit or facility was done."""
        record = self.agreements.get(under) or self.permits.get(under) or self.facilities[under]
        name = self.facility(under if isinstance(record, Facility) else facility)
        return _joined(name, self.site(record.site or ""))

    def place_of(self, facility: str) -> str:
        return _joined(self.facility(facility), self.site(self.facilities[facility].site or ""))

    def facility(self, facility_id: str | None) -> str | None:
        facility = self.facilities.get(facility_id or "")
        if not facility:
            return None
        return facility.name or unnamed(facility.type, facility.id)

    def has_ended(self, agreement: Agreement, duty: Duty) -> bool:
        """Whether the duty ended with a facility."""
        return bool(self.retired.ending(agreement.site, duty.facility, agreement.facilities))

    def leaves_out(self, under: str, facility_id: str) -> bool:
        """Whether that is an agreement for the site's other facilities."""
        return under in self.agreements and self.agreements[under].leaves_out(facility_id)

    def where(self, obligation: Obligation) -> str:
        site = obligation.site
        return _joined(self.facility(obligation.facility), self.site(site), self.sites[site].address)

    def instrument(self, under: str) -> str:
        agreement = self.agreements.get(under)
        if agreement:
            recorded = f" (recorded as document {agreement.document})" if agreement.document else ""
            return f"maintenance agreement {under}{recorded}"
        permit = self.permits.get(under)
        if permit:
            pack = self.rules.pack
            name = pack.permit_name(permit.type)
            usual = USUAL_TYPES.get(permit.type)
            # The short name will do where the pack has none, or one that ends in it.
            is_named = permit.type in pack.permits and pack.permits[permit.type].name
            if usual and (not is_named or name.lower().endswith(usual.lower())):
                name = usual
            is_initials = name[:2].isupper()
            return f"{name if is_initials else name[0].lower() + name[1:]} {under}"
        return f"facility {under}"

    def authority(self, obligation: Obligation) -> str:
        is_programs = obligation.kind == "program"
        under = f"the city's inspection program {obligation.duty}" if is_programs else self.instrument(obligation.under)
        text = "; ".join(filter(None, [obligation.clause, under]))
        return text if obligation.clause else sentence(text)

    def trigger(self, obligation: Obligation) -> str | None:
        """The rain or the reading that made it."""
        if obligation.forecast:
            return obligation.forecast
        if obligation.sensor:
            level = self.depth(obligation.sensor, obligation.level or 0)
            when = self.rules.calendar.words(obligation.arises)
            return f"Sensor {self.source(obligation.sensor)} read {level} on {when}."
        if obligation.snow:
            when = self.rules.calendar.words(obligation.arises)
            return f"Runoff from {obligation.snow} of melting snow began on {when}."
        if not obligation.gauge or not obligation.rain_from:
            return None
        calendar = self.rules.calendar
        at = obligation.arises
        first = obligation.rain_from
        depth = self.depth(obligation.gauge, obligation.rain_depth or 0)
        since = f", counting from {calendar.words(first)}" if first < at else ""
        reached = f"{depth} on {calendar.words(at)}{since}"
        if is_cell(obligation.gauge):
            return f"Radar's total for this site reached {reached}. This rain was estimated."
        backup = (
            f", with {self.source(obligation.backup)} standing in while it was silent or stuck,"
            if obligation.backup
            else ""
        )
        known = "Radar's share was estimated" if obligation.is_estimated else "This rain was measured"
        return f"Rain gauge {self.source(obligation.gauge)}{backup} reached {reached}. {known}."

    def storm_end(self, obligation: Obligation) -> str | None:
        """For a deadline that runs from the end of its storm."""
        if not obligation.storm_end:
            return None
        words = self.rules.calendar.words
        began = obligation.long_storm_from
        last_day = f"This is for the last day of a storm that began on {words(began)}. " if began else ""
        moves = "" if obligation.outcome else " If the storm goes on, the deadline moves."
        return f"{last_day}The time runs from the storm's last rain on record, on {words(obligation.storm_end)}.{moves}"


def _joined(*parts: str | None) -> str:
    """A facility on a site of its own shares its name with it."""
    return ", ".join(dict.fromkeys(filter(None, parts)))
