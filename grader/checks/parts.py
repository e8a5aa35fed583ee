"""Score a criterion that is made of parts of equal worth."""

from msgspec.structs import replace

from grader.criteria.answers import AnswersCriterion
from grader.criteria.conventions import ConventionsCriterion
from grader.results import CriterionResult, Problem, as_points, exact


def scored(
    criterion: ConventionsCriterion | AnswersCriterion, passed: list[bool], problems: list[Problem]
) -> CriterionResult:
    earned = 0 if criterion.all_or_nothing and not all(passed) else sum(passed)
    if problems and criterion.hint:
        problems = [
            replace(problems[0], hint=f"{problems[0].hint} {criterion.hint}"),
            *problems[1:],
        ]
    return CriterionResult(
        id=criterion.id,
        title=criterion.label,
        status="passed" if all(passed) else "failed",
        score=as_points(exact(criterion.max_score) * earned / len(passed)),
        max_score=criterion.max_score,
        problems=problems,
    )
