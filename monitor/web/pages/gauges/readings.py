"""A source's readings: listing them, typing one in, uploading a file, and accepting or striking them."""

import re
from datetime import datetime

from fastapi import Response

from monitor.actions.gauges.reading_files import load_file
from monitor.actions.gauges.readings import judge_readings, review_corrections, type_reading
from monitor.actions.obligations.reconcile import reconcile
from monitor.ingest.files.layout import TableOptions
from monitor.ingest.files.table import LARGEST_MB
from monitor.model.depth import NANOMETRES, TIPS
from monitor.model.errors import BadInput, inside
from monitor.model.fields import sentence
from monitor.model.gauges.rain import Verdict
from monitor.model.gauges.sources import KINDS, Source
from monitor.model.times import FAR_AHEAD, When, parse_when
from monitor.reports.gauges.readings import judged, not_counted
from monitor.store.gauges import readings
from monitor.web.forms import Entered, Field, Form, Group, new_key, posted_key
from monitor.web.guard import ANY_ROLE, STAFF_OR_DIRECTOR, CurrentRequest, Pages
from monitor.web.listing import PAGE
from monitor.web.page_request import PageRequest, found
from monitor.web.pages.inspections.work_fields import now_fields
from monitor.web.pending_uploads import uploaded
from monitor.web.templating import counted, url

router = Pages()
_VERDICTS: dict[str, Verdict | None] = {"accepted": "accepted", "struck": "struck", "restored": None}
_OPTIONS = [
    Field("timezone", "Time zone", hint="Such as UTC, or Etc/GMT+6 for Central Standard Time all year."),
    Field("unit", "Unit", "select", choices={unit: unit for unit in (*NANOMETRES, TIPS)}),
    Field(
        "date_order", "Date order", "select", choices={"mdy": "Month first", "dmy": "Day first", "ymd": "Year first"}
    ),
    Field("kind", "Kind", "select", choices={kind: sentence(words) for kind, words in KINDS.items()}),
    Field("time_column", "Time column"),
    Field("value_column", "Value column"),
    Field("station", "Station"),
    Field("sheet", "Sheet"),
]
_progress: dict[str, tuple[int, int]] = {}
"""Of the uploads that this process is reading, by their forms' keys."""


@router.page("/gauge/readings", ANY_ROLE)
def list_readings(request: CurrentRequest) -> Response:
    calendar = request.town.rules.calendar
    when = _when(request, request.query("before"), "before") if request.query("before") else FAR_AHEAD
    before = when if isinstance(when, datetime) else calendar.end(when)
    with request.town.view() as session:
        source = request.version(session, Source).record
        if request.query("faults"):
            rows = not_counted(session, source, PAGE + 1, before)
        else:
            rows = judged(session, source, readings.newest_first(session.db, source.id, before, PAGE + 1))
    older = rows[PAGE].reading.at + datetime.resolution if rows[PAGE:] else None
    title = f"Readings of {source.name or source.id}"
    return request.render("gauges/readings.html", title, source=source, rows=rows[:PAGE], older=older)


@router.button("/gauge/judge", STAFF_OR_DIRECTOR)
def judge_reading(request: CurrentRequest) -> Response:
    source_id = request.query("id")
    at = request.town.rules.calendar.start(_when(request, request.posted("at"), "at"))
    back = (
        url("gauge/readings", source_id, before=(at + datetime.resolution).isoformat())
        if request.posted("list")
        else None
    )
    return _judge(request, at, at, request.posted("do"), back or url("gauge", source_id))


@router.form("/gauge/strike", STAFF_OR_DIRECTOR)
def strike_span(request: CurrentRequest) -> Response:
    source = _source(request)
    calendar = request.town.rules.calendar

    def save(entered: Entered) -> Response:
        first = calendar.start(_when(request, entered["first"], "first"))
        last = calendar.end(_when(request, entered["last"], "last"))
        if last < first:
            raise BadInput("is before the start", "last")
        return _judge(request, first, last, entered["do"], url("gauge/readings", source.id))

    choices = {"struck": "Strike them out", "restored": "Let struck ones count again"}
    fields = [
        Field("first", "From", "moment", required=True),
        Field("last", "Through", "moment", "With no time: the end of that day.", required=True),
        Field("do", "What to do", "radios", required=True, choices=choices),
    ]
    lead = "For a clogged or tested gauge, or a wrong file. They stay on record, and what they triggered is withdrawn."
    back = url("gauge/readings", source.id)
    return Form(
        request, f"Strike readings of {source.name or source.id}", fields, {"do": "struck"}, "Save", lead, back
    ).handle(save)


