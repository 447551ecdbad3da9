"""All that is done for backups each night, by one process at a time. A step that fails holds up no other."""

import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from monitor import progress
from monitor.actions.operations.backups import offsite, taking
from monitor.actions.operations.backups.proving import prove
from monitor.actions.operations.backups.write import NIGHTLY_DRAFT, backup_folder, is_in_home
from monitor.actions.records.uploads import prune_uploads
from monitor.actions.town import Town
from monitor.model.errors import BadInput
from monitor.store.operations import installation, jobs
from monitor.store.operations.job_lock import turn_at


def run_what_is_due(town: Town, stopping: Callable[[], bool]) -> None:
    with town.view() as session:
        if installation.is_copy(session.db):
            return
    settings = town.rules.settings
    steps: list[Callable[[], object]] = [partial(taking.back_up_if_due, town)]
    if settings.backup_to:
        steps.append(partial(offsite.send, town, stopping, False))
    if settings.backup_to or settings.backups_kept:
        steps.append(partial(prove, town, stopping, False))
    with turn_at("backups", town.database, wait=False) as is_ours, suppress(offsite.Stopped):
        if is_ours:
            _run(town, steps)


def run_now(town: Town, say: Callable[[str], None], test: bool) -> None:
    """A restore is tested if that is due, or with `test`."""
    settings = town.rules.settings
    if settings.backup_to or not is_in_home(backup_folder(town.settings_file), town.settings_file):
        taking.refuse_copy(town)

    def daily() -> None:
        if settings.backups_kept or not settings.backup_to:
            with progress.step("Writing the backup"):
                path = taking.back_up_daily(town)
            say(f"Wrote {path}. It holds the settings' passwords, so keep it private.")

    def send() -> None:
        if settings.backup_to:
            with progress.step("Sending it off this machine"):
                offsite.send(town, lambda: False, True)
            say(f"Sent a backup to {settings.backup_to}.")

    def try_restore() -> None:
        with progress.step("Testing a restore"):
            run = prove(town, lambda: False, test)
        if run and run.backup_made:
            say(f"Tested a restore of the backup from {town.rules.calendar.words(run.backup_made)}: it is sound.")

    with turn_at("backups", town.database, wait=False) as is_ours:
        if not is_ours:
            raise BadInput("another process is backing this town up; try again when it has finished")
        _run(town, [daily, send, try_restore])


def _run(town: Town, steps: Sequence[Callable[[], object]]) -> None:
    for left_by_a_kill in town.home.glob(f"{NIGHTLY_DRAFT}*"):
        shutil.rmtree(left_by_a_kill, ignore_errors=True)
    faults = []
    every: list[Callable[[], object]] = [*steps, partial(prune_uploads, town)]
    every.append(partial(jobs.tidy, town.home, town.clock()))
    for step in every:
        try:
            step()
        except offsite.FAULTS as error:
            faults.append(error)
    if faults:
        raise faults[0]
