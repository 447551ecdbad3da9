"""The fields that each kind of file can give, and the names that their columns go by."""

import re
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from monitor.model.errors import BadInput, quoted, unknown

Holds = Literal["id", "text", "choice", "name_of", "ids", "emails", "day", "moment", "money", "degrees", "yes_no"]
"""`name_of` is another record's id or name."""


class Column(NamedTuple):
    field: str
    holds: Holds
    about: str
    example: str
    also: str = ""
    """Other headings, the likeliest first."""
    required: bool = False

    @property
    def label(self) -> str:
        return self.field.replace("_", " ").capitalize()

    @property
    def headings(self) -> list[str]:
        names = self.also.split(",")
        return [folded(name) for name in (names if self.field in names else [self.field, *names]) if name]


def _id(noun: str, about: str, example: str, also: str = "", required: bool = False) -> Column:
    # A GIS layer often has an "Id" of its own, beside the one that people use.
    return Column("id", "id", about, example, f"{noun} id,id,{also}", required)


_NUMBERED = "{0} no,{0} number,{0} num,{0} #,{0} code"
_FACILITY_ID = "facility id,bmp id,asset id,pond id,scm id,structure id,practice id," + _NUMBERED.format("facility")
_FACILITY = Column("facility", "name_of", "A facility's id or name.", "007", f"{_FACILITY_ID},facility name,bmp,pond")
_SITE = Column("site", "name_of", "A site's id or name.", "Heron Hollow", "site id,site name,development,subdivision")
_AGREEMENT = "agreement,agreement id," + _NUMBERED.format("agreement")
_UNDER = Column("under", "name_of", "The agreement's or permit's id.", "MA-12", f"{_AGREEMENT},permit,permit id")
_LOCATION = [
    Column("address", "text", "Of the site.", "1 Example Way", "site address,street address,property address"),
    Column(
        "parcels",
        "ids",
        "Parcel numbers, with a semicolon between them.",
        "0713-01; 0713-02",
        "parcel,parcel id,parcel numbers,tax key,pin,apn," + _NUMBERED.format("parcel"),
    ),
    Column("gauge", "name_of", "The rain gauge's id or name. Add it first.", "", "rain gauge,gage,rain gage"),
    Column("latitude", "degrees", "In decimal degrees.", "43.0814", "lat,lat dd"),
    Column("longitude", "degrees", "West is negative.", "-88.9118", "lon,long,lng,lon dd,long dd"),
]
_EMAIL = "email address,emails,contact email,owner email,party email"

