"""A criterion of headers, docstrings, named constants and documentation pages."""

from grader.criteria.base import BaseCriterion


class ConventionsCriterion(BaseCriterion, kw_only=True, frozen=True, tag="conventions"):
    pass
