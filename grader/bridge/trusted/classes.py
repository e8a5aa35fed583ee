"""Turn the sandbox's description of a class into the judge's own class, or into a proxy."""

import contextlib
import datetime as dt
import sys
from types import ModuleType
from typing import Any

from grader.bridge import containers, frames, protocols, values
from grader.bridge.trusted.links import Shape, is_proxy, link_of
from grader.bridge.trusted.proxies import make_class

SIMPLE_TYPES = (object, type, bool, str, float, type(None))
# These classes have no state and no behaviour that could run on a proxy by surprise.
INHERITABLE_MODULES = ("abc", "collections", "collections.abc", "enum", "numbers")
# Their exceptions control the test run instead of failing a test.
RUN_CONTROL_MODULES = ("unittest", "bdb", "pytest", "_pytest", "doctest")


def library_class(module: str, name: str, packages: frozenset[str]) -> type | None:
    """The class of that name in a library that the judge has loaded. Nothing is imported."""
    top = module.partition(".")[0]
    if top in RUN_CONTROL_MODULES or not (top in sys.stdlib_module_names or top in packages):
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
    is_data = is_data or is_table(cls)
    return bool(is_data) or cls in (SystemExit, BaseException) or issubclass(cls, Exception)


def is_table(cls: type) -> bool:
    """Whether it is NumPy's array, or pandas' frame or series."""
    top = cls.__module__.partition(".")[0]
    return not is_proxy(cls) and f"{top}.{cls.__name__}" in ("numpy.ndarray", *frames.MIRRORED)


def proxy_class(
    module: str, name: str, ancestors: list[type], methods: list[Any], own: type | None
) -> tuple[type, Shape]:
    """`own` is the judge's copy, if the class is a library's."""
    special, disabled, of_class = (frozenset(names) & protocols.SPECIAL for names in methods)
    real = [cls for cls in ancestors if not is_proxy(cls)]
    errors = [cls for cls in real if issubclass(cls, Exception | SystemExit)]
    base = None if errors else protocols.plain_base(real)
    inherited = [own] if own and is_inheritable(own) else []
    for cls in filter(is_proxy, ancestors):
        inherited += [
            cls,
            *filter(is_inheritable, filter(None, [link_of(cls).shape.library_class])),
        ]
    if base:  # Python accepts an ancestor that holds a built-in value only as a true base
        bases = [next((cls for cls in inherited if base in cls.__mro__), base)]
        inherited = [cls for cls in inherited if base not in cls.__mro__ or cls in bases[0].__mro__]
    else:
        bases = [
            cls for cls in errors if not any(o is not cls and cls in o.__mro__ for o in errors)
        ]
    line = dict.fromkeys([*inherited, *(cls for one in bases for cls in one.__mro__[:-1])])
    shape = Shape(special, base, own, any(map(is_table, real)))
    return make_class(module, name, shape, tuple(bases), list(line), disabled, of_class), shape


def is_inheritable(cls: type) -> bool:
    has_slots = any(vars(base).get("__slots__") for base in cls.__mro__)
    return cls.__module__ in INHERITABLE_MODULES and cls not in containers.NAMES and not has_slots


def instantiate(cls: Any, base: Any, snapshot: Any) -> Any:
    """An instance of a proxy class that holds what its built-in base holds."""
    if base is None or base in containers.NAMES:
        return (base or object).__new__(cls)
    if type(snapshot) is not base:
        raise TypeError(base)
    if base in (dt.date, dt.datetime):
        return base.__new__(cls, *snapshot.__reduce__()[1])
    return base.__new__(cls, snapshot)


def rebuild_exception(cls: Any, state: Any) -> BaseException:
    arguments, details, cause = state
    built_in = next(b for b in cls.__mro__ if b.__module__ == "builtins" and not is_proxy(b))
    is_group = built_in.__name__.endswith("Group")
    error: BaseException = built_in.__new__(cls, *(arguments if is_group else ()))
    if cls is built_in:
        with contextlib.suppress(TypeError):  # its arguments were replaced after it was made
            error = cls(*arguments)
    error.args = arguments
    for name, value in () if is_proxy(cls) else details:
        if value is not None and name[0] != "_" and not callable(getattr(cls, name, None)):
            setattr(error, name, value)
    for name, notes in details:
        if name == "__notes__":
            vars(error)[name] = [str.__str__(note) for note in notes]
    if isinstance(cause, BaseException):
        error.__cause__ = cause
    return error
