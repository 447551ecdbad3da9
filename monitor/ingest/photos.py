"""Makes the small copy of a photo, with the whole of it in memory at most once."""

from collections.abc import Callable, Mapping
from io import BytesIO

from PIL import ExifTags, Image, ImageOps
from pillow_heif import open_heif, register_heif_opener

from monitor.ingest.uploads import LONGEST_SIDE

_FORMATS = {"JPEG": "image/jpeg", "PNG": "image/png", "WEBP": "image/webp", "HEIF": "image/heic"}
_PIXELS_TO_A_STRIP = 1_000_000
_Box = tuple[int, int, int, int]


def small_copy(content: bytes, pixels: int, megapixels: int, fewer: Mapping[str, int]) -> tuple[str, bytes]:
    """Its media type, and an upright JPEG. A `DecompressionBombError` says which limit it is past."""
    register_heif_opener(thumbnails=False)
    try:
        photo = Image.open(BytesIO(content), formats=list(_FORMATS))
    except Image.DecompressionBombError:
        raise _too_many(megapixels) from None
    with photo:
        _check_size(photo, megapixels, fewer)
        if photo.format == "HEIF":
            small = _from_heic(content, pixels)
        else:
            longest = max(photo.size)
            photo.draft(None, (-(-pixels * photo.width // longest), -(-pixels * photo.height // longest)))
            small = _shrunk(photo.size, photo.crop, pixels)
            small.getexif()[ExifTags.Base.Orientation] = photo.getexif().get(ExifTags.Base.Orientation, 1)
        display = BytesIO()
        ImageOps.exif_transpose(small).save(display, "JPEG", quality=82)
        return _FORMATS.get(photo.format or "", "image/jpeg"), display.getvalue()  # Some phones' JPEGs open as MPO.


def _check_size(photo: Image.Image, most: int, fewer: Mapping[str, int]) -> None:
    megapixels = photo.width * photo.height / 1_000_000
    if megapixels > most:
        raise _too_many(most)
    if max(photo.size) > LONGEST_SIDE:
        raise Image.DecompressionBombError(f"has a side that is longer than the limit of {LONGEST_SIDE:,} pixels")
    is_heic = photo.format == "HEIF"
    kinds = {
        "WebP": photo.format == "WEBP",
        "CMYK JPEG": photo.mode == "CMYK",
        "progressive JPEG": photo.info.get("progressive"),
        "transparent HEIC": is_heic and photo.has_transparency_data,
        "HDR HEIC": is_heic and photo.info.get("bit_depth", 8) > 8,
    }
    kind = next((name for name, is_so in kinds.items() if is_so), "")
    if megapixels > fewer.get(kind, most):
        raise _too_many(fewer[kind], f" for {kind}; send it as an ordinary JPEG")


def _too_many(megapixels: int, more: str = "") -> Exception:
    return Image.DecompressionBombError(f"has more than the limit of {megapixels} megapixels{more}")


def _from_heic(content: bytes, pixels: int) -> Image.Image:
    """From the decoder's own buffer, which is upright already. Pillow would copy the whole of it."""
    photo = open_heif(BytesIO(content))
    data = memoryview(photo.data)

    def strip(box: _Box) -> Image.Image:
        _, top, width, bottom = box
        rows = data[top * photo.stride : bottom * photo.stride]
        return Image.frombytes(photo.mode, (width, bottom - top), rows, "raw", photo.mode, photo.stride)

    return _shrunk(photo.size, strip, pixels)


def _shrunk(size: tuple[int, int], strip: Callable[[_Box], Image.Image], pixels: int) -> Image.Image:
    """On white, a strip at a time."""
    width, height = size
    factor = max(max(size) // pixels, 1)
    small = Image.new("RGB", (-(-width // factor), -(-height // factor)), "white")
    step = factor * max(_PIXELS_TO_A_STRIP // (width * factor), 1)
    for top in range(0, height, step):
        part = strip((0, top, width, min(top + step, height))).convert("RGBA").reduce(factor)
        small.paste(part, (0, top // factor), part)
    small.thumbnail((pixels, pixels))
    return small
