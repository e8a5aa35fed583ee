"""All that the rest of the grader needs to know of a kind of criterion."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

from grader.assignment import Assignment
from grader.assignment.criteria import BaseCriterion
from grader.results import CriterionResult

if TYPE_CHECKING:
    from grader.judge.case import Case
    from grader.source.suite_files import SuiteFiles

C = TypeVar("C", bound=BaseCriterion)
Check = Callable[[C, "Case"], CriterionResult]

# In a kit's settings, in place of the path of a secret file.
WITHHELD = "withheld/until_grading"
READABLE = ("files", "compiles")
RUNNABLE = (*READABLE, "forbidden_names", "opens_no_files")
IMPORTABLE = (*RUNNABLE, "imports", "signatures")


class Needs(NamedTuple):
    """What a criterion uses of a student's work, and so which of its faults cost that criterion."""

    files: Collection[str] = ()
    names: Collection[str] = ()  # it may call these, so their signatures matter
    gates: Collection[str] = IMPORTABLE  # the ids of those that its files must pass
    any_will_do: bool = False  # it can be judged while one of its files is sound


def all_the_code(criterion: BaseCriterion, files: "SuiteFiles") -> Needs:
    return Needs([file for file in files.assignment.settings.files if file.endswith(".py")])


@dataclass(frozen=True, kw_only=True)
class Kind(Generic[C]):
    settings: type[C]  # its table in assignment.toml; the class's tag is the value of `kind`
    # Imports the check and returns it. Every command reads settings, but only a worker judges.
    load_check: Callable[[], Check[C]]
    # These two have no default, so that nothing leaks into a kit by omission.
    public_part: Callable[[C, "SuiteFiles"], C]  # the settings that a student may read
    secret_files: Callable[[C], Collection[str]]  # files and folders, from the assignment's own
    # Fills in the defaults that depend on what the assignment's folder holds.
    complete: Callable[[C, Assignment], C] = lambda criterion, assignment: criterion
    # Raises InputError for settings that have the right types, and are wrong all the same.
    validate: Callable[[C, Assignment], None] = lambda criterion, assignment: None
    needs: Callable[[C, "SuiteFiles"], Needs] = all_the_code
    # The assignment's files that a self-test needs, by their path from its folder.
    public_files: Callable[[C, Assignment], Collection[str]] = lambda criterion, assignment: ()
    # The files and folders of the assignment that no other criterion needs unless it names them.
    own_files: Callable[[C], Collection[str]] = lambda criterion: ()
    # What its check needs installed, by the name that is imported. Kits and Gradescope get it too.
    packages: Callable[[C], Collection[str]] = lambda criterion: ()
    # What the instructor might change where the reference solution gives a wrong answer.
    remedy: str = ""
    # Called in a worker before it forks, to fill caches that every judge would fill again.
    warm_up: Callable[[C], object] = lambda criterion: None
    # The student's files that it grades as tests. `verify` makes no mutants of them.
    student_tests: Callable[[C], Collection[str]] = lambda criterion: ()
    catches_mutants: bool = True  # a change in what the solution does can fail it
    runs_code: bool = False  # so it is given a share of the submission's time
    # It runs code, yet a reference solution that fails it is only a warning, as with style.
    is_about_style: bool = False
    by_hand: bool = False  # a person marks it
