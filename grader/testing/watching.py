"""Let students watch their code on an input of their choice, with `selftest.py watch`."""

import inspect
from collections.abc import Callable
from pathlib import Path

from grader.results import Picture
from grader.testing import host
from grader.testing.failures import fail
from grader.text.decoding import decode
from grader.text.wording import did_you_mean

LARGEST_INPUT = 100_000  # bytes


def watchable(*, usage: str) -> Callable[[Callable[..., Picture]], Callable[[], None]]:
    """Mark the function that gets the student's words, and returns a picture with a replay.

    `usage` tells them what to type.
    """

    def as_a_test(function: Callable[..., Picture]) -> Callable[[], None]:
        def run() -> None:
            __tracebackhide__ = True
            if not (words := host.current.watched):
                fail("Say what to watch.", hint=usage, cause="files")
            if not _can_take(function, words):
                fail("That is not something that can be watched.", hint=usage, cause="files")
            host.current.shown = function(*words)

        vars(run)["__test__"] = True  # so that pytest collects it, whatever its name
        return run

    return as_a_test


def _can_take(function: Callable[..., object], words: tuple[str, ...]) -> bool:
    try:
        inspect.signature(function).bind(*words)
    except TypeError:
        return False
    return True


def read_input(name: str) -> str:
    """The text of a file that the student named, however it was saved."""
    __tracebackhide__ = True
    path = Path(name)
    if not (path.is_absolute() and path.is_file()):
        boards = host.current.boards
        others = [file.name for file in boards.glob("*.*")] if boards else []
        remedy = did_you_mean(path.name, others, "Check its name and its folder.", str)
        fail(f"There is no file called {name}.", hint=remedy, cause="files")
    if path.stat().st_size > LARGEST_INPUT:
        fail(
            f"{path.name} is larger than {LARGEST_INPUT:,} bytes. Name a smaller file.",
            cause="files",
        )
    return decode(path.read_bytes()).text
