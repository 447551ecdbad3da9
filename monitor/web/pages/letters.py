"""Letters for the post: those to print, and the copies that are kept."""

from fastapi import Response

from monitor.actions.papers import batch_pdf, make_for_event, print_batch
from monitor.model.errors import BadInput
from monitor.reports.papers import standing, waiting
from monitor.store import context, papers
from monitor.web.exports import as_download
from monitor.web.guard import ANY_ROLE, Here, Pages
from monitor.web.listing import Cell, Listing, dated
from monitor.web.templating import url
from monitor.web.visit import found

router = Pages()


@router.page("/letters", ANY_ROLE)
def list_letters(here: Here) -> Response:
    with here.town.view() as session:
        names, made = context.whole(session.db, session.rules), papers.where(session.db)
        live = {row.file for row in standing(session)}
        to_print = [(row.file, row.subject, row.party) for row in made if not row.batch and row.file in live]
        to_print += [(wanted.key, wanted.title, wanted.party) for wanted in waiting(session)]
    rows = [
        (
            Cell(row.subject + " (void)" * (row.file not in live), url("file", row.file)),
            names.party(row.party),
            dated(row.made_at, session.rules.calendar),
            Cell(row.batch or "", url("letters/batch", row.batch)),
        )
        for row in reversed(made)
    ]
    listing = Listing(here, "Letters", ("Letter", "To", "Made", "Batch"), rows, dates="Made")
    return listing.show("letters.html", to_print=to_print, names=names)


@router.button("/letters/print", ANY_ROLE)
def print_letters(here: Here) -> Response:
    if not (batch := print_batch(here.town, here.all_posted("letter"), here.by)):
        raise BadInput("No letter that is still waiting was ticked.")
    return here.go(url("letters", ready=batch))


@router.page("/letters/batch", ANY_ROLE)
def show_batch(here: Here) -> Response:
    return as_download(found(batch_pdf(here.town, here.query("id"))), "letters", "pdf")


@router.button("/letters/make", ANY_ROLE)
def make_again(here: Here) -> Response:
    found(make_for_event(here.town, here.query("id"), here.by, again=True) or None)
    return here.go(url("event", here.query("id")), "A new letter is ready to print. Any earlier one is kept.")
