"""The exception that ended a program, as plain data that can outlive the process."""

import os
import sys
from itertools import islice
from types import TracebackType
from typing import Any, NamedTuple

from grader.probes.tracebacks import Place, Stack, intended_name, message_of

OURS = os.path.dirname(os.path.dirname(__file__)) + os.sep  # noqa: PTH120
# Attributes of built-in exceptions that their arguments do not restore.
DETAILS = ("name", "filename", "filename2")
SCALARS = (type(None), bool, int, float)
DEEPEST, MOST_ITEMS, LONGEST_TEXT = 3, 30, 10_000


class Crash(NamedTuple):
    classes: tuple[tuple[str, str], ...]  # the module and name of its class, then of each ancestor
    arguments: tuple[Any, ...]
    attributes: dict[str, Any]
    message: str
    intended_name: str
    places: tuple[Place, ...]
    omitted: int


def describe_crash(error: BaseException, stack: Stack) -> Crash:
    places, omitted = stack
    classes = [cls for cls in type(error).__mro__ if issubclass(cls, BaseException)]
    details = {name: getattr(error, name, None) for name in DETAILS} | vars(error)
    return Crash(
        tuple((str(cls.__module__), cls.__name__) for cls in classes),
        plain(error.args),
        plain({name: value for name, value in details.items() if value is not None}),
        message_of(error),
        intended_name(error) if places else "",
        tuple(places),
        omitted,
    )


def plain(value: Any, depth: int = 0) -> Any:
    """A bounded copy that holds built-in values only. Anything else becomes its class's name."""
    cls = type(value)
    if cls in SCALARS:
        return value
    if cls in (str, bytes):
        return value[:LONGEST_TEXT]
    if cls in (list, tuple) and depth < DEEPEST:
        return cls(plain(item, depth + 1) for item in value[:MOST_ITEMS])
    if cls is dict and depth < DEEPEST:
        items = islice(value.items(), MOST_ITEMS)
        return {plain(key, DEEPEST): plain(item, depth + 1) for key, item in items}
    return f"<{cls.__name__} object>"


def print_traceback(error: BaseException) -> None:
    """As Python does, with none of our own frames."""
    seen: set[int] = set()
    link: BaseException | None = error
    while link is not None and id(link) not in seen:
        seen.add(id(link))
        BaseException.with_traceback(link, without_our_frames(link.__traceback__))
        link = link.__cause__ or link.__context__
    try:
        sys.excepthook(type(error), error, error.__traceback__)
    except BaseException:
        sys.__excepthook__(type(error), error, error.__traceback__)


def without_our_frames(entry: TracebackType | None) -> TracebackType | None:
    kept = []
    while entry:
        if not entry.tb_frame.f_code.co_filename.startswith(OURS):
            kept.append(entry)
        entry = entry.tb_next
    for outer in reversed(kept):
        entry = TracebackType(entry, outer.tb_frame, outer.tb_lasti, outer.tb_lineno or 0)
    return entry
