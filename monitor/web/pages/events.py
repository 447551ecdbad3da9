"""The form that records an event."""

from collections.abc import Callable

from fastapi import Response

from monitor.actions.inspections import record_work
from monitor.actions.papers import make_for_event
from monitor.actions.paperwork import record_with
from monitor.model.case_events import AboutStep, Step
from monitor.model.errors import BadInput
from monitor.model.event_types import EVENT_TYPES
from monitor.model.events import AboutDuties, AsBuilt, Entry, Event, FinalInspection, Transfer
from monitor.model.money_events import AboutGuarantee, Sum
from monitor.model.permit_events import Extended, FeePaid, Figures, Milestone, NoticeGiven, Reached, Ruling, Submittal
from monitor.reports import event_words
from monitor.reports.papers import WITH_LETTERS
from monitor.store import context, events, histories, obligations
from monitor.web.event_forms import applications, cases, money, permits, upkeep
from monitor.web.event_forms.asking import Asked, Asking
from monitor.web.forms import Entered, Field, Form, key_of, new_key
from monitor.web.guard import ANY_ROLE, Here, Pages
from monitor.web.templating import url
from monitor.web.visit import Visit, found

router = Pages()
_FORMS: dict[type[Event], Callable[[Asking], Asked]] = {
    AboutDuties: upkeep.about_duties,
    Transfer: upkeep.a_transfer,
    Sum: money.about_a_sum,
    AboutGuarantee: money.about_a_guarantee,
    Step: cases.a_step,
    AboutStep: cases.about_a_step,
    Milestone: permits.a_step,
    Reached: permits.a_step,
    NoticeGiven: permits.a_notice,
    Extended: permits.an_extension,
    AsBuilt: permits.a_completion,
    FinalInspection: permits.a_completion,
    Submittal: applications.a_submittal,
    FeePaid: applications.a_fee,
    Figures: applications.some_figures,
    Ruling: applications.a_ruling,
}
_WRITTEN_TO_AT_ONCE = WITH_LETTERS - {"transfer"}


@router.form("/record", ANY_ROLE, uploads=True)
def record(here: Here) -> Response:
    kind = here.query("type")
    here.require((model := found(EVENT_TYPES.get(kind))).roles)
    with here.town.view() as session:
        voided = found(events.one(session.db, here.query("event"))) if kind == "void" else None
        under = voided.under if voided else here.query("under")
        history = found(histories.load(session.db, session.rules, [under]).get(under))
        names = context.load(session.db, session.rules, [], [under])
        asking = Asking(here, session, kind, history, obligations.listed_under(session.db, [under]))
        asked = (
            _a_void(asking, voided) if voided else next(f for of, f in _FORMS.items() if issubclass(model, of))(asking)
        )
    case = here.query("case")

    def save(entered: Entered) -> Response:
        # An owner quotes a letter's reference, so that id is kept short.
        name = f"{asked.fixed.get('step', kind)}-{key_of(here)[: 10 if kind in _WRITTEN_TO_AT_ONCE else None]}"
        given: Entered = asked.complete(entered) | asked.fixed | {"type": kind, "id": name}
        if kind == "work":
            photos = given.pop("photos")
            record_work(here.town, given, photos, here.by, here.person.roles)
        else:
            along, documents = given.pop("along", ()), given.pop("documents", ())
            record_with(here.town, given, along, documents, here.by, here.person.roles)
        onward = url("case", case or name) if case or issubclass(model, Step) else asked.onward or url("event", name)
        return here.go(onward, _with_letter(here, name) if kind in _WRITTEN_TO_AT_ONCE else "Saved.")

    timed = Field("at", "When", "moment", "The time matters only for a deadline in hours.", required=True)
    when = [] if voided else [timed if asked.is_timed else Field("at", "Date", "date", required=True)]
    first = 0 if asked.dated_first else 1
    parts = [*asked.parts[:first], *when, *asked.parts[first:], Field("note", "Note", "area")]
    form = Form(here, asked.title, parts, {"at": session.today} | asked.initial, asked.submit)
    form.lead = f"{names.place(under)}, under {names.instrument(under)}. {asked.lead}"
    form.back = url("case", case) if case else asked.onward or url(history.record.noun, under)
    form.hidden = new_key() | ({"at": session.now.isoformat()} if voided else {})
    form.template, form.extra = "warned_form.html", {"warnings": asked.warnings}
    return form.handle(save)


def _a_void(asking: Asking, voided: Entry) -> Asked:
    asking.here.require(voided.event.roles)
    what = f"{event_words.title_of(voided.event, asking.history)} on {asking.history.calendar.words(voided.event.at)}"
    reason, fixed = (
        Field("reason", "Reason", "area", required=True),
        {"event": voided.id, "at": asking.here.posted("at")},
    )
    return Asked("Void an entry", [reason], f"{what} will stay on record, but no longer count.", {}, fixed)


def _with_letter(here: Visit, name: str) -> str:
    """The event stands even if its letter cannot be made."""
    try:
        return "Saved. Its letter is ready to print." if make_for_event(here.town, name, here.by) else "Saved."
    except BadInput as error:
        return f"Saved, but its letter could not be made: {error}"
