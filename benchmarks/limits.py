"""Gives each input, at its limit, to the command or the page that takes it, and prints the peak of memory.

`python -m benchmarks.limits WORD...` runs only those whose names have one of the words.
"""

import csv
import json
import math
import re
import subprocess
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from datetime import date, datetime, timedelta
from functools import lru_cache, partial
from io import BytesIO, StringIO
from itertools import count, islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from threading import Event, Thread
from time import monotonic
from zipfile import ZIP_DEFLATED, ZipFile

import psutil
from PIL import Image, ImageDraw, ImageFont
from pillow_heif import encode, register_heif_opener

from benchmarks import figures
from benchmarks.case import KEY, SMALL, STAFF, Case, bring_up_to_date, records_of, store_facts, town_in
from benchmarks.daily_work import credentials
from benchmarks.layers import _features, _shapefile
from monitor.ingest import documents, exhibits, pdf_text, uploads
from monitor.ingest.export.yaml_text import as_yaml
from monitor.ingest.files import layout
from monitor.ingest.layers.features import LARGEST_LAYER_MB
from monitor.ingest.readings import LARGEST_BODY
from monitor.ingest.sheets import opening
from monitor.ingest.sheets.table import MAX_ROWS, Table, TooHeavy
from monitor.ingest.text import MB
from monitor.model.records.records_file import MAX_LISTED
from monitor.reports.spreadsheets import as_workbook
from tests.servers import Service, clean_environment

TARGET_MB = 600
Cells = dict[str, str]
_chance = Random(1)
_TOWN = {
    "staff": [{"email": STAFF, "role": "staff"}],
    "sources": [{"id": "g", "measures": "rain", "kind": "increment", "unit": "in", "key": KEY}],
    "parties": [{"id": "p"}],
    "sites": [{"id": "s"}],
    "agreements": [{"id": "a", "site": "s", "party": "p", "effective": "2000-01-01"}],
}


def main(words: list[str]) -> None:
    for name, (make, give) in INPUTS.items():
        if not words or any(word.casefold() in name.casefold() for word in words):
            with TemporaryDirectory() as folder:
                home = Path(folder) / "home"
                _command(["init"], b"", home)
                _command(["import", "town.json"], json.dumps(_TOWN).encode(), home)
                content = make()
                peak, outcome = give(content, home)
            said = f"{peak / 1e6:.0f} MB for {len(content) / MB:.1f} MB of input ({outcome[:160]})"
            figures.amount(name, said, f"at most {TARGET_MB} MB", peak <= TARGET_MB * 1e6)


@contextmanager
def _watched(pid: int) -> Iterator[list[int]]:
    """The most that the process and its children held together, and each one's own peak. For Linux."""
    peaks, done = [0], Event()

    @lru_cache(maxsize=1)
    def children(_moment: int) -> list[psutil.Process]:
        """Slow to find, so it is done only four times a second."""
        return psutil.Process(pid).children(recursive=True)

    def look() -> None:
        with suppress(psutil.Error, OSError, TypeError):
            family = [psutil.Process(pid), *children(int(4 * monotonic()))]
            # A child that has not yet started its own program still counts its parent's memory.
            family = {tuple(one.cmdline()): one for one in family}.values()
            states = [Path(f"/proc/{one.pid}/status").read_text() for one in family]
            sizes = [[1024 * int(re.search(rf"{key}:\s+(\d+)", one)[1]) for one in states] for key in ("RSS", "HWM")]
            peaks[0] = max(peaks[0], sum(sizes[0]), *sizes[1])

    def watch() -> None:
        while not done.wait(0.05):
            look()

    watcher = Thread(target=watch)
    watcher.start()
    try:
        yield peaks
    finally:
        done.set()
        watcher.join()
        look()


def _command(arguments: list[str], content: bytes, home: Path) -> tuple[int, str]:
    if content:
        (home.parent / arguments[1]).write_bytes(content)
    with (
        subprocess.Popen(
            [sys.executable, "-m", "monitor", *arguments],
            env=clean_environment(home=home),
            cwd=home.parent,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        ) as process,
        _watched(process.pid) as peaks,
    ):
        out, errors = process.communicate()
    assert process.returncode in (0, 2), errors
    return peaks[0], (errors if process.returncode else out).strip().partition("\n")[0]


