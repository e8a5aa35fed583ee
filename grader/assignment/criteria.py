"""What all criteria have in common, and the settings of one that a suite decides."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from grader.results import Points, total

Positive = Annotated[float, Meta(gt=0, le=1_000_000)]
Megabytes = Annotated[int, Meta(gt=0, le=1_000_000)]
NotNegative = Annotated[float, Meta(ge=0, le=1_000_000)]


class SettingsTable(Struct, kw_only=True, frozen=True, forbid_unknown_fields=True):
    """A table of `assignment.toml`."""


class BaseCriterion(SettingsTable, kw_only=True, frozen=True, tag_field="kind"):
    id: str
    points: NotNegative
    title: str = ""
    required: bool = False
    hint: str = ""

    @property
    def label(self) -> str:
        return self.title or self.id

    @property
    def max_score(self) -> Points:
        return total([self.points])

    @property
    def has_hidden_tests(self) -> bool:
        """Whether grading tries more than a student's self-test does."""
        return False


class PartsCriterion(BaseCriterion, kw_only=True, frozen=True):
    """A criterion of several tests or rules."""

    all_or_nothing: bool = True  # otherwise they share the points


class TestSettings(SettingsTable, kw_only=True, frozen=True):
    __test__ = False

    weight: NotNegative | None = None
    hint: str = ""
    hidden: bool | None = None


class SuiteCriterion(PartsCriterion, kw_only=True, frozen=True, tag="suite"):
    suite: str
    hidden_suite: str = ""
    hidden: bool = False
    timeout: Positive = 5
    isolation: Literal["auto", "split", "shared"] = "auto"
    tests: dict[str, TestSettings] = {}

    @property
    def suites(self) -> dict[str, bool]:
        """Each suite file in running order, and whether it is hidden."""
        extra = {self.hidden_suite: True} if self.hidden_suite else {}
        return {self.suite: self.hidden} | extra

    @property
    def has_hidden_tests(self) -> bool:
        return any(self.suites.values()) or any(test.hidden for test in self.tests.values())
