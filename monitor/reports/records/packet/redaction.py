"""Takes private details out of text: those on record however they are spaced, and others by their shape."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Literal

Kind = Literal["email", "phone", "name", "address", "bank detail", "link"]
Span = tuple[int, int, Kind]
SHORTEST = 4
"""A detail with fewer letters and digits than this is not looked for in text, where it would match by chance."""

_PHONE_DIGITS = 7
_WORD = re.compile(r"[^\W\d_]+|\d+")
_STREETS = "Street|St|Avenue|Ave|Road|Rd|Lane|Ln|Drive|Dr|Court|Ct|Way|Boulevard|Blvd|Circle|Cir|Place|Pl|Trail|Terrace"
_PAID_BY = "check|cheque|chk|account|acct|a/c|routing|aba|wire|ach|iban|card|confirmation|ref|bond|loc"
_LAST_DIGITS = "last (?:4|four)(?: digits)?|(?:card|account|acct|visa|mastercard|amex)(?: end(?:ing|s)(?: in)?)?"
_SHAPES: list[tuple[Kind, str]] = [
    ("link", r"(?i)\b(?:(?:https?|webcal|ftp)://|www\.)[^\s<>]*[^\s<>.,;:)]"),
    ("link", r"(?i)(?<![0-9a-f])[0-9a-f]{40,}"),
    ("email", r"[\w.!#$%&'*+/^`{|}~-]{1,64}@[\w-]+(?:\.[\w-]+)*"),
    ("phone", r"(?<!\d)(?<!\d-)(?:\+?1[ .-]?)?(?:\(\d{3}\)\s?|\d{3}[\s./-]{1,2})\d{3}[\s.-]{0,2}\d{4}(?!-?\d)"),
    ("phone", r"(?<![\d$.-])\d{3}(?:\.|-\n?)\d{4}(?!-?\d)"),
    ("phone", r"\+\d{1,3}(?:[ .-]?\(?\d\)?){7,12}"),
    ("address", r"(?i)\b(?:P\.? ?O\.?|Post Office)\s+Box\s+\w+"),
    ("address", rf"\b(?:[NSEW]\d+ ?)?[NSEW]?\d+\s(?:[A-Z][\w.]*\s|\d+(?:st|nd|rd|th)\s){{1,3}}(?:{_STREETS})\b"),
    (
        "bank detail",
        rf"(?i)\b(?:{_PAID_BY})\b\.?(?: number| no\.?)?[ :#]{{0,3}}[a-z-]{{0,6}}\d(?:[ -]?\d){{3,}}\w*",
    ),
    ("bank detail", rf"(?i)(?:\b(?:{_LAST_DIGITS})\b[ :#]{{0,3}}|(?:\bx{{2,}}|[*•]{{2,}})[ x*•-]{{0,16}})\d{{4}}\b"),
    ("bank detail", r"(?<![\w.])\d{8,}(?!\w)|\b\d{4}(?:[ -]\d{4}){3,}\b"),
]
_A_DATE = re.compile(r"\b(?:19|20)\d\d-\d\d-\d\d")


def squashed(text: str) -> str:
    return "".join(_WORD.findall(text)).casefold()


class Redactor:
    def __init__(self, private: Mapping[str, Kind], names: Iterable[str], public: Iterable[str]) -> None:
        """`names` are single words, taken out where they have a capital. `public` may look private, and is not."""
        self._private = {squashed(text): kind for text, kind in private.items() if len(squashed(text)) >= SHORTEST}
        self._in_order = sorted(self._private)
        self._as_written = set(private)
        self._names = set(map(squashed, names))
        self._public = set(map(squashed, public))
        self.taken: Counter[Kind] = Counter()

    def __call__(self, text: str) -> str:
        kept = []
        done = 0
        for start, end, kind in sorted([*self._known(text), *self._shaped(text)], key=lambda span: (span[0], -span[1])):
            if start >= done:
                kept += [text[done:start], f"[{kind} held back]"]
                self.taken[kind] += 1
            done = max(done, end)
        return "".join([*kept, text[done:]])

    def _known(self, text: str) -> Iterator[Span]:
        """Whole words only, whatever lies between them, so that a line break or other punctuation hides nothing."""
        words = list(_WORD.finditer(text))
        for first, word in enumerate(words):
            if word[0][0].isupper() and word[0].casefold() in self._names:
                yield word.start(), word.end(), "name"
            run = ""
            for last in range(first, len(words)):
                run += words[last][0].casefold()
                place = bisect_left(self._in_order, run)
                if place == len(self._in_order) or not self._in_order[place].startswith(run):
                    break
                # Check 1215 is not in the date 12-15, or the sum $12.15.
                is_chance = last > first and run.isdigit() and len(run) < _PHONE_DIGITS
                start = word.start()
                end = words[last].end()
                if run in self._private and (not is_chance or text[start:end] in self._as_written):
                    yield start, end, self._private[run]

    def _shaped(self, text: str) -> Iterator[Span]:
        for kind, shape in _SHAPES:
            for found in re.finditer(shape, text):
                is_dated = kind == "bank detail" and _A_DATE.search(found[0])  # Such as "check 2026-06-01".
                if kind == "email" or not (is_dated or squashed(found[0]) in self._public):
                    yield found.start(), found.end(), kind
