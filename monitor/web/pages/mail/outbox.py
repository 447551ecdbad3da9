"""The mail that has gone, and the mail that has not."""

from collections.abc import Iterator, Sequence

from fastapi import Response

from monitor.actions.mail.deliver import resume_sending, retry_now
from monitor.actions.operations.backups.taking import has_to_choose
from monitor.reports.mail.outbox import outbox_rows
from monitor.store.database import AnyRow
from monitor.store.mail import listed, outbox
from monitor.web.guard import ANY_ROLE, STAFF_OR_DIRECTOR, CurrentRequest, Pages
from monitor.web.listing import Cell, Listing, Paged, Row, dated
from monitor.web.page_request import found
from monitor.web.templating import counted, url

router = Pages()


@router.page("/mail", ANY_ROLE)
def list_mail(request: CurrentRequest) -> Response:
    lead = "The demo sends nothing. These are the mails that would have gone." if request.backend.is_demo else ""
    with request.town.view() as session:
        waiting = outbox_rows(session)
        paused = outbox.paused_because(session.db)

        def draw(rows: Sequence[AnyRow]) -> Iterator[Row]:
            for mail, to, subject, at in rows:
                yield Cell(subject, url("message", mail)), to, dated(at, session.rules.calendar)

        rows = Paged(session, listed.sent(session), draw, is_cut=True)
        listing = Listing(request, "Mail", ("Subject", "To", "Sent"), rows, dates="Sent", lead=lead)
    return listing.show("mail/mail.html", waiting=waiting, paused=paused, has_to_choose=has_to_choose(request.town))


@router.page("/message", ANY_ROLE)
def show_message(request: CurrentRequest) -> Response:
    with request.town.view() as session:
        message = found(outbox.message(session.db, request.query("id")))
    return request.render("mail/sent.html", message.subject, message=message)


@router.button("/mail/retry", STAFF_OR_DIRECTOR)
def retry(request: CurrentRequest) -> Response:
    return request.redirect(
        "/mail", f"{counted(retry_now(request.town, request.by), 'notice')} will be tried again now."
    )


@router.button("/mail/resume", STAFF_OR_DIRECTOR)
def resume(request: CurrentRequest) -> Response:
    resume_sending(request.town, request.by, take_over=bool(request.posted("take_over")))
    return request.redirect("/mail", "Sending is resumed.")
