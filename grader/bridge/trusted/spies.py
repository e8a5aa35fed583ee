"""Keep a spy, which passes the student's arguments on to a library, from doing so in the judge.

`patch("builtins.open", wraps=open)` would otherwise let student code read any file.
"""

import contextlib
import functools
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import PurePath
from typing import Any

from grader.bridge.trusted.attributes import mock_classes
from grader.bridge.trusted.links import is_proxy
from grader.testing.redirecting import Redirected, locate

PASSED_ON_TO = ("_mock_wraps", "_mock_side_effect")

# For each call that student code is making: what to do with a file that is being opened.
_checks: list[Callable[[Any], None]] = []


@contextlib.contextmanager
def calling_in_sandbox(
    spy: object, is_library: Callable[[object], bool], call: Callable[..., object]
) -> Iterator[None]:
    """Have a mock `call` the sandbox's own copy of the library function that it wraps."""
    settings = vars(spy) if mock_classes(spy) else {}
    wrapped = {
        name: function
        for name in PASSED_ON_TO
        if callable(function := settings.get(name))
        and not (is_proxy(function) or is_exception_class(function))
        and is_library(unwrapped(function))
    }
    settings.update(
        {name: functools.partial(call, unwrapped(one)) for name, one in wrapped.items()}
    )
    try:
        yield
    finally:
        settings.update(wrapped)


def unwrapped(function: Any) -> Any:
    """The suite's `open` may be one of ours, around the library's."""
    return vars(function)["__wrapped__"] if type(function) is Redirected else function


def is_exception_class(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, BaseException)


@contextlib.contextmanager
def opening_only_in(
    folder: str, arguments: Sequence[object], refusal: Callable[[], BaseException]
) -> Iterator[None]:
    """Refuse to open a file elsewhere that one of the student's arguments names."""

    def check(opened: Any) -> None:
        place = place_of(opened)
        is_inside = isinstance(place, str) and place.startswith(os.path.realpath(folder) + os.sep)
        if not is_inside and any(may_name(argument, place) for argument in arguments):
            raise refusal()

    _start_auditing()
    _checks.append(check)
    try:
        yield
    finally:
        _checks.pop()


def may_name(argument: Any, place: object) -> bool:
    if is_proxy(argument):  # it could answer one thing to us, and another to `open`
        return issubclass(type(argument), str | bytes | int) or isinstance(argument, os.PathLike)
    if isinstance(argument, str | PurePath) and place_of(locate(argument)) == place:
        return True
    return isinstance(argument, str | bytes | int | PurePath) and place_of(argument) == place


def place_of(file: Any) -> object:
    if isinstance(file, int):
        return file
    try:
        return os.path.realpath(os.path.expanduser(os.fsdecode(file)))  # noqa: PTH111
    except (TypeError, ValueError):
        return None


@functools.cache
def _start_auditing() -> None:
    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and _checks:
            _checks[-1](arguments[0])

    sys.addaudithook(audit)
