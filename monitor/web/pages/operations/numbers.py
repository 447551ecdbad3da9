"""Changing the pack's common numbers, with a preview of what would move."""

import json
from collections.abc import Mapping
from dataclasses import replace
from datetime import date, datetime

from fastapi import Response

from monitor.actions.operations.rules import changing
from monitor.actions.operations.rules.first_run import is_in_use
from monitor.actions.operations.rules.numbers import as_settings, doubts, read_number
from monitor.model.errors import BadInput, Doubtful, Problem, inside
from monitor.model.operations.numbers import Number, Setting, in_words, numbers_of
from monitor.model.settings import Rules
from monitor.model.times import parse_written
from monitor.reports.operations.pack_words import Rule, pack_words
from monitor.web.editing import UNCHANGED
from monitor.web.forms import Entered, Field, Form, Group, Preview
from monitor.web.guard import ADMIN, CurrentRequest, Pages
from monitor.web.jobs.running import may_take_long
from monitor.web.pages.operations.rules import TELL_OF_PAST, is_seen, preview_of

router = Pages()
_RESET = ".reset"
_SINCE_HINT = (
    "From midnight at its start. What fell due before then stays, as does each repair or deadline that had started. "
    "Empty it only to correct a number that was always wrong: then the whole past is worked out again."
)


@router.form("/settings/numbers", ADMIN)
@may_take_long("Changing the numbers")
def change_numbers(request: CurrentRequest) -> Response:
    home = request.town.settings_file
    with request.town.view() as session:
        rules = session.rules
        in_use = is_in_use(session)
    numbers = numbers_of(rules.pack)
    shown = {key: in_words(number.value) for key, number in numbers.items()}
    topics = pack_words(rules)
    titles = {rule.key: f"{topic.part}: {_title(rule)}" for topic in topics for rule in topic.rules}

    def save(entered: Entered) -> Response | Preview:
        values = _changed(rules, entered, _as_opened(request.posted("shown"), rules))
        since = _since(entered["since"], session.today)
        forgets = rules.set_aside if entered.get("forget") else ()
        changes = as_settings(rules, values, since, forgets)
        if home.rules_with(changes).settings.pack_changes == rules.settings.pack_changes:
            return request.redirect("/rules", UNCHANGED)
        doubted = list(doubts(rules, values))
        if doubted and not form.is_confirmed:
            raise Doubtful.of(doubted)
        start = f"from {rules.calendar.words(since)}" if since else "for the past as well"
        said = [
            f"{titles[numbers[key].rule]}. {numbers[key].label}: {in_words(value)} in place of {shown[key]}, {start}"
            for key, value in values.items()
        ]
        said += [f"Forgotten: {one.number}, {one.value}" for one in forgets]
        if is_seen(form):
            tells = bool(entered.get(TELL_OF_PAST.name))
            changing.change_rules(request.town, changes, home.edition, request.by, said, tells)
            return request.redirect("/rules", "Saved.")
        left = _left_behind(numbers, values)
        notes = said + [f"Left as it is: {titles[one.rule]}. {one.label}: {shown[one.key]}" for one in left]
        preview = preview_of(form, changes, notes, entered, in_use and (since or date.min) < session.today)
        return replace(preview, hidden={**preview.hidden, "confirmed": form.fingerprint})

    closing = [Field("since", "The changes apply from", "date", _SINCE_HINT), *([TELL_OF_PAST] if in_use else [])]
    if rules.set_aside:
        closing.append(Field("forget", "Forget the changes that do not fit this pack", "check"))
    by_rule = _fields(rules)
    rows = [(topic, [(one, by_rule[one.key]) for one in topic.rules if one.key in by_rule]) for topic in topics]
    form = Form(
        request,
        "Change the numbers",
        [*(one for own in by_rule.values() for fields in own for one in fields), Group("Timing", closing)],
        shown | {"since": session.today if in_use else None},
        submit="Show what would move",
        lead="Type them as you would say them, such as 1/2 inch, 48 hours or 2 weeks. Nothing is saved until you "
        "have seen the effect. Each agreement's own duties are changed on its page.",
        back="/rules",
        hidden={"seen": home.edition, "shown": json.dumps([rules.settings.pack, shown])},
        template="operations/numbers.html",
        extra={"topics": [(topic, own) for topic, own in rows if own]},
    )
    return form.handle(save)


def _title(rule: Rule) -> str:
    return f"{rule.title} ({rule.when[0].lower()}{rule.when[1:]})" if rule.when else rule.title


def _fields(rules: Rules) -> dict[str, list[list[Field]]]:
    """For each rule, the fields of each of its numbers."""
    changed = {one.number for one in rules.settings.pack_changes if one not in rules.set_aside}
    found: dict[str, list[list[Field]]] = {}
    for key, number in numbers_of(rules.as_published).items():
        example = "" if number.value else " Or such as 7 AM to 5 PM."
        fields = [Field(key, number.label, hint=f"The pack has {in_words(number.value)}.{example}")]
        fields += [Field(key + _RESET, "Go back to the pack's", "check")] if key in changed else []
        found.setdefault(number.rule, []).append(fields)
    return found


def _left_behind(numbers: Mapping[str, Number], values: Mapping[str, Setting]) -> list[Number]:
    """The same number in a rule's other variants, which may have been meant as well."""

    def gist(number: Number) -> tuple[object, ...]:
        return number.place, number.item and number.item["id"], number.name, number.value

    changed = {gist(numbers[key]) for key in values}
    return [number for key, number in numbers.items() if key not in values and gist(number) in changed]


def _as_opened(posted: str, rules: Rules) -> Mapping[str, object]:
    try:
        pack, shown = json.loads(posted)
    except (ValueError, TypeError, RecursionError):
        raise BadInput("This form is incomplete. Open it afresh.") from None
    if pack != rules.settings.pack or not isinstance(shown, dict):
        raise BadInput("The town's pack was changed while this page was open. Open the page afresh.")
    return shown


def _changed(rules: Rules, entered: Entered, opened: Mapping[str, object]) -> dict[str, Setting]:
    """Only what this person changed, so that an old tab leaves another's changes alone."""
    packs = numbers_of(rules.as_published)
    values = {}
    problems = list[Problem]()
    for key, number in numbers_of(rules.pack).items():
        is_typed = key in opened and entered[key] != opened[key]
        is_reset = entered.get(key + _RESET)
        if not is_typed and not is_reset:
            continue
        try:
            value = read_number(entered[key] if is_typed else "", number, packs[key])
            if is_reset and value != packs[key].value:
                raise BadInput("cannot both have a new value and go back to the pack's", key)
            if value != number.value:
                _check_unmoved(number, opened.get(key))
            if is_reset or value != number.value:
                values[key] = value
        except BadInput as error:
            problems += error.problems
    if problems:
        raise BadInput.of(problems)
    return values


def _check_unmoved(number: Number, opened: object) -> None:
    if opened != in_words(number.value):
        cause = f"someone changed it to {in_words(number.value)} while this page was open"
        raise BadInput(f"{cause}. To change it again, open the page afresh", number.key)


def _since(text: str, today: date) -> date | None:
    with inside("since"):
        when = parse_written(text) if text else None
    day = when.date() if isinstance(when, datetime) else when
    if day and day > today:
        raise BadInput("cannot be in the future. Make the change on that day, or afterwards with its date", "since")
    return day
