"""Users, and one's own account."""

from fastapi import Response

from monitor.actions import accounts, users
from monitor.model.fields import ROLES
from monitor.store import passes
from monitor.web.forms import Entered, Field, Form
from monitor.web.guard import ADMIN, ANY_ROLE, Here, Pages
from monitor.web.listing import Cell, Listing, number, status
from monitor.web.pages.sign_in import NEW_PASSWORD, device, enter
from monitor.web.templating import url
from monitor.web.visit import SESSION_COOKIE, found

router = Pages()
ROLE_WORDS = {
    "staff": "Staff: keeps the records, inspects and reviews",
    "director": "Director: all that staff do, and approves releases",
    "finance": "Finance: guarantees, costs and releases",
    "admin": "Admin: everything, with users and settings",
}


@router.page("/settings/users", ADMIN)
def list_users(here: Here) -> Response:
    with here.town.view() as session:
        able, sessions = passes.with_passwords(session.db), [row.email for row in passes.live(session, "session")]
        rows = [
            (
                Cell(person.name, url("settings/user", email)),
                email,
                ", ".join(role for role in ROLES if role in person.roles),
                status("no access" if not person.roles else "active" if email in able else "no password yet"),
                number(sessions.count(email)),
            )
            for email, person in accounts.people(session).items()
        ]
    columns, actions = ("Name", "Email", "Roles", "Status", "Sessions"), {"Add a user": "/settings/user"}
    return Listing(here, "Users", columns, rows, ["Status"], actions=actions).show()


@router.form("/settings/user", ADMIN)
def edit_user(here: Here) -> Response:
    with here.town.view() as session:
        person = found(accounts.people(session).get(here.query("id"))) if here.query("id") else None

    def save(entered: Entered) -> Response:
        email, roles = person.email if person else entered["email"], set(entered["roles"]) & set(ROLES)
        saved = users.save_user(here.town, email, entered["name"], roles, here.posted("seen"), here.by)
        invited = saved.roles and not (person and person.roles)
        return here.go("/settings/users", f"An invitation is on its way to {saved.email}." if invited else "Saved.")

    fields = [
        Field("name", "Name", required=True),
        Field("email", "Email address", "email", required=True, fixed=bool(person)),
        Field("roles", "Roles", "checks", "With none, they cannot sign in and get no mail.", choices=ROLE_WORDS),
    ]
    initial = person._asdict() | {"roles": list(person.roles)} if person else {"roles": ["staff"]}
    form = Form(here, person.name if person else "Add a user", fields, initial, back="/settings/users")
    form.hidden, form.template, form.extra = {"seen": users.edition_of(person)}, "user.html", {"user": person}
    return form.handle(save)


@router.button("/settings/user/link", ADMIN)
def show_password_link(here: Here) -> Response:
    link = accounts.password_link(here.town, here.query("id"), here.by)
    text = f"Give this to {here.query('id')}. It works once, for seven days."
    return here.page("message.html", "Password link", text=text, secret=link, onward=("/settings/users", "Done"))


@router.button("/settings/user/sign-out", ADMIN)
def sign_user_out(here: Here) -> Response:
    accounts.end_sessions(here.town, here.query("id"), here.by)
    return here.go("/settings/users", "Their sessions are ended.")


@router.form("/account", ANY_ROLE)
def account(here: Here) -> Response:
    def save(entered: Entered) -> Response:
        secret = accounts.change_password(here.town, here.by, entered["current"], entered["password"], device(here))
        return enter(here, secret, "/account", "Your password is changed, and your other devices are signed out.")

    with here.town.view() as session:
        sessions = passes.live(session, "session", email=here.by)
        this = passes.find(session, "session", here.request.cookies[SESSION_COOKIE])
    fields = [Field("current", "Current password", "password", required=True), NEW_PASSWORD]
    extra = {"sessions": sessions, "this": this}
    return Form(here, "Your account", fields, submit="Change password", template="account.html", extra=extra).handle(
        save
    )


@router.button("/account/sign-out", ANY_ROLE)
def end_session(here: Here) -> Response:
    accounts.end_sessions(here.town, here.by, here.by, only=here.posted("session"))
    return here.go("/account", "That device is signed out.")


@router.page("/session", ANY_ROLE)
def session_details(here: Here) -> dict[str, str]:
    """For an inspection that was filled in under an earlier session."""
    return {"user": here.by, "csrf": here.csrf}
