"""Turn the sandbox's description of a class into the judge's own class, or into a stand-in."""

import contextlib
import datetime as dt
import sys
from types import ModuleType
from typing import Any

from grader.bridge import containers, protocols, values
from grader.bridge.judge.links import Shape, is_stand_in
from grader.bridge.judge.stand_ins import make_class

SIMPLE_TYPES = (object, type, bool, str, float, type(None))
# These classes have no state and no behaviour that could run on a stand-in by surprise.
INHERITABLE_MODULES = ("abc", "collections", "collections.abc", "enum", "numbers")
# Their exceptions steer the test run instead of failing a test.
STEERING_MODULES = ("unittest", "bdb", "pytest", "_pytest", "doctest")


def library_class(module: str, name: str, packages: frozenset[str]) -> type | None:
    """The class of that name in a library that the judge has loaded. Nothing is imported."""
    top = module.partition(".")[0]
    if top in STEERING_MODULES or not (top in sys.stdlib_module_names or top in packages):
        return None
    for place in (module, "types") if module == "builtins" else (module,):
        if type(sys.modules.get(place)) is ModuleType:
            namespace = vars(sys.modules[place])
            for found in namespace.values() if place == "types" else [namespace.get(name)]:
                if isinstance(found, type) and found.__qualname__ == name:
                    return found
    return None


def is_rebuilt(cls: type) -> bool:
    """Whether the judge makes real instances of a library's class."""
    is_data = cls in SIMPLE_TYPES or values.value_name(cls) or cls in containers.NAMES
    return bool(is_data) or cls in (SystemExit, BaseException) or issubclass(cls, Exception)


def stand_in_class(
    module: str, name: str, ancestors: list[type], methods: list[Any], own: type | None
) -> tuple[type, Shape]:
    special, disabled, of_class = (frozenset(names) & protocols.SPECIAL for names in methods)
    real = [cls for cls in ancestors if not is_stand_in(cls)]
    errors = [cls for cls in real if issubclass(cls, Exception | SystemExit)]
    base = None if errors else protocols.plain_base(real)
    layout = errors or ([base] if base else [])
    bases = tuple(b for b in layout if not any(o is not b and issubclass(o, b) for o in layout))
    needed = [cls for base in bases for cls in base.__mro__[:-1]]
    line = [kept for cls in ancestors for kept in ancestry(cls, needed)]
    line += [cls for cls in needed if cls not in line]
    if own is not None and own.__module__ in INHERITABLE_MODULES and not bases:
        line.insert(0, own)
    shape = Shape(special, base, own)
    return make_class(
        module, name, shape, bases, list(dict.fromkeys(line)), disabled, of_class
    ), shape


def ancestry(cls: type, needed: list[type]) -> list[type]:
    if not is_stand_in(cls):
        return [cls] if cls in needed else []
    own = cls.__mro__[1]
    inheritable = not is_stand_in(own) and own.__module__ in INHERITABLE_MODULES
    return [cls, own] if inheritable and own not in containers.NAMES else [cls]


def instantiate(cls: Any, base: Any, snapshot: Any) -> Any:
    """An instance of a stand-in class that holds what its built-in base holds."""
    if base is None or base in containers.NAMES:
        return (base or object).__new__(cls)
    if type(snapshot) is not base:
        raise TypeError(base)
    if base in (dt.date, dt.datetime):
        return base.__new__(cls, *snapshot.__reduce__()[1])
    return base.__new__(cls, snapshot)


def rebuild_exception(cls: Any, state: Any) -> BaseException:
    arguments, details, cause = state
    built_in = next(b for b in cls.__mro__ if b.__module__ == "builtins" and not is_stand_in(b))
    is_group = built_in.__name__.endswith("Group")
    error: BaseException = built_in.__new__(cls, *(arguments if is_group else ()))
    if cls is built_in:
        with contextlib.suppress(TypeError):  # its arguments were replaced after it was made
            error = cls(*arguments)
    error.args = arguments
    for name, value in () if is_stand_in(cls) else details:
        if value is not None and name[0] != "_" and not callable(getattr(cls, name, None)):
            setattr(error, name, value)
    if isinstance(cause, BaseException):
        error.__cause__ = cause
    return error
