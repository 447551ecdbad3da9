"""Rows of parties, one for each contact."""

from collections.abc import Mapping
from typing import Any

from monitor.actions.records.sheets.register import Register
from monitor.ingest.sheets.rows import Row
from monitor.model.errors import BadInput
from monitor.model.fields import LONGEST_ID, slug
from monitor.model.records.parties import Party


def add_party(register: Register, row: Row) -> None:
    given = row.fields
    record_id = given.get("id")
    if register.passes_over(Party, record_id or given.get("name", ""), ["id"] if record_id else ["id", "name"]):
        return
    if not record_id:
        if "name" not in given:
            raise BadInput("is required, unless there is an id", "name")
        record_id = party_id(register, given["name"], "name")
    record_id = register.id_for(Party, record_id)
    town = " ".join(filter(None, [", ".join(filter(None, [given.get("city"), given.get("state")])), given.get("zip")]))
    fields = {"name": given.get("name"), "kind": given.get("kind"), "contacts": contacts(register, record_id, given)}
    if "address" in given:
        fields["address"] = f"{given['address']}\n{town}".strip()
    elif town:
        row.extra["City, state and zip"] = town
    register.put(Party, record_id, row, fields)


def party_id(register: Register, name: str, field: str) -> str:
    """Of the party that goes by this name, or else for a new one."""
    known = register.find(Party, name, field)
    return known.id if known else slug(name, LONGEST_ID)


def contacts(register: Register, party: str, given: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Those on record, with this row's added or updated. Nobody is removed."""
    old = register.every(Party).get(party)
    found = [contact.as_dict() for contact in old.contacts] if old else []
    person = {"name": given.get("contact"), "title": given.get("title"), "phone": given.get("phone")}
    for place, email in enumerate(given.get("email") or [None]):
        new = {key: value for key, value in ({"email": email} | ({} if place else person)).items() if value}
        same = next((one for one in found if _is_same(one, new)), None)
        if same:
            same.update(new)
        elif new:
            found.append(new)
    return found


def _is_same(one: Mapping[str, Any], other: Mapping[str, Any]) -> bool:
    shared = next((key for key in ("email", "name", "phone", "title") if key in one and key in other), None)
    return bool(shared and one[shared].casefold().split() == other[shared].casefold().split())
