"""Runs the worker with no web server, until a signal says to stop."""

import logging
import signal
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from time import sleep

from monitor.actions.mail.links import base_url
from monitor.actions.town import Town
from monitor.model.errors import BadInput
from monitor.notify.transport import Transport
from monitor.service.worker import Worker

_CHECK_SECONDS = 1
log = logging.getLogger(__name__)


def work(town: Town, transport: Callable[[], Transport | None], health_file: Path | None = None) -> None:
    if health_file:
        _check_place(health_file)
    signals: list[int] = []
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda number, _: signals.append(number))
    with town.view() as session:
        if not base_url(session):
            log.warning("No base_url is set, and nothing has been served, so mail will have no links")
    worker = Worker(town, transport)
    worker.start()
    try:
        log.info("Working, with no web server (Ctrl+C to stop)")
        _watch(worker, health_file, lambda: bool(signals))
    finally:
        worker.stop()
        town.database.close()
        _show_health(health_file, is_well=False)
    log.info("Stopped")


def _check_place(health_file: Path) -> None:
    try:
        health_file.touch()
        if health_file.stat().st_size:
            raise BadInput(f"{health_file} is not empty, and would be removed; give --health-file another path")
        health_file.unlink()
    except OSError as error:
        raise BadInput(f"cannot write the --health-file {health_file}: {error.strerror}") from None


def _watch(worker: Worker, health_file: Path | None, stopping: Callable[[], bool]) -> None:
    """With no /healthz to ask, the log says what is wrong."""
    said = ""
    while not stopping():
        sleep(_CHECK_SECONDS)
        failing = "; ".join(f"{part}: {trouble}" for part, trouble in worker.troubles().items() if trouble)
        _show_health(health_file, is_well=not failing)
        if failing != said and worker.last_ran:  # Until then it is only starting.
            log.log(logging.WARNING if failing else logging.INFO, "Health: %s", failing or "all is live")
            said = failing


def _show_health(file: Path | None, is_well: bool) -> None:
    with suppress(OSError):  # A file that goes stale tells of the trouble too.
        if file and is_well:
            file.touch()
        elif file:
            file.unlink()
