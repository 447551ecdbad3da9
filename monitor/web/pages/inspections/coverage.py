"""Coverage against each program's cycle, the facilities behind it, and the spreading of a backlog."""

from collections.abc import Iterator, Sequence
from datetime import date

from fastapi import Response

from monitor.actions.inspections.spreading import Season, plan_spread, spread, spreads, undo_spread
from monitor.model.fields import counted, sentence
from monitor.model.inspections.programs import Program
from monitor.model.records.places import Facility
from monitor.reports.inspections.coverage import (
    CATCH_UP_WEEKS,
    RECENT_WEEKS,
    STATES,
    coverage_of,
    cycle_start,
    state_of,
)
from monitor.store.database import AnyRow
from monitor.store.inspections import listed
from monitor.store.records import context, records
from monitor.store.records.listed import categories
from monitor.web.forms import Entered, Field, Form, Preview, new_key, posted_key
from monitor.web.guard import ANY_ROLE, STAFF_OR_DIRECTOR, CurrentRequest, Pages
from monitor.web.jobs.running import may_take_long
from monitor.web.listing import Cell, Listing, Paged, Row, dated, status
from monitor.web.page_request import PageRequest
from monitor.web.templating import spaced, url

router = Pages()


@router.page("/coverage", ANY_ROLE)
def show_coverage(request: CurrentRequest) -> Response:
    with request.town.view() as session:
        programs = list(records.every(session.db, Program).values())
    return _show(request, "Coverage", programs)


@router.page("/program", ANY_ROLE)
def show_program(request: CurrentRequest) -> Response:
    return _show(request, "Coverage of one program", [request.record(Program)])


def _show(request: PageRequest, title: str, programs: list[Program]) -> Response:
    with request.town.view() as session:
        found = [coverage_of(session, program) for program in programs]
    weeks = {"recent_weeks": RECENT_WEEKS, "catch_up_weeks": CATCH_UP_WEEKS}
    return request.render("inspections/coverage.html", title, found=found, today=session.today, **weeks)


@router.page("/program/facilities", ANY_ROLE)
def list_covered(request: CurrentRequest) -> Response:
    program = request.record(Program)
    with request.town.view() as session:
        db, rules, _ = session
        calendar = rules.calendar
        since = cycle_start(program, session.today, calendar)

        def draw(rows: Sequence[AnyRow]) -> Iterator[Row]:
            names = context.load(db, rules, [], facilities=(one.under for one in rows))
            for one in rows:
                state = state_of(one.last_inspected, since)
                due = one.due if one.obligation else None
                yield (
                    Cell(names.place_of(one.under), url("facility", one.under)),
                    spaced(names.facilities[one.under].type),
                    dated(one.last_inspected, calendar),
                    status(state)._replace(order=STATES.index(state)),
                    dated(due, calendar)._replace(link=url("obligation", one.obligation)),
                    status("none owed" if not due else "overdue" if due < session.today else "open"),
                )

        types = {kind: spaced(kind) for kind in categories(db, Facility) if program.takes_type(kind or None)}
        listing = Listing(
            request,
            f"{program.task}: facilities",
            ("Facility", "Type", "Last inspected", "Coverage", "Due", "Status"),
            Paged(session, listed.covered(program.id, since, session.today, STATES, types), draw),
            ("Coverage", "Status", "Type"),
            "Due",
            {"Back to coverage": "/coverage"},
            choices={
                "Coverage": [sentence(state) for state in STATES],
                "Status": ["Overdue", "Open"],
                "Type": sorted(set(types.values()) - {""}),
            },
        )
    return listing.show()


@router.form("/program/spread", STAFF_OR_DIRECTOR)
@may_take_long("Spreading a backlog")
def spread_backlog(request: CurrentRequest) -> Response:
    program = request.record(Program)
    with request.town.view() as session:
        earlier = spreads(session, program.id)
    hint = "If empty: only those that are overdue. A later day takes in many that fall due together."
    parts = [
        Field("first", "The season's first day", "date", required=True),
        Field("last", "The season's last day", "date", required=True),
        Field("due_by", "Spread the inspections due by", "date", hint),
    ]
    form = Form(request, f"Spread the backlog: {program.task}", parts, _next_season(session.today), "Preview")
    form.lead = "Each inspection gets a new deadline at the end of a week. Those that were due first come first."
    form.back = url("program", program.id)
    form.hidden = new_key() | {"plan": ""}
    form.template = "inspections/spread.html"
    form.extra = {"program": program, "earlier": earlier}

    def save(entered: Entered) -> Response | Preview:
        season = Season.parse(entered)
        if form.is_previewed:
            moved = spread(request.town, program, season, posted_key(request), request.posted("plan"), request.by)
            if moved is not None:
                return request.redirect(url("program", program.id), f"Moved {counted(moved, 'deadline')}.")
        with request.town.view() as session:
            plan = plan_spread(session, program, season)
            names = context.whole(session.db, session.rules)
        return Preview({"plan": plan, "names": names, "has_changed": form.is_previewed}, {"plan": plan.fingerprint})

    return form.handle(save)


@router.button("/program/spread/undo", STAFF_OR_DIRECTOR)
@may_take_long("Undoing a spread")
def undo(request: CurrentRequest) -> Response:
    program = request.record(Program)
    count = undo_spread(request.town, program.id, request.posted("key"), request.by)
    said = f"Undone for {counted(count, 'inspection')}." if count else "Nothing of that spread was left to undo."
    return request.redirect(url("program", program.id), said)


def _next_season(today: date) -> dict[str, date]:
    """April to October, or what is left of it, unless that is under a month."""
    year = today.year + (today.month >= 10)
    return {"first": max(today, date(year, 4, 1)), "last": date(year, 10, 31)}
