"""Runs the web server and the worker until a signal says to stop."""

import gc
import logging
import signal
import socket
import sys
from collections.abc import Callable

import uvicorn

from monitor.actions.access.accounts import setup_link
from monitor.actions.mail.links import note_served
from monitor.actions.town import Town
from monitor.model.errors import BadInput
from monitor.notify.transport import Transport
from monitor.service.station_lines import StationProtocol
from monitor.service.worker import Worker
from monitor.web.app import create_app
from monitor.web.backend import Backend

log = logging.getLogger(__name__)


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise BadInput(f"cannot listen on {host}, port {port}: {error.strerror}; try another --port") from None


def _reachable(host: str) -> str:
    if host in ("0.0.0.0", "::"):
        return "localhost"
    return f"[{host}]" if ":" in host else host


def _say(text: str) -> None:
    """In one write. Unbuffered, print writes the newline apart, and another thread's log line can come between."""
    print(f"{text}\n", end="", flush=True)


def _keep_pauses_short() -> None:
    """After each of its queries a request waits for other threads to let go of Python, and all wait for a sweep."""
    sys.setswitchinterval(0.001)
    gc.freeze()
    gc.set_threshold(5000)


def serve(
    town: Town, transport: Callable[[], Transport | None], listener: socket.socket, is_demo: bool = False
) -> None:
    host, port = listener.getsockname()[:2]
    worker = Worker(town, transport, is_demo)
    app = create_app(Backend(town, worker.wake, worker.troubles, lambda: worker.last_ran, transport, is_demo))
    address = f"http://{_reachable(host)}:{port}"
    note_served(town, address)
    # No access log: a request's address can hold a secret.
    config = uvicorn.Config(
        app, http=StationProtocol, access_log=False, log_config=None, proxy_headers=False, timeout_graceful_shutdown=10
    )
    server = uvicorn.Server(config)
    for stop in (signal.SIGINT, signal.SIGTERM):
        # Uvicorn raises the signal again once it has stopped, which would kill us before the worker is done.
        signal.signal(stop, server.handle_exit)
    _keep_pauses_short()
    worker.start()
    try:
        link = None if is_demo else setup_link(town)
        if link:
            _say(f"To create the admin, open this link. It works once, for a day:\n  {link}")
        _say(f"Serving on {address}/  (Ctrl+C to stop)")
        server.run([listener])
    finally:
        worker.stop()
        town.database.close()
    log.info("Stopped")
