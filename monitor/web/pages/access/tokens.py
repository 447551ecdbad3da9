"""API tokens. Each is shown once, as it is made."""

from fastapi import Response

from monitor.actions.access import tokens as token_actions
from monitor.model.errors import inside
from monitor.model.fields import ROLES, as_text
from monitor.store.access import keys
from monitor.web.forms import Entered, Field, Form
from monitor.web.guard import ADMIN, CurrentRequest, Pages
from monitor.web.pages.access.users import ROLE_WORDS

router = Pages()


@router.form("/settings/tokens", ADMIN)
def tokens(request: CurrentRequest) -> Response:
    def save(entered: Entered) -> Response:
        with inside("name"):
            name = as_text(entered["name"])
        request.refuse_reload("token")
        token = token_actions.issue_token(request.town, ROLES[ROLES.index(entered["role"])], name, request.by)
        text = "The program sends this as “Authorization: Bearer” and then the token."
        return request.render("message.html", "New token", text=text, secret=token, onward=("/settings/tokens", "Done"))

    with request.town.view() as session:
        extra = {"tokens": keys.tokens(session.db)}
    fields = [
        Field(
            "name", "Name", hint="The program that will use it. It is shown with all that it records.", required=True
        ),
        Field("role", "Role", "radios", required=True, choices=ROLE_WORDS),
    ]
    return Form(
        request, "API tokens", fields, submit="Make a token", template="access/tokens.html", extra=extra
    ).handle(save)


@router.button("/settings/tokens/revoke", ADMIN)
def revoke_token(request: CurrentRequest) -> Response:
    token_actions.revoke_token(request.town, request.posted("token"), request.by)
    return request.redirect("/settings/tokens", "The token is revoked.")
