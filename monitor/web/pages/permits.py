"""A permit's pages, and what applies at a site."""

from typing import Any

from fastapi import Response

from monitor.model.errors import BadInput
from monitor.model.records import Permit, Site
from monitor.reports import dossier
from monitor.reports.permit_words import RULINGS, in_words
from monitor.reports.permits import PermitFile
from monitor.reports.rain_chart import rain_chart
from monitor.standards.applying import permits_for, standards_for
from monitor.standards.asking import asked_for
from monitor.store import files, records
from monitor.web.editing import Editor
from monitor.web.figure_fields import field_of, initial_of, take_figures
from monitor.web.forms import Entered, Field, Group
from monitor.web.guard import ANY_ROLE, KEEPERS, Here, Pages
from monitor.web.templating import url
from monitor.web.visit import Visit, found

router = Pages()


@router.page("/permit", ANY_ROLE)
def show_permit(here: Here) -> Response:
    return _page(here, "permit.html")


@router.page("/permit/application", ANY_ROLE)
def show_application(here: Here) -> Response:
    return _page(here, "permit_application.html")


@router.page("/permit/standards", ANY_ROLE)
def show_standards(here: Here) -> Response:
    return _page(here, "permit_standards.html")


@router.page("/site/applies", ANY_ROLE)
def show_what_applies(here: Here) -> Response:
    with here.town.view() as session:
        site, pack = here.version(session, Site).record, session.rules.pack
        values: dict[str, Any] = {
            "permits": permits_for(pack, dict(site.facts)),
            "standards": standards_for(pack, dict(site.facts)),
            "held": records.at_site(session.db, Permit, site.id),
            "facts": in_words(pack.facts, site.facts),
        }
    return here.page("applies.html", "What applies here?", site=site, pack=pack, **values)


@router.form("/site/facts", KEEPERS)
def edit_facts(here: Here) -> Response:
    editor = Editor(here, Site, must_exist=True)
    site, asked = found(editor.record), editor.names.rules.pack.facts
    mine = [fact for fact in asked if not fact.director or here.may("director")]

    def change(entered: Entered) -> Site:
        facts = {name: value for name, value in site.facts if name not in {fact.id for fact in mine}}
        facts |= take_figures(mine, entered)
        overrides = [fact for fact in mine if fact.director and fact.is_yes_or_no and fact.id in facts]
        if blank := [fact for fact in mine if overrides and fact.director and fact.is_text and fact.id not in facts]:
            raise BadInput("is required, to say why", blank[0].id)
        return editor.changed({"facts": facts})

    parts: list[Field | Group] = [field_of(fact) for fact in asked if not fact.director]
    if own := [field_of(fact, fixed=fact not in mine) for fact in asked if fact.director]:
        parts.append(Group("For the Director", own))
    form = editor.form(f"Facts about {site.name or site.id}", parts, initial_of(asked, site.facts))
    form.back = url("site/applies", site.id)
    return editor.edit(form, change)


def _page(here: Visit, template: str) -> Response:
    with here.town.view() as session:
        about = dossier.of_instrument(session, permit := here.version(session, Permit).record)
        history = about.instruments[0]
        attached = files.attached(session.db, "event", (entry.id for entry in history.standing))
        values: dict[str, Any] = {
            "file": PermitFile(session, history),
            "chart": rain_chart(session, about.last_storm, history) if about.last_storm else None,
            "documents": [(e, one) for e in history.standing for one in attached[e.id] if files.is_document(one)],
            "asked": asked_for(history),
            "rulings": RULINGS,
        }
        return here.page(
            template, f"Permit {permit.id}", about=about, names=about.context, rules=session.rules, **values
        )
