"""axe-core on every page of the demo, at desktop and phone width."""

import re
from urllib.parse import parse_qs, urljoin, urlsplit

from pyotp import TOTP

from tests.access.test_access import routes_of
from tests.servers import ROOT
from tests.visitor import photo

AXE = (ROOT / "tests" / "axe-core" / "axe.min.js").read_text()
FAULTS = """async () => {
  const runOnly = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"];
  const rules = { "color-contrast": { enabled: innerWidth > 1000 } };  // Slow, and the same at any width.
  const found = await axe.run({ runOnly, rules, resultTypes: ["violations"] });
  const faults = found.violations.map((fault) => `${fault.id}: ${fault.nodes[0].html}`);
  return document.documentElement.scrollWidth > innerWidth ? [...faults, "scrolls sideways"] : faults;
}"""
NOT_PAGES = {"/file", "/owner/{secret}/file", "/calendar/{secret}.ics", "/session", "/inspect-worker.js"}
NOT_PAGES |= {"/healthz", "/metrics", "/openapi.json", "/api/v1/status", "/gauge/upload/progress"}
NOT_PAGES |= {"/api/v1/register", "/api/v1/statement", "/letters/batch", "/import/blank", "/import/mend/file"}
NOT_PAGES |= {"/exhibits/page", "/exhibits/next", "/manifest.webmanifest"}
NOT_PAGES |= {"/gis/download", "/layer/{secret}", "/layer/{secret}/{page:path}"}
NOT_PAGES |= {"/job"}  # test_jobs.py checks it.
NOT_PAGES |= {"/api/v1/layer", "/api/v1/layer/{page:path}"}
NOT_PAGES |= {"/stations/{id}/{key:path}", "/weatherstation/updateweatherstation.php"}


def kind_of(address):
    """One page of each route, and of each form that /record draws, stands for the rest."""
    parts = urlsplit(address)
    return re.sub(r"/[0-9a-f]{48}", "/{secret}", parts.path), *parse_qs(parts.query).get("type", ())


class Tour:
    def __init__(self, page):
        self.page, self.seen, self.faults = page, set(), []

    def check(self):
        self.page.wait_for_url(lambda address: "/job?" not in address)
        self.seen.add(kind_of(self.page.url))
        for width in (1280, 320):
            self.page.set_viewport_size({"width": width, "height": 800})
            self.faults += [(self.page.url, width, fault) for fault in self.page.evaluate(FAULTS)]

    def crawl(self, *addresses):
        waiting, tried = list(addresses), set(self.seen)
        for address in waiting:
            if address in addresses or (kind_of(address) not in tried and kind_of(address)[0] not in NOT_PAGES):
                tried.add(kind_of(address))
                assert self.page.goto(address).status == 200, address
                self.check()
                links = self.page.locator("a[href^='/']").evaluate_all("all => all.map(a => a.href)")
                waiting += [link for link in links if link not in addresses]

    def press(self, address, button):
        if address:
            self.page.goto(urljoin(self.page.url, address))
        with self.page.expect_navigation():
            self.page.get_by_role("button", name=button).first.click()
        self.check()


