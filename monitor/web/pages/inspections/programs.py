"""The form that adds or changes an inspection program."""

from collections import Counter
from collections.abc import Iterator

from fastapi import Response

from monitor.actions.records.imports import Imported
from monitor.ingest.facility_types import read_checklists
from monitor.model.fields import counted, slug
from monitor.model.inspections.programs import Program
from monitor.store.records import records
from monitor.web.editing import Editor, word_choices
from monitor.web.forms import Entered, Field, Form, Group, Preview, posted_version
from monitor.web.guard import STAFF_OR_DIRECTOR, CurrentRequest, Pages
from monitor.web.jobs.running import may_take_long

router = Pages()
_MANY_IN_A_DAY = 10


@router.form("/program/edit", STAFF_OR_DIRECTOR)
@may_take_long("Changing a program")
def edit_program(request: CurrentRequest) -> Response:
    editor = Editor(request, Program)
    form = _form(editor)

    def save(entered: Entered) -> Response | Preview:
        program = editor.changed(entered, slug(entered["task"]) or "program")
        result = editor.save(form, [(program, posted_version(request))], {})
        if isinstance(result, Preview):
            return Preview({**result.values, "leading": list(_summary(editor, program, result.values["effect"]))})
        return result

    return form.handle(save)


def _form(editor: Editor[Program]) -> Form:
    in_use = Counter(facility.type for facility in editor.names.facilities.values())
    types = word_choices(*sorted({*filter(None, in_use), *editor.stored.get("types", ())}))
    types |= {kind: one.name for kind, one in read_checklists(editor.request.town.home).facilities.items()}
    types = {kind: f"{name} ({in_use[kind]:,})" for kind, name in types.items()}
    first = "For a facility with no inspection on record: from when it was installed, or else from the start."
    first += " If empty: a whole cycle."
    parts: list[Field | Group] = [
        Field("task", "Task", hint="Such as: City inspection.", required=True),
        Field("types", "Types of facility", "checks", "With none ticked, it covers every facility.", choices=types),
        Field("every", "Every", hint="From the last inspection, such as: 3 years.", required=True),
        Field("first_within", "First inspection within", hint=first),
        Field("when_poor", "After a poor rating, within", hint="If empty, a poor rating does not shorten the cycle."),
        Field("starts", "Starts", "date", "If empty: the day on which it is first saved."),
        Field("ends", "Ends", "date", "Leave it empty while the program runs."),
        Field("clause", "Clause", hint="Where the city's permit or ordinance calls for it."),
        editor.id_field("If empty, it is made from the task."),
    ]
    usual = {"task": "City inspection", "first_within": "1 year", "starts": editor.today}
    initial = editor.stored | {"task": editor.record.task} if editor.record else usual
    form = editor.form("Edit program" if editor.record else "Add a program", parts, initial)
    form.submit = "Preview the effect"
    return form


def _summary(editor: Editor[Program], program: Program, effect: Imported) -> Iterator[str]:
    names = editor.names
    active = [one for one in names.facilities.values() if names.retired.status(one) == "active"]
    covered = [one for one in active if program.covers(one)]
    yield f"It covers {len(covered):,} of {counted(len(active), 'active facility')}."
    untyped = sum(not one.type for one in active)
    if program.types and untyped:
        yield f"Left out for having no type: {untyped:,}."
    with editor.request.town.view() as session:
        programs = records.every(session.db, Program)
    for other in programs.values():
        shared = sum(map(other.covers, covered))
        if other.id != program.id and shared and not other.has_ended(editor.today):
            yield f"“{other.task}” already covers {shared:,} of them. Each would be owed both inspections."
    calendar = names.rules.calendar
    due = Counter(calendar.day(new.due) for _, new in effect.obligations if new.duty == program.id and not new.outcome)
    overdue = sum(count for day, count in due.items() if day < editor.today)
    if overdue:
        yield f"{counted(overdue, 'inspection')} would be overdue at once."
    for day, count in due.most_common(1):
        if count >= _MANY_IN_A_DAY:
            yield f"{count:,} would be due on {calendar.words(day)}. After saving, you can spread them over a season."
