"""Run a criterion's suites on the reference solution, and let that choose the isolation."""

from dataclasses import dataclass, field
from fractions import Fraction

from msgspec.structs import replace

from grader.assignment.criteria import SuiteCriterion
from grader.bridge.trusted.endings import USE_SHARED
from grader.judge.case import Case
from grader.judge.criteria.suite import marks
from grader.judge.criteria.suite.check import SuiteCheck
from grader.judge.criteria.suite.run import SuiteRun
from grader.judge.runner.outcomes import Collected, Outcome
from grader.judge.solution_faults import describe, fault_of
from grader.results import Problem, SolutionRun, SuiteTest, as_points
from grader.sandbox.clock import clock


@dataclass
class Attempt:
    passed: int = 0
    skipped: list[str] = field(default_factory=list)
    failed: dict[str, Outcome] = field(default_factory=dict)  # by test; "" for the whole suite
    suites: dict[str, list[SuiteTest]] = field(default_factory=dict)
    ordinary: list[Collected] = field(
        default_factory=list
    )  # those that count, but for extra credit


def ask_solution(criterion: SuiteCriterion, case: Case) -> SolutionRun:
    seconds = case.deadline - clock.now()
    # Its own failures must not hide the tests that come after them.
    thorough = replace(criterion, all_or_nothing=False)
    attempt, why_shared = _attempt(thorough, case, seconds), ""
    if attempt.failed and criterion.isolation == "auto":
        after_split = clock.now()
        shared = _attempt(replace(thorough, isolation="shared"), case, seconds)
        clock.set(after_split)  # no student needs time for both
        if shared.passed > attempt.passed:
            only_split = [test for test in attempt.failed if test not in shared.failed]
            test = next(iter(only_split or attempt.failed))
            why_shared = _idiom(test, attempt.failed[test])
            attempt = shared
        elif shared.failed:  # lest the remedy be an isolation that fails too
            first = next(iter(shared.failed.values()))
            stopped = [test for test, one in attempt.failed.items() if one.status == "error"]
            attempt.failed |= {test: shared.failed.get(test, first) for test in stopped}
    fault = ""
    if attempt.failed:
        test, first = next(iter(attempt.failed.items()))
        place = f"{len(attempt.failed):,} tests" if len(attempt.failed) > 1 else "a test"
        where = f"{place} of {criterion.id!r}" if test else repr(criterion.id)
        fault = fault_of(where, _cause(test, first), first.problem, case)
    return SolutionRun(
        why_shared=why_shared,
        failed=list(attempt.failed),
        skipped=attempt.skipped,
        fault=fault,
        suites=attempt.suites,
        worth=as_points(sum(marks.weights_of(attempt.ordinary, criterion), Fraction())),
    )


def _attempt(criterion: SuiteCriterion, case: Case, seconds: float) -> Attempt:
    check = SuiteCheck(criterion, case.sandboxes, case.sources, clock.now() + seconds, False)
    attempt = Attempt()
    for run in check.runs(settle=False):
        if not run.is_collected:
            attempt.failed[""] = run.collection_failure or _out_of_time()
        elif criterion.first_suites[1:]:
            counted = (test for test, one in run.results if not one or one.status != "excused")
            attempt.suites.setdefault(run.task.suites[-1], []).extend(
                SuiteTest(test.name, test.weight, test.hidden) for test in counted
            )
        for test, outcome in run.results:
            is_skipped = outcome and outcome.problem and outcome.problem.cause == "skipped"
            if not (is_skipped or run.task.extra or (outcome and outcome.status == "excused")):
                attempt.ordinary.append(test)
            if outcome is None:
                if not attempt.failed or run.seconds_left <= 0:
                    attempt.failed[test.id] = _out_of_time()
            elif is_skipped:
                attempt.skipped.append(test.id)
            elif marks.share_earned(test, outcome) == 1 or _is_up_to_chance(run, outcome):
                attempt.passed += 1
            elif outcome.status != "excused":
                attempt.failed[test.id] = outcome
    return attempt


def _is_up_to_chance(run: SuiteRun, outcome: Outcome) -> bool:
    """A passing test that draws its own score, or times the code, need not give all of it."""
    files = run.task.sandboxes.files
    facts = files.facts_in(files.reached_from(run.task.suites))
    return outcome.status == "passed" and ("random" in facts.modules or facts.reads_a_clock)


def _out_of_time() -> Outcome:
    return Outcome(status="failed", problem=Problem(cause="timeout", message=marks.OUT_OF_TIME))


def _cause(test: str, outcome: Outcome) -> str:
    if outcome.status == "error":
        return outcome.error
    where = "{}, line {}".format(*outcome.place) if outcome.place else test
    problem = outcome.problem or Problem(cause="wrong_answer", message=marks.PART_OF_ITS_POINTS)
    return f"{where}: {describe(problem)}" if where else describe(problem)


def _idiom(test: str, outcome: Outcome) -> str:
    """What the suite does that split isolation could not follow, and where."""
    return _cause(test, outcome).removesuffix(USE_SHARED).strip()
