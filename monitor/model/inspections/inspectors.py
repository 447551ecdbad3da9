"""A named inspector, and the credentials that they have held."""

import re
from typing import Annotated, Any, Self
from unicodedata import normalize

from pydantic import model_validator

from monitor.model.fields import Day, Id, Line, Many, Value, Word, slug
from monitor.model.records.base import Named


class Credential(Value):
    kind: Annotated[Id, Word]
    number: Line | None = None
    issued: Day | None = None
    expires: Day | None = None
    """Its last day."""

    @model_validator(mode="after")
    def _expires_after_it_is_issued(self) -> Self:
        if self.issued and self.expires and self.expires < self.issued:
            raise ValueError(f"it expires on {self.expires}, before it was issued on {self.issued}")
        return self


class Inspector(Named):
    noun = "inspector"
    name: Line
    also: Many[Line] = ()
    """Other ways in which visits give the name."""
    party: Id | None = None
    """Whom they work for. Its contacts are warned, as well as staff."""
    active: bool = True
    credentials: Many[Credential] = ()
    """A renewal is one more, so that earlier visits keep theirs."""

    @model_validator(mode="before")
    @classmethod
    def _id_from_name(cls, given: Any) -> Any:
        has_only_name = isinstance(given, dict) and isinstance(given.get("name"), str) and not given.get("id")
        return given | {"id": slug(given["name"])} if has_only_name else given

    @property
    def name_keys(self) -> set[str]:
        return {name_key(name) for name in (self.name, *self.also)}


def name_key(name: str) -> str:
    """Case, spaces, accents, punctuation and the order of the words do not count."""
    plain = re.sub(r"[^\w\s,-]", "", normalize("NFKD", name).lower())
    return " ".join(sorted(re.findall(r"\w+", plain)))


def names_in(typed: str) -> list[str]:
    """The keys of the whole, and of each part of such as "Pat Placeholder (Acme) and Lee Sample"."""
    parts = re.split(r"[;&/()]| and | with |,(?! *(?:jr|sr|ii|iii)\b)", typed.lower())
    return [key for key in map(name_key, [typed, *parts]) if key]
