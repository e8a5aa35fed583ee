"""A criterion of design rules: who may use whom, and what stays private."""

from grader.criteria.base import BaseCriterion


class StructureCriterion(BaseCriterion, kw_only=True, frozen=True, tag="structure"):
    pass
