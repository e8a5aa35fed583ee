"""Compare a module's names and parameters with those that the assignment asks for."""

import contextlib
import inspect
from typing import Any

from grader.probes.tracebacks import StudentFiles, misnamed

# The position of the step, what is wrong with it, what was found in its place, and where.
Mismatch = tuple[int, str, str, str, int]
INIT_SLIPS = ("init", "int", "innit", "constructor")


def first_mismatch(owner: Any, steps: Any, files: StudentFiles) -> Mismatch | None:
    """Follow steps of (name, number of arguments or None), calling nothing."""
    on_instance = False
    for position, (name, count) in enumerate(steps):
        if not hasattr(owner, name):
            if on_instance and is_set_on_instances(owner, name):
                return None
            own = [one for one in dir(owner) if place_of(getattr(owner, one, None), files)[0]]
            other = misnamed(name, own) or misnamed(name, dir(owner)) or only_public(own)
            return position, "missing", other, *place_of(getattr(owner, other, owner), files)
        target = getattr(owner, name)
        if count is not None and not callable(target):
            return position, "not callable", "", *place_of(owner, files)
        takes_self = on_instance and is_instance_method(owner, name)
        if count is not None and (found := unsuitable_parameters(target, count + takes_self)):
            if inspect.isclass(target) and target.__init__ is object.__init__:
                other = next((n for n in vars(target) if n.strip("_").lower() in INIT_SLIPS), "")
                place = place_of(getattr(target, other, None), files)
                return position, "no constructor", other, *place
            function = target.__init__ if inspect.isclass(target) else target
            if (takes_self or function is not target) and lacks_self(function, count):
                return position, "no self", function.__name__, *place_of(function, files)
            return position, "parameters", found, *place_of(target, files)
        if count is not None and not inspect.isclass(target):
            return None  # what a function returns cannot be known without calling it
        owner, on_instance = target, count is not None
    return None


def only_public(names: list[str]) -> str:
    public = [name for name in names if not name.startswith("_")]
    return public[0] if len(public) == 1 else ""


def lacks_self(function: Any, count: int) -> bool:
    if not inspect.isfunction(function):
        return False
    return "self" not in function.__code__.co_varnames and function.__code__.co_argcount == count


def is_instance_method(cls: type, name: str) -> bool:
    stored = inspect.getattr_static(cls, name, None)
    return hasattr(stored, "__get__") and not isinstance(stored, staticmethod | classmethod)


def is_set_on_instances(cls: type, name: str) -> bool:
    constructor = getattr(vars(cls).get("__init__"), "__code__", None)
    return hasattr(cls, "__getattr__") or name in getattr(constructor, "co_names", ())


def unsuitable_parameters(function: Any, count: int) -> str:
    """The parameter list, if it cannot take that many arguments. Names are the student's choice."""
    try:
        # A decorator's wrapper speaks for itself, unless it takes anything and passes it on.
        if inspect.isfunction(function):
            function = inspect.unwrap(function, stop=has_own_parameters)
        signature = inspect.signature(function, follow_wrapped=not has_own_parameters(function))
    except (TypeError, ValueError):
        return ""
    try:
        signature.bind(*range(count))
    except TypeError:
        return f"({', '.join(signature.parameters)})"
    return ""


def has_own_parameters(function: Any) -> bool:
    return inspect.isfunction(function) and not function.__code__.co_flags & inspect.CO_VARARGS


def place_of(target: Any, files: StudentFiles) -> tuple[str, int]:
    if inspect.isclass(target):
        with contextlib.suppress(OSError, TypeError):
            file = files.name(inspect.getfile(target))
            return (file, inspect.getsourcelines(target)[1]) if file else ("", 0)
    code = getattr(inspect.unwrap(target), "__code__", None) if callable(target) else None
    return (files.name(code.co_filename) or "", code.co_firstlineno) if code else ("", 0)
