"""The field inspection and its photos, as the server sees them."""

from io import BytesIO

import pytest
from PIL import Image
from pillow_heif import register_heif_opener

from monitor.ingest.packs import CONFIG
from monitor.ingest.uploads import read_photo
from tests.office import ASSOCIATION, STAFF, rows
from tests.visitor import photo

register_heif_opener()
SEEN = {"result-inlet": "ok", "result-berm": "problem", "note-berm": "Muskrat holes", "measure-pool": "4.2"}


@pytest.fixture
def form(staff):
    return staff.open("/facility?id=pond").follow("Inspect")


def sideways(format):
    exif = Image.Exif()
    exif[0x0112], exif[0x010F] = 6, "Pretend Phones"
    return photo(size=(2400, 1800) if format == "JPEG" else (240, 180), format=format, exif=exif.tobytes())


def test_a_failed_item_becomes_a_corrective_action_and_the_owner_is_told(town, mail, form):
    form.submit(SEEN, obligations="a1:inspect:2026-01-01", others="Mend the gate")
    assert "Mean pool depth 4.2 ft" in form.text
    assert rows(town.status()["obligations"], "task", "facility", "party", "due", "status") == [
        ("Repair the berm: Muskrat holes", "pond", "hoa", "2026-01-31", "open"),
        ("Mend the gate", "pond", "hoa", "2026-01-31", "open"),
        ("Inspect the berm", "pond", "hoa", "2026-03-31", "done"),
    ]
    town.run("tick")
    (letter,) = mail.to(ASSOCIATION)
    assert letter["Subject"].startswith("Inspection result: North pond, Heron Hollow")
    assert "2 things need to be put right" in letter.get_body("plain").get_content()
    assert "Repair the berm: Muskrat holes Open" in form.open("/inspect?facility=pond").section("Last findings")


def test_the_owner_hears_of_a_clean_inspection_too_and_only_once(town, mail, form):
    entries = form.entries() | {"result-inlet": "ok"}
    answers = [form.http.post(form.url, data=entries, headers={"Accept": "application/json"}).json() for _ in range(3)]
    assert answers == [{"saved": f"/event?id=inspection-{entries['key'][0]}"}] * 3
    town.run("tick")
    assert "No problem found" in mail.to(ASSOCIATION)[0].get_body("plain").get_content()
    assert (len(town.contents()["event"]), len(town.contents()["letter"])) == (1, 1)


def test_the_checklist_follows_the_type_and_a_town_can_have_its_own(town, staff):
    town.load(
        "sites: [{id: s2, facilities: [{id: rg, type: Bioretention}]}]\n"
        "permits: [{id: p1, site: s1, party: dev, type: erosion}]"
    )
    assert "Mulch is even" in staff.open("/inspect?facility=rg").text
    assert "Inspection" in staff.submit({"result-mulch": "problem"}).page.h1.text
    assert rows(town.status()["obligations"], "under", "party", kind="finding") == [("rg", "city")]
    staff.open("/permit?id=p1").follow("Inspect").submit({"result-tracking": "problem"}, status=422)
    assert "is required" in staff.errors["phase"]
    staff.submit(phase="Grading")
    assert rows(town.status()["obligations"], "due", under="p1") == ["2026-01-02T09:00:00-06:00"]
    (town.home / "checklists.yaml").write_text((CONFIG / "checklists.yaml").read_text().replace("Mulch is", "Bark is"))
    assert "Bark is even" in staff.open("/inspect?facility=rg").text


def test_an_error_keeps_the_answers_and_the_photos(form):
    form.submit(
        SEEN | {"measure-pool": "deep"}, photos=[("a.jpg", photo()), ("b.png", photo(format="PNG"))], status=422
    )
    assert form.errors == {"measure-pool": "Mean pool depth (ft): 'deep' is not a number"}
    assert "Muskrat holes" in form.submit({"measure-pool": "4 1/2"}).text
    assert "4.5 ft" in form.text
    assert len(form.page.select(".photos img")) == 2


