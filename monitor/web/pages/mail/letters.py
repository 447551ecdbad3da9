"""Letters for the post: those to print, and the copies that are kept."""

from fastapi import Response

from monitor.actions.mail.letters import batch_pdf, make_for_event, print_batch
from monitor.model.errors import BadInput
from monitor.reports.mail.letters import standing, waiting
from monitor.store.mail import letters
from monitor.store.records import context
from monitor.web.downloads import as_download
from monitor.web.guard import ANY_ROLE, CurrentRequest, Pages
from monitor.web.listing import Cell, Listing, dated
from monitor.web.page_request import found
from monitor.web.templating import url

router = Pages()


@router.page("/letters", ANY_ROLE)
def list_letters(request: CurrentRequest) -> Response:
    with request.town.view() as session:
        names = context.whole(session.db, session.rules)
        made = letters.where(session.db)
        live = {row.file for row in standing(session)}
        to_print = [(row.file, row.subject, row.party) for row in made if not row.batch and row.file in live]
        to_print += [(wanted.key, wanted.title, wanted.party) for wanted in waiting(session)]
    rows = [
        (
            Cell(row.subject if row.file in live else f"{row.subject} (void)", url("file", row.file)),
            names.party(row.party),
            dated(row.made_at, session.rules.calendar),
            Cell(row.batch or "", url("letters/batch", row.batch)),
        )
        for row in reversed(made)
    ]
    listing = Listing(request, "Letters", ("Letter", "To", "Made", "Batch"), rows, dates="Made")
    return listing.show("mail/letters.html", to_print=to_print, names=names)


@router.button("/letters/print", ANY_ROLE)
def print_letters(request: CurrentRequest) -> Response:
    batch = print_batch(request.town, request.all_posted("letter"), request.by)
    if not batch:
        raise BadInput("No letter that is still waiting was ticked.")
    return request.redirect(url("letters", ready=batch))


@router.page("/letters/batch", ANY_ROLE)
def show_batch(request: CurrentRequest) -> Response:
    return as_download(found(batch_pdf(request.town, request.query("id"))), "letters", "pdf")


@router.button("/letters/make", ANY_ROLE)
def make_again(request: CurrentRequest) -> Response:
    found(make_for_event(request.town, request.query("id"), request.by, again=True) or None)
    return request.redirect(
        url("event", request.query("id")), "A new letter is ready to print. Any earlier one is kept."
    )
