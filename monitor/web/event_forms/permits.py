"""The forms for a permit's steps."""

from monitor.model.errors import BadInput
from monitor.model.events import AsBuilt
from monitor.model.records import Permit
from monitor.reports.permits import PermitFile
from monitor.schedules import permits
from monitor.store import histories, records
from monitor.web.event_forms.asking import Asked, Asking
from monitor.web.forms import DOCUMENTS, Entered, Field
from monitor.web.visit import found

_REASONS = {"denied": "Reasons", "info_requested": "What is asked for"}


def a_step(asking: Asking) -> Asked:
    history, kind, pack = asking.history, asking.kind, asking.session.rules.pack
    step = asking.here.query("reached") if kind == "milestone" else kind
    own, file = found(pack.milestones.get(step)) if kind == "milestone" else None, file_of(asking)
    fields, lead = [], ""
    if step in _REASONS or (own and own.needs_reason):
        fields.append(Field("reason", _REASONS.get(step, "Reasons"), "area", "The holder will read this.", True))
        lead = "A letter with the reasons is made, for you to print." * (step == "denied")
    elif step == "applied":
        lead = "Give the day on which the application was complete. The time for review runs from it."
    elif step == "work_paused":
        fields.append(Field("until", "Work should resume on", "date", "If it is known."))
    elif step == "stabilized" and history.permit_rules and (least := history.permit_rules.stabilized_at):
        fields.append(Field("cover", "Perennial cover (%)", "number", f"At least {least}% of the unpaved ground."))
        fields.append(Field("equivalent", "Or equivalent permanent measures", "area"))
    if _owes_notice(asking, step):
        fields.append(Field("told", "The holder told us on", "moment", "Leave it empty if no notice has come."))

    def complete(given: Entered) -> Entered:
        if "cover" in given and not given["cover"] and not given["equivalent"]:
            raise BadInput("is required, unless you describe equivalent measures", "cover")
        told = given.pop("told", None)
        notice = {"type": "notice", "under": history.record.id, "of": step, "at": told, "day": given["at"][:10]}
        return given | {"along": [notice] if told else []}

    fixed = {"under": history.record.id} | ({"reached": step} if own else {})
    warnings = _warnings(file, "issued" if own and own.approves_design else step)
    return Asked(
        pack.step_name(step), [*fields, DOCUMENTS], lead, {}, fixed, warnings, complete, True, dated_first=True
    )


def a_notice(asking: Asking) -> Asked:
    pack, clocks = asking.session.rules.pack, asking.history.clocks
    steps = {clock.starts: pack.step_name(clock.starts) for clock in clocks if "notice" in clock.met_by}
    fields = [
        Field("of", "Notice of", "radios", required=True, choices=steps),
        Field("day", "The day that it names", "date"),
        Field("by", "Who gave it"),
    ]
    lead = "Give the time at which the notice reached you. The step itself is recorded separately."
    initial = {"of": asking.here.query("of")}
    return Asked("Record a notice", fields, lead, initial, {"under": asking.history.record.id}, is_timed=True)


def an_extension(asking: Asking) -> Asked:
    file, terms = file_of(asking), asking.history.permit_rules and asking.history.permit_rules.life
    lead = "It has no expiry yet."
    if file.life and terms:
        left = terms.most_days_extended - file.life.days_extended
        lead = f"It expires on {asking.history.calendar.words(file.life.expires)}. Up to {left} more days can be given."
    field = Field("days", "Days", "number", required=True)
    return Asked("Extend the permit", [field], lead, fixed={"under": asking.history.record.id})


def a_completion(asking: Asking) -> Asked:
    """As-builts free the guarantee under an agreement, and start a clock under a permit, so both may need them."""
    record, (db, rules, _) = asking.history.record, asking.session
    fixed, site = {"under": record.id}, record.site or ""
    if asking.kind == "final_inspection":
        title, fields = "Record a passed final inspection", [Field("by", "Inspector", required=True)]
    else:
        title = "Record as-builts"
        fields = [Field("engineer", "Engineer", required=True), Field("license", "License number", required=True)]
    if isinstance(record, Permit):
        others = file_of(asking).without_as_builts if asking.kind == "as_built" else []
    else:
        names = [one.id for one in records.at_site(db, Permit, site) if one.type == "stormwater"]
        others = [name for name, one in histories.load(db, rules, names).items() if not permits.first(one, asking.kind)]
    if others:
        noun = "agreement" if isinstance(record, Permit) else "permit"
        fields.append(
            Field("also", "Record it also under", "checks", choices={n: f"{noun.title()} {n}" for n in others})
        )

    def complete(given: Entered) -> Entered:
        also = [name for name in given.get("also", ()) if name in others]
        same = {key: value for key, value in given.items() if key not in ("also", "documents")} | {"type": asking.kind}
        return same | {"documents": given["documents"], "along": [same | {"under": n} for n in also]}

    is_early = asking.kind == "final_inspection" and isinstance(record, Permit) and not asking.history.events(AsBuilt)
    warnings = ["No as-builts are on record."] * is_early
    return Asked(title, [*fields, DOCUMENTS], "", {"also": others}, fixed, warnings, complete)


def file_of(asking: Asking) -> PermitFile:
    found(isinstance(asking.history.record, Permit) or None)
    return PermitFile(asking.session, asking.history)


def _owes_notice(asking: Asking, step: str) -> bool:
    """Not if one came in advance."""
    clocks = [clock for clock in asking.history.clocks if clock.starts == step and "notice" in clock.met_by]
    told = any(getattr(entry.event, "of", None) == step for entry in asking.history.standing)
    return bool(clocks) and not (told and all(clock.early for clock in clocks))


def _warnings(file: PermitFile, step: str) -> list[str]:
    """None of these stops the entry: what has happened must be recorded as it was."""
    found = []
    if step in ("applied", "issued") and file.missing:
        found.append(f"The application still lacks: {'; '.join(file.missing)}.")
    if step == "issued" and file.unsettled:
        found.append(f"These standards have failed, or have no ruling: {'; '.join(file.unsettled)}.")
    if step == "denied" and file.status == "deemed_approved":
        found.append("The time for review has run out, so the application already counts as approved.")
    if step == "info_requested" and any(clock.silence_approves for clock in file.history.clocks):
        found.append("Asking does not stop the clock. Before it runs out, decide, or extend the review by agreement.")
    if step in ("work_started", "work_resumed") and file.status not in ("issued", "deemed_approved"):
        found.append(f"No permit is in force: its status is “{file.status.replace('_', ' ')}”.")
    return found
