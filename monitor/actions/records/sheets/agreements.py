"""Rows of agreements."""

from typing import Any

from monitor.actions.records.sheets.parties import contacts, party_id
from monitor.actions.records.sheets.register import Register
from monitor.ingest.sheets.rows import Row
from monitor.model.errors import BadInput
from monitor.model.fields import LONGEST_ID
from monitor.model.records.agreements import Agreement
from monitor.model.records.parties import CITY, Party
from monitor.model.records.places import Facility, Site


def add_agreement(register: Register, row: Row) -> None:
    given = row.fields
    fields: dict[str, Any] = {name: given.get(name) for name in ("effective", "document", "track_from", "ends")}
    fields |= {"site": _site(register, row), "party": _party(register, row), "provisions": given.get("provisions")}
    if [one.lower() for one in given.get("provisions", ())] == ["all"]:
        fields["provisions"] = [one.id for one in register.session.rules.pack.agreements.provisions]
    name = given.get("id")
    if not name:
        site = fields["site"]
        if not site:
            raise BadInput("is required, unless a facility is named", "site")
        there = register.agreement_at(site, "site")
        name = there.id if there else f"MA-{site}"[:LONGEST_ID]
        stored = there.as_dict() if there and (Agreement, name) not in register.changed else {}
        for field in ("effective", "document"):
            if field in stored and given.get(field, stored[field]) != stored[field]:
                raise BadInput(
                    f"the site's agreement {name} has {stored[field]}; give an id, to say which this is", field
                )
    old = register.every(Agreement).get(name := register.id_for(Agreement, name))
    if register.put(Agreement, name, row, fields).party != (old and old.party) and old:
        register.notes.append(
            f"The first party of {name} is changed. If it was handed over, record a transfer instead."
        )


def _site(register: Register, row: Row) -> str | None:
    given = row.fields
    if "site" in given:
        return register.need(Site, given["site"], "site").id
    return register.need(Facility, given["facility"], "facility").site if "facility" in given else None


def _party(register: Register, row: Row) -> str | None:
    """A name that is new, with no way to reach it, is more likely a slip than a new party."""
    given = row.fields
    text = given.get("party")
    if not text:
        return None
    if text.lower() in (CITY, "the city") or not given.keys() & {"email", "postal_address"}:
        return register.party(text, "party")
    name = party_id(register, text, "party")
    fields = {"address": given.get("postal_address"), "contacts": contacts(register, name, given)}
    fields["name"] = None if name in register.every(Party) else text
    return register.put(Party, name, row, fields, keeps_extra=False).id
