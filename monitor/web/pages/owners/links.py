"""Mails, hands over and revokes a party's links."""

from fastapi import Response

from monitor.actions.mail.links import base_url
from monitor.actions.owners import links
from monitor.model.records.parties import Party
from monitor.web.guard import STAFF_OR_DIRECTOR, CurrentRequest, Pages
from monitor.web.templating import counted, url

router = Pages()


@router.button("/party/links", STAFF_OR_DIRECTOR)
def party_links(request: CurrentRequest) -> Response:
    with request.town.view() as session:
        party = request.version(session, Party).record
        start = base_url(session) or ""
    back = url("party", party.id)
    if request.posted("do") == "mail":
        return request.redirect(
            back, f"A link is on its way to {', '.join(links.mail_links(request.town, party.id, request.by))}."
        )
    if request.posted("do") == "revoke":
        count = links.revoke_links(request.town, party.id, request.by)
        return request.redirect(back, f"{counted(count, 'link')} revoked. Their next mail will carry a new one.")
    request.refuse_reload("link")
    link = start + links.hand_over_link(request.town, party.id, request.by)
    text = f"Whoever has this can open the page of {party.name or party.id}, for {session.rules.settings.link_lasts}."
    return request.render("message.html", "New link", text=text, secret=link, onward=(back, "Done"))
