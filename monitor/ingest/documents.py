"""YAML and JSON, with every scalar left as text for the schema to type: 007 stays 007, and 0.05 stays exact."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from sys import intern
from typing import Any

import yaml

from monitor.ingest.text import MB, read_text
from monitor.model.errors import BadInput, Place, Problem, quoted

LARGEST_MB = 32
DEEPEST = 32
MAX_REPEATED = 200_000
"""How many values a file's aliases may stand for, in all."""
MAX_VALUES = 1_000_000
"""Keys count too. Each takes about a hundred times the memory of its shortest spelling."""
MAX_JSON_VALUES = 3_000_000
"""Of a layer, or another service's answer."""
EXPORT_HEADING = "# Part of a full export; see README.txt."
_LARGEST_PART = 9 * MB
"""Release 0.1.0 cut an export's records at 8 MB, whatever that held."""

_NOTHING = {"", "~", "null", "Null", "NULL"}
_MARK = re.compile(r'"(?:[^"\\]++|\\.)*+"?|([,:\[{])')
"""A string; or one of the marks, each of which comes before a key or a value."""
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


class TooManyValues(BadInput):
    def __init__(self, most: int) -> None:
        super().__init__(f"holds more keys and values than the limit of {most:,}; split it")


@dataclass
class Document:
    path: Path
    data: Any
    lines: dict[Place, int] = field(default_factory=dict)
    text: str = ""
    is_exported: bool = False
    """What an export wrote must load, so it may hold twice the values, and any number of records."""

    def empty(self) -> None:
        """Its data and lines take twenty times the room of its text. An error has the lines found again."""
        self.data = None
        self.lines = {}

    def describe(self, problem: Problem) -> str:
        if self.data is None and self.text and not self.lines and problem.place:
            self.lines = parse_document(self.path, self.text).lines
        places = (problem.place[:length] for length in range(len(problem.place), 0, -1))
        line = next((self.lines[place] for place in places if place in self.lines), None)
        return f"{self.path}{f', line {line}' if line else ''}: {problem}"

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Put the file's name and line in front of the errors raised here."""
        try:
            yield
        except BadInput as error:
            error.problems = [Problem((), self.describe(problem)) for problem in error.problems]
            raise


def read_document(path: Path) -> Document:
    return parse_document(path, read_text(path, LARGEST_MB))


def parse_document(path: Path, text: str, most_values: int = MAX_VALUES) -> Document:
    document = Document(path, None, is_exported=text.startswith(EXPORT_HEADING) and len(text) <= _LARGEST_PART)
    with document.blamed():
        if path.suffix.lower() == ".json":
            document.data = parse_json(text, most_values)
        else:
            builder = _Builder(text, 2 * most_values if document.is_exported else most_values)
            document.data = builder.build()
            document.lines = builder.lines
            document.text = text
        if not isinstance(document.data, dict):
            raise BadInput("is empty" if document.data is None else "should hold sections, such as 'sites:'")
    return document


def parse_json(text: str | bytes, most_values: int = MAX_JSON_VALUES) -> Any:
    try:
        text = text if isinstance(text, str) else text.decode(json.detect_encoding(text))
        _check_count(text, most_values)
        data = _JSON.decode(text)
        if _SURROGATE.search(text):  # One without its pair could be neither stored nor shown.
            for piece in json.JSONEncoder(ensure_ascii=False).iterencode(data):
                piece.encode()
    except json.JSONDecodeError as error:
        raise BadInput(f"broken JSON at line {error.lineno}, column {error.colno}: {error.msg}") from None
    except UnicodeDecodeError:
        raise BadInput("broken JSON: it is not UTF-8 text") from None
    except UnicodeEncodeError as error:
        near = error.object[max(error.start - 30, 0) : error.start + 1]
        raise BadInput(f"broken JSON: {quoted(near)} ends in half of a character") from None
    except RecursionError:
        raise _too_deep() from None
    if text.count("{") + text.count("[") <= DEEPEST:
        return data
    level = [data]
    for _ in range(DEEPEST + 1):
        nested = (v.values() if isinstance(v, dict) else v for v in level if isinstance(v, dict | list))
        level = [item for items in nested for item in items]
        if not level:
            return data
    raise _too_deep()


