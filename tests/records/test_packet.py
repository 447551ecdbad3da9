"""The records packet. Private details are planted by every route, and then looked for in every byte."""

import re
from io import BytesIO
from zipfile import ZipFile

import pytest
import zxingcpp
from openpyxl import load_workbook
from PIL import Image
from pypdfium2 import PdfDocument

from monitor.model.events.obligations import Waiver, Work
from monitor.reports.records import readers
from tests.office import DIRECTOR, FINANCE, KEY, STAFF
from tests.visitor import PDF, link_in, pdf_text, photo

RECORDS = f"""
staff:
  - {{email: {STAFF}, role: staff, name: Pat Placeholder}}
  - {{email: {FINANCE}, role: finance}}
  - {{email: {DIRECTOR}, role: director}}
parties:
  - id: hoa
    name: Heron Hollow HOA
    address: "77 Hidden Knoll\\nSecretville, WI 00077"
    contacts: [{{email: zeb@private.example, name: Zebulon Quackenbush, phone: (608) 555-0142}}]
    extra: {{Gate code: Swordfish}}
  - {{id: other, name: Otter Run HOA, contacts: [{{email: otter@private.example, name: Ottoline Vexley}}]}}
sources: [{{id: g1, measures: rain, kind: increment, unit: in, key: {KEY}}}]
sites:
  - id: s1
    name: Heron Hollow
    address: 100 Heron Lane
    gauge: g1
    parcels: ["246-0713", "0713000102"]
    facilities:
      - {{id: pond, name: North pond, type: wet_pond, extra: {{OWNER_CONTACT: Hepzibah Crumb, Remarks: Marzipan}}}}
      - {{id: swale, name: South swale}}
  - {{id: s2, name: Otter Run, gauge: g1, parcels: ["0900-01"], facilities: [{{id: basin}}]}}
agreements:
  - id: a1
    site: s1
    party: hoa
    document: "14822901"
    effective: 2025-12-31
    duties:
      - {{id: inspect, task: Inspect the berm, facility: pond, schedule: {{every: 3 months}}}}
      - {{id: storm, task: Check the outlet, facility: pond, schedule: {{rain: ">= 0.5 in"}}}}
      - {{id: mow, task: Mow the swale, facility: swale, schedule: {{by: 10-01}}}}
  - id: a2
    site: s2
    party: other
    effective: 2025-12-31
    duties: [{{id: storm, task: Rake the sluice, schedule: {{rain: ">= 0.5 in"}}}}]
guarantees:
  - {{id: ZX-99317, under: a1, instrument: letter_of_credit, construction: "1000.00", expires: 2027-06-01,
     issuer: First Pretend Savings and Loan of Greater Exampleton, number: ZX-99317, posted_by: hoa}}
"""
EVENTS = """
events:
  - {type: work, under: a1, duties: mow, by: Lee, at: 2026-01-02, note: Clippings were raked}
  - {id: wrong, type: work, under: a1, duties: [inspect], by: Zebulon Quackenbush, at: 2026-01-02}
  - {type: void, event: wrong, reason: "Ottoline Vexley rang from 608.555.0177", at: 2026-01-03}
  - {type: as_built, under: a1, engineer: Alex Example, license: E-00000, at: 2026-01-03}
  - {type: cost, under: a1, portion: construction, amount: "300.00", at: 2026-01-03,
     note: "Dredging, against zx 99317. Their 40417 bounced; see acct. no. 5512-8830"}
  - {id: chk-70233, type: payment, under: a1, portion: construction, amount: "100.00", at: 2026-01-04,
     note: "40417 and 0105, drawn on Piggybank Mutual in 2026, for parcel 246-0713"}
  - {type: tax_roll, under: a1, portion: construction, amount: "200.00", at: 2026-01-04}
"""
SECRETS = [
    *("private.example", "city.example", "Zebulon", "Quackenbush", "Ottoline", "Vexley", "555-0142", "555-0177"),
    *("Hidden Knoll", "Secretville", "Pretend Savings", "Greater Exampleton", "99317", "40417", "70233", "Piggybank"),
    *("5512-8830", "Swordfish", "Hepzibah", "Marzipan", "Snoopcam", "stranger@", "Willow Wisp", "555-0199"),
]


