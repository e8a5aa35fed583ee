"""Which attributes of the suite's objects student code may use.

The public ones of a class that the suite defined, and of a mock. They hold what the suite put
there, and that crosses under the same rule. Those of anything else may lead to the judge's frames.
"""

import copy
import functools
import inspect
import sys
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from grader.bridge import containers, values
from grader.bridge.trusted.links import is_proxy

# Ancestors from these add no state of the judge's.
PLAIN_MODULES = frozenset({"abc", "collections", "collections.abc", "enum", "typing"})
MOCK_MODULES = ("unittest.mock", "mock.mock")
MOCKS_OWN = ("__", "_mock", "_spec", "method_calls")
INSTALLED = frozenset({"site-packages", "dist-packages"})
OPERATIONS = frozenset({"__getattr__", "__setattr__", "__delattr__", "__dir__"})
COPYING = frozenset({"__copy__", "__deepcopy__"})
ABSENT = object()


class Refused(Exception):
    """Says what the student's code did, to follow "whose"."""


class CopyMemo:
    """What one `deepcopy` in the sandbox has had copied here so far."""

    def __init__(self) -> None:
        self.copies: dict[int, Any] = {}


@functools.lru_cache(maxsize=1000)
def is_suites_class(cls: Any) -> bool:
    """Whether the suite defined it, on top of nothing but plain classes."""
    holds_tests = cls.__name__.startswith("Test") and any(n.startswith("test") for n in dir(cls))
    return (
        _is_in_suite(cls)
        and not holds_tests
        and all(_is_in_suite(base) or _is_plain(base) for base in cls.__mro__)
    )


def _is_in_suite(cls: type) -> bool:
    module = str(cls.__module__)
    top = module.partition(".")[0]
    if is_proxy(cls) or top in sys.stdlib_module_names or top == "grader":
        return False
    file = getattr(sys.modules.get(module), "__file__", None)
    return isinstance(file, str) and INSTALLED.isdisjoint(Path(file).parts)


def _is_plain(cls: type) -> bool:
    is_exception = cls.__module__ == "builtins" and issubclass(cls, Exception)
    named = cls in (object, BaseException, SimpleNamespace)
    return named or is_exception or cls.__module__ in PLAIN_MODULES


def mock_classes(value: object) -> list[type]:
    """The library's classes behind a mock; none for anything else."""
    # Each mock has a class of its own first, on which the suite may have put properties.
    found = [cls for cls in type(value).__mro__[1:] if cls.__module__ in MOCK_MODULES]
    return found if any(cls.__name__ == "NonCallableMock" for cls in found) else []


def is_open(value: Any) -> bool:
    if mock_classes(value):  # its attributes are those of what it wraps
        wrapped = value._mock_wraps
        return wrapped is None or is_proxy(wrapped) or is_open(wrapped)
    cls: Any = type(value)
    return is_suites_class(value if issubclass(cls, type) else cls)


class Attributes:
    """Carries out one sandbox's uses of objects that are open to it."""

    def __init__(self) -> None:
        # Private names that student code added itself, with the object, by its id().
        self._added: dict[int, tuple[object, set[str]]] = {}
        self.operations: dict[str, Callable[..., Any]] = {
            "__getattr__": self._get,
            "__setattr__": self._set,
            "__delattr__": self._delete,
            "__dir__": lambda target: [n for n in dir(target) if self._is_public(target, n)],
            "__copy__": copy.copy,
            "__deepcopy__": self._deep_copy,
        }

    def _get(self, target: object, name: str) -> Any:
        if name == "__dict__":
            return {key: one for key, one in vars(target).items() if self._is_public(target, key)}
        if self._is_public(target, name):
            return getattr(target, name)
        if would_have(target, name):
            raise Refused(f"attribute {name} the student reads")
        raise no_attribute(target, name)

    def _set(self, target: object, name: str, value: object) -> None:
        if name[:1] == "_" and name[:2] != "__" and not would_have(target, name):
            self._added.setdefault(id(target), (target, set()))[1].add(name)
        self._check_changeable(target, name, value)
        setattr(target, name, value)

    def _delete(self, target: object, name: str) -> None:
        self._check_changeable(target, name, None)
        delattr(target, name)

    def _check_changeable(self, target: object, name: str, value: object) -> None:
        """A suite asks its methods and mocks what happened. Student code must not answer."""
        if mock_classes(target):
            may_change = is_data(value)
        else:
            now = inspect.getattr_static(target, name, None)
            may_change = not (is_behaviour(now) or issubclass(type(target), type))
        if not (may_change and self._is_public(target, name)):
            raise Refused(f"attribute {name} the student changes")

    def _deep_copy(self, target: object, memo: object) -> tuple[object, CopyMemo]:
        shared = memo if type(memo) is CopyMemo else CopyMemo()
        return copy.deepcopy(target, shared.copies), shared

    def _is_public(self, target: object, name: str) -> bool:
        if classes := mock_classes(target):  # all but what configures it and records its calls
            is_own = name.startswith(MOCKS_OWN) or any(name in vars(cls) for cls in classes)
            return not is_own and not (name[:1] == "_" and name in vars(target))
        return name[:1] != "_" or name in self._added.get(id(target), (None, ()))[1]


def is_data(value: object) -> bool:
    """Whether it has no attributes of anybody's choosing, and so cannot pose as a mock."""
    cls = type(value)
    is_container = cls in containers.NAMES and cls is not SimpleNamespace
    return cls in (type(None), bool, float, str) or cls in values.NAMES or is_container


def is_behaviour(value: object) -> bool:
    if is_proxy(value):
        return False
    return callable(value) or inspect.ismethoddescriptor(value) or bool(mock_classes(value))


def would_have(target: object, name: str) -> bool:
    """Whether the suite may have meant student code to read this attribute."""
    if name.startswith("__") or inspect.isgenerator(target):
        return False
    found = inspect.getattr_static(target, name, ABSENT)
    return found is not ABSENT or hasattr(type(target), "__getattr__")


def no_attribute(target: object, name: str) -> AttributeError:
    return AttributeError(f"{type(target).__name__!r} object has no attribute {name!r}")
