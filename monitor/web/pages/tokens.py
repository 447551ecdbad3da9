"""API tokens. Each is shown once, as it is made."""

from fastapi import Response

from monitor.actions import access
from monitor.model.errors import inside
from monitor.model.fields import ROLES, as_text
from monitor.store import keys
from monitor.web.forms import Entered, Field, Form
from monitor.web.guard import ADMIN, Here, Pages
from monitor.web.pages.users import ROLE_WORDS

router = Pages()


@router.form("/settings/tokens", ADMIN)
def tokens(here: Here) -> Response:
    def save(entered: Entered) -> Response:
        with inside("name"):
            name = as_text(entered["name"])
        token = access.issue_token(here.town, ROLES[ROLES.index(entered["role"])], name, here.by)
        text = "The program sends this as “Authorization: Bearer” and then the token."
        return here.page("message.html", "New token", text=text, secret=token, onward=("/settings/tokens", "Done"))

    with here.town.view() as session:
        extra = {"tokens": keys.tokens(session.db)}
    fields = [
        Field(
            "name", "Name", hint="The program that will use it. It is shown with all that it records.", required=True
        ),
        Field("role", "Role", "radios", required=True, choices=ROLE_WORDS),
    ]
    return Form(here, "API tokens", fields, submit="Make a token", template="tokens.html", extra=extra).handle(save)


@router.button("/settings/tokens/revoke", ADMIN)
def revoke_token(here: Here) -> Response:
    access.revoke_token(here.town, here.posted("token"), here.by)
    return here.go("/settings/tokens", "The token is revoked.")
