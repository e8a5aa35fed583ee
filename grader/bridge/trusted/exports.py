"""What student code may do with an export: an object that the suite hands it.

It may call it, loop over it and use it as a stream. It may never read an attribute: from almost
any object, attributes lead to the judge's frames and so to the expected answers.
"""

import inspect
import io
import operator
import sys
from collections.abc import Callable, Generator
from enum import Enum
from types import ModuleType
from typing import Any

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
GENERATOR = frozenset({"send", "close"})


def allowed_operations(target: object) -> frozenset[str]:
    cls = type(target)
    inherited = {name for base in cls.__mro__[:-1] for name, own in vars(base).items() if own}
    allowed = inherited & (OPERATIONS.keys() | METHODS)
    if "__eq__" in allowed and cls.__hash__ is not None:
        allowed.add("__hash__")
    if isinstance(target, io.IOBase) or is_mock_file(target):
        allowed |= STREAM.intersection(dir(target))
    if isinstance(target, Generator):
        allowed |= GENERATOR
    return frozenset({*allowed, "__repr__", "__getattr__"})


def is_mock_file(target: object) -> bool:
    return type(target).__module__ == "unittest.mock" and "readline" in dir(target)


def carry_out(target: Any, name: str, arguments: Any, keywords: Any) -> Any:
    if name in OPERATIONS:
        return OPERATIONS[name](target, *arguments, **keywords)
    return getattr(target, name)(*arguments, **keywords)


def would_have(target: object, name: str) -> bool:
    """Whether the suite may have meant student code to read this attribute."""
    if name.startswith("__") or isinstance(target, Generator):
        return False
    missing = object()
    found = inspect.getattr_static(target, name, missing)
    return found is not missing or hasattr(type(target), "__getattr__")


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
