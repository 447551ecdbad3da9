"""The town's rules in plain words, and choosing its pack and time zone."""

from collections.abc import Mapping, Sequence

from fastapi import Response

from monitor.actions.operations.rules import changing
from monitor.actions.operations.rules.choosing import base_of, choice, choice_words, packs_on_offer
from monitor.actions.operations.rules.first_run import is_in_use, must_choose
from monitor.model.errors import BadInput, inside
from monitor.model.operations.zones import ZONES, zone_named, zone_words
from monitor.model.pack import Pack
from monitor.model.times import parse_zone
from monitor.reports.operations.town_rules import changed_numbers, town_rules
from monitor.reports.permits.pack_change import lost_types
from monitor.store.records import context
from monitor.web.editing import UNCHANGED
from monitor.web.forms import Entered, Field, Form, Group, Preview
from monitor.web.guard import ADMIN, ANY_ROLE, CurrentRequest, Pages
from monitor.web.jobs.running import may_take_long
from monitor.web.pages.operations.setting_fields import settings_form, unless_fixed

router = Pages()
TELL_OF_PAST = Field(
    "tell_of_past",
    "Mail holders and owners about anything that this makes overdue",
    "check",
    "Otherwise only staff hear of it, since nobody could have known of those deadlines.",
)
_ANOTHER = "another"


@router.page("/rules", ANY_ROLE)
def show_rules(request: CurrentRequest) -> Response:
    with request.town.view() as session:
        is_unchosen = must_choose(session)
    found = town_rules(session.rules, base_of(session.rules, request.town.settings_file.pack_folder))
    return request.render("operations/rules.html", "Rules", found=found, is_unchosen=is_unchosen)


@router.form("/settings/rules", ADMIN)
@may_take_long("Changing the rules")
def choose_rules(request: CurrentRequest) -> Response:
    home = request.town.settings_file
    with request.town.view() as session:
        rules = session.rules
        is_first = must_choose(session)
        in_use = is_in_use(session)
    zone = rules.settings.timezone or ("" if is_first else rules.pack.timezone)
    packs = {name: _pack_words(pack) for name, pack in packs_on_offer(rules).items()}
    zones = {key: zone_words(key) for key in (*ZONES, zone) if key} | {_ANOTHER: "Another zone"}
    fields = [
        Field("pack", "Rule pack", "radios", "The permit or ordinance that the town's sites are under.", True, packs),
        Field("timezone", "Time zone", "select", "A day's deadline ends at midnight there.", True, zones),
    ]
    other = Field("other_zone", "Name of the zone", hint="Such as America/Halifax.")
    parts: list[Field | Group] = [*unless_fixed(request, fields)]
    parts += [] if "timezone" in home.fixed else [Group("If the zone is not in the list", [other], folded=True)]
    parts += [TELL_OF_PAST] if in_use else []

    def save(entered: Entered) -> Response | Preview:
        changes = choice(rules, entered.get("pack"), _zone(entered))
        after = home.rules_with(changes)
        said = choice_words(rules, after)
        if not said:
            return request.redirect("/rules", UNCHANGED)
        if is_seen(form):
            changing.change_rules(request.town, changes, home.edition, request.by, said, _tells(entered))
            return request.redirect("/" if is_first else "/rules", f"Saved. {'. '.join(said[:2])}.")
        notes = [line for line in said if not line.startswith("Dropped")]
        if rules.settings.pack_changes and not after.settings.pack_changes:
            notes += [f"The town's own number would be dropped. {words}" for _, words in changed_numbers(rules)]
        elif rules.settings.pack_changes:
            notes.append("The numbers that the town has changed stay as they are.")
        with request.town.view() as session:
            notes += lost_types(session, after.pack)
        found = town_rules(after, base_of(after, home.pack_folder))
        return preview_of(form, changes, notes, entered, in_use, {"found": found})

    pack = next(name for name in packs if name.lower() == rules.settings.pack.lower())
    title = "Choose the town's rules" if is_first else "Pack and time zone"
    form = settings_form(request, title, parts, {"pack": None if is_first else pack, "timezone": zone})
    form.template = "operations/rules_form.html"
    form.submit = "Show the rules"
    form.lead = "You will see the rules in plain words before anything is saved, and can change their numbers later."
    return form.handle(save)


def is_seen(form: Form) -> bool:
    """Whether these very entries were previewed, under the settings as they still are."""
    return form.is_previewed and form.request.posted("seen") == form.request.town.settings_file.edition


def preview_of(
    form: Form,
    changes: Mapping[str, object],
    notes: Sequence[str],
    entered: Entered,
    reworks_past: bool,
    more: Mapping[str, object] | None = None,
) -> Preview:
    town = form.request.town
    seen = town.settings_file.edition
    effect = changing.preview(town, changes, _tells(entered))
    with town.view() as session:
        names = context.whole(session.db, session.rules)
    values = {"effect": effect, "notes": notes, "names": names, "reworks_past": reworks_past}
    values |= {"is_stale": form.request.posted("seen") != seen, "tells": _tells(entered)}
    return Preview({**values, **(more or {})}, {"seen": seen})


def _tells(entered: Entered) -> bool:
    return bool(entered.get(TELL_OF_PAST.name))


def _zone(entered: Entered) -> str | None:
    chosen: str | None = entered.get("timezone")
    typed: str = entered.get("other_zone", "")
    if bool(typed) != (chosen == _ANOTHER):
        raise BadInput("goes with “Another zone” in the list. Give both, or neither", "other_zone")
    with inside("other_zone"):
        return parse_zone(zone_named(typed)).key if typed else chosen


def _pack_words(pack: Pack) -> str:
    return " ".join(
        f"{one.rstrip('.')}." for one in (pack.name, pack.edition and pack.edition.words, pack.about) if one
    )
