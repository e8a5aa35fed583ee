"""Read what a test says of itself: its docstring, and gradescope-utils' decorators."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, get_args

import pytest

from grader.judge.runner.outcomes import LONGEST_NUMBER, Collected
from grader.results import Later

MOST_POINTS = 1_000_000


def describe_tests(items: Sequence[pytest.Item], root: Path) -> list[Collected]:
    suites = {
        path: path.relative_to(root).as_posix() if path.is_relative_to(root) else ""
        for path in {item.path for item in items}
    }
    return [describe_test(item, suites[item.path]) for item in items]


def describe_test(item: pytest.Item, suite: str) -> Collected:
    name = item.nodeid.partition("::")[2]
    lines = (declared(item, "__doc__") or "").strip().splitlines()
    parameters = "".join(item.name.partition("[")[1:])
    weight = declared(item, "__weight__")
    visibility = declared(item, "__visibility__")
    is_leaderboard = declared(item, "__leaderboard_column__") is not None
    title = f"{lines[0]} {parameters}".strip() if lines else name.replace("::", ".")
    number = str(declared(item, "__number__") or "")[:LONGEST_NUMBER]
    return Collected(
        suite=suite,
        name=name,
        title=f"{number}) {title}" if number else title,
        number=number,
        weight=0 if is_leaderboard else None if weight is None else float(weight),
        hidden=visibility not in (None, "visible"),
        visibility=visibility if visibility in get_args(Later) else None,
        error_text=declared(item, "__hide_errors__"),
    )


def points_set_by(item: pytest.Item) -> float | None:
    """What a `partial_credit` test gave itself."""
    points = declared(item, "__score__")
    for function in layers(item):  # it stays on the function, which another test may share
        getattr(function, "__dict__", {}).pop("__score__", None)
    if type(points) not in (int, float):
        return None
    # It may be worked out from a student's answer, and so be infinite or not a number.
    return float(points) if abs(points) <= MOST_POINTS else 0.0


def declared(item: pytest.Item, attribute: str) -> Any:
    found = (getattr(function, attribute, None) for function in layers(item))
    return next((value for value in found if value is not None), None)


def layers(item: pytest.Item) -> Iterator[Any]:
    """The test function and those that it wraps: each decorator marks its own."""
    owner = getattr(item.parent, "obj", None)
    function = getattr(owner, getattr(item, "originalname", item.name), None)
    while function is not None:
        yield function
        function = getattr(function, "__wrapped__", None)
