"""A letter of credit, bond or deposit."""

from typing import Annotated, Self

from pydantic import model_validator

from monitor.model.extra import WithExtra
from monitor.model.fields import (
    Cents,
    Day,
    Id,
    Line,
    Word,
)
from monitor.model.records.base import Named


class Guarantee(WithExtra, Named):
    noun = "guarantee"
    under: Id
    instrument: Annotated[Line | None, Word] = None
    construction: Cents = 0
    maintenance: Cents = 0
    expires: Day | None = None
    issuer: Line | None = None
    number: Line | None = None
    posted_by: Id | None = None
    posted_on: Day | None = None
    evergreen: bool = False
    """It renews each year unless the issuer gives notice."""
    perpetual: bool = False
    """It says that it never expires, which the law does not allow of a letter of credit."""

    @model_validator(mode="after")
    def _holds_money(self) -> Self:
        if not self.construction and not self.maintenance:
            raise ValueError("needs an amount for 'construction', 'maintenance' or both")
        if self.perpetual and (self.expires or self.evergreen):
            raise ValueError("one that is perpetual has no expiry date, and is not evergreen")
        return self

    @property
    def is_letter_of_credit(self) -> bool:
        return "letter_of_credit" in (self.instrument or "")

    @property
    def title(self) -> str:
        return " ".join(filter(None, [(self.instrument or "guarantee").replace("_", " "), self.number or self.id]))

    @property
    def parent(self) -> str:
        return self.under
