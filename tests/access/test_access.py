"""Who may reach each route. A new route fails here until it is listed."""

import re

import pytest
from fastapi.routing import iter_route_contexts

from tests.office import ADMIN, DIRECTOR, FINANCE, STAFF

USERS = {"staff": STAFF, "director": DIRECTOR, "finance": FINANCE, "admin": ADMIN}
WHO_MAY = {
    "nobody staff director finance admin": """
        /sign-in /sign-in/demo /forgot /setup/{secret} /password/{secret} /owner /calendar/{secret}.ics
        /public /public/facility /healthz /openapi.json /inspect-worker.js""",
    "staff director finance admin": """
        / /search /obligations /obligation /inspections /event /submissions /submission /map /sites /site /facilities
        /facility /parties /party /agreements /agreement /permits /permit /guarantees /guarantee /guarantee/edit
        /gauges /gauge /gauge/readings /mail /message /file /record /account /account/sign-out /session /sign-out
        /finance /finance/statement /finance/tax-roll /enforcement /case /letters /letters/print /letters/batch
        /letters/make /letters/let-stand
        /gaps /reports /reports/annual /reports/rows /reports/filed /reports/log /reports/packet
        /permit/application /permit/standards /site/applies""",
    "staff director admin": """
        /party/edit /party/contact /party/links /site/edit /facility/edit /gauge/edit /gauge/corrections /permit/edit
        /agreement/edit /agreement/supersede /agreement/duty /agreement/documents /inspect /inspect/photo /mail/retry
        /mail/resume
        /settings/holidays /gauge/judge /gauge/strike /gauge/type /gauge/upload /gauge/upload/progress
        /gauge/retire /gauge/reinstate
        /reports/file /import /import/columns /import/next /import/blank /agreement/exhibit /agreement/drafts
        /imports /import/undo /merges /merge /facility/merge /site/merge /party/merge
        /templates /template /facility/retire /site/facts""",
    "director admin": "/audit /settings/fees",
    "admin": """
        /settings /settings/mail /settings/mail/test /settings/users /settings/user /settings/user/link
        /settings/user/sign-out /settings/tokens /settings/tokens/revoke /gauge/key /settings/user/email
        /settings/broker /settings/channels /settings/channel /export""",
    # A session opens none of these: they need an owner's link, a token or a key.
    "": """
        /owner/{secret} /owner/{secret}/handover /owner/{secret}/report /owner/{secret}/more-time /owner/{secret}/file
        /owner/{secret}/contacts /owner/{secret}/calendar /owner/{secret}/notice /owner/{secret}/log
        /owner/{secret}/no-runoff
        /api/v1/events /api/v1/status /api/v1/sources/{id}/readings /api/v1/sources/{id}/webhook
        /stations/{id}/{key:path} /weatherstation/updateweatherstation.php
        /api/v1/register /api/v1/statement /api/v1/letters /metrics""",
}
ALLOWED = {path: set(roles.split()) for roles, paths in WHO_MAY.items() for path in paths.split()}


def routes_of(app):
    found = [(route.path, method) for route in iter_route_contexts(app.routes) for method in route.methods or ()]
    return sorted(found, key=lambda route: route[0] == "/sign-out")


def is_shut_out(path, answer):
    sent_to_sign_in = answer.headers.get("location", "").startswith("/sign-in") and path != "/sign-out"
    no_link = path.startswith("/owner/") and "This link no longer works" in answer.text
    return answer.status_code in (401, 403) or sent_to_sign_in or no_link


@pytest.mark.thorough
def test_every_route_for_every_role(town):
    routes = routes_of(town.web().app)
    assert {path for path, _ in routes} == set(ALLOWED)
    for role in ("nobody", *USERS):
        visitor = town.user(USERS[role]) if role in USERS else town.visitor()
        tokens = {True: visitor.open("/sign-in").entries()["csrf"], False: visitor.open("/account").entries()["csrf"]}
        for path, method in routes:
            if (role, path) != ("nobody", "/sign-out"):
                data = {"csrf": tokens["nobody" in ALLOWED[path]]} if method == "POST" else None
                answer = visitor.http.request(
                    method, re.sub(r"\{[\w:]+\}", "x", path), data=data, follow_redirects=False
                )
                assert answer.status_code < 500, (role, method, path)
                assert is_shut_out(path, answer) == (role not in ALLOWED[path]), (role, method, path)


def test_a_route_that_is_not_marked_is_closed_even_to_an_admin(admin):
    admin.http.app.get("/forgotten")(lambda: "secret")
    assert "closed" in admin.open("/forgotten", 403).text


def test_each_event_form_is_for_its_roles(town):
    money = "under=a1&guarantee=b1&portion=construction"
    forms = {"work": "staff director", "cost": "staff director finance", "approval": "director", "release": "finance"}
    forms |= dict.fromkeys(("stage", "default_notice", "replacement", "enforcement&step=notice"), "director")
    forms |= dict.fromkeys(("payment", "tax_roll", "refund", "draw", "renewal", "opening_balance"), "finance")
    for role in ("staff", "director", "finance"):
        visitor = town.user(USERS[role])
        for kind, allowed in forms.items():
            visitor.open(f"/record?type={kind}&{money}", 200 if role in allowed else 403)


def test_a_token_obeys_its_role_opens_no_page_and_can_be_revoked(town, admin):
    admin.open("/settings/tokens").submit(name="ledger", role="finance")
    token, program = admin.page.code.text, town.visitor().http
    program.headers["Authorization"] = f"Bearer {token}"
    work = {"type": "work", "under": "a1", "duties": ["inspect"], "by": "Sam", "at": "2026-01-01"}
    assert program.get("/api/v1/status").status_code == 200
    assert program.post("/api/v1/events", json=work).status_code == 403
    assert "/sign-in" in str(program.get("/obligations").url)
    assert "ledger" in admin.open("/settings/tokens").text
    assert token not in admin.response.text
    assert "Revoked" in admin.press("Revoke ledger").text
    assert program.get("/api/v1/status").status_code == 401
