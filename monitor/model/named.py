"""What all records have in common."""

from typing import ClassVar

from monitor.model.fields import Id, Value


class Record(Value):
    noun: ClassVar[str]

    @property
    def name_in_store(self) -> str:
        raise NotImplementedError

    @property
    def parent(self) -> str | None:
        """The id of the record that this one belongs to."""
        return None

    def differences(self, earlier: "Record") -> list[str]:
        before, after = earlier.as_dict(), self.as_dict()
        return [name for name in before | after if before.get(name) != after.get(name)]


class Named(Record):
    id: Id

    @property
    def name_in_store(self) -> str:
        return self.id
