"""Prepare a replay for a page. Its steps come from the sandbox, so each is bounded here."""

from itertools import groupby
from typing import NamedTuple

from markupsafe import Markup

from grader.report.html.excerpts import Excerpts, Line
from grader.report.html.templating import Script, script
from grader.results import MOST_STEPS, Frame, Replay, Step, SubmissionResult
from grader.text.wording import shorten

_LONGEST_WORDS = 200
_DEEPEST = 100_000
_MOST_SILENT = 6000
_LINES_AROUND, _MOST_LINES = 30, 1000


class ShownStep(NamedTuple):
    words: str
    depth: int
    spot: str  # "x y width height", or nothing
    place: str
    code: str
    data: dict[str, object] = {}  # what else the script needs
    decides: str = ""
    silent: bool = False
    number: int = 0  # among all the steps that the code took


class Walk(NamedTuple):
    rows: list[ShownStep]
    deepest: int
    outline: str  # the path of the depth graph, a unit wide for each step
    count: int = 0  # type: ignore[assignment]  # of the steps that can be shown
    files: dict[str, list[Line]] = {}


def walk_of(replay: Replay, sources: dict[str, str], most: int = MOST_STEPS) -> Walk:
    lines = {name: text.split("\n") for name, text in sources.items()}
    rows, number = [], 0
    heights: list[int] = []
    for step in replay.steps[: most + _MOST_SILENT]:
        if len(heights) == most:
            break
        number += 0 if step.silent else 1 + max(step.skipped, 0)
        rows.append(_row(step, lines)._replace(number=number))
        heights += [] if step.silent else [rows[-1].depth]
    deepest = max([1, min(replay.deepest, _DEEPEST), *heights])
    stairs = "".join(f"V{deepest - height}h{len(list(run))}" for height, run in groupby(heights))
    outline = Markup(f"M0 {deepest}{stairs}V{deepest}")  # numbers only, and too long for text
    return Walk(rows, deepest, outline, len(heights), _listings(rows, sources))


def _row(step: Step, lines: dict[str, list[str]]) -> ShownStep:
    place = code = ""
    data: dict[str, object] = {
        "call": _short(step.call) or None,
        "result": step.result and _short(step.result),
        "shades": _short(step.label) if step.shades else None,
        "skipped": max(step.skipped, 0) or None,
    }
    if (frame := step.frame) and 1 <= frame.line <= len(lines.get(frame.file, ())):
        place = f"{frame.file.rpartition('/')[2]}, line {frame.line}"
        code = _short(lines[frame.file][frame.line - 1].strip())
        data |= {"file": frame.file, "line": frame.line}
    spot = " ".join(f"{number:g}" for number in step.spot or ())
    depth = min(max(step.depth, 0), _DEEPEST)
    data = {name: value for name, value in data.items() if value is not None}
    words, decides = _short(step.words), shorten(step.decides, 2 * _LONGEST_WORDS)
    return ShownStep(words, depth, spot, place, code, data, decides, step.silent)


def _short(text: str) -> str:
    return shorten(text, _LONGEST_WORDS)


def _listings(rows: list[ShownStep], sources: dict[str, str]) -> dict[str, list[Line]]:
    """The part of each file that the steps are in."""
    used: dict[str, list[int]] = {}
    for row in rows:
        match row.data:
            case {"file": str(file), "line": int(line)}:
                used.setdefault(file, []).append(line)
    excerpts = Excerpts(sources)
    return {
        file: excerpts.around(
            Frame(file, min(lines)),
            _LINES_AROUND,
            min(max(lines) - min(lines) + _LINES_AROUND, _MOST_LINES),
        )
        for file, lines in used.items()
    }


def script_for(result: SubmissionResult) -> Script | None:
    """A page without a replay has no script."""
    problems = [test.problem for one in result.criteria for test in one.tests if test.problem]
    return script("replay.js") if any(p.replay for one in problems for p in one.pictures) else None
