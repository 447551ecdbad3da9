"""Rows of agreements, their duties and their guarantees."""

from typing import Any

from monitor.actions.sheets.parties import contacts, party_id
from monitor.actions.sheets.register import Register
from monitor.ingest.sheets.rows import Row
from monitor.model.errors import BadInput, inside
from monitor.model.fields import LONGEST_ID, as_word, slug
from monitor.model.records import CITY, Agreement, Duty, Facility, Guarantee, Party, Site
from monitor.wording.reading import schedules_in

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
    register.put(Agreement, name, row, fields)


def add_duty(register: Register, row: Row) -> None:
    given, pack = row.fields, register.session.rules.pack
    facility = register.need(Facility, given["facility"], "facility") if "facility" in given else None
    if "agreement" in given:
        agreement = register.need(Agreement, given["agreement"], "agreement")
    elif not facility:
        raise BadInput("is required, unless a facility is named", "agreement")
    elif found := register.agreement_at(facility.site or "", "facility", facility) or register.agreement_at(
        facility.site or "", "facility"
    ):
        agreement = found
    else:
        raise BadInput(f"{facility.id} has no agreement; import that first", "facility")
    duties, place = {duty.id: duty for duty in agreement.duties}, facility and facility.id
    if not (name := given.get("id")):
        if not (task := slug(given.get("task", ""), 60)):
            raise BadInput("is required, unless there is an id", "task")
        same = (
            duty.id for duty in duties.values() if slug(duty.task or duty.id, 60) == task and duty.facility == place
        )
        name = next(same, None) or (f"{task}-{place}"[:LONGEST_ID] if task in duties and place else task)
    old = duties.get(name)
    fields = {key: given.get(key) for key in ("task", "clause", "estimate", "starts", "remind")}
    fields |= {"id": name, "facility": place, "wording": given.get("schedule")}
    fields["party"] = register.party(given["party"], "party") if "party" in given else None
    # Someone may have answered a question about the same words by hand.
    if "schedule" in given and not (old and old.wording == given["schedule"]):
        with inside("schedule"):
            fields["schedule"] = [schedule.as_dict() for schedule in schedules_in(given["schedule"], pack)]
    duties[name] = register.updated(Duty, (agreement.id, name), old, row, fields)
    register.replace(agreement.model_copy(update={"duties": tuple(duties.values())}), row)


def add_guarantee(register: Register, row: Row) -> None:
    fields = dict(row.fields)
    site = fields.pop("site", None)
    if not (name := fields.get("id") or fields.get("number")):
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
    register.put(Guarantee, name, row, fields)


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
