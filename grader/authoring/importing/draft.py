"""An assignment that has been read from another runner's, and is not yet written."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from grader.authoring.importing.source import Source
from grader.text.files import Files

Table = dict[str, Any]  # as in assignment.toml


class LeftOut(NamedTuple):
    what: str  # such as 'The test "Lint"'
    why: str  # worded to follow "because"

    @property
    def sentence(self) -> str:
        return f"{self.what}, because {self.why}."


def suites_of(criterion: Table) -> list[str]:
    """Its `suite`, which may be one path or several."""
    suites = criterion.get("suite", [])
    return [suites] if isinstance(suites, str) else list(suites)


@dataclass
class Draft:
    title: str
    files: list[str] = field(default_factory=list)
    optional_files: list[str] = field(default_factory=list)
    data: list[str] = field(default_factory=list)  # each is among `written`
    packages: list[str] = field(default_factory=list)
    gates: Table = field(default_factory=lambda: {"scope": "criterion"})
    limits: Table = field(default_factory=dict)
    criteria: list[Table] = field(default_factory=list)
    # Criteria worth a point a test, or their tests' weights. `points` is put right once they ran.
    point_a_test: set[str] = field(default_factory=set)

    written: Files = field(default_factory=dict)  # by their path in the assignment's folder
    solution: Files = field(default_factory=dict)  # known to be that
    starter: Files = field(default_factory=dict)  # likewise
    work: Files = field(default_factory=dict)  # the solution if it passes, or else the starter
    stubs: Files = field(default_factory=dict)  # unfinished modules beside it, not yet imported
    # By where they lie: other versions, of which one may be the solution. None is ever a starter.
    other_work: dict[str, Files] = field(default_factory=dict)

    # Those of `data` that look like expected results. They stay there only if they must.
    expected_data: list[str] = field(default_factory=list)
    answers: list[str] = field(default_factory=list)  # helpers of the tests that hold a solution
    outside: list[str] = field(default_factory=list)  # what tests lack, from beyond the source
    test_packages: list[str] = field(default_factory=list)  # that only the tests import
    # By suite, why it needs shared isolation. A solution that passes decides that instead.
    needs_shared: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)  # whole sentences
    left_out: list[LeftOut] = field(default_factory=list)

    @property
    def provided(self) -> list[str]:
        start = "provided/"
        return [name.removeprefix(start) for name in self.written if name.startswith(start)]

    def add(self, criterion: Table) -> str:
        """Add a criterion, under an id that no other has. Returns that id."""
        taken = {one["id"].casefold() for one in self.criteria}
        wanted: str = criterion["id"]
        ids = (wanted, *(f"{wanted}_{number}" for number in range(2, len(taken) + 3)))
        free = next(one for one in ids if one.casefold() not in taken)
        self.criteria.append(criterion | {"id": free})
        return free

    def settings(self) -> Table:
        table = {
            "title": self.title,
            "files": self.files,
            "optional_files": self.optional_files,
            "data": self.data,
            "packages": self.packages,
            "gates": self.gates,
            "limits": self.limits,
            "criteria": self.criteria,
        }
        return {key: value for key, value in table.items() if value}


class Format(NamedTuple):
    name: str  # such as "a Gradescope autograder"
    looks_for: str  # such as "run_autograder"
    recognise: Callable[[Source], bool]  # whether it is one exercise, at its top
    read: Callable[[Source, Files], Draft]  # also given the files of --solution; raises InputError
