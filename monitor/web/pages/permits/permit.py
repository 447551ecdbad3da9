"""The list of permits, each one's pages and form, and what applies at a site."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from fastapi import Response

from monitor.model.errors import BadInput, Doubtful
from monitor.model.inspections.qualified import asked_by
from monitor.model.permits.permit import Permit
from monitor.model.records.places import Site
from monitor.reports.enforcement.cases import permit_status, permit_statuses
from monitor.reports.gauges.rain_chart import rain_chart
from monitor.reports.permits.permit_file import PermitFile
from monitor.reports.permits.permit_words import RULINGS, in_words
from monitor.reports.records import dossier
from monitor.standards.applying import permits_for, standards_for
from monitor.standards.required_figures import required_figures
from monitor.store.database import AnyRow
from monitor.store.records import context, files, histories, listed, records
from monitor.web.editing import APPLIES_FROM, Editor
from monitor.web.forms import Entered, Field, Group
from monitor.web.guard import ANY_ROLE, STAFF_OR_DIRECTOR, CurrentRequest, Pages
from monitor.web.listing import Cell, Listing, Paged, Row, add_action, status
from monitor.web.page_request import PageRequest, found
from monitor.web.pages.permits import overview
from monitor.web.pages.permits.figure_fields import field_of, initial_of, take_figures
from monitor.web.templating import spaced, url

router = Pages()


@router.page("/permit", ANY_ROLE)
def show_permit(request: CurrentRequest) -> Response:
    return _page(request, "permits/permit.html")


@router.page("/permit/application", ANY_ROLE)
def show_application(request: CurrentRequest) -> Response:
    return _page(request, "permits/permit_application.html")


@router.page("/permit/standards", ANY_ROLE)
def show_standards(request: CurrentRequest) -> Response:
    return _page(request, "permits/permit_standards.html")


@router.page("/site/applies", ANY_ROLE)
def show_what_applies(request: CurrentRequest) -> Response:
    with request.town.view() as session:
        site = request.version(session, Site).record
        pack = session.rules.pack
        values: dict[str, Any] = {
            "permits": permits_for(pack, dict(site.facts)),
            "standards": standards_for(pack, dict(site.facts)),
            "held": records.at_site(session.db, Permit, site.id),
            "facts": in_words(pack.facts, site.facts),
        }
    return request.render("permits/applies.html", "What applies here?", site=site, pack=pack, **values)


@router.form("/site/facts", STAFF_OR_DIRECTOR)
def edit_facts(request: CurrentRequest) -> Response:
    editor = Editor(request, Site, must_exist=True)
    site = found(editor.record)
    asked = editor.names.rules.pack.facts
    mine = [fact for fact in asked if not fact.director or request.may("director")]

    def change(entered: Entered) -> Site:
        facts = {fact_id: value for fact_id, value in site.facts if fact_id not in {fact.id for fact in mine}}
        facts |= take_figures(mine, entered)
        overrides = [fact for fact in mine if fact.director and fact.is_yes_or_no and fact.id in facts]
        blank = [fact for fact in mine if overrides and fact.director and fact.is_text and fact.id not in facts]
        if blank:
            raise BadInput("is required, to say why", blank[0].id)
        return editor.changed({"facts": facts, "amended": entered.get("amended")})

    parts: list[Field | Group] = [field_of(fact) for fact in asked if not fact.director]
    own = [field_of(fact, fixed=fact not in mine) for fact in asked if fact.director]
    if own:
        parts.append(Group("For the Director", own))
    rules = (one for kind in editor.names.rules.pack.permits.values() for one in (*kind.duties, *kind.clocks))
    moves_dates = any(rule.when for rule in rules) and any(p.site == site.id for p in editor.names.permits.values())
    parts += [APPLIES_FROM] if moves_dates else []
    form = editor.form(f"Facts about {site.name or site.id}", parts, initial_of(asked, site.facts))
    form.back = url("site/applies", site.id)
    return editor.edit(form, change, previews=moves_dates)


def _page(request: PageRequest, template: str) -> Response:
    with request.town.view() as session:
        permit = request.version(session, Permit).record
        about = dossier.of_instrument(session, permit)
        history = about.instruments[0]
        attached = files.attached(session.db, "event", (entry.id for entry in history.standing))
        file = PermitFile(session, history)
        values: dict[str, Any] = {
            "file": file,
            "overview": overview,
            "lack_of_rain": overview.lack_of_rain(file, about.context.sites[permit.site]),
            "chart": rain_chart(session, about.last_storm, history) if about.last_storm else None,
            "documents": [(e, one) for e in history.standing for one in attached[e.id] if files.is_document(one)],
            "asked": required_figures(history),
            "rulings": RULINGS,
        }
        return request.render(
            template, f"Permit {permit.id}", about=about, names=about.context, rules=session.rules, **values
        )


@router.page("/permits", ANY_ROLE)
def list_permits(request: CurrentRequest) -> Response:
    with request.town.view() as session:
        db, rules, now = session

        def draw(rows: Sequence[AnyRow]) -> Iterator[Row]:
            found = list(histories.each(db, rules, [row.id for row in rows]))
            holders = [one.responsible(session.today, one.record) for one in found]
            names = context.load(db, rules, [], (row.id for row in rows), parties=holders)
            for permit, history, holder in zip(records.parsed(Permit, rows), found, holders, strict=True):
                yield (
                    Cell(permit.id, url(Permit.noun, permit.id)),
                    Cell(names.site(permit.site), url("site", permit.site)),
                    names.party(holder),
                    spaced(permit.type),
                    status(permit_status(history, now).replace("_", " ")),
                )

        selection = replace(listed.by_name(Permit), sorts={"Id": listed.name_order(), "Site": listed.site_order(db)})
        choices = {"Status": permit_statuses(rules.pack), "Type": listed.values_of(db, Permit, "type")}
        listing = Listing(
            request,
            "Permits",
            ("Id", "Site", "Holder", "Type", "Status"),
            Paged(session, selection, draw, Permit),
            ("Status", "Type"),
            actions=add_action(request, "a permit") | ({"Inspectors": "/inspectors"} if asked_by(rules.pack) else {}),
            choices={name: sorted(set(map(spaced, values))) for name, values in choices.items()},
        )
    return listing.show()


@router.form("/permit/edit", STAFF_OR_DIRECTOR)
def edit_permit(request: CurrentRequest) -> Response:
    editor = Editor(request, Permit)
    pack = editor.names.rules.pack
    types = {
        kind: pack.permit_name(kind) + ("" if kind in pack.permits else " (no rules in this pack)")
        for kind in (*pack.permit_types, *([editor.record.type] if editor.record else []))
    }
    parts = [
        editor.id_field("The permit's number.", required=True),
        editor.site_field(),
        Field("party", "Issued to", "select", required=True, choices=editor.parties()),
        Field("type", "Type", "radios", "The rule pack supplies its duties.", True, types),
        Field(
            "planned_start", "Planned start of work", "date", "A notice that is owed in advance counts back from it."
        ),
        Field("building_permit_ends", "Its building permit ends", "date", "Some ordinances let it last as long."),
        Field("track_from", "Track from", "date", "For a permit that is well under way: nothing is owed before it."),
        *([APPLIES_FROM] if editor.record else []),
    ]
    form = editor.form("Edit permit" if editor.record else "Add a permit", parts)

    def change(entered: Entered) -> Permit:
        permit = editor.changed(entered)
        changed = set(permit.differences(editor.record) if editor.record else entered)
        start = permit.planned_start
        ends = permit.building_permit_ends
        if start and ends and ends < start and changed & {"planned_start", "building_permit_ends"}:
            raise BadInput("is before the planned start of work", "building_permit_ends")
        if not editor.record and (permit.track_from or editor.today) > editor.today and not form.is_confirmed:
            raise Doubtful("is still to come, so nothing that falls due before then would be chased", "track_from")
        return permit

    return editor.edit(form, change, previews=bool(editor.record))
