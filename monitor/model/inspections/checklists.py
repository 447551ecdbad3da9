"""What an inspector looks at, for each type of facility."""

from monitor.model.fields import Id, Line, Many, Value, as_word


class Item(Value):
    id: Id
    check: Line
    """What should be true."""
    fix: Line
    """The corrective action if it is not."""


class Measure(Value):
    id: Id
    name: Line
    unit: Line


class Checklist(Value):
    name: Line
    items: Many[Item]
    measurements: Many[Measure] = ()


class Checklists(Value):
    facilities: dict[Id, Checklist]
    other: Checklist
    """For a facility of any other type, or a whole site."""
    construction: Checklist

    def for_type(self, facility_type: str | None) -> Checklist:
        return self.facilities.get(as_word(facility_type or ""), self.other)
