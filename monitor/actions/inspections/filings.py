"""Files an annual report: its counts, its rows and its two files are kept as they are now."""

from monitor.actions.obligations.reconcile import reconcile
from monitor.actions.town import Town
from monitor.ingest.uploads import PDF
from monitor.model.errors import BadInput, inside
from monitor.model.fields import as_text
from monitor.model.period import Period
from monitor.reports.inspections.annual.counting import annual_report
from monitor.reports.inspections.annual.files import file_name, report_file
from monitor.reports.inspections.annual.report import Report, as_filed
from monitor.reports.printouts import Format
from monitor.reports.spreadsheets import XLSX
from monitor.store.access import audit
from monitor.store.inspections import filings
from monitor.store.records import files
from monitor.store.session import Session

_MEDIA_TYPES: dict[Format, str] = {"pdf": PDF, "xlsx": XLSX}


def count_now(town: Town, period: Period) -> Report:
    with town.view() as session:
        return annual_report(session, period)


def file_report(town: Town, period: Period, note: str | None, by: str, seen: str | None = None) -> str:
    """Returns its id. `seen` is the fingerprint of the report that was on the screen."""
    with inside("note"):
        note = as_text(note) if note else None
    reconcile(town)
    report = count_now(town, period)
    if seen is not None and seen != report.fingerprint:
        raise BadInput("The records have changed since you opened the report. Look at it again, then file it.")
    filed = f"Filed by {by}." + (f" {note}" if note else "")
    # Setting the files takes seconds in a large town, so no other writer waits for it.
    digests = {
        kind: files.write(town.home, report_file(report, kind, town.rules.calendar, filed), None)
        for kind in _MEDIA_TYPES
    }
    name = file_name(report)
    body = as_filed(report)
    del report  # Storing the body takes its room.
    with town.change() as session:
        known = _filed_already(session, period, body, note)
        if known:
            return known
        pdf, xlsx = (
            files.add(session, digests[kind], f"{name}.{kind}", media_type, by)
            for kind, media_type in _MEDIA_TYPES.items()
        )
        filing_id = filings.add(session, period, body, note, by, pdf, xlsx)
        audit.add(session, by, "filed", "annual report", filing_id, f"{period.first} to {period.last}")
        return filing_id


def _filed_already(session: Session, period: Period, body: str, note: str | None) -> str | None:
    """So that a form which is sent twice files once."""
    latest = next((row.id for row in filings.every(session.db) if Period(row.first, row.last) == period), "")
    row = filings.one(session.db, latest)
    # All that follows the time of counting is compared as text, since parsing it would hold up other writers.
    is_same = row and row.note == note and row.body.endswith(body[body.index('"office"') :])
    return latest if is_same else None
