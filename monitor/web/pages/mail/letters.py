"""Letters for the post: those to print, and the copies that are kept."""

from collections.abc import Iterator, Sequence

from fastapi import Response

from monitor.actions.mail.letters import MAX_IN_A_BATCH, batch_pdf, let_stand, make_for_event, print_batch
from monitor.model.errors import BadInput
from monitor.model.records.parties import Party
from monitor.reports.mail.letters import corrections, first_waiting, marks_for
from monitor.store.database import AnyRow
from monitor.store.mail import letters
from monitor.store.records import context, listed
from monitor.web.downloads import as_download
from monitor.web.guard import ANY_ROLE, CurrentRequest, Pages
from monitor.web.jobs.running import may_take_long
from monitor.web.listing import PAGE, Cell, Listing, Paged, Row, dated
from monitor.web.page_request import found
from monitor.web.templating import url

router = Pages()


@router.page("/letters", ANY_ROLE)
def list_letters(request: CurrentRequest) -> Response:
    def draw(made: Sequence[AnyRow]) -> Iterator[Row]:
        marks = marks_for(session, made)
        parties = listed.Names(session.db, Party).load(row.party for row in made)
        for row in made:
            yield (
                Cell(f"{row.subject} ({marks[row.file]})" if marks[row.file] else row.subject, url("file", row.file)),
                parties[row.party],
                dated(row.made_at, session.rules.calendar),
                Cell(row.batch or "", url("letters/batch", row.batch)),
            )

    with request.town.view() as session:
        first, more = first_waiting(session, None if request.query("waiting") == "all" else PAGE)
        to_print = [(letter, letter.lateness(session)) for letter in first]
        outdated = [(letter, letter.lateness(session)) for letter in corrections(session)]
        names = context.load(session.db, session.rules, [], parties=(one.party for one, _ in (*to_print, *outdated)))
        rows = Paged(session, letters.listed(session), draw)
        listing = Listing(request, "Letters", ("Letter", "To", "Made", "Batch"), rows, dates="Made")
    return listing.show("mail/letters.html", to_print=to_print, more=more, outdated=outdated, names=names)


@router.button("/letters/print", ANY_ROLE)
@may_take_long("Printing letters")
def print_letters(request: CurrentRequest) -> Response:
    chosen = set(request.all_posted("letter"))
    batch = print_batch(request.town, chosen, request.by)
    if not batch:
        raise BadInput("No letter that is still waiting was ticked.")
    with request.town.view() as session:
        printed = len(letters.where(session.db, batch=batch))
    rest = "The rest are below." if printed == MAX_IN_A_BATCH else "The rest were no longer waiting."
    short = f"The batch has {printed} of the {len(chosen)} that you ticked. {rest}" if printed < len(chosen) else ""
    return request.redirect(url("letters", ready=batch), short)


@router.button("/letters/let-stand", ANY_ROLE)
def decline_correction(request: CurrentRequest) -> Response:
    let_stand(request.town, request.posted("letter"), request.posted("seen"), request.by)
    return request.redirect(url("letters"), "No correction is offered for it now. It stays marked as outdated.")


@router.page("/letters/batch", ANY_ROLE)
def show_batch(request: CurrentRequest) -> Response:
    return as_download(found(batch_pdf(request.town, request.query("id"))), "letters", "pdf")


@router.button("/letters/make", ANY_ROLE)
def make_again(request: CurrentRequest) -> Response:
    event_id = request.query("id")
    if not make_for_event(request.town, event_id, request.by, again=True, even_if_late=bool(request.posted("late"))):
        raise BadInput("That entry has no letter to make. It may have been voided since the page was opened.")
    return request.redirect(url("event", event_id), "A new copy is made. Any earlier one is kept, and no longer waits.")
