"""The forms for work, deadlines and transfers."""

from monitor.model.errors import BadInput
from monitor.model.history import History
from monitor.model.records import Facility
from monitor.reports.event_words import DONE_BY, KINDS
from monitor.store import context, records
from monitor.store.session import Session
from monitor.web.editing import party_choices
from monitor.web.event_forms.asking import Asked, Asking
from monitor.web.forms import PHOTOS, Entered, Field, Group, key_of
from monitor.web.visit import Visit
from monitor.web.work_fields import bound_to, labelled, now_fields, phase_fields


def about_duties(asking: Asking) -> Asked:
    here, chosen, fixed = asking.here, asking.here.query("obligation"), {"under": asking.history.record.id}
    owed = [o for o in asking.owed if asking.kind != "work" or asking.history.is_met_by_work(o.duty)]
    listed = labelled(here, [o for o in owed if not o.outcome or o.id in (chosen, *here.all_posted("obligations"))])
    initial = now_fields(here) | {"obligations": chosen}
    if asking.kind == "work":
        parts = _work_fields(asking.session, asking.history, listed)
        return Asked("Record work", parts, "", initial, fixed, (), lambda given: _work(here, given), is_timed=True)

    def with_duty(given: Entered) -> Entered:
        return given | {"duty": bound_to(here, [given["obligations"]])["duties"][0]}

    parts = [Field("obligations", "Obligation", "radios", required=True, choices=listed)]
    if asking.kind == "extension":
        title, lead = "Extend a deadline", "The first deadline stays on record."
        parts.append(Field("until", "New deadline", "moment", required=True))
    else:
        title, lead, reasons = "Waive an obligation", "", {reason: reason for reason in ("No runoff", "Frozen ground")}
        parts += [Field("reason", "Reason", required=True, choices=reasons), Field("by", "Decided by")]
    return Asked(title, parts, lead, initial, fixed, (), with_duty, is_timed=True)


def a_transfer(asking: Asking) -> Asked:
    db, rules, now = asking.session
    defects = labelled(
        asking.here, [o for o in asking.owed if not o.outcome and (o.kind == "finding" or o.deadline < now)]
    )

    def gone_through(given: Entered) -> Entered:
        if set(given.get("defects", [])) != set(defects):
            raise BadInput("must each be ticked, or put right first", "defects")
        return given

    hint = "Tick each one that you have gone through with both parties. They stay with the present one."
    parts = [
        Field("to", "To", "select", required=True, choices=party_choices(context.whole(db, rules))),
        *([Field("defects", "Open defects", "checks", hint, choices=defects)] if defects else []),
        Field("approved_by", "Approved by", required=True),
    ]
    lead = "No defect is open. " * (not defects) + "The new party is mailed a welcome, with the handover pack."
    return Asked("Transfer responsibility", parts, lead, {}, {"under": asking.history.record.id}, (), gone_through)


def _work_fields(session: Session, history: History, listed: dict[str, str]) -> list[Field | Group]:
    site = history.record.site or ""
    facilities = {f.id: f.name or f.id for f in records.at_site(session.db, Facility, site)}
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
        Field("done_by", "On behalf of", "radios", "If you choose neither: whoever owed it.", choices=DONE_BY),
        Field("kind", "Kind of visit", "radios", "If you choose neither, the duty's wording decides.", choices=KINDS),
        *phase_fields(history),
        *([Group("Other work", [unbound], folded=True)] if duties else []),
        Group("Problems found", found_there, folded=True),
        PHOTOS,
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
