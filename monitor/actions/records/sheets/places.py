"""Rows of facilities and sites."""

from collections.abc import Collection, Mapping
from itertools import count
from typing import Any

from monitor.actions.records.sheets.register import Register
from monitor.ingest.sheets.rows import Row
from monitor.model.errors import BadInput
from monitor.model.fields import LONGEST_ID, as_word, slug
from monitor.model.gauges.sources import Source
from monitor.model.records.places import Facility, Site

TYPE_CODE = "Type code"


def add_site(register: Register, row: Row) -> None:
    given = _located(row.fields)
    site_id = given.get("id")
    if register.passes_over(Site, site_id or given.get("name", ""), ["id"] if site_id else ["id", "name"]):
        return
    if not site_id:
        if "name" not in given:
            raise BadInput("is required, unless there is an id", "name")
        known = register.find(Site, given["name"], "name")
        site_id = known.id if known else slug(given["name"], LONGEST_ID)
    register.put(Site, register.id_for(Site, site_id), row, given | _gauges(register, row))


def add_facility(
    register: Register, row: Row, codes: Mapping[str, str], types: Collection[str], named_sites: Collection[str]
) -> None:
    """`named_sites` are those that any row names, which no facility may take for a site of its own."""
    if register.passes_over(Facility, row.fields["id"], ["id"]):
        return
    given = _located(row.fields) | {"id": register.id_for(Facility, row.fields["id"])}
    old = register.every(Facility).get(given["id"])
    about_site = dict[str, Any](_gauges(register, row))
    if "site" in given:
        known = register.find(Site, given["site"], "site")
        site = known.id if known else given["site"]
    elif old and old.site:
        site = old.site
    else:
        site_ids = (f"{given['id'][: LONGEST_ID - 10]}-site{n if n > 1 else ''}" if n else given["id"] for n in count())
        site = next(
            site_id
            for site_id in site_ids
            if not register.find(Site, site_id, "site", ["id"]) and site_id.casefold() not in named_sites
        )
    # A site of its own goes by the facility's name, until someone gives it another.
    own = register.every(Site).get(site)
    if "site" not in given and (not own or (old and own.name == old.name and own.id == old.id)):
        about_site["name"] = given.get("name")
    # A facility's row adds to what is known of a site that it may share.
    if own and own.address and own.id != given["id"] and given.get("address", own.address) != own.address:
        row.extra["Address"] = given["address"]
    else:
        about_site["address"] = given.get("address")
    about_site["parcels"] = [*(own.parcels if own else ()), *given.get("parcels", ())]
    register.put(Site, site, row, about_site, keeps_extra=False)

    fields = {name: given.get(name) for name in ("name", "ownership", "latitude", "longitude")} | {"site": site}
    if as_word(given.get("status")) in ("active", "planned", "retired"):
        fields["status"] = given["status"]
    elif "status" in given:  # A GIS may mean its condition by that.
        row.extra["Status"] = given["status"]
    code = given.get("type")
    if code:
        mapped = codes.get(code.casefold())
        if mapped:
            row.extra[TYPE_CODE] = code  # So that the next import need not be told again.
        elif old and dict(old.extra).get(TYPE_CODE) == code:
            mapped = old.type
        kind = mapped or code
        fields["type"] = as_word(kind) if as_word(kind) in types else kind
    register.put(Facility, given["id"], row, fields)


def _located(given: dict[str, Any]) -> dict[str, Any]:
    """A GIS writes 0, 0 for a place that it does not know."""
    is_nowhere = all(not given.get(axis, "").strip("-0.") for axis in ("latitude", "longitude"))
    return {name: value for name, value in given.items() if not (is_nowhere and name in ("latitude", "longitude"))}


def _gauges(register: Register, row: Row) -> dict[str, str]:
    given = [field for field in ("gauge", "backup_gauge") if field in row.fields]
    return {field: register.need(Source, row.fields[field], field).id for field in given}
