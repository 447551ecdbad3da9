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
    agreement_id = given.get("id")
    if not agreement_id:
        site = fields["site"]
        if not site:
            raise BadInput("is required, unless a facility is named", "site")
        there = register.agreement_at(site, "site")
        agreement_id = there.id if there else f"MA-{site}"[:LONGEST_ID]
        stored = there.as_dict() if there and (Agreement, agreement_id) not in register.changed else {}
        for field in ("effective", "document"):
            if field in stored and given.get(field, stored[field]) != stored[field]:
                raise BadInput(
                    f"the site's agreement {agreement_id} has {stored[field]}; give an id, to say which this is", field
                )
    agreement_id = register.id_for(Agreement, agreement_id)
    old = register.every(Agreement).get(agreement_id)
    new = register.put(Agreement, agreement_id, row, fields)
    if old and new.party != old.party:
        register.notes.append(
            f"The first party of {agreement_id} is changed. If it was handed over, record a transfer instead."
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
    if (
        text.lower() in (CITY, "the city")
        or not given.keys() & {"email", "postal_address"}
        or register.passes_over(Party, text)
    ):
        return register.party(text, "party")
    record_id = party_id(register, text, "party")
    fields = {"address": given.get("postal_address"), "contacts": contacts(register, record_id, given)}
    fields["name"] = None if record_id in register.every(Party) else text
    return register.put(Party, record_id, row, fields, keeps_extra=False).id
