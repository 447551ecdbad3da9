"""What an event's form is made from, and the form itself."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from monitor.model.events.any_event import EVENT_TYPES, AnyEvent
from monitor.model.obligations.obligation import Obligation
from monitor.model.records.history import History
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
