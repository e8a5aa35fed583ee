"""What staff see of a result beyond what its student does."""

from msgspec.structs import replace

from grader.results import SubmissionResult, TestResult


def has_staff_page(result: SubmissionResult) -> bool:
    """Whether there is a page at `staff/<id>.html`."""
    return result.status != "missing" or has_staff_detail(result)


def has_staff_detail(result: SubmissionResult) -> bool:
    """Whether that page says more than the student's, the code aside."""
    withheld = any(test.staff_problem for part in result.criteria for test in part.tests)
    withheld |= any(part.for_marker for part in result.criteria)
    return withheld or bool(result.attention) or result.status == "grader_error"


def with_hidden_tests(result: SubmissionResult) -> SubmissionResult:
    """Put the whole of each hidden test where a page looks for the student's part of it."""
    criteria = [replace(part, tests=list(map(_in_full, part.tests))) for part in result.criteria]
    return replace(result, criteria=criteria)


def _in_full(test: TestResult) -> TestResult:
    return replace(
        test, name=f"{test.name} ({test.id})", problem=test.staff_problem or test.problem
    )
