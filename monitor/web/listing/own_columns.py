"""The town's own columns in a list. Each that is chosen is shown and has a filter, and an export has them all."""

from collections.abc import Sequence
from typing import NamedTuple

from monitor.model.extra import Extra, names_in
from monitor.model.fields import slug
from monitor.web.page_request import PageRequest

EMPTY = "(empty)"
MAX_OPTIONS = 100
_PREFIX = "own."


class Filter(NamedTuple):
    name: str
    wanted: str
    options: list[str] | None
    """None if there are too many to choose from. A part of the value is then typed."""

    @property
    def parameter(self) -> str:
        return _PREFIX + self.name

    def fits(self, value: str) -> bool:
        given = _in_one_line(value).casefold()
        wanted = self.wanted.casefold()
        return not wanted or (wanted in given if self.options is None else wanted == given)


def is_asked_for(request: PageRequest) -> bool:
    """Whether any is chosen. If not, only their names are needed."""
    return bool(request.query("column")) or any(key.startswith(_PREFIX) for key in request.http.query_params)


class OwnColumns:
    def __init__(self, request: PageRequest, extras: Sequence[Extra], is_export: bool) -> None:
        names = names_in(extras)
        asked = {
            key.removeprefix(_PREFIX): request.query(key).strip()
            for key in request.http.query_params
            if key.startswith(_PREFIX) and extras
        }
        if request.query("column").casefold() in names:
            asked.setdefault(request.query("column"), "")
        self.filters = [Filter(name, wanted, _options(extras, name, wanted)) for name, wanted in asked.items()]
        chosen = {name.casefold(): name for name in asked}
        self.others = [name for key, name in names.items() if key not in chosen]
        self._shown = names if is_export else chosen

    @property
    def kept(self) -> dict[str, str | None]:
        """What a link needs to go on showing them. An empty value would be left out of it."""
        return {"column": None, **{one.parameter: one.wanted or " " for one in self.filters}}

    @property
    def cleared(self) -> dict[str, None]:
        return dict.fromkeys(self.kept)

    def headings(self, beside: Sequence[str]) -> list[str]:
        taken = set(map(slug, beside))
        return [f"{name} (own)" if slug(name) in taken else name for name in self._shown.values()]

    def lets_through(self, extra: Extra) -> bool:
        return all(one.fits(_value(extra, one.name)) for one in self.filters)

    def values(self, extra: Extra) -> list[str]:
        own = {name.casefold(): value for name, value in extra} if self._shown else {}
        return [own.get(key, "") for key in self._shown]


def _value(extra: Extra, name: str) -> str:
    key = name.casefold()
    return next((value for own, value in extra if own.casefold() == key), "")


def _in_one_line(value: str) -> str:
    return " ".join(value.split()) or EMPTY


def _options(extras: Sequence[Extra], name: str, wanted: str) -> list[str] | None:
    values = {value.casefold(): value for value in (_in_one_line(_value(extra, name)) for extra in extras)}
    if len(values) > MAX_OPTIONS or any(len(value) > 200 for value in values):
        return None
    if wanted:  # A bookmark may ask for one that no row has now.
        values.setdefault(wanted.casefold(), wanted)
    return [values[key] for key in sorted(values)]
