"""Shows that the scheduler is alive: to `monitor doctor`, and to an outside service that notices silence."""

import logging
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.request import urlopen

from monitor.actions.town import Town
from monitor.store import locks
from monitor.store.mail import bounces, holds, outbox
from monitor.store.operations import vitals

_PATIENCE = 10
log = logging.getLogger(__name__)


def note_ran(town: Town) -> None:
    with town.change(about=locks.nothing) as session:
        vitals.note_ran(session)


def beat(town: Town, is_well: bool = True) -> None:
    """A town whose mail cannot go reminds nobody. A paused one may be a copy, which must keep quiet."""
    note_ran(town)
    with town.view() as session:
        is_stopped = outbox.paused_because(session.db) or holds.trouble(session.db) or bounces.returned(session.db)
    url = town.rules.settings.heartbeat_url
    if url and is_well and not is_stopped:
        try:
            urlopen(url, timeout=_PATIENCE).close()
        except (OSError, HTTPException, ValueError) as error:
            # The address is a secret, and some errors repeat it.
            cause = f"it answered {error.code}" if isinstance(error, HTTPError) else "it is out of reach"
            log.warning("The heartbeat_url did not take the heartbeat: %s", cause)
