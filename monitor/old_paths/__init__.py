"""Keeps the Python names of earlier releases working, with a DeprecationWarning. `moves.py` says where each went.

The product's own code never comes this way. Classes are given their old members only once a program uses an old name.
"""

import inspect
import sys
import warnings
from collections.abc import Callable, Sequence
from functools import cache, wraps
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from operator import attrgetter
from types import FunctionType, ModuleType
from typing import Any

from monitor.old_paths.moves import MEMBERS, MODULES, NAMES, PARAMETERS

_OLD_MODULES = {f"monitor.{old.partition(':')[0]}" for old in (*MODULES, *NAMES, *MEMBERS)}
_unadapted = dict(MEMBERS)
_is_used = False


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
        if _is_used:
            _adapt_classes()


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
        if not place:
            raise AttributeError(f"module {self.__name__!r} has no attribute {name!r}")
        module, new_name = place
        _warn(f"{self.__name__}.{name}", f"{module.__name__}.{new_name}")
        _adapt_classes()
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


def _new_place(old_module: ModuleType, name: str) -> tuple[ModuleType, str] | None:
    old = old_module.__name__.removeprefix("monitor.")
    new, _, new_name = NAMES.get(f"{old}:{name}", f"{MODULES.get(old, '')}:{name}").partition(":")
    # The import system asks a package for its submodules by name, before it loads them.
    if not new or name.startswith("__") or PathFinder.find_spec(name, vars(old_module).get("__path__", ())):
        return None
    module = import_module(f"monitor.{new}")
    return (module, new_name) if new_name in vars(module) else None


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
        for was in renamed.keys() & keywords.keys():
            keywords[renamed[was]] = keywords.pop(was)
        return function(*args, **keywords)

    old_names = {now: was for was, now in renamed.items()}
    parameters = [one.replace(name=old_names.get(one.name, one.name)) for one in signature.parameters.values()]
    vars(adapted)["__signature__"] = signature.replace(parameters=parameters)
    return adapted


def _adapt_classes() -> None:
    """Those that have been loaded. Each of the others follows when it is."""
    global _is_used
    _is_used = True
    for place in list(_unadapted):
        module_name, _, class_name = place.partition(":")
        kind = getattr(sys.modules.get(f"monitor.{module_name}"), "__dict__", {}).get(class_name)
        if not kind:
            continue
        for was, now in _unadapted.pop(place, {}).items():
            if was == "__setattr__":
                kind.__setattr__ = _set_though_frozen
            elif ":" in now:
                setattr(kind, was, _moved_method(was, now))
            else:
                setattr(kind, was, _alias(was, now))
        for name, member in list(vars(kind).items()):
            function = getattr(member, "__func__", member)
            if isinstance(function, FunctionType) and f"{place}.{name}" in PARAMETERS:
                adapted = _adapted(function, f"{place}.{name}")
                setattr(kind, name, adapted if member is function else type(member)(adapted))


def _moved_method(was: str, place: str) -> Callable[..., Any]:
    module_name, _, path = place.partition(":")

    def method(instance: object, /, *args: Any, **keywords: Any) -> Any:
        _warn(f"{type(instance).__name__}.{was}", path)
        return attrgetter(path)(import_module(f"monitor.{module_name}"))(instance, *args, **keywords)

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
