"""What all records have in common, and their versions."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import ClassVar, Generic, TypeVar

from monitor.model.fields import (
    Day,
    Id,
    Value,
)


class Record(Value):
    noun: ClassVar[str]

    @property
    def id_in_store(self) -> str:
        raise NotImplementedError

    @property
    def parent(self) -> str | None:
        """The id of the record that this one belongs to."""
        return None

    def differences(self, earlier: "Record") -> list[str]:
        before = earlier.as_dict()
        after = self.as_dict()
        return [name for name in before | after if before.get(name) != after.get(name)]


class Named(Record):
    id: Id

    @property
    def id_in_store(self) -> str:
        return self.id


class Amendable(Named):
    amended: Day | None = None


R = TypeVar("R", bound=Record, covariant=True)


@dataclass(frozen=True)
class Version(Generic[R]):
    record: R
    number: int
    recorded_at: datetime
    recorded_by: str
    applies_from: date | None
    """None if it has applied from the beginning."""
