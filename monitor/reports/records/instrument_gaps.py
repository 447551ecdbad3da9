"""The gaps of agreements, permits and facilities, and what reconcile notes of them."""

from collections.abc import Collection, Iterator
from datetime import date
from functools import partial
from typing import NamedTuple

from monitor.model.calendar import DAY
from monitor.model.events.records import AsBuilt
from monitor.model.fields import sentence
from monitor.model.records.agreements import Agreement
from monitor.model.records.context import Context
from monitor.model.records.history import History
from monitor.model.records.parties import CITY, Party
from monitor.model.records.places import Facility
from monitor.reports.gauges.forecast_gaps import why_no_forecast
from monitor.reports.gauges.rain_cover import RainCover
from monitor.reports.permits.condition_gaps import facts_wanted, long_freeze
from monitor.reports.records.facilities import uncovered, without_duties
from monitor.schedules import permits
from monitor.store.records import context, records
from monitor.store.records.noted_gaps import DEVELOPER, Gap
from monitor.store.session import Session


class Findings(NamedTuple):
    """Of one instrument."""

    history: History
    gaps: list[Gap]
    """Those that change only with the records at its site, its events or the pack, or on `changes_on`."""
    parties: dict[str, bool]
    """All who were ever bound by it, and whether each still is."""
    is_current: bool
    changes_on: date | None

    @property
    def is_unsteady(self) -> bool:
        """Whether its gaps can change with nothing for reconcile to see, such as a forecast or a meaning."""
        record = self.history.record
        if not self.is_current or not isinstance(record, Agreement):
            return self.is_current
        looks_ahead = any(one.kind == "forecast" for duty in record.duties for one in duty.schedule)
        return looks_ahead or any(question.terms for question in record.open_questions)


def findings(session: Session, found: Collection[History]) -> tuple[list[Findings], Context]:
    today = session.today
    names = context.around(session.db, session.rules, [history.record.id for history in found])
    at_facility = {gap.id: gap for gap in _facilities(session, names)}
    turns: dict[str | None, list[date]] = {}
    for one in names.agreements.values():
        ended = [one.ends + DAY] if one.ends and one.ends < date.max else []
        turns.setdefault(one.site, []).extend([one.effective, *ended])
    every = []
    for history in found:
        record = history.record
        gaps = [at_facility[record.id]] if record.id in at_facility else []
        responsible = [] if isinstance(record, Facility) else history.responsibility()
        parties = {party: False for _, party in responsible}
        is_current = _is_current(session, history, names)
        if is_current:
            bound = [history.responsible(today, record), *(duty.party for duty in history.duties(record))]
            parties |= dict.fromkeys(filter(None, bound), True)
            gaps += _agreement(session, record, names) if isinstance(record, Agreement) else ()
        days = [*turns.get(record.site, ()), *(day for day, _ in responsible if day)]
        days += turns.get(history.facility_versions[-1].record.site, ())
        every.append(Findings(history, gaps, parties, is_current, min((d for d in days if d > today), default=None)))
    return every, names


def passing_gaps(session: Session, history: History, names: Context, cover: RainCover, served: set[str]) -> list[Gap]:
    """The rest of a current one's gaps, which are never noted. `served` are the sites that have a forecast."""
    return [
        *_gauge(history, names, cover),
        *_forecast(history, names, served),
        *_conditions(session, history, names),
        *_developer(session, history, names),
    ]


def _is_current(session: Session, history: History, names: Context) -> bool:
    record = history.record
    if isinstance(record, Agreement):
        return _binds(record, names, session.today)
    return not isinstance(record, Facility) and _is_open(history, session)


def _binds(agreement: Agreement, names: Context, today: date) -> bool:
    """It has not ended, and something that it is for is left."""
    ended = [names.has_ended(agreement, duty) for duty in agreement.duties]
    ended = ended or [bool(names.retired.ending(agreement.site, None, agreement.facilities))]
    return not agreement.has_ended(today) and not all(ended)


def _is_open(history: History, session: Session) -> bool:
    return permits.permit_status(history, session.now) not in ("closed", "denied", "abandoned")


