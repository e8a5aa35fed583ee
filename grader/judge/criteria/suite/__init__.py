"""A criterion that a pytest or unittest suite decides."""

from typing import TYPE_CHECKING

from msgspec.structs import replace

from grader.assignment import Assignment
from grader.assignment.criteria import SuiteCriterion
from grader.assignment.paths import check_path
from grader.errors import InputError
from grader.judge.criteria.kind import WITHHELD, Check, Kind

if TYPE_CHECKING:
    from grader.source.suite_files import SuiteFiles


def validate(criterion: SuiteCriterion, assignment: Assignment) -> None:
    check_path("`suite`", criterion.suite)
    if criterion.hidden_suite:
        check_path("`hidden_suite`", criterion.hidden_suite)
    if criterion.hidden_suite == criterion.suite:
        raise InputError("`hidden_suite` repeats `suite`. To hide it, set hidden = true.")


def _load_check() -> Check[SuiteCriterion]:
    from grader.judge.criteria.suite.check import check_suite

    return check_suite


def _public_part(criterion: SuiteCriterion, files: "SuiteFiles") -> SuiteCriterion:
    if criterion.hidden:
        return replace(criterion, suite=f"{WITHHELD}.py", hidden_suite="", tests={}, hint="")
    if not criterion.hidden_suite:
        return criterion
    public, hidden = (files.facts_in(files.reached_from([suite])) for suite in criterion.suites)
    tests = {
        key: test
        for key, test in criterion.tests.items()
        # Where both suites have the function, one of its cases may be a hidden input.
        if public.names_test(key) and not ("[" in key and hidden.names_test(key))
    }
    return replace(criterion, hidden_suite=f"{WITHHELD}.py", tests=tests)


KIND = Kind(
    settings=SuiteCriterion,
    validate=validate,
    load_check=_load_check,
    public_part=_public_part,
    secret_files=lambda criterion: [name for name, hidden in criterion.suites.items() if hidden],
    runs_code=True,
)
