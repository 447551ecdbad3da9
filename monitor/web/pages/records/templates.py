"""The templates, and the form that applies one to many facilities."""

import json

from fastapi import Response

from monitor.actions.records.templates import apply_template
from monitor.ingest.facility_types import read_checklists, read_templates
from monitor.model.errors import BadInput, Problem
from monitor.model.money.cents import as_decimal
from monitor.model.records.again.answers import Answers
from monitor.model.records.templates import UsualDuty
from monitor.reports.records.templates import counts, first_candidates
from monitor.reports.records.wording import in_words, meanings_in, meanings_in_words
from monitor.store.records import context
from monitor.web.editing import UNCHANGED
from monitor.web.forms import Entered, Field, Form, Group, Preview
from monitor.web.guard import STAFF_OR_DIRECTOR, CurrentRequest, Pages
from monitor.web.jobs.running import may_take_long
from monitor.web.listing import Cell, Listing, Row, number
from monitor.web.page_request import found
from monitor.web.templating import counted, spaced, url
from monitor.wording.reading import schedules_in

router = Pages()
MAX_AT_ONCE = 1000


@router.page("/templates", STAFF_OR_DIRECTOR)
def list_templates(request: CurrentRequest) -> Response:
    with request.town.view() as session:
        counted_by_type = counts(session)
    rows: list[Row] = [
        (
            Cell(spaced(kind), url("template", kind)),
            "; ".join(duty.task for duty in template.duties),
            *(number(counted_by_type[kind, which]) for which in ("all", "wanting", "bare")),
        )
        for kind, template in read_templates(request.town.home).items()
    ]
    columns = ("Type", "Usual duties", "Facilities", "With no duties", "With no agreement")
    return Listing(
        request, "Templates", columns, rows, lead="Open one to give many facilities its duties at once."
    ).show()


@router.form("/template", STAFF_OR_DIRECTOR)
@may_take_long("Changing a template", to_open=True)
def use_template(request: CurrentRequest) -> Response:
    kind = request.query("id")
    template = found(read_templates(request.town.home).get(kind))
    with request.town.view() as session:
        names = context.whole(session.db, session.rules)
        every = first_candidates(session, names, kind, MAX_AT_ONCE)
    covered = {json.dumps(one.target): one for one in every if one.agreement}
    bare = [one.facility.id for one in every if not one.agreement and one.facility.ownership != "private"]

    def save(entered: Entered) -> Response | Preview:
        usual = [_edited(duty, entered) for duty in template.duties if entered[f"use:{duty.id}"]]
        chosen = [covered[key] for key in entered.get("facilities", ()) if key in covered]
        targets = [one.target for one in chosen]
        targets += [(facility_id, None) for facility_id in entered.get("own", ()) if facility_id in bare]
        if len(targets) < len(entered.get("facilities", ())) + len(request.all_posted("own")):
            raise BadInput("The agreements of some of those facilities have changed. Check the ticks, and try again.")
        if not usual or not targets:
            raise BadInput("Tick at least one duty and one facility.")
        answers = Answers(edits="overwrite" if entered["edits"] else None)
        result = apply_template(request.town, usual, targets, request.by, not form.is_previewed, answers, kind)
        done = f"{counted(len(usual), 'duty')} for each of {counted(len(targets), 'facility')}."
        if form.is_previewed:
            return request.redirect("/templates", f"Saved {done}" if result.changes else UNCHANGED)
        rules = names.rules
        meanings = rules.settings.meanings
        read = [f"{one.task}: {in_words(schedules_in(one.when, rules.pack, meanings), rules)}." for one in usual]
        read += {meanings_in_words([used]): None for one in usual for used in meanings_in(one.when, meanings)}
        return Preview({"schedules": [], "notes": [done, *read], "effect": result})

    parts: list[Field | Group] = []
    initial: Entered = {"facilities": [key for key, one in covered.items() if one.is_wanting]}
    for duty in template.duties:
        fields = [
            Field(f"use:{duty.id}", "Include it", "check"),
            Field(f"when:{duty.id}", "When"),
            Field(f"estimate:{duty.id}", "Estimated cost each time, in dollars", "number"),
        ]
        parts.append(Group(duty.task, fields))
        values = (True, duty.when, duty.estimate and as_decimal(duty.estimate))
        initial |= {field.name: value for field, value in zip(fields, values, strict=True)}
    labels = {key: f"{names.place_of(one.facility.id)}, under {one.target[1]}" for key, one in covered.items()}
    hint = "Those with no duties yet are ticked. Applying it again updates the duties that it made."
    parts.append(Group("", [Field("facilities", "Apply it to", "checks", hint, choices=labels)], style="many"))
    if bare:
        hint = "These have no agreement. Tick only those that the city itself maintains: each gets a plan that it owes."
        labels = {facility_id: names.place_of(facility_id) for facility_id in bare[: MAX_AT_ONCE // 2]}
        parts.append(Group("", [Field("own", "And to the city's own", "checks", hint, choices=labels)], style="many"))
    parts.append(Field("edits", "Overwrite what was entered by hand", "check", "With no tick, that is kept."))
    lead = "The estimates are placeholders. Put in local prices, since owners plan their reserves by them."
    form = Form(request, f"{spaced(kind)} template", parts, initial, "Preview the effect", lead, "/templates")
    form.template = "records/template.html"
    form.extra = {"usual": template, "checklist": read_checklists(request.town.home).for_type(kind)}
    return form.handle(save)


def _edited(duty: UsualDuty, entered: Entered) -> UsualDuty:
    try:
        return UsualDuty.parse(duty.as_dict() | {key: entered[f"{key}:{duty.id}"] for key in ("when", "estimate")})
    except BadInput as error:
        raise BadInput.of(Problem((f"{place[0]}:{duty.id}",), cause) for place, cause in error.problems) from None
