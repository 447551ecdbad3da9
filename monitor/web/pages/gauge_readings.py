"""A source's readings: listing them, typing one in, uploading a file, and accepting or striking them."""

import re
from datetime import datetime

from fastapi import Response

from monitor.actions.reading_files import load_file
from monitor.actions.readings import judge_readings, review_corrections, type_reading
from monitor.actions.reconcile.run import reconcile
from monitor.ingest.files.layout import TableOptions
from monitor.ingest.files.table import LARGEST_MB
from monitor.model.depth import NANOMETRES, TIPS
from monitor.model.errors import BadInput, inside
from monitor.model.fields import sentence
from monitor.model.rain import Verdict
from monitor.model.sources import KINDS, Source
from monitor.model.times import FAR_AHEAD, When, parse_when
from monitor.reports.readings import judged, not_counted
from monitor.store import readings
from monitor.web.forms import Entered, Field, Form, Group, key_of, new_key
from monitor.web.guard import ANY_ROLE, KEEPERS, Here, Pages
from monitor.web.listing import PAGE
from monitor.web.templating import counted, url
from monitor.web.unfinished import uploaded
from monitor.web.visit import Visit, found
from monitor.web.work_fields import now_fields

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
def list_readings(here: Here) -> Response:
    calendar = here.town.rules.calendar
    when = _when(here, here.query("before"), "before") if here.query("before") else FAR_AHEAD
    before = when if isinstance(when, datetime) else calendar.end(when)
    with here.town.view() as session:
        source = here.version(session, Source).record
        if here.query("faults"):
            rows = not_counted(session, source, PAGE + 1, before)
        else:
            rows = judged(session, source, readings.newest_first(session.db, source.id, before, PAGE + 1))
    older = rows[PAGE].reading.at + datetime.resolution if rows[PAGE:] else None
    title = f"Readings of {source.name or source.id}"
    return here.page("readings.html", title, source=source, rows=rows[:PAGE], older=older)


@router.button("/gauge/judge", KEEPERS)
def judge_reading(here: Here) -> Response:
    name, at = here.query("id"), here.town.rules.calendar.start(_when(here, here.posted("at"), "at"))
    back = url("gauge/readings", name, before=(at + datetime.resolution).isoformat()) if here.posted("list") else None
    return _judge(here, at, at, here.posted("do"), back or url("gauge", name))


@router.form("/gauge/strike", KEEPERS)
def strike_span(here: Here) -> Response:
    source, calendar = _source(here), here.town.rules.calendar

    def save(entered: Entered) -> Response:
        first = calendar.start(_when(here, entered["first"], "first"))
        last = calendar.end(_when(here, entered["last"], "last"))
        if last < first:
            raise BadInput("is before the start", "last")
        return _judge(here, first, last, entered["do"], url("gauge/readings", source.id))

    choices = {"struck": "Strike them out", "restored": "Let struck ones count again"}
    fields = [
        Field("first", "From", "moment", required=True),
        Field("last", "Through", "moment", "With no time: the end of that day.", required=True),
        Field("do", "What to do", "radios", required=True, choices=choices),
    ]
    lead = "For a clogged or tested gauge, or a wrong file. They stay on record, and what they triggered is withdrawn."
    back = url("gauge/readings", source.id)
    return Form(
        here, f"Strike readings of {source.name or source.id}", fields, {"do": "struck"}, "Save", lead, back
    ).handle(save)


def _judge(here: Visit, first: datetime, last: datetime, choice: str, back: str) -> Response:
    verdict = _VERDICTS[found(choice if choice in _VERDICTS else None)]
    count = judge_readings(here.town, here.query("id"), first, last, verdict, here.by)
    reconcile(here.town)
    return here.go(back, f"{sentence(choice)} {counted(count, 'reading')}.")


