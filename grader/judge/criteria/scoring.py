"""Turn what passed into a criterion's points. Every kind of criterion scores through here."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from msgspec.structs import replace

from grader.assignment.criteria import BaseCriterion, PartsCriterion
from grader.results import CriterionResult, Problem, Status, TestResult, as_points, exact, total


class Verdict(NamedTuple):
    """On one rule, which the report lists as a test."""

    id: str
    name: str
    problem: Problem | None = None
    weight: float = 1
    tried: bool = True
    staff_problem: Problem | None = None

    @property
    def passed(self) -> bool:
        return self.tried and self.problem is None


class Part(NamedTuple):
    """One of several of equal worth. Parts may share a problem."""

    id: str
    name: str
    problems: Sequence[Problem]


def unjudged(criterion: BaseCriterion, status: Status, reason: str = "") -> CriterionResult:
    """A result with no points."""
    return CriterionResult(
        id=criterion.id,
        title=criterion.label,
        status=status,
        score=0,
        max_score=criterion.max_score,
        reason=reason,
        extra_credit=criterion.extra_credit,
    )


def pass_or_fail(criterion: BaseCriterion, problems: Sequence[Problem]) -> CriterionResult:
    """All the points, unless there is a problem."""
    if problems:
        return replace(unjudged(criterion, "failed"), problems=_with_hint(problems, criterion))
    return replace(unjudged(criterion, "passed"), score=criterion.max_score)


def share_points(
    criterion: PartsCriterion,
    shares: Sequence[Fraction | bool],
    weights: Sequence[Fraction] = (),
    tests: Sequence[TestResult] = (),
) -> CriterionResult:
    """`shares` is how much of each part was earned. Without weights, the parts count alike.

    `tests`, if given, has an entry for each part, and each is told its own points.
    """
    in_full = all(share == 1 for share in shares)
    points = exact(criterion.points)
    earned = points if in_full else Fraction()
    if not criterion.all_or_nothing:
        weights = weights if any(weights) else [Fraction(1)] * len(shares)
        whole = sum(weights)
        worths = [points * weight / whole for weight in weights]
        scores = [worth * share for worth, share in zip(worths, shares, strict=True)]
        earned = sum(scores, Fraction())
        for test, score, worth in zip(tests, scores, worths, strict=False):
            test.score, test.max_score = as_points(score), as_points(worth)
    result = unjudged(criterion, "passed" if in_full else "failed")
    return replace(result, score=as_points(earned), tests=list(tests))


def give_extra(result: CriterionResult, test: TestResult, points: Fraction) -> None:
    """Points that one of its tests earned on top of the criterion's own."""
    test.score = as_points(exact(test.score or 0) + points)
    result.score = as_points(exact(result.score) + points)
    result.extra_score = as_points(exact(result.extra_score) + points)


def score_parts(
    criterion: PartsCriterion, passed: list[bool], problems: list[Problem]
) -> CriterionResult:
    """For parts of equal worth, which the report does not list."""
    return replace(share_points(criterion, passed), problems=_with_hint(problems, criterion))


def score_named_parts(criterion: PartsCriterion, parts: Sequence[Part]) -> CriterionResult:
    """The report lists each part with its points, and names it beside its first problem."""
    distinct = list({id(one): one for part in parts for one in part.problems}.values())
    told = dict(zip(map(id, distinct), _with_hint(distinct, criterion), strict=True))
    verdicts = [
        Verdict(part.id, part.name, told[id(part.problems[0])] if part.problems else None)
        for part in parts
    ]
    tests = [_as_test(one, criterion.id) for one in verdicts]
    result = share_points(criterion, [one.passed for one in verdicts], tests=tests)
    return replace(result, problems=list(told.values()))


def score_verdicts(
    criterion: PartsCriterion, verdicts: Sequence[Verdict], problems: Sequence[Problem] = ()
) -> CriterionResult:
    for problem in filter(None, [*problems, *(one.problem for one in verdicts)]):
        problem.hint = f"{problem.hint} {criterion.hint}".strip()
    result = share_points(
        criterion,
        [one.passed for one in verdicts],
        [exact(one.weight) for one in verdicts],
        [_as_test(one, criterion.id) for one in verdicts],
    )
    return replace(result, problems=list(problems))


def score_what_was_tried(
    criterion: PartsCriterion, verdicts: Sequence[Verdict], problems: Sequence[Problem] = ()
) -> CriterionResult:
    """For a self-test, in which a rule that was not tried is neither earned nor lost."""
    result = score_verdicts(criterion, verdicts, problems)
    if all(one.tried for one in verdicts):
        return result
    has_failed = any(one.problem for one in verdicts)
    if criterion.all_or_nothing:
        result.untested = 0 if has_failed else criterion.max_score
    else:
        result.untested = total(t.max_score or 0 for t in result.tests if t.status == "skipped")
    if not has_failed:
        result.status = "passed" if any(one.tried for one in verdicts) else "skipped"
    return result


def _with_hint(problems: Sequence[Problem], criterion: BaseCriterion) -> list[Problem]:
    """The instructor's hint is given once, with the first problem."""
    first = [replace(one, hint=f"{one.hint} {criterion.hint}".strip()) for one in problems[:1]]
    return [*first, *problems[1:]]


def _as_test(verdict: Verdict, criterion_id: str) -> TestResult:
    return TestResult(
        id=f"{criterion_id}::{verdict.id}",
        name=verdict.name,
        status="passed" if verdict.passed else "failed" if verdict.tried else "skipped",
        problem=verdict.problem,
        staff_problem=verdict.staff_problem,
    )
