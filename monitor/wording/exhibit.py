"""Drafts duties from a maintenance exhibit. A person confirms each, so what is in doubt is listed and not guessed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from monitor.model.pack import Pack
from monitor.wording.reading import Reading, read_wording
from monitor.wording.sentences import DONE, ORDER, Block, blocks
from monitor.wording.tasks import Task, tasks_in

LONGEST_SENTENCE = 1500
_UPKEEP = re.compile(rf"^{ORDER}|\b(shall|must|will|should|to)\s+(\w+\s+){{0,2}}({ORDER}|{DONE})", re.IGNORECASE)
_BINDS = re.compile(rf"^{ORDER}|\b(shall|must|should|required|responsible for|agrees? to|(is|are) to)\b", re.IGNORECASE)
_WORK = re.compile(rf"\b({ORDER}|inspection|mowing|removal|cleaning|dredging|sweeping|vacuuming|maintenance)", re.I)
_ONLY_LEADS_IN = re.compile(
    r".*\bfollowing\b.*|((routine|required|maintenance|inspections?|tasks?|activities|items|requirements|and)\s*)*",
    re.IGNORECASE,
)
_EXHIBIT = re.compile(r"(exhibit|attachment|appendix|schedule)\s+\W?([A-Z]|\d+)\b", re.IGNORECASE)
_THE_CITY = r"(the )?(city|village|town|county|municipality|(public works )?director)\b"
_CITY = re.compile(rf"{_THE_CITY}(?!.*\b(and|or|owner)\b).{{0,30}}", re.IGNORECASE)
_BY_THE_CITY = re.compile(rf"{DONE} by {_THE_CITY}|: {_THE_CITY}(:|$)", re.IGNORECASE)
_TABLE_HEAD = re.compile(r"(\w+ )?(frequency|schedule|when|how often|interval|timing)", re.IGNORECASE)


@dataclass(frozen=True)
class Draft:
    sentence: str
    task: str
    wording: str
    reading: Reading
    clause: str = ""
    heading: str = ""
    is_citys: bool = False


class _Place:
    """Where the reader is: under which exhibit, clause and heading."""

    def __init__(self) -> None:
        self.exhibit = ""
        self.heading = ""
        self.numbers: dict[str, str] = {}
        self.lead: Draft | None = None
        """Such as "Each spring:", whose schedule is that of the items under it."""
        self.lead_style = ""
        self.lead_is_used = False
        self.is_in_table = False
        """Of duties, so that each of its rows is one."""

    @property
    def clause(self) -> str:
        number = ""
        for own in self.numbers.values():
            separator = "" if own.startswith("(") else "."
            number = own if own.startswith(f"{number}.") else f"{number}{separator}{own}".lstrip(".")
        return ", ".join(filter(None, [self.exhibit, number]))

    def enter(self, block: Block) -> None:
        self.is_in_table &= bool(block.cells[1:])
        if block.number:
            styles = list(self.numbers)
            for deeper in styles[styles.index(block.style) :] if block.style in styles else ():
                del self.numbers[deeper]
            self.numbers[block.style] = block.number
        elif block.number is None and len(self.numbers) > 1:  # Plain text ends the list under a clause.
            self.numbers = dict([next(iter(self.numbers.items()))])

    def end_lead(self) -> Iterator[Draft]:
        if self.lead and self.lead.task and not self.lead_is_used:
            yield self.lead
        self.lead = None
        self.lead_is_used = False


def drafts_of(text: str, pack: Pack) -> Iterator[Draft]:
    place = _Place()
    for block in blocks(text):
        place.enter(block)
        if block.style and block.style == place.lead_style:
            yield from place.end_lead()
        for sentence in [" | ".join(block.cells)] if block.cells[1:] else block.sentences:
            if len(sentence) > LONGEST_SENTENCE:
                question = f"Which duties are in this? It runs on past the limit of {LONGEST_SENTENCE:,} characters."
                yield Draft(f"{sentence[:300]}…", "", "", Reading(question=question), place.clause)
            else:
                yield from _drafts(sentence, block, place, pack)
    yield from place.end_lead()


def _drafts(sentence: str, block: Block, place: _Place, pack: Pack) -> Iterator[Draft]:
    is_row = bool(block.cells[1:])
    if is_row and any(map(_TABLE_HEAD.fullmatch, block.cells)):
        place.is_in_table = True
        return
    tasks = _row(block, pack) or list(tasks_in(sentence.replace(" | ", ": "), pack))
    first = tasks[0]
    is_item = block.number is not None or is_row
    is_short = len(sentence.split()) <= 10 and not sentence.endswith(".") and not is_row
    leads_in = bool(first.wording and (is_short or sentence.endswith(":")) and _ONLY_LEADS_IN.fullmatch(first.text))
    is_order = any(_UPKEEP.search(text) for text in (first.text, sentence, *block.cells[1:]))
    is_heading = (
        is_short and not first.wording and (sentence.isupper() or not is_order) and not (place.lead and is_item)
    )
    if leads_in or is_heading or sentence.endswith(":") or (first.who and not is_item):
        yield from place.end_lead()
    if leads_in:
        place.lead = _draft(sentence, first, place, pack)
        place.lead_style = block.style
    elif is_heading:
        named = _EXHIBIT.match(sentence)
        if named:
            place.exhibit = f"{named[1].capitalize()} {named[2]}"
            place.numbers = {}
        place.heading = sentence
    else:
        binds = bool(_BINDS.search(sentence) or _BINDS.search(first.text) or (is_row and is_order))
        is_work = is_order or bool(_WORK.search(sentence))
        for task in tasks:
            if place.lead and not task.wording and (is_order or is_item):
                yield _under_lead(sentence, task, place.lead, place, pack, is_order)
            elif place.is_in_table or (binds and is_work) or (task.wording and (is_work or is_item or binds)):
                place.is_in_table = is_row
                yield _draft(sentence, task._replace(who=task.who or first.who), place, pack)


def _under_lead(sentence: str, task: Task, lead: Draft, place: _Place, pack: Pack, is_order: bool) -> Draft:
    """An item that is only a noun takes its verb from "Inspect the following"."""
    verb = None if is_order else re.match(r"(.+?) the following", lead.task)
    text = f"{verb[1]}: {task.text}" if verb else task.text
    place.lead_is_used = True
    own = _draft(f"{lead.sentence} … {sentence}", task._replace(text=text, wording=lead.wording), place, pack)
    return replace(own, reading=lead.reading if lead.reading.question else own.reading, is_citys=lead.is_citys)


def _row(block: Block, pack: Pack) -> list[Task]:
    """A row of a table has its schedule in a cell of its own."""
    cells = block.cells
    when = [cell for cell in cells if cells[1:] and read_wording(cell, pack).schedules]
    rest = [cell.rstrip(".") for cell in cells if cell not in when and re.search(r"[A-Za-z]{2}", cell)]
    if len(when) != 1 or not rest:
        return []
    text = ": ".join(rest)
    task, *others = tasks_in(text, pack)
    doubt = task.doubt or "; ".join(one.wording for one in (task, *others) if one.wording)
    return [Task(text, when[0], doubt)]


def _draft(sentence: str, task: Task, place: _Place, pack: Pack) -> Draft:
    reading = read_wording(task.wording or task.doubt, pack)
    if task.doubt and not reading.question:
        reading = Reading(question=f"Does “{task.doubt}” change when it is due?")
    is_citys = bool(_CITY.fullmatch(task.who.strip(", ")) or _BY_THE_CITY.search(task.text))
    return Draft(sentence, task.text, task.wording, reading, place.clause, place.heading, is_citys)
