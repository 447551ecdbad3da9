"""Letters for the post, read back from their PDFs."""

import pytest
import zxingcpp
from pypdfium2 import PdfDocument

from tests.money.test_ledger import NOTICE
from tests.office import DIRECTOR, FINANCE, STAFF
from tests.visitor import pdf_text, photo

NAME = 'Zoë Nguyễn-Łukasz & Sons <b>#1</b> *Pond* $x$ {{ 7*7 }} \\ "office" _a_ @home -- #read("/x")'


@pytest.fixture
def posted(town):
    """The association has a postal address and no email."""
    town.load(f"parties: [{{id: hoa, name: '{NAME}', address: \"# 5 Heron Lane\\nExampleton, WI 00000\"}}]")
    (town.home / "letters").mkdir()
    return town


def batch(staff):
    return staff.open("/letters").press("Print these").download("Open it to print")


def test_a_letter_has_the_letterhead_the_name_as_typed_and_a_code_that_opens_the_owners_page(posted):
    posted.set(office="Exampleton Public Works", office_address="1 Example Street")
    (posted.home / "letters" / "logo.png").write_bytes(photo(format="PNG"))
    posted.record(NOTICE.replace("}", ', note: "= Not a heading\\n\\n// nor a comment"}'))
    pdf = batch(posted.user(STAFF))
    text = pdf_text(pdf)
    assert text.startswith("Exampleton Public Works 1 Example Street")
    assert NAME.replace(" ", "") in text.replace(" ", "")
    assert "# 5 Heron Lane" in text
    assert "= Not a heading // nor a comment" in text
    (code,) = zxingcpp.read_barcodes(PdfDocument(pdf)[0].render(scale=3).to_pil())
    owner = posted.visitor().open(code.text)
    assert pdf_text(owner.download("Notice of default")) == text


def test_an_owner_with_no_email_is_reminded_by_post_once_for_each_stage(posted):
    def letters(day):
        posted.at(f"{day}T09:00").status()
        return posted.user(STAFF).open("/letters")

    assert "Nothing is waiting" in letters("2026-02-27").text
    assert "Inspect the berm: North pond, Heron Hollow Due March 31, 2026" in pdf_text(batch(letters("2026-03-05")))
    assert "Nothing is waiting" in letters("2026-03-30").text
    assert "1 letter to print" in letters("2026-04-02").open("/").text
    assert "Overdue since March 31, 2026" in pdf_text(batch(letters("2026-04-02")))


def test_a_batch_holds_each_waiting_letter_once_and_none_that_is_void(posted):
    posted.at("2026-01-10T09:00").record(*(NOTICE.replace("notice,", f"n{n},", 1) for n in range(3)))
    posted.user(STAFF).open("/event?id=n2").press("Make the letter")
    posted.record("{type: void, event: n2, reason: Twice, at: 2026-01-10}")
    api, token = posted.web(), posted.token("staff")
    assert len(PdfDocument(api.post("/api/v1/letters", headers=token).content)) == 2
    assert api.post("/api/v1/letters", headers=token).status_code == 204
    assert "(void)" in posted.user(STAFF).open("/letters").text


def test_a_notice_that_is_already_mailed_does_not_wait_to_be_printed(posted):
    posted.at("2026-01-20T09:00").record(NOTICE)
    assert "Notice of default, January 1, 2026" in posted.user(STAFF).open("/letters").text
    posted.record("{type: mailing, under: a1, event: notice, status: mailed, at: 2026-01-02}")
    assert "Nothing is waiting" in posted.user(STAFF).open("/letters").text


def test_a_town_overrides_the_wording_and_the_earlier_copy_stays_exact(posted):
    posted.record(NOTICE)
    staff = posted.user(STAFF).open("/event?id=notice").press("Make the letter")
    first = staff.download("Notice of default")
    (posted.home / "letters" / "default_notice.txt").write_text("Pay up\n\n{{ heading('Sum') }}\n\nWe hold {{ held }}.")
    posted.load("parties: [{id: hoa, name: Renamed}]")
    assert "Pay up Sum We hold $120,000.00." in pdf_text(staff.press("Make it again").download("Pay up"))
    assert staff.download("Notice of default") == first


@pytest.mark.parametrize(
    ("template", "cause"),
    [
        ("A\n{{ held.__class__.__mro__ }}", "unsafe"),
        ("A\n{% include '/etc/hostname' %}", "no loader"),
        ("A\n{{ nonesuch }}", "'nonesuch' is undefined"),
        ("A\n\n{% if %}", "line 3"),
    ],
)
def test_a_template_that_is_broken_or_reaches_out_is_refused_by_name(posted, template, cause):
    (posted.home / "letters" / "default_notice.txt").write_text(template)
    posted.record(NOTICE)
    staff = posted.user(STAFF).open("/letters").press("Print these", status=422)
    assert "default_notice.txt" in staff.text
    assert cause in staff.text
    assert posted.contents()["paper"] == []


def test_a_notice_of_default_goes_to_whoever_posted_the_guarantee(town):
    town.load("guarantees: [{id: b1, under: a1, construction: 100000, posted_by: dev}]")
    town.at("2026-01-20T09:00").record(NOTICE)
    assert "To Make-Believe Homes" in town.user(STAFF).open("/letters").section("To print")


RELEASED = (
    "{id: plans, type: as_built, under: a1, engineer: Pat Example, license: E-1, at: 2026-01-01}",
    "{id: k, type: cost, under: a1, portion: construction, amount: 4500, at: 2026-01-01}",
    "{type: approval, guarantee: b1, portion: construction, amount: 1000, at: 2026-01-01}",
    "{id: r, type: release, guarantee: b1, portion: construction, amount: 1000, at: 2026-01-01}",
)
KEPT = "kept for our costs $4,500.00"


