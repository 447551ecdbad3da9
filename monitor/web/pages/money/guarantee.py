"""A guarantee's page, and its form."""

from typing import Any

from fastapi import Response

from monitor.model.money.guarantee import Guarantee
from monitor.reports.money.dossier import guarantee_dossier
from monitor.web.editing import Editor, word_choices
from monitor.web.forms import Field
from monitor.web.guard import ANY_ROLE, CurrentRequest, Pages

router = Pages()


@router.page("/guarantee", ANY_ROLE)
def show_guarantee(request: CurrentRequest) -> Response:
    with request.town.view() as session:
        guarantee = request.version(session, Guarantee).record
        about = guarantee_dossier(session, guarantee)
    ledger = about.ledgers[0]
    values: dict[str, Any] = {
        "ledger": ledger,
        "expiry": ledger.expiry(guarantee.id, session.today),
        "rules": session.rules,
    }
    return request.render(
        "money/guarantee.html",
        f"Guarantee {guarantee.id}",
        guarantee=guarantee,
        about=about,
        names=about.context,
        **values,
    )


@router.form("/guarantee/edit", ANY_ROLE)
def edit_guarantee(request: CurrentRequest) -> Response:
    editor = Editor(request, Guarantee)
    names = editor.names
    stored = filter(None, [editor.stored.get("instrument")])
    instruments = {
        instrument_id: f"{instrument_id}: {names.site_of(instrument_id)}"
        for instrument_id in (*names.agreements, *names.permits)
    }
    parts = [
        editor.id_field("Your own reference.", required=True),
        Field("under", "Agreement or permit", "select", required=True, choices=instruments),
        Field("instrument", "Kind", "select", choices=word_choices("letter_of_credit", "surety_bond", "cash", *stored)),
        Field("construction", "Construction portion", "number", "In dollars."),
        Field("maintenance", "Maintenance portion", "number", "In dollars."),
        Field("issuer", "Issuer"),
        Field("number", "Issuer's number"),
        Field("posted_by", "Posted by", "select", choices=editor.parties()),
        Field("posted_on", "Posted on", "date", "A letter of credit with no expiry date runs from this day."),
        Field("expires", "Expires", "date", "As it was issued. A renewal is recorded on the guarantee's page."),
        Field("evergreen", "It renews each year unless the issuer gives notice", "check"),
        Field("perpetual", "It says that it never expires", "check"),
    ]
    return editor.edit(editor.form("Edit guarantee" if editor.record else "Add a guarantee", parts))
