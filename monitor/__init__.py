"""Stormwater agreements, permits and rain in; obligations, alerts and releasable money out.

The names in `__all__` are the Python API, which docs/python.md describes.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from monitor import old_paths

if TYPE_CHECKING:
    from monitor.api import BadInput, Home, open_home, run_scenario

__all__ = ["BadInput", "Home", "open_home", "run_scenario"]

old_paths.install()


def __getattr__(name: str) -> object:
    """The API is loaded when it is first used, so that the commands start quickly."""
    if name in __all__:
        return getattr(import_module("monitor.api"), name)
    raise AttributeError(f"module 'monitor' has no attribute {name!r}")
