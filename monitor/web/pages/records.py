"""Forms for parties and their contacts, sites, facilities, permits and guarantees."""

from fastapi import Response

from monitor.ingest.facility_types import read_checklists
from monitor.model.errors import BadInput
from monitor.model.fields import slug
from monitor.model.records import Contact, Facility, Guarantee, Party, Permit, Site
from monitor.store import records
from monitor.web.editing import APPLIES_FROM, Editor
from monitor.web.forms import Entered, Field, Group
from monitor.web.guard import ANY_ROLE, KEEPERS, Here, Pages
from monitor.web.templating import spaced
from monitor.web.visit import Visit, found

router = Pages()
_NAME = Field("name", "Name")
_LOCATION = Group(
    "On the map",
    [
        Field("latitude", "Latitude", hint="Decimal degrees, such as 43.0814."),
        Field("longitude", "Longitude", hint="West is negative, such as -88.9118."),
    ],
)
_CONTACT = [
    Field("email", "Email address", "email", "Reminders and the link to their page go here."),
    Field("title", "Office held", hint="Such as treasurer."),
    Field("phone", "Phone"),
]


def _words(*words: str) -> dict[str, str]:
    return {word: spaced(word) for word in words}


@router.form("/party/edit", KEEPERS)
def edit_party(here: Here) -> Response:
    editor = Editor(here, Party)

    def change(entered: Entered) -> Party:
        contact = {name: entered.pop(name, "") for name in ("email", "title", "phone", "contact")}
        contact["name"] = contact.pop("contact")
        return editor.changed(entered | ({"contacts": [contact]} if any(contact.values()) else {}))

    kinds = _words("association", "developer", "owner", "business", *filter(None, [editor.stored.get("kind")]))
    parts: list[Field | Group] = [_NAME, Field("kind", "Kind", "select", choices=kinds)]
    parts += [Field("address", "Postal address", "area"), editor.id_field()]
    parts += [] if editor.record else [Group("First contact", [Field("contact", "Contact's name"), *_CONTACT])]
    return editor.edit(editor.form("Edit party" if editor.record else "Add a party", parts), change)


@router.form("/party/contact", KEEPERS)
def edit_contact(here: Here) -> Response:
    editor = Editor(here, Party, must_exist=True)
    party, old = found(editor.record), _contact(here)

    def change(entered: Entered) -> Party:
        # Someone else may have changed the list meanwhile, so a place in it means nothing.
        contacts = list(party.contacts)
        same = [c for c in contacts if old and (c.email or c.name or c.phone) == (old.email or old.name or old.phone)]
        place = contacts.index(old if old in same else same[0]) if same else len(contacts)
        removes = entered.pop("remove", False)
        if not removes and not any(entered[name] for name in ("name", "email", "phone")):
            raise BadInput("is required, unless you give a name or phone number", "email")
        contacts[place : place + 1] = [] if removes else [Contact.parse(entered)]
        return editor.changed({"contacts": [contact.as_dict() for contact in dict.fromkeys(contacts)]})

    parts = [
        _NAME,
        *_CONTACT,
        Field("from", "First day", "date", "If they have yet to take office."),
        Field("until", "Last day", "date", "After it they get no mail, and their links stop working."),
        *([Field("remove", "Remove this contact, which was entered by mistake", "check")] if old else []),
    ]
    form = editor.form("Edit contact" if old else "Add a contact", parts, old.as_dict() if old else {})
    form.lead = f"For {editor.names.party(editor.stored['id'])}."
    return editor.edit(form, change)


def _contact(here: Visit) -> Contact | None:
    """The one at place `n` of the party's version `v`."""
    with here.town.view() as session:
        versions = records.versions(session.db, [Party], [here.query("id")])[here.query("id")]
    listed = {(str(v.number), str(n)): contact for v in versions for n, contact in enumerate(v.record.contacts, 1)}
    return found(listed.get((here.query("v"), here.query("n")))) if here.query("n") else None


