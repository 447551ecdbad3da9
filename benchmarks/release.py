"""Times the storm at every site on release 0.1.0, with that release's own code and its own large case."""

import subprocess
import sys
from pathlib import Path

from tests.servers import clean_environment

_ROOT = Path(__file__).parents[1]
_BUILD = """import sys, pathlib
from benchmarks.case import LARGE, bring_up_to_date, store_facts
store_facts(LARGE, pathlib.Path(sys.argv[1]))
bring_up_to_date(pathlib.Path(sys.argv[1]))"""
_STORM = """import sys, pathlib
from benchmarks import case, long_jobs
from monitor.cli.app import collect_garbage_less_often
collect_garbage_less_often()
long_jobs.copy_of = lambda home: home
print(long_jobs.time_storm(case.LARGE, pathlib.Path(sys.argv[1])))"""


def build(home: Path) -> None:
    """It has no radar and no program, which that release lacks."""
    _run(_BUILD, home)


def time_storm(home: Path) -> float:
    """It writes to `home`."""
    return float(_run(_STORM, home))


def _run(program: str, home: Path) -> str:
    code = home.with_name("release-code")
    if not code.exists():
        code.mkdir()
        commit = (_ROOT / ".ci/releases").read_text().split()[1]
        archive = subprocess.check_output(["git", "archive", commit], cwd=_ROOT)
        subprocess.run(["tar", "-x"], input=archive, cwd=code, check=True)
    return subprocess.check_output([sys.executable, "-c", program, home], cwd=code, env=clean_environment(), text=True)
