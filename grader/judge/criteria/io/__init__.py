"""A criterion of cases, each of which types into a program and compares what it prints."""

from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Literal

from msgspec.structs import replace

from grader.assignment import Assignment
from grader.assignment.cases import CasesCriterion
from grader.assignment.criteria import NotNegative
from grader.errors import InputError
from grader.judge.criteria.kind import WITHHELD, Check, Kind, Needs
from grader.judge.criteria.validation import check_places, check_program, check_test_names
from grader.text.wording import listed

if TYPE_CHECKING:
    from grader.judge.criteria.io.cases import IoCase
    from grader.source.suite_files import SuiteFiles

Match = Literal["exact", "loose", "numeric", "pattern", "trimmed", "contains", "search"]
RECORD = "Write it, or have `grader record` make it from your solution."


class IoCriterion(CasesCriterion, kw_only=True, frozen=True, tag="io"):
    program: str
    cases: str
    hidden_cases: str = ""  # by default the folder `hidden` among the cases
    match: Match = "exact"
    tolerance: NotNegative | None = None
    # "echoed": the expected output shows the typed lines too, as a terminal does.
    prompts: Literal["compared", "ignored", "echoed"] = "compared"

    @property
    def places(self) -> tuple[str, str]:
        return self.cases, self.hidden_cases

    @property
    def programs(self) -> tuple[str, ...]:
        return (self.program,)


def _complete(criterion: IoCriterion, assignment: Assignment) -> IoCriterion:
    def tidy(path: str) -> str:
        return path and str(PurePosixPath(path))

    folder = assignment.folder / criterion.cases
    inside = sorted(folder.iterdir()) if criterion.cases and folder.is_dir() else []
    found = [f"{criterion.cases}/{one.name}" for one in inside if one.name.lower() == "hidden"]
    return replace(
        criterion,
        program=tidy(criterion.program),
        cases=tidy(criterion.cases),
        hidden_cases=tidy(criterion.hidden_cases or next(iter(found), "")),
    )


def cases_in(place: str, criterion: IoCriterion, assignment: Assignment) -> list["IoCase"]:
    from grader.judge.criteria.io.cases import read_cases

    return [] if place == WITHHELD else read_cases(assignment.folder, place, criterion.hidden_cases)


def validate(criterion: IoCriterion, assignment: Assignment) -> None:
    from grader.judge.criteria.io.matching import check_pattern, check_patterns

    check_program("`program`", criterion.program, assignment)
    check_places(criterion, "cases")
    if criterion.tolerance is not None and criterion.match != "numeric":
        raise InputError('`tolerance` needs match = "numeric". Set that, or remove it.')
    places = filter(None, criterion.places)
    cases = [case for place in places for case in cases_in(place, criterion, assignment)]
    check_test_names(criterion, [case.name for case in cases], "Move the case to a hidden folder.")
    for case in cases:
        if not (case.is_complete or assignment.recording):
            alone = [one.parts["out"] for one in cases if one.parts.keys() == {"out"}]
            guess = f" If {listed(alone)} is meant for it, give both one name." if alone else ""
            raise InputError(f"{case.path}.out is missing.{guess} {RECORD}")
        if criterion.prompts != "compared" and not case.is_typed:
            raise InputError(
                f"{case.parts['in']} has too many lines to be typed one by one, which `prompts` "
                "needs. Shorten it, or give it to a criterion without `prompts`."
            )
        for path, text in case.expected_texts().items():
            if any(map(PurePosixPath(path).is_relative_to, assignment.settings.data)):
                raise InputError(f"`data` lets the program read {path}. Keep the cases out of it.")
            if criterion.match == "pattern" and not assignment.recording:
                check_patterns(text, path)
            if criterion.match == "search" and not assignment.recording:
                check_pattern(text.removesuffix("\n"), path)


def _load_check() -> Check[IoCriterion]:
    from grader.judge.criteria.io.check import check_io

    return check_io


def _public_part(criterion: IoCriterion, files: "SuiteFiles") -> IoCriterion:
    if criterion.hidden:
        return replace(criterion, cases=WITHHELD, hidden_cases="", tests={}, hint="")
    names = {case.name for case in cases_in(criterion.cases, criterion, files.assignment)}
    return replace(
        criterion,
        hidden_cases=criterion.hidden_cases and WITHHELD,
        tests={name: test for name, test in criterion.tests.items() if name in names},
    )


def _public_files(criterion: IoCriterion, assignment: Assignment) -> list[str]:
    cases = [] if criterion.hidden else cases_in(criterion.cases, criterion, assignment)
    return [path for case in cases for path in case.files]


KIND = Kind(
    settings=IoCriterion,
    complete=_complete,
    validate=validate,
    load_check=_load_check,
    own_files=lambda criterion: criterion.places,
    public_part=_public_part,
    public_files=_public_files,
    secret_files=lambda criterion: criterion.hidden_places,
    needs=lambda criterion, files: Needs([criterion.program]),
    remedy="If the case's files are at fault, correct them, or make them anew with "
    '`grader record --again`. Where a .out file shows the typed lines, set prompts = "echoed".',
    runs_code=True,
)