@router.form("/site/edit", KEEPERS)
def edit_site(here: Here) -> Response:
    editor = Editor(here, Site)
    gauges = {name: editor.names.source(name) for name, s in editor.names.sources.items() if s.measures == "rain"}
    parts: list[Field | Group] = [
        _NAME,
        Field("address", "Address"),
        Field("parcels", "Parcel numbers", "lines", "One on each line."),
        Field("gauge", "Rain gauge", "select", "Duties after rain need one.", choices=gauges),
        Field("backup_gauge", "Backup gauge", "select", "It stands in while the first is silent.", choices=gauges),
        *([APPLIES_FROM] if editor.record else []),
        editor.id_field(),
        _LOCATION,
    ]
    chosen = (here.posted("gauge"), here.posted("backup_gauge"))
    moved = bool(editor.record and here.form and chosen != (editor.record.gauges or ("", "")))
    return editor.edit(editor.form("Edit site" if editor.record else "Add a site", parts), previews=moved)


@router.form("/facility/edit", KEEPERS)
def edit_facility(here: Here) -> Response:
    editor = Editor(here, Facility)
    types = {name: checklist.name for name, checklist in read_checklists(here.town.home).facilities.items()}
    types = _words(*sorted({f.type for f in editor.names.facilities.values() if f.type})) | types | _words("other")
    kind = Field("type", "Type", "select", "It chooses the inspection checklist.", choices=types)
    hint = "For the annual report. If empty, it follows from who is responsible."
    ownership = Field("ownership", "Ownership", "select", hint, choices=_words("public", "private"))
    parts: list[Field | Group] = [editor.site_field(), _NAME, kind, ownership, editor.id_field(), _LOCATION]

    def change(entered: Entered) -> Facility:
        if not editor.record and not entered["id"]:  # Every site has a "North pond".
            entered["id"] = f"{entered['site'][:50]}-{slug(entered['name'] or entered['type'] or 'facility')}"
        return editor.changed(entered)

    return editor.edit(editor.form("Edit facility" if editor.record else "Add a facility", parts), change)


@router.form("/permit/edit", KEEPERS)
def edit_permit(here: Here) -> Response:
    editor = Editor(here, Permit)
    types = {"erosion": "Erosion control", "stormwater": "Stormwater"}
    parts = [
        editor.id_field("The permit's number.", required=True),
        editor.site_field(),
        Field("party", "Issued to", "select", required=True, choices=editor.parties()),
        Field("type", "Type", "radios", "The rule pack supplies its duties.", True, types),
        Field(
            "planned_start", "Planned start of work", "date", "A notice that is owed in advance counts back from it."
        ),
        Field("building_permit_ends", "Its building permit ends", "date", "Some ordinances let it last as long."),
        Field("track_from", "Track from", "date", "For a permit that is well under way: nothing is owed before it."),
        *([APPLIES_FROM] if editor.record else []),
    ]
    return editor.edit(
        editor.form("Edit permit" if editor.record else "Add a permit", parts), previews=bool(editor.record)
    )


@router.form("/guarantee/edit", ANY_ROLE)
def edit_guarantee(here: Here) -> Response:
    editor = Editor(here, Guarantee)
    names, stored = editor.names, filter(None, [editor.stored.get("instrument")])
    unders = {name: f"{name}: {names.site_of(name)}" for name in (*names.agreements, *names.permits)}
    parts = [
        editor.id_field("Your own reference.", required=True),
        Field("under", "Agreement or permit", "select", required=True, choices=unders),
        Field("instrument", "Kind", "select", choices=_words("letter_of_credit", "surety_bond", "cash", *stored)),
        Field("construction", "Construction portion", "number", "In dollars."),
        Field("maintenance", "Maintenance portion", "number", "In dollars."),
        Field("issuer", "Issuer"),
        Field("number", "Issuer's number"),
        Field("posted_by", "Posted by", "select", choices=editor.parties()),
        Field("posted_on", "Posted on", "date", "A letter of credit with no expiry date runs from this day."),
        Field("expires", "Expires", "date", "As it was issued. A renewal is recorded on the guarantee's page."),
        Field("evergreen", "It renews each year unless the issuer gives notice", "check"),
        Field("perpetual", "It says that it never expires", "check"),
    ]
    return editor.edit(editor.form("Edit guarantee" if editor.record else "Add a guarantee", parts))
