"""Which facility is next, the city's budget, and one facility's part in both."""

from fastapi import Response

from monitor.ingest.facility_types import read_templates
from monitor.model.depth import in_words
from monitor.model.records.agreements import Agreement
from monitor.model.records.context import Context
from monitor.model.records.places import Facility
from monitor.reports.planning import dredging_words
from monitor.reports.planning.budget import Budget, budgets, likely_the_citys, years_from
from monitor.reports.planning.dredging import projections
from monitor.reports.planning.order import Priorities
from monitor.reports.planning.ranking import SCALE, Ranked, ranked
from monitor.reports.planning.silting_chart import silting_chart
from monitor.reports.records.event_words import tasks_of
from monitor.store.records import context, histories, listed, records
from monitor.web.guard import ANY_ROLE, CurrentRequest, Pages
from monitor.web.jobs.running import may_take_long
from monitor.web.listing import Cell, Drawn, Listing, Row, dated, dollars, number
from monitor.web.templating import spaced, url

router = Pages()


@router.page("/priorities", ANY_ROLE)
@may_take_long("Which is next?", to_open=True)
def list_priorities(request: CurrentRequest) -> Response:
    columns = ("Facility", "Rank", "Type", "Points", "Reasons", "Dredging")
    lead = "Active facilities, the most pressing first. Each reason shows its points."
    with request.town.view() as session:
        rows = Drawn(Priorities(session), lambda batch: (_priority_row(*one) for one in batch))
        choices = {"Type": sorted(set(map(spaced, listed.categories(session.db, Facility))) - {""})}
        listing = Listing(request, "Which is next?", columns, rows, ["Type"], lead=lead, choices=choices)
    return listing.show("planning/priorities.html", scale=SCALE)


def _priority_row(place: int, one: Ranked, names: Context) -> Row:
    first = one.projections[0] if one.projections else None
    year = first.likely.year if first and first.likely else 9999
    return (
        Cell(names.place_of(one.facility.id), url("facility/plan", one.facility.id)),
        number(place),
        spaced(one.facility.type),
        number(one.points),
        " ".join(f"{reason.words} ({reason.points})." for reason in one.reasons),
        Cell(dredging_words.when(first) if first else "", order=year),
    )


@router.page("/budget", ANY_ROLE)
def list_budgets(request: CurrentRequest) -> Response:
    templates = read_templates(request.town.home)
    with request.town.view() as session:
        likely = likely_the_citys(session)
        names = context.load(session.db, session.rules, [], facilities=likely)
        every = budgets(session, names, [names.facilities[one] for one in likely], templates)
    years = years_from(session.today)
    sums = ["Cost to date", f"Rest of {years[0]}", *map(str, years[1:])]
    rows = [_budget_row(one, names, years) for one in every]
    lead = (
        "The city's own facilities. The years ahead are rough estimates at today's prices, without work after storms."
    )
    listing = Listing(
        request, "Budget", ["Facility", "Visits", "Last visit", *sums], rows, lead=lead, by_name=True, totalled=sums
    )
    unpriced = [row[0] for row, one in zip(rows, every, strict=True) if any(item.is_unpriced for item in one.items)]
    return listing.show("planning/budget.html", unpriced=unpriced)


def _budget_row(budget: Budget, names: Context, years: range) -> Row:
    record = budget.record
    calendar = names.rules.calendar
    if isinstance(record, Facility):
        place = Cell(names.place_of(record.id), url("facility/plan", record.id))
    else:
        place = Cell(f"Shared at {names.site(record.site)}, under {record.id}", url("agreement", record.id))
    last = max((calendar.day(visit.work.at) for visit in budget.visits), default=None)
    ahead = (dollars(budget.cost_in(year)) for year in years)
    return (place, number(len(budget.visits)), dated(last, calendar), dollars(budget.spent), *ahead)


@router.page("/facility/plan", ANY_ROLE)
def show_plan(request: CurrentRequest) -> Response:
    templates = read_templates(request.town.home)
    with request.town.view() as session:
        facility = request.version(session, Facility).record
        there = (one.id for one in records.at_site(session.db, Agreement, facility.site or ""))
        names = context.load(session.db, session.rules, [], there, facilities=[facility.id])
        standing = next(iter(ranked(session, names, [facility])), None)
        projected = standing.projections if standing else projections(session, [facility]).get(facility.id, [])
        own = budgets(session, names, [facility], templates)
        covering = histories.covering(session, facility)
    return request.render(
        "planning/plan.html",
        "Priority and dredging",
        facility=facility,
        names=names,
        standing=standing,
        projected=projected,
        budget=own[0] if own else None,
        shared=own[1:],
        covering=covering,
        years=years_from(session.today),
        words=dredging_words,
        chart_of=silting_chart,
        in_words=in_words,
        tasks_of=tasks_of,
    )