def _facilities(session: Session, names: Context) -> Iterator[Gap]:
    active = [facility for facility in names.facilities.values() if names.retired.status(facility) == "active"]
    for facility, covering in without_duties(session, names, active):
        if all(one.duties for one in covering):  # Otherwise the agreement itself is listed.
            detail = f"Agreement {covering[0].id} has duties only for other facilities."
            yield Gap("No duties", "facility", facility.id, names.place_of(facility.id), detail)
    for facility, there in uncovered(session, active):
        detail = f"Agreement {there[-1].id} is for its site, but does not cover it today." if there else ""
        detail = detail or ("It is public, and has no plan of duties." if facility.ownership == "public" else "")
        detail = detail or "Nobody is bound to keep it up."
        yield Gap("No agreement", "facility", facility.id, names.place_of(facility.id), detail)


def _of_agreement(agreement: Agreement, names: Context, kind: str, detail: str) -> Gap:
    return Gap(kind, "agreement", agreement.id, f"{agreement.id}, {names.site_of(agreement.id)}", detail)


def _agreement(session: Session, agreement: Agreement, names: Context) -> Iterator[Gap]:
    terms = session.rules.pack.agreements
    gap = partial(_of_agreement, agreement, names)
    if not agreement.duties:
        yield gap("No duties", "Nothing will fall due under it.")
    for question in agreement.open_questions:
        answered = [term for term in question.terms if term in session.rules.settings.meanings]
        since = f" “{sentence(answered[0])}” now has a meaning, which may settle it." if answered else ""
        yield gap("Open question", f"“{question.sentence}” {question.asks}{since}")
    if agreement.party == CITY:  # The city's own plan is no deed restriction.
        return
    if not agreement.document:
        cited = f" ({terms.recording_clause})" if terms.recording_clause else ""
        yield gap("Unrecorded", f"It has no number from the Register of Deeds, so it may not bind later owners{cited}.")
    lacking = [one for one in terms.provisions if one.id not in agreement.provisions]
    if lacking and not agreement.provisions:
        yield gap("Provisions not checked", f"Nobody has said which of the {len(lacking)} required provisions it has.")
    elif lacking:
        listed = (" ".join(filter(None, [f"“{one.says}”", one.clause and f"({one.clause})"])) for one in lacking)
        yield gap("Provision missing", f"Not found in it: {'; '.join(listed)}.")


def _developer(session: Session, history: History, names: Context) -> Iterator[Gap]:
    agreement = history.record
    calendar = history.calendar
    within = session.rules.pack.agreements.transfer_within
    as_built = history.events(AsBuilt)
    if not (isinstance(agreement, Agreement) and agreement.party != CITY and as_built and within):
        return
    party = records.one(session.db, Party, history.responsible(session.today, agreement))
    day = calendar.day(as_built[0][1].at)
    if party and party.kind == DEVELOPER and calendar.day_after(day, within) < session.today:
        detail = f"The as-builts came on {calendar.words(day)}, and {party.name or party.id} has not handed it over."
        yield _of_agreement(agreement, names, "Developer still responsible", detail)


def _gauge(history: History, names: Context, cover: RainCover) -> Iterator[Gap]:
    record = history.record
    wet = [duty for duty in history.duties(record) if any(one.needs_gauge for one in duty.schedule)]
    wet = [duty for duty in wet if duty.facility not in names.retired]
    if not wet:
        return
    site = names.sites[record.site or ""]
    lack = cover.lack(site)
    if lack:
        detail = f"“{wet[0].task or wet[0].id}” under {record.id} is due after rain, and so never falls due. {lack}"
        yield Gap("No gauge", "site", site.id, names.site(site.id), detail)


def _forecast(history: History, names: Context, served: set[str]) -> Iterator[Gap]:
    detail = why_no_forecast(history, names, served)
    if detail:
        site = history.record.site or ""
        yield Gap("No forecast", "site", site, names.site(site), detail)


def _conditions(session: Session, history: History, names: Context) -> Iterator[Gap]:
    record = history.record
    site = record.site or ""
    if history.permit_rules:
        yield from (Gap("Fact missing", "site", site, names.site(site), d) for d in facts_wanted(history, session.now))
        detail = long_freeze(history, session.now)
        if detail:
            yield Gap("Still frozen", "permit", record.id, f"{record.id}, {names.site(site)}", detail)
