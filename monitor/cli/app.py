"""The command line. Each command imports what it needs when it runs, so that the others start quickly."""

import atexit
import ctypes
import gc
import logging
import sys
from importlib.metadata import version
from io import TextIOWrapper
from typing import Annotated

import typer

from monitor.cli import (
    corrections,
    export,
    gaps,
    gauges,
    gis,
    importing,
    mending,
    operations,
    packs,
    reports,
    running,
    scans,
    setup,
    status,
    wording,
)
from monitor.cli.rain import radar
from monitor.cli.terminal.progress_line import progress_line
from monitor.model.errors import BadInput

app = typer.Typer(
    help="Stormwater agreements, permits and rain in; obligations, alerts and releasable money out.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # Its tracebacks can show local variables, and so secrets.
    rich_markup_mode=None,
)
for commands in (
    setup,
    importing,
    mending,
    corrections,
    wording,
    scans,
    gaps,
    packs,
    gauges,
    radar,
    status,
    reports,
    export,
    gis,
    running,
    operations,
):
    app.add_typer(commands.app)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(version("stormwater-monitor"))
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("monitor").setLevel(logging.INFO)


def collect_garbage_less_often() -> None:
    """At Python's own pace, a third of a large job's time goes on sweeping rows that are still in use."""
    gc.set_threshold(50_000, 20, 20)


def give_memory_back() -> None:
    """Left alone, glibc keeps for each thread the most that it ever used, so a server grows with each large photo."""
    tune = getattr(ctypes.CDLL(None), "mallopt", None) if sys.platform == "linux" else None
    if tune:
        tune(-8, 1)  # M_ARENA_MAX
        tune(-3, 2 * 1024 * 1024)  # M_MMAP_THRESHOLD
        tune(-1, 4 * 1024 * 1024)  # M_TRIM_THRESHOLD


def _leave_quickly() -> None:
    """Python would spend a fifth of a short command taking its classes apart, so it is told to leave them."""
    from monitor.store.database import close_all

    close_all()
    gc.freeze()


def main() -> None:
    """Exit status: 0 done, 1 an `expect` or a check failed, 2 bad input, 3 the database, disk or memory failed."""
    from sqlalchemy.exc import DBAPIError

    if isinstance(sys.stdout, TextIOWrapper):  # A terminal may have no way to show a name.
        sys.stdout.reconfigure(errors="backslashreplace")
    collect_garbage_less_often()
    give_memory_back()
    atexit.unregister(_leave_quickly)  # One process may run several commands.
    atexit.register(_leave_quickly)
    try:
        with progress_line(sys.stderr):
            app(prog_name="monitor")
    except BadInput as error:
        print(f"error: {error}".replace("\n", "\n       "), file=sys.stderr)
        sys.exit(2)
    except MemoryError:
        print("error: the machine ran out of memory; give it more, or split the file", file=sys.stderr)
        sys.exit(3)
    except DBAPIError as error:
        from monitor.store.database import cause_of

        print(f"error: cannot use the database: {cause_of(error)}", file=sys.stderr)
        sys.exit(3)
    except OSError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(3)
