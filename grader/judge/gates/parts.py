"""Choose which top-level statements of a student's file are run when it is imported."""

import ast
from itertools import pairwise

from grader.probes.parts import Parts
from grader.results import Frame, Problem
from grader.source.student_code import Sources
from grader.submission import Submission

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda)


def parts_of_notebooks(submission: Submission, sources: Sources) -> dict[str, Parts]:
    """A part for each cell."""
    found = {}
    for file, first_lines in submission.cells.items():
        if tree := sources.trees.get(file):
            starts = {sum(one.lineno < line for one in tree.body) for line in first_lines}
            ranges = pairwise(sorted({0, *starts, len(tree.body)}))
            found[file] = Parts(file, tuple(ranges), goes_on=True)
    return found


def top_level_places(problem: Problem) -> list[Frame]:
    """The statements that were under way, innermost first."""
    return [frame for frame in problem.frames[::-1] if frame.function == "<module>"]


def without(place: Frame, sources: Sources, before: Parts | None) -> Parts | None:
    """Leave out that statement and the rest of its cell or file. None if that gains nothing."""
    body = sources.trees[place.file].body if place.file in sources.trees else []
    position = sum((one.end_lineno or 0) < place.line for one in body)
    before = before or Parts(place.file, ((0, len(body)),), goes_on=False)
    ranges = tuple((a, position if a <= position < b else b) for a, b in before.ranges)
    kept = (node for one in body[:position] for node in ast.walk(one))
    is_useful = before.goes_on or any(isinstance(node, DEFINITIONS) for node in kept)
    return before._replace(ranges=ranges) if is_useful and ranges != before.ranges else None
