"""Turn the verdicts on a criterion's rules into points."""

from collections.abc import Sequence
from typing import NamedTuple

from grader.criteria.structure import StructureCriterion
from grader.criteria.tester import TesterCriterion
from grader.results import CriterionResult, Problem, TestResult, as_points, exact


class Verdict(NamedTuple):
    id: str
    name: str
    problem: Problem | None = None
    weight: float = 1
    tried: bool = True
    staff_problem: Problem | None = None

    @property
    def passed(self) -> bool:
        return self.tried and self.problem is None


def mark(
    criterion: TesterCriterion | StructureCriterion,
    verdicts: Sequence[Verdict],
    problems: Sequence[Problem] = (),
) -> CriterionResult:
    weights = [exact(one.weight) for one in verdicts]
    weights = weights if any(weights) else [exact(1)] * len(verdicts)
    worths = [exact(criterion.points) * weight / sum(weights) for weight in weights]
    in_full = all(one.passed for one in verdicts)
    tests = [_as_test(one, criterion.id) for one in verdicts]
    earned = exact(criterion.points) * in_full
    if not criterion.all_or_nothing:
        earned = sum((w for w, one in zip(worths, verdicts, strict=True) if one.passed), exact(0))
        for test, worth in zip(tests, worths, strict=True):
            test.score = as_points(worth * (test.status == "passed"))
            test.max_score = as_points(worth)
    for problem in filter(None, [*problems, *(test.problem for test in tests)]):
        problem.hint = f"{problem.hint} {criterion.hint}".strip()
    return CriterionResult(
        id=criterion.id,
        title=criterion.label,
        status="passed" if in_full else "failed",
        score=as_points(earned),
        max_score=criterion.max_score,
        problems=list(problems),
        tests=tests,
    )


def _as_test(verdict: Verdict, criterion_id: str) -> TestResult:
    return TestResult(
        id=f"{criterion_id}::{verdict.id}",
        name=verdict.name,
        status="passed" if verdict.passed else "failed" if verdict.tried else "skipped",
        problem=verdict.problem,
        staff_problem=verdict.staff_problem,
    )
