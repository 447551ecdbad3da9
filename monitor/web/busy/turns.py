"""Requests that write go a few at a time. The rest wait with no thread or connection, so reading is never held up."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from time import monotonic
from typing import Literal

from anyio import Semaphore
from fastapi import Request

from monitor.store.database import Database

PATIENCE_SECONDS = 5.0
_LEAST_SECONDS = 0.25
"""Even at the back of a long line, enough to outwait one slice of other work."""
Sender = Literal["person", "device"]
_AT_ONCE: dict[Sender, int] = {"person": 8, "device": 4}
"""Well under the web server's 40 threads. They are apart, so that slow uploads hold up no reading."""


def new_lines() -> dict[Sender, Semaphore]:
    return {sender: Semaphore(most) for sender, most in _AT_ONCE.items()}


@asynccontextmanager
async def turn(request: Request, sender: Sender = "person") -> AsyncIterator[None]:
    """Enter it once the body has been read, or a slow sender would keep a place. A write in it may raise `Busy`."""
    until = monotonic() + PATIENCE_SECONDS
    async with request.app.state.lines[sender]:
        with Database.impatient(max(until - monotonic(), _LEAST_SECONDS)):
            yield
