"""What a student may see of a criterion, and when. They can resubmit as often as they like."""

from msgspec.structs import replace

from grader.gradescope.format import Visibility
from grader.report.failures import ProblemGroup
from grader.results import CriterionResult, Problem, TestResult

WHEN: dict[Visibility, str] = {
    "after_due_date": "after the due date",
    "after_published": "once grades are published",
}


def shown_now(criterion: CriterionResult) -> CriterionResult:
    return replace(criterion, tests=list(map(_veiled, criterion.tests)))


def shown_later(criterion: CriterionResult, when: Visibility) -> list[ProblemGroup]:
    details = [(test, _deferred(test)) for test in criterion.tests]
    return [ProblemGroup(one[1], [test.name]) for test, one in details if one and one[0] == when]


def _veiled(test: TestResult) -> TestResult:
    if (deferred := _deferred(test)) is None:
        return test
    message = f"Your code failed a hidden test. The details are shown {WHEN[deferred[0]]}."
    return replace(test, problem=Problem(cause="hidden", message=message))


def _deferred(test: TestResult) -> tuple[Visibility, Problem] | None:
    if not test.hidden or test.problem is None:
        return None
    if test.problem.cause != "hidden":  # its author reveals it
        return "after_published", test.problem
    if test.visibility and test.staff_problem:
        # What the code printed could hold the input of a test that is never to be shown.
        return test.visibility, replace(test.staff_problem, output="")
    return None
