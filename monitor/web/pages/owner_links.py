"""Mails, hands over and revokes a party's links."""

from fastapi import Response

from monitor.actions import owners
from monitor.actions.links import base_url
from monitor.model.records import Party
from monitor.web.guard import KEEPERS, Here, Pages
from monitor.web.templating import counted, url

router = Pages()


@router.button("/party/links", KEEPERS)
def party_links(here: Here) -> Response:
    with here.town.view() as session:
        party, start = here.version(session, Party).record, base_url(session) or ""
    back = url("party", party.id)
    if here.posted("do") == "mail":
        return here.go(back, f"A link is on its way to {', '.join(owners.mail_links(here.town, party.id, here.by))}.")
    if here.posted("do") == "revoke":
        count = owners.revoke_links(here.town, party.id, here.by)
        return here.go(back, f"{counted(count, 'link')} revoked. Their next mail will carry a new one.")
    link = start + owners.hand_over_link(here.town, party.id, here.by)
    text = f"Whoever has this can open the page of {party.name or party.id}, for {session.rules.settings.link_lasts}."
    return here.page("message.html", "New link", text=text, secret=link, onward=(back, "Done"))