def test_no_page_has_a_wcag_fault(terminal, start, browser):
    demo, context = start("demo").ready(), browser.new_context()
    context.add_init_script(AXE)
    tour = Tour(page := context.new_page())
    tour.crawl(f"{demo.url}/sign-in", f"{demo.url}/public/facility?id=F-09")
    tour.crawl(f"{demo.url}/public/report", f"{demo.url}/public/report/sent?id=example-3")
    tour.press("/sign-in", "Association")
    tour.crawl(home := page.url)
    tour.press(home, "Add to my calendar")
    tour.press("/sign-in", "Admin")
    storm = urljoin(demo.url, page.get_attribute("#after-rain tbody a", "href"))
    tour.crawl(demo.url, storm, f"{demo.url}/search?for=heron", f"{demo.url}/site?id=cattail-commons")
    tour.crawl(f"{demo.url}/finance/fees", f"{demo.url}/record?type=fee&under=DW-01&fee=dewatering")
    tour.crawl(f"{demo.url}/permit?id=DW-01", f"{demo.url}/permit/application?id=DW-01", f"{demo.url}/settings/fees")
    tour.crawl(f"{demo.url}/inspectors", f"{demo.url}/inspector?id=sam-sample")
    tour.crawl(f"{demo.url}/permit?id=EC-21", f"{demo.url}/obligation?id=EC-21:blanket")
    tour.crawl(f"{demo.url}/reports/log?site=cliffhanger-court", f"{demo.url}/inspect?under=EC-21")
    page.goto(f"{demo.url}/rounds")
    tour.crawl(urljoin(demo.url, page.get_attribute("#days th a", "href")))
    tour.crawl(f"{demo.url}/facility/plan?id=F-MILL")
    page.set_viewport_size({"width": 1100, "height": 800})
    page.goto(f"{demo.url}/audit")
    assert page.locator("#list").evaluate("list => list.scrollWidth <= list.clientWidth")
    tour.crawl(f"{demo.url}/facility?id=F-11", f"{demo.url}/obligation?id=MA-11:gully-25")
    tour.crawl(f"{demo.url}/gauge?id=school", f"{demo.url}/gauge?id=basin", f"{demo.url}/gauge?id=library")
    tour.crawl(f"{demo.url}/gauge/uploads?id=old-depot", f"{demo.url}/gauge/upload?id=old-depot")
    page.goto(f"{demo.url}/gauge/upload?id=old-depot")
    rain = {"name": "rain.csv", "mimeType": "text/csv", "buffer": b"at,value\n2020-06-13 10:00,0.6\n"}
    page.get_by_label("File", exact=True).set_input_files(rain)
    tour.press(None, "Preview")
    tour.press(None, "Save")
    tour.crawl(f"{demo.url}/case?id=NOV-1", f"{demo.url}/case?id=NOV-2")
    tour.press("/letters", "Print these")
    tour.crawl(f"{demo.url}/permit?id=SW-01", f"{demo.url}/site/applies?id=blueprint-bluffs")
    tour.crawl(f"{demo.url}/permit/standards?id=SW-01", f"{demo.url}/record?type=ruling&under=SW-01")
    tour.crawl(f"{demo.url}/permit?id=SW-02", f"{demo.url}/site/condition?id=storybook-springs&duty=flood-study&lift=1")
    tour.crawl(f"{demo.url}/permit?id=EC-10", f"{demo.url}/record?type=milestone&reached=appeal_hearing&under=EC-10")
    tour.press("/party?id=builder", "Make a link")
    tour.crawl(page.inner_text("code"))
    tour.press("/party?id=grader", "Make a link")
    tour.crawl(page.inner_text("code"))
    tour.press("/party?id=sedge-meadow", "Make a link")
    tour.crawl(owner := page.inner_text("code"))
    page.goto(owner)
    page.get_by_role("link", name="Invite an engineer").click()
    page.get_by_label("email address").fill("erin@engineers.example")
    tour.press(None, "Send the invitation")
    tour.crawl(page.inner_text("code"))
    tour.press("/reports/annual", "File it")
    page.goto(f"{demo.url}/waivers")
    tour.crawl(waiver := urljoin(demo.url, page.get_attribute("#list tbody a", "href")))
    tour.press(waiver.replace("/waiver?", "/waiver/undo?"), "Preview")
    tour.press("/program/edit?id=cycle", "Preview the effect")
    tour.press("/program/spread?id=cycle", "Preview")
    tour.press(None, "Save")
    tour.press("/program/spread?id=cycle", "Undo")
    page.goto(f"{demo.url}/snowmelt")
    page.get_by_label("Depth of the snow").fill("4 in")
    tour.press(None, "Preview")
    tour.press(None, "Save")
    tour.crawl(f"{demo.url}/facilities?column=Subbasin", f"{demo.url}/gis/address", f"{demo.url}/gis/pull")
    page.goto(f"{demo.url}/gis/address")
    page.get_by_label("Name", exact=True).fill("County GIS")
    tour.press(None, "Make the address")
    tour.press("/template?id=wet_pond", "Preview the effect")
    page.goto(f"{demo.url}/settings/rules")
    page.get_by_label("Minnesota").check()
    tour.press(None, "Show the rules")
    page.goto(f"{demo.url}/agreement/exhibit?id=MA-01")
    page.get_by_label("The exhibit's text").fill("Mow the berm twice a year. Remove the trash periodically.")
    tour.press(None, "Find the duties")
    tour.press(None, "Show the next dates")
    tour.press(None, "Save")
    page.goto(f"{demo.url}/exhibits")
    page.locator("#queue:not([data-reading])").wait_for(timeout=120_000)
    tour.crawl(*page.locator("#queue th a").evaluate_all("all => all.map(a => a.href)"))
    page.goto(f"{demo.url}/exhibits")
    page.get_by_label("Agreements or").set_input_files({"name": "a.jpg", "mimeType": "image/jpeg", "buffer": photo()})
    tour.press(None, "Add to the queue")
    page.locator("#queue:not([data-reading])").wait_for(timeout=120_000)  # Or its page would reload under axe.
    tour.crawl(urljoin(demo.url, page.get_by_role("link", name="a.jpg").get_attribute("href")))
    tour.crawl(f"{demo.url}/agreement/questions?id=MA-01", f"{demo.url}/meaning?term=major+storm")
    in_feet = b"id,X,Y\nF-98,2259200,396000\n"
    colliding = b"id,name,type,lat,lon\nF-01,Elm outfall,outfall,43.05,-88.9\n"
    for table in (b"id,type\n,9\n", in_feet, colliding, b"id,type,status,lat,lon\nF-99,9,ABD,43.07,-88.9\n"):
        page.goto(f"{demo.url}/import")
        page.get_by_label("File", exact=True).set_input_files(
            {"name": "a.csv", "mimeType": "text/csv", "buffer": table}
        )
        tour.press(None, "Next")
        tour.press(None, "Preview")
    tour.press(None, "Save")
    tour.crawl(f"{demo.url}/imports", f"{demo.url}/settings/user?id=staff@exampleton.example")
    tour.press("/gauge/key?id=school", "Make a key")
    tour.press("/gauge?id=school", "Strike")
    tour.press("/party/edit", "Save")
    tour.press("/agreement/duty?id=MA-01&duty=inspect", "Show the next dates")
    tour.press("/settings/user?id=staff@exampleton.example", "Make a password link")
    tour.crawl(page.inner_text("code"))

    tour.crawl(f"{demo.url}/inspect/no-signal")
    page.goto(f"{demo.url}/inspect?facility=F-09")
    page.get_by_text("works with no signal").wait_for()
    page.get_by_label("Fill the muskrat burrows").first.check()
    page.get_by_label("Problem").first.check()
    page.get_by_label("Photos").set_input_files({"name": "a.jpg", "mimeType": "image/jpeg", "buffer": photo()})
    page.locator("ul.photos img").wait_for()
    tour.check()
    page.get_by_role("button", name="Save the inspection").click()
    page.get_by_role("link", name="See the inspection").click()
    page.get_by_text("What was seen").wait_for()
    tour.check()
    page.goto(f"{demo.url}/party/merge?id=grader")
    page.locator("#form select").select_option("builder")
    tour.press(None, "Preview")
    tour.press(None, "Save")
    tour.crawl(f"{demo.url}/merges")
    page.goto(f"{demo.url}/gauge/retire?id=basin")
    page.get_by_label("Reason").fill("It was removed")
    tour.press(None, "Preview")
    tour.press(None, "Save")
    tour.crawl(f"{demo.url}/gauge?id=basin", f"{demo.url}/sites/locate")
    page.goto(f"{demo.url}/account/codes")
    page.get_by_label("The code that the app").fill(TOTP(page.inner_text("code").replace(" ", "")).now())
    tour.press(None, "Turn on")
    tour.crawl(f"{demo.url}/account", f"{demo.url}/settings/user?id=director@exampleton.example")
    tour.crawl(f"{demo.url}/sign-in/code")
    for failing in ("sign-in/return", "nothing"):
        page.goto(f"{demo.url}/{failing}")
        tour.check()

    tour.crawl(re.search(r"http://\S+/setup/\S+", start().output)[0])
    context.close()
    pages = {path for path, method in routes_of(terminal.web().app) if method == "GET"}
    assert pages - NOT_PAGES - {path for path, *_ in tour.seen} == set()
    assert not tour.faults, "\n".join(map(str, tour.faults))
