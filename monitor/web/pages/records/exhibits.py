"""Reads an agreement's exhibit into draft duties, for a person to confirm or correct."""

import json
from collections.abc import Mapping
from itertools import islice

from fastapi import Response

from monitor.ingest.exhibits import Exhibit, read_exhibit
from monitor.ingest.uploads import LARGEST_MB
from monitor.model.errors import BadInput, Problem, inside
from monitor.model.fields import free_id, slug
from monitor.model.records.agreements import Agreement, Duty
from monitor.model.records.parties import CITY
from monitor.model.records.places import Facility
from monitor.model.records.twins import Wanted, twins
from monitor.reports.records.wording import due_dates, in_words
from monitor.store.records import files
from monitor.web.editing import APPLIES_FROM, Editor
from monitor.web.forms import Entered, Field, Group, Preview, posted_version
from monitor.web.guard import STAFF_OR_DIRECTOR, CurrentRequest, Pages
from monitor.web.page_request import found
from monitor.web.pending_uploads import held, hold, uploaded
from monitor.web.templating import url
from monitor.wording.exhibit import Draft, drafts_of
from monitor.wording.reading import schedules_in

router = Pages()
MAX_DRAFTS = 200
_KEYS = ("task", "wording", "facility", "clause", "party")


@router.form("/agreement/exhibit", STAFF_OR_DIRECTOR, uploads=True)
def give_exhibit(request: CurrentRequest) -> Response:
    editor = Editor(request, Agreement, must_exist=True)
    agreement_id = found(editor.record).id
    with request.town.view() as session:
        attached = {file.id: file for file in files.attached(session.db, "agreement", [agreement_id])[agreement_id]}

    def save(entered: Entered) -> Response:
        given = {"text": entered["text"].encode()} if entered["text"] else {}
        file = uploaded(request, "file")
        given |= {"file": file[1]} if file else {}
        if entered.get("attached"):
            given["attached"] = files.path_of(request.town.home, attached[entered["attached"]].digest).read_bytes()
        if len(given) != 1:
            raise BadInput("Give the exhibit in just one of these ways." if given else "Paste it, or choose a file.")
        field, content = given.popitem()
        with inside(field):
            exhibit = read_exhibit(content)
        return request.redirect(url("agreement/drafts", agreement_id, file=hold(request, json.dumps(exhibit).encode())))

    fields = [
        Field("text", "The exhibit's text", "area", "Paste the part that lists the maintenance."),
        Field("file", "Or its file", "file", f"PDF or DOCX with text in it, at most {LARGEST_MB} MB."),
    ]
    if attached:
        choices = {file_id: file.name for file_id, file in attached.items()}
        fields.append(Field("attached", "Or a PDF that is already attached", "select", choices=choices))
    form = editor.form(f"Read an exhibit of {agreement_id}", fields, {})
    form.submit = "Find the duties"
    form.lead = "It is read on this machine, by rule. You confirm each duty."
    return form.handle(save)


