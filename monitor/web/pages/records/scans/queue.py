"""The queue of exhibits: many files in, the progress of each, and the way from one review to the next."""

from fastapi import HTTPException, Response
from starlette.datastructures import UploadFile

from monitor.actions.records.exhibits import queue
from monitor.ingest.exhibits import exhibit_from
from monitor.ingest.text import MB
from monitor.ingest.uploads import LARGEST_MB, read_print
from monitor.model.errors import BadInput, Problem
from monitor.model.fields import counted
from monitor.reports.records.exhibit_queue import Queued, agreement_labels, described
from monitor.store.database import AnyRow
from monitor.store.records import exhibit_queue
from monitor.web.forms import Entered, Field, Form
from monitor.web.guard import LARGEST_WITH_FILES_MB, MAX_FILES_SENT, STAFF_OR_DIRECTOR, CurrentRequest, Pages
from monitor.web.page_request import PageRequest
from monitor.web.templating import url

router = Pages()
IN_QUEUE = "queued-"
"""Begins the `file` in the address of an exhibit that is in the queue."""
_REVIEWED_SHOWN = 20


@router.form("/exhibits", STAFF_OR_DIRECTOR, uploads=True)
def show_queue(request: CurrentRequest) -> Response:
    def save(_: Entered) -> Response:
        sent = [one for one in request.form.getlist("files") if isinstance(one, UploadFile) and one.filename]
        if not sent:
            raise BadInput("Choose at least one file.")
        added = []
        refusals = []
        for one in sent:
            try:
                upload = read_print(one.filename or "", one.file.read(LARGEST_MB * MB + 1))
                added.append(queue.add(request.town, upload, request.by))
            except BadInput as error:
                refusals.append(str(error))
        repeats = [one.earlier.name for one in added if one.earlier]
        said = f"{counted(len(added) - len(repeats), 'file')} added."
        said += f" Already here, and not added again: {', '.join(dict.fromkeys(repeats))}." if repeats else ""
        if refusals:
            form.extra = _listed(request)
            raise BadInput.of([Problem((), text) for text in (said, *refusals)])
        return request.redirect("/exhibits", said)

    hint = (
        f"PDF, DOCX, PNG, JPEG or TIFF, each at most {LARGEST_MB} MB. Up to {MAX_FILES_SENT} files and "
        f"{LARGEST_WITH_FILES_MB} MB at a time. Each is matched to its agreement by document number or file name."
    )
    form = Form(request, "Exhibits to review", [Field("files", "Agreements or their exhibits", "files", hint)])
    form.submit = "Add to the queue"
    form.template = "records/queue.html"
    form.extra = _listed(request)
    return form.handle(save)


@router.page("/exhibits/open", STAFF_OR_DIRECTOR)
def open_queued(request: CurrentRequest) -> Response:
    """Leads to whatever the file needs next."""
    one = _asked_for(request)
    if one.state in ("waiting", "reading", "refused"):
        return request.render("records/queued.html", one.name, one=one)
    return request.redirect(_address_of(one))


@router.form("/exhibits/match", STAFF_OR_DIRECTOR)
def match_queued(request: CurrentRequest) -> Response:
    one = _asked_for(request)
    with request.town.view() as session:
        labels = agreement_labels(session)

    def save(entered: Entered) -> Response:
        chosen = entered["agreement"] or entered.get("likely")
        if not chosen:
            raise BadInput("Choose the agreement that it is of.")
        queue.choose_agreement(request.town, one.id, chosen)
        return request.redirect(url("exhibits/open", one.id))

    likely = {agreement: labels[agreement] for agreement in one.match.likely if agreement in labels}
    fields = [
        *([Field("likely", "It may be of", "radios", choices=likely)] if likely else []),
        Field("agreement", "Or of another agreement" if likely else "Agreement", "select", choices=labels),
    ]
    form = Form(request, "Which agreement is it of?", fields, {"agreement": one.match.agreement}, "Review it")
    form.lead = "" if one.match.agreement else one.match.why
    if one.reviewed_at and one.match.agreement:
        form.lead = f"It was reviewed for {one.match.agreement}. Any duties saved there stay until you remove them."
    form.back = "/exhibits"
    form.template = "records/queued_match.html"
    with request.town.view() as session:
        body = exhibit_queue.body_of(session.db, one.id)
    form.extra = {"one": one, "exhibit": body and exhibit_from(body)}
    return form.handle(save)


@router.page("/exhibits/next", STAFF_OR_DIRECTOR)
def skip_queued(request: CurrentRequest) -> Response:
    return request.redirect(_next_after(request, request.query("id")) or "/exhibits")


@router.button("/exhibits/done", STAFF_OR_DIRECTOR)
def finish_queued(request: CurrentRequest) -> Response:
    one = _asked_for(request)
    address = reviewed(request, one.id, request.posted("agreement"))
    return request.redirect(address or "/exhibits", f"{one.name} is marked as reviewed.")


@router.button("/exhibits/retry", STAFF_OR_DIRECTOR)
def retry_queued(request: CurrentRequest) -> Response:
    queue.try_again(request.town, _asked_for(request).id)
    return request.redirect(url("exhibits/open", request.query("id")))


@router.button("/exhibits/remove", STAFF_OR_DIRECTOR)
def remove_queued(request: CurrentRequest) -> Response:
    queue.remove(request.town, request.query("id"), request.by)
    return request.redirect("/exhibits", "It is out of the queue.")


def row_of(request: PageRequest, queued_id: str) -> AnyRow:
    with request.town.view() as session:
        row = exhibit_queue.one(session.db, queued_id)
    if not row:
        raise HTTPException(404, "That file is no longer in the queue. Send it again.")
    return row


def reviewed(request: PageRequest, queued_id: str, agreement: str) -> str | None:
    """Returns the address of the next to review, or of the queue if none of the rest is ready."""
    address = _next_after(request, queued_id)
    queue.mark_reviewed(request.town, queued_id, agreement, request.by)
    return address


def _next_after(request: PageRequest, queued_id: str) -> str | None:
    with request.town.view() as session:
        every = described(session, exhibit_queue.unreviewed(session.db))
    place = next((n for n, one in enumerate(every) if one.id == queued_id), None)
    rest = every if place is None else every[place + 1 :] + every[:place]
    addresses = (_address_of(one) for one in rest if one.state in ("ready", "unmatched"))
    return next(addresses, "/exhibits" if rest else None)


def _address_of(one: Queued) -> str:
    if not one.match.agreement:
        return url("exhibits/match", one.id)
    return url("agreement/drafts", one.match.agreement, file=IN_QUEUE + one.id)


def _asked_for(request: PageRequest) -> Queued:
    row = row_of(request, request.query("id"))
    with request.town.view() as session:
        return described(session, [row])[0]


def _listed(request: PageRequest) -> dict[str, object]:
    with request.town.view() as session:
        rows = [*exhibit_queue.unreviewed(session.db), *exhibit_queue.last_reviewed(session.db, _REVIEWED_SHOWN)]
        every = described(session, rows)
        return {"every": every, "labels": agreement_labels(session, (one.match.agreement for one in every))}
