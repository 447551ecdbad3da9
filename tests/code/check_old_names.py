"""Prints each name in a release's list that no longer works as it did. It runs in a process of its own.

A list has a line for each module, then an indented one for each of its names or members, with any parameters.
"""

import inspect
import sys
import warnings
from importlib import import_module
from pathlib import Path

BY_KEYWORD = (inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY)


def has_member(kind, name):
    return hasattr(kind, name) or any(name in vars(base).get("__annotations__", ()) for base in kind.__mro__)


def fault(module, line):
    path, _, parameters = line.rstrip(")").partition("(")
    name, _, member = path.partition(".")
    has_moved = name not in vars(module)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        thing = getattr(module, name)
    if has_moved != any(one.category is DeprecationWarning and one.filename == __file__ for one in caught):
        return "gives no warning" if has_moved else "gives a warning"
    if member and not has_member(thing, member):
        return "is gone"
    if parameters:
        now = inspect.signature(getattr(thing, member) if member else thing).parameters.values()
        names = [parameter.name for parameter in now if parameter.kind in BY_KEYWORD]
        takes_anything = not names and any(parameter.kind == parameter.VAR_KEYWORD for parameter in now)
        then = [name for name in parameters.split(", ") if not name.startswith("*")]
        if names[: len(then)] != then and not takes_anything:
            return f"takes {names}"
    return None


if __name__ == "__main__":
    warnings.simplefilter("ignore", DeprecationWarning)
    for line in Path(sys.argv[1]).read_text(encoding="utf-8").splitlines():
        if not line.startswith(" "):
            module = import_module(f"monitor.{line}")
            continue
        found = fault(module, line.strip())
        if found:
            print(f"{module.__name__}: {line.strip()} {found}")
