"""The forms that merge two parties, sites or facilities, and that undo a merge."""

from fastapi import Response

from monitor.actions.records.merging.merge import merge_records
from monitor.actions.records.merging.unmerge import undo_merge
from monitor.model.records.likeness import Likeness
from monitor.model.records.merges import MERGEABLE
from monitor.model.records.parties import Party
from monitor.model.records.places import Facility, Site
from monitor.store.records import context, merges
from monitor.web.forms import Entered, Field, Form, Preview, effect_preview
from monitor.web.guard import STAFF_OR_DIRECTOR, CurrentRequest, Pages
from monitor.web.listing import Cell, Listing, dated
from monitor.web.page_request import PageRequest, found
from monitor.web.templating import spaced, url

router = Pages()


@router.form("/facility/merge", STAFF_OR_DIRECTOR)
def merge_facility(request: CurrentRequest) -> Response:
    return _merge_form(request, Facility.noun)


@router.form("/site/merge", STAFF_OR_DIRECTOR)
def merge_site(request: CurrentRequest) -> Response:
    return _merge_form(request, Site.noun)


@router.form("/party/merge", STAFF_OR_DIRECTOR)
def merge_party(request: CurrentRequest) -> Response:
    return _merge_form(request, Party.noun)


@router.page("/merges", STAFF_OR_DIRECTOR)
def list_merges(request: CurrentRequest) -> Response:
    with request.town.view() as (db, rules, _):
        rows = [
            (
                Cell(f"{merge.old} into {merge.kept}", url("merge", str(merge.number))),
                spaced(merge.kind),
                dated(merge.made_at, rules.calendar),
                merge.made_by,
                merge.reason,
                dated(merge.undone_at, rules.calendar),
            )
            for merge in reversed(merges.every(db))
        ]
    lead = "To merge two, open the page of the one that should go. To undo a merge, open it here."
    return Listing(request, "Merges", ("Merged", "Kind", "When", "By", "Reason", "Undone"), rows, lead=lead).show()


@router.form("/merge", STAFF_OR_DIRECTOR)
def show_merge(request: CurrentRequest) -> Response:
    with request.town.view() as (db, rules, _):
        merge = found(next((one for one in merges.every(db) if str(one.number) == request.query("id")), None))

    def save(_: Entered) -> Response | Preview:
        result = undo_merge(request.town, merge.number, request.by, dry_run=not form.is_previewed)
        if form.is_previewed:
            return request.redirect(url(merge.kind, merge.old), "The merge is undone.")
        return effect_preview(result, result.notes)

    title = f"Merge of {merge.kind} {merge.old} into {merge.kept}"
    lead = f"Made by {merge.made_by} on {rules.calendar.words(merge.made_at)}. Reason: {merge.reason}"
    if merge.undone_at:
        text = f"It was undone by {merge.undone_by} on {rules.calendar.words(merge.undone_at)}. {lead}"
        return request.render("message.html", title, text=text, onward=("/merges", "All merges"))
    form = Form(request, title, [], {}, "Preview undoing it", lead, url(merge.kind, merge.kept))
    return form.handle(save)


def _merge_form(request: PageRequest, noun: str) -> Response:
    with request.town.view() as session:
        old = request.version(session, MERGEABLE[noun]).record
        names = context.whole(session.db, session.rules)
    known, called = {
        Facility.noun: (names.facilities, names.place_of),
        Site.noun: (names.sites, names.site),
        Party.noun: (names.parties, names.party),
    }[noun]
    likely = {twin.id: shared for twin, shared in Likeness(known.values()).twins(old)}
    labels = {
        one: f"{called(one)} ({one}){f': {likely[one]}' if one in likely else ''}" for one in known if one != old.id
    }
    choices = dict(sorted(labels.items(), key=lambda choice: (choice[0] not in likely, choice[1].casefold())))

    def save(entered: Entered) -> Response | Preview:
        kept = entered["kept"]
        with_site = entered.get("with_site", False)
        dry_run = not form.is_previewed
        result = merge_records(request.town, noun, old.id, kept, entered["reason"], request.by, with_site, dry_run)
        if dry_run:
            return effect_preview(result, result.notes)
        return request.redirect(url(noun, kept), "Merged. To undo it, open the merge in the timeline below.")

    parts = [
        Field("kept", f"The {noun} to keep", "select", "Any that look like this one come first.", True, choices),
        Field("reason", "Reason", hint="Only staff can read this.", required=True),
    ]
    if noun == Facility.noun:
        hint = "If they are at two sites that are really one, as when an import gave each a site of its own."
        parts.append(Field("with_site", "Merge their sites too", "check", hint))
    lead = f"Its history goes to the one that you keep, and the id {old.id} then leads there. This can be undone."
    initial = {"kept": next(iter(likely), None), "reason": "Entered twice"}
    form = Form(request, f"Merge {called(old.id)} into another", parts, initial, "Preview the effect", lead)
    form.back = url(noun, old.id)
    return form.handle(save)