def _judge(request: PageRequest, first: datetime, last: datetime, choice: str, back: str) -> Response:
    verdict = _VERDICTS[found(choice if choice in _VERDICTS else None)]
    count = judge_readings(request.town, request.query("id"), first, last, verdict, request.by)
    if not count:
        raise BadInput(f"Nothing was {choice}: there is no reading at that time, or it is already so.")
    reconcile(request.town)
    return request.redirect(back, f"{sentence(choice)} {counted(count, 'reading')}.")


@router.button("/gauge/corrections", STAFF_OR_DIRECTOR)
def review_correction(request: CurrentRequest) -> Response:
    at = request.town.rules.calendar.start(_when(request, request.posted("at"), "at"))
    choice = request.posted("do")
    count = review_corrections(request.town, request.query("id"), at, choice == "accepted", request.by)
    reconcile(request.town)
    return request.redirect(url("gauge", request.query("id")), f"{sentence(choice)} {counted(count, 'correction')}.")


@router.form("/gauge/type", STAFF_OR_DIRECTOR)
def type_in(request: CurrentRequest) -> Response:
    source = _source(request)

    def save(entered: Entered) -> Response:
        with inside("at"):
            when = _when(request, entered["at"], "at")
            if not isinstance(when, datetime):
                raise ValueError("needs the time of day too, since a deadline may run from it")
            at = request.town.rules.calendar.not_in_future(when, request.town.clock())
        with inside("value"):
            # A person reads the level itself, even where the sensor measures down to it.
            value = source.model_copy(update={"height": None}).value_of(entered["value"])
        fate = type_reading(request.town, source, at, value, request.by)
        reconcile(request.town)
        said = {"corrected": "Saved, in place of the earlier value for that time.", "repeated": "That is on record."}
        with request.town.view() as session:
            faults = [one for one in not_counted(session, source, 1, at + datetime.resolution) if one.reading.at == at]
        caveats = (f"It counts no rain. {one.remark}." for one in faults)
        return request.redirect(url("gauge", source.id), " ".join([said.get(fate, "Saved."), *caveats]))

    hint = ""
    if source.kind:
        hint = f"{sentence(KINDS[source.kind])}."
    elif source.height:
        hint = "The level itself, not the distance down."
    fields = [
        Field("value", f"Reading ({source.unit})", "number", hint, required=True),
        Field("at", "Read at", "moment", required=True),
    ]
    title = f"Type in a reading for {source.name or source.id}"
    return Form(request, title, fields, now_fields(request), back=url("gauge", source.id)).handle(save)


@router.form("/gauge/upload", STAFF_OR_DIRECTOR, uploads=True)
def upload(request: CurrentRequest) -> Response:
    source = _source(request)

    def save(entered: Entered) -> Response:
        dry_run = entered["dry_run"]
        key = posted_key(request)
        file = uploaded(request, "file")
        if not file:
            raise BadInput("is required", "file")
        options = TableOptions.parse({option.name: entered[option.name] for option in _OPTIONS})

        def progress(done: int, rows: int) -> None:
            _progress[key] = done, rows

        try:
            loaded = load_file(request.town, source, *file, options, request.by, dry_run, progress)
            reconcile(request.town)
        except BadInput as error:
            raise BadInput(f"{_for_the_form(str(error))}. Then choose the file again.", "file") from None
        finally:
            _progress.pop(key, None)
        lines = [_for_the_form(line) for line in loaded.lines]
        title = "Checked, and nothing stored" if dry_run else "The file is loaded"
        return request.render("gauges/loaded.html", title, source=source, lines=lines)

    formats = "USGS RDB, NOAA LCD, Iowa Mesonet ASOS, HOBO, TOA5, CoCoRaHS, or a CSV or XLSX of times and values"
    parts: list[Field | Group] = [
        Field("file", "File", "file", f"{formats}. Up to {LARGEST_MB} MB."),
        Field("dry_run", "Only check it, and show what would be stored", "check"),
        Group("If the file leaves doubt", _OPTIONS, folded=True),
    ]
    form = Form(
        request, f"Upload readings for {source.name or source.id}", parts, {}, "Upload", back=url("gauge", source.id)
    )
    form.hidden = new_key()
    form.template = "gauges/upload.html"
    return form.handle(save)


@router.page("/gauge/upload/progress", STAFF_OR_DIRECTOR)
def upload_progress(request: CurrentRequest) -> dict[str, int]:
    done, rows = _progress.get(request.query("key"), (0, 0))
    return {"done": done, "rows": rows}


def _for_the_form(text: str) -> str:
    """The reader asks for options as the command line names them."""
    labels = {f"--{field.name.replace('_', '-')}": f"“{field.label}”" for field in _OPTIONS}
    return re.sub(r"--[a-z-]+", lambda option: labels.get(option[0], option[0]), text)


def _source(request: PageRequest) -> Source:
    with request.town.view() as session:
        return request.version(session, Source).record


def _when(request: PageRequest, text: str, field: str) -> When:
    with inside(field):
        return parse_when(text, request.town.rules.calendar.zone)
