"""An owner sends a report or a request, and staff accept or return it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from hashlib import sha256
from typing import Any, Literal

from monitor.actions.access import throttle
from monitor.actions.inspections.continuing import continued
from monitor.actions.mail.directory import directory
from monitor.actions.obligations.reconcile import follow_up
from monitor.actions.owners.certifying import check_signed, inspection_of, is_on_record, with_defects
from monitor.actions.owners.checks import check_not_sent, check_still_wanted, doubt_slips, says_the_same
from monitor.actions.owners.links import Owner
from monitor.actions.permits.holder_reports import answered_by, check_report, events_of
from monitor.actions.records.events import add_event
from monitor.actions.records.imports import store_records
from monitor.actions.records.uploads import own_files
from monitor.actions.town import Town
from monitor.ingest.uploads import PDF
from monitor.model.calendar import DAY
from monitor.model.errors import BadInput, Doubtful, inside
from monitor.model.events.any_event import parse_event
from monitor.model.fields import Role, as_text
from monitor.model.obligations.obligation import Obligation, duty_key
from monitor.model.owners.submissions import (
    Certification,
    ContactChange,
    LogEntry,
    NoRunoff,
    OtherWork,
    Request,
    StepReport,
    Submission,
    TimeRequest,
    UnsafeReport,
    WorkReport,
)
from monitor.model.records.context import Context
from monitor.model.records.parties import CITY, Contact, Party
from monitor.notify import announcements as wording
from monitor.notify.owners.wording import engineer_sent
from monitor.reports.owners.holdings import reader_of
from monitor.schedules.refusals import check_event
from monitor.store.access import audit
from monitor.store.mail import announcements
from monitor.store.obligations import obligations, reconcile_queue
from monitor.store.owners import submissions
from monitor.store.records import context, events, files, histories, records
from monitor.store.session import Session


def submit(
    town: Town,
    owner: Owner,
    submission_id: str,
    request: Request,
    about: str | None = None,
    photos: Sequence[str] = (),
    documents: Sequence[str] = (),
    confirmed: bool = False,
) -> None:
    """`submission_id` comes with the form, so that sending it twice submits once. `about` is an obligation."""
    with town.change() as session:
        db = session.db
        party = owner.party.id
        known = submissions.where(db, id=submission_id)
        is_used = bool(known) and not _is_repeat(known[0], party, request)
        if is_used:  # They went back to the form and changed it, which makes it another submission.
            submission_id = sha256(f"{submission_id} {party} {request.as_json()}".encode()).hexdigest()[:24]
            known = submissions.where(db, id=submission_id)
        if known:
            if not _is_repeat(known[0], party, request):
                raise BadInput("This form has already been sent. Open a new one from your page.")
            _attach(session, known[0], photos, documents, owner)
            return
        throttle.OWNER_SUBMISSIONS.count(session, party)
        _bring_up_to_date(session, about, request)
        if isinstance(request, LogEntry | StepReport):
            request = _with_answers(session, request)
        submission = Submission(submission_id, party, owner.name, session.now, about, request)
        owed = obligations.one(db, submission.obligation)
        check_not_sent(session, submission)
        _check(session, submission, owed, confirmed)
        if owed:
            check_signed(request, owed, histories.one(db, session.rules, owed.under), bool(documents))
        if is_used and not confirmed:
            raise Doubtful("You have sent this form before. This would be sent as well, and would not replace that.")
        if not confirmed:
            doubt_slips(session, submission, owed)
        submissions.save(db, submission)
        _attach(session, submission, photos, documents, owner)
        audit.add(session, owner.name, "sent", "submission", submission_id, request.heading)
        names = _context(session, party, owed)
        people = directory(session, [party])
        announcements.queue(session, wording.to_review(submission, owed, names), people.in_role("staff"))
        if isinstance(request, ContactChange):  # Links get forwarded, so those on file hear of it.
            asked = wording.contacts_may_change(submission, names, reader_of(session, owner.party))
            announcements.queue(session, asked, people.of_party(party))
        if owner.invited_for:
            received = engineer_sent(submission, wording.facts_of(submission, owed, names))
            announcements.queue(session, received, people.of_party(party))
        _chase_afresh(session, owed, request)


def decide(
    town: Town,
    submission_id: str,
    accept: bool,
    reply: str | None,
    by: str,
    roles: Collection[Role],
    until: str | None = None,
    confirmed: bool = False,
    defects: Sequence[str] = (),
) -> list[str]:
    """Returns who is told. With `until`, staff grant another day than the one that was asked for.

    For a certification, `until` is the deadline of its repairs, and `defects` are those that staff add.
    """
    with town.change() as session:
        db = session.db
        (submission,) = submissions.where(db, id=submission_id)
        told = directory(session, [submission.party]).of_party(submission.party)
        with inside("reply"):
            reply = as_text(reply) if reply else None
        state: Literal["accepted", "returned"] = "accepted" if accept else "returned"
        request = submission.request
        if accept and isinstance(request, TimeRequest | UnsafeReport) and until:
            request = request.parse(request.as_dict() | {"until": until})
        if isinstance(request, Certification):
            told += [request.invited] if request.invited else []
            request = with_defects(request, defects, until) if accept else request
        if submission.state != "waiting":
            is_repeat = (submission.state, submission.decided_by, submission.reply) == (state, by, reply)
            if is_repeat and _was_granted(session, submission, request):
                return told
            was = "returned" if submission.state == "returned" else "accepted"
            raise BadInput(f"This has already been {was}, by {submission.decided_by}.")
        if not accept and not reply:
            raise BadInput("is required, so that they know what to put right", "reply")
        _bring_up_to_date(session, submission.obligation, request)
        owed = obligations.one(db, submission.obligation)
        if accept:
            _accept(session, replace(submission, request=request), owed, by, roles, confirmed)
        if accept and isinstance(request, ContactChange) and request.email:
            told.append(request.email)
        decided = replace(submission, state=state, decided_by=by, decided_at=session.now, reply=reply)
        submissions.save(db, decided)
        audit.add(session, by, decided.state, "submission", submission_id, request.heading)
        names = _context(session, submission.party, owed)
        decision = wording.decision(replace(decided, request=request), owed, names)
        if isinstance(request, Certification) and not accept:
            decision = decision._replace(invited_for=submission.obligation)
        announcements.queue(session, decision, told, submission.event if accept else None)
        _chase_afresh(session, owed, request)
        return told


def _is_repeat(known: Submission, party: str, request: Request) -> bool:
    return known.party == party and known.state == "waiting" and says_the_same(known.request, request)


def _was_granted(session: Session, submission: Submission, request: Request) -> bool:
    """A second press that names another day, or other defects, is no repeat."""
    if submission.state == "accepted" and isinstance(request, Certification):
        return is_on_record(session, submission, request)
    if submission.state == "accepted" and isinstance(request, UnsafeReport):
        entry = events.one(session.db, submission.event)
        return bool(entry and getattr(entry.event, "until", None) == request.until)
    if submission.state != "accepted" or not isinstance(request, TimeRequest):
        return True
    owed = obligations.one(session.db, submission.obligation)
    return bool(owed and session.rules.calendar.day(owed.due) == request.until)


def _bring_up_to_date(session: Session, obligation_id: str | None, request: Request) -> None:
    owed = obligations.one(session.db, obligation_id)
    named = [owed.under if owed else None, getattr(request, "under", None)]
    follow_up(session, *filter(None, named))


def _with_answers(session: Session, report: LogEntry | StepReport) -> Request:
    answered = answered_by(session, report)
    known = {"answers": tuple(one.id for one in answered)}
    if isinstance(report, LogEntry):
        known["also_tasks"] = tuple(one.task for one in answered if one.id in report.also)
    return report.model_copy(update=known)


def _accept(
    session: Session, sent: Submission, owed: Obligation | None, by: str, roles: Collection[Role], confirmed: bool
) -> None:
    request = sent.request
    check_still_wanted(session, request, owed)
    if not confirmed:
        doubt_slips(session, sent, owed)
    if isinstance(request, ContactChange):
        store_records(session, [((), _with_contacts_changed(session, sent.party, request))], by)
        return
    found = (
        events_of(session, sent, request)
        if isinstance(request, LogEntry | StepReport)
        else [_event(session, sent, owed)]
    )
    if not found and not confirmed:
        raise Doubtful("This step has been recorded since it was sent. Accepting it would add nothing to the record.")
    for fields in found:
        add_event(session, {**continued(session, fields), "confirmed": confirmed}, by, roles)


def _attach(
    session: Session, submission: Submission, photos: Sequence[str], documents: Sequence[str], owner: Owner
) -> None:
    own = own_files(session, photos, owner.name, "image/", "photos")
    own += own_files(session, documents, owner.name, PDF, "documents")
    files.attach(session.db, "event", submission.event, (file.id for file in own), submission.party)


def _check(session: Session, submission: Submission, owed: Obligation | None, confirmed: bool) -> None:
    """What staff could not accept is refused now, while the owner can still put it right."""
    _, rules, now = session
    request = submission.request
    calendar = rules.calendar
    if isinstance(request, ContactChange):
        _with_contacts_changed(session, submission.party, request)
        return
    if isinstance(request, LogEntry | StepReport):
        check_report(session, submission, request)
        return
    if isinstance(request, OtherWork | UnsafeReport):
        with inside("at"):
            calendar.not_in_future(request.at, now)
        _check_event(session, submission, None, confirmed)
        return
    if not owed or owed.party != submission.party or owed.outcome:
        raise BadInput("This is no longer due.")
    too_soon = max(calendar.day(owed.due), session.today - DAY)
    if isinstance(request, TimeRequest) and request.until <= too_soon:
        raise BadInput(f"should be after {calendar.words(too_soon)}", "until")
    if isinstance(request, WorkReport):
        with inside("at"):
            calendar.not_in_future(request.at, now)
        if isinstance(owed.due, datetime) and request.at == calendar.day(owed.due):
            raise BadInput(f"needs the time too, since the deadline was {calendar.words(owed.due)}", "at")
        if calendar.end(request.at) < calendar.start(owed.opens):
            raise BadInput(f"is before this could be done, which was from {calendar.words(owed.opens)}", "at")
    _check_event(session, submission, owed, confirmed)


def _check_event(session: Session, submission: Submission, owed: Obligation | None, confirmed: bool) -> None:
    fields = {**_event(session, submission, owed), "confirmed": confirmed}
    event = parse_event(fields, session.rules.calendar.zone)
    check_event(event, histories.one(session.db, session.rules, str(fields["under"])))


def _event(session: Session, submission: Submission, owed: Obligation | None) -> Mapping[str, Any]:
    """Work counts from the day it was done, and more time from the day it was asked for."""
    request = submission.request
    work = {"type": "work", "done_by": "city" if submission.party == CITY else "owner"}
    if isinstance(request, OtherWork):
        done = request.model_dump(mode="json", exclude={"duty", "task"})
        return done | work | {"id": submission.event, "duties": [request.duty]}
    if isinstance(request, UnsafeReport):
        return request.as_dict() | {"id": submission.event, "type": "unsafe"}
    assert owed
    history = histories.one(session.db, session.rules, owed.under)
    bound = {"id": submission.event, "under": owed.under, "obligations": [owed.id]}
    if isinstance(request, NoRunoff):
        seen = {"at": max(submission.sent_at, owed.arises), "by": request.by, "reason": f"No runoff. {request.reason}"}
        return bound | seen | {"type": "waiver", "duty": owed.duty}
    if isinstance(request, TimeRequest):
        clock = history.clock(owed.duty)
        if clock and clock.until_expiry:
            days = (request.until - history.calendar.day(owed.due)).days
            asked = {"at": submission.sent_at, "days": days, "note": request.reason}
            return asked | {"id": submission.event, "under": owed.under, "type": "extended"}
        asked = {"at": max(submission.sent_at, owed.arises), "until": request.until, "note": request.reason}
        return bound | asked | {"type": "extension", "duty": owed.duty}
    if isinstance(request, Certification):
        return bound | work | inspection_of(session, submission, request, owed, history)
    return bound | request.as_dict() | work | {"duties": [owed.duty], "facility": owed.facility}


def _with_contacts_changed(session: Session, party_id: str, change: ContactChange) -> Party:
    party = records.named(session.db, Party, [party_id])[party_id]
    is_listed = change.email in party.emails_on(change.on) and not party.last_day_of(change.email or "", change.on)
    if is_listed and not (change.name or change.title or change.phone):
        raise BadInput("is already that of a contact", "email")
    contacts = []
    for contact in party.contacts:
        if contact.email in (*change.leaving, change.email or "") and (contact.until or change.on) >= change.on:
            if contact.since and contact.since >= change.on:
                if contact.since < session.today and contact.email != change.email:
                    first = session.rules.calendar.words(contact.since)
                    raise BadInput(f"should be after {first}, when {contact.email} became a contact", "on")
                continue  # Replaced before they began, or by their own new details.
            contact = contact.model_copy(update={"until": change.on - DAY})
        contacts.append(contact)
    if change.email:
        details = {key: getattr(change, key) for key in ("email", "name", "title", "phone")}
        contacts.append(Contact.parse(details | {"from": change.on}))
    changed = party.model_copy(update={"contacts": tuple(contacts)})
    if changed == party:
        raise BadInput("This would change nothing, since whoever is leaving has left by then.")
    if not changed.emails_on(max(change.on, session.today)):
        raise BadInput("is required, or nobody would be left to write to", "email")
    return changed


def _context(session: Session, party: str, owed: Obligation | None) -> Context:
    return context.load(session.db, session.rules, [owed] if owed else [], parties=[party])


def _chase_afresh(session: Session, owed: Obligation | None, request: Request) -> None:
    for obligation in [owed] if owed else obligations.named(session.db, getattr(request, "answers", ())).values():
        duty = duty_key(obligation.under, obligation.duty)
        reconcile_queue.mark(
            session.db, "obligation", (o.id for o in obligations.unclosed_by_duty(session.db, [duty])[duty])
        )
        reconcile_queue.mark(session.db, "duty", [duty])
    follow_up(session)
