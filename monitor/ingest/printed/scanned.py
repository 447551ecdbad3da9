"""Reads the picture of a page: squares it, takes out its ruled lines, and finds which way is up."""

import re
from statistics import median
from time import monotonic
from typing import NamedTuple

import numpy as np
from PIL import Image

from monitor.ingest.printed.ink import (
    Ink,
    ink_of,
    letters_only,
    line_height,
    rules_in,
    tilt_of,
    turned,
    whitened,
    without_dark_bands,
)
from monitor.ingest.printed.layout import laid_out
from monitor.ingest.printed.limits import MAX_PIXELS, PAGE_SECONDS
from monitor.ingest.printed.numbers import checked
from monitor.ingest.printed.staggered import read_apart
from monitor.ingest.printed.tesseract import Seen, recognise
from monitor.ingest.printed.words import Rules, Scanned, Word, lines_of

LEGIBLE = 0.75
"""The share of a page's letters that must be in words of which Tesseract is fairly sure."""
_UPRIGHT = 0.5
_FAIRLY_SURE = 70
_LEAST_INK = 300
_LETTERS_HIGH = 30
"""Pixels, to which small print is enlarged."""


class _Attempt(NamedTuple):
    seen: list[Seen]
    rules: Rules
    ink: Ink
    turn: float

    @property
    def sure(self) -> int:
        return sum(len(one.text) for one in self.seen if one.confidence > _FAIRLY_SURE and one.text[2:])

    @property
    def share(self) -> float:
        return self.sure / max(sum(len(one.text) for one in self.seen if re.search(r"\w{3}", one.text)), 1)


def read_picture(picture: Image.Image) -> Scanned:
    until = monotonic() + PAGE_SECONDS
    page = whitened(picture)
    ink = ink_of(page)
    if ink.sum() < _LEAST_INK:
        return Scanned([])
    tilt, is_sideways = tilt_of(ink)
    attempts = []
    for quarter in (270, 90, 0, 180) if is_sideways else (0, 180, 270, 90):
        attempts.append(_attempt(page, tilt + quarter, until))
        if attempts[-1].share > _UPRIGHT:
            break
    best = max(attempts, key=lambda attempt: attempt.sure)
    if best.share < _UPRIGHT / 2:  # Handwriting, a drawing or a photograph.
        return Scanned([], is_legible=False)
    return Scanned(laid_out(_words(best), best.rules, len(best.ink)), best.turn, best.share >= LEGIBLE)


def _attempt(page: Image.Image, turn: float, until: float) -> _Attempt:
    page = turned(page, turn)
    high = line_height(ink_of(page))
    scale = min(_LETTERS_HIGH / high, 3, (MAX_PIXELS / (page.width * page.height)) ** 0.5)
    if not 0.7 < scale < 1.1:
        page = page.resize((round(page.width * scale), round(page.height * scale)), Image.Resampling.LANCZOS)
        high *= scale
    em = 1.3 * high
    page = without_dark_bands(page, em)
    rules, ruled = rules_in(ink_of(page, 200), em)
    cleaned = letters_only(page, ruled, em)
    seen = read_apart(cleaned, em, lambda part: recognise(part, max(until - monotonic(), 0)))
    return _Attempt(seen, rules, ink_of(cleaned), turn)


def _words(attempt: _Attempt) -> list[Word]:
    seen = [_tightened(one, attempt.ink) for one in attempt.seen]
    tall = [one.bottom - one.top for one in seen if re.fullmatch(r"[^gjpqyQJ,;()|/]*[A-Zbdfhkl\d]\w*", one.text)]
    em = median(tall or [_LETTERS_HIGH]) / 0.72
    placed = {_placed(one, em, attempt.ink): one for one in seen if not _is_dirt(one, em, attempt.ink)}
    words = []
    for line in lines_of(placed):
        for n, (word, (text, is_doubtful)) in enumerate(zip(line, checked([placed[one] for one in line]), strict=True)):
            is_apart = n == 0 or word.left - line[n - 1].right > em
            bullet = _bullet(placed[word], em, attempt.ink) if is_apart and line[n + 1 :] else ""
            words.append(word._replace(text=bullet or text, is_doubtful=is_doubtful and not bullet))
    return words


def _tightened(seen: Seen, ink: Ink) -> Seen:
    """Tesseract's box for a word can take in the white space round it."""
    own = ink[seen.top : seen.bottom, seen.left : seen.right]
    rows = np.flatnonzero(own.any(axis=1))
    columns = np.flatnonzero(own.any(axis=0))
    if not len(rows):
        return seen._replace(right=seen.left, bottom=seen.top)
    narrowed = seen._replace(left=seen.left + int(columns[0]), right=seen.left + int(columns[-1]) + 1)
    return narrowed._replace(top=seen.top + int(rows[0]), bottom=seen.top + int(rows[-1]) + 1)


def _placed(seen: Seen, em: float, ink: Ink) -> Word:
    if re.search(r"[^\W_]", seen.text):
        # Little ink hangs below the baseline.
        weights = ink[seen.top : seen.bottom, seen.left : seen.right].sum(axis=1)
        baseline = seen.top + float(np.flatnonzero(weights >= 0.45 * np.percentile(weights, 80))[-1])
        is_hanging = re.search(r"[gjpqy()\[\]]", seen.text) and seen.bottom - baseline < 0.1 * em
        baseline -= 0.2 * em * bool(is_hanging)
    else:
        baseline = (seen.top + seen.bottom) / 2 + (0.5 if seen.text in "*\"'" else 0.3) * em
    return Word(seen.text, seen.left, seen.right, baseline, em)


def _is_dirt(seen: Seen, em: float, ink: Ink) -> bool:
    """A speck, or a punched hole."""
    own = ink[seen.top : seen.bottom, seen.left : seen.right]
    size = max(own.shape)
    if not own.any() or size < 0.17 * em or (size < 0.3 * em and seen.text in ".,:;'`\u2018\u2019_"):
        return True
    return min(own.shape) > 0.9 * em and bool(own.mean() > 0.65)


def _bullet(seen: Seen, em: float, ink: Ink) -> str:
    """By its shape, since it is read as e, ¢, ~ or whatever else."""
    own = ink[seen.top : seen.bottom, seen.left : seen.right]
    height, width = own.shape
    if seen.text[2:]:
        return ""
    if height < 0.16 * em and width > 2 * height:
        return "-"
    return "•" if max(own.shape) < min(0.5 * em, 1.4 * min(own.shape)) and own.mean() > 0.66 else ""
