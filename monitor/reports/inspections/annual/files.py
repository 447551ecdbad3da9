"""The report as a PDF of its counts, as a workbook that has the rows too, and as JSON."""

from decimal import Decimal
from itertools import chain
from typing import Any

from monitor.model.calendar import Calendar
from monitor.model.printout import Cells, Part, Printout
from monitor.reports.inspections.annual.report import COLUMNS, Count, Report, Section
from monitor.reports.printouts import Format, printed, stamp, workbook_of
from monitor.reports.spreadsheets import Rows
from monitor.store.database import AnyRow


def title_of(report: Report, calendar: Calendar) -> str:
    return f"MS4 annual report, {report.period.words(calendar)}"


def file_name(report: Report) -> str:
    return f"annual-report-{report.first}-to-{report.last}"


def report_file(report: Report, kind: Format, calendar: Calendar, filed: str = "") -> bytes:
    """`filed` says who filed it, in a sentence."""
    lead = [f"Counted on {calendar.words(report.as_of)}. {filed or 'This is not a filed version.'}", *report.notes]
    printout = Printout(title_of(report, calendar), report.office, lead, [counts_of(one) for one in report.sections])
    return printed(printout) if kind == "pdf" else workbook_of(printout, _sheets(report))


def counts_of(section: Section) -> Part:
    rows = [[line.label, *(count.text for count in line.counts.values())] for line in section.lines]
    figures = len(section.columns)
    columns = ["What", *(COLUMNS[column] for column in section.columns)]
    return Part(section.title, section.definition, columns, rows, [5.4 - figures, *[1] * figures], figures)


def as_json(report: Report, calendar: Calendar) -> dict[str, Any]:
    counts: dict[str, dict[str, dict[str, float | None]]] = {}
    for one in report.counts():
        counts.setdefault(one.section.key, {}).setdefault(one.line.key, {})[one.column] = one.count.value
    rows = {
        s.key: [{"id": row.id} | dict(zip(s.table.columns, row.cells, strict=True)) for row in s.table.rows]
        for s in report.sections
    }
    period = {"from": report.first.isoformat(), "to": report.last.isoformat(), "as_of": calendar.iso(report.as_of)}
    return period | {"counts": counts, "rows": rows}


def filing_row(filing: AnyRow, calendar: Calendar) -> dict[str, str | None]:
    period = {"id": filing.id, "from": filing.first.isoformat(), "to": filing.last.isoformat()}
    return period | {"filed": stamp(filing.filed_at, calendar), "by": filing.filed_by, "note": filing.note}


def _sheets(report: Report) -> dict[str, Rows]:
    counts: list[Cells] = [
        [section.title, line.label, *(_cell(line.counts.get(column)) for column in COLUMNS)]
        for section in report.sections
        for line in section.lines
    ]
    sheets: dict[str, Rows] = {"Counts": [["Section", "What", *COLUMNS.values()], *counts]}
    for section in report.sections:
        rows = ([*row.cells, row.id] for row in section.table.rows)
        sheets[section.title] = chain([[*section.table.columns, "Reference"]], rows)
    return sheets


def _cell(count: Count | None) -> str | int | Decimal:
    if count and count.acres is not None:
        return count.acres
    return "" if not count else len(count.rows) if count.on_time is None else count.text
