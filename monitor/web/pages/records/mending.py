"""The rows that an import set aside: what is wrong with each, and the file in which to mend them."""

from pathlib import PurePath

from fastapi import Response

from monitor.actions.records.sheets.set_aside import dismiss_rows
from monitor.model.errors import BadInput
from monitor.reports.records.rows_to_mend import Waiting, file_to_mend, waiting
from monitor.web.downloads import as_download
from monitor.web.forms import Entered, Field, Form, Group
from monitor.web.guard import STAFF_OR_DIRECTOR, CurrentRequest, Pages
from monitor.web.jobs.running import may_take_long
from monitor.web.page_request import PageRequest
from monitor.web.templating import counted, url

router = Pages()
MAX_SHOWN = 500
_NONE_LEFT = "No row of that import is left to mend."


@router.form("/import/mend", STAFF_OR_DIRECTOR)
@may_take_long("Mending rows")
def show_rows_to_mend(request: CurrentRequest) -> Response:
    found = _waiting(request)
    if not found:
        return request.redirect("/gaps", _NONE_LEFT)
    noun = found.sheet.noun
    shown = {str(row.number): row for row in found.rows[:MAX_SHOWN]}

    def save(entered: Entered) -> Response:
        if not entered["rows"] or not shown.keys() >= set(entered["rows"]):
            raise BadInput(f"should have a tick, on a {noun} that still waits", "rows")
        dismiss_rows(request.town, found.run.number, [shown[one].number for one in entered["rows"]], request.by)
        is_last = len(entered["rows"]) == len(found.rows)
        onward = "/gaps" if is_last else url("import/mend", str(found.run.number))
        return request.redirect(onward, f"Dismissed {counted(len(entered['rows']), noun)}.")

    choices = {number: found.label(row) for number, row in shown.items()}
    hint = "Tick only what was entered another way, or does not belong here. It leaves Gaps, and is not loaded."
    parts = [Group("", [Field("rows", "Those that need no mending", "checks", hint, choices=choices)], style="many")]
    form = Form(request, "Rows to mend", parts, {}, "Dismiss", back="/gaps")
    form.template = "records/import_mend.html"
    form.extra = {"found": found, "shown": shown.values()}
    return form.handle(save)


@router.page("/import/mend/file", STAFF_OR_DIRECTOR)
def download_rows_to_mend(request: CurrentRequest) -> Response:
    found = _waiting(request)
    if not found:
        return request.redirect("/gaps", _NONE_LEFT)
    return as_download(file_to_mend(found), f"{PurePath(found.file).stem.removesuffix('-to-mend')}-to-mend", "xlsx")


def _waiting(request: PageRequest) -> Waiting | None:
    with request.town.view() as session:
        return next((one for one in waiting(session) if str(one.run.number) == request.query("id")), None)
