"""Enforcement cases: those that wait for a decision, and each one's page."""

from fastapi import Response

from monitor.enforcement.cases import Case, rungs_after
from monitor.enforcement.proposals import Proposal, proposal
from monitor.guarantees.ledger import Ledger
from monitor.model.event_types import EVENT_TYPES
from monitor.model.ladders import BILL
from monitor.reports.enforcement import without_a_case
from monitor.store import cases, context, histories, obligations, papers
from monitor.web.guard import ANY_ROLE, Here, Pages
from monitor.web.listing import Cell, Listing, dated, status
from monitor.web.templating import url
from monitor.web.visit import Visit, found

router = Pages()


@router.page("/enforcement", ANY_ROLE)
def list_cases(here: Here) -> Response:
    with here.town.view() as session:
        db, rules, now = session
        every = list(cases.every(session).values())
        overdue = without_a_case(now, obligations.overdue(db, now), every)
        unders = histories.load(db, rules, (group[0].under for group in overdue), visits=False)
        names = context.whole(db, rules)
    proposed = [(case, proposal(case, now)) for case in every]
    rows = [
        (
            Cell(names.site_of(case.history.record.id), url("case", case.id)),
            names.party(case.party),
            dated(case.steps[0].step.at, rules.calendar),
            case.steps[-1].rung.name,
            status(next_step.status),
        )
        for case, next_step in proposed
    ]
    return Listing(here, "Enforcement", ("Site", "Party", "Opened", "Latest step", "Status"), rows, ["Status"]).show(
        "enforcement.html",
        names=names,
        proposed=[(case, one, link_to(here, case, one)) for case, one in proposed if one.status == "proposed"],
        overdue=[(group, rungs_after(unders[group[0].under], set())[:1]) for group in overdue],
    )


@router.page("/case", ANY_ROLE)
def show_case(here: Here) -> Response:
    with here.town.view() as session:
        case = found(cases.one(session, here.query("id")))
        under, next_step = case.history.record.id, proposal(case, session.now)
        names = context.load(session.db, session.rules, case.owed, [under], parties=[case.party])
        letters = {taken.entry.id: papers.where(session.db, event=taken.entry.id) for taken in case.steps}
    values = {"proposal": next_step, "link": link_to(here, case, next_step), "ledger": Ledger.of(case.history)}
    return here.page(
        "case.html", f"Enforcement at {names.site_of(under)}", case=case, names=names, letters=letters, **values
    )


def link_to(here: Visit, case: Case, proposed: Proposal) -> str | None:
    """The form that carries out a proposal, for someone who may."""
    if not proposed.type or not here.may(*EVENT_TYPES[proposed.type].roles):
        return None
    about = {"enforcement": "step", BILL: "step", "work": "obligation"}.get(proposed.type, "event")
    return url("record", type=proposed.type, under=case.history.record.id, case=case.id, **{about: proposed.about})