KINDS: dict[str, list[Column]] = {
    "facilities": [
        _id("facility", "Your own id for it.", "007", f"{_FACILITY_ID},facility,feature id", required=True),
        Column("name", "text", "What people call it.", "North pond", "facility name,common name,bmp name,pond name"),
        Column("type", "choice", "A type, or your own code.", "wet pond", "facility type,bmp type,practice type,kind"),
        _SITE._replace(about="A site's id or name. A new one is added. If empty, it gets a site of its own."),
        Column("ownership", "choice", "Public or private.", "private", "public private,public or private"),
        Column(
            "status", "choice", "Active, planned or retired. Any other word is only kept.", "active", "facility status"
        ),
        *_LOCATION,
    ],
    "sites": [
        _id("site", "If empty, it is made from the name.", "S-1", _NUMBERED.format("site")),
        Column("name", "text", "What people call it.", "Heron Hollow", "site name,site,development,subdivision"),
        *_LOCATION,
        Column("backup_gauge", "name_of", "It stands in while the first is silent.", ""),
    ],
    "parties": [
        _id("party", "If empty, it is made from the name.", "hoa-7", "owner id"),
        Column(
            "name",
            "text",
            "Use a row for each contact.",
            "Heron Hollow HOA",
            "party name,party,responsible party,owner name,owner,organization,association,company",
        ),
        Column("kind", "choice", "Association, developer, owner or business.", "association", "party type,type"),
        Column("address", "text", "For letters.", "PO Box 7", "mailing address,postal address,owner address"),
        Column("city", "text", "If it is not in the address.", "Exampleton"),
        Column("state", "text", "If it is not in the address.", "WI"),
        Column("zip", "id", "If it is not in the address.", "00000", "zip code,postal code"),
        Column("contact", "text", "A person's name.", "Pat Example", "contact name,contact person"),
        Column("title", "text", "The office that they hold.", "Treasurer", "contact title"),
        Column("email", "emails", "One address, or several.", "hoa@example.org", _EMAIL),
        Column("phone", "id", "Their number.", "555-0100", "phone number,telephone,contact phone"),
    ],
    "agreements": [
        _id("agreement", "If empty: the site's agreement, or else a new one.", "MA-12", _AGREEMENT),
        _SITE,
        _FACILITY._replace(about="In place of the site: a facility there."),
        Column(
            "party",
            "name_of",
            "The id or name of who is responsible. One that is new needs an email or postal address here.",
            "Heron Hollow HOA",
            "party id,responsible party,responsible,party name,owner,owner name,association",
        ),
        Column("email", "emails", "Of that party.", "hoa@example.org", _EMAIL),
        Column("postal_address", "text", "Of that party.", "PO Box 7", "mailing address,owner address"),
        Column(
            "effective",
            "day",
            "Intervals are counted from it.",
            "3/14/2019",
            "effective date,agreement date,date signed,signed,start date,date",
        ),
        Column(
            "document",
            "id",
            "Its number at the Register of Deeds.",
            "0090001",
            ",".join(map(_NUMBERED.format, ("document", "doc", "recording"))),
        ),
        Column("track_from", "day", "Nothing is owed before it. If empty: the day of the import.", ""),
        Column("ends", "day", "Most never do.", "", "end date"),
        Column("provisions", "ids", "The required provisions that it has, or “all”.", "all"),
    ],
    "duties": [
        _UNDER._replace(field="agreement", about="The agreement's id.", also=f"under,{_AGREEMENT}"),
        _FACILITY._replace(about="If empty: the whole site. It can stand in for the agreement."),
        _id("duty", "If empty, it is made from the task.", "inspect"),
        Column("task", "text", "What must be done.", "Inspect the outlet", "duty,activity,description,action,name"),
        Column(
            "schedule",
            "text",
            "In the agreement's own words.",
            "twice a year, spring and fall",
            "frequency,wording,how often,when,interval",
        ),
        Column("clause", "id", "Where the agreement says so.", "Exhibit C.2", "section"),
        Column("estimate", "money", "What doing it once may cost.", "$1,200.50", "estimated cost,cost"),
        Column("starts", "day", "If empty: the agreement's effective date.", "", "start date"),
        Column(
            "party",
            "name_of",
            "If it is not whoever is responsible; “city” for your own.",
            "",
            "owed by,responsible party,responsible",
        ),
        Column("remind", "choice", "An extra reminder, this long before.", "18 months", "reminder"),
    ],
    "guarantees": [
        _id("guarantee", "If empty: the issuer's number.", "LC-3", "guarantee,bond id"),
        _UNDER,
        _SITE._replace(about="In place of the agreement: its site."),
        Column("instrument", "choice", "Letter of credit, surety bond or cash.", "letter of credit", "type,kind"),
        Column("construction", "money", "That portion.", "$100,000", "construction amount,construction portion"),
        Column("maintenance", "money", "That portion.", "$20,000", "maintenance amount,maintenance portion"),
        Column("expires", "day", "Its last day.", "6/30/2027", "expiry,expiration,expiration date,expiry date"),
        Column("issuer", "text", "The bank or surety.", "Example Bank", "bank,surety"),
        Column("number", "id", "The issuer's number.", "000123", ",".join(map(_NUMBERED.format, ("bond", "loc")))),
        Column("posted_by", "name_of", "A party's id or name.", "", "principal,developer"),
        Column("posted_on", "day", "When it was issued.", "3/14/2025", "date posted,posted,issue date,issued"),
        Column("evergreen", "yes_no", "Whether it renews by itself.", "no", "auto renew"),
        Column("perpetual", "yes_no", "Whether it says that it never expires.", "no"),
    ],
    "work": [
        _id("work", "Your own number for the visit, if it has one.", "", "inspection id,visit id,work order"),
        _FACILITY,
        _UNDER._replace(about="The agreement's or permit's id, if the facility does not settle it."),
        Column(
            "date", "moment", "The day, and maybe the time.", "5/14/2026", "at,inspection date,date done,when", True
        ),
        Column("duties", "text", "The ids or tasks of those that it met, with semicolons.", "inspect", "duty,task"),
        Column("by", "text", "Who did it.", "Sam Example", "inspector,inspected by,performed by"),
        Column("kind", "choice", "Inspection or maintenance.", "inspection", "type,work type"),
        Column("done_by", "choice", "For the city, or for the owner.", "owner", "city or owner"),
        Column("phase", "text", "Of construction, under a permit.", ""),
        Column("findings", "text", "What was wrong.", "Burrow in the berm", "finding,deficiencies,deficiency"),
        Column("repair_due", "day", "Only if that is still to be repaired: it is then chased.", ""),
        Column("note", "text", "Anything else.", "", "notes,comments,comment,remarks"),
    ],
}


def folded(heading: str) -> str:
    """Without case, spacing, punctuation or a closing remark in brackets."""
    return re.sub(r"[^\w#]|_", "", re.sub(r"(?<=\S)\s*\([^()]*\)\W*$", "", heading.casefold()))


def kind_named(name: str) -> str:
    if name.lower() not in KINDS:
        raise BadInput(unknown("kind", name, KINDS), "--as")
    return name.lower()


def matched(kind: str, header: Sequence[str], chosen: Mapping[str, str]) -> tuple[dict[str, str], list[str]]:
    """The column of each field that has one, and what the user should know. An empty choice means no column."""
    fields = {column.field: column for column in KINDS[kind]}
    stray = [field for field in chosen if field not in fields]
    if stray:
        raise BadInput(unknown(f"field of {kind}:", stray[0], fields))
    found = {field: _named(name, header) for field, name in chosen.items() if name}
    notes = []
    # Every field's likeliest heading goes before any field's next.
    for rank in range(max(len(column.headings) for column in fields.values())):
        for field, column in fields.items():
            if field not in found and field not in chosen:
                wanted = column.headings[rank : rank + 1]
                names = [name for name in header if [folded(name)] == wanted and name not in found.values()]
                found |= {field: names[0]} if names else {}
                if names[1:]:
                    notes.append(f"The {field} was read from {quoted(names[0])}, and {quoted(names[1])} was kept.")
    return {field: found[field] for field in fields if field in found}, notes


def _named(name: str, header: Sequence[str]) -> str:
    for spelling in (str, str.casefold, folded):
        same = [heading for heading in header if spelling(heading) == spelling(name)]
        if same:
            if same[1:]:
                raise BadInput(f"{quoted(name)} could be the column {quoted(same[0])} or {quoted(same[1])}")
            return same[0]
    raise BadInput(unknown("column", name, header))
