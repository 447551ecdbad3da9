"""A day with no signal, on a phone, against the running service."""

import re
import struct
from datetime import UTC, datetime, timedelta
from io import BytesIO

from PIL import Image
from pillow_heif import register_heif_opener
from playwright.sync_api import expect

from monitor.cli.common import live_town
from monitor.model.events.obligations import Work
from monitor.store.records import histories
from tests.office import ASSOCIATION, ZONE, rows
from tests.servers import free_port, wait_for
from tests.visitor import link_in, photo
from tests.web.test_accessibility import AXE, FAULTS
from tests.web.test_browser import PHONE, click, fill, mark, signed_in

register_heif_opener()
SAVE = "Save the inspection"
DROP_CONNECTIONS = """
const transaction = IDBDatabase.prototype.transaction;
const open = IDBFactory.prototype.open;
IDBDatabase.prototype.transaction = function (...given) {
  window.connection = this;
  if (window.isLost) throw new DOMException("Connection to Indexed Database server lost", "UnknownError");
  return transaction.apply(this, given);
};
IDBFactory.prototype.open = function (...given) { return window.isSilent ? {} : open.apply(this, given); };
"""


def picture(name, content):
    return {"name": name, "mimeType": "image/jpeg", "buffer": content}


def in_mode(mode, kind):
    file = BytesIO()
    Image.new(mode, (64, 64)).save(file, kind)
    return file.getvalue()


def claiming(content, before, layout, side):
    """A small photo whose header says that it is a large square."""
    sides = struct.pack(layout, side, side)
    start = content.index(before) + len(before)
    return content[:start] + sides + content[start + len(sides) :]


def visits(*under):
    with live_town().view() as (db, rules, _):
        return [work for one in under for _, work in histories.one(db, rules, one).events(Work)]


def faults(page):
    page.evaluate(AXE)
    return page.evaluate(FAULTS)


def test_a_round_of_ten_is_done_with_no_signal_across_a_reload_and_each_is_saved_once(with_round, start, tab):
    town, port = with_round(10), free_port()
    service = start("serve", "--port", str(port)).ready()
    page = signed_in(town, tab, **PHONE)
    earlier = {"result-berm": "problem", "note-berm": "Muskrat holes"}
    town.user("director@city.example").open("/inspect?facility=p1").submit(earlier, photos=("before.jpg", photo()))
    page.goto(f"{service.url}/my-day")
    manifest = page.context.new_cdp_session(page).send("Page.getAppManifest")
    assert (manifest["errors"], '"display":"standalone"' in manifest["data"]) == ([], True)
    click(page, "Store this round", "button")
    expect(page.locator("#take-round")).to_contain_text("Ready for no signal: 10 forms")
    service.stop()  # The browser's own switch does not reach its service worker.
    page.context.set_offline(True)

    page.goto(f"{service.url}/facilities")
    expect(page.locator("h1")).to_have_text("No signal")
    page.locator("#stored-rounds a").click()
    ponds = page.locator("[data-stop]").evaluate_all("all => all.map(stop => stop.dataset.facility)")
    for number, pond in enumerate(ponds):
        page.locator(f"[data-facility={pond}] [data-inspect]").click()
        expect(page.locator("#draft")).to_contain_text("works with no signal")
        if pond == "p1":
            expect(page.locator("section", has_text="Last findings")).to_contain_text("Muskrat holes")
            expect(page.get_by_alt_text("before.jpg")).to_have_js_property(
                "naturalWidth", Image.open(BytesIO(photo())).width
            )
        mark(page, "Inlets are clear", "OK")
        mark(page, "Overall condition", "Fair")
        page.locator("#photos").set_input_files(picture(f"{pond}.jpg", photo(size=(300 + number, 200))))
        expect(page.locator("#form .photos img")).to_have_count(1)
        if number == 4:
            page.reload()
            expect(page.locator("#form .photos img")).to_have_count(1)
        click(page, SAVE, "button")
        expect(page.locator("#draft")).to_contain_text("Not sent yet")
        page.locator("#draft").get_by_role("link", name="My day").click()
        expect(page.get_by_text("Done, waiting to be sent")).to_have_count(number + 1)
    page.reload()
    expect(page.get_by_text("Done, waiting to be sent")).to_have_count(10)
    assert faults(page) == []
    assert len(town.contents()["event"]) == 1

    second = page.context.new_page()
    second.goto(page.url)
    service = start("serve", "--port", str(port)).ready()
    page.context.set_offline(False)
    expect(page.locator(".on-device.good")).to_have_count(10, timeout=120_000)
    assert sorted((work.under, work.condition) for work in visits(*ponds) if work.duties) == [
        (pond, "fair") for pond in sorted(ponds)
    ]
    assert (len(town.contents()["event"]), len(town.contents()["attachment"])) == (11, 11)
    assert rows(town.status()["obligations"], "status", duty="cycle").count("done") == 10

    # The stored copies know nothing of those visits, and must not invite a second.
    service.stop()
    page.reload()
    expect(page.locator(".on-device.good")).to_have_count(10)
    page.locator("[data-inspect]").first.click()
    expect(page.get_by_text("Saving this form adds another")).to_be_visible()


