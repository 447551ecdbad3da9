"""The list of gauges and sensors, and each one's page and form."""

import re
from collections import Counter

from fastapi import Response

from monitor.actions.access import tokens
from monitor.actions.gauges.polls import LEAST_INTERVAL
from monitor.actions.mail.links import base_url
from monitor.actions.records.edits import save_edits
from monitor.ingest.facility_types import read_checklists
from monitor.model.depth import NANOMETRES, TIPS
from monitor.model.errors import BadInput, inside
from monitor.model.fields import sentence
from monitor.model.gauges.devices import Devices
from monitor.model.gauges.messages import NOBODY, REFUSALS
from monitor.model.gauges.sources import KINDS, Source
from monitor.model.spans import Span
from monitor.model.times import FAR_AHEAD
from monitor.reports.gauges import gauge_status
from monitor.reports.gauges.device_setup import setup_of
from monitor.reports.gauges.doubts import questions
from monitor.reports.gauges.levels import level_chart
from monitor.reports.gauges.rain_period import rain_period, usual_days
from monitor.reports.gauges.readings import not_counted
from monitor.reports.gauges.reliance import duties_relying_on, sites_using
from monitor.reports.gauges.wrong_fields import wrong_fields
from monitor.store.access import keys
from monitor.store.gauges import device_log, readings
from monitor.store.records import context, records
from monitor.web.editing import Editor
from monitor.web.forms import Entered, Field, Form, Group, Preview, effect_preview, posted_version
from monitor.web.guard import ADMIN, ANY_ROLE, STAFF_OR_DIRECTOR, CurrentRequest, Pages
from monitor.web.listing import Cell, Listing, Row, add_action, dated, number, status
from monitor.web.pages.gauges.periods import asked_day, asked_days
from monitor.web.templating import spaced, url

router = Pages()
_FAULTS_SHOWN = 8
_REREADS = {"kind", "wraps_at", "restarts_at", "range"}
"""These change the totals, so they are previewed even when no obligation would change."""


@router.page("/gauge", ANY_ROLE)
def show_gauge(request: CurrentRequest) -> Response:
    with request.town.view() as session:
        db, rules, _ = session
        source = request.version(session, Source).record
        asked = questions(session, source)
        names = context.load(db, rules, [], sources=[source.id, *asked.backups], facilities=[source.facility])
        is_rain = source.measures == "rain"
        counts = device_log.counts(db, [source.id])
        sites = sites_using(session, source.id)
        days = asked_days(request, session.today) or usual_days(session, source)
        values = {
            "period": rain_period(session, source, sites, days) if is_rain else None,
            "level": None if is_rain else level_chart(session, source, asked_day(request, "until")),
            "health": gauge_status.healths(session, [source])[source.id].state,
            "misread": wrong_fields(session, [source]).get(source.id),
            "last": readings.last_before(db, source.id),
            "sites": sites,
            "duties": list(duties_relying_on(session, source)) if source.retired else [],
            "has_key": source.id in keys.with_keys(db),
            "setup": setup_of(source, rules, base_url(session) or ""),
            "questions": asked,
            "corrections": [row for row in gauge_status.correction_rows(session) if row["source"] == source.id],
            "faults": not_counted(session, source, _FAULTS_SHOWN, FAR_AHEAD, with_struck=False),
            "messages": device_log.latest(db, source.id),
            "counts": [(fate, count, fate in REFUSALS) for (_, fate), count in sorted(counts.items())],
        }
    return request.render(
        "gauges/gauge.html", names.source(source.id), source=source, names=names, kinds=KINDS, **values
    )


