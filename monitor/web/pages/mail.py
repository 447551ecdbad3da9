"""The mail that has gone, and the mail that has not."""

from fastapi import Response

from monitor.actions.deliver import resume_sending, retry_now
from monitor.reports.mail import outbox_rows
from monitor.store import outbox
from monitor.web.guard import ANY_ROLE, KEEPERS, Here, Pages
from monitor.web.listing import Cell, Listing, dated
from monitor.web.templating import counted, url
from monitor.web.visit import found

router = Pages()


@router.page("/mail", ANY_ROLE)
def list_mail(here: Here) -> Response:
    lead = "The demo sends nothing. These are the mails that would have gone." if here.backend.is_demo else ""
    with here.town.view() as session:
        db, calendar = session.db, session.rules.calendar
        waiting, paused, sent = outbox_rows(session), outbox.paused_because(db), outbox.latest_sent(db)
        rows = ((Cell(subject, url("message", name)), to, dated(at, calendar)) for name, to, subject, at in sent)
        listing = Listing(here, "Mail", ("Subject", "To", "Sent"), rows, dates="Sent", lead=lead)
        return listing.show("mail.html", waiting=waiting, paused=paused)


@router.page("/message", ANY_ROLE)
def show_message(here: Here) -> Response:
    with here.town.view() as session:
        message = found(outbox.message(session.db, here.query("id")))
    return here.page("sent.html", message.subject, message=message)


@router.button("/mail/retry", KEEPERS)
def retry(here: Here) -> Response:
    return here.go("/mail", f"{counted(retry_now(here.town, here.by), 'notice')} will be tried again now.")


@router.button("/mail/resume", KEEPERS)
def resume(here: Here) -> Response:
    resume_sending(here.town, here.by)
    return here.go("/mail", "Sending is resumed.")
