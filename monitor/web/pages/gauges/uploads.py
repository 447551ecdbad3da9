"""Uploading a file of readings, with a preview; the list of such files; and undoing one."""

import re
from dataclasses import replace

from fastapi import Response

from monitor.ingest.files.layout import LARGEST_MB, TableOptions
from monitor.model.depth import NANOMETRES, TIPS
from monitor.model.errors import BadInput, Doubtful
from monitor.model.fields import sentence
from monitor.model.gauges.sources import KINDS, Source
from monitor.store.gauges import uploads
from monitor.store.records import pending_uploads
from monitor.web.forms import Entered, Field, Form, Group, Preview, effect_preview
from monitor.web.guard import ANY_ROLE, STAFF_OR_DIRECTOR, CurrentRequest, Pages
from monitor.web.jobs.answers import jobs_of
from monitor.web.jobs.running import may_take_long
from monitor.web.page_request import PageRequest, found
from monitor.web.pending_uploads import hold, uploaded
from monitor.web.templating import url

router = Pages()
_OPTIONS = [
    Field("timezone", "Time zone", hint="Such as UTC, or Etc/GMT+6 for Central Standard Time all year."),
    Field("unit", "Unit", "select", choices={unit: unit for unit in (*NANOMETRES, TIPS)}),
    Field(
        "date_order", "Date order", "select", choices={"mdy": "Month first", "dmy": "Day first", "ymd": "Year first"}
    ),
    Field("kind", "Kind", "select", choices={kind: sentence(words) for kind, words in KINDS.items()}),
    Field("same_time", "Rows of the same time", "select", choices={"add": "Add them", "last": "The last counts"}),
    Field("time_column", "Time column"),
    Field("value_column", "Value column"),
    Field("station", "Station"),
    Field("sheet", "Sheet"),
]
_UPLOADING = "Uploading readings"
_TELL = Field("tell_owners", "Tell owners of storms long past", "check")


@router.form("/gauge/upload", STAFF_OR_DIRECTOR, uploads=True)
@may_take_long(_UPLOADING)
def upload(request: CurrentRequest) -> Response:
    source = request.record(Source)
    carried: dict[str, str] = {}

    def save(entered: Entered) -> Response | Preview:
        from monitor.actions.gauges.reading_files import load_file  # An idle server need not hold numpy.

        content, is_new = _file(request, carried)
        options = TableOptions.parse({option.name: entered[option.name] for option in _OPTIONS})
        state = _state_of_uploads(request, source)
        saves = form.is_previewed and not is_new and request.posted("uploads") == state
        confirmed = form.is_confirmed and not is_new
        try:
            given = (request.town, source, carried["held_name"], content, options, request.by)
            loaded = load_file(*given, not saves, lambda *_: None, entered["tell_owners"], confirmed)
        except BadInput as error:
            raise _placed(error) from None
        lines = [_for_the_form(line) for line in loaded.lines]
        if saves:
            return request.render(
                "gauges/loaded.html", "The file is loaded", source=source, lines=lines, number=loaded.number
            )
        effect = replace(loaded.effect, warnings=[_for_the_form(line) for line in loaded.effect.warnings])
        hidden = {"uploads": state} | ({"confirmed": form.fingerprint} if confirmed else {})
        return replace(effect_preview(effect, lines), hidden=hidden)

    formats = "USGS RDB, NOAA LCD, Iowa Mesonet ASOS, HOBO, TOA5, CoCoRaHS, or a CSV or XLSX of times and values"
    long_past = request.town.rules.pack.notices.long_past
    parts: list[Field | Group] = [
        Field("file", "File", "file", f"{formats}. Up to {LARGEST_MB} MB."),
        replace(_TELL, hint=f"Otherwise only staff hear of what fell due more than {long_past} ago."),
        Group("If the file leaves doubt", _OPTIONS, folded=True),
    ]
    title = f"Upload readings for {source.name or source.id}"
    form = Form(request, title, parts, {}, "Preview", back=url("gauge", source.id))
    form.template = "gauges/upload.html"
    form.extra = {"carried": carried, "source": source}
    return form.handle(save)


