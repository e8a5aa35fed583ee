"""Run a public suite and its hidden one in a single sandbox.

The hidden suite's run repeats the public tests first. Where they all pass there, they need no run
of their own. Any other outcome is thrown away, so no failure that a student sees comes from here.
So is a hidden test's failure, if the suite has put many cases in one call.
"""

import sys
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from grader.judge.criteria.suite.batch import Batch
from grader.judge.criteria.suite.collection_watch import IN_PYTHON
from grader.judge.criteria.suite.marks import falls_short
from grader.judge.criteria.suite.run import run_batch
from grader.judge.criteria.suite.task import Task
from grader.judge.runner.outcomes import Outcome
from grader.sandbox.clock import clock
from grader.source.quiet_imports import only_binds_names

# Such a fixture's tear-down would come after the hidden tests, as would that of an __init__.py.
WIDE_SCOPES = ("package", "session")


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
    own, reached = _modules_of(public), _modules_of(both)
    if files.packages_of(both.suites) - files.packages_of(public.suites) - IN_PYTHON:
        return False
    packages = files.facts_in(file for file in sorted(reached) if file.name == "__init__.py")
    if packages.names or not files.facts_in(sorted(reached)).strings.isdisjoint(WIDE_SCOPES):
        return False
    # Those that the worker has loaded are there for the public tests anyway.
    added = (file for file in reached - own if not _is_loaded(file))
    return all(file.name != "conftest.py" and only_binds_names(files.text(file)) for file in added)


def _modules_of(task: Task) -> set[Path]:
    files = task.sandboxes.files
    found = (*files.reached_from(task.suites), *files.named_by(task.suites))
    return {file for file in found if file.suffix == ".py"}


def _is_loaded(file: Path) -> bool:
    return getattr(sys.modules.get(file.stem), "__file__", None) == str(file)