def test_the_time_is_that_of_the_marks_and_what_would_be_refused_is_never_queued(with_round, start, tab):
    town = with_round(2)
    service = start().ready()
    page = signed_in(town, tab, **PHONE)
    page.clock.set_system_time(datetime.now(UTC) + timedelta(hours=5))  # The phone's clock is wrong.
    page.goto(f"{service.url}/my-day")
    page.locator("[data-facility=pond] [data-inspect]").click()
    expect(page.locator("#draft")).to_contain_text("works with no signal")
    page.context.set_offline(True)
    for hours, item in ((2, "Inlets are clear"), (4, "The outlet is clear"), (5, "The berm has no burrows")):
        page.clock.set_system_time(datetime.now(UTC) + timedelta(hours=hours))
        mark(page, item, "Problem")
    shown = datetime.fromisoformat(f"{page.input_value('#at')} {page.input_value('[name=at-time]')}")
    assert abs(shown.replace(tzinfo=ZONE) - datetime.now(UTC) + timedelta(hours=1)) < timedelta(minutes=10)

    huge = BytesIO()
    Image.new("1", (9000, 9000)).save(huge, "PNG")
    refused = {"cut.jpg": photo(size=(640, 480))[:700], "a.gif": photo(format="GIF"), "huge.png": huge.getvalue()}
    refused["cut.heic"] = photo(format="HEIF")[:-40]
    refused["progressive.jpg"] = claiming(photo(progressive=True), b"\xff\xc2\0\x11\x08", ">HH", 7500)
    refused["cmyk.jpg"] = claiming(in_mode("CMYK", "JPEG"), b"\xff\xc0\0\x14\x08", ">HH", 6500)
    refused["clear.heic"] = claiming(in_mode("RGBA", "HEIF"), b"ispe\0\0\0\0", ">II", 5500)
    refused["huge.heic"] = claiming(photo(format="HEIF"), b"ispe\0\0\0\0", ">II", 9000)
    taken = {f"a.{kind}": photo(format=kind) for kind in ("HEIF", "PNG", "WEBP")}
    page.locator("#photos").set_input_files([picture(*one) for one in (refused | taken).items()])
    expect(page.locator("#form .photos img")).to_have_count(3)
    assert re.findall(r"(\S+) (?:is not a whole|has more than)", page.inner_text("#error-photos")) == list(refused)
    kinds = re.findall(r"megapixels for (.+?);", page.inner_text("#error-photos"))
    assert kinds == ["progressive JPEG", "CMYK JPEG", "transparent HEIC"]

    def is_refused(cause, entries):
        fill(page, SAVE, entries)
        expect(page.get_by_role("alert")).to_contain_text(cause)
        expect(page.locator("#draft")).to_contain_text("Draft kept")

    today = page.input_value("#at")
    is_refused("Put right by is before the visit", {"Put right by": "2020-01-01"})
    is_refused("is too large", {"Put right by": "", "Mean pool depth .ft.": "1e20"})
    is_refused("is longer than the limit", {"Mean pool depth .ft.": "", "Note to the owner": "x" * 10_001})
    is_refused("When is in the future", {"Note to the owner": "", "When": "2199-01-01"})
    is_refused("did not open until", {"When": "2020-01-01"})
    page.get_by_label("City inspection").uncheck()
    page.locator("[name^=result-]").evaluate_all("all => all.forEach(one => { one.checked = false })")
    is_refused("Any other visit is recorded under a1", {"When": today, "Other problems": "Rehang the gate"})
    mark(page, item, "Problem")  # As at a reinspection, or a resident's report: nothing is ticked, and it is saved.
    page.locator("#photos").set_input_files([picture(f"{n}.jpg", photo(size=(9 + n, 9))) for n in range(18)])
    is_refused("Photos are limited to 20", {})
    click(page, "Remove 0.jpg", "button")
    page.context.set_offline(False)
    click(page, SAVE, "button")
    expect(page.locator("#draft")).to_contain_text("See the inspection", timeout=60_000)
    assert len(town.contents()["attachment"]) == 20


