"""What an event's form is made from, and the form itself."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from monitor.model.events.any_event import EVENT_TYPES, AnyEvent
from monitor.model.fields import Value
from monitor.model.obligations.obligation import Obligation
from monitor.model.records.history import History
from monitor.reports.records.readers import who_reads
from monitor.store.session import Session
from monitor.web.forms import Entered, Field, Group
from monitor.web.page_request import PageRequest


@dataclass(frozen=True)
class FormContext:
    request: PageRequest
    session: Session
    kind: str
    history: History
    owed: Sequence[Obligation]

    @property
    def blank(self) -> AnyEvent:
        """An empty event of this kind, to `match` on."""
        return EVENT_TYPES[self.kind].model_construct()


@dataclass
class EventForm:
    title: str
    parts: Sequence[Field | Group] = ()
    lead: str = ""
    initial: Entered = field(default_factory=dict)
    fixed: Entered = field(default_factory=dict)
    """The event's fields that the address gives."""
    warnings: Sequence[str] = ()
    complete: Callable[[Entered], Entered] = dict
    """From what was entered to the event's fields, with any other events that go `along` with it."""
    is_timed: bool = False
    submit: str = "Save"
    dated_first: bool = False
    onward: str | None = None


def saying_who_reads(parts: Sequence[Field | Group], kind: type[Value]) -> list[Field | Group]:
    """Each field for free text says who can read it, unless its own hint already does."""

    def marked(one: Field) -> Field:
        is_free = one.kind in ("area", "lines") or one.name == "reason"
        if not is_free or " read " in one.hint or one.name not in kind.model_fields:
            return one
        return replace(one, hint=f"{one.hint} {who_reads(kind, one.name)}".strip())

    return [replace(p, fields=list(map(marked, p.fields))) if isinstance(p, Group) else marked(p) for p in parts]
