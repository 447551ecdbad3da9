"""What a request is told when nothing could be saved."""

import logging

from monitor.store.database import Busy

RETRY_AFTER = {"Retry-After": "5"}
log = logging.getLogger(__name__)


def why_unavailable(error: Exception) -> str:
    """For the sender. The cause goes to the log, since it may name a path or a host."""
    if isinstance(error, Busy):
        return "the service is busy, and nothing was saved; send this again in a moment"
    if isinstance(error, MemoryError):
        log.error("The machine ran out of memory")
        return "the server ran out of memory, and nothing was saved; send this again later, or in smaller parts"
    log.error("The database or disk is unavailable: %s", getattr(error, "orig", error))
    return "the database or disk is unavailable, and nothing was saved; send this again later"
