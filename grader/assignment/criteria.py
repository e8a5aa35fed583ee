"""What all criteria have in common, and the settings of one that a suite decides."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from grader.results import Points, total

Positive = Annotated[float, Meta(gt=0, le=1_000_000)]
Megabytes = Annotated[int, Meta(gt=0, le=1_000_000)]
NotNegative = Annotated[float, Meta(ge=0, le=1_000_000)]
Paths = str | tuple[str, ...]  # a pattern among them is replaced by its files when they are read


def as_tuple(paths: Paths) -> tuple[str, ...]:
    return paths if isinstance(paths, tuple) else (paths,) if paths else ()


class SettingsTable(Struct, kw_only=True, frozen=True, forbid_unknown_fields=True):
    """A table of `assignment.toml`."""


class BaseCriterion(SettingsTable, kw_only=True, frozen=True, tag_field="kind"):
    id: str
    points: NotNegative
    title: str = ""
    required: bool = False
    hint: str = ""
    extra_credit: bool = False  # its points count in the score, and not in the maximum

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

    @property
    def has_extra_tests(self) -> bool:
        """Whether single tests of it are extra credit."""
        return False

    @property
    def programs(self) -> tuple[str, ...]:
        """The student's files that it runs as programs, and so need not import quietly."""
        return ()

    @property
    def imported(self) -> tuple[str, ...]:
        """Those that it imports without a suite, and so must, though they are programs too."""
        return ()


class PartsCriterion(BaseCriterion, kw_only=True, frozen=True):
    """A criterion of several tests or rules."""

    all_or_nothing: bool = True  # otherwise they share the points


class TestSettings(SettingsTable, kw_only=True, frozen=True):
    __test__ = False

    weight: NotNegative | None = None
    hint: str = ""
    hidden: bool | None = None
    extra_credit: bool | None = None  # it is then worth its weight in points, on top of the rest


class SuiteCriterion(PartsCriterion, kw_only=True, frozen=True, tag="suite"):
    suite: Paths
    hidden_suite: Paths = ""
    only: tuple[str, ...] = ()  # the tests that run and count; by default all
    hidden: bool = False
    timeout: Positive = 5
    isolation: Literal["auto", "split", "shared"] = "auto"
    tests: dict[str, TestSettings] = {}
    points_are_weights: bool = False  # they were left out, and read from the suites

    @property
    def first_suites(self) -> tuple[str, ...]:
        """The files of `suite`."""
        return as_tuple(self.suite)

    @property
    def hidden_suites(self) -> tuple[str, ...]:
        return as_tuple(self.hidden_suite)

    @property
    def suites(self) -> dict[str, bool]:
        """Each suite file in running order, and whether it is hidden."""
        first = dict.fromkeys(self.first_suites, self.hidden)
        return first | dict.fromkeys(self.hidden_suites, True)

    @property
    def has_hidden_tests(self) -> bool:
        return any(self.suites.values()) or any(test.hidden for test in self.tests.values())

    @property
    def has_extra_tests(self) -> bool:
        return any(test.extra_credit for test in self.tests.values())
