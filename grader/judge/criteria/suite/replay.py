"""Run a failed test once more, to record the student's calls for the report.

This comes after the verdict and has a sandbox of its own, so it cannot change a score. The tests
that led up to the failure run again too, since the failure may depend on what they left behind.
"""

from collections.abc import Callable

from msgspec.structs import replace

from grader.errors import GraderError
from grader.judge.criteria.suite.run import SuiteRun
from grader.judge.runner.outcomes import Collected, Outcome
from grader.results import Problem
from grader.testing.host import ReplayRequest

# Code that ends in one of these ways is stopped as soon as the recording is full.
RUNAWAYS = ("timeout", "endless_recursion", "memory", "output", "disk")
SHARE_OF_TIME_LEFT = 0.1


def add_replay(run: SuiteRun, is_public: Callable[[Collected], bool]) -> bool:
    """Give a replay to the first shown failure that offers one. Return whether there was one."""
    for position, outcome in run.outcomes.items():
        test, problem = run.tests[position], outcome.problem
        is_shown = test.error_text is None if is_public(test) else outcome.reveal
        if problem and outcome.replayable and is_shown and not problem.mistake:
            replay = ReplayRequest(
                test.suite, test.name, outcome.replayable, problem.cause in RUNAWAYS
            )
            # Code that has seen a hidden test could spell it out in a public replay.
            tests = [t for t in run.leading_to(position) if is_public(t) or not is_public(test)]
            second = _second_outcome(run, tests, replay)
            if second and second.problem and _is_same(problem, second.problem, second.stopped):
                problem.pictures = [
                    replace(first, replay=again.replay)
                    for first, again in zip(problem.pictures, second.problem.pictures, strict=True)
                ]
            return True
    return False


def _second_outcome(run: SuiteRun, tests: list[Collected], replay: ReplayRequest) -> Outcome | None:
    try:
        again = run.again(tests, replay, SHARE_OF_TIME_LEFT * run.seconds_left)
    except GraderError:
        return None
    return next((o for n, o in again.outcomes.items() if again.tests[n] == tests[-1]), None)


def _is_same(first: Problem, second: Problem, stopped: bool) -> bool:
    """Whether both runs failed alike. One that was stopped has no end to compare."""
    if [one.caption for one in first.pictures] != [one.caption for one in second.pictures]:
        return False
    if first.cause in RUNAWAYS:
        return stopped or first.cause == second.cause
    return _evidence(first) == _evidence(second)


def _evidence(problem: Problem) -> object:
    drawings = [(picture.svg, picture.text) for picture in problem.pictures]
    return problem.cause, problem.message, problem.actual, problem.frames, drawings