@pytest.fixture
def busy(mail, office):
    """Returns the office, with the secret part of each link that it has given out in `links`."""
    office.load(RECORDS)
    staff, director = office.at("2026-01-05T09:00").user(STAFF), office.user(DIRECTOR)
    office.load(EVENTS)
    office.rain("2026-01-05T08:00,0.6")
    office.run("tick")
    link = link_in(mail.to("zeb@private.example")[0])

    camera = Image.Exif()
    camera[0x010F], camera[0x8825] = "Snoopcam", {1: "N", 2: (43.0, 4.0, 53.0)}
    note = f"Silt at the outlet. Ask Zebulon on 6085550142 or Hepzibah Crumb, at 77 HIDDEN KNOLL. Their page: {link}"
    staff.open("/inspect?facility=pond")
    staff.submit(others="Clear the grate", note=note, photos=("zeb@private.example.jpg", photo(exif=camera)))
    staff.open("/agreement/documents?id=a1").submit(documents=("Quackenbush 555-0142.pdf", PDF))
    owner = office.visitor().open(link).follow("Report")
    note = "Write to stranger@elsewhere.example or 9 Willow Wisp Road, or ring +1 (262) 555-0199"
    owner.submit(
        {"at": "2026-01-05", "at-time": "08:30"},
        by="Mr Quackenbush",
        note=note,
        photos=("Vexley.png", photo("red", format="PNG")),
    )
    staff.open("/submissions").follow("Report of work").submit(decision="return", reply="Which outlet, Zebulon?")
    both = f"We rang 608-555-0177 and wrote to stranger@elsewhere.example, with the address of your page, {link}."
    director.open("/record?type=default_notice&under=a1&guarantee=ZX-99317").submit(note=f"The berm is bare. {both}")
    office.run("tick")
    # Old details stay private after they are replaced.
    office.load("parties: [{id: hoa, name: Heron Hollow HOA, address: PO Box 8, contacts: [new@private.example]}]")

    letter = director.download("Notice of default")
    (code,) = zxingcpp.read_barcodes(PdfDocument(letter)[0].render(scale=3).to_pil())
    assert all(secret in pdf_text(letter) for secret in ("Hidden Knoll", "99317", "Pretend"))
    office.links = [address.rpartition("/")[2] for address in (link, code.text)]
    return office


