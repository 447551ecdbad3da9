"""Rows of agreements and guarantees."""

from typing import Any

from monitor.actions.sheets.parties import contacts, party_id
from monitor.actions.sheets.register import Register
from monitor.ingest.sheets.rows import Row
from monitor.model.errors import BadInput
from monitor.model.fields import LONGEST_ID, as_word
from monitor.model.records import CITY, Agreement, Facility, Guarantee, Party, Site

_INSTRUMENTS = dict.fromkeys(("loc", "lc", "l/c", "iloc", "sblc"), "letter_of_credit")


def add_agreement(register: Register, row: Row) -> None:
    given = row.fields
    fields: dict[str, Any] = {name: given.get(name) for name in ("effective", "document", "track_from", "ends")}
    fields |= {"site": _site(register, row), "party": _party(register, row), "provisions": given.get("provisions")}
    if [one.lower() for one in given.get("provisions", ())] == ["all"]:
        fields["provisions"] = [one.id for one in register.session.rules.pack.agreements.provisions]
    if not (name := given.get("id")):
        if not (site := fields["site"]):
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


def add_guarantee(register: Register, row: Row) -> None:
    fields = dict(row.fields)
    site = fields.pop("site", None)
    if not fields.keys() & {"id", "number"}:
        raise BadInput("is required, unless there is an issuer's number", "id")
    if "under" in fields:
        fields["under"] = register.instrument(fields["under"], "under").id
    elif site:
        if not (agreement := register.agreement_at(register.need(Site, site, "site").id, "site")):
            raise BadInput(f"{site} has no agreement; import that first", "site")
        fields["under"] = agreement.id
    if "posted_by" in fields:
        fields["posted_by"] = register.party(fields["posted_by"], "posted_by")
    if "instrument" in fields:  # The law on expiry depends on knowing a letter of credit.
        fields["instrument"] = _INSTRUMENTS.get(as_word(fields["instrument"]), fields["instrument"])
    name = register.id_for(Guarantee, fields["id"]) if "id" in fields else _by_number(register, fields)
    register.put(Guarantee, name, row, fields)


def _by_number(register: Register, fields: dict[str, Any]) -> str:
    """Two banks may use one number, so it names a guarantee only within its agreement."""
    known, number, under = register.every(Guarantee), fields["number"], fields.get("under")
    same = (one.id for one in known.values() if one.number == number and under in (None, one.under))
    return next(same, None) or (f"{number}-{under}"[:LONGEST_ID] if number in known else number)


def _site(register: Register, row: Row) -> str | None:
    given = row.fields
    if "site" in given:
        return register.need(Site, given["site"], "site").id
    return register.need(Facility, given["facility"], "facility").site if "facility" in given else None


def _party(register: Register, row: Row) -> str | None:
    """A name that is new, with no way to reach it, is more likely a slip than a new party."""
    given = row.fields
    if not (text := given.get("party")):
        return None
    if text.lower() in (CITY, "the city") or not given.keys() & {"email", "postal_address"}:
        return register.party(text, "party")
    name = party_id(register, text, "party")
    fields = {"address": given.get("postal_address"), "contacts": contacts(register, name, given)}
    fields["name"] = None if name in register.every(Party) else text
    return register.put(Party, name, row, fields, keeps_extra=False).id
