"""Decide whose fault a test's exception is, and say it in words."""

import os
import unittest
from collections.abc import Callable, Iterable
from typing import NamedTuple

import pytest
from msgspec.structs import replace

from grader.bridge.trusted import endings
from grader.judge.runner import assertions
from grader.judge.runner.outcomes import Outcome
from grader.judge.runner.pytest_internals.timer import is_time_limit
from grader.judge.runner.type_checks import failed_type_check
from grader.probes.tracebacks import RENAME_IT, message_of, misnamed
from grader.results import Frame, Problem
from grader.testing.failures import Failure, attachments, safe_repr
from grader.testing.host import Host

SKIPS = (pytest.skip.Exception, pytest.xfail.Exception, unittest.SkipTest)
LOAD_PLUGIN = "install that, and name it in `pytest_plugins` in a conftest.py"
# No answer of a student's can cause these in the suite's own code.
SUITE_MISTAKES = (NameError, ImportError, SyntaxError, pytest.FixtureLookupError, pytest.UsageError)


class TestObserver(Host):
    """Knows what the student's code did during a test. There is one for each isolation."""

    def begin(self) -> None:
        self.recursion, self.attention, self.for_marker = [], [], []

    @property
    def observed(self) -> bool:
        """Whether the suite has seen anything that depends on the student's work."""
        raise NotImplementedError

    @property
    def observed_in_this_test(self) -> bool:
        return self.observed

    def observed_in_collection(self) -> bool:
        """Asked once, when collection is over."""
        raise NotImplementedError

    def note_observed(self) -> None:
        pass

    def begin_collecting(self) -> None:
        """Told before each file of tests."""

    @property
    def latest_answer(self) -> object:
        return self

    @property
    def returned(self) -> list[object]:
        """What the latest call into the student's code gave, where that is known."""
        return []

    def is_students(self, value: object) -> bool:
        raise NotImplementedError

    def student_fault(self, error: BaseException) -> Problem | None:
        """The problem, if the student's code raised this or lacks a name."""
        raise NotImplementedError

    def add_call(self, problem: Problem) -> None:
        """Say which call into the student's code it was, where that is known."""

    def review(self, outcome: Outcome, error: BaseException | None) -> Outcome:
        """Correct the outcome for anything that a suite may have caught and hidden."""
        return outcome


class Fault(NamedTuple):
    error: BaseException
    compared: assertions.Comparison | None = None


def blame(fault: Fault, observer: TestObserver, root: str) -> Outcome:
    error = fault.error
    place = assertions.suite_place(error, root + os.sep)
    where = f"{place[0][len(root) + 1 :]}, line {place[1]}" if place else "the suite"
    attached = attachments(error)
    doubt = ""
    if isinstance(error, Failure):
        problem = error.problem
        if problem.expected is not None and problem.actual is not None:
            shown = map(assertions.tidy, (problem.expected, problem.actual))
            problem.expected, problem.actual = assertions.around_difference(*shown)
    elif own := observer.student_fault(error):
        problem = own
        # The suite may be asking for the wrong name, or calling in the wrong way.
        if own.cause == "missing_name" or (own.cause == "exception" and not own.frames):
            doubt = f"{where}: {own.message}"
    elif isinstance(error, SKIPS):
        if not observer.observed:
            return Outcome(status="excused")
        message = (
            f"This test could not be run on your code: {message_of(error) or 'it was skipped'}"
        )
        problem, doubt = Problem(cause="skipped", message=message), "skipped"
    elif is_suite_mistake(error):
        return Outcome(status="error", error=f"{where}: {summary_of(error)}")
    elif not (observer.observed or isinstance(error, AssertionError)):
        problem = from_unusable_answer(error, observer)
        return Outcome(status="error", error=f"{where}: {summary_of(error)}", problem=problem)
    elif isinstance(error, AssertionError | pytest.fail.Exception):
        problem = from_failure(fault, observer)
        doubt = "" if observer.observed else f"{where}: {summary_of(error)}"
    else:
        problem, doubt = from_unusable_answer(error, observer), f"{where}: {summary_of(error)}"
    # Code that is not written yet fails on any input, so this one says nothing.
    problem = replace(problem, pictures=[] if problem.mistake else attached.pictures)
    if not attached.pictures and not isinstance(error, Failure):
        observer.add_call(problem)
        if place and problem.cause == "wrong_answer":
            problem.check = assertions.statement_at(*place)
    outcome = Outcome(status="failed", problem=problem, doubt=doubt, reveal=attached.reveal)
    outcome.place = (place[0][len(root) + 1 :].replace(os.sep, "/"), place[1]) if place else None
    is_assertion = isinstance(error, AssertionError | pytest.fail.Exception)
    is_suites_own = problem.cause == "wrong_answer" and not is_assertion
    outcome.suite_suspected = is_suites_own and not observer.observed_in_this_test
    return outcome


def is_suite_mistake(error: BaseException) -> bool:
    return isinstance(error, SUITE_MISTAKES) and not isinstance(error, UnboundLocalError)


def summary_of(error: BaseException) -> str:
    if isinstance(error, pytest.FixtureLookupError):
        return f"the fixture {error.argname!r} was not found. If it is a plugin's, {LOAD_PLUGIN}"
    return assertions.tidy(f"{type(error).__name__}: {message_of(error)[:300]}")


def from_failure(fault: Fault, observer: TestObserver) -> Problem:
    if is_time_limit(fault.error):
        return endings.problem("timeout", "The test ran out of time while it was using your code.")
    problem = assertions.missing_exception(fault.error) or assertions.from_assertion(
        fault.error, fault.compared, observer.latest_answer, observer.returned
    )
    if checked := failed_type_check(fault.error, observer.returned, observer.is_students):
        of_type = assertions.wrong_type(checked.value, checked.wanted)
        return replace(of_type, message=problem.message) if checked.has_message else of_type
    return problem


def from_unusable_answer(error: BaseException, observer: TestObserver) -> Problem:
    answer = observer.latest_answer
    return Problem(
        cause="wrong_answer",
        message=f"The test could not use what your code gave it ({summary_of(error)}).",
        actual=None if answer is observer else assertions.tidy(safe_repr(answer))[:500],
        hint="Check that you return the kind of value that is asked for.",
    )


def missing_name(
    owner: str, name: str, names: Iterable[str], locate: Callable[[str], list[Frame]] | None = None
) -> Problem:
    """`locate` finds the definition of one of `names`."""
    other = misnamed(name, names)
    return Problem(
        cause="missing_name",
        missing=name,
        message=f"The tests need {name} from {owner}, which has nothing of that name.",
        hint=RENAME_IT.format(other, name) if other else "",
        frames=locate(other) if other and locate else [],
    )
