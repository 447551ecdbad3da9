"""Keeps the Python names of earlier releases working, with a DeprecationWarning. `moves.py` says where each went.

A class is given its old members as it is loaded. One that is now frozen is thawed only when a program uses an old name.
"""

import inspect
import sys
import warnings
from collections.abc import Callable, Sequence
from functools import cache, wraps
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from operator import attrgetter
from types import ModuleType
from typing import Any

from monitor.old_paths.moves import MEMBERS, MODULES, NAMES, ONCE_MUTABLE, PARAMETERS

_OLD_MODULES = {f"monitor.{old.partition(':')[0]}" for old in (*MODULES, *NAMES, *MEMBERS)}


def install() -> None:
    sys.meta_path.insert(0, _Finder())


class _Finder:
    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        if name not in _OLD_MODULES:
            return None
        spec = PathFinder.find_spec(name, path)
        if not spec or not spec.origin:
            return ModuleSpec(name, _GoneLoader(name, ""), is_package=True)
        spec.loader = _Loader(name, spec.origin)
        return spec


class _Loader(SourceFileLoader):
    """For a path that is still in use, though some of its names have moved."""

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _OldModule(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        for place in MEMBERS:
            if place.startswith(f"{self.name.removeprefix('monitor.')}:"):
                _adapt_class(vars(module)[place.partition(":")[2]], place)


class _GoneLoader(_Loader):
    def exec_module(self, module: ModuleType) -> None:
        _warn(self.name, f"monitor.{MODULES[self.name.removeprefix('monitor.')]}")


class _OldModule(ModuleType):
    def __getattr__(self, name: str) -> Any:
        old = self.__name__.removeprefix("monitor.")
        if name == "__all__":
            return _public_names(self, old)
        if f"{old}.{name}" in MODULES:
            return import_module(f"{self.__name__}.{name}")
        place = _new_place(self, name)
        if not place or place[1] not in vars(place[0]):
            raise AttributeError(f"module {self.__name__!r} has no attribute {name!r}")
        module, new_name = place
        _warn(f"{self.__name__}.{name}", f"{module.__name__}.{new_name}")
        for frozen in ONCE_MUTABLE:
            _at(frozen).__setattr__ = _set_though_frozen
        return _with_old_parameters(getattr(module, new_name), f"{old}:{name}")

    def __setattr__(self, name: str, value: object) -> None:
        """A program that sets a limit, or a test that patches a function, must reach the code that reads it."""
        place = None if name in vars(self) or isinstance(value, ModuleType) else _new_place(self, name)
        if not place:
            super().__setattr__(name, value)
            return
        module, new_name = place
        _warn(f"{self.__name__}.{name}", f"{module.__name__}.{new_name}")
        setattr(module, new_name, value)

    def __delattr__(self, name: str) -> None:
        place = None if name in vars(self) else _new_place(self, name)
        if place:
            delattr(*place)
        else:
            super().__delattr__(name)


def _new_place(old_module: ModuleType, name: str) -> tuple[ModuleType, str] | None:
    old = old_module.__name__.removeprefix("monitor.")
    new, _, new_name = NAMES.get(f"{old}:{name}", f"{MODULES.get(old, '')}:{name}").partition(":")
    # The import system asks a package for its submodules by name, before it loads them.
    if not new or name.startswith("__") or PathFinder.find_spec(name, vars(old_module).get("__path__", ())):
        return None
    return import_module(f"monitor.{new}"), new_name


def _public_names(module: ModuleType, old: str) -> list[str]:
    """For `import *`."""
    names = [*vars(module), *(key.partition(":")[2] for key in NAMES if key.startswith(f"{old}:"))]
    names += vars(import_module(f"monitor.{MODULES[old]}")) if old in MODULES else ()
    return [name for name in names if not name.startswith("_")]


def _with_old_parameters(function: Any, old: str) -> Any:
    if isinstance(function, type) or not inspect.isfunction(inspect.unwrap(function)):
        return function
    return _adapted(function, old)


@cache
def _adapted(function: Callable[..., Any], old: str) -> Callable[..., Any]:
    signature = inspect.signature(function)
    scopes = (old.partition(".")[0], old.partition(":")[0], old)
    renamed = {was: now for scope in scopes for was, now in PARAMETERS.get(scope, {}).items()}
    renamed = {was: now for was, now in renamed.items() if now in signature.parameters and was != now}
    if not renamed:
        return function

    @wraps(function)
    def adapted(*args: Any, **keywords: Any) -> Any:
        for was in renamed.keys() & keywords.keys() if keywords else ():
            keywords[renamed[was]] = keywords.pop(was)
        return function(*args, **keywords)

    old_names = {now: was for was, now in renamed.items()}
    parameters = [one.replace(name=old_names.get(one.name, one.name)) for one in signature.parameters.values()]
    vars(adapted)["__signature__"] = signature.replace(parameters=parameters)
    adapted.__module__, _, adapted.__qualname__ = f"monitor.{old}".partition(":")  # By which pickle finds it.
    return adapted


def _adapt_class(kind: type, place: str) -> None:
    for was, now in MEMBERS[place].items():
        setattr(kind, was, _moved_method(was, now) if ":" in now else _alias(was, now))
    for name, method in list(vars(kind).items()):
        if f"{place}.{name}" in PARAMETERS:
            setattr(kind, name, _adapted(method, f"{place}.{name}"))


def _at(place: str) -> Any:
    module_name, _, path = place.partition(":")
    return attrgetter(path)(import_module(f"monitor.{module_name}"))


def _moved_method(was: str, place: str) -> Callable[..., Any]:
    def method(instance: object, /, *args: Any, **keywords: Any) -> Any:
        _warn(f"{type(instance).__name__}.{was}", place.partition(":")[2])
        return _at(place)(instance, *args, **keywords)

    return method


def _alias(was: str, now: str) -> property:
    def get(instance: object) -> object:
        _warn(f"{type(instance).__name__}.{was}", now)
        return getattr(instance, now)

    return property(get, lambda instance, value: setattr(instance, now, value))


def _set_though_frozen(instance: object, name: str, value: object) -> None:
    _warn(f"Setting {type(instance).__name__}.{name}", "dataclasses.replace")
    object.__setattr__(instance, name, value)


def _warn(old: str, new: str) -> None:
    warnings.warn(f"{old} is deprecated: use {new}, or the API in `monitor`", DeprecationWarning, stacklevel=3)
