"""Cuts an exhibit into its sentences, whether it was typed, pasted from a table or wrapped by a PDF."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

VERBS = """inspect check examin monitor measur survey test sampl mow cut trim prun weed remov clean clear flush vacuum
    sweep swept dredg excavat scrap till aerat repair replac restor replenish reseed seed replant plant mulch water burn
    control treat stabiliz fill pump lubricat exercis operat maintain submit report certif provid record verif ensur
    perform conduct complet dispos pick rak renew rebuild refresh apply add evaluat assess hir fil
    keep unclog look walk jet drain regrad fertiliz eradicat"""
_STEMS = "|".join(VERBS.split())
ORDER = rf"(?:re-?)?(?:{_STEMS})(?:e|y)?\b"
"""A verb of upkeep, as an order gives it."""
DONE = rf"(?:re-?)?(?:(?:{_STEMS})[a-z]?ed|swept|cut|mown|kept)\b"

_MARKER = re.compile(
    r"\s*(?:[-*\u2022\u25aa\u25cf\u25e6\u00b7\u2013\uf0a7\uf0b7]\s*(?=\D)|o\s+(?=[A-Z])"
    r"|(?P<number>(?:[A-Z]\.?)?\d{1,2}(?:\.\d{1,2})*(?=[.)]\s)|(?:[A-Z]|\d{1,2})(?:\.\d{1,2})+(?=\s+[A-Z])"
    r"|\((?:\d{1,2}|[A-Za-z]|[ivx]{2,4})\)|(?:[A-Za-z]|[ivx]{2,4})(?=[.)]\s))[.)]?\s+)"
)
_CELLS = re.compile(r"\s*(?:\t|\|| {3,}|\.{4,})\s*")
_GOES_ON = re.compile(r"(,|\b(and|or|the|a|an|of|by|in|to|from|through|before|each|every|with|than|shall|be))$")
_END = re.compile(r"(?<!\b[A-Z]\.)(?<!\b(?:No|St|Mr|Ms|Ch|Co)\.)(?<!\b(?:Inc|Wis|Sec|Adm)\.)(?<=\.)\s+(?=[A-Z])")
_FOOTER = re.compile(r"(page )?\d+( of \d+)?|-\s*\d+\s*-", re.IGNORECASE)
_WHAT = re.compile(r"^(task|activity|action|item):\s*", re.IGNORECASE)
_WHEN = re.compile(r"(frequency|schedule|when|how often):\s*(?=\S)", re.IGNORECASE)
_FULL_LINE = 60


@dataclass(frozen=True)
class Block:
    """A paragraph, an item of a list or a row of a table."""

    text: str
    number: str | None = None
    """As typed in front of it; empty for a bullet."""

    @cached_property
    def cells(self) -> list[str]:
        return [cell for cell in _CELLS.split(self.text) if cell]

    @property
    def sentences(self) -> list[str]:
        return _END.split(" ".join(self.text.split()))

    @property
    def style(self) -> str:
        """The same for the items of one list."""
        return re.sub("[a-z]+", "a", re.sub("[A-Z]", "A", re.sub(r"\d+", "1", self.number or "")))


def blocks(text: str) -> Iterator[Block]:
    block = None
    before = ""
    for line in (line.strip() for line in text.replace("\xad", "").splitlines()):
        if _FOOTER.fullmatch(line):
            continue
        marker = _MARKER.match(line)
        label = _WHEN.match(line)
        if block and label:
            block = replace(block, text=f"{_WHAT.sub('', block.text)}\t{line[label.end() :]}")
        elif block and line and not marker and _continues(before, line):
            is_broken_word = bool(re.search(r"[a-z]-$", before))
            block = replace(block, text=f"{block.text}{'' if is_broken_word else ' '}{line}")
        elif line:
            if block:
                yield block
            block = Block(line[marker.end() :], marker["number"] or "") if marker else Block(line)
        before = line or ("" if before.endswith((".", ":")) else f"{before}\n")
    if block:
        yield block


def _continues(before: str, line: str) -> bool:
    """`before` ends in a line break if an empty line lies between them."""
    if not before or "\t" in before + line or "|" in before + line or before.rstrip().endswith((":", ";")):
        return False
    if before.endswith("."):
        return not line[0].isupper() and not re.match(ORDER, line)
    if _GOES_ON.search(before.rstrip()):
        return True
    if re.match(ORDER, line, re.IGNORECASE) and len(before) < _FULL_LINE:
        return False
    is_wrapped = len(before) >= _FULL_LINE and not before.endswith("\n") and not re.match(ORDER, line, re.IGNORECASE)
    return not line[0].isupper() or (is_wrapped and not before.isupper())
