"""Failing with one plain message, and with a picture."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NoReturn, TypeVar

from msgspec.structs import replace

from grader.results import Cause, Picture, Problem
from grader.testing import host
from grader.testing.long_values import LONGEST_REPR, pieces, take

T = TypeVar("T")
NOT_GIVEN: Any = object()


class Failure(AssertionError):
    """A failure that is already in words for the student."""

    def __init__(self, problem: Problem) -> None:
        lines = [problem.message]
        if problem.expected is not None:
            lines.append(f"expected: {problem.expected}")
        if problem.actual is not None:
            lines.append(f"actual:   {problem.actual}")
        super().__init__("\n".join(filter(None, [*lines, problem.hint])))
        self.problem = problem


@dataclass
class Attachments:
    """What the suite added to an exception on its way up."""

    pictures: list[Picture] = field(default_factory=list)
    reveal: bool = False


def attachments(error: BaseException) -> Attachments:
    found: Attachments = vars(error).setdefault("_grader_attachments", Attachments())
    return found


def fail(
    message: str,
    *,
    expected: object = NOT_GIVEN,
    actual: object = NOT_GIVEN,
    hint: str = "",
    cause: Cause = "wrong_answer",
) -> NoReturn:
    """Fail the test. `expected` and `actual` are shown side by side, as their `repr`."""
    __tracebackhide__ = True
    shown = [None if value is NOT_GIVEN else safe_repr(value) for value in (expected, actual)]
    raise Failure(
        Problem(cause=cause, message=message, hint=hint, expected=shown[0], actual=shown[1])
    )


def safe_repr(value: object) -> str:
    """Its `repr`, or the first million characters of that."""
    try:
        text = take(pieces(value), LONGEST_REPR + 1)
    except Exception:
        return f"<{type(value).__name__} object>"
    return text if len(text) <= LONGEST_REPR else text[:LONGEST_REPR] + "..."


@contextlib.contextmanager
def illustrate(draw: Callable[[], Picture], *, reveal: bool = False) -> Iterator[None]:
    """Attach `draw()` to any failure inside the block, be it a wrong answer or a time-out.

    With `reveal`, the student sees this failure even when the test is hidden.
    """
    __tracebackhide__ = True
    replays = host.current.replays
    earlier = replays.count
    try:
        yield
    except (KeyboardInterrupt, GeneratorExit):
        raise
    except BaseException as error:
        picture = draw()
        if replays.count > earlier and not attachments(error).pictures:
            replays.failed = replays.count
            if replays.request and replays.request.number == replays.count:
                picture = replace(picture, replay=replays.replay)
        attachments(error).pictures.append(picture)
        attachments(error).reveal |= reveal
        # Plain pytest prints these from Python 3.11 on.
        vars(error).setdefault("__notes__", []).append(picture.text)
        raise


def ask(question: Callable[[], T], default: Any = None) -> T | Any:
    """Ask the student's code something for a picture. It may be broken, or no longer running."""
    try:
        return host.current.aside(question)
    except KeyboardInterrupt:
        raise
    except BaseException:
        return default