@router.form("/gauge/key", ADMIN)
def new_key(request: CurrentRequest) -> Response:
    with request.town.view() as session:
        source = request.version(session, Source).record
        address = base_url(session) or ""
    back = url("gauge", source.id)

    def save(_: Entered) -> Response:
        request.refuse_reload("key")
        key = tokens.issue_key(request.town, source.id, request.by)
        setup = setup_of(source, session.rules, address, key)
        return request.render(
            "gauges/new_key.html", f"New key for {source.name or source.id}", key=key, setup=setup, back=back
        )

    lead = "Any earlier key stops working at once, so be ready to type the new one into the device."
    return Form(request, f"New key for {source.name or source.id}", [], {}, "Make a key", lead, back).handle(save)


@router.form("/gauge/edit", STAFF_OR_DIRECTOR)
def edit_gauge(request: CurrentRequest) -> Response:
    editor = Editor(request, Source)
    devices = editor.names.rules.devices
    old = editor.record
    initial = {"measures": "rain"} | editor.stored
    initial["match"] = [f"{name} = {value}" for name, value in (old.match if old else {}).items()]
    if request.query("restarts_at"):  # The hour that its page offered.
        initial["restarts_at"] = request.query("restarts_at")
    form = editor.form("Edit gauge" if old else "Add a gauge or sensor", _parts(editor), initial)

    def save(entered: Entered) -> Response | Preview:
        edits = [(editor.changed(_completed(entered, devices)), posted_version(request))]
        if old and not form.is_previewed:
            # Any setting may change what the past readings amount to, so the edit is tried and not judged by name.
            effect = save_edits(request.town, edits, request.by, dry_run=True)
            rereads = _REREADS.intersection(edits[0][0].differences(old))
            if effect.obligations or rereads:
                return effect_preview(effect, ["The change applies to all of its past readings too."])
        return editor.save(form, edits, {} if form.is_previewed else None)

    return form.handle(save)


def _completed(entered: Entered, devices: Devices) -> Entered:
    """With the device's usual kind and unit, and without what is hidden for this measure."""
    device = devices.presets[entered["device"] or devices.usual["json"]]
    is_rain = entered["measures"] == "rain"
    is_usual = entered["field"] in ("", device.field)
    hidden = ("height", "measurement") if is_rain else ("kind", "tip", "wraps_at", "restarts_at", "daily_at")
    fields = entered | dict.fromkeys(hidden, "")
    if is_rain and is_usual:
        fields["kind"] = fields["kind"] or device.kind or ("increment" if device.by == "json" else "")
        fields["unit"] = fields["unit"] or device.unit
    for name in ("kind", "unit") if is_rain else ("unit",):
        if not fields[name]:
            raise BadInput("is required, since this device can send more than one", name)
    with inside("poll_every"):
        if entered["poll_every"] and Span.parse(entered["poll_every"]).length < LEAST_INTERVAL:
            raise ValueError("should be at least 5 minutes")
    pairs = [re.fullmatch(r"(?:(.+?) *[=:] +|(\S+?)=)?(.+)", line) for line in entered["match"]]
    match = {pair[1] or pair[2] or device.told_apart_by or "": pair[3] for pair in pairs if pair}
    if "" in match or len(match) < len(pairs):
        raise BadInput("should name each field once, such as model = Acurite-5n1", "match")
    return fields | {"match": match}