def unzipped(content):
    with ZipFile(BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def packet(office, *options):
    office.run("packet", "--out", "packet.zip", *options)
    return unzipped((office.folder / "packet.zip").read_bytes())


def sheet(files, name):
    return list(load_workbook(BytesIO(files["tables.xlsx"]))[name].values)[1:]


def all_text(files):
    return " ".join(pdf_text(content) for name, content in files.items() if re.fullmatch(r"\w+\.pdf", name))


@pytest.mark.thorough
def test_no_private_detail_is_in_any_byte_name_or_page(busy):
    response = busy.user(FINANCE).open("/reports").follow("Make a packet").submit(facility="pond").response
    for files in (unzipped(response.content), packet(busy, "--parcel", "246-0713")):
        assert set(files) == {"summary.pdf", "tables.xlsx", "letters.pdf", "mail.pdf"} | {
            "not-redacted/document-1.pdf",
            "photos/photo-1.jpg",
            "photos/photo-2.jpg",
        }
        raw = b" ".join([*files.values(), *unzipped(files["tables.xlsx"]).values()]).decode("latin-1").casefold()
        read = " ".join([all_text(files), *files, response.headers["content-disposition"]])
        read += " ".join(str(list(one.values)) for one in load_workbook(BytesIO(files["tables.xlsx"])))
        squeezed = re.sub(r"[^\w@]", "", read).casefold()  # So that a line break hides nothing.
        for secret in (*SECRETS, *busy.links, KEY):
            assert re.sub(r"[^\w@]", "", secret).casefold() not in squeezed, secret
            assert secret.isdigit() or secret.casefold() not in raw, secret  # A PDF's offsets can be any number.
        assert not any(Image.open(BytesIO(files[name])).getexif() for name in files if name.endswith(".jpg"))
        assert not any(zxingcpp.read_barcodes(p.render(scale=3).to_pil()) for p in PdfDocument(files["letters.pdf"]))


def test_the_public_record_is_all_there_and_what_is_not_is_listed(busy):
    files = packet(busy, "--facility", "pond")
    assert "Uploaded PDFs cannot be redacted by rule" in busy.printed.out
    summary, letters, mail = (pdf_text(files[f"{name}.pdf"]) for name in ("summary", "letters", "mail"))
    for public in ("100 Heron Lane", "246-0713, 0713000102", "14822901", "Heron Hollow HOA", "Clear the grate"):
        assert public in summary
    assert "A person must look this packet over" in summary
    assert "Silt at the outlet. Ask [name held back] on [phone held back]" in summary
    history = [row[2] for row in sheet(files, "History")]
    assert sheet(files, "History")[-1][1].startswith("2026-01-05")  # Though a check has the number 0105.
    assert history[0] == "Work done (void)"
    assert {"City cost", "Payment", "Inspection", "Notice of default"} < set(history)
    assert sheet(files, "Guarantees")[0][-1] == "$1,000.00"
    assert "The berm is bare." in letters
    assert all(words in mail for words in ("Check the outlet", "INSPECTION RESULT", "Which outlet, [name held back]?"))
    assert files["not-redacted/document-1.pdf"] == PDF

    held_back = {what: count for what, why, count in sheet(files, "Held back") if why}
    assert held_back["The originals of photos, of which plain copies are given"] == 2
    assert held_back["The issuer and number of each guarantee"] == 1
    assert any(what.endswith("OWNER_CONTACT, Remarks") for what in held_back)
    assert any(what.startswith("Links") for what in held_back)
    assert "made a records packet of" in busy.user(DIRECTOR).open("/audit").text.lower()


def test_a_facility_gets_its_own_records_and_a_parcel_those_of_its_site(busy):
    facility, parcel = packet(busy, "--facility", "pond"), packet(busy, "--parcel", "2460713")
    assert "Clippings" not in all_text(facility)
    assert "Clippings" in all_text(parcel)
    assert "Rake the sluice" not in all_text(facility) + all_text(parcel)  # Though staff's storm mail told of both.
    assert [row[2:] for row in sheet(parcel, "Tax roll")] == [("246-0713", "$100.00")]


def test_notes_lose_what_looks_private_and_keep_what_does_not(town):
    private = {
        "cell-608-555-0177": "cell-[phone held back]",
        "+44 20 7946 0958": "[phone held back]",
        "P.O. Box 12": "[address held back]",
        "N6543 Old Mill Road": "[address held back]",
        "routing 075000000": "[bank detail held back]",
        "4000 0000 0000 0002": "[bank detail held back]",
        "Visa ending in 4242": "[bank detail held back]",
        "XXXX-XXXX-4242": "[bank detail held back]",
        "www.example.org/my/page": "[link held back]",
    }
    public = [
        "Check 2026-06-01",
        "$12,500.00 under § 565-27B(2)",
        "Depth 3.5 ft at 43.0814, -122.4412",
        "word " * 1500 + "x" * 900,
    ]
    notes = [*private, *public]
    town.record(
        *(f'{{type: work, under: a1, duties: inspect, by: Lee, at: 2026-01-01, note: "{one}"}}' for one in notes)
    )
    files = packet(town, "--facility", "pond")
    assert [row[4].partition("Note: ")[2] for row in sheet(files, "History")] == [*private.values(), *public]
    assert "x" * 900 in pdf_text(files["summary.pdf"]).replace(" ", "")


PERMIT = """
permits: [{id: p1, site: s1, party: dev, type: erosion}]
events: [{type: issued, under: p1, at: 2026-01-01}, {type: work_started, under: p1, at: 2026-01-01}]
"""


def test_a_sites_packet_has_what_waits_or_was_returned_and_not_a_fees_note(town, staff):
    town.load(PERMIT)
    town.record("{type: fee, under: p1, fee: erosion, amount: 200, at: 2026-01-01, note: Piggybank Mutual 7731}")
    holder = town.visitor().open(staff.open("/party?id=dev").press("Make a link").page.code.text)
    holder.follow("Log an inspection").submit(by="Sam", phase="Grading", note="Fence down", photos=("a.jpg", photo()))
    staff.open("/submissions").follow("Inspection log").submit(decision="return", reply="Which fence?")
    holder.follow("Construction paused").submit(photos=("b.jpg", photo("red")), documents=("plan.pdf", PDF))
    files = unzipped(staff.open("/reports/packet").submit(site="s1").response.content)
    assert {"photos/photo-1.jpg", "photos/photo-2.jpg", "not-redacted/document-1.pdf"} < set(files)
    assert sorted(row[4] for row in sheet(files, "Sent in by owners")) == ["returned", "waiting"]
    assert all(words in all_text(files) for words in ("Fence down", "Which fence?", "Attached PDFs are not redacted"))
    assert sheet(files, "History")[-1][4].endswith("$200.00 Note: [held back]")
    assert "Piggybank" not in all_text(files)


def test_a_field_or_a_type_that_nobody_has_listed_is_held_back(town, monkeypatch):
    monkeypatch.setitem(readers._PUBLIC, Work, "by duties")
    monkeypatch.delitem(readers._PUBLIC, Waiver)
    town.record(
        "{type: work, under: a1, duties: inspect, by: Lee, at: 2026-01-01, phase: Swordfish}",
        "{type: waiver, under: a1, duty: inspect, reason: Marzipan, at: 2026-01-01}",
    )
    files = packet(town, "--site", "s1")
    details = [row[4] for row in sheet(files, "History")]
    assert details == ["For: Inspect the berm By: Lee Phase: [held back]", "Details: [held back]"]
    assert [count for what, _, count in sheet(files, "Held back") if what.startswith("Other details")] == [2]


def test_a_file_that_is_lost_is_said_to_be_missing(busy):
    for path in (busy.home / "files").glob("*/*"):
        path.unlink()
    files = packet(busy, "--facility", "pond")
    assert set(files) == {"summary.pdf", "tables.xlsx", "letters.pdf", "mail.pdf"}
    assert all_text(files).count("The kept file is missing") == 4


def test_bad_input_is_refused_and_spoils_no_earlier_packet(town, staff):
    assert set(packet(town, "--facility", "pond")) == {"summary.pdf", "tables.xlsx"}
    before = (town.folder / "packet.zip").read_bytes()
    for options, error in [
        (("--facility", "pnd"), "did you mean 'pond'"),
        (("--parcel", "0713"), "unknown parcel '0713'"),
        (("--facility", "pond", "--parcel", "0713"), "either a facility or a parcel"),
        (("--site", "s9"), "unknown site 's9'"),
        ((), "either a facility or a parcel"),
    ]:
        assert error in town.refuses("packet", "--out", "packet.zip", *options)
    assert (town.folder / "packet.zip").read_bytes() == before
    assert "should end in .zip" in town.refuses("packet", "--facility", "pond", "--out", "packet.pdf")
    assert "unknown parcel" in staff.open("/reports/packet").submit(parcel="0713", status=422).errors["parcel"]
