"""An assignment: what `assignment.toml` says, and where its folders are."""

from pathlib import Path, PurePosixPath
from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from grader.results import Points, total

Positive = Annotated[float, Meta(gt=0, le=1_000_000)]
Megabytes = Annotated[int, Meta(gt=0, le=1_000_000)]
NotNegative = Annotated[float, Meta(ge=0, le=1_000_000)]


class Table(Struct, kw_only=True, frozen=True, forbid_unknown_fields=True):
    """A table of `assignment.toml`."""


class Limits(Table, kw_only=True, frozen=True):
    memory_mb: Megabytes = 512
    scratch_mb: Megabytes = 64
    output_mb: Positive = 16  # a test
    import_seconds: Positive = 5  # processor time
    elapsed_seconds: Positive | None = None  # a test; by default it follows `timeout`
    submission_seconds: Positive = 600


class Gates(Table, kw_only=True, frozen=True):
    # Calls that must be possible: "shapes.area(width, height)", "shapes.Box(side).volume()".
    signatures: tuple[str, ...] = ()
    forbidden_names: tuple[str, ...] = ()
    may_open_files: bool = True
    scripts: tuple[str, ...] = ()  # files that are run, and so need not import quietly


class TestSettings(Table, kw_only=True, frozen=True):
    __test__ = False

    weight: NotNegative | None = None
    hint: str = ""
    hidden: bool | None = None


class BaseCriterion(Table, kw_only=True, frozen=True, tag_field="kind"):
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


class StyleCriterion(BaseCriterion, kw_only=True, frozen=True, tag="style"):
    ignore: tuple[str, ...] = ()  # on top of what pycodestyle ignores by default
    select: tuple[str, ...] = ()  # if given, only these
    max_line_length: Annotated[int, Meta(gt=0)] = 79


Criterion = SuiteCriterion | StyleCriterion


class Settings(Table, kw_only=True, frozen=True):
    """The whole of `assignment.toml`."""

    title: str
    files: tuple[str, ...]
    criteria: tuple[Criterion, ...]
    boards: str = ""
    data: tuple[str, ...] = ()
    packages: tuple[str, ...] = ()
    gates: Gates = field(default_factory=Gates)
    limits: Limits = field(default_factory=Limits)


class Assignment(Struct, frozen=True):
    folder: Path
    settings: Settings
    boards: Path | None = None

    @property
    def max_score(self) -> Points:
        return total(criterion.points for criterion in self.settings.criteria)

    @property
    def has_hidden_tests(self) -> bool:
        """As far as `assignment.toml` says; a suite's decorators may hide more."""
        suites = [one for one in self.settings.criteria if isinstance(one, SuiteCriterion)]
        return any(
            any(one.suites.values()) or any(test.hidden for test in one.tests.values())
            for one in suites
        )

    def provided_files(self) -> dict[str, bytes]:
        """The files under `provided/`, by their path from there."""
        provided = self.folder / "provided"
        return {
            path.relative_to(provided).as_posix(): path.read_bytes()
            for path in files_under(provided)
        }


def files_under(folder: Path) -> list[Path]:
    """An instructor's files in and below a folder, without caches and dot files."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.is_file()
        and not any(
            part.startswith(".") or part == "__pycache__" for part in path.relative_to(folder).parts
        )
    )


def module_name(file: str) -> str:
    """The name by which "shapes/box.py" is imported."""
    parts = PurePosixPath(file).with_suffix("").parts
    return ".".join(parts[:-1] if parts[-1] == "__init__" else parts)
