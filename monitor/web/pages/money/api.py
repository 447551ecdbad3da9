"""The register and the statement, for programs."""

from datetime import date
from typing import Annotated

from fastapi import APIRouter, Depends, Query

from monitor.model.times import FIRST_YEAR, LAST_YEAR
from monitor.reports.money import finance
from monitor.reports.money.rows import GuaranteeRow, StatementRow
from monitor.web.api import caller_of, errors
from monitor.web.backend import Served
from monitor.web.guard import BY_BEARER, allow

router = APIRouter()
AsOf = Annotated[date | None, Query(ge=date(FIRST_YEAR, 1, 1), le=date(LAST_YEAR, 12, 31))]


@router.get("/api/v1/register", responses=errors(401, 422, 503), dependencies=[Depends(caller_of)])
@allow(BY_BEARER)
def get_register(served: Served, as_of: AsOf = None) -> list[GuaranteeRow]:
    """Each guarantee's balances, from the entries dated up to `as_of`."""
    with served.town.view() as session:
        found = finance.ledgers(session, as_of or date.max)
    return [finance.guarantee_row(*one, as_of or session.today) for one in finance.register(found, as_of or date.max)]


@router.get("/api/v1/statement", responses=errors(401, 422, 503), dependencies=[Depends(caller_of)])
@allow(BY_BEARER)
def get_statement(served: Served, as_of: AsOf = None) -> list[StatementRow]:
    """Each entry dated up to `as_of`. One with no `guarantee` changes what its `party` owes, if it has one."""
    with served.town.view() as session:
        lines = finance.statement(finance.ledgers(session))
        day = session.rules.calendar.day
    return [finance.statement_row(line, day(line.at)) for line in lines if day(line.at) <= (as_of or date.max)]
