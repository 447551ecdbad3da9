"""Today, and search."""

from collections.abc import Iterator
from itertools import islice
from urllib.parse import urlsplit

from fastapi import Response

from monitor.actions.mail import bounces
from monitor.actions.mail.links import base_url
from monitor.actions.operations.backups import health
from monitor.actions.operations.rules.first_run import must_choose
from monitor.actions.operations.secret_expiry import expiring
from monitor.actions.records import pulls
from monitor.model.inspections.programs import Program
from monitor.model.operations.zones import zone_words
from monitor.model.permits.permit import Permit
from monitor.model.records.agreements import Agreement
from monitor.model.records.parties import Party
from monitor.model.records.places import Site
from monitor.notify.sender import sender_of
from monitor.reports.gauges import radar_health, storms_ahead
from monitor.reports.inspections.credentials import lapsing
from monitor.reports.mail.letters import count_outdated, count_to_print
from monitor.reports.obligations.pauses import paused_and_overdue, resumed_under_waiver
from monitor.reports.obligations.today import SHOWN, Overview, overview
from monitor.reports.records.references import reference_of, referred_to
from monitor.store.access import work_accounts
from monitor.store.mail import holds, outbox
from monitor.store.records import exhibit_queue, records
from monitor.store.records.search import search
from monitor.store.residents import reports
from monitor.store.session import Session
from monitor.web.guard import ANY_ROLE, CurrentRequest, Pages
from monitor.web.listing import Cell, Listing
from monitor.web.page_request import PageRequest, is_loopback
from monitor.web.pages.operations.jobs import job_alerts
from monitor.web.templating import counted, url

router = Pages()
_KINDS = {"source": "gauge", "event": "entry"}


@router.page("/", ANY_ROLE)
def show_today(request: CurrentRequest) -> Response:
    with request.town.view() as session:
        today = overview(session)
        has = {kind.noun: records.exist(session.db, kind) for kind in (Party, Site, Agreement, Permit, Program)}
        alerts = list(_alerts(request, session, today, in_use=has["agreement"] or has["permit"] or has["program"]))
        alerts[:0] = job_alerts(request)  # First, for someone who was told to look here.
        mails = list(islice(outbox.latest_sent(session.db), 6)) if request.backend.is_demo else []
        reported = reports.unclosed(session.db)
    return request.render(
        "obligations/today.html",
        "Today",
        mails=mails,
        today=today,
        names=today.context,
        alerts=alerts,
        has=has,
        reported=reported,
    )


@router.page("/search", ANY_ROLE)
def show_search(request: CurrentRequest) -> Response:
    with request.town.view() as session:
        found = [*referred_to(session, request.query("for")), *search(session.db, request.query("for"))]
        report = reports.one(session.db, request.query("for").strip().upper())
    rows = [
        (
            Cell(one.name, url(one.kind, one.id)),
            _KINDS.get(one.kind, one.kind).capitalize(),
            reference_of(one.id) if one.kind == "event" else one.id,
            one.details,
        )
        for one in found
    ]
    if report and request.may("staff", "director"):
        rows.insert(0, (Cell(f"{report.id}: {report.told.title}", url("resident", report.id)), "Report", report.id, ""))
    lead = f"For “{request.query('for')}”, in names, addresses, parcels, document numbers, references and own columns."
    return Listing(request, "Search", ("Name", "Kind", "Id", "Details"), rows, ["Kind"], lead=lead).show()


def _about_waivers(session: Session) -> Iterator[tuple[str, str]]:
    paused = list(islice(paused_and_overdue(session), SHOWN + 1))
    if paused:
        offer = url("waivers/new", under=None if paused[1:] else paused[0], **{"for": "pause"})
        sites = f"more than {SHOWN} paused sites" if paused[SHOWN:] else counted(len(paused), "paused site")
        yield f"Inspections are overdue at {sites}. Waive them for the pause?", offer
    for under, found in islice(resumed_under_waiver(session), SHOWN):
        step = f"{session.rules.pack.step_name(found.step)} under permit {under}"
        yield f"{step}, but a waiver still stands. End it?", url("waiver/end", under=under)


