"""The import wizard: choose a file, match its columns, see the effect, and save."""

from collections import Counter
from dataclasses import replace

from fastapi import Response

from monitor.actions.records import pulls
from monitor.actions.records.sheets.load import import_rows
from monitor.actions.records.sheets.memory import known_to
from monitor.actions.records.sheets.set_aside import as_before
from monitor.actions.records.undoing.undo import undo_import
from monitor.ingest.layers.features import LARGEST_LAYER_MB
from monitor.ingest.sheets.columns import KINDS
from monitor.ingest.sheets.opening import LARGEST_MB, open_table
from monitor.ingest.sheets.rows import MAX_FAULTS, Choices, Faulty, Rows
from monitor.model.errors import BadInput
from monitor.model.records.again.answers import Asking
from monitor.reports.records.blank_workbooks import blank_workbook
from monitor.store.records import import_runs
from monitor.web.downloads import as_download
from monitor.web.forms import Entered, Field, Form, Group, Preview, effect_preview
from monitor.web.guard import STAFF_OR_DIRECTOR, CurrentRequest, Pages
from monitor.web.jobs.running import may_take_long
from monitor.web.listing import Cell, Listing, dated
from monitor.web.matching import MatchingFields, map_of
from monitor.web.page_request import PageRequest, found
from monitor.web.pages.records.again.answers import answer_fields, answers, ask
from monitor.web.pages.records.gis.coordinates import coordinate_groups, with_coordinates
from monitor.web.pending_uploads import held, hold, uploaded
from monitor.web.templating import counted, url

router = Pages()
_NAMES = {
    "sites": "Sites",
    "facilities": "Facilities",
    "inventory": "An inventory: facilities with their owners and agreements",
    "parties": "Parties and their contacts",
    "agreements": "Agreements",
    "duties": "Duties",
    "guarantees": "Guarantees",
    "work": "Past work",
    "inspections": "Past inspections",
    "permits": "Permits",
    "transfers": "Transfers",
}
_LISTS = {"transfers": "/agreements", "duties": "/obligations", "work": "/inspections", "inventory": "/facilities"}
_FILES = (
    f"CSV or XLSX, at most {LARGEST_MB} MB. Or a zipped shapefile, a GeoPackage, GeoJSON or Esri JSON, "
    f"at most {LARGEST_LAYER_MB} MB."
)
_STALE = "Another import was saved or undone since your preview. This is the effect now."


@router.form("/import", STAFF_OR_DIRECTOR, uploads=True)
@may_take_long("Reading the file")
def choose_file(request: CurrentRequest) -> Response:
    def save(entered: Entered) -> Response:
        file = uploaded(request, "file")
        if not file:
            raise BadInput("is required", "file")
        try:
            as_before(request.town, open_table(file[1], entered["kind"]), entered["kind"], Choices())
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
        Field("file", "File", "file", _FILES),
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
@may_take_long("Import", to_open=True)
def match_columns(request: CurrentRequest) -> Response:
    kind = _kind(request)
    table = open_table(held(request), kind, sheet=request.query("sheet") or None)
    before = as_before(request.town, table, kind, Choices())
    known = known_to(request.town, kind)
    matching = MatchingFields(request, table, kind, before.columns, known)

    def save(entered: Entered) -> Response | Preview:
        order = entered.get("date_order") or before.date_order
        choices = replace(
            matching.chosen(entered), date_order=order, good_rows=entered["good_rows"], answers=answers(entered)
        )
        state = _state_of_imports(request)
        is_stale = form.is_previewed and request.posted("imports") not in ("", state)
        is_saving = form.is_previewed and not is_stale
        try:
            rows = Rows(table, kind, with_coordinates(choices, entered), known)
            result = import_rows(request.town, rows, request.by, not is_saving, request.query("name"))
        except Asking as asking:
            ask(form, asking)
        except Faulty as error:
            extra["faults"] = error.faults[:MAX_FAULTS]
            extra["has_good_rows"] = not choices.good_rows and len({one.row for one in error.faults}) < len(table.rows)
            count = counted(len(error.faults), "fault")
            if len(error.faults) >= MAX_FAULTS:
                count = f"at least {count}"
            raise BadInput(f"The file has {count}, listed below. Change the columns, or mend the file.") from None
        tally = Counter((change.noun, change.fields is None) for change in result.changes)
        # With nothing left to store, a stale page is most likely the same Save again.
        if not form.is_previewed or (is_stale and (result.changes or result.mended or result.number)):
            result.warnings[:0] = [_STALE] if is_stale else []
            return Preview({"effect": result, "tally": tally, "rows": rows, "map": map_of(rows)}, {"imports": state})
        added = sum(count for (_, is_new), count in tally.items() if is_new)
        said = f"Imported: {added:,} added, {len(result.changes) - added:,} changed, {result.unchanged:,} unchanged."
        said += f" {counted(result.mended, table.noun)} mended, and off Gaps." if result.mended else ""
        said += f" {counted(len(result.set_aside), table.noun)} set aside." if result.set_aside else ""
        if request.query("pulled"):
            pulls.note_saved(request.town, held(request), rows, result)
            return request.redirect("/gis/pull", said)
        onward = {"kind": kind, "done": result.number, "aside": result.set_aside_by if result.set_aside else None}
        return request.redirect(
            url("import/next", file=request.query("file"), name=request.query("name"), **onward), said
        )

    fields = matching.columns()
    if any(column.holds in ("day", "moment") for column in KINDS[kind]):
        orders = {"mdy": "Month first", "dmy": "Day first"}
        fields.append(Field("date_order", "Date order", "select", "If empty: as the file shows it.", choices=orders))
    parts = [
        *coordinate_groups(request, table, matching.initial),
        Group("", fields, style="matching"),
        *matching.codes(),
        answer_fields(kind),
    ]
    hint = "The others are listed on Gaps, with a file of them to mend. With no tick, one fault stops it all."
    parts.append(Group("", [Field("good_rows", f"Load the good {table.noun}s, if some have faults", "check", hint)]))
    extra: dict[str, object] = {"table": table, "faults": []}
    initial = matching.initial | {"crs": before.crs, "system": "" if before.crs else known.crs_for(table.header)}
    lead = "Choose the column for each field. Any other column is kept with the record."
    form = Form(request, f"Import {_NAMES[kind].lower()}", parts, initial, "Preview", lead, url("import", kind=kind))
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
@may_take_long("Undoing an import")
def take_back(request: CurrentRequest) -> Response:
    with request.town.view() as (db, rules, _):
        run = found(next((run for run in import_runs.newest_first(db) if str(run.number) == request.query("id")), None))

    def save(_: Entered) -> Response | Preview:
        if form.is_previewed and run.undone_at:  # As after a double click.
            return request.redirect("/imports", "The import is already undone.")
        result = undo_import(request.town, run.number, request.by, request.person.roles, not form.is_previewed)
        if form.is_previewed:
            return request.redirect("/imports", "The import is undone.")
        return effect_preview(result, result.notes)

    lead = f"{run.name}, by {run.made_by} on {rules.calendar.words(run.made_at)}: {run.summary}."
    form = Form(request, "Undo an import", [], {}, "Preview the effect", lead, "/imports")
    return form.handle(save)


def _state_of_imports(request: PageRequest) -> str:
    """It changes whenever one is saved or undone."""
    with request.town.view() as session:
        return str(sum(2 if run.undone_at else 1 for run in import_runs.newest_first(session.db)))


def _kind(request: PageRequest) -> str:
    return found(request.query("kind") if request.query("kind") in KINDS else None)
