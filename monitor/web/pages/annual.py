"""The annual report, its rows and its filed versions."""

from fastapi import Response

from monitor.actions.filings import count_now, file_report
from monitor.model.fields import sentence
from monitor.model.period import Period, reporting_period
from monitor.model.records import Site
from monitor.reports.annual.changes import changed_counts, changed_rows
from monitor.reports.annual.files import file_name, report_file
from monitor.reports.annual.report import COLUMNS, Report
from monitor.reports.printouts import FORMATS
from monitor.store import filings, records
from monitor.store.database import AnyRow
from monitor.web.exports import as_download
from monitor.web.guard import ANY_ROLE, KEEPERS, Here, Pages
from monitor.web.listing import Cell, Listing, number, status
from monitor.web.templating import url
from monitor.web.visit import Visit, found

router = Pages()
_TIMES = ("When", "Due", "Found", "Closed", "Last", "Issued", "Final inspection")


@router.page("/reports", ANY_ROLE)
def show_reports(here: Here) -> Response:
    with here.town.view() as session:
        filed, sites = filings.every(session.db), records.every(session.db, Site)
    named = sorted(((site.name or name, name) for name, site in sites.items()), key=lambda pair: pair[0].casefold())
    return here.page("reports.html", "Reports", period=_period(here), filed=filed, sites=named)


@router.page("/reports/annual", ANY_ROLE)
def show_annual(here: Here) -> Response:
    report = count_now(here.town, _period(here))
    if kind := FORMATS.get(here.query("format")):
        return as_download(report_file(report, kind, here.town.rules.calendar), file_name(report), kind)
    with here.town.view() as session:
        filed = [row for row in filings.every(session.db) if Period(row.first, row.last) == report.period]
    return here.page("annual.html", "MS4 annual report", report=report, filed=filed, headings=COLUMNS)


@router.button("/reports/file", KEEPERS)
def file_annual(here: Here) -> Response:
    name = file_report(here.town, _period(here), here.posted("note").strip(), here.by, here.posted("seen"))
    return here.go(url("reports/filed", name), "Filed. Nothing that is entered later will change this version.")


@router.page("/reports/filed", ANY_ROLE)
def show_filed(here: Here) -> Response:
    filing, report = _filed(here, here.query("id"))
    today = count_now(here.town, report.period)
    changes = {"counts": changed_counts(report, today), "rows": changed_rows(report, today)}
    return here.page(
        "filed.html", f"Filed report {filing.id}", filing=filing, report=report, headings=COLUMNS, **changes
    )


@router.page("/reports/rows", ANY_ROLE)
def list_rows(here: Here) -> Response:
    # A list keeps "from" and "to" for its own filter.
    name, period = here.query("filed"), _period(here, "first", "last")
    report = _filed(here, name)[1] if name else count_now(here.town, period)
    placed = found(next((one for one in report.counts() if one.key == here.query("count")), None))
    table = placed.section.table
    rows = []
    for row in (table.rows[place] for place in placed.count.rows):
        first, *others = map(_cell, table.columns, row.cells)
        rows.append([first._replace(link=url(row.page, row.id)), *others])
    lead = f"{report.period.words(here.town.rules.calendar)}, {f'as filed in {name}' if name else 'as of now'}."
    back = url("reports/filed", name) if name else url("reports/annual", **{"from": period.first, "to": period.last})
    listing = Listing(here, placed.label, table.columns, rows, lead=lead, actions={"Back to the report": back})
    return listing.show("counted_rows.html", placed=placed)


def _period(here: Visit, first: str = "from", last: str = "to") -> Period:
    return reporting_period(here.query(first), here.query(last), here.town.rules.calendar.day(here.town.clock()))


def _filed(here: Visit, name: str) -> tuple[AnyRow, Report]:
    with here.town.view() as session:
        filing = found(filings.one(session.db, name))
    return filing, Report.model_validate_json(filing.body)


def _cell(column: str, value: str | int) -> Cell:
    if isinstance(value, int):
        return number(value)
    if column == "Status":
        return status(value)
    is_word = column in ("Stage", "Ownership", "Done by", "Owed by", "Schedule", "By rule", "Since then", "Under way")
    return Cell(sentence(value) if is_word else value, style="when" if column in _TIMES else "")
