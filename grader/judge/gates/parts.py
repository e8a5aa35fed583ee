"""Choose which top-level statements of a student's file are run when it is imported."""

import ast

from grader.probes.parts import Parts, only_defines, parts_of_cells
from grader.results import Frame, Problem
from grader.source.student_code import Sources
from grader.submission import Submission

NAMED = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
DEFINITIONS = (*NAMED, ast.Lambda)


def parts_of_notebooks(submission: Submission, sources: Sources) -> dict[str, Parts]:
    """A part for each cell."""
    found = {}
    for file, first_lines in submission.cells.items():
        if tree := sources.trees.get(file):
            found[file] = parts_of_cells(file, tree, first_lines)
    return found


def top_level_places(problem: Problem) -> list[Frame]:
    """The statements that were under way, innermost first."""
    return [frame for frame in problem.frames[::-1] if frame.function == "<module>"]


def defined_below(place: Frame, sources: Sources) -> list[str]:
    """The functions and classes that the file has only after that line."""
    body = sources.trees[place.file].body
    firsts = {one.name: one.lineno for one in body[::-1] if isinstance(one, NAMED)}
    return [name for name, line in firsts.items() if line >= place.line]


def last_assignment(name: str, file: str, sources: Sources) -> list[Frame]:
    """Where the file's top level last gives that name a value, if it does."""
    body = (one for one in sources.trees[file].body if not isinstance(one, NAMED))
    nodes = (node for one in body for node in ast.walk(one) if isinstance(node, ast.Name))
    bound = [node for node in nodes if node.id == name and isinstance(node.ctx, ast.Store)]
    return [Frame(file, node.lineno) for node in bound[-1:]]


def without(place: Frame, sources: Sources, before: Parts | None) -> Parts | None:
    """Leave out that statement and the rest of its cell or file. None if that gains nothing."""
    body = sources.trees[place.file].body if place.file in sources.trees else []
    position = sum((one.end_lineno or 0) < place.line for one in body)
    before = before or Parts(place.file, ((0, len(body)),), goes_on=False)
    ranges = tuple((a, position if a <= position < b else b) for a, b in before.ranges)
    if before.goes_on:
        rest = (n for a, b in before.ranges if a <= position < b for n in range(position + 1, b))
        ranges = tuple(sorted([*ranges, *((n, n + 1) for n in rest if only_defines(body[n]))]))
    kept = (node for one in body[:position] for node in ast.walk(one))
    is_useful = before.goes_on or any(isinstance(node, DEFINITIONS) for node in kept)
    return before._replace(ranges=ranges) if is_useful and ranges != before.ranges else None
