"""Staff's view of the certifications that are owed, and the yearly letter to all owners."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from fastapi import Response

from monitor.actions.mail.letters import MAX_IN_A_BATCH
from monitor.actions.owners.yearly_letters import send_yearly_letters
from monitor.model.owners.submissions import Certification, Submission
from monitor.model.records.agreements import SIGNS_OF_AN_ENGINEER, Agreement
from monitor.model.records.context import Context
from monitor.reports.owners.certifying import standings
from monitor.reports.owners.yearly_letters import YearlyLetter, each_letter
from monitor.store.records import context, records
from monitor.web.forms import Entered, Field, Form, posted_version
from monitor.web.guard import ANY_ROLE, STAFF_OR_DIRECTOR, CurrentRequest, Pages
from monitor.web.jobs.running import may_take_long
from monitor.web.listing import Cell, Listing, dated, status
from monitor.web.page_request import PageRequest
from monitor.web.templating import counted, url

router = Pages()
_SHOWN = 200


@router.page("/certifications", ANY_ROLE)
def list_certifications(request: CurrentRequest) -> Response:
    with request.town.view() as session:
        db, rules, _ = session
        likely = {one.id: one for one in records.holding(db, Agreement, *SIGNS_OF_AN_ENGINEER)}
        found = standings(session, Context(rules, {}, {}, {}, {}, likely, {}))
        owed_by = (one.owed.party for one in found)
        names = context.load(db, rules, [], likely, [], owed_by, (one.owed.facility for one in found))
    rows = [
        (
            Cell(names.place(owed.under, owed.facility), url("agreement", owed.under)),
            Cell(names.party(owed.party), url("party", owed.party) if owed.party in names.parties else None),
            dated(owed.due, names.rules.calendar),
            Cell("To review", url("submission", waiting.id)) if waiting else status(state),
            *_last(request, last),
        )
        for owed, state, waiting, last in found
    ]
    columns = ("Where", "Owner", "Due", "Status", "Last certified", "Engineer")
    actions = {"Send the yearly letter": "/yearly-letter"} if request.may("staff", "director") else {}
    lead = "The duties that need an engineer's signed inspection. To add one, edit the duty and say who signs."
    return Listing(request, "Certifications", columns, rows, ("Status",), "Due", actions, lead).show()


@router.form("/yearly-letter", STAFF_OR_DIRECTOR)
@may_take_long("Yearly letters", to_open=True)
def yearly_letter(request: CurrentRequest) -> Response:
    with request.town.view() as session:
        year = session.today.year
        every = list(_in_brief(each_letter(session)))

    def save(entered: Entered) -> Response:
        sent = send_yearly_letters(request.town, posted_version(request, "year"), entered["note"], request.by)
        said = f"{counted(sent.mailed, 'owner')} will get it by email."
        if not sent.printed:
            return request.redirect("/yearly-letter", said if sent.mailed else "Nobody was left to send it to.")
        more = " Send it again for the rest." if sent.printed == MAX_IN_A_BATCH else ""
        said += f" Print and post {counted(sent.printed, 'letter')}.{more}"
        return request.redirect(url("letters", ready=sent.batch), said)

    fields = [Field("note", "A word from the office", "area", "If you wish. Every owner will read it.")]
    form = Form(request, f"The yearly letter, {year}", fields, {}, "Send it to all", back="/certifications")
    form.hidden = {"year": year}
    form.template = "owners/yearly_letter.html"
    form.extra = {"every": every, "shown": _SHOWN}
    return form.handle(save)


def _in_brief(every: Iterable[YearlyLetter]) -> Iterator[YearlyLetter]:
    """The page only counts those that it does not show."""
    to_send = 0
    for letter in every:
        is_to_send = not letter.is_sent and letter.way != "nowhere"
        to_send += is_to_send
        yield letter if is_to_send and to_send <= _SHOWN else replace(letter, facilities=[], duties=[], listed=[])


def _last(request: PageRequest, last: Submission | None) -> tuple[Cell, str]:
    if not last or not isinstance(last.request, Certification):
        return Cell(""), ""
    when = dated(last.request.at, request.town.rules.calendar)._replace(link=url("submission", last.id))
    return when, f"{last.request.by}, {last.request.license}"
