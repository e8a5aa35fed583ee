"""A criterion that grades the student's own tests."""

from typing import TYPE_CHECKING, Annotated

from msgspec import Meta
from msgspec.structs import replace

from grader.assignment import Assignment
from grader.assignment.criteria import NotNegative, PartsCriterion, Positive, SettingsTable
from grader.assignment.paths import check_path
from grader.errors import InputError
from grader.judge.criteria.kind import WITHHELD, Check, Kind, Needs
from grader.judge.criteria.validation import check_program, require_subject

if TYPE_CHECKING:
    from grader.source.suite_files import SuiteFiles


class PublicBug(SettingsTable, kw_only=True, frozen=True):
    """For the self-test, which plants it on the student's own class."""

    kind: str  # one of those in the file of planted bugs
    code: str  # methods that the tester gets in place of the student's; `self` is left as it is


class TesterCriterion(PartsCriterion, kw_only=True, frozen=True, tag="tester"):
    __test__ = False

    tester: str  # the student's file, which is run as a program
    subject: str  # the class that it tests, such as "stack.Stack"
    methods: tuple[str, ...] = ()  # those it must call; "__init__" is the constructor
    bugs: str = ""  # the file of planted bugs
    coverage_weight: NotNegative = 1  # of calling every method, where a kind of bug weighs 1
    timeout: Positive = 5  # processor seconds a run
    public_bugs: tuple[PublicBug, ...] = ()
    subject_tested_by: tuple[str, ...] = ()  # earlier criteria that a right class passes
    kinds_of_bug: Annotated[int, Meta(ge=0)] = 0  # set in a kit, which lacks the file of bugs

    @property
    def has_hidden_tests(self) -> bool:
        """Even without planted bugs, since only grading runs it on the instructor's class."""
        return True


class Bug(SettingsTable, kw_only=True, frozen=True):
    """One entry of the file of planted bugs: `old` and `new`, or else `file`."""

    name: str  # for staff
    kind: str  # for students, in words
    old: str = ""
    new: str = ""
    file: str = ""  # a whole module, by its path from the file of bugs


class PlantedBugs(SettingsTable, kw_only=True, frozen=True):
    bugs: tuple[Bug, ...]


def validate(criterion: TesterCriterion, assignment: Assignment) -> None:
    check_program("`tester`", criterion.tester, assignment)
    subject = require_subject("`subject`", criterion.subject, assignment)
    if not subject.cls or subject.file == criterion.tester:
        raise InputError('`subject` must be a class of another file, as in "stack.Stack".')
    for name in criterion.methods:
        if not name.isidentifier() or (name.startswith("_") and not name.endswith("__")):
            raise InputError(
                f"`methods`: {name!r} is not the name of a public method. "
                'Give bare names, such as ["__init__", "push"].'
            )
    if not criterion.methods and not criterion.bugs:
        raise InputError("there is nothing to check. Give `methods`, `bugs` or both.")
    if criterion.bugs:
        check_path("`bugs`", criterion.bugs)
    if criterion.public_bugs or criterion.subject_tested_by:
        from grader.judge.criteria.tester.public_bugs import validate_public_bugs

        validate_public_bugs(criterion, assignment, subject)


def _load_check() -> Check[TesterCriterion]:
    from grader.judge.criteria.tester.check import check_tester

    return check_tester


def _public_part(criterion: TesterCriterion, files: "SuiteFiles") -> TesterCriterion:
    from grader.judge.criteria.tester.planted_bugs import read_kinds

    kinds = len(read_kinds(files.assignment, criterion))
    return replace(criterion, bugs=criterion.bugs and f"{WITHHELD}.toml", kinds_of_bug=kinds)


KIND = Kind(
    settings=TesterCriterion,
    validate=validate,
    load_check=_load_check,
    own_files=lambda criterion: [criterion.bugs],
    public_part=_public_part,
    secret_files=lambda criterion: [criterion.bugs] if criterion.bugs else [],
    needs=lambda criterion, files: Needs(
        [criterion.tester, require_subject("", criterion.subject, files.assignment).file]
    ),
    student_tests=lambda criterion: [criterion.tester],
    catches_mutants=False,  # a tester is run against the unchanged solution
    runs_code=True,
)
