"""What the routes need from the process that serves them."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated

from fastapi import Depends, Request

from monitor.actions.town import Town
from monitor.notify.transport import Transport


@dataclass(frozen=True)
class Backend:
    town: Town
    wake: Callable[[], None]
    """Asks for reconcile and delivery to run now."""
    troubles: Callable[[], dict[str, str | None]]
    """What is wrong with each part of the service, or None."""
    last_ran: Callable[[], datetime | None]
    transport: Callable[[], Transport | None]
    is_demo: bool = False
    answers_within: float = 2
    """The seconds after which long work goes on in the background."""


async def _backend(request: Request) -> Backend:
    backend: Backend = request.app.state.backend
    return backend


Served = Annotated[Backend, Depends(_backend)]
