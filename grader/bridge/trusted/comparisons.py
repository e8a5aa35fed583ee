"""The rules that keep an object which agrees to everything from passing a test.

Plain values are compared in the judge. A student's object is still asked, so that a test never
gives another verdict than under plain pytest in silence: where its answer would be the only
reason to pass, the test fails and says why.
"""

from collections import UserList, UserString, deque
from collections.abc import Mapping, Set
from copy import deepcopy
from numbers import Number
from types import SimpleNamespace
from typing import Any

from grader.bridge import containers, values
from grader.bridge.trusted.attributes import is_open
from grader.bridge.trusted.exports import Expected
from grader.bridge.trusted.links import ask_special, is_proxy, link_of, shape_of
from grader.results import Problem

# assertAlmostEqual and approx subtract the expected value; some suites divide by it.
MEASURES_DISTANCE = frozenset({"__sub__", "__rsub__", "__truediv__", "__rtruediv__"})
SYMBOLS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}


def is_plain(value: object) -> bool:
    cls = type(value)
    return (
        cls in (type(None), bool, str, float)
        or bool(values.value_name(cls) or containers.container_name(value))
        or (not is_proxy(value) and issubclass(cls, int | float | str | tuple | list | dict))
    )


def compare(proxy: Any, name: str, other: object) -> Any:
    __tracebackhide__ = True
    shape = shape_of(proxy)
    if is_proxy(other):
        return ask_special(proxy, name, other)
    # What it holds is read before it is shown the other value.
    if shape.base:
        ours = getattr(shape.base, name)(proxy, other)
    else:
        contents = library_contents(proxy)
        ours = NotImplemented if contents is None else getattr(contents, name)(other)
    theirs = ask_about(proxy, name, other)
    if theirs is NotImplemented:
        return ours
    if ours is NotImplemented and name in ("__eq__", "__ne__"):
        ours = name == "__ne__"
    if ours is NotImplemented or bool(theirs) != ours:
        raise refusal(proxy, f"compared with a plain value by {SYMBOLS[name.strip('_')]}")
    return ours


def contains(proxy: Any, item: object) -> bool:
    __tracebackhide__ = True
    if link_of(proxy).asked_for or is_proxy(item):
        return bool(ask_special(proxy, "__contains__", item))
    shape = shape_of(proxy)
    if link_of(type(proxy)).asked_for and not shape.base:  # its `in` is under test
        return bool(ask_about(proxy, "__contains__", item))
    if in_snapshot := getattr(shape.base, "__contains__", None):
        ours = in_snapshot(proxy, item)
    else:
        ours = not shape.special.isdisjoint({"__iter__", "__getitem__"}) and item in iter(proxy)
    theirs = bool(ask_about(proxy, "__contains__", item))
    if theirs and not ours:
        raise refusal(proxy, "searched for a plain value with `in`")
    return theirs


def library_contents(proxy: Any) -> object:
    """The plain value that one of the library's own collections stands for, or None."""
    kinds = {UserList: list, UserString: str, Mapping: dict, Set: set}
    return next((plain(proxy) for cls, plain in kinds.items() if cls in type(proxy).__mro__), None)


def calculate(proxy: Any, name: str, *operands: object) -> Any:
    """Arithmetic is the student's to define, except where it measures an answer's distance."""
    __tracebackhide__ = True
    link = link_of(proxy)
    with_number = any(is_plain(other) and isinstance(other, Number) for other in operands)
    if not (
        link.saw_expected or (with_number and name in MEASURES_DISTANCE and not link.asked_for)
    ):
        return ask_special(proxy, name, *operands)
    result = ask_about(proxy, name, *operands)
    if result is NotImplemented:
        return result
    if is_proxy(result) and shape_of(result).base is None:
        # Halving one of the assignment's own objects is no measurement.
        is_scaling = "truediv" in name and link_of(type(result)).asked_for
        link_of(result).saw_expected = link.saw_expected or not is_scaling
        return result
    base = shape_of(proxy).base
    if base and hasattr(base, name) and result == getattr(base, name)(proxy, *operands):
        return result
    raise refusal(proxy, "measured against a plain number")


def ask_about(proxy: object, name: str, *plain: object) -> Any:
    link_of(proxy).peer.disclose()
    return ask_special(proxy, name, *map(detached, plain))


def detached(value: Any) -> Any:
    """A copy through which the student's code cannot change what the suite expects."""
    if is_proxy(value):
        return value
    if isinstance(value, dict):
        return {key: detached(item) for key, item in value.items()}
    if type(value) in (list, tuple, set, frozenset, deque):
        return type(value)(map(detached, value))
    if type(value) is SimpleNamespace:
        return SimpleNamespace(**detached(vars(value)))
    if isinstance(value, tuple) and hasattr(value, "_make"):
        return value._make(map(detached, value))
    if containers.container_name(value):
        return deepcopy(value)
    return Expected(value) if is_open(value) else value


def refusal(proxy: object, how: str) -> BaseException:
    problem = Problem(
        cause="comparison",
        message=f"Your {type(proxy).__name__} object was {how}. The grader cannot check "
        "what a method of your own says to that, so it does not count.",
        hint="If a plain number, string or list is asked for, return that. If you were asked to "
        "write this method, it is not your mistake: your instructor has been told.",
    )
    return link_of(proxy).peer.refuse(problem)
