"""Parts one sentence into its tasks, and each task from the words that say when."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, zip_longest
from typing import NamedTuple

from monitor.model import fields
from monitor.model.pack import Pack
from monitor.wording.phrases import JOINS, Amount, By, Deadline, During, Either, Mark, Often, Phrase, Question
from monitor.wording.rain import is_about_rain
from monitor.wording.reading import GRAMMAR
from monitor.wording.sentences import DONE, ORDER

Stretch = tuple[int, int]
_NEXT_TASK = re.compile(
    rf"(?:[,;]\s*(?:and\s+|but\s+)?|\s+and\s+)(?=(?:then\s+|also\s+)?(?:shall\s+|must\s+)?(?:be\s+)?(?:{ORDER}|{DONE})"
    rf"|(?:\w+\s+){{1,4}}(?:shall|must)\s)",
    re.IGNORECASE,
)
_NOT_WEATHER = re.compile(r"[\s-]*(water|sewer|drain|garden|gauge|gage|barrel|inlet|pipe|that\s+(the|any|an?)\b)", re.I)
_AFTER_A_SEASON = re.compile(
    rf"\s+({ORDER}|{DONE}|(to|for|by|so|at|on|in|from|using|unless|until|before|as|shall|must|but|owners?)\b"
    r"|clean|maintenance|task|mowing)",
    re.IGNORECASE,
)
_ON_THE_EDGE = re.compile(r"more|sooner|earlier|whichever|round", re.IGNORECASE)
_HEDGE = re.compile(
    r"\b(except|unless|until|if|when(ever)?|once|twice|never|only|after|before|prior|following(?!\s*[:.]|\s+\w+\s*:)"
    r"|within(?!\s+the)|early|late|mid|every|may|approximately|about|up to|permitting|provided|thereafter|then|other"
    r"|(no|not)(?!\s+(less|more|shorter|lower|taller|higher)\s+than\s+\S+\s+(in|f))|times|first|at most|maximum"
    r"|(in|during) (the )?(spring|summer|fall|autumn|winter)|right to|authori[sz]ed|entitled"
    r"|(hour|day|week|month|year|season)s?|(19|20)\d\d)\b.*",
    re.IGNORECASE,
)
_SUBJECT = re.compile(r"^(?P<who>.{0,60}?)\b(?:shall|must|will|should|agrees? to|(?:is|are) to)\s+(?!be\b|not\b)", re.I)


class Task(NamedTuple):
    text: str
    wording: str
    doubt: str = ""
    """Words outside the wording that may change when it is due."""
    who: str = ""


def tasks_in(sentence: str, pack: Pack) -> Iterator[Task]:
    stretches = _stretches(sentence, pack)
    start = 0
    for gap in _NEXT_TASK.finditer(sentence):
        own = [one for one in stretches if start <= one[0] and one[1] <= gap.start()]
        # "Each spring, inspect the outlet and clear it" is one task, unless the rest has a time of its own.
        is_fronted = bool(own) and not re.search(r"\w", sentence[start : own[-1][0]])
        is_whole = not is_fronted or (re.search(r"\w", sentence[own[-1][1] : gap.start()]) and own[-1] != stretches[-1])
        if own and is_whole and not any(first < gap.end() < last for first, last in stretches):
            yield _task(sentence, start, gap.start(), own)
            start = gap.end()
    yield _task(sentence, start, len(sentence), [one for one in stretches if one[0] >= start])


def _task(sentence: str, start: int, end: int, stretches: Sequence[Stretch]) -> Task:
    edges = [start, *(edge for stretch in stretches for edge in stretch), end]
    between = [sentence[first:last] for first, last in zip(edges[::2], edges[1::2], strict=True)]
    wording = ""
    for before, (first, last) in zip(between, stretches, strict=False):
        wording += (" and " if wording and re.search(r"\b(and|or)\W*$", before) else " ") + sentence[first:last]
    wording += ")" * (wording.count("(") - wording.count(")"))
    rest = " ".join(re.sub(r"(\b(and|or|but)\b|[\s,;:(\u2013\u2014-])+$", "", part) for part in between[:-1])
    rest = " ".join(re.sub(r"\s+(?=[,;])", "", f"{rest} {between[-1].lstrip(') ')}").split())
    subject = _SUBJECT.match(rest)
    doubt = _HEDGE.search(rest)
    text = re.sub(r"^(\W|shall\b|must\b|be\b)+|[\s.,;:]+$", "", rest[subject.end() if subject else 0 :])
    hedge = doubt[0].rstrip(".,;: ") if doubt else ""
    return Task(fields.sentence(text), wording.strip(), hedge, subject["who"] if subject else "")


def _stretches(sentence: str, pack: Pack) -> list[Stretch]:
    """Where the grammar finds a schedule."""
    phrases = list(GRAMMAR.phrases(sentence, pack.seasons))
    found = []
    for is_known, known in groupby(_in_context(phrases, sentence), lambda phrase: phrase.meaning is not Mark.UNKNOWN):
        run = list(known)
        if is_known and any(map(_sets_a_time, run)):
            inner = [phrase for phrase in run if not _is_loose(phrase)]
            found.append((inner[0].start, inner[-1].end))
    return found


def _in_context(phrases: Sequence[Phrase], sentence: str) -> Iterator[Phrase]:
    """Many of the grammar's words have other uses in a sentence: "may", "fall leaves", "mow to 6 inches"."""
    pairs = zip_longest(phrases, phrases[1:])
    plain = [p._replace(meaning=Mark.UNKNOWN) if _is_other_use(p, next_one, sentence) else p for p, next_one in pairs]
    for _, group in groupby(plain, lambda p: is_about_rain(p.meaning) or p.meaning is Mark.COMMA):
        run = list(group)
        leads = [p.start for p in run if p.meaning is Mark.AFTER or isinstance(p.meaning, Deadline)]
        leads = leads or [p.start for p in run if any(isinstance(other.meaning, Amount) for other in run)]
        is_storm = bool(leads) and any(p.meaning is Mark.RAIN and p.start >= leads[0] for p in run)
        for phrase in run:
            is_stray = is_about_rain(phrase.meaning) and not (is_storm and phrase.start >= leads[0])
            yield phrase._replace(meaning=Mark.UNKNOWN) if is_stray else phrase