def _parts(editor: Editor[Source]) -> list[Field | Group]:
    names = editor.names
    usual = "If empty: what the device usually sends."
    devices = {device_id: device.name for device_id, device in names.rules.devices.presets.items()}
    lists = read_checklists(editor.request.town.home).facilities.values()
    measured = {m.name: m.name for checklist in lists for m in checklist.measurements if m.unit in NANOMETRES}
    facilities = {facility_id: names.place_of(facility_id) for facility_id in names.facilities}
    places = dict(sorted(facilities.items(), key=lambda place: place[1]))
    measures = {"rain": "Rain", "level": "Water level", "sediment": "Sediment"}
    kinds = {kind: sentence(words) for kind, words in KINDS.items()}
    units = {u: u for u in (*NANOMETRES, TIPS)}
    height = "Only if it reports the distance down: its height above the level that counts as zero, such as 2.5 m."
    restarts = "Only for a daily total: the time at which it goes back to 0, such as 09:00. If empty: midnight."
    values = [
        Field("measures", "Measures", "radios", required=True, choices=measures),
        Field("kind", "Each value is", "select", usual, choices=kinds, only_for="rain"),
        Field("unit", "Unit", "select", usual, choices=units),
        Field("tip", "One tip", hint="Only for the unit tips, such as 0.01 in.", only_for="rain"),
        Field("wraps_at", "Rolls over at", "number", "Only for a running total that goes back to 0.", only_for="rain"),
        Field("restarts_at", "Restarts at", hint=restarts, only_for="rain"),
        Field("daily_at", "Read each day at", hint="Only for a gauge read once a day, such as 07:00.", only_for="rain"),
        Field("range", "Range", hint="What it can truly send, such as 280 to 7500 mm. Other values are not used."),
        Field("facility", "Facility", "select", "Its page shows the chart.", choices=places, only_for="level sediment"),
        Field("height", "Sensor's height", hint=height, only_for="level sediment"),
        Field(
            "measurement",
            "Inspection measurement",
            hint="This one, taken at the facility, counts as a reading. For sediment, if empty: the sediment depth.",
            choices=measured,
            only_for="level sediment",
        ),
    ]
    shares = "Only for a further sensor in one ChirpStack or Things Stack application."
    own = editor.record.webhook_of if editor.record else None
    webhooks = {
        one.id: names.source(one.id)
        for one in names.sources.values()
        if one.id == own or (names.rules.devices.comes_by_webhook(one) and not one.webhook_of and one != editor.record)
    }
    message = [
        Field("topic", "MQTT topic", hint=usual),
        Field("field", "Field with the value", hint=f"Such as totalrainin, or object.tip_count. {usual}"),
        Field("time_field", "Field with the time", hint=usual),
        Field("match", "Only messages with", "lines", "One on each line, such as model = Acurite-5n1."),
        Field("webhook_of", "Shares the webhook of", "select", shares, choices=webhooks),
    ]
    station = [
        Field("station", "Station", hint="An airport's code, such as MSN, or a USGS site number."),
        Field("poll_every", "Ask every", hint="At least 5 minutes. If empty: as suits the service."),
    ]
    silence = "Such as 2 hours. Staff are then told, and a site's backup gauge stands in. Leave it empty if the "
    return [
        Field("name", "Name"),
        Field("device", "Device", "select", "Leave it empty for files, or a gauge read by hand.", choices=devices),
        Group("", values, style="choosing"),
        Field("silent_after", "Silent after", hint=f"{silence}gauge reports only when it rains."),
        Group("Where the value is in a message", message, folded=True),
        Group("A public station", station, folded=True),
        editor.id_field(),
    ]


@router.page("/gauges", ANY_ROLE)
def list_gauges(request: CurrentRequest) -> Response:
    with request.town.view() as session:
        sources = dict(records.every(session.db, Source))
        waiting = Counter(row.source for row in readings.waiting(session.db))
        refused = gauge_status.refusal_counts(session)
        health = gauge_status.healths(session, sources.values())
        strays = device_log.latest(session.db, NOBODY)
        rows: list[Row] = [
            (
                Cell(source.name or source_id, url("gauge", source_id)),
                f"{spaced(source.measures)}, {source.unit}",
                dated(health[source_id].last, session.rules.calendar),
                session.rules.devices.of(source).name if source.device else "",
                number(refused[source_id]),
                number(waiting[source_id]),
                status(health[source_id].state.replace("ok", "OK")),
            )
            for source_id, source in sources.items()
        ]
    columns = ("Name", "Measures", "Last reading", "Device", "Refused", "Corrections waiting", "Health")
    actions = add_action(request, "a gauge") | {"Storms": "/storm"}
    return Listing(request, "Gauges", columns, rows, actions=actions, by_name=True).show(
        "gauges/gauges.html", strays=strays, stray_count=refused[NOBODY], has_gauges=bool(rows)
    )