@pytest.mark.parametrize(("format", "size"), [("JPEG", (1200, 1600)), ("HEIF", (180, 240))])
def test_a_photo_is_shown_upright_and_small_and_its_original_is_kept(form, format, size):
    original = sideways(format)
    form.submit(SEEN, photos=("IMG_1.html", original))
    shown = form.http.get(form.page.select_one(".photos img")["src"])
    assert shown.headers["Content-Type"] == "image/jpeg"
    assert Image.open(BytesIO(shown.content)).size == size
    assert b"Pretend Phones" not in shown.content
    kept = form.follow("Original").response
    assert kept.content == original
    assert kept.headers["Content-Disposition"] in [f'attachment; filename="IMG_1.{end}"' for end in ("jpg", "heic")]
    assert "sandbox" in kept.headers["Content-Security-Policy"]


def many_pixels(size=(9000, 9000), format="PNG", **options):
    file = BytesIO()
    Image.new("1", size).save(file, format, **options)
    return file.getvalue()


def test_a_large_photo_is_shrunk_in_strips_with_no_seam():
    picture, file = Image.new("RGBA", (3301, 1003), (200, 0, 0, 255)), BytesIO()
    picture.paste((0, 0, 0, 0), (1650, 0, 3301, 1003))
    picture.save(file, "PNG", compress_level=1)
    small = Image.open(BytesIO(read_photo("pond.png", file.getvalue()).display))
    assert small.size == (1600, 486)
    red, clear = (small.crop((left, 0, left + 700, 486)).getextrema() for left in (0, 900))
    assert red[0][0] > 195
    assert red[1][1] < 5
    assert clear == ((255, 255),) * 3


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b"<svg xmlns='http://www.w3.org/2000/svg'><script>alert(1)</script></svg>", "not a whole JPEG"),
        (lambda: photo(size=(640, 480))[:700], "not a whole JPEG"),
        (lambda: photo(format="HEIF")[:-40], "not a whole JPEG"),
        (lambda: photo(format="GIF"), "not a whole JPEG"),
        (many_pixels, "limit of 64 megapixels"),
        (lambda: many_pixels((5000, 4001), "WEBP", lossless=True, method=0), "limit of 20 megapixels for WebP"),
        (lambda: many_pixels((1, 70_000)), "limit of 65,535 pixels"),
        (lambda: photo() + bytes(26 << 20), "limit of 25 MB"),
    ],
)
def test_an_upload_past_a_limit_is_refused_and_not_kept(terminal, content, cause):
    terminal.init_usual()
    form = terminal.user(STAFF).open("/inspect?facility=pond")
    assert cause in form.submit(SEEN, photos=("x.jpg", content()), status=422).errors["photos"]
    assert not (terminal.home / "files").exists()


def test_a_body_past_the_limit_is_refused(staff):
    assert staff.http.post("/inspect?facility=pond", headers={"Content-Length": str(101 << 20)}).status_code == 413
    chunks, kind = iter([b"name=" + b"x" * 600_000] * 2), {"Content-Type": "application/x-www-form-urlencoded"}
    assert staff.http.post("/site/edit", content=chunks, headers=kind).status_code == 413


def test_a_voided_inspection_is_not_mailed_or_else_is_taken_back(town, mail, form):
    form.submit(SEEN).follow("Void").submit(reason="Wrong pond")
    town.run("tick")
    assert mail.mails == []
    form.open("/inspect?facility=pond").submit({"result-inlet": "ok"})
    town.run("tick")
    form.follow("Void").submit(reason="Wrong pond again")
    town.run("tick")
    assert [m["Subject"].partition(":")[0] for m in mail.to(ASSOCIATION)] == [
        "Inspection result",
        "Inspection withdrawn",
    ]


def test_repairs_under_a_superseded_agreement_are_still_shown(town, form):
    form.submit(SEEN).open("/agreement/supersede?id=a1").submit(id="a2", effective="2026-01-02", status=422)
    form.submit(fate="stays").press("Save")
    assert "under=a1" in form.open("/facility?id=pond").follow("Inspect").url
    later = town.at("2026-01-03T09:00").user(STAFF).open("/facility?id=pond").follow("Inspect")
    assert "under=a2" in later.url
    assert "Muskrat holes Open Under a1" in later.section("Last findings")
