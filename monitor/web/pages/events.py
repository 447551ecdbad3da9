"""The form for each type of event."""

from collections.abc import Sequence

from fastapi import Response

from monitor.actions.events import record_event
from monitor.actions.inspections import record_work
from monitor.guarantees.ledger import Ledger
from monitor.model.errors import BadInput
from monitor.model.events import EVENT_TYPES, Entry
from monitor.model.fields import PORTIONS
from monitor.model.history import History
from monitor.model.money import as_decimal, as_dollars
from monitor.model.obligations import Obligation
from monitor.model.records import Facility
from monitor.reports import event_words
from monitor.store import context, events, histories, obligations, records
from monitor.store.session import Session
from monitor.web.editing import party_choices
from monitor.web.forms import PHOTO_HINT, Entered, Field, Form, Group, key_of, new_key
from monitor.web.guard import ANY_ROLE, Here, Pages
from monitor.web.templating import spaced, url
from monitor.web.visit import Visit, found
from monitor.web.work_fields import bound_to, labelled, now_fields, phase_fields

router = Pages()
_TITLES = {
    "work": "Record work",
    "extension": "Extend a deadline",
    "waiver": "Waive an obligation",
    "transfer": "Transfer responsibility",
    "as_built": "Record as-builts",
    "cost": "Record a city cost",
    "approval": "Approve a release",
    "release": "Record a release",
    "void": "Void an entry",
}
_BY_THE_DAY = ("transfer", "as_built", "cost", "approval", "release")
_PORTION = Field("portion", "Portion", "radios", required=True, choices={name: spaced(name) for name in PORTIONS})
_AMOUNT = Field("amount", "Amount", "number", "In dollars.", required=True)


@router.form("/record", ANY_ROLE, uploads=True)
def record(here: Here) -> Response:
    kind = here.query("type")
    here.require(found(EVENT_TYPES.get(kind)).roles)
    with here.town.view() as session:
        voided = found(events.one(session.db, here.query("event"))) if kind == "void" else None
        under = voided.under if voided else here.query("under")
        history = found(histories.load(session.db, session.rules, [under]).get(under))
        owed = obligations.listed_under(session.db, [under])
        names = context.load(session.db, session.rules, [], [under])
        parts, initial, lead = _asked(here, session, kind, history, owed, voided)
    if voided:
        here.require(voided.event.roles)

    def save(entered: Entered) -> Response:
        given = entered | {"type": kind, "id": f"{kind}-{key_of(here)}"}
        if kind == "work":
            photos = given.pop("photos")
            name = record_work(here.town, _work(here, given) | {"under": under}, photos, here.by, here.person.roles).id
        else:
            name = record_event(here.town, _completed(here, given, under), here.by, here.person.roles).id
        return here.go(url("event", name), "Saved.")

    timed = Field("at", "When", "moment", "The time matters only for a deadline in hours.", required=True)
    when = [] if voided else [Field("at", "Date", "date", required=True) if kind in _BY_THE_DAY else timed]
    initial = {"at": session.today} | initial
    form = Form(
        here,
        _TITLES.get(kind) or event_words.TITLES[kind],
        [*parts[:1], *when, *parts[1:], Field("note", "Note", "area")],
        initial,
    )
    form.lead = f"{names.place(under)}, under {names.instrument(under)}. {lead}"
    form.back, form.hidden = (
        url(history.record.noun, under),
        new_key() | ({"at": session.now.isoformat()} if voided else {}),
    )
    return form.handle(save)


