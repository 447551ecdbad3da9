"""Letters for the post, read back from their PDFs."""

import pytest
import zxingcpp
from pypdfium2 import PdfDocument

from tests.money.test_ledger import NOTICE
from tests.office import STAFF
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
    posted.at("2026-01-20T09:00").record(*(NOTICE.replace("notice,", f"n{n},", 1) for n in range(3)))
    posted.user(STAFF).open("/event?id=n2").press("Make the letter")
    posted.record("{type: void, event: n2, reason: Twice, at: 2026-01-20}")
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
