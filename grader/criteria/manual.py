"""A criterion that the instructor marks."""

from grader.assignment.criteria import BaseCriterion


class ManualCriterion(BaseCriterion, kw_only=True, frozen=True, tag="manual"):
    pass
