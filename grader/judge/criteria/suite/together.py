"""Run a public suite and its hidden one in a single sandbox.

The hidden suite's run repeats the public tests first. Where they all pass there, they need no run
of their own. Any other outcome is thrown away, so no failure that a student sees comes from here.
So is a hidden test's failure, if the suite has put many cases in one call.
"""

import ast
import functools
from dataclasses import replace
from typing import NamedTuple

from grader.judge.criteria.suite.batch import Batch
from grader.judge.criteria.suite.marks import falls_short
from grader.judge.criteria.suite.run import run_batch
from grader.judge.criteria.suite.task import Task
from grader.judge.runner.outcomes import Outcome
from grader.sandbox.clock import clock
from grader.source.facts import parse

WIDE_SCOPES = ("package", "session")  # such a fixture's tear-down comes after the hidden tests


class Together(NamedTuple):
    """The first batch of each run, where it need not be made again."""

    public: Batch | None = None
    hidden: Batch | None = None
    listing: Batch | None = None  # only the tests of both, if they are the same for anybody's work


def run_together(public: Task, both: Task) -> Together:
    if not _are_independent(public, both):
        return Together()
    started = clock.now()
    batch = run_batch(replace(both, counts_prelude=True), [], ())
    tests = [test for test in batch.tests if both.is_prelude(test)]
    outcomes = {n: batch.outcomes.get(n) for n, test in enumerate(tests) if both.runs(test)}
    passed = {n: one for n, one in outcomes.items() if one and not falls_short(tests[n], one)}
    if not passed or len(passed) < len(outcomes) or tests != batch.tests[: len(tests)]:
        clock.set(started)
        return Together(listing=Batch(batch.tests) if batch.outcomes else None)
    outcomes_after = ((n, one) for n, one in batch.outcomes.items() if one.after_a_batch)
    if any(falls_short(batch.tests[n], one) for n, one in outcomes_after):
        clock.set(started)
        return Together(Batch(tests, passed))
    excused = {n: Outcome(status="excused") for n in passed}
    return Together(Batch(tests, passed), Batch(batch.tests, batch.outcomes | excused))


def _are_independent(public: Task, both: Task) -> bool:
    """Whether the public tests would go as they do with no hidden suite loaded."""
    files, habits = both.sandboxes.files, public.habits
    if both.is_shared or not both.is_proven or files.hidden_data or both.seconds_left <= 0:
        return False
    if habits.suite_draws or habits.student_draws or habits.sleeps != both.habits.sleeps:
        return False
    reached = files.reached_from(both.suites)
    added = set(reached) - set(files.reached_from(public.suites))
    return files.facts_in(reached).strings.isdisjoint(WIDE_SCOPES) and all(
        file.name != "conftest.py" and _only_binds_names(files.text(file)) for file in added
    )


@functools.cache
def _only_binds_names(source: str) -> bool:
    return all(map(_binds_a_name, parse(source).body))


def _binds_a_name(statement: ast.stmt) -> bool:
    match statement:
        case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
            return name != "pytest_plugins"
        case ast.Import() | ast.ImportFrom() | ast.FunctionDef() | ast.ClassDef():
            return True
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