@router.button("/gauge/corrections", KEEPERS)
def review_correction(here: Here) -> Response:
    at, choice = here.town.rules.calendar.start(_when(here, here.posted("at"), "at")), here.posted("do")
    count = review_corrections(here.town, here.query("id"), at, choice == "accepted", here.by)
    reconcile(here.town)
    return here.go(url("gauge", here.query("id")), f"{sentence(choice)} {counted(count, 'correction')}.")


@router.form("/gauge/type", KEEPERS)
def type_in(here: Here) -> Response:
    source = _source(here)

    def save(entered: Entered) -> Response:
        with inside("at"):
            if not isinstance(when := _when(here, entered["at"], "at"), datetime):
                raise ValueError("needs the time of day too, since a deadline may run from it")
            at = here.town.rules.calendar.not_in_future(when, here.town.clock())
        with inside("value"):
            # A person reads the level itself, even where the sensor measures down to it.
            value = source.model_copy(update={"height": None}).value_of(entered["value"])
        fate = type_reading(here.town, source, at, value, here.by)
        reconcile(here.town)
        said = {"corrected": "Saved, in place of the earlier value for that time.", "repeated": "That is on record."}
        return here.go(url("gauge", source.id), said.get(fate, "Saved."))

    hint = (
        f"{sentence(KINDS[source.kind])}."
        if source.kind
        else "The level itself, not the distance down." * bool(source.height)
    )
    fields = [
        Field("value", f"Reading ({source.unit})", "number", hint, required=True),
        Field("at", "Read at", "moment", required=True),
    ]
    title = f"Type in a reading for {source.name or source.id}"
    return Form(here, title, fields, now_fields(here), back=url("gauge", source.id)).handle(save)


@router.form("/gauge/upload", KEEPERS, uploads=True)
def upload(here: Here) -> Response:
    source = _source(here)

    def save(entered: Entered) -> Response:
        dry_run, key = entered["dry_run"], key_of(here)
        if not (file := uploaded(here, "file")):
            raise BadInput("is required", "file")
        options = TableOptions.parse({option.name: entered[option.name] for option in _OPTIONS})

        def progress(done: int, rows: int) -> None:
            _progress[key] = done, rows

        try:
            loaded = load_file(here.town, source, *file, options, here.by, dry_run, progress)
            reconcile(here.town)
        except BadInput as error:
            raise BadInput(f"{_for_the_form(str(error))}. Then choose the file again.", "file") from None
        finally:
            _progress.pop(key, None)
        lines = [_for_the_form(line) for line in loaded.lines]
        title = "Checked, and nothing stored" if dry_run else "The file is loaded"
        return here.page("loaded.html", title, source=source, lines=lines)

    formats = "USGS RDB, NOAA LCD, Iowa Mesonet ASOS, HOBO, TOA5, CoCoRaHS, or a CSV or XLSX of times and values"
    parts: list[Field | Group] = [
        Field("file", "File", "file", f"{formats}. Up to {LARGEST_MB} MB."),
        Field("dry_run", "Only check it, and show what would be stored", "check"),
        Group("If the file leaves doubt", _OPTIONS, folded=True),
    ]
    form = Form(
        here, f"Upload readings for {source.name or source.id}", parts, {}, "Upload", back=url("gauge", source.id)
    )
    form.hidden, form.template = new_key(), "upload.html"
    return form.handle(save)


@router.page("/gauge/upload/progress", KEEPERS)
def upload_progress(here: Here) -> dict[str, int]:
    done, rows = _progress.get(here.query("key"), (0, 0))
    return {"done": done, "rows": rows}


def _for_the_form(text: str) -> str:
    """The reader asks for options as the command line names them."""
    labels = {f"--{field.name.replace('_', '-')}": f"“{field.label}”" for field in _OPTIONS}
    return re.sub(r"--[a-z-]+", lambda option: labels.get(option[0], option[0]), text)


def _source(here: Visit) -> Source:
    with here.town.view() as session:
        return here.version(session, Source).record


def _when(here: Visit, text: str, field: str) -> When:
    with inside(field):
        return parse_when(text, here.town.rules.calendar.zone)
