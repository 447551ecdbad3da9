"""The standing waivers that were granted, and the forms that end one early or undo it."""

from collections.abc import Sequence

from fastapi import Response

from monitor.actions.obligations.waiving import Fields, ending, undoing
from monitor.model.errors import BadInput
from monitor.model.fields import counted
from monitor.model.obligations.waivers import StandingWaiver
from monitor.reports.obligations.waivers import batches, task_of
from monitor.reports.records.readers import STAFF_READ
from monitor.store.records import context, histories
from monitor.store.session import Session
from monitor.web.forms import Entered, Field, Form, Preview
from monitor.web.guard import ANY_ROLE, STAFF_OR_DIRECTOR, CurrentRequest, Pages
from monitor.web.jobs.running import may_take_long
from monitor.web.listing import Cell, Listing, dated, status
from monitor.web.page_request import PageRequest, found
from monitor.web.pages.obligations.waivers.previews import name_for, prepare, preview_or_save
from monitor.web.templating import url

router = Pages()
_NAMED = 3


@router.page("/waivers", ANY_ROLE)
def list_waivers(request: CurrentRequest) -> Response:
    with request.town.view() as session:
        granted = batches(session).values()
        names = context.load(session.db, session.rules, [], {under for one in granted for under in one.under})
    calendar = session.rules.calendar
    rows = []
    for batch in granted:
        sites = list(dict.fromkeys(map(names.site_of, batch.under)))
        more = f", and {len(sites) - _NAMED:,} more" if sites[_NAMED:] else ""
        reason = Cell(batch.granted[0].event.reason, url("waiver", batch.id))
        days = (dated(batch.first, calendar), dated(batch.last, calendar))
        rows.append((reason, ", ".join(sites[:_NAMED]) + more, *days, status(batch.status(session.today))))
    actions = {"Waive for a time": "/waivers/new"} if request.may("staff", "director") else {}
    lead = "Each excuses whatever falls due in its days, such as a frozen winter's inspections."
    columns = ("Reason", "Where", "From", "Through", "Status")
    return Listing(request, "Standing waivers", columns, rows, ("Status",), actions=actions, lead=lead).show()


@router.page("/waiver", ANY_ROLE)
def show_waiver(request: CurrentRequest) -> Response:
    with request.town.view() as session:
        batch = found(batches(session).get(request.query("id")))
        under = {one.entry.under for one in batch.granted}
        kept = histories.load(session.db, session.rules, under)
        names = context.load(session.db, session.rules, [], under)
    return request.render("obligations/waivers/waiver.html", "Standing waiver", batch=batch, kept=kept, names=names)


@router.form("/waiver/end", STAFF_OR_DIRECTOR)
@may_take_long("Ending waivers")
def end_waivers(request: CurrentRequest) -> Response:
    with request.town.view() as session:
        standing = _standing(request, session)
        kept = histories.load(session.db, session.rules, {one.entry.under for one in standing})
        names = context.load(session.db, session.rules, [], kept)
    today = session.today
    choices = {
        one.id: f"{names.site_of(one.entry.under)}: {task_of(one, kept[one.entry.under])}. "
        f"{one.event.reason}, through {session.rules.calendar.brief(one.last)}"
        for one in standing
    }
    hint = "What falls due through this day stays waived. An earlier day can make some of it overdue."
    parts = [
        Field("waivers", "Waivers", "checks", required=True, choices=choices),
        Field("until", "Last day that is waived", "date", hint, required=True),
    ]
    running = [one.id for one in standing if one.first <= today < one.last]
    form = Form(request, "End a waiver early", parts, {"waivers": running, "until": today})
    under = request.query("under")
    back = url(kept[under].record.noun, under) if under in kept else url("waiver", request.query("id"))
    prepare(form, back if standing else "/waivers")

    def save(entered: Entered) -> Response | Preview:
        last = session.rules.calendar.day(request.read_when(entered["until"], "until"))

        def planned(session: Session) -> list[Fields]:
            chosen = [one for one in _standing(request, session) if one.id in entered["waivers"]]
            if len(chosen) < len(entered["waivers"]):
                raise BadInput("one of those has been undone since, or has run out. Check the rest", "waivers")
            return ending(chosen, last)

        saying = f"Saved. The last day that is waived is {session.rules.calendar.words(last)}."
        return preview_or_save(form, planned, name_for(form, "ended-"), back, saying)

    return form.handle(save)


@router.form("/waiver/undo", STAFF_OR_DIRECTOR)
@may_take_long("Undoing waivers")
def undo_waivers(request: CurrentRequest) -> Response:
    with request.town.view() as session:
        batch = found(batches(session).get(request.query("id")))
    if not batch.standing:
        return request.redirect(url("waiver", batch.id), "Undone. Nothing of it stands.")
    reason = Field("reason", "Reason", hint=STAFF_READ, required=True)
    form = Form(request, "Undo a waiver", [reason], {"reason": "It was granted in error"})
    prepare(form, url("waiver", batch.id))
    form.lead = (
        f"This voids {counted(len(batch.standing), 'waiver')}, as if none had been granted, so what was waived is owed "
        "again. To keep the days that have passed, end it early instead."
    )

    def save(entered: Entered) -> Response | Preview:
        def planned(session: Session) -> list[Fields]:
            return undoing(batches(session)[batch.id].standing, entered["reason"])

        return preview_or_save(form, planned, name_for(form, "undone-"), url("waiver", batch.id), "Undone.")

    return form.handle(save)


def _standing(request: PageRequest, session: Session) -> Sequence[StandingWaiver]:
    """Those of a batch, or those under one agreement or permit that were granted for days still to come."""
    under = request.query("under")
    if not under:
        return found(batches(session).get(request.query("id"))).standing
    history = found(histories.load(session.db, session.rules, [under], visits=False).get(under))
    return [one for one in history.waivers if session.today <= one.granted_until]
