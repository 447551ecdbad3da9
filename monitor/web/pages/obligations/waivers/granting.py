"""The form that waives duties for a span of days, at one site or at many."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from fastapi import Response

from monitor import progress
from monitor.actions.obligations.waiving import Fields, Grant, granting
from monitor.model.errors import BadInput
from monitor.model.events.obligations import Waiver
from monitor.model.fields import counted, sentence
from monitor.model.obligations.timing import AsNeeded
from monitor.model.permits.permit import Permit
from monitor.model.permits.special import SpecialCondition
from monitor.model.records.agreements import Agreement
from monitor.model.records.context import Context
from monitor.model.records.history import History
from monitor.reports.obligations.waivers import BATCH_PREFIX
from monitor.schedules.permits import permit_status
from monitor.schedules.waivers.offers import long_pause, pause_of
from monitor.store.obligations import obligations
from monitor.store.records import context, histories
from monitor.store.session import Session
from monitor.web.event_form import saying_who_reads
from monitor.web.forms import Entered, Field, Form, Group, Preview
from monitor.web.guard import STAFF_OR_DIRECTOR, CurrentRequest, Pages
from monitor.web.jobs.running import may_take_long
from monitor.web.page_request import PageRequest, found
from monitor.web.pages.obligations.waivers.previews import name_for, prepare, preview_or_save
from monitor.web.templating import url

router = Pages()
_REASONS = ("Frozen ground", "Winter shutdown", "Work is paused")


@dataclass(frozen=True)
class _Choice:
    """An agreement, permit or facility, with the duties that can be waived under it."""

    noun: str
    site: str
    tasks: dict[str, str]
    paused: History | None
    """Its history, if its work is paused. A whole town's would fill the memory."""

    @classmethod
    def of(cls, history: History, tasks: dict[str, str]) -> "_Choice":
        record = history.record
        return cls(record.noun, record.site or "", tasks, history if pause_of(history) else None)

    def named(self, chosen: list[str], by_id: bool) -> list[str]:
        return [duty for duty, task in self.tasks.items() if (duty if by_id else _key(task)) in chosen]


@router.form("/waivers/new", STAFF_OR_DIRECTOR)
@may_take_long("Granting waivers", to_open=True)
def grant_waivers(request: CurrentRequest) -> Response:
    only = request.query("under")
    kind = "agreement" if request.query("of") == "agreements" else "permit"
    with request.town.view() as session:
        names = context.whole(session.db, session.rules)
        kind = kind if names.permits or request.query("of") else "agreement"
        choices = (
            {only: _one(session, only)}
            if only
            else dict(sorted(_many(session, names, kind), key=lambda pair: names.site(pair[1].site)))
        )
        initial = _initial(request, session, choices)
    parts = [
        *(_duties_of(choices[only]) if only else _where(choices, names, kind)),
        Field(
            "since",
            "From",
            "date",
            "An earlier day also excuses what has been missed since then.",
            True,
            also=("from",),
        ),
        Field("until", "Through", "date", "The last day that is waived. It can be ended sooner.", True),
        Field("reason", "Reason", required=True, choices={reason: reason for reason in _REASONS}),
        Field("by", "Decided by"),
        Field("note", "Note", "area"),
    ]
    form = Form(request, "Waive for a time", saying_who_reads(parts, Waiver), initial)
    prepare(form, url(choices[only].noun, only) if only else "/waivers")
    form.lead = f"{names.place(only)}, under {names.instrument(only)}. " if only else ""
    form.lead += "Whatever falls due in these days is waived, also if it opens later, and nobody is chased for it."
    form.extra = {} if only else {"tab": f"{kind}s"}

    def save(entered: Entered) -> Response | Preview:
        ticked = entered.pop("duties")
        which = entered.pop("which", "all")
        chosen = _chosen(choices, which, entered.pop("sites", []))
        duties = {under: choices[under].named(ticked, bool(only)) for under in chosen}
        if not any(duties.values()):
            raise BadInput("none of those is owed at the sites that you chose", "duties")
        grant = Grant.parse(entered)

        def planned(session: Session) -> list[Fields]:
            return [
                {**one, "confirmed": form.is_confirmed} for one in granting(session, grant, duties, which == "paused")
            ]

        name = name_for(form, BATCH_PREFIX)
        return preview_or_save(form, planned, name, url("waiver", name), "Saved.")

    return form.handle(save)