def _asked(
    here: Visit, session: Session, kind: str, history: History, owed: Sequence[Obligation], voided: Entry | None
) -> tuple[list[Field | Group], Entered, str]:
    """The fields, their first values, and what to know before filling them in."""
    chosen = here.query("obligation")
    listed = labelled(here, [o for o in owed if not o.outcome or o.id in (chosen, *here.all_posted("obligations"))])
    now = now_fields(here) | {"obligations": chosen}
    which = Field("obligations", "Obligation", "radios", required=True, choices=listed)
    if kind == "work":
        return _work_fields(session, history, listed), now, ""
    if kind == "extension":
        return (
            [which, Field("until", "New deadline", "moment", required=True)],
            now,
            "The first deadline stays on record.",
        )
    if kind == "waiver":
        reasons = {reason: reason for reason in ("No runoff", "Frozen ground")}
        return [which, Field("reason", "Reason", required=True, choices=reasons), Field("by", "Decided by")], now, ""
    if kind == "transfer":
        to = Field("to", "To", "select", required=True, choices=party_choices(context.whole(session.db, session.rules)))
        return (
            [to, Field("approved_by", "Approved by", required=True)],
            {},
            "What is overdue stays with the present party.",
        )
    if kind == "as_built":
        return [Field("engineer", "Engineer", required=True), Field("license", "License number", required=True)], {}, ""
    if kind == "cost":
        return [_PORTION, _AMOUNT], {}, "It is kept back from the guarantee."
    if voided:
        what = f"{event_words.title_of(voided.event)} on {history.calendar.words(voided.event.at)}"
        return (
            [Field("reason", "Reason", "area", required=True)],
            {},
            f"{what} will stay on record, but no longer count.",
        )
    if kind in ("approval", "release"):
        return [_AMOUNT], *_money(here, kind, history)
    return [], {}, ""


def _money(here: Visit, kind: str, history: History) -> tuple[Entered, str]:
    wanted = (here.query("guarantee"), here.query("portion"))
    balance = found(next((b for b in Ledger.of(history).balances() if (b.guarantee.id, b.portion) == wanted), None))
    approved = history.rules.settings.release_needs_approval
    most = (
        balance.releasable - balance.ready if kind == "approval" else balance.ready if approved else balance.releasable
    )
    lead = (
        f"Of the {balance.portion} portion of {balance.guarantee.id}, {as_dollars(balance.releasable)} is releasable "
        f"and {as_dollars(balance.approved_unreleased)} is approved. Saving this moves no money."
    )
    return {"amount": most and as_decimal(most)}, lead


def _work_fields(session: Session, history: History, listed: dict[str, str]) -> list[Field | Group]:
    site = history.record.site or ""
    facilities = {f.id: f.name or f.id for f in records.belonging_to(session.db, Facility, [site])[site]}
    duties = {duty.id: duty.task or duty.id for duty in history.duties(history.record)}
    unbound = Field(
        "duties", "Duties", "checks", "For work that was not due, or to let its date decide.", choices=duties
    )
    found_there = [
        Field("findings", "What must be put right", "lines", "One on each line. Each becomes a corrective action."),
        Field("due", "By", "date", f"If empty: within {history.pack_rules(history.record).cure}."),
        *([Field("facility", "At", "select", choices=facilities)] if facilities else []),
    ]
    return [
        Field("obligations", "What was done", "checks", choices=listed),
        Field("by", "Who did it", required=True),
        *phase_fields(history),
        *([Group("Other work", [unbound], folded=True)] if duties else []),
        Group("Problems found", found_there, folded=True),
        Field("photos", "Photos", "photos", PHOTO_HINT),
    ]


def _work(here: Visit, given: Entered) -> Entered:
    due, bound = given.pop("due"), bound_to(here, given["obligations"])
    findings = [
        {"id": f"repair-{key_of(here)[:6]}-{n}", "text": text, "due": due}
        for n, text in enumerate(given["findings"], 1)
    ]
    duties = list(dict.fromkeys(bound["duties"] + given.get("duties", [])))
    if not duties and not findings:
        raise BadInput("is required", "obligations")
    return given | {"duties": duties, "findings": findings}


def _completed(here: Visit, given: Entered, under: str) -> Entered:
    if given["type"] == "void":
        return given | {"event": here.query("event"), "at": here.posted("at")}
    if given["type"] in ("approval", "release"):
        return given | {"guarantee": here.query("guarantee"), "portion": here.query("portion")}
    if "obligations" in given:
        given = given | {"duty": bound_to(here, [given["obligations"]])["duties"][0]}
    return given | {"under": under}
