"""Takes a resident's report, from the public form or from staff, and gives it a deadline at the nearest facility."""

from collections.abc import Sequence
from datetime import date, timedelta

from monitor.actions.access.throttle import Limit, tries
from monitor.actions.mail.directory import directory
from monitor.actions.records.uploads import own_files
from monitor.actions.residents.triage import check_facility, tell_reporter
from monitor.actions.town import Town
from monitor.model.calendar import DAY
from monitor.model.errors import BadInput, TooOften
from monitor.model.residents.reports import MAX_PHOTOS, ResidentReport, Told
from monitor.notify.residents import wording
from monitor.reports.residents.nearby import REACH_METRES, nearest_first
from monitor.store.access import audit
from monitor.store.mail import announcements
from monitor.store.obligations import reconcile_queue
from monitor.store.records import context, files
from monitor.store.residents import reports
from monitor.store.session import Session

TRIES_FROM_CLIENT = Limit("report try from", 20, DAY, "a day")
TRIES_IN_ALL = Limit("report try", 600, DAY, "a day")
REPORTS_FROM_CLIENT = Limit("report from", 5, timedelta(hours=1), "an hour")
REPORTS_FOR_ADDRESS = Limit("report for", 3, DAY, "a day")
REPORTS_IN_ALL = Limit("report", 200, DAY, "a day")
_OLDEST_CALL = timedelta(days=90)


def count_try(town: Town, client: str) -> None:
    """Before a stranger's form is read, so that one that is refused still counts."""
    with town.change(about=tries) as session:
        _count(session, (TRIES_FROM_CLIENT, client), (TRIES_IN_ALL, ""))


def report_from_public(town: Town, key: str, told: Told, photos: Sequence[str], by: str, client: str) -> ResidentReport:
    with town.change() as session:
        known = _sent_before(session, key, told)
        if known:
            return known
        _count(session, (REPORTS_FROM_CLIENT, client), (REPORTS_IN_ALL, ""))
        if told.email:
            _count(session, (REPORTS_FOR_ADDRESS, _mailbox(told.email)))
        report = ResidentReport(reports.next_id(session.db), key, told, session.now, None, *_placed(session, told))
        _take(session, report, photos, by)
        return report


def report_from_call(
    town: Town, key: str, told: Told, photos: Sequence[str], by: str, day: date, facility: str | None = None
) -> ResidentReport:
    """The deadline runs from the `day` of the call, which may have waited as a voicemail."""
    with town.change() as session:
        known = _sent_before(session, key, told)
        if known:
            return known
        if not session.today - _OLDEST_CALL <= day <= session.today:
            raise BadInput(f"should be today, or one of the last {_OLDEST_CALL.days} days", "day")
        check_facility(session, facility)
        at = session.now if day == session.today else session.rules.calendar.start(day)
        report = ResidentReport(reports.next_id(session.db), key, told, at, by, *_placed(session, told, day, facility))
        _take(session, report, photos, by)
        return report


def _sent_before(session: Session, key: str, told: Told) -> ResidentReport | None:
    known = reports.sent_by_form(session.db, key)
    if known and known.told != told:
        raise BadInput(f"This form was already sent, as {known.id}. To report something else, open a new one.")
    return known


def _placed(
    session: Session, told: Told, day: date | None = None, facility: str | None = None
) -> tuple[date, str | None]:
    """Its deadline and its facility."""
    db, rules, _ = session
    if not (told.place or told.pin or facility):
        raise BadInput("is required, unless you put a pin on the map", "place")
    near = [] if facility or not told.pin else nearest_first(context.whole(db, rules), told.pin)
    due = rules.calendar.day(rules.calendar.after(day or session.today, rules.settings.report_triage))
    return due, facility or next((one.facility for one in near[:1] if one.metres <= REACH_METRES), None)


def _take(session: Session, report: ResidentReport, photos: Sequence[str], by: str) -> None:
    db, rules, _ = session
    if len(set(photos)) > MAX_PHOTOS:
        raise BadInput(f"are limited to {MAX_PHOTOS}", "photos")
    reports.save(db, report)
    files.attach(db, "report", report.id, (file.id for file in own_files(session, photos, by, "image/", "photos")))
    audit.add(session, report.taken_by or "a resident", "recorded", "report", report.id, report.told.title)
    names = context.load(db, rules, [], facilities=[report.facility])
    others = [to for to in directory(session).in_role("staff") if to != report.taken_by]
    announcements.queue(session, wording.to_triage(report, names), others)
    tell_reporter(session, report, wording.received(report, rules.calendar))
    reconcile_queue.mark(db, "report", [report.id])


def _count(session: Session, *limits: tuple[Limit, str]) -> None:
    contact = session.rules.settings.office_contact or "the office"
    for limit, who in limits:
        try:
            limit.count(session, who)
        except TooOften:
            raise TooOften(
                f"This form can take no more from you just now. Wait {limit.wait}, or contact {contact}."
            ) from None


def _mailbox(email: str) -> str:
    """Many providers deliver a.b+c@ to ab@, so those share one limit."""
    name, _, host = email.partition("@")
    return f"{name.partition('+')[0].replace('.', '')}@{host}"
