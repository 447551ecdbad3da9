"""Every type of event, by its name."""

from datetime import tzinfo
from typing import get_args

from monitor.model.errors import BadInput, unknown
from monitor.model.events import base, enforcement, money, permits
from monitor.model.events.base import Event
from monitor.model.fields import as_word

EVENT_TYPES: dict[str, type[Event]] = {
    name: kind
    for module in (base, permits, money, enforcement)
    for kind in vars(module).values()
    if isinstance(kind, type) and issubclass(kind, Event)
    for name in get_args(kind.model_fields["type"].annotation)
}


def event_class(given: object) -> type[Event]:
    if not isinstance(given, dict):
        raise BadInput("an event should be a set of fields, such as {type: work, ...}")
    name = next((as_word(value) for key, value in given.items() if as_word(key) == "type"), None)
    if name is None:
        raise BadInput("is required", "type")
    if not isinstance(name, str) or name not in EVENT_TYPES:
        raise BadInput(unknown("type of event", name, EVENT_TYPES), "type")
    return EVENT_TYPES[name]


def parse_event(given: object, zone: tzinfo) -> Event:
    return event_class(given).parse(given, zone)