def _is_other_use(phrase: Phrase, next_one: Phrase | None, sentence: str) -> bool:
    after = sentence[phrase.end :]
    is_before_a_noun = bool(next_one and next_one.meaning is Mark.UNKNOWN and next_one.text.isalpha())
    if phrase.meaning is Mark.RAIN:
        return bool(_NOT_WEATHER.match(after)) and not re.match(r"[\s-]*water\s+event", after)
    if phrase.meaning is Mark.AS_NEEDED:
        return bool(re.match(r"\s+(by|under|in\s+(section|exhibit))\b", after, re.IGNORECASE))
    if isinstance(phrase.meaning, By):
        return bool(re.match(r",? \d{4}\b", after))
    if isinstance(phrase.meaning, During) and is_before_a_noun and not _AFTER_A_SEASON.match(after):
        return True
    return phrase.text in ("may", "MAY") and bool(re.match(r"\s+(?!and\b|or\b|AND\b|OR\b)[A-Za-z]", after))


def _sets_a_time(phrase: Phrase) -> bool:
    marks = (Mark.RAIN, Mark.AS_NEEDED, Mark.VAGUE, Mark.ODD, Mark.EVEN)
    return isinstance(phrase.meaning, Often | Either | During | By | Question) or phrase.meaning in marks


def _is_loose(phrase: Phrase) -> bool:
    """Whether it belongs to the task, when it comes at either end of the wording."""
    if phrase.meaning is Mark.FILLER:
        return not _ON_THE_EDGE.search(phrase.text)
    is_glue = phrase.meaning is Mark.ABOUT_RAIN and not phrase.note and phrase.text.lower() not in ("falls", "occurs")
    return phrase.meaning in JOINS or is_glue
