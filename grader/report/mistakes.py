"""Tell when two students made the same mistake, whatever their own names and lines."""

import hashlib
import re
from collections.abc import Iterator
from typing import NamedTuple

from grader.report.extra_credit import ordinary_parts
from grader.results import CriterionResult, GateResult, Problem, SubmissionResult

_LONGEST_READ = 300  # students choose an error's text, and _OWN_WORDS is slow on a long word
_ERROR = re.compile(r"\b\w*(?:Error|Exception)\b.*")
_OWN_WORDS = re.compile(r"'(?!NoneType')[^']*'|\"[^\"]*\"|`[^`]*`|[\w.]+\(\)|-?\d+")
_ADDRESS = re.compile(r"0x[0-9a-fA-F]+")
# A gate's message names what is wanted first, and what the student has after it.
_WHAT_THEY_HAVE = re.compile(r": |, but ")


class Mistake(NamedTuple):
    key: str
    title: str  # of the gate or criterion
    problem: Problem
    test: str = ""  # its name
    hidden: bool = False


def mistakes(result: SubmissionResult) -> Iterator[Mistake]:
    """The first mistake in each gate and criterion: the later ones often follow from it."""
    # Many leave extra credit undone, which is nothing to teach.
    parts: list[GateResult | CriterionResult] = [*result.gates, *ordinary_parts(result)]
    for part in parts:
        if part.status == "failed" and (first := next(_mistakes_in(part), None)):
            yield first


def _mistakes_in(part: GateResult | CriterionResult) -> Iterator[Mistake]:
    for problem in part.problems:
        if problem.cause != "style":  # style faults are counted by code
            yield Mistake(_key(part.id, "", problem), part.title, problem)
    for test in part.tests if isinstance(part, CriterionResult) else ():
        if test.status == "failed" and (whole := test.staff_problem or test.problem):
            yield Mistake(_key(part.id, test.id, whole), part.title, whole, test.name, test.hidden)


def _key(part: str, test: str, problem: Problem) -> str:
    essence = ascii((part, problem.cause, _essence(test, problem)))
    return hashlib.blake2b(_ADDRESS.sub("", essence).encode(), digest_size=6).hexdigest()


def _essence(test: str, problem: Problem) -> list[str | None]:
    """What, besides the cause, sets one mistake apart from another."""
    if problem.mistake:
        return [problem.mistake]
    match problem.cause:
        case "wrong_answer":
            # Returning nothing is a lesson of its own; other wrong values vary too much to matter.
            returned_none = str(problem.actual == "None")
            # A caption names the input, where the drawing may also show what their code did to it.
            inputs = [picture.caption or picture.text for picture in problem.pictures[:1]]
            return [test, problem.check, problem.expected, returned_none, *inputs]
        case "exception":
            message = problem.message[:_LONGEST_READ]
            error = _ERROR.search(message)
            return [_OWN_WORDS.sub("", error[0] if error else message)]
        case "files" | "missing_name" | "signature" | "forbidden":
            return [_WHAT_THEY_HAVE.split(problem.message)[0]]
        case "design" | "documentation":
            return [test, _OWN_WORDS.sub("", problem.hint[:_LONGEST_READ])]  # it states the rule
        case "weak_tests" | "hidden":
            return [test]
        case _:
            return []  # an endless loop is the same lesson on any input
