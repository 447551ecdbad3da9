"""Lists, adds, changes and forgets the town's meanings of vague terms."""

from collections.abc import Iterator
from typing import NamedTuple

from fastapi import Response

from monitor.actions.records.edits import save_edits
from monitor.actions.records.imports import Imported
from monitor.actions.records.meanings import change_meanings, example_reading
from monitor.model.errors import BadInput, Outdated, inside
from monitor.model.fields import counted, sentence
from monitor.model.records.agreements import Agreement, Duty
from monitor.model.records.context import Context
from monitor.model.records.meanings import as_term
from monitor.reports.records.wording import in_words
from monitor.store.records import context, records
from monitor.web.forms import Entered, Field, Form, Preview, effect_preview
from monitor.web.guard import STAFF_OR_DIRECTOR, CurrentRequest, Pages
from monitor.web.templating import url
from monitor.wording.reading import read_wording
from monitor.wording.terms import example_of, terms_in

router = Pages()
_TERMS = (
    "a size of storm, such as major storm or 10-year storm; a season, such as wet season; "
    "or a word such as periodically or bi-annually"
)


class Use(NamedTuple):
    agreement: Agreement
    duty: Duty
    means: str
    """When the duty was read."""


@router.page("/meanings", STAFF_OR_DIRECTOR)
def list_meanings(request: CurrentRequest) -> Response:
    with request.town.view() as session:
        likely = records.holding(session.db, Agreement, '"meanings"', '"questions"')
    names = Context(session.rules, {}, {}, {}, {}, {one.id: one for one in likely}, {})
    meanings = names.rules.settings.meanings
    asking: dict[str, dict[str, None]] = {}
    used = set()
    for agreement in names.agreements.values():
        used |= {term for duty in agreement.duties for term, _ in duty.meanings}
        for term in (term for question in agreement.open_questions for term in question.terms):
            asking.setdefault(term, {})[agreement.id] = None
    rows = [
        (term, meanings.get(term), list(_uses(names, term)), asking.get(term, ()), terms_in(term) == (term,))
        for term in sorted({*meanings, *asking, *used})
    ]
    return request.render("records/meanings.html", "Meanings", rows=rows)


@router.form("/meaning", STAFF_OR_DIRECTOR)
def edit_meaning(request: CurrentRequest) -> Response:
    given = request.query("term")
    with request.town.view() as session:
        names = context.whole(session.db, session.rules)
        uses = [use for use in _uses(names, given) if not use.agreement.has_ended(session.today)]
        versions = records.versions(session.db, [Agreement], {use.agreement.id for use in uses})
    rules = names.rules
    known = rules.settings.meanings
    keys = {f"{use.agreement.id}:{use.duty.id}": use for use in uses}

    def save(entered: Entered) -> Response | Preview:
        with inside("term"):
            term = _term(given or entered["term"])
        means = " ".join(entered["means"].split())
        before = known.get(term, "")
        if before not in (means, request.posted("was")):
            if not given:
                raise BadInput(f"already means {before}. Change it from the list", "term")
            raise Outdated(f"While you were editing, it was {f'changed to {before}' if before else 'forgotten'}.")
        with inside("means"):
            wording, schedules = example_reading(term, means, rules.pack)
        notes = [f"“{sentence(wording)}” will be read as: {in_words(schedules, rules)}."]
        changed: dict[str, Agreement] = {}
        for key, (agreement, duty, old) in keys.items():
            new = _read_again(duty, term, means, names) if key in entered["duties"] and old != means else None
            called = f"“{duty.task or duty.id}” under {agreement.id}"
            if new:
                latest = changed.get(agreement.id, agreement)
                duties = tuple(new if one.id == new.id else one for one in latest.duties)
                changed[agreement.id] = latest.model_copy(update={"duties": duties})
                notes.append(f"{called} becomes: {sentence(rules.words_of(new.schedule, duties))}.")
            elif old != means:
                why = ", since its words cannot be read again whole. Change it on its own form"
                notes.append(f"{called} keeps {old}{why if key in entered['duties'] else ''}.")
        edits = [(agreement, len(versions[agreement.id])) for agreement in changed.values()]
        is_shown = form.is_previewed or not keys
        effect = save_edits(request.town, edits, request.by, not is_shown) if edits else Imported()
        if not is_shown:
            return effect_preview(effect, notes)
        change_meanings(request.town, {term: means}, request.by)
        return request.redirect("/meanings", f"Saved. {notes[0]}")

    example = example_of(given) if given else "2 inches, October through April, or twice a year"
    fields = [
        Field("term", "Term", hint="" if given else f"{sentence(_TERMS)}.", required=True, fixed=bool(given)),
        Field("means", "It means", hint=f"Such as {example}.", required=True),
    ]
    if keys:
        hint = "From today. One that is not ticked keeps its schedule."
        choices = {
            key: f"{use.agreement.id}: {use.duty.task or use.duty.id} ({use.means})" for key, use in keys.items()
        }
        fields.append(Field("duties", "Change these duties too", "checks", hint, choices=choices))
    was = known.get(given, "")
    initial = {"term": given, "means": was, "duties": [key for key, use in keys.items() if use.means == was]}
    title = f"The meaning of “{given}”" if given else "Add a meaning"
    submit = "Preview the effect" if keys else "Save"
    form = Form(request, title, fields, initial, submit, back="/meanings", hidden={"was": was})
    return form.handle(save)


@router.button("/meaning/forget", STAFF_OR_DIRECTOR)
def forget_meaning(request: CurrentRequest) -> Response:
    term = request.posted("term")
    with request.town.view() as session:
        names = context.whole(session.db, session.rules)
    means = names.rules.settings.meanings.get(term)
    if not means:
        return request.redirect("/meanings", "It was already forgotten.")
    change_meanings(request.town, {term: None}, request.by)
    count = len(list(_uses(names, term)))
    kept = f" The schedule of {counted(count, 'duty')} read by it stays as it is." if count else ""
    return request.redirect(url("meanings"), f"“{sentence(term)}” no longer means {means}, and is asked again.{kept}")


def _term(text: str) -> str:
    """In the one spelling that reading looks for."""
    terms = terms_in(as_term(text))
    if len(terms) != 1:
        raise ValueError(f"should be {_TERMS}")
    return terms[0]


def _uses(names: Context, term: str) -> Iterator[Use]:
    for agreement in names.agreements.values():
        for duty in agreement.duties:
            yield from (Use(agreement, duty, means) for used, means in duty.meanings if used == term)


def _read_again(duty: Duty, term: str, means: str, names: Context) -> Duty | None:
    """Only what the meaning gave is exchanged, so anything that was added by hand stays."""
    meanings = dict(duty.meanings) | {term: means}
    old = read_wording(duty.wording or "", names.rules.pack, dict(duty.meanings))
    new = read_wording(duty.wording or "", names.rules.pack, meanings)
    if not new.schedules or (new.question and old.schedules == new.schedules):
        return None
    schedule = tuple(dict.fromkeys([*new.schedules, *(one for one in duty.schedule if one not in old.schedules)]))
    return duty.model_copy(update={"schedule": schedule, "meanings": tuple(sorted(meanings.items()))})