def _alerts(request: PageRequest, session: Session, today: Overview, in_use: bool) -> Iterator[tuple[str, str | None]]:
    """Whatever could let a deadline pass unnoticed, each with the page on which to put it right."""
    settings = session.rules.settings
    for_admin = request.may("admin")
    for part, trouble in request.backend.troubles().items():
        if trouble:
            yield f"The {part.replace('mqtt', 'MQTT subscription')} is not live: {trouble}.", None
    trouble = request.town.settings_file.trouble
    if trouble:
        yield f"The settings file has an error, so the earlier settings are in use. {trouble}", None
    if must_choose(session):
        in_force = f"“{session.rules.pack.name}” applies, in {zone_words(str(session.rules.calendar.zone))}"
        yield f"Choose the town's rules. Until an admin does, {in_force}.", "/settings/rules" if for_admin else "/rules"
    if session.rules.set_aside:
        yield "Some of the town's own numbers do not fit its rule pack, and are not in force.", "/rules"
    paused = outbox.paused_because(session.db)
    if paused:
        yield f"Sending is paused, because {paused}.", "/mail"
    held = holds.trouble(session.db)
    if held:
        mend = "/settings/mail" if for_admin else "/mail"
        yield f"Mail cannot go, so nobody is being reminded. It waits, and no recipient is at fault: {held}", mend
    yield from bounces.alerts(session, for_admin)
    if settings.sends_mail and not settings.mail_from:
        asked = f"Say which address mail should come from. Until then it comes from {sender_of(settings)}."
        yield asked, "/settings/mail" if for_admin else None
    yield from ((text, page if for_admin else None) for text, page in expiring(session))
    edition = session.rules.pack.edition
    ending = edition.warning(session.today, session.rules.calendar) if edition and for_admin else None
    if ending:
        yield f"{ending}.", "/rules"
    yield from ((f"{text}.", "/settings/backups" if for_admin else None) for text in health.alerts(session))
    yield from ((text, "/gis/pull" if request.may("staff", "director") else None) for text in pulls.news(session))
    for problem in today.problems:
        yield f"{problem['subject']} could not be brought up to date: {problem['error']}", None
    for guarantee, day in today.lapsing:
        ends = "expired" if day and day < session.today else "expires"
        when = f"{ends} on {session.rules.calendar.words(day)}" if day else "has no known expiry"
        yield f"Guarantee {guarantee} still holds money, and {when}.", "/finance#expiring"
    yield from _about_waivers(session) if request.may("staff", "director") else ()
    for inspector, text in lapsing(session):
        yield text, url("inspector", inspector.id) if request.may("staff", "director") else "/inspectors"
    to_print = count_to_print(session)
    if to_print:
        yield f"{counted(to_print, 'letter')} to print and mail.", "/letters"
    to_review = exhibit_queue.count_unreviewed(session.db) if request.may("staff", "director") else 0
    if to_review:
        yield f"{counted(to_review, 'exhibit')} to review.", "/exhibits"
    outdated = count_outdated(session)
    if outdated:
        yield f"{counted(outdated, 'outdated letter')} to correct, or to let stand.", "/letters#outdated"
    waiting = work_accounts.waiting(session) if for_admin else []
    if waiting:
        yield f"{counted(len(waiting), 'work account')} to accept or decline.", "/settings/sign-in#waiting"
    if today.corrections:
        yield f"{counted(today.corrections, 'correction')} from a gauge to accept or decline.", "/gauges"
    yield from ((text, url("gauge", source_id) if source_id else "/gauges") for source_id, text in today.gauge_troubles)
    yield from ((f"{one.detail}.", "/radar") for one in radar_health.troubles(session))
    yield from ((text, "/settings/forecast" if for_admin else None) for text in storms_ahead.troubles(session))
    if settings.closed_days and max(settings.closed_days) < session.today:
        yield (
            "The list of office holidays has run out.",
            "/settings/holidays" if request.may("staff", "director") else None,
        )
    if in_use and not request.backend.transport():
        yield "No mail server is set, so nobody is being reminded.", "/settings/mail" if for_admin else None
    elif in_use and not request.backend.is_demo and is_loopback(urlsplit(base_url(session) or "").hostname):
        yield (
            "No public address is set, so links in mail work only on this machine.",
            "/settings" if for_admin else None,
        )
