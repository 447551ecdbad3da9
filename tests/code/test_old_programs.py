"""A program that was written against an earlier release still runs.

Each runs in a process of its own, since using an old name thaws a class for good.
"""

import subprocess
import sys
from textwrap import dedent

import pytest

from tests.servers import ROOT, clean_environment

NAMES = sorted((ROOT / "tests" / "code" / "names").glob("*.txt"))


def python(*arguments):
    done = subprocess.run(
        [sys.executable, *map(str, arguments)], cwd=ROOT, env=clean_environment(), capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done


@pytest.mark.thorough
@pytest.mark.parametrize("names", NAMES, ids=lambda path: path.stem)
def test_every_name_imports_from_its_old_path_and_takes_its_old_arguments(names):
    assert python("-m", "tests.code.check_old_names", names).stdout == ""


@pytest.mark.thorough
def test_an_old_program_runs_and_is_told_where_things_went(tmp_path):
    program = """
        import pickle, sys
        from dataclasses import replace
        from pathlib import Path

        import monitor.model.errors
        from monitor.actions.backups import taking
        from monitor.actions.home import open_home
        from monitor.actions.imports import import_file
        from monitor.ingest.settings import SettingsFile
        from monitor.model.money import *
        from monitor.model.obligations import Obligation
        from monitor.model.schedule import Schedule
        from monitor.store import context, events, looks, obligations, tables

        town = open_home(SettingsFile(Path(sys.argv[1]), {}), create=True)
        import_file(town, Path("config/records.example.yaml"), "an old program")
        with town.view() as session:
            owed = obligations.unclosed(session.db)[0]
            names = context.load(session.db, session.rules, [owed], unders=["MA-1"])
            entry = events.every(session.db)[0]
            assert events.one(session.db, name=entry.event.name) == entry
            assert looks.failing(session.db) == [] and taking.failure(session) is None
        print(names.party(name=owed.party), as_dollars(150), tables.paper.name, Schedule(every="6 months").every)

        assert isinstance(owed, Obligation) and replace(town, gate=None).gate is None
        owed.close("done", None, None)
        assert owed.status(town.clock()) == "done"
        assert pickle.loads(b"cmonitor.model.obligations\\nObligation\\n.") is Obligation
        monitor.model.errors.MOST_SHOWN = 3
        assert monitor.model.errors.MAX_SHOWN == 3
    """
    done = python("-c", dedent(program), tmp_path / "home")
    assert done.stdout == "Heron Hollow Owners Association $1.50 paper 6 months\n"
    assert "monitor.store.looks is deprecated: use monitor.store.obligations.reconcile_queue" in done.stderr
    assert "monitor.model.errors.MOST_SHOWN is deprecated: use monitor.model.errors.MAX_SHOWN" in done.stderr


def test_a_class_whose_path_is_unchanged_keeps_its_old_members():
    program = """
        from monitor.actions.town import Town
        print(Town(None, None, gate="its own").gate)
    """
    assert python("-c", dedent(program)).stdout == "its own\n"


def test_an_old_name_can_be_patched_and_pickled():
    program = """
        import pickle
        from unittest import mock
        from monitor.actions.mail import attempts
        from monitor.store.events import one

        with mock.patch("monitor.actions.deliver.MOST_ATTEMPTS", 1):
            print(attempts.MAX_ATTEMPTS)
        print(attempts.MAX_ATTEMPTS, pickle.loads(pickle.dumps(one)) is one)
    """
    assert python("-c", dedent(program)).stdout.split() == ["1", "32", "True"]


def test_a_name_that_never_existed_is_still_an_error():
    program = """
        for statement in ("import monitor.store.nothing", "from monitor.store.looks import nothing"):
            try:
                exec(statement)
            except ImportError as error:
                print(type(error).__name__)
    """
    assert python("-c", dedent(program)).stdout.split() == ["ModuleNotFoundError", "ImportError"]
