"""Going to the provider and coming back, and one's own work account."""

from secrets import token_urlsafe

from fastapi import Response

from monitor.actions.access import single_sign_on, work_accounts
from monitor.actions.access.single_sign_on import Proof
from monitor.ingest.openid import ProviderFault
from monitor.model.errors import BadInput, TooOften
from monitor.web.guard import ANY_ROLE, OPEN, CurrentRequest, Pages
from monitor.web.page_request import SESSION_COOKIE, PageRequest, found
from monitor.web.pages.access.sign_in import device, enter, wanted_page

router = Pages()
_BROWSER_COOKIE = "monitor_browser"


@router.button("/sign-in/provider", OPEN)
def sign_in(request: CurrentRequest) -> Response:
    link = request.posted("link")
    return _leave(request, wanted_page(request), Proof("password", link) if link else None)


@router.button("/account/tie", ANY_ROLE)
def tie(request: CurrentRequest) -> Response:
    return _leave(request, wanted_page(request), Proof("session", request.http.cookies[SESSION_COOKIE]))


@router.button("/account/untie", ANY_ROLE)
def untie(request: CurrentRequest) -> Response:
    work_accounts.untie(request.town, request.posted("account"), request.person.id, request.by)
    return request.redirect("/sign-in", "Your work account is untied. Sign in with your password.")


@router.page(single_sign_on.RETURN_PATH, OPEN, writes=True)
def come_back(request: CurrentRequest) -> Response:
    """A GET that changes things, since browsers hold our cookies back from another site's POST."""
    found(request.town.rules.settings.provider)
    browser = request.http.cookies.get(_BROWSER_COOKIE, "")
    answer = request.http.query_params  # Entra's codes are longer than `request.query` allows.
    try:
        arrival = single_sign_on.come_back(request.town, answer, browser, request.client, device(request))
    except BadInput as error:
        return _failed(request, error)
    if not arrival.session_secret:
        text = (
            f"You are {arrival.label}, and that account is not tied to a user here. An admin will see your request: "
            "sign in again once it is accepted. If you have an invitation, open its link. If you have a password, "
            "sign in with it and tie the account under your name."
        )
        return request.render("message.html", "Waiting for an admin", 403, text=text, onward=("/sign-in", "Sign in"))
    saying = f"You can now sign in as {arrival.label}." if arrival.is_newly_tied else ""
    return enter(request, arrival.session_secret, arrival.wanted, saying)


def _leave(request: PageRequest, wanted: str, proof: Proof | None) -> Response:
    """By a page that moves on. `form-action` would stop a redirect, and each one that the provider makes after it."""
    provider = found(request.town.rules.settings.provider)
    if request.backend.is_demo:
        raise BadInput("The demo contacts no provider.")
    browser = request.http.cookies.get(_BROWSER_COOKIE) or token_urlsafe(32)  # Kept, for a sign-in in another tab.
    try:
        address = single_sign_on.leave(request.town, browser, request.client, wanted, proof)
    except BadInput as error:
        return _failed(request, error)
    text = "If nothing happens, go on by yourself."
    response = request.render("message.html", f"Going to {provider.name}", text=text, onward=(address, "Go on"))
    response.headers["Refresh"] = f"0; url={address}"
    request.set_cookie(response, _BROWSER_COOKIE, browser)
    return response


def _failed(request: PageRequest, error: BadInput) -> Response:
    status = 502 if isinstance(error, ProviderFault) else 429 if isinstance(error, TooOften) else 403
    return request.render("message.html", "That sign-in did not work", status, text=str(error), onward=("/", "Go back"))
