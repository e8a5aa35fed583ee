"""Show extra credit apart from ordinary work, and never as a failure."""

from msgspec import UNSET
from msgspec.structs import replace

from grader.results import CriterionResult, Points, Status, SubmissionResult, total
from grader.text.numbers import points
from grader.text.wording import plural

OPTIONAL = "This part is extra credit. Missing it costs you no points."


def set_apart(result: SubmissionResult) -> SubmissionResult:
    """For showing. Extra credit comes last, with a criterion's extra tests as their own part."""
    parts = [part for criterion in result.criteria for part in _parts_of(criterion)]
    return replace(result, criteria=sorted(parts, key=lambda part: part.extra_credit))


def ordinary_parts(result: SubmissionResult) -> list[CriterionResult]:
    return [part for part in set_apart(result).criteria if not part.extra_credit]


def _parts_of(criterion: CriterionResult) -> list[CriterionResult]:
    if not (tests := [test for test in criterion.tests if test.extra_credit]):
        return [criterion]
    score = total(test.score or 0 for test in tests)
    rest = replace(
        criterion,
        tests=[test for test in criterion.tests if not test.extra_credit],
        score=total([criterion.score, -score]),
        extra_score=total([criterion.extra_score, -score]),
    )
    status: Status = "passed" if all(test.status == "passed" for test in tests) else "failed"
    extra = CriterionResult(
        id=criterion.id,
        title=f"{criterion.title}: extra {plural('test', len(tests))}",
        status=status,
        score=score,
        max_score=total(test.max_score or 0 for test in tests),
        tests=tests,
        extra_credit=True,
    )
    return [rest, extra]


def extra_earned(result: SubmissionResult) -> str:
    """What the student is told of the extra credit in their score, and of the cap if it bit."""
    if not result.extra_earned:
        return ""
    earned = f"You earned {in_points(result.extra_earned)} of extra credit"
    if result.over_cap and (cap := result.extra_credit_cap) is not UNSET:
        return f"{earned}, but this assignment counts at most {points(cap)}."
    return f"{earned}."


def in_points(amount: Points) -> str:
    return f"{points(amount)} {plural('point', amount)}"
