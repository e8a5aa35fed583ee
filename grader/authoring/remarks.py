"""What `verify` and `import` have to say, and how `verify` prints it."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

import click

from grader.results import Problem, SubmissionResult
from grader.text.wording import counted, one_line, printable, shorten

COLOURS = {"ok": "green", "note": "yellow", "fault": "red"}
INDENT = " " * 7
LONGEST_VALUE = 300
MOST_LISTED = 10


class Remark(NamedTuple):
    level: Literal["ok", "note", "fault"]  # a note is worth reading, but changes no verdict
    headline: str
    details: Sequence[str] = ()


def print_remarks(title: str, remarks: Iterable[Remark]) -> bool:
    """Print each as it comes, then the verdict. Returns whether the assignment is sound."""
    _echo(f"Verifying {one_line(title)}\n")
    faults = 0
    for remark in remarks:
        faults += remark.level == "fault"
        label = click.style(remark.level.ljust(len(INDENT)), fg=COLOURS[remark.level])
        _echo(label + one_line(remark.headline))
        for detail in remark.details:
            _echo("\n".join((INDENT + line).rstrip() for line in printable(detail).split("\n")))
    _echo(f"\n{counted(faults, 'fault')} to fix." if faults else "\nThe assignment is sound.")
    return not faults


def _echo(text: str) -> None:
    encoding = sys.stdout.encoding or "utf-8"
    click.echo(text.encode(encoding, "backslashreplace").decode(encoding))


def first_few(lines: Sequence[str]) -> list[str]:
    rest = len(lines) - MOST_LISTED
    return [*lines[:MOST_LISTED], f"and {rest:,} more"] if rest > 1 else list(lines)


def problems_of(result: SubmissionResult) -> Iterator[tuple[str, Problem]]:
    """Each problem as staff see it, with the gate, criterion or test that met it."""
    for gate in result.gates:
        yield from ((f"gate {gate.id}", problem) for problem in gate.problems)
    for criterion in result.criteria:
        yield from ((criterion.id, problem) for problem in criterion.problems)
        for test in criterion.tests:
            if problem := test.staff_problem or test.problem:
                yield test.id, problem


def failures_of(result: SubmissionResult) -> list[str]:
    """Why points were lost, a paragraph for each cause."""
    findings = [
        f"{found.file}, line {found.line}: {found.code} {found.message}"
        for criterion in result.criteria
        for found in criterion.findings
    ]
    problems = [_describe(place, problem) for place, problem in problems_of(result)]
    return first_few([*filter(None, [result.error]), *problems, *findings])


def _describe(place: str, problem: Problem) -> str:
    at = next((f"{frame.file}, line {frame.line}" for frame in problem.frames[-1:]), None)
    facts = {
        "at": at,
        "call": problem.call,
        "expected": problem.expected,
        "actual": problem.actual,
    }
    lines = [f"  {key}: {shorten(value, LONGEST_VALUE)}" for key, value in facts.items() if value]
    return "\n".join([f"{place}: {shorten(problem.message, 2 * LONGEST_VALUE)}", *lines])
