"""Enforcement cases: those that wait for a decision, and each one's page."""

import sys

from fastapi import Response

from monitor.enforcement.cases import Case, rungs_after
from monitor.enforcement.proposals import Proposal, proposal
from monitor.guarantees.ledger import Ledger
from monitor.model.enforcement.ladders import BILL
from monitor.model.events.any_event import EVENT_TYPES
from monitor.reports.enforcement.cases import longest_without_a_case
from monitor.reports.mail.letters import shown_for
from monitor.store.enforcement import cases
from monitor.store.records import context, histories
from monitor.web.guard import ANY_ROLE, CurrentRequest, Pages
from monitor.web.listing import PAGE, Cell, Listing, dated, status
from monitor.web.page_request import PageRequest, found
from monitor.web.templating import url

router = Pages()


@router.page("/enforcement", ANY_ROLE)
def list_cases(request: CurrentRequest) -> Response:
    with request.town.view() as session:
        db, rules, now = session
        every = list(cases.every(session).values())
        most = sys.maxsize if request.query("overdue") == "all" else PAGE
        overdue, overdue_count = longest_without_a_case(session, every, most)
        overdue_histories = histories.load(db, rules, (group[0].under for group in overdue), visits=False)
        instrument_ids = (case.history.record.id for case in every)
        names = context.load(
            db, rules, [group[0] for group in overdue], instrument_ids, [], (one.party for one in every)
        )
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
    return Listing(request, "Enforcement", ("Site", "Party", "Opened", "Latest step", "Status"), rows, ["Status"]).show(
        "enforcement/enforcement.html",
        names=names,
        overdue_count=overdue_count,
        proposed=[(case, one, link_to(request, case, one)) for case, one in proposed if one.status == "proposed"],
        overdue=[(group, rungs_after(overdue_histories[group[0].under], set())[:1]) for group in overdue],
    )


@router.page("/case", ANY_ROLE)
def show_case(request: CurrentRequest) -> Response:
    with request.town.view() as session:
        case = found(cases.one(session, request.query("id")))
        under = case.history.record.id
        next_step = proposal(case, session.now)
        names = context.load(session.db, session.rules, case.owed, [under], parties=[case.party])
        made = shown_for(session, case.history, (taken.entry.id for taken in case.steps))
    ledger = Ledger.of(case.history, today=session.today)
    values = {"proposal": next_step, "link": link_to(request, case, next_step), "ledger": ledger}
    return request.render(
        "enforcement/case.html",
        f"Enforcement at {names.site_of(under)}",
        case=case,
        names=names,
        letters=made,
        **values,
    )


def link_to(request: PageRequest, case: Case, proposed: Proposal) -> str | None:
    """The form that carries out a proposal, for someone who may."""
    if not proposed.type or not request.may(*EVENT_TYPES[proposed.type].roles):
        return None
    about = {"enforcement": "step", BILL: "step", "work": "obligation"}.get(proposed.type, "event")
    return url("record", type=proposed.type, under=case.history.record.id, case=case.id, **{about: proposed.about})
