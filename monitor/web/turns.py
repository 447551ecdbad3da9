"""Requests that write go a few at a time. The rest wait with no thread or connection, so reading is never held up."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from time import monotonic
from typing import Literal

from anyio import Semaphore
from fastapi import Request

from monitor.store.database import Busy, Database

PATIENCE_SECONDS = 5.0
RETRY_AFTER = {"Retry-After": "5"}
_LEAST_SECONDS = 0.25
"""Even at the back of a long line, enough to outwait one slice of other work."""
Sender = Literal["person", "device"]
_AT_ONCE: dict[Sender, int] = {"person": 8, "device": 4}
"""Well under the web server's 40 threads. They are apart, so that slow uploads hold up no reading."""
log = logging.getLogger(__name__)


def new_lines() -> dict[Sender, Semaphore]:
    return {sender: Semaphore(most) for sender, most in _AT_ONCE.items()}


@asynccontextmanager
async def turn(request: Request, sender: Sender = "person") -> AsyncIterator[None]:
    """Enter it once the body has been read, or a slow sender would keep a place. A write in it may raise `Busy`."""
    until = monotonic() + PATIENCE_SECONDS
    async with request.app.state.lines[sender]:
        with Database.impatient(max(until - monotonic(), _LEAST_SECONDS)):
            yield


def why_unavailable(error: Exception) -> str:
    """For the sender. The cause goes to the log, since it may name a path or a host."""
    if isinstance(error, Busy):
        return "the service is busy, and nothing was saved; send this again in a moment"
    log.error("The database or disk is unavailable: %s", getattr(error, "orig", error))
    return "the database or disk is unavailable, and nothing was saved; send this again later"