@router.form("/agreement/drafts", STAFF_OR_DIRECTOR)
def confirm_drafts(request: CurrentRequest) -> Response:
    editor = Editor(request, Agreement, must_exist=True)
    agreement = found(editor.record)
    names = editor.names
    rules = names.rules
    text, note = Exhibit(*json.loads(held(request)))
    drafts = list(islice(drafts_of(text, rules.pack), MAX_DRAFTS + 1))
    if drafts[MAX_DRAFTS:]:
        note += f" Only the first {MAX_DRAFTS} are shown. Paste the rest on its own."
        drafts.pop()
    at_site = {
        facility_id: one
        for facility_id, one in names.facilities.items()
        if one.site == agreement.site and facility_id not in names.retired
    }
    copies = _copies(agreement, names.agreements.get(agreement.supersedes or ""))
    called = {
        duty.id: f"{duty.task or duty.id}{f', {names.facility(duty.facility)}' if duty.facility else ''}"
        f" ({in_words(duty.schedule, rules)})"
        for duty in agreement.duties
    }

    def save(entered: Entered) -> Response | Preview:
        duties = {duty.id: duty for duty in agreement.duties}
        read: set[str] = set()
        notes = []
        problems = []
        schedules = []
        for n in (n for n in range(len(drafts)) if entered[f"add{n}"]):
            try:
                twin = duties.get(entered.get(f"twin{n}", ""))
                duty = _duty({key: entered.get(f"{key}{n}", "") for key in _KEYS}, duties, editor, twin)
                if twin and twin.id in read and duty != twin:
                    raise BadInput("is already replaced by another draft", "twin")
            except BadInput as error:
                problems += [Problem((f"{place[0] if place else 'task'}{n}",), why) for place, why in error.problems]
                continue
            if twin and duty != twin:
                notes.append(f"“{duty.task}” replaces “{called[twin.id]}”.")
            duties[duty.id] = duty
            read.add(duty.id)
            schedules += editor.next_dates(agreement, duty, f"{duty.task}: ")
        if problems or not schedules:
            raise BadInput.of(problems) if problems else BadInput("Tick at least one duty to add.")
        for duty_id in (duty_id for duty_id in copies if duty_id not in read):
            is_dropped = duty_id in entered["drop"]
            notes.append(f"“{called[duty_id]}” {'is removed' if is_dropped else 'is still owed, as it was copied'}.")
            if is_dropped:
                del duties[duty_id]
        fields = {"duties": [duty.as_dict() for duty in duties.values()], "amended": entered["amended"]}
        preview = {"schedules": schedules, "notes": notes}
        return editor.save(form, [(editor.changed(fields), posted_version(request))], preview)

    # Copies only stood in for the agreement's own duties, so those apply from its first day.
    initial: Entered = {"amended": agreement.effective} if copies and len(copies) == len(agreement.duties) else {}
    wanted = {
        n: Wanted(draft.task, _facility(draft, at_site), frozenset(one.kind for one in draft.reading.schedules))
        for n, draft in enumerate(drafts)
    }
    twin_of = twins(wanted, agreement.duties, copies)
    shown = []
    places = {facility_id: names.facility(facility_id) or "" for facility_id in at_site}
    for n, draft in enumerate(drafts):
        values = {"add": not draft.reading.question, "task": draft.task, "wording": draft.wording}
        values |= {"clause": draft.clause, "facility": wanted[n].facility, "party": draft.is_citys}
        for twin in (duty for duty in agreement.duties if duty.id == twin_of.get(n)):
            values |= {"twin": twin.id, "facility": wanted[n].facility or twin.facility}
        initial |= {f"{key}{n}": value for key, value in values.items()}
        fields = [
            Field(f"add{n}", "Add this duty", "check"),
            Field(f"task{n}", "Task"),
            Field(f"wording{n}", "When"),
            Field(f"facility{n}", "Facility", "select", choices=places),
            Field(f"clause{n}", "Clause"),
            *([Field(f"twin{n}", "It replaces", "select", choices=called)] if called else []),
            *([Field(f"party{n}", "The city owes it", "check")] if draft.is_citys else []),
        ]
        schedules = draft.reading.schedules
        due = due_dates(schedules, agreement.effective, rules, editor.today)
        shown.append((draft, in_words(schedules, rules), due, Group("", fields)))
    hint = f"They were copied from {agreement.supersedes}. Tick those that the new exhibit no longer has."
    drop = Field(
        "drop",
        "Copies to remove, unless a draft replaces them",
        "checks",
        hint,
        choices={duty_id: called[duty_id] for duty_id in copies},
    )
    last = Group("", [*([drop] if copies else []), APPLIES_FROM])
    form = editor.form("Duties in the exhibit", [*(group for *_, group in shown), last], initial)
    form.submit = "Show the next dates"
    form.template = "records/drafts.html"
    form.extra = {"agreement": agreement, "shown": shown, "note": note.strip(), "last": last}
    return form.handle(save)


def _copies(agreement: Agreement, earlier: Agreement | None) -> list[str]:
    """The duties that are still as they were copied from the agreement that this one supersedes."""
    theirs = {(duty.id, duty.task, duty.schedule, duty.clause) for duty in earlier.duties} if earlier else set()
    return [duty.id for duty in agreement.duties if (duty.id, duty.task, duty.schedule, duty.clause) in theirs]


def _duty(given: Entered, duties: Mapping[str, Duty], editor: Editor[Agreement], twin: Duty | None) -> Duty:
    """One that is already there keeps its id, so reading an exhibit twice adds nothing, and a twin keeps its past."""
    stem = slug(given["task"])
    if not stem:
        raise BadInput("is required", "task")
    with inside("wording"):
        schedule = [one.as_dict() for one in schedules_in(given["wording"], editor.names.rules.pack)]
    new = Duty.parse(given | {"id": stem, "schedule": schedule, "party": CITY if given["party"] else None})
    if twin:
        read = {key: getattr(new, key) for key in (*_KEYS, "schedule")}
        return twin.model_copy(update=read | {"party": new.party or (twin.party if twin.party != CITY else None)})
    for duty in duties.values():
        if (duty.task, duty.facility, duty.schedule) == (new.task, new.facility, new.schedule):
            return duty
    return new.model_copy(update={"id": free_id(stem, duties)})


def _facility(draft: Draft, at_site: Mapping[str, Facility]) -> str | None:
    """The one that the sentence or else its heading names, if it names just one."""
    for text in (f"-{slug(one, len(one))}-" for one in (draft.sentence, draft.heading)):
        for field in ("name", "type"):
            words = {
                facility_id: slug((getattr(one, field) or "").replace("_", " ")) for facility_id, one in at_site.items()
            }
            facility_ids = [facility_id for facility_id, word in words.items() if word and f"-{word}-" in text]
            if facility_ids:
                return None if facility_ids[1:] else facility_ids[0]
    return None
