"""What one import stored, so that it can be undone."""

from datetime import datetime
from typing import Any, NamedTuple

from monitor.model.fields import Many, Value


class StoredVersion(Value):
    kind: str
    id: str
    number: int


class Stored(Value):
    versions: Many[StoredVersion] = ()
    events: Many[str] = ()
    removed: Many[dict[str, Any]] = ()
    """Once it is undone: the versions and events that were taken out, in full."""


class ImportRun(NamedTuple):
    number: int
    name: str
    summary: str
    made_at: datetime
    made_by: str
    undone_at: datetime | None
    undone_by: str | None