def _one(session: Session, under: str) -> _Choice:
    """Alone, it also offers its clocks and its open repairs."""
    history = found(histories.load(session.db, session.rules, [under]).get(under))
    unclosed = [one for one in obligations.listed_under(session.db, [under]) if not one.outcome]
    tasks = _tasks(history) | {clock.id: clock.task for clock in history.clocks if not clock.until_expiry}
    return _Choice.of(
        history,
        tasks | {one.duty: one.task for one in unclosed if one.duty not in tasks and not history.clock(one.duty)},
    )


def _many(session: Session, names: Context, kind: str) -> Iterator[tuple[str, _Choice]]:
    ids = names.permits if kind == "permit" else names.agreements
    every = histories.each(session.db, session.rules, ids, visits=False)
    for history in progress.counted("Finding what can be waived", every, len(ids)):
        record = history.record
        is_over = isinstance(record, Agreement) and record.has_ended(session.today)
        if isinstance(record, Permit):
            is_over = permit_status(history, session.now) in ("closed", "denied", "abandoned")
        tasks = _tasks(history)
        if tasks and not is_over:
            yield record.id, _Choice.of(history, tasks)


def _tasks(history: History) -> dict[str, str]:
    binding = (one for one in history.duties(history.record) if not (isinstance(one, SpecialCondition) and one.lifted))
    dated = (duty for duty in binding if any(one.timing != AsNeeded() for one in duty.schedule))
    return {duty.id: " ".join((duty.task or duty.id).split()) for duty in dated}


def _key(task: str) -> str:
    """Each agreement has its own ids, so a duty at many sites is known by its words."""
    return task.casefold().rstrip(".")


def _duties_of(choice: _Choice) -> list[Field]:
    return [Field("duties", "Duties", "checks", required=True, choices=choice.tasks)]


def _where(choices: dict[str, _Choice], names: Context, kind: str) -> list[Field | Group]:
    calendar = names.rules.calendar
    sites = {}
    paused = 0
    for under, choice in choices.items():
        pause = pause_of(choice.paused) if choice.paused else None
        paused += bool(pause)
        since = f", paused since {calendar.brief(calendar.day(pause.at))}" if pause else ""
        sites[under] = f"{names.site(choice.site)}: {under}{since}"
    which = {"paused": f"Every paused site ({paused:,}), each from its pause at the earliest"} if paused else {}
    which |= {"all": f"All ({counted(len(choices), kind)})", "ticked": "Only those that I tick"}
    tasks = {_key(task): task for choice in choices.values() for task in choice.tasks.values()}
    counts = Counter(key for choice in choices.values() for key in dict.fromkeys(map(_key, choice.tasks.values())))
    duties = {key: f"{sentence(tasks[key])} ({count:,})" for key, count in counts.most_common()}
    where = [
        Field("which", "Where", "radios", required=True, choices=which),
        Field("sites", f"{kind.capitalize()}s", "checks", choices=sites, only_for="ticked"),
    ]
    hint = f"With how many {kind}s have each."
    return [
        Group("", where, style="choosing"),
        Field("duties", "Duties", "checks", hint, required=True, choices=duties),
    ]


def _chosen(choices: dict[str, _Choice], which: str, ticked: list[str]) -> list[str]:
    if which != "ticked":
        return [under for under, choice in choices.items() if which == "all" or choice.paused]
    if not ticked:
        raise BadInput("tick at least one", "sites")
    gone = [under for under in ticked if under not in choices]
    if gone:
        raise BadInput(f"{', '.join(gone)} can no longer be chosen. Preview again to go on with the rest", "sites")
    return ticked


def _initial(request: PageRequest, session: Session, choices: dict[str, _Choice]) -> Entered:
    """An offer fills in what the long pauses tell."""
    initial: Entered = {"since": session.today, "which": "ticked", "duties": request.query("duty")}
    offered = choices.values() if request.query("for") == "pause" else ()
    pauses = [(long_pause(choice.paused, session.today), choice) for choice in offered if choice.paused]
    offers = [(pause, choice) for pause, choice in pauses if pause]
    if not offers:
        return initial
    duties = [(duty, choice.tasks[duty]) for pause, choice in offers for duty in pause.duties if duty in choice.tasks]
    lasts = {pause.last for pause, _ in offers}
    return {
        "which": "paused",
        "duties": [duty if request.query("under") else _key(task) for duty, task in duties],
        "since": min(pause.first for pause, _ in offers),
        "until": lasts.pop() if len(lasts) == 1 else None,
        "reason": "Work is paused",
    }
