"""A criterion that grades the student's own tests."""

from grader.criteria.base import BaseCriterion


class TesterCriterion(BaseCriterion, kw_only=True, frozen=True, tag="tester"):
    pass