def _posted(address: str, field: str, content: bytes, home: Path, at_once: int = 6) -> tuple[int, str]:
    """As a form's file, or with no `field` as a body."""
    town = town_in(home)
    cookies, _ = credentials(town)
    town.database.close()
    service = Service(home.parent / "log", clean_environment(home=home, backups_kept="0")).ready()
    try:
        service.http.cookies.update(cookies)
        csrf = re.search(r'name="csrf"\s+value="([^"]+)"', service.http.get("/import").text)[1]
        form = {"data": {"csrf": csrf}, "files": {field: ("file", content)}}
        sent = form if field else {"content": content, "headers": {"Authorization": f"Bearer {KEY}"}}
        with _watched(service.process.pid) as peaks, ThreadPoolExecutor(at_once) as pool:
            answers = list(pool.map(lambda _: service.http.post(address, timeout=600, **sent), range(at_once)))
        return peaks[0], f"{at_once} at once, answered {sorted({answer.status_code for answer in answers})}"
    finally:
        service.stop()


def _fitting(kind: str, row: Callable[[int], Cells]) -> list[Cells]:
    table = Table([], {})
    with suppress(TooHeavy):
        for number in range(MAX_ROWS + 1):
            table.add(number, row(number))
            table.check_weight(opening.ROW_WEIGHTS[kind])
    return list(table.rows.values())[:-1]


def _csv(rows: Iterable[Cells]) -> bytes:
    file = StringIO()
    for number, row in enumerate(rows):
        csv.writer(file).writerows([row.values()] if number else [row, row.values()])
        if file.tell() > (opening.LARGEST_MB - 0.1) * MB:
            break
    return file.getvalue().encode()


def _table(kind: str, row: Callable[[int], Cells], **needed: Callable[[int], dict]) -> tuple[Callable, Callable]:
    """`needed` makes the records that a row names, by their section. They are loaded first."""

    def give(content: bytes, home: Path) -> tuple[int, str]:
        if needed:
            records = {section: [one(n) for n in range(content.count(b"\n"))] for section, one in needed.items()}
            _command(["import", "needed.json"], json.dumps(records).encode(), home)
        return _as(kind)(content, home)

    return lambda: _csv(_fitting(kind, row)), give


def _as(kind: str) -> Callable[[bytes, Path], tuple[int, str]]:
    return partial(_command, ["import", "table", "--as", kind])


