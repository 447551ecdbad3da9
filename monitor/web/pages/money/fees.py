"""Each year's fee under each permit, and who has yet to pay it."""

from fastapi import Response

from monitor.reports.money.fees import towns_fees
from monitor.store.records import context
from monitor.web.guard import ANY_ROLE, CurrentRequest, Pages
from monitor.web.listing import Cell, Listing, dated, dollars, status
from monitor.web.templating import url

router = Pages()
_STATUSES = {"done": "paid", "late": "paid late"}


@router.page("/finance/fees", ANY_ROLE)
def show_fees(request: CurrentRequest) -> Response:
    with request.town.view() as session:
        fees = towns_fees(session)
        holders = (year.owed.party for _, account in fees.accounts for year in account.years)
        names = context.load(session.db, session.rules, [], parties=holders)
    years = [(account, year) for _, account in fees.accounts for year in account.years]
    years.sort(key=lambda pair: (bool(pair[1].owed.outcome), pair[1].owed.deadline))
    rows = []
    for account, year in years:
        owed = year.owed
        state = owed.status(session.now)
        payment = url("record", type="fee", under=owed.under, fee=account.fee.id, due=year.due.isoformat())
        rows.append(
            (
                Cell(owed.under, url("permit/application", owed.under)),
                Cell(names.party(owed.party), url("party", owed.party)),
                Cell(account.fee.name, url("obligation", owed.id)),
                dated(owed.due, session.rules.calendar),
                Cell("Not known", style="sum", plain="") if year.amount is None else dollars(year.amount),
                dollars(year.paid),
                dollars(year.unpaid),
                status(_STATUSES.get(state, state)),
                None if owed.outcome else Cell("Record a payment", payment, plain=""),
            )
        )
    columns = ("Permit", "Holder", "Fee", "Due", "Amount", "Paid", "Unpaid", "Status", "Payment")
    listing = Listing(request, "Yearly fees", columns, rows, ["Status", "Fee"], "Due", totalled=["Paid", "Unpaid"])
    return listing.show("money/fees.html", fees=fees)