def test_save_sends_whatever_becomes_of_the_phones_database(with_round, start, tab):
    town = with_round(4)
    service = start().ready()
    page = signed_in(town, tab, **PHONE)
    page.add_init_script(DROP_CONNECTIONS)
    failures = {"p1": "connection.close()", "p2": "isLost = true", "p3": "connection.close(); isSilent = true"}
    for pond, failure in failures.items():
        page.goto(f"{service.url}/inspect?facility={pond}")
        expect(page.locator("#draft")).to_contain_text("works with no signal")
        page.locator("#photos").set_input_files(picture("a.jpg", photo()))
        expect(page.locator("#form .photos img")).to_have_count(1)
        page.evaluate(f"() => {{ {failure} }}")
        mark(page, "Inlets are clear", "OK")
        if pond == "p1":
            expect(page.locator("#draft")).to_contain_text("Draft kept")
        if pond == "p2":
            page.locator("#photos").set_input_files(picture("b.jpg", photo("blue")))
            page.context.set_offline(True)
            click(page, SAVE, "button")
            expect(page.locator("#draft")).to_contain_text("stay on this page")
            page.context.set_offline(False)
        else:
            click(page, SAVE, "button")
        expect(page.locator("#draft")).to_contain_text("See the inspection", timeout=60_000)
    page.goto(f"{service.url}/inspect?facility=p2")  # Its first draft could not be deleted, and must not come back.
    expect(page.locator("#draft")).to_have_text(re.compile(r"^\s*This form works with no signal"))
    assert page.inner_text("#outbox") == ""
    assert (len(visits(*failures)), len(town.contents()["attachment"])) == (3, 4)


def test_a_question_from_the_server_can_be_answered_on_the_phone(with_round, start, tab):
    town, today = with_round(2), datetime.now(ZONE).date()
    town.load("permits: [{id: e1, site: s1, party: dev, type: erosion}]")
    town.record(f"{{type: issued, under: e1, at: {today - timedelta(days=1)}, confirmed: true}}")
    service = start().ready()
    page = signed_in(town, tab, **PHONE)
    page.goto(f"{service.url}/inspect?under=e1")
    expect(page.locator("#draft")).to_contain_text("works with no signal")
    page.get_by_label("OK").first.check()
    fill(page, SAVE, {"When": f"{today - timedelta(days=9)}", "Phase of construction": "Grading"})
    expect(page.get_by_role("alert")).to_contain_text("from before the permit")
    click(page, "Yes, it is right", "button")
    expect(page.locator("#draft")).to_contain_text("See the inspection")
    assert len(visits("e1")) == 1


def test_an_owners_draft_and_photo_outlast_a_lost_signal_and_go_once_they_are_sent(with_round, mail, start, tab):
    town = with_round(2)
    start().ready()
    page = tab(link_in(wait_for(lambda: mail.to(ASSOCIATION), "the overdue mail")[0]), **PHONE)
    click(page, "Report work")
    form = page.url
    page.get_by_label("Photos").set_input_files(picture("berm.jpg", photo()))
    page.context.set_offline(True)
    fill(page, "Send", {"When it was done": f"{datetime.now(ZONE).date()}", "Who did it": "Fictional Lawn Co."})
    expect(page.get_by_role("alert")).to_contain_text("There is no signal")
    page.context.set_offline(False)
    page.goto(form)
    expect(page.locator(".draft")).to_contain_text("This is your draft")
    expect(page.get_by_label("Who did it")).to_have_value("Fictional Lawn Co.")
    assert faults(page) == []
    click(page, "Send", "button")
    expect(page.locator(".due")).to_contain_text("waiting for our review")
    assert len(town.contents()["attachment"]) == 1
    wait_for(lambda: not page.evaluate("device.drafts()"), "the draft to go")
