"""A criterion that a pytest or unittest suite decides."""

from typing import Literal

from grader.criteria.base import BaseCriterion, NotNegative, Positive, Table


class TestSettings(Table, kw_only=True, frozen=True):
    __test__ = False

    weight: NotNegative | None = None
    hint: str = ""
    hidden: bool | None = None


class SuiteCriterion(BaseCriterion, kw_only=True, frozen=True, tag="suite"):
    suite: str
    hidden_suite: str = ""
    hidden: bool = False
    all_or_nothing: bool = True
    timeout: Positive = 5
    isolation: Literal["split", "shared"] = "split"
    tests: dict[str, TestSettings] = {}

    @property
    def suites(self) -> dict[str, bool]:
        """Each suite file in running order, and whether it is hidden."""
        extra = {self.hidden_suite: True} if self.hidden_suite else {}
        return {self.suite: self.hidden} | extra
