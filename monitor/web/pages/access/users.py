"""Users, and one's own account."""

from fastapi import Response

from monitor.actions.access import accounts, users
from monitor.model.fields import ROLES
from monitor.store.access import credentials
from monitor.web.forms import Entered, Field, Form, Preview, effect_preview
from monitor.web.guard import ADMIN, ANY_ROLE, CurrentRequest, Pages
from monitor.web.listing import Cell, Listing, number, status
from monitor.web.page_request import SESSION_COOKIE, found
from monitor.web.pages.access.sign_in import NEW_PASSWORD, device, enter
from monitor.web.templating import url

router = Pages()
ROLE_WORDS = {
    "staff": "Staff: keeps the records, inspects and reviews",
    "director": "Director: all that staff do, and approves releases",
    "finance": "Finance: guarantees, costs and releases",
    "admin": "Admin: everything, with users and settings",
}


@router.page("/settings/users", ADMIN)
def list_users(request: CurrentRequest) -> Response:
    with request.town.view() as session:
        able = credentials.with_passwords(session.db)
        sessions = [row.email for row in credentials.live(session, "session")]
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
    columns = ("Name", "Email", "Roles", "Status", "Sessions")
    actions = {"Add a user": "/settings/user"}
    return Listing(request, "Users", columns, rows, ["Status"], actions=actions).show()


@router.form("/settings/user", ADMIN)
def edit_user(request: CurrentRequest) -> Response:
    with request.town.view() as session:
        person = found(accounts.people(session).get(request.query("id"))) if request.query("id") else None
        former = users.former_addresses(session, person.email) if person else []

    def save(entered: Entered) -> Response:
        email = person.email if person else entered["email"]
        roles = set(entered["roles"]) & set(ROLES)
        saved = users.save_user(request.town, email, entered["name"], roles, request.posted("seen"), request.by)
        invited = saved.roles and not (person and person.roles)
        return request.redirect(
            "/settings/users", f"An invitation is on its way to {saved.email}." if invited else "Saved."
        )

    formerly = f"Earlier entries are under {', '.join(former)}." if former else ""
    fields = [
        Field("name", "Name", required=True),
        Field("email", "Email address", "email", formerly, required=True, fixed=bool(person)),
        Field("roles", "Roles", "checks", "With none, they cannot sign in and get no mail.", choices=ROLE_WORDS),
    ]
    initial = person._asdict() | {"roles": list(person.roles)} if person else {"roles": ["staff"]}
    form = Form(request, person.name if person else "Add a user", fields, initial, back="/settings/users")
    form.hidden = {"seen": users.edition_of(person)}
    form.template = "access/user.html"
    form.extra = {"user": person}
    return form.handle(save)


@router.form("/settings/user/email", ADMIN)
def correct_email(request: CurrentRequest) -> Response:
    with request.town.view() as session:
        person = found(accounts.people(session).get(request.query("id")))
        has_password = bool(credentials.password_of(session.db, person.email))

    def save(entered: Entered) -> Response | Preview:
        effect = users.correct_email(request.town, person.email, entered["email"], request.by, not form.is_previewed)
        if form.is_previewed:
            return request.redirect("/settings/users", "The address is corrected.")
        roles = ", ".join(role for role in ROLES if role in person.roles) or "none"
        notes = [
            f"Mail would go to {entered['email']}, and no more to {person.email}. Links sent there would stop working.",
            f"Their roles ({roles}) would stay, and so would all that they have recorded.",
            "They would sign in with the new address and their present password."
            if has_password
            else "They have not chosen a password yet.",
        ]
        return effect_preview(effect, notes)

    field = Field("email", "The right address", "email", required=True)
    lead = "For the same person. Someone who takes over their job needs a user of their own."
    title = f"Correct the address of {person.name}"
    back = url("settings/user", person.email)
    form = Form(request, title, [field], {"email": person.email}, "Preview the effect", lead, back)
    return form.handle(save)


@router.button("/settings/user/link", ADMIN)
def show_password_link(request: CurrentRequest) -> Response:
    request.refuse_reload("link")
    link = accounts.password_link(request.town, request.query("id"), request.by)
    text = f"Give this to {request.query('id')}. It works once, for seven days."
    return request.render("message.html", "Password link", text=text, secret=link, onward=("/settings/users", "Done"))


@router.button("/settings/user/sign-out", ADMIN)
def sign_user_out(request: CurrentRequest) -> Response:
    accounts.end_sessions(request.town, request.query("id"), request.by)
    return request.redirect("/settings/users", "Their sessions are ended.")


@router.form("/account", ANY_ROLE)
def account(request: CurrentRequest) -> Response:
    def save(entered: Entered) -> Response:
        secret = accounts.change_password(
            request.town, request.by, entered["current"], entered["password"], device(request)
        )
        return enter(request, secret, "/account", "Your password is changed, and your other devices are signed out.")

    with request.town.view() as session:
        sessions = credentials.live(session, "session", email=request.by)
        this = credentials.find(session, "session", request.http.cookies[SESSION_COOKIE])
    fields = [Field("current", "Current password", "password", required=True), NEW_PASSWORD]
    extra = {"sessions": sessions, "this": this}
    return Form(
        request, "Your account", fields, submit="Change password", template="access/account.html", extra=extra
    ).handle(save)


@router.button("/account/sign-out", ANY_ROLE)
def end_session(request: CurrentRequest) -> Response:
    accounts.end_sessions(request.town, request.by, request.by, only=request.posted("session"))
    return request.redirect("/account", "That device is signed out.")


@router.page("/session", ANY_ROLE)
def session_details(request: CurrentRequest) -> dict[str, str]:
    """For an inspection that was filled in under an earlier session."""
    return {"user": request.by, "csrf": request.csrf}
