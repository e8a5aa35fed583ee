"""All that the rest of the grader needs to know of a kind of criterion."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING, Generic, TypeVar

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


@dataclass(frozen=True, kw_only=True)
class Kind(Generic[C]):
    settings: type[C]  # its table in assignment.toml; the class's tag is the value of `kind`
    # Imports the check and returns it. Every command reads settings, but only a worker judges.
    load_check: Callable[[], Check[C]]
    # These two have no default, so that nothing leaks into a kit by omission.
    public_part: Callable[[C, "SuiteFiles"], C]  # the settings that a student may read
    secret_files: Callable[[C], Collection[str]]  # files and folders, from the assignment's own
    # Raises InputError for settings that have the right types, and are wrong all the same.
    validate: Callable[[C, Assignment], None] = lambda criterion, assignment: None
    # Called in a worker before it forks, to fill caches that every judge would fill again.
    warm_up: Callable[[C], object] = lambda criterion: None
    # The student's files that it grades as tests. `verify` makes no mutants of them.
    student_tests: Callable[[C], Collection[str]] = lambda criterion: ()
    catches_mutants: bool = True  # a change in what the solution does can fail it
    runs_code: bool = False  # so it is given a share of the submission's time
    # It runs code, yet a reference solution that fails it is only a warning, as with style.
    is_about_style: bool = False
    by_hand: bool = False  # a person marks it
