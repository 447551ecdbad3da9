"""The picture of one page of a PDF, or of a PNG, JPEG or TIFF."""

from io import BytesIO
from math import sqrt

from PIL import ExifTags, Image, ImageOps
from pypdfium2 import PdfPage, raw

from monitor.ingest.printed.limits import MAX_PIXELS
from monitor.ingest.uploads import MAX_MEGAPIXELS

_POINTS = 72
_ROWS_AT_A_TIME = 256


def drawn(page: PdfPage, dpi: float) -> Image.Image:
    width, height = page.get_size()
    picture: Image.Image = page.render(min(dpi / _POINTS, sqrt(MAX_PIXELS / (width * height))), grayscale=True).to_pil()
    return picture.convert("L")


def without_text(page: PdfPage) -> PdfPage:
    for one in page.get_objects([raw.FPDF_PAGEOBJ_TEXT]):
        raw.FPDFTextObj_SetTextRenderMode(one, raw.FPDF_TEXTRENDERMODE_INVISIBLE)
    return page


def opened(content: bytes) -> Image.Image:
    return Image.open(BytesIO(content), formats=["PNG", "JPEG", "TIFF"])


def page_count(file: Image.Image) -> int:
    """A phone's JPEG may hold a second picture, which is no page."""
    return getattr(file, "n_frames", 1) if file.format == "TIFF" else 1


def frame(file: Image.Image, number: int) -> Image.Image:
    """In grey. It closes the file, whose colours take four times the memory."""
    file.seek(number - 1)
    if file.width * file.height > MAX_MEGAPIXELS * 1_000_000:
        raise Image.DecompressionBombError
    file.draft("L", None)
    file.load()  # Which turns a TIFF upright.
    picture = Image.new("L", file.size)
    for top in range(0, file.height, _ROWS_AT_A_TIME):
        picture.paste(_grey(file.crop((0, top, file.width, min(top + _ROWS_AT_A_TIME, file.height)))), (0, top))
    picture.getexif()[ExifTags.Base.Orientation] = file.getexif().get(ExifTags.Base.Orientation, 1)
    across, down = (float(one) for one in file.info.get("dpi", (1, 1)))
    file.close()
    ImageOps.exif_transpose(picture, in_place=True)
    is_fax = down > 0 and 1.5 < across / down < 2.5  # Its pixels are twice as tall as they are wide.
    height = picture.height * across / down if is_fax else picture.height
    scale = min(sqrt(MAX_PIXELS / (picture.width * height)), 1)
    return picture.resize((max(round(picture.width * scale), 1), max(round(height * scale), 1)))


def _grey(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith("I"):  # Sixteen bits, which a plain conversion would make all white.
        picture = picture.convert("I").point(lambda level: level / 256)
    if picture.has_transparency_data:
        picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
    return picture.convert("L")
