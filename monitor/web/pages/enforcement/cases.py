"""Enforcement cases: those that wait for a decision, and each one's page."""

import sys
from collections.abc import Iterator, Sequence

from fastapi import Response

from monitor.enforcement.cases import Case, rungs_after
from monitor.enforcement.proposals import Proposal, proposal
from monitor.guarantees.ledger import Ledger
from monitor.model.enforcement.ladders import BILL
from monitor.model.events.any_event import EVENT_TYPES
from monitor.model.obligations.obligation import Obligation
from monitor.model.records.context import Context
from monitor.reports.enforcement.cases import longest_without_a_case
from monitor.reports.mail.letters import shown_for
from monitor.store.enforcement import cases
from monitor.store.records import context, histories
from monitor.store.session import Session
from monitor.web.guard import ANY_ROLE, CurrentRequest, Pages
from monitor.web.listing import PAGE, Cell, Drawn, Listing, Row, dated, status
from monitor.web.page_request import PageRequest, found
from monitor.web.templating import url

router = Pages()


@router.page("/enforcement", ANY_ROLE)
def list_cases(request: CurrentRequest) -> Response:
    with request.town.view() as session:
        db, rules, now = session
        astir = cases.under(session, cases.astir(db, now))
        steps = {case.id: proposal(case, now) for case in astir.values()}
        proposed = [(astir[one], step) for one, step in steps.items() if step.status == "proposed"]
        most = sys.maxsize if request.query("overdue") == "all" else PAGE
        overdue, overdue_count = longest_without_a_case(session, astir.values(), most)
        firsts = [group[0] for group in overdue]
        behind = histories.load(db, rules, (one.under for one in firsts), visits=False)
        names = _names(session, [case for case, _ in proposed], firsts)

        def draw(batch: Sequence[tuple[str, str]]) -> Iterator[Row]:
            known = astir | cases.under(session, (under for under, case_id in batch if case_id not in astir))
            shown = [known[case_id] for _, case_id in batch]
            theirs = _names(session, shown)
            for case in shown:
                yield (
                    Cell(theirs.site_of(case.history.record.id), url("case", case.id)),
                    theirs.party(case.party),
                    dated(case.steps[0].step.at, rules.calendar),
                    case.steps[-1].rung.name,
                    status((steps.get(case.id) or proposal(case, now)).status),
                )

        columns = ("Site", "Party", "Opened", "Latest step", "Status")
        choices = {"Status": ("Closed", "Proposed", "Resolved", "Waiting")}
        listing = Listing(request, "Enforcement", columns, Drawn(cases.listed(db), draw), ["Status"], choices=choices)
    return listing.show(
        "enforcement/enforcement.html",
        names=names,
        overdue_count=overdue_count,
        proposed=[(case, step, link_to(request, case, step)) for case, step in proposed],
        overdue=[(group, rungs_after(behind[group[0].under], set())[:1]) for group in overdue],
    )


def _names(session: Session, shown: Sequence[Case], owed: Sequence[Obligation] = ()) -> Context:
    instrument_ids = (case.history.record.id for case in shown)
    return context.load(session.db, session.rules, owed, instrument_ids, parties=(case.party for case in shown))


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
