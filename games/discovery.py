"""Finds a package's modules, so that no list of them has to be kept."""

from collections.abc import Iterator
from importlib import import_module
from pkgutil import iter_modules
from types import ModuleType


def modules_in(package: str) -> Iterator[ModuleType]:
    """Imports every module at any depth, except those whose names start with an underscore."""
    for found in iter_modules(import_module(package).__path__):
        if not found.name.startswith("_"):
            name = f"{package}.{found.name}"
            yield import_module(name)
            if found.ispkg:
                yield from modules_in(name)
