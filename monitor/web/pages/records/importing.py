"""The import wizard: choose a file, match its columns, see the effect, and save."""

from collections import Counter
from collections.abc import Mapping

from fastapi import Response

from monitor.actions.records.sheets.load import import_rows
from monitor.actions.records.undoing.undo import undo_import
from monitor.ingest.facility_types import read_checklists
from monitor.ingest.sheets.columns import KINDS, matched
from monitor.ingest.sheets.opening import LARGEST_MB, open_table
from monitor.ingest.sheets.rows import MAX_FAULTS, Choices, Faulty, Rows
from monitor.ingest.sheets.table import Table
from monitor.model.errors import BadInput
from monitor.model.fields import as_word
from monitor.reports.records.blank_workbooks import blank_workbook
from monitor.store.records import import_runs
from monitor.web.downloads import as_download
from monitor.web.forms import Entered, Field, Form, Group, Preview, effect_preview
from monitor.web.guard import STAFF_OR_DIRECTOR, CurrentRequest, Pages
from monitor.web.listing import Cell, Listing, dated
from monitor.web.page_request import PageRequest, found
from monitor.web.pending_uploads import held, hold, uploaded
from monitor.web.templating import counted, url

router = Pages()
_NAMES = {
    "sites": "Sites",
    "facilities": "Facilities",
    "parties": "Parties and their contacts",
    "agreements": "Agreements",
    "duties": "Duties",
    "guarantees": "Guarantees",
    "work": "Past work",
}
_LISTS = {"duties": "/obligations", "work": "/inspections"}
_MAX_CODES = 60


@router.form("/import", STAFF_OR_DIRECTOR, uploads=True)
def choose_file(request: CurrentRequest) -> Response:
    def save(entered: Entered) -> Response:
        file = uploaded(request, "file")
        if not file:
            raise BadInput("is required", "file")
        try:
            open_table(file[1], entered["kind"])
        except BadInput as error:
            raise BadInput(str(error), "file") from None
        return request.redirect(url("import/columns", file=hold(request, file[1]), name=file[0], kind=entered["kind"]))

    fields = [
        Field(
            "kind",
            "What its rows are",
            "radios",
            "Most start with facilities. Each kind can refer to those above.",
            True,
            _NAMES,
        ),
        Field("file", "File", "file", f"CSV, XLSX or GeoJSON, at most {LARGEST_MB} MB."),
    ]
    lead = "Use your own file as it is. You will match its columns and see the effect before anything is saved."
    form = Form(request, "Import", fields, {"kind": request.query("kind") or "facilities"}, "Next", lead)
    form.template = "records/import.html"
    form.extra = {"kinds": _NAMES}
    return form.handle(save)


@router.page("/import/blank", STAFF_OR_DIRECTOR)
def download_blank(request: CurrentRequest) -> Response:
    kind = _kind(request)
    return as_download(blank_workbook(kind), kind, "xlsx")


