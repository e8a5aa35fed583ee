"""What student code may do with an export: an object that the suite hands it.

It may call it, loop over it and use it as a stream. From most objects, attributes lead to the
judge's frames and so to the expected answers; `attributes` says which are open all the same.
"""

import functools
import inspect
import io
import operator
import sys
import tempfile
from collections.abc import Callable, Generator
from enum import Enum
from types import ModuleType
from typing import Any, NamedTuple

from grader.bridge.protocols import ARITHMETIC, COMPARISONS, CONVERSIONS, OF_CLASSES, dunders
from grader.bridge.trusted import attributes
from grader.bridge.trusted.attributes import would_have as would_have  # a released name

OPERATIONS: dict[str, Callable[..., Any]] = {
    "__call__": lambda target, /, *arguments, **keywords: target(*arguments, **keywords),
    "__iter__": iter,
    "__next__": next,
    "__reversed__": reversed,
    "__len__": len,
    "__bool__": bool,
    "__hash__": hash,
    "__repr__": repr,
    "__str__": str,
    "__int__": int,
    "__float__": float,
    **{
        f"__{name}__": getattr(operator, f"__{name}__")
        for name in ("index", "getitem", "setitem", "delitem", "contains")
    },
}
BINARY = "eq ne lt le gt ge add sub mul truediv floordiv mod radd rsub rmul rtruediv"
METHODS = frozenset(f"__{name}__" for name in f"{BINARY} enter exit".split())
STREAM = frozenset(
    "read readline readlines write writelines seek tell flush close getvalue".split()
)
FILES = (io.IOBase, tempfile._TemporaryFileWrapper, tempfile.SpooledTemporaryFile)
STREAM_DETAILS = ("name", "mode", "encoding", "closed")
GENERATOR = frozenset({"send", "close"})
OF_PROPERTIES = dunders("get set")
# A suite may put one on the student's class.
DESCRIPTORS = {property: OF_PROPERTIES, staticmethod: dunders("get"), classmethod: dunders("get")}
OF_OPEN_OBJECTS = ARITHMETIC | COMPARISONS | CONVERSIONS | dunders("format bytes fspath")


class Export(NamedTuple):
    target: object
    operations: frozenset[str]
    is_open: bool = False


class Expected:
    """Marks an object that student code is shown only because the suite compares with it."""

    def __init__(self, value: object) -> None:
        self.value = value


def export_of(target: object) -> Export:
    if not attributes.is_open(target):
        return Export(target, allowed_operations(target))
    cls: Any = type(target)
    if issubclass(cls, type):
        return Export(target, OF_CLASSES | attributes.OPERATIONS, is_open=True)
    if attributes.mock_classes(target):
        allowed = special_methods(cls, OF_OPEN_OBJECTS) | attributes.OPERATIONS
        if any(base.__name__ == "PropertyMock" for base in attributes.mock_classes(target)):
            allowed |= OF_PROPERTIES
        return Export(target, allowed, is_open=True)
    return Export(target, operations_on_instances(cls), is_open=True)


@functools.lru_cache(maxsize=1000)
def operations_on_instances(cls: type) -> frozenset[str]:
    """Of one of the suite's own classes."""
    if issubclass(cls, BaseException):  # Python itself sets their attributes, and compares them
        return frozenset({"__getattr__", "__str__"})
    return special_methods(cls, OF_OPEN_OBJECTS) | attributes.OPERATIONS | attributes.COPYING


def allowed_operations(target: object) -> frozenset[str]:
    """On an object whose attributes are closed."""
    allowed = special_methods(type(target))
    if isinstance(target, FILES):
        allowed |= {name for name in STREAM if hasattr(target, name)}
    elif is_mock_file(target):
        allowed |= STREAM.intersection(dir(target))
    if type(target) in DESCRIPTORS:
        allowed |= DESCRIPTORS[type(target)]
    if isinstance(target, Generator):
        allowed |= GENERATOR
    return allowed


def special_methods(cls: type, more: frozenset[str] = frozenset()) -> frozenset[str]:
    inherited = {name for base in cls.__mro__[:-1] for name, own in vars(base).items() if own}
    allowed = inherited & (OPERATIONS.keys() | METHODS | more)
    if cls.__hash__ is None:
        allowed.discard("__hash__")
    elif "__eq__" in allowed:
        allowed.add("__hash__")
    return frozenset({*allowed, "__repr__", "__getattr__"})


def closed_attribute(target: object, name: str) -> object:
    if name in STREAM_DETAILS and isinstance(target, FILES):
        return getattr(target, name)
    if would_have(target, name):
        raise attributes.Refused(f"attribute {name} the student reads")
    raise attributes.no_attribute(target, name)


def is_mock_file(target: object) -> bool:
    return type(target).__module__ == "unittest.mock" and "readline" in dir(target)


def carry_out(target: Any, name: str, arguments: Any, keywords: Any) -> Any:
    if name in OPERATIONS:
        return OPERATIONS[name](target, *arguments, **keywords)
    return getattr(target, name)(*arguments, **keywords)


def library_name(value: Any, packages: frozenset[str]) -> tuple[str, str] | None:
    """The module and the path by which the sandbox can find its own copy of a library's object."""
    if type(value) is ModuleType:
        module, path = value.__name__, ""
    elif isinstance(value, Enum):
        module, path = type(value).__module__, f"{type(value).__qualname__}.{value.name}"
    elif isinstance(value, type) or inspect.isroutine(value) or type(value).__name__ == "ufunc":
        owner = getattr(value, "__objclass__", value)
        module = getattr(owner, "__module__", None) or ""
        path = getattr(value, "__qualname__", "")
    else:
        return None
    top = module.partition(".")[0]
    if top not in sys.stdlib_module_names and top not in packages:
        return None
    found: Any = sys.modules.get(module)
    for part in filter(None, path.split(".")):
        found = getattr(found, part, None)
    return (module, path) if found is value else None
