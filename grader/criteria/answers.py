"""A criterion that a file of written answers is complete."""

from grader.criteria.base import BaseCriterion


class AnswersCriterion(BaseCriterion, kw_only=True, frozen=True, tag="answers"):
    pass
