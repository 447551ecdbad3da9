"""Staff's review of what owners have sent."""

from collections.abc import Iterator, Sequence

from fastapi import Response

from monitor.actions.owners.submissions import decide
from monitor.model.errors import BadInput, Problem
from monitor.model.inspections.cure_periods import cure_periods
from monitor.model.owners.submissions import (
    Certification,
    LogEntry,
    Request,
    StepReport,
    Submission,
    TimeRequest,
    UnsafeReport,
    WorkReport,
)
from monitor.model.permits.conditions import THAWED
from monitor.notify.announcements import facts_of
from monitor.reports.inspections.before_and_after import looks_at
from monitor.reports.inspections.credentials import credentials_under
from monitor.reports.owners.certifying import needs_engineer
from monitor.reports.records.readers import THE_OWNER_READS
from monitor.schedules.waivers.offers import long_pause, resumed
from monitor.store.database import AnyRow
from monitor.store.obligations import obligations
from monitor.store.owners import submissions
from monitor.store.records import context, files, histories
from monitor.store.session import Session
from monitor.web.forms import Entered, Field, Form
from monitor.web.guard import ANY_ROLE, CurrentRequest, Pages
from monitor.web.listing import Cell, Listing, Paged, Row, dated, status
from monitor.web.page_request import PageRequest, found
from monitor.web.templating import url

router = Pages()


@router.page("/submissions", ANY_ROLE)
def list_submissions(request: CurrentRequest) -> Response:
    columns = ("Kind", "About", "From", "Sent", "Status")
    choices = {
        "Status": ["Waiting", "Accepted", "Returned", "Voided"],
        "Kind": sorted({*submissions.HEADINGS.values()}),
    }
    with request.town.view() as session:
        rows = Paged(session, submissions.listed(session), lambda batch: _rows(session, batch))
        listing = Listing(request, "Submissions", columns, rows, ("Status", "Kind"), "Sent", choices=choices)
    return listing.show()


def _rows(session: Session, batch: Sequence[AnyRow]) -> Iterator[Row]:
    db, rules, _ = session
    sent = submissions.as_they_stand(db, batch)
    names = context.load(db, rules, [], parties=(one.party for one in sent))
    owed = obligations.named(db, {one.obligation for one in sent if one.obligation})
    for one in sent:
        yield (
            Cell(one.request.heading, url("submission", one.id)),
            owed[one.obligation].task if one.obligation else getattr(one.request, "under", ""),
            Cell(names.party(one.party), url("party", one.party)),
            dated(one.sent_at, rules.calendar),
            status(one.state),
        )


@router.form("/submission", ANY_ROLE)
def review(request: CurrentRequest) -> Response:
    with request.town.view() as session:
        db, rules, _ = session
        sent = found(next(iter(submissions.where(db, id=request.query("id"))), None))
        owed = obligations.one(db, sent.obligation)
        names = context.load(db, rules, [owed] if owed else [], parties=[sent.party])
        photos = files.attached(db, "event", [sent.event])[sent.event]
        earlier = looks_at(session, owed)
        facts = facts_of(sent, owed, names) + _credential(session, sent.request)
        history = histories.one(db, rules, owed.under) if owed and isinstance(sent.request, Certification) else None
    is_plain = isinstance(sent.request, WorkReport) and not isinstance(sent.request, Certification)
    is_unsigned = is_plain and owed and needs_engineer(names.agreements.get(owed.under), owed.duty)

    def save(entered: Entered) -> Response:
        request.require(("staff", "director"))
        accept = entered["decision"] == "accept"
        who = request.by, request.person.roles
        try:
            until = entered.get("until") or entered.get("repair_by")
            added = entered.get("defects", ())
            told = decide(request.town, sent.id, accept, entered["reply"], *who, until, form.is_confirmed, added)
        except BadInput as error:
            error.problems = [_placed(problem, form) for problem in error.problems]
            raise
        how = "They will be told by mail." if told else "They have no email address, so only their page will say so."
        onward = _offering(request, sent) if accept else None
        return request.redirect(onward or "/submissions", f"{'Accepted' if accept else 'Returned'}. {how}")

    choices = {"accept": "Accept it", "return": "Return it"}
    fields = [Field("decision", "Decision", "radios", required=True, choices=choices)]
    if isinstance(sent.request, TimeRequest):
        fields.append(Field("until", "Allow until", "date", "If you accept. It may differ from the day asked for."))
    if isinstance(sent.request, UnsafeReport):
        hint = "If you accept. It may differ from the day asked for."
        fields.append(Field("until", "Put inspections off until", "date", hint, required=bool(sent.request.until)))
    initial = sent.request.as_dict() | {"defects": ()}
    if isinstance(sent.request, Certification) and history:
        more = f"Any that the report lists and the sender left out, one on each line. {THE_OWNER_READS}"
        cure = f"If empty: {cure_periods(history, session.today).usual.within} from today."
        fields.append(Field("defects", "More defects", "lines", more))
        fields.append(Field("repair_by", "Defects are to be put right by", "date", cure))
    fields.append(Field("reply", "Reply", "area", f"It is needed if you return it. {THE_OWNER_READS}"))
    form = Form(request, sent.request.heading, fields, initial, "Save the decision", back="/submissions")
    form.template = "owners/submission.html"
    form.extra = {"sent": sent, "owed": owed, "names": names, "photos": photos, "facts": facts}
    form.extra = {**form.extra, "looks": earlier, "is_unsigned": is_unsigned}
    return form.handle(save)


def _offering(request: PageRequest, sent: Submission) -> str | None:
    """The permit's page, if a notice of a pause or of its end has made it offer a waiver, or to end one."""
    step = sent.request
    if not isinstance(step, StepReport) or step.step not in ("work_paused", "work_resumed", THAWED):
        return None
    with request.town.view() as session:
        history = histories.one(session.db, session.rules, step.under)
    return url("permit", step.under) if long_pause(history, session.today) or resumed(history, session.today) else None


def _credential(session: Session, sent: Request) -> list[tuple[str, str]]:
    if not isinstance(sent, LogEntry):
        return []
    credentials = credentials_under(session, histories.one(session.db, session.rules, sent.under))
    return [("Credential", credentials.standing(sent.by, sent.at).words)] if credentials else []


def _placed(problem: Problem, form: Form) -> Problem:
    """One about what the owner entered has no field on this form to stand at, so it says what it is about."""
    name = next((step for step in reversed(problem.place) if isinstance(step, str)), None)
    if not name or any(one.name == name for one in form.fields):
        return problem
    what = "date" if name in ("at", "on", "until") else name.replace("_", " ")
    return Problem((), f"About the {what} that they gave: {problem.cause}")
