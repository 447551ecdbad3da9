"""The annual report, its rows and its filed versions."""

from fastapi import Response

from monitor.actions.inspections.filings import count_now, file_report
from monitor.model.fields import sentence
from monitor.model.period import Period, reporting_period
from monitor.model.records.places import Site
from monitor.reports.inspections.annual.changes import changed_counts, changed_rows
from monitor.reports.inspections.annual.files import file_name, report_file
from monitor.reports.inspections.annual.report import COLUMNS, Report, read_filed
from monitor.reports.printouts import FORMATS
from monitor.store.database import AnyRow
from monitor.store.inspections import filings
from monitor.store.records import listed
from monitor.web.downloads import as_download
from monitor.web.guard import ANY_ROLE, STAFF_OR_DIRECTOR, CurrentRequest, Pages
from monitor.web.jobs.running import may_take_long
from monitor.web.listing import Cell, Listing, number, status
from monitor.web.page_request import PageRequest, found
from monitor.web.templating import url

router = Pages()
_TIMES = ("When", "Due", "Found", "Closed", "Last", "Issued", "Final inspection", "Installed")


@router.page("/reports", ANY_ROLE)
def show_reports(request: CurrentRequest) -> Response:
    with request.town.view() as session:
        filed = filings.every(session.db)
        site_choices = listed.every_name(session.db, Site)
    return request.render(
        "inspections/reports.html", "Reports", period=_period(request), filed=filed, sites=site_choices
    )


@router.page("/reports/annual", ANY_ROLE)
@may_take_long("Annual report", to_open=True)
def show_annual(request: CurrentRequest) -> Response:
    report = count_now(request.town, _period(request))
    kind = FORMATS.get(request.query("format"))
    if kind:
        return as_download(report_file(report, kind, request.town.rules.calendar), file_name(report), kind)
    with request.town.view() as session:
        filed = [row for row in filings.every(session.db) if Period(row.first, row.last) == report.period]
    return request.render("inspections/annual.html", "MS4 annual report", report=report, filed=filed, headings=COLUMNS)


@router.button("/reports/file", STAFF_OR_DIRECTOR)
@may_take_long("Filing the annual report")
def file_annual(request: CurrentRequest) -> Response:
    filing_id = file_report(
        request.town, _period(request), request.posted("note").strip(), request.by, request.posted("seen")
    )
    return request.redirect(
        url("reports/filed", filing_id), "Filed. Nothing that is entered later will change this version."
    )


@router.page("/reports/filed", ANY_ROLE)
@may_take_long("Filed report", to_open=True)
def show_filed(request: CurrentRequest) -> Response:
    filing = _filing(request, request.query("id"))
    today = count_now(request.town, Period(filing.first, filing.last))
    report = _filed(request, filing.id, today)
    changes = {"counts": changed_counts(report, today), "rows": changed_rows(report, today)}
    return request.render(
        "inspections/filed.html", f"Filed report {filing.id}", filing=filing, report=report, headings=COLUMNS, **changes
    )


@router.page("/reports/rows", ANY_ROLE)
@may_take_long("Rows of the annual report", to_open=True)
def list_rows(request: CurrentRequest) -> Response:
    # A list keeps "from" and "to" for its own filter.
    filing_id = request.query("filed")
    period = _period(request, "first", "last")
    report = _filed(request, filing_id) if filing_id else count_now(request.town, period)
    placed = found(next((one for one in report.counts() if one.key == request.query("count")), None))
    table = placed.section.table
    rows = []
    for row in (table.rows[place] for place in placed.count.rows):
        first, *others = map(_cell, table.columns, row.cells)
        rows.append([first._replace(link=url(row.page, row.id)), *others])
    counted_as = f"as filed in {filing_id}" if filing_id else "as of now"
    lead = f"{report.period.words(request.town.rules.calendar)}, {counted_as}."
    back = (
        url("reports/filed", filing_id)
        if filing_id
        else url("reports/annual", **{"from": period.first, "to": period.last})
    )
    listing = Listing(request, placed.label, table.columns, rows, lead=lead, actions={"Back to the report": back})
    return listing.show("inspections/counted_rows.html", placed=placed)


def _period(request: PageRequest, first: str = "from", last: str = "to") -> Period:
    return reporting_period(
        request.query(first), request.query(last), request.town.rules.calendar.day(request.town.clock())
    )


def _filing(request: PageRequest, filing_id: str) -> AnyRow:
    """Without its body."""
    with request.town.view() as session:
        return found(next((row for row in filings.every(session.db) if row.id == filing_id), None))


def _filed(request: PageRequest, filing_id: str, today: Report | None = None) -> Report:
    with request.town.view() as session:
        return read_filed(found(filings.one(session.db, filing_id)).body, today)


def _cell(column: str, value: str | int) -> Cell:
    if isinstance(value, int):
        return number(value)
    if column == "Acres" and value:
        return Cell(value, style="sum", plain=value, order=float(value))
    if column in ("Status", "Coverage"):
        return status(value)
    is_word = column in ("Stage", "Ownership", "Done by", "Owed by", "Schedule", "By rule", "Since then", "Under way")
    return Cell(sentence(value) if is_word else value, style="when" if column in _TIMES else "")