def _file(request: PageRequest, carried: dict[str, str]) -> tuple[bytes, bool]:
    """The one just chosen, or else the one from the step before; and which. `carried` takes it on to the next."""
    file = uploaded(request, "file")
    if file:
        carried.update(held=hold(request, file[1]), held_name=file[0])
        return file[1], True
    key = request.posted("held")
    content = pending_uploads.get(request.town.home, key, request.by, request.town.clock())
    if content is None:
        raise BadInput("is kept for only a day. Choose it again" if key else "is required", "file")
    carried.update(held=key, held_name=request.posted("held_name"))
    return content, False


def _state_of_uploads(request: PageRequest, source: Source) -> str:
    """It changes whenever one is saved or undone, and a preview from before that is shown afresh."""
    with request.town.view() as session:
        return str(sum(2 if one.undone_at else 1 for one in uploads.newest_first(session.db, source.id)))


@router.page("/gauge/upload/progress", STAFF_OR_DIRECTOR)
def upload_progress(request: CurrentRequest) -> dict[str, int]:
    """For a script that an earlier release sent. Pages now lead to /job."""
    running = (job for job in jobs_of(request).unseen() if job.is_running and job.title == _UPLOADING)
    step = next((job.step for job in running), None)
    return {"done": step.done, "rows": step.total or 0} if step else {"done": 0, "rows": 0}


@router.page("/gauge/uploads", ANY_ROLE)
def list_uploads(request: CurrentRequest) -> Response:
    source = request.record(Source)
    with request.town.view() as session:
        rows = uploads.newest_first(session.db, source.id)
    return request.render(
        "gauges/uploads.html", f"Files uploaded for {source.name or source.id}", source=source, rows=rows
    )


@router.form("/gauge/upload/undo", STAFF_OR_DIRECTOR)
@may_take_long("Undoing an upload")
def undo(request: CurrentRequest) -> Response:
    number = request.query("id")
    with request.town.view() as (db, rules, _):
        chosen = found(uploads.one(db, int(number)) if re.fullmatch(r"[0-9]{1,9}", number) else None)
    back = url("gauge/uploads", chosen.source)

    def save(_: Entered) -> Response | Preview:
        from monitor.actions.gauges.reading_files import undo_upload

        if form.is_previewed and chosen.undone_at:  # As after a double click.
            return request.redirect(back, "The upload is already undone.")
        lines, effect = undo_upload(request.town, chosen.number, request.by, not form.is_previewed)
        return request.redirect(back, "The upload is undone.") if form.is_previewed else effect_preview(effect, lines)

    lead = f"{chosen.name}, by {chosen.made_by} on {rules.calendar.words(chosen.made_at)}: {chosen.summary}."
    form = Form(request, "Undo an upload", [], {}, "Preview the effect", lead, back)
    return form.handle(save)


def _placed(error: BadInput) -> BadInput:
    """A question stands at the field that answers it, which unfolds the options."""
    cause = error.problems[0].cause
    if isinstance(error, Doubtful):
        return Doubtful(_for_the_form(cause), "file")
    asked = (field.name for field in _OPTIONS if f"--{field.name.replace('_', '-')}" in cause)
    return BadInput(_for_the_form(cause), next(asked, "file"))


def _for_the_form(text: str) -> str:
    """The reader asks for options as the command line names them."""
    labels = {f"--{field.name.replace('_', '-')}": f"“{field.label}”" for field in (*_OPTIONS, _TELL)}
    text = re.sub(r"(--kind) (counter|increment)[a-z_, ]*$|(--same-time) add or last", r"\1\3", text)
    return re.sub(r"--[a-z-]+", lambda option: labels.get(option[0], option[0]), text)