def _facility(number: int, own_columns: int = 0, width: int = 6) -> Cells:
    place = {"latitude": f"{43 + _chance.random():.6f}", "longitude": f"{-89 + _chance.random():.6f}"}
    own = {f"Own {n}": _chance.randbytes(width // 2).hex() for n in range(own_columns)}
    return {"id": f"SW-{number}", "name": f"Pond {number}", "type": "wet pond", "installed": "2001-06-01"} | place | own


def _party(number: int) -> Cells:
    return {"name": f"Owner {number}", "email": f"owner{number}@example.org"}


def _inventory(number: int) -> Cells:
    owner = {"owner": f"Owner {number}", "email": f"owner{number}@example.org"}
    return _facility(number) | owner | {"document": f"D{number}", "effective": "2016-06-01", "schedule": "annually"}


def _site(number: int) -> Cells:
    return {"id": f"s{number}"}


def _agreement(number: int) -> Cells:
    return {"id": f"a{number}", "site": f"s{number}", "party": "p", "effective": "2016-06-01"}


def _agreement_and_party(number: int) -> Cells:
    return _agreement(number) | {"party": f"Owner {number}", "email": f"owner{number}@example.org"}


def _duty(number: int) -> Cells:
    return {"agreement": f"a{number}", "task": "Inspect the outlet", "schedule": "twice a year, spring and fall"}


def _permit(number: int) -> Cells:
    holder = {"party": f"Builder {number}", "email": f"builder{number}@example.org"}
    steps = {"applied": 40, "issued": 30, "work_started": 20}
    days = {step: f"{date.today() - timedelta(days=ago)}" for step, ago in steps.items()}
    return {"id": f"EC-{number}", "type": "erosion", "site": f"Project {number}"} | holder | days


def _work(number: int) -> Cells:
    return {"under": "a", "date": f"{2001 + number % 20}-06-01", "by": f"Crew {number}", "kind": "maintenance"}


def _workbook() -> bytes:
    rows = _fitting("facilities", partial(_facility, own_columns=24))[:21_000]  # As many as unpack within the limit.
    return as_workbook({"Facilities": [list(rows[0]), *(list(row.values()) for row in rows)]})


def _outlines() -> bytes:
    """A hundred corners each, with all the digits that a GIS writes."""

    def feature(number: int) -> dict[str, object]:
        x, y = -89 + _chance.random(), 43 + _chance.random()
        ring = [[x + math.cos(turn) / 1000, y + math.sin(turn) / 1000] for turn in range(100)]
        values = {"id": f"SW-{number}", "name": f"Owner\u2019s pond {number}"}
        return {"type": "Feature", "properties": values, "geometry": {"type": "Polygon", "coordinates": [ring]}}

    features = map(partial(json.dumps, ensure_ascii=False), map(feature, range(documents.MAX_JSON_VALUES // 320)))
    return f'{{"type": "FeatureCollection", "features": [{",".join(features)}]}}'.encode()[: LARGEST_LAYER_MB * MB]


def _agreements(each: int = documents.MAX_VALUES // 58) -> bytes:
    """With a party, a site, a facility, and two duties that have run for five years."""
    duties = "[{id: i, task: Inspect, schedule: {every: 1 year}}, {id: m, task: Mow, schedule: {every: 6 months}}]"
    sections = {
        "parties": "id: p#, name: Owner #, contacts: [{email: p#@example.org}]",
        "sites": "id: s#, name: Site #, facilities: [{id: f#, type: wet_pond}]",
        "agreements": f"id: a#, site: s#, party: p#, effective: 2021-03-31, duties: {duties}",
    }
    return "".join(
        f"{name}:\n" + "".join(f"- {{{line.replace('#', str(n))}}}\n" for n in range(each))
        for name, line in sections.items()
    ).encode()


def _earlier_part() -> bytes:
    """Release 0.1.0 put 8 MB in each part of an export, which is more values than another records file may hold."""
    return f"{documents.EXPORT_HEADING}\n{as_yaml(records_of(Case('part', 224)))}".encode()


def _sites(number: int) -> bytes:
    sites = [{"id": f"s{n}", "name": f"Site {n}", "extra": {"Note": "x" * 200}} for n in range(number)]
    return json.dumps({"sites": sites}).encode()


def _export() -> bytes:
    """Of the small case. An export has no limit of its own but the size of its ZIP."""
    with TemporaryDirectory() as folder:
        home = Path(folder) / "home"
        store_facts(SMALL, home)
        bring_up_to_date(home)
        _command(["export", "export.zip"], b"", home)
        return (home.parent / "export.zip").read_bytes()


def _picture(kind: str, mode: str, megapixels: float, **options: object) -> bytes:
    """A page of writing."""
    width = int(math.sqrt(megapixels * 1e6 * 3 / 4))
    picture = Image.new(mode, (width, width * 4 // 3), "white")
    font = ImageFont.load_default(40)
    for top in range(300, picture.height - 300, 400):
        ImageDraw.Draw(picture).text((300, top), "The owner shall inspect the pond twice a year.", "black", font)
    file = BytesIO()
    register_heif_opener()
    picture.save(file, kind, **options)
    return file.getvalue()


def _deep_heic(megapixels: float) -> bytes:
    width = int(math.sqrt(megapixels * 1e6 * 3 / 4)) // 2 * 2
    size = width, width * 4 // 3 // 2 * 2
    file = BytesIO()
    encode("RGB;16", size, bytes(6 * math.prod(size)), file, tile_size=512, enc_params={"preset": "ultrafast"})
    return file.getvalue()


def _photo(kind: str, mode: str, megapixels: float, **options: object) -> tuple[Callable[[], bytes], Callable]:
    def make() -> bytes:
        content = _picture(kind, mode, megapixels, **options)
        return content if kind == "HEIF" else content.ljust(uploads.LARGEST_MB * MB, b"\0")

    return make, partial(_posted, "/inspect/photo", "photo")


def _word(paragraphs: bytes) -> bytes:
    space = b"http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    many = paragraphs * ((exhibits.LARGEST_UNPACKED_MB * MB - 200) // len(paragraphs))
    file = BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", b'<w:document xmlns:w="%s">%s</w:document>' % (space, many))
    return file.getvalue()


def _plan_sheets() -> bytes:
    """Each page is as full of lines as it may be."""
    strokes = (b"%d %d m %d %d l S\n" % (n % 600, n % 790, n % 600 + 1, n % 790) for n in count())
    drawing = zlib.compress(b"".join(islice(strokes, pdf_text.LARGEST_PAGE_MB * MB // 23)))
    page = b"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents 3 0 R >>"
    parts = [
        b"<< /Type /Catalog /Pages 2 0 R >>",
        b"<< /Type /Pages /Count 20 /Kids [%s] >>" % b" ".join(b"%d 0 R" % n for n in range(4, 24)),
        b"<< /Filter /FlateDecode /Length %d >>\nstream\n%s\nendstream" % (len(drawing), drawing),
        *[page] * 20,
    ]
    file, places = b"%PDF-1.4\n", b""
    for number, part in enumerate(parts, 1):
        places += b"%010d 00000 n \n" % len(file)
        file += b"%d 0 obj\n%s\nendobj\n" % (number, part)
    index = b"xref\n0 24\n0000000000 65535 f \n%strailer\n<< /Size 24 /Root 1 0 R >>\n" % places
    return file + index + b"startxref\n%d\n%%%%EOF\n" % len(file)


def _readings() -> bytes:
    return json.dumps([{"at": 1_700_000_000 + 60 * n, "value": 0} for n in range(LARGEST_BODY // 32 - 1)]).encode()


def _loggers_file() -> bytes:
    """A row a minute, and nearly as many with rain as a file may have."""
    start = datetime(2010, 1, 1)
    rows = (f"{start + timedelta(minutes=n):%Y-%m-%d %H:%M},{0.001 if n % 6000 < 1100 else 0}\n" for n in count())
    return f"at,value\n{''.join(islice(rows, layout.LARGEST_MB * MB // 20))}".encode()


_EXHIBIT = partial(_command, ["exhibit", "exhibit"])
_MOST_POINTS = 57_000  # As the refusal of a longer layer says.
_MOST = uploads.MAX_MEGAPIXELS
_WEBP, _CMYK, _PROGRESSIVE, _CLEAR, _DEEP = uploads.FEWER_MEGAPIXELS.values()
INPUTS = {
    "CSV of facilities, 6 columns": _table("facilities", _facility),
    "CSV of facilities, 10 columns": _table("facilities", partial(_facility, own_columns=4, width=16)),
    "CSV of facilities, 200 columns": _table("facilities", partial(_facility, own_columns=194)),
    "CSV of facilities, long cells": _table("facilities", partial(_facility, own_columns=2, width=300)),
    "CSV of parties": _table("parties", _party),
    "CSV of an inventory": _table("inventory", _inventory),
    "CSV of agreements": _table("agreements", _agreement_and_party, sites=_site),
    "CSV of duties": _table("duties", _duty, sites=_site, agreements=_agreement),
    "CSV of permits": _table("permits", _permit),
    "CSV of past work": _table("work", _work),
    "CSV past the limit, 200 columns": (lambda: _csv(_facility(n, 194, 2) for n in count()), _as("facilities")),
    "CSV past the limit, one row": (lambda: b"id,name\n" + b"ab," * (8 * MB), _as("facilities")),
    "XLSX of facilities, 30 columns": (_workbook, _as("facilities")),
    "Shapefile of points": (lambda: _shapefile(_features(_MOST_POINTS)), _as("facilities")),
    "GeoJSON of outlines": (_outlines, _as("facilities")),
    "YAML of agreements": (_agreements, partial(_command, ["import", "records.yaml"])),
    "YAML from an earlier export": (_earlier_part, partial(_command, ["import", "records.yaml"])),
    "YAML past the limit": (lambda: _agreements(90_000), partial(_command, ["import", "records.yaml"])),
    "JSON of sites": (lambda: _sites(MAX_LISTED), partial(_command, ["import", "records.json"])),
    "Full export of 500 sites": (_export, partial(_command, ["import", "export.zip"])),
    "JPEG photo, progressive": _photo("JPEG", "RGB", _PROGRESSIVE, progressive=True, subsampling=0),
    "JPEG photo": _photo("JPEG", "RGB", _MOST),
    "JPEG photo, CMYK": _photo("JPEG", "CMYK", _CMYK, progressive=True),
    "PNG photo": _photo("PNG", "RGBA", _MOST, compress_level=1),
    "WebP photo": _photo("WEBP", "RGBA", _WEBP, method=0),
    "HEIC photo": _photo("HEIF", "RGB", _MOST, tile_size=512, enc_params={"preset": "ultrafast"}),
    "HEIC photo, HDR": (partial(_deep_heic, _DEEP), partial(_posted, "/inspect/photo", "photo")),
    "HEIC photo, transparent": _photo("HEIF", "RGBA", _CLEAR, enc_params={"preset": "ultrafast"}),
    "Scan, PNG": (partial(_picture, "PNG", "RGBA", _MOST, compress_level=1), _EXHIBIT),
    "Scan, PDF": (partial(_picture, "PDF", "RGB", _MOST, resolution=260), _EXHIBIT),
    "PDF of plan sheets": (_plan_sheets, _EXHIBIT),
    "DOCX": (partial(_word, b"<w:p/>"), _EXHIBIT),
    "File of readings": (_loggers_file, partial(_command, ["readings", "rain.csv", "--source=g", "--timezone=UTC"])),
    "API body of readings": (_readings, partial(_posted, "/api/v1/sources/g/readings", "")),
}

if __name__ == "__main__":
    main(sys.argv[1:])
