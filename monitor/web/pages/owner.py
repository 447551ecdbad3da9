"""An owner's page, reached by a link with no password. Opening any of it changes nothing."""

from datetime import datetime

from fastapi import Response

from monitor.actions import owners
from monitor.model.submissions import ContactChange, OtherWork, TimeRequest, WorkReport
from monitor.reports.feed import feed
from monitor.reports.holdings import holdings
from monitor.web.forms import PHOTOS, Entered, Field, Form, Group
from monitor.web.guard import OPEN, OWNER, Here, Pages
from monitor.web.sending import owed_by_holder, send
from monitor.web.visit import Visit, found
from monitor.web.work_fields import phase_fields

router = Pages()


@router.form("/owner", OPEN)
def ask_for_link(here: Here) -> Response:
    def save(entered: Entered) -> Response:
        owners.ask_for_link(here.town, entered["email"], here.client)
        return here.go("/owner", "If we have that address on file, a link is on its way to it.")

    lead = "Associations and other owners need no password. Give the address that we write to, and we will mail a link."
    fields = [Field("email", "Email address", "email", required=True)]
    return Form(here, "Get a link to your page", fields, submit="Mail me a link", lead=lead).handle(save)


@router.page("/owner/{secret}", OWNER)
def show_page(here: Here) -> Response:
    return _page(here, "owner.html", "")


@router.page("/owner/{secret}/handover", OWNER)
def show_handover(here: Here) -> Response:
    return _page(here, "handover.html", "Handover pack: ")


@router.form("/owner/{secret}/report", OWNER, uploads=True)
def report_work(here: Here) -> Response:
    owed, other = None, _as_needed(here)
    if other:
        lead, phase = f"{other['task']}.", []
    else:
        owed, lead, history = owed_by_holder(here)
        phase = phase_fields(history)
    timed = bool(owed and isinstance(owed.due, datetime))
    fields = [
        Field("at", "When it was done", "moment" if timed else "date", "Give the time too." * timed, True),
        Field("by", "Who did it", hint="A person or a company.", required=True),
        *phase,
        Field("note", "What was done or seen", "area"),
        PHOTOS,
    ]
    return send(here, "Report work", lead, fields, OtherWork if other else WorkReport, owed, other)


@router.form("/owner/{secret}/more-time", OWNER)
def ask_for_time(here: Here) -> Response:
    owed, lead, _ = owed_by_holder(here)
    fields = [
        Field("until", "The day it can be done by", "date", "The deadline stands until we accept.", required=True),
        Field("reason", "Reason", "area", required=True),
    ]
    return send(here, "Ask for more time", lead, fields, TimeRequest, owed)


@router.form("/owner/{secret}/contacts", OWNER)
def change_contacts(here: Here) -> Response:
    today = here.town.rules.calendar.day(here.town.clock())
    joining = [
        Field("email", "Email address", "email"),
        Field("name", "Name"),
        Field("title", "Office held"),
        Field("phone", "Phone"),
    ]
    fields: list[Field | Group] = [
        Field("leaving", "Who is leaving", "checks", choices={to: to for to in here.owner.party.emails_on(today)}),
        Group("Who is joining", joining),
        Field("on", "From", "date", required=True),
    ]
    lead = "We check each change before it is made, and tell the present contacts."
    return send(here, "Change the contacts", lead, fields, ContactChange, None, {"on": today})


@router.button("/owner/{secret}/calendar", OWNER)
def subscribe(here: Here) -> Response:
    address = owners.issue_feed(here.town, here.owner)
    text = (
        "In your calendar, choose “subscribe” or “from URL” and paste this. It shows your deadlines and nothing else."
    )
    webcal = "webcal://" + address.partition("://")[2]
    return here.page(
        "message.html", "Your calendar", text=text, secret=address, webcal=webcal, onward=(here.home, "Done")
    )


@router.page("/calendar/{secret}.ics", OPEN)
def calendar_feed(here: Here, secret: str) -> Response:
    owner = found(owners.owner_with(here.town, "feed", secret))
    with here.town.view() as session:
        return Response(feed(session, owner.party), media_type="text/calendar")


def _page(here: Visit, template: str, prefix: str) -> Response:
    party = here.owner.party
    with here.town.view() as session:
        own, title = holdings(session, party), prefix + (party.name or party.id)
        return here.page(template, title, party=party, own=own, names=own.context, rules=session.rules)


def _as_needed(here: Visit) -> Entered:
    """The duty with no deadline that the address names, if it names one."""
    if not here.query("duty"):
        return {}
    with here.town.view() as session:
        duties = {(agreement, duty.id): duty for agreement, duty in holdings(session, here.owner.party).as_needed}
    duty = found(duties.get((here.query("under"), here.query("duty"))))
    return {"under": here.query("under"), "duty": duty.id, "task": duty.task or duty.id}
