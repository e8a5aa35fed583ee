"""Leave a criterion to the instructor, with what there is to read."""

from grader.judge.case import Case
from grader.judge.criteria.manual import BY_HAND, ManualCriterion
from grader.judge.criteria.scoring import unjudged
from grader.judge.prose import for_the_marker
from grader.results import CriterionResult


def leave_unmarked(criterion: ManualCriterion, case: Case) -> CriterionResult:
    result = unjudged(criterion, "unmarked", BY_HAND)
    is_first = not any(earlier.status == "unmarked" for earlier in case.judged)
    if is_first and not case.public_only:
        result.for_marker = for_the_marker(case)
    return result
