"""Striking a reading, a storm or a span of time, and taking that back."""

from collections import Counter
from datetime import datetime, timedelta
from typing import get_args

from fastapi import Response

from monitor.actions.gauges.strikes import Decided, Decision, decide
from monitor.model.calendar import INSTANT
from monitor.model.errors import BadInput
from monitor.model.fields import sentence
from monitor.model.gauges.sources import Source
from monitor.web.forms import Entered, Field, Form, Preview, effect_preview
from monitor.web.guard import STAFF_OR_DIRECTOR, CurrentRequest, Pages
from monitor.web.jobs.running import may_take_long
from monitor.web.page_request import PageRequest, found
from monitor.web.templating import counted, url

router = Pages()
_DECISIONS: dict[str, Decision] = {decision: decision for decision in get_args(Decision)}
_SAID = {"dropped": "struck", "lifted": "restored"}
_MINUTE = timedelta(minutes=1)


@router.button("/gauge/judge", STAFF_OR_DIRECTOR)
@may_take_long("Judging a reading")
def judge_reading(request: CurrentRequest) -> Response:
    source = request.record(Source)
    first = _instant(request, request.posted("at"), "at")
    last = _instant(request, request.posted("through"), "through") if request.posted("through") else first
    decision = found(_DECISIONS.get(request.posted("do")))
    decided = _decide(request, source, first, last, decision)
    back = url("gauge", source.id, **_month(request, first) if request.posted("through") else {})
    if request.posted("list"):
        back = url("gauge/readings", source.id, before=(first + INSTANT).isoformat())
    return request.redirect(back, _outcome(source, decision, decided))


@router.form("/gauge/strike", STAFF_OR_DIRECTOR)
@may_take_long("Striking readings")
def strike_span(request: CurrentRequest) -> Response:
    source = request.record(Source)
    calendar = request.town.rules.calendar
    back = url("gauge/readings", source.id)

    def save(entered: Entered) -> Response | Preview:
        first = calendar.start(request.read_when(entered["first"], "first"))
        through = request.read_when(entered["last"], "last")
        # Pages show a reading's time without its seconds.
        last = through + _MINUTE - INSTANT if isinstance(through, datetime) else calendar.end(through)
        if last < first:
            raise BadInput("is before the start", "last")
        decision = _DECISIONS[entered["do"]]
        if not form.is_previewed:
            tried = _decide(request, source, first, last, decision, dry_run=True)
            if tried.effect.obligations or (decision == "dropped" and source.kind != "increment"):
                return _preview(source, decision, tried)
        return request.redirect(back, _outcome(source, decision, _decide(request, source, first, last, decision)))

    choices = {"struck": "Strike them out"}
    if source.measures == "rain":
        choices = {
            "struck": "This rain did not fall, as when the gauge was tested or a sprinkler reached it",
            "dropped": "These readings are wrong: treat them as if they had never come, so a backup can stand in",
        }
    choices["restored"] = "Let struck ones count again"
    fields = [
        Field("first", "From", "moment", required=True),
        Field("last", "Through", "moment", "With no time: the end of that day.", required=True),
        Field("do", "What to do", "radios", required=True, choices=choices),
    ]
    lead = "They stay on record, and what they triggered is withdrawn. You see that before it is saved."
    form = Form(request, f"Strike readings of {source.name or source.id}", fields, {"do": "struck"}, "Save", lead, back)
    return form.handle(save)


@router.form("/gauge/strike/storm", STAFF_OR_DIRECTOR)
@may_take_long("Striking a storm")
def strike_storm(request: CurrentRequest) -> Response:
    source = request.record(Source)
    words = request.town.rules.calendar.words
    first = _instant(request, request.query("first"), "first")
    last = _instant(request, request.query("last"), "last")
    back = url("gauge", source.id, **_month(request, first))

    def save(_: Entered) -> Response | Preview:
        # A span, even for a storm of one reading, so that it holds.
        decided = _decide(request, source, first, last + INSTANT, "struck", dry_run=not form.is_previewed)
        if form.is_previewed:
            return request.redirect(back, _outcome(source, "struck", decided))
        return _preview(source, "struck", decided)

    span = " to ".join(map(words, dict.fromkeys([first, last])))
    lead = f"The rain of {span} did not fall. Its readings stay on record, and the gauge's page can undo this."
    form = Form(request, f"Strike a storm at {source.name or source.id}", [], {}, "Preview the effect", lead, back)
    return form.handle(save)


def _decide(
    request: PageRequest, source: Source, first: datetime, last: datetime, decision: Decision, dry_run: bool = False
) -> Decided:
    decided = decide(request.town, source.id, first, last, decision, request.by, dry_run)
    if decided:
        return decided
    missing = "rain" if decision == "struck" and first < last and source.measures == "rain" else "reading"
    said = _SAID.get(decision, decision)
    raise BadInput(f"Nothing was {said}: there is no {missing} at that time, or it is already so.")


def _preview(source: Source, decision: Decision, decided: Decided) -> Preview:
    notes = [f"{counted(decided.readings, 'reading')} would be {_SAID.get(decision, decision)}."]
    if decided.rain:
        way = "rise" if decided.rain > 0 else "fall"
        notes.append(f"The gauge's total would {way} by {source.in_words(abs(decided.rain))}.")
    if decision == "dropped" and source.kind not in (None, "increment"):
        notes.append("Any rise among them passes to the next reading. To take it out, say that the rain did not fall.")
    return effect_preview(decided.effect, notes)


def _outcome(source: Source, decision: Decision, decided: Decided) -> str:
    said = [f"{sentence(_SAID.get(decision, decision))} {counted(decided.readings, 'reading')}."]
    if decided.rain:
        said.append(f"The total {'rose' if decided.rain > 0 else 'fell'} by {source.in_words(abs(decided.rain))}.")
    changes = Counter[str]()
    for old, new in decided.effect.obligations:
        if new.outcome == "withdrawn":
            changes["withdrawn"] += bool(old and old.outcome != "withdrawn")
        elif not old or old.outcome == "withdrawn":
            changes["now owed"] += 1
        else:
            changes["moved"] += old.due != new.due
    return " ".join([*said, *(f"{counted(count, 'obligation')} {what}." for what, count in changes.items() if count)])


def _month(request: PageRequest, at: datetime) -> dict[str, str]:
    return {"month": f"{request.town.rules.calendar.day(at):%Y-%m}"}


def _instant(request: PageRequest, text: str, field: str) -> datetime:
    return request.town.rules.calendar.start(request.read_when(text, field))
