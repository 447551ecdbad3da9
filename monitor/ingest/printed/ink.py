"""What can be told from a page's picture without reading it: how it is tilted, and where it is ruled."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from monitor.ingest.printed.words import Rule, Rules

Ink = NDArray[np.bool_]
MAX_TILT = 15
_SAMPLED = 60_000


def whitened(page: Image.Image) -> Image.Image:
    """With grey paper, shadows and shaded cells made white."""
    tile = max(min(page.size) // 100, 1)
    paper = page.reduce(tile).filter(ImageFilter.MaxFilter(5)).resize(page.size, Image.Resampling.BILINEAR)
    shade = np.maximum(np.asarray(paper), 100).astype(np.float32)
    np.divide(265, shade, out=shade)  # In place, since each copy takes four times the memory of the page.
    shade *= np.asarray(page)
    return Image.fromarray(np.minimum(shade, 255, out=shade).astype(np.uint8))


def ink_of(page: Image.Image, lightest: int = 185) -> Ink:
    return np.asarray(page) < lightest


def tilt_of(ink: Ink) -> tuple[float, bool]:
    """The turn to the left that squares the page, in degrees, and whether its lines then run up and down."""
    ys, xs = np.nonzero(ink[:: 1 + len(ink) // 1500, :: 1 + len(ink) // 1500])
    chosen = np.random.default_rng(0).permutation(len(ys))[:_SAMPLED]
    ys = ys[chosen].astype(float)
    xs = xs[chosen].astype(float)

    def sharpness(degrees: float, is_sideways: bool) -> float:
        """How much the ink falls into lines, when seen from this angle."""
        angle = np.radians(degrees + 90 * is_sideways)
        heights = ys * np.cos(angle) - xs * np.sin(angle)
        jitter = np.linspace(0, 1, len(heights))  # Or the rows of pixels would favour no tilt at all.
        counts = np.bincount((heights - heights.min() + jitter).astype(int)).astype(float)
        return float((np.diff(np.sqrt(np.convolve(counts, np.ones(3))[::2])) ** 2).sum())

    rough = [(degrees, way) for degrees in np.arange(-MAX_TILT, MAX_TILT + 0.1, 0.5) for way in (False, True)]
    near, is_sideways = max(rough, key=lambda one: sharpness(*one))
    fine = np.arange(near - 0.5, near + 0.5, 0.05)
    return round(float(max(fine, key=lambda degrees: sharpness(degrees, is_sideways))), 2), is_sideways


def turned(page: Image.Image, degrees: float) -> Image.Image:
    return page.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=255)


def line_height(ink: Ink) -> float:
    """Of the taller letters, judged in narrow strips so that columns and rules count for little."""
    width = max(ink.shape[1] // 12, 1)
    strips = [ink[:, left : left + width].mean(axis=1) > 0.04 for left in range(0, ink.shape[1], width)]
    _, starts, ends = runs(np.array(strips))
    heights = (ends - starts)[ends - starts > 5]
    return float(np.median(heights)) if len(heights) else 20.0


def without_dark_bands(page: Image.Image, em: float) -> Image.Image:
    """White letters on a dark heading become dark on white, in a ruled box."""
    is_dark = ink_of(page, 120)
    is_solid = _share_near(is_dark, 0.6 * em) > 0.5
    pixels = np.array(page)
    for _, top, bottom in zip(*runs(np.array([is_solid.sum(axis=1) > 8 * em])), strict=True):
        columns = np.flatnonzero(is_dark[top:bottom].mean(axis=0) > 0.5)
        band = np.s_[top:bottom, columns.min(initial=page.width) : columns.max(initial=0) + 1]
        if bottom - top > 0.8 * em and len(columns) and is_dark[band].mean() > 0.6:
            pixels[band] = np.minimum((255 - pixels[band]) * (265 / (255 - np.median(pixels[band]))), 255)
            pixels[top : top + 2, band[1]] = 0
            pixels[bottom - 2 : bottom, band[1]] = 0
    return Image.fromarray(pixels)


def letters_only(page: Image.Image, ruled: Ink, em: float) -> Image.Image:
    """Tesseract makes words of dust, grain and rules. A decimal point is as small as dust, but is not alone."""
    ink = ink_of(page) & ~ruled
    ink &= _share_near(ink, 0.2 * em) > 0.035
    ink &= _share_near(ink, 0.7 * em) > 0.009
    return Image.fromarray(np.where((_share_near(ink, 0.1 * em) > 0) & ~ruled, np.asarray(page), np.uint8(255)))


def _share_near(ink: Ink, reach: float) -> NDArray[np.float32]:
    blurred = Image.fromarray(ink.astype(np.uint8) * 255).filter(ImageFilter.BoxBlur(reach))
    share = np.array(blurred, np.float32)
    share /= 255
    return share


def rules_in(ink: Ink, em: float) -> tuple[Rules, Ink]:
    """The ruled lines, and the pixels that they cover."""
    across, covered = _rules(ink, 3 * em, em)
    down, covered_too = _rules(ink.T, 1.1 * em, em)
    # A short upright stroke is a rule only if it joins two others, and is otherwise a bar or a large letter.
    down = [rule for rule in down if rule.end - rule.start > 5 * em or _joins(rule, across, em)]
    kept = np.zeros_like(covered)
    for at, start, end in down:
        kept[int(start) : int(end), max(int(at - em / 3), 0) : int(at + em / 3)] = True
    return Rules(across, down), covered | (covered_too.T & kept)


def _joins(rule: Rule, across: list[Rule], em: float) -> bool:
    met = [one.at for one in across if one.start - em / 3 < rule.at < one.end + em / 3]
    return all(any(abs(at - end) < em / 4 for at in met) for end in (rule.start, rule.end))


def _rules(ink: Ink, shortest: float, em: float) -> tuple[list[Rule], Ink]:
    # Thickened, since a thin line that is not quite level steps from one row of pixels to the next.
    thick = ink | np.roll(ink, 1, axis=0) | np.roll(ink, -1, axis=0)
    rows, starts, ends = runs(thick)
    is_long = ends - starts > shortest
    boxes: list[list[int]] = []
    open_boxes: list[list[int]] = []
    for row, start, end in zip(rows[is_long].tolist(), starts[is_long].tolist(), ends[is_long].tolist(), strict=True):
        open_boxes = [box for box in open_boxes if row - box[1] <= 1]
        box = next((box for box in open_boxes if start < box[3] + em and box[2] - em < end), None)
        if box:
            box[1:] = [row, min(start, box[2]), max(end, box[3])]
        else:
            boxes.append([row, row, start, end])
            open_boxes.append(boxes[-1])
    rules = []
    covered = np.zeros_like(ink)
    for top, bottom, start, end in boxes:
        if bottom - top > 0.6 * em:  # A dark band, whose edges serve as rules.
            rules += [Rule(top, start, end), Rule(bottom, start, end)] if end - start > 3 * (bottom - top) else []
        elif _is_even(ink[top : bottom + 1, start:end]):
            rules.append(Rule((top + bottom) / 2, start, end))
            covered[top : bottom + 1, start:end] = True
    return rules, covered


def _is_even(band: Ink) -> bool:
    """The feet of bold letters can run together too, but are thick and thin by turns."""
    return bool(band.shape[1] > 40 * band.shape[0] or band.mean(axis=1).max() > 0.93)


def runs(ink: Ink) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.intp]]:
    """The row, start and end of each unbroken run of ink."""
    rows, edges = np.nonzero(np.diff(ink, axis=1, prepend=False, append=False))
    return rows[::2], edges[::2], edges[1::2]
