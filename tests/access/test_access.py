"""Who may reach each route. A new route fails here until it is listed."""

import re

import pytest
from fastapi.routing import iter_route_contexts

from tests.office import ADMIN, DIRECTOR, FINANCE, STAFF

USERS = {"staff": STAFF, "director": DIRECTOR, "finance": FINANCE, "admin": ADMIN}
WHO_MAY = {
    "nobody staff director finance admin": """
        /sign-in /sign-in/demo /forgot /setup/{secret} /password/{secret} /owner /calendar/{secret}.ics
        /public /public/facility /healthz /openapi.json /inspect-worker.js /manifest.webmanifest /sign-in/code
        /sign-in/provider /sign-in/return /public/report /public/report/sent""",
    "staff director finance admin": """
        /rules /certifications /inspectors /job
        / /search /obligations /obligation /inspections /event /submissions /submission /map /sites /site /facilities
        /facility /parties /party /agreements /agreement /permits /permit /guarantees /guarantee /guarantee/edit
        /gauges /gauge /gauge/readings /mail /message /file /record /account /account/sign-out /session /sign-out
        /finance /finance/statement /finance/tax-roll /enforcement /case /letters /letters/print /letters/batch
        /letters/make /letters/let-stand /account/codes /account/codes/recovery /account/codes/off
        /priorities /budget /facility/plan /finance/fees
        /coverage /program /program/facilities /waivers /waiver
        /gaps /reports /reports/annual /reports/rows /reports/filed /reports/log /reports/packet
        /permit/application /permit/standards /site/applies /account/tie /account/untie /storm
        /forecast /gis /gis/download /gauge/uploads /radar""",
    "staff director admin": """
        /yearly-letter /inspector
        /party/edit /party/contact /party/links /site/edit /facility/edit /gauge/edit /gauge/corrections /permit/edit
        /agreement/edit /agreement/supersede /agreement/duty /agreement/documents /inspect /inspect/photo /mail/retry
        /mail/resume /inspect/no-signal
        /settings/holidays /gauge/judge /gauge/strike /gauge/type /gauge/upload /gauge/upload/progress
        /gauge/retire /gauge/reinstate /gauge/missed /gauge/upload/undo /gauge/strike/storm /snowmelt /snowmelt/undo
        /reports/file /import /import/columns /import/next /import/blank /agreement/exhibit /agreement/drafts
        /residents /resident /resident/new /resident/facility /resident/plan /resident/close /resident/reopen
        /facility/dredging /facility/measure /facility/upkeep
        /import/mend /import/mend/file
        /radar/again /gis/pull /gis/pull/now /gis/pull/review /gis/pull/pass /gis/pull/keep
        /imports /import/undo /merges /merge /facility/merge /site/merge /party/merge
        /exhibits /exhibits/open /exhibits/match /exhibits/next /exhibits/done /exhibits/retry /exhibits/remove
        /exhibits/page
        /my-day /my-day/remove /my-day/carry-over /rounds /rounds/assign /rounds/dismiss /rounds/queue-again
        /rounds/after-storm
        /program/edit /program/spread /program/spread/undo
        /waivers/new /waiver/end /waiver/undo
        /agreement/cures /agreement/questions /meanings /meaning /meaning/forget
        /sites/locate /templates /template /facility/retire /site/facts /site/condition /permit/condition""",
    "director admin": "/audit /settings/fees",
    "admin": """
        /settings /settings/mail /settings/mail/test /settings/users /settings/user /settings/user/link
        /settings/user/sign-out /settings/tokens /settings/tokens/revoke /gauge/key /settings/user/email
        /settings/backups /settings/backups/now /settings/backups/test /settings/mail/guide
        /settings/sign-in /settings/sign-in/accept /settings/sign-in/decline /settings/sign-in/untie
        /settings/sign-in/passwords /settings/forecast /settings/radar
        /settings/broker /settings/usgs /settings/rules /settings/numbers
        /settings/channels /settings/channel /gis/address /gis/revoke /settings/arcgis
        /settings/bounces /settings/bounces/test /export /settings/user/codes /settings/codes""",
    # A session opens none of these: they need an owner's link, a token or a key.
    "": """
        /owner/{secret} /owner/{secret}/handover /owner/{secret}/report /owner/{secret}/more-time /owner/{secret}/file
        /owner/{secret}/contacts /owner/{secret}/calendar /owner/{secret}/notice /owner/{secret}/log
        /owner/{secret}/appeal
        /owner/{secret}/no-runoff /owner/{secret}/certify /owner/{secret}/invite /owner/{secret}/uninvite
        /engineer/{secret} /owner/{secret}/unsafe
        /api/v1/events /api/v1/status /api/v1/sources/{id}/readings /api/v1/sources/{id}/webhook
        /stations/{id}/{key:path} /weatherstation/updateweatherstation.php
        /api/v1/register /api/v1/statement /api/v1/letters /metrics
        /layer/{secret} /layer/{secret}/{page:path} /api/v1/layer /api/v1/layer/{page:path}""",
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
