"""Prepare a replay for a page. Its steps come from the sandbox, so each is bounded here."""

from typing import NamedTuple

from grader.report.html.templating import Script, script
from grader.results import MOST_STEPS, Replay, Step, SubmissionResult
from grader.text.wording import shorten

_LONGEST_WORDS = 200
_DEEPEST = 100_000


class ShownStep(NamedTuple):
    words: str
    depth: int
    spot: str  # "x y width height", or nothing
    place: str
    code: str


class Walk(NamedTuple):
    rows: list[ShownStep]
    deepest: int
    outline: str  # the path of the depth graph, a unit wide for each step


def walk_of(replay: Replay, sources: dict[str, str]) -> Walk:
    lines = {name: text.split("\n") for name, text in sources.items()}
    rows = [_row(step, lines) for step in replay.steps[:MOST_STEPS]]
    deepest = max([1, *(row.depth for row in rows)])
    stairs = "".join(f"V{deepest - row.depth}h1" for row in rows)
    return Walk(rows, deepest, f"M0 {deepest}{stairs}V{deepest}")


def _row(step: Step, lines: dict[str, list[str]]) -> ShownStep:
    place = code = ""
    if (frame := step.frame) and 1 <= frame.line <= len(lines.get(frame.file, ())):
        place = f"{frame.file.rpartition('/')[2]}, line {frame.line}"
        code = shorten(lines[frame.file][frame.line - 1].strip(), _LONGEST_WORDS)
    spot = " ".join(f"{number:g}" for number in step.spot or ())
    depth = min(max(step.depth, 0), _DEEPEST)
    return ShownStep(shorten(step.words, _LONGEST_WORDS), depth, spot, place, code)


def script_for(result: SubmissionResult) -> Script | None:
    """A page without a replay has no script."""
    problems = [test.problem for one in result.criteria for test in one.tests if test.problem]
    return script("replay.js") if any(p.replay for one in problems for p in one.pictures) else None