def void(event, day="2026-01-01"):
    return f"{{type: void, event: {event}, reason: Wrong pond, at: {day}}}"


def ticked(staff):
    return [box["value"] for box in staff.open("/letters").page.select("input[name=letter][checked]")]


def test_a_waiting_letter_is_remade_after_a_void_and_waits_only_once(posted):
    posted.record(*RELEASED)
    finance = posted.user(FINANCE).open("/event?id=r").press("Make the letter").press("Make it again")
    assert KEPT in pdf_text(finance.download("Release"))
    assert len(ticked(finance)) == 1
    posted.record(void("k"))
    assert "It is made afresh when it is printed" in finance.open("/event?id=r").text
    assert len(ticked(finance)) == 1
    letter = batch(finance)
    assert (len(PdfDocument(letter)), "kept for" in pdf_text(letter)) == (1, False)
    assert [title.partition(" (")[2] for title in finance.column()] == ["", "replaced)", "replaced)"]


def test_a_void_on_a_page_remakes_the_waiting_letter_at_once(posted):
    posted.record(*RELEASED)
    finance = posted.user(FINANCE).open("/event?id=r").press("Make the letter")
    assert "A waiting letter was remade" in finance.open("/event?id=k").follow("Void").submit(reason="Wrong pond").text
    assert "kept for" not in pdf_text(finance.open("/event?id=r").download("Release"))


def test_a_waiting_letter_goes_to_the_address_as_it_now_stands(posted):
    posted.record(NOTICE)
    staff = posted.user(STAFF).open("/event?id=notice").press("Make the letter")
    posted.load("parties: [{id: hoa, address: 7 Otter Way}]")
    assert "7 Otter Way" in pdf_text(batch(staff))
    posted.load("parties: [{id: hoa, name: Renamed, address: 9 Egret Row}]")
    assert "outdated" not in staff.open("/letters").text


def test_a_sent_letter_is_marked_as_outdated_and_is_corrected_only_if_a_person_says_so(posted):
    posted.record(*RELEASED)
    staff = posted.user(STAFF)
    assert KEPT in pdf_text(batch(staff))
    assert "is now outdated" in staff.open("/event?id=k").follow("Void").submit(reason="Wrong pond").text
    assert "1 outdated letter to correct" in staff.open("/").text
    assert "It is out of date in the sums" in staff.open("/letters").section("Sent, and now outdated")
    assert posted.web().post("/api/v1/letters", headers=posted.token("staff")).status_code == 204
    text = pdf_text(staff.open("/event?id=r").press("Print a correction").download("Open it to print"))
    assert "Correction: Release of $1,000.00: Heron Hollow This letter replaces ours of January 1, 2026" in text
    assert "kept for" not in text
    assert "Sent, and now outdated" not in staff.text
    assert staff.column()[1].endswith("(outdated)")
    posted.record(void("r"))
    text = pdf_text(staff.open("/letters").press("Print a correction").download("Open it to print"))
    assert ("We withdraw our letter" in text, "Wrong pond" in text) == (True, False)
    assert "Print a correction" not in staff.text


def test_a_mailed_copy_leaves_to_print_and_its_correction_can_be_declined(posted):
    posted.record(NOTICE)
    staff = posted.user(STAFF).open("/event?id=notice").press("Make the letter")
    mailed = "{id: m, type: mailing, under: a1, event: notice, status: mailed, at: 2026-01-01}"
    posted.record(mailed)
    assert not ticked(staff)
    posted.record(void("m"))
    assert len(ticked(staff)) == 1
    posted.record(mailed.replace("id: m", "id: m2"), void("notice"))
    assert "Its entry was voided" in staff.open("/letters").text
    stale = posted.user(DIRECTOR).open("/letters")
    assert "Print a correction" not in staff.press("Send none").text
    assert staff.column() == ["Notice of default: Heron Hollow (outdated)"]
    assert "Things have changed" in stale.press("Send none", status=422).text


def test_a_letter_that_went_to_the_wrong_party_is_withdrawn_and_goes_to_the_right_one(posted):
    posted.record(NOTICE)
    staff = posted.user(STAFF)
    batch(staff)
    posted.load("guarantees: [{id: b1, under: a1, construction: 100000, maintenance: 20000, posted_by: dev}]")
    assert "To Make-Believe Homes" in staff.open("/letters").section("To print")
    assert "should have gone to another party" in staff.section("Sent, and now outdated")


def test_a_reminder_of_a_repair_that_is_voided_is_outdated(posted):
    posted.record("{id: v, type: work, under: a1, duties: [], by: Pat, at: 2026-01-01, findings: [{id: f, text: Mow}]}")
    staff = posted.at("2026-01-10T09:00").user(STAFF)
    batch(staff)
    posted.record(void("v"))
    assert "“Mow” is not theirs to do" in staff.open("/letters").text
    assert "We withdraw our letter" in pdf_text(staff.press("Print a correction").download("Open it to print"))
    assert "Print a correction" not in staff.text


def test_a_letter_whose_deadline_has_passed_goes_only_if_a_person_picks_it(posted):
    posted.at("2026-01-20T09:00").record(NOTICE)
    assert posted.web().post("/api/v1/letters", headers=posted.token("staff")).status_code == 204
    staff = posted.user(STAFF)
    assert not ticked(staff)
    assert "The deadline that it gives, January 15, 2026, has passed" in staff.section("To print")
    assert "January 15" in pdf_text(staff.open("/event?id=notice").press("Make it all the same").download("Notice"))
