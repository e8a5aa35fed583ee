"""An assignment: what `assignment.toml` says, and where its folders are."""

from pathlib import Path, PurePosixPath

from msgspec import UNSET, Struct, UnsetType, field
from msgspec.structs import replace

from grader.assignment.criteria import (
    BaseCriterion,
    Megabytes,
    NotNegative,
    Positive,
    SettingsTable,
    SuiteCriterion,
)
from grader.assignment.deadline import Deadline
from grader.assignment.rubric_items import RubricItem
from grader.results import ExtraCredit, Points, Scope, SolutionCheck, total
from grader.text.files import read_files
from grader.text.notebook_names import python_name


class Limits(SettingsTable, kw_only=True, frozen=True):
    memory_mb: Megabytes = 512
    scratch_mb: Megabytes = 64
    output_mb: Positive = 16  # a test
    import_seconds: Positive = 5  # processor time
    elapsed_seconds: Positive | None = None  # a test; by default it follows `timeout`
    submission_seconds: Positive = 600


class Gates(SettingsTable, kw_only=True, frozen=True):
    scope: Scope = "assignment"  # what a fault in one file costs
    keep_definitions: bool = False  # those before top-level code that fails
    # Calls that must be possible: "shapes.area(width, height)", "shapes.Box(side).volume()".
    signatures: tuple[str, ...] = ()
    forbidden_names: tuple[str, ...] = ()
    may_open_files: bool = True
    scripts: tuple[str, ...] = ()  # files that are run, and so need not import quietly
    spare_other_names: bool = True  # a name that a suite cannot import costs only its own tests


class Settings(SettingsTable, kw_only=True, frozen=True):
    """The whole of `assignment.toml`."""

    title: str
    files: tuple[str, ...]
    criteria: tuple[BaseCriterion, ...]
    optional_files: tuple[str, ...] = ()  # lacking one fails no gate
    notebooks: tuple[str, ...] = ()  # those of both that are notebooks, as the user named them
    note_other_files: bool = False
    pairs: str = ""  # the optional file in which partners name each other
    boards: str = ""
    watch: str = ""  # the file that `grader watch` runs
    data: tuple[str, ...] = ()
    packages: tuple[str, ...] = ()
    gates: Gates = field(default_factory=Gates)
    limits: Limits = field(default_factory=Limits)
    deadline: Deadline | None = None
    extra_credit_cap: NotNegative | None = None  # the most points of extra credit that count
    rubric_items: tuple[RubricItem, ...] = ()

    @property
    def all_files(self) -> tuple[str, ...]:
        return self.files + self.optional_files

    @property
    def max_score(self) -> Points:
        return total(one.points for one in self.criteria if not one.extra_credit)

    @property
    def extra_credit(self) -> ExtraCredit | UnsetType:
        """As far as `assignment.toml` says; a suite's `set_score` may give some too."""
        whole = tuple(one.id for one in self.criteria if one.extra_credit)
        if self.cap is not UNSET:
            return ExtraCredit(whole, self.cap)
        is_offered = whole or any(one.has_extra_tests for one in self.criteria)
        return ExtraCredit(whole) if is_offered else UNSET

    @property
    def cap(self) -> Points | UnsetType:
        """`extra_credit_cap`, as results store it."""
        return UNSET if self.extra_credit_cap is None else total([self.extra_credit_cap])

    def asked_as(self, file: str) -> str:
        """The name under which one of those is to be handed in."""
        return next((one for one in self.notebooks if python_name(one) == file), file)


class Assignment(Struct, frozen=True):
    folder: Path
    settings: Settings
    boards: Path | None = None
    watched: tuple[str, ...] = ()  # the student's words, while `grader watch` runs
    recording: bool = False  # `grader record` runs, so expected output may be missing

    @property
    def max_score(self) -> Points:
        return self.settings.max_score

    @property
    def has_hidden_tests(self) -> bool:
        """As far as `assignment.toml` says; a suite's decorators may hide more."""
        return any(criterion.has_hidden_tests for criterion in self.settings.criteria)

    def provided_files(self) -> dict[str, bytes]:
        """The files under `provided/`, by their path from there."""
        return read_files(self.folder / "provided")


def with_isolation(assignment: Assignment, solution: SolutionCheck) -> Assignment:
    """The assignment with the solution's choice in the place of each "auto"."""

    def chosen(criterion: BaseCriterion) -> BaseCriterion:
        if not isinstance(criterion, SuiteCriterion) or criterion.isolation != "auto":
            return criterion
        return replace(
            criterion, isolation="shared" if criterion.id in solution.shared else "split"
        )

    criteria = tuple(map(chosen, assignment.settings.criteria))
    return replace(assignment, settings=replace(assignment.settings, criteria=criteria))


def module_name(file: str) -> str:
    """The name by which "shapes/box.py" is imported."""
    parts = PurePosixPath(file).with_suffix("").parts
    return ".".join(parts[:-1] if parts[-1] == "__init__" else parts)
