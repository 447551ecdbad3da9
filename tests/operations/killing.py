"""Runs a command in a process that gets SIGKILL at a chosen step, so that a seed gives the same moment each time.

A step is a statement, the instant before or after a commit, or a reply from the mail server. The count starts at the
first write. Slices are cut by count and not by time, and are small.
"""

import multiprocessing
import os
import signal
import smtplib
import sys
from types import SimpleNamespace

from sqlalchemy import Connection, Engine, event

from monitor import clock
from monitor.actions.obligations import reconcile
from monitor.cli.app import main

_processes = multiprocessing.get_context("forkserver")
_processes.set_forkserver_preload(
    [__name__, "monitor.actions.mail.deliver", "monitor.actions.records.imports", "psycopg"]
)


def kill(now, *arguments, at, may_end=False):
    """`at` is a step's number or name. Returns the number, or None if the command ended well before it, and may."""
    count = _processes.Value("i", 0, lock=False)
    process = _processes.Process(target=_run, args=(dict(os.environ), now, arguments, at, count), daemon=True)
    process.start()
    process.join(120)
    if may_end and process.exitcode == 0:
        return None
    assert process.exitcode == -signal.SIGKILL, f"{arguments} was not killed at {at}, after {count.value} steps"
    return count.value


def _run(environment, now, arguments, at, count):
    def step(name):
        if count.value or name in ("INSERT", "UPDATE", "DELETE"):
            count.value += 1
            if at in (name, count.value):
                os.kill(os.getpid(), signal.SIGKILL)

    def follow(owner, method, name):
        def followed(*given, original=getattr(owner, method)):  # noqa: B008
            result = original(*given)
            step(name)
            return result

        setattr(owner, method, followed)

    event.listen(Engine, "after_cursor_execute", lambda _db, _cursor, sql, *_: step(sql.split()[0]))
    event.listen(Engine, "commit", lambda _: step("committing"))
    follow(Connection, "commit", "committed")
    follow(smtplib.SMTP, "getreply", "reply")
    follow(smtplib.SMTP, "data", "accepted")
    reconcile.SLICE_SECONDS = 0
    reconcile._AT_ONCE = dict.fromkeys(reconcile.STEPS, 2)
    os.environ.clear()
    os.environ.update(environment)
    clock.datetime, sys.argv = SimpleNamespace(now=lambda zone: now), ["monitor", *map(str, arguments)]
    main()
