"""Find a function or a method without running any of the student's code.

No container can change during such a look-up, so neither side compares its mirrors for it. The
judge also remembers what it found in a module, until it is told that a name was bound anew.
"""

from collections.abc import Container
from types import FunctionType, ModuleType
from typing import Any

from grader.bridge.protocols import plain_base

MOST_REMEMBERED = 32


class Lookups:
    def __init__(self, mirrored: Container[int]) -> None:
        self._mirrored = mirrored  # by id(); the suite may have changed its own copy of these
        self._remembered: list[tuple[dict[str, Any], str, object]] = []

    def find(self, target: Any, name: str) -> object:
        """The attribute, or None if it must be asked for in the usual way."""
        cls = type(target)
        if cls is ModuleType:
            namespace = vars(target)
            found = namespace.get(name)
            if id(namespace) in self._mirrored or not is_definition(found):
                return None
            self._remembered.append((namespace, name, found))
            return found
        for base in cls.__mro__:
            if base is not object and "__getattribute__" in vars(base):
                return None
        method = next((vars(base)[name] for base in cls.__mro__ if name in vars(base)), None)
        try:
            namespace = object.__getattribute__(target, "__dict__")
        except AttributeError:
            namespace = {}
        if type(method) is not FunctionType or name in namespace or id(namespace) in self._mirrored:
            return None
        return method.__get__(target, cls)

    def take_outdated(self) -> bool:
        """Whether the judge must forget all that it found."""
        outdated = len(self._remembered) > MOST_REMEMBERED
        for namespace, name, found in self._remembered:
            if namespace.get(name) is not found or id(namespace) in self._mirrored:
                outdated = True
        if outdated:
            self._remembered = []
        return outdated


def is_definition(value: object) -> bool:
    """Whether it always crosses as the same handle: a function, a class or the like."""
    return callable(value) and not plain_base(type(value).__mro__)