def _check_count(text: str, most: int) -> None:
    if len(text) > most and sum(map(text.count, ",:[{")) > most:
        marks = (found for found in _MARK.finditer(text) if found.lastindex)
        if next(islice(marks, most, None), None):
            raise TooManyValues(most)


def _once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = {}
    for key, value in pairs:
        if key in fields:
            raise BadInput(f"the key {quoted(key)} is given twice")
        fields[key] = value
    return fields


_JSON = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, object_pairs_hook=_once_each)


def _too_deep(where: str = "") -> BadInput:
    return BadInput(f"{where}is nested deeper than the limit of {DEEPEST} levels")


class _Builder:
    """Builds from the parser's events, which is where depth, aliases and line numbers can be watched."""

    def __init__(self, text: str, most_values: int) -> None:
        self._text = text
        self._most_values = most_values
        self._events = self._counted(yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)))
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._size = 0
        self._repeated = 0
        self.lines: dict[Place, int] = {}

    def build(self) -> Any:
        try:
            starts = (event for event in self._events if isinstance(event, yaml.DocumentStartEvent))
            found = [self._value(next(self._events), ()) for _ in starts]
        except yaml.MarkedYAMLError as error:
            mark = error.problem_mark
            opened = error.context_mark
            where = f" at line {mark.line + 1}, column {mark.column + 1}" if mark else ""
            context = f" ({error.context} from line {opened.line + 1})" if opened else ""
            line = "".join(self._text.split("\n")[mark.line : mark.line + 1]) if mark else ""
            hint = "; indent with spaces, not tabs" if line.lstrip(" ").startswith("\t") else ""
            raise BadInput(f"broken YAML{where}: {error.problem}{context}{hint}") from None
        except yaml.YAMLError as error:
            raise BadInput(f"broken YAML: {str(error).splitlines()[0]}") from None
        found = [document for document in found if document is not None]
        if len(found) > 1:
            raise BadInput("holds several YAML documents; remove the '---' between them")
        return found[0] if found else None

    def _counted(self, events: Iterator[Any]) -> Iterator[Any]:
        count = 0
        for event in events:
            count += isinstance(event, yaml.NodeEvent)
            if count > self._most_values:
                raise TooManyValues(self._most_values)
            yield event

    def _value(self, event: Any, place: Place) -> Any:
        line = event.start_mark.line + 1
        self.lines.setdefault(place, line)
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event.anchor or "", line)
        if len(place) > DEEPEST:
            raise _too_deep(f"line {line} ")
        before = self._size
        self._size = self._size + 1
        value: Any
        if isinstance(event, yaml.ScalarEvent):
            value = None if not event.style and event.value in _NOTHING else event.value
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self._value(item, (*place, index)) for index, item in enumerate(self._until_end())]
        else:
            value = self._mapping(place)
        if event.anchor:
            self._anchors[event.anchor] = value, self._size - before
        return value

    def _mapping(self, place: Place) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        merges = False
        for key in self._until_end():
            line = key.start_mark.line + 1
            if not isinstance(key, yaml.ScalarEvent):
                raise BadInput(f"line {line}: a key should be a plain word")
            if key.value in fields:
                raise BadInput(f"line {line}: the key {quoted(key.value)} is given twice")
            name = intern(key.value)
            self.lines[(*place, name)] = line
            fields[name] = self._value(next(self._events), (*place, name))
            merges |= key.value == "<<" and not key.style  # In quotes, it is a name like any other.
        merged = fields.pop("<<") if merges else []
        inherited: dict[str, Any] = {}
        for shared in reversed(merged) if isinstance(merged, list) else [merged]:
            if not isinstance(shared, dict):
                raise BadInput("'<<' should name a set of fields", *place)
            inherited |= shared
        return inherited | fields

    def _alias(self, name: str, line: int) -> Any:
        if name not in self._anchors:
            raise BadInput(f"line {line}: the alias *{name} names nothing that is complete before it")
        value, size = self._anchors[name]
        self._size = self._size + size
        self._repeated = self._repeated + size
        if self._repeated > MAX_REPEATED:
            raise BadInput(f"line {line}: aliases multiply past the limit of {MAX_REPEATED:,} values")
        return value

    def _until_end(self) -> Iterator[Any]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event