@router.form("/import/columns", STAFF_OR_DIRECTOR)
def match_columns(request: CurrentRequest) -> Response:
    kind = _kind(request)
    table = open_table(held(request), kind, sheet=request.query("sheet") or None)
    guessed, _ = matched(kind, table.header, {})
    codes = (
        _codes(request, table, request.posted("type") if request.form else guessed.get("type"))
        if kind == "facilities"
        else {}
    )

    def save(entered: Entered) -> Response | Preview:
        types = {code: entered[f"code:{code}"] for code in codes if entered[f"code:{code}"]}
        columns = {column.field: entered[column.field] for column in KINDS[kind]}
        rows = Rows(table, kind, Choices(columns, types, entered.get("date_order") or None))
        try:
            result = import_rows(request.town, rows, request.by, not form.is_previewed, request.query("name"))
        except Faulty as error:
            extra["faults"] = error.faults
            count = counted(len(error.faults), "fault")
            if len(error.faults) >= MAX_FAULTS:
                count = f"at least {count}"
            raise BadInput(f"The file has {count}, listed below. Change the columns, or mend the file.") from None
        tally = Counter((change.noun, change.fields is None) for change in result.changes)
        if not form.is_previewed:
            return Preview({"effect": result, "tally": tally, "rows": rows})
        added = sum(count for (_, is_new), count in tally.items() if is_new)
        return request.redirect(
            url("import/next", file=request.query("file"), name=request.query("name"), kind=kind, done=result.number),
            f"Imported: {added:,} added, {len(result.changes) - added:,} changed, {result.unchanged:,} unchanged.",
        )

    samples = {name: _sample(table, name) for name in table.header}
    fields = [Field(one.field, one.label, "select", one.about, one.required, samples) for one in KINDS[kind]]
    if any(column.holds in ("day", "moment") for column in KINDS[kind]):
        orders = {"mdy": "Month first", "dmy": "Day first"}
        fields.append(Field("date_order", "Date order", "select", "If empty: as the file shows it.", choices=orders))
    parts = [Group("", fields, style="matching")]
    if codes:
        known = {
            facility_type: one.name for facility_type, one in read_checklists(request.town.home).facilities.items()
        }
        meanings = [
            Field(f"code:{code}", f"“{code}”, in {counted(count, table.noun)}", "select", choices=known)
            for code, count in codes.items()
        ]
        parts.append(Group("What your types mean. Those left empty are kept as they are.", meanings, style="matching"))
    extra: dict[str, object] = {"table": table, "faults": []}
    lead = "Choose the column for each field. Any other column is kept with the record."
    form = Form(request, f"Import {_NAMES[kind].lower()}", parts, guessed, "Preview", lead, url("import", kind=kind))
    form.template = "records/import_columns.html"
    form.extra = extra
    return form.handle(save)


@router.page("/import/next", STAFF_OR_DIRECTOR)
def show_next(request: CurrentRequest) -> Response:
    kind = _kind(request)
    return request.render(
        "records/import_next.html", "What next", kind=kind, kinds=_NAMES, listed=_LISTS.get(kind, f"/{kind}")
    )


@router.page("/imports", STAFF_OR_DIRECTOR)
def list_imports(request: CurrentRequest) -> Response:
    with request.town.view() as (db, rules, _):
        rows = [
            (
                Cell(run.name, None if run.undone_at else url("import/undo", str(run.number))),
                run.summary,
                dated(run.made_at, rules.calendar),
                run.made_by,
                dated(run.undone_at, rules.calendar),
            )
            for run in import_runs.newest_first(db)
        ]
    columns = ("File", "Stored", "When", "By", "Undone")
    return Listing(request, "Imports", columns, rows, lead="Open one to undo all of it.").show()


@router.form("/import/undo", STAFF_OR_DIRECTOR)
def take_back(request: CurrentRequest) -> Response:
    with request.town.view() as (db, rules, _):
        run = found(next((run for run in import_runs.newest_first(db) if str(run.number) == request.query("id")), None))

    def save(_: Entered) -> Response | Preview:
        result = undo_import(request.town, run.number, request.by, request.person.roles, not form.is_previewed)
        if form.is_previewed:
            return request.redirect("/imports", "The import is undone.")
        return effect_preview(result, result.notes)

    lead = f"{run.name}, by {run.made_by} on {rules.calendar.words(run.made_at)}: {run.summary}."
    form = Form(request, "Undo an import", [], {}, "Preview the effect", lead, "/imports")
    return form.handle(save)


def _kind(request: PageRequest) -> str:
    return found(request.query("kind") if request.query("kind") in KINDS else None)


def _sample(table: Table, name: str) -> str:
    first = next((row[name] for row in table.rows.values() if name in row), "")
    return f"{name} ({first[:30]}{'…' if len(first) > 30 else ''})" if first else name


def _codes(request: PageRequest, table: Table, column: str | None) -> Mapping[str, int]:
    """The commonest of the file's types that are not ours, with how often each comes."""
    ours = read_checklists(request.town.home).facilities
    cells = (" ".join(row[column].split()) for row in table.rows.values() if column in row and column)
    return dict(Counter(cell for cell in cells if as_word(cell) not in ours).most_common(_MAX_CODES))
