"""A criterion that a pytest or unittest suite decides."""

from typing import TYPE_CHECKING

from msgspec.structs import replace

from grader.assignment import Assignment
from grader.assignment.criteria import SuiteCriterion
from grader.assignment.paths import check_path
from grader.errors import InputError
from grader.judge.criteria.kind import WITHHELD, Check, Kind, Needs
from grader.text.wording import listed

if TYPE_CHECKING:
    from grader.source.suite_files import SuiteFiles


def validate(criterion: SuiteCriterion, assignment: Assignment) -> None:
    for suite in criterion.first_suites or [""]:
        check_path("`suite`", suite)
    for suite in criterion.hidden_suites:
        check_path("`hidden_suite`", suite)
    if not set(criterion.hidden_suites).isdisjoint(criterion.first_suites):
        raise InputError("`hidden_suite` repeats `suite`. To hide it, set hidden = true.")


def _load_check() -> Check[SuiteCriterion]:
    from grader.judge.criteria.suite.check import check_suite

    return check_suite


def _public_part(criterion: SuiteCriterion, files: "SuiteFiles") -> SuiteCriterion:
    _refuse_a_public_file(criterion, files)
    if criterion.hidden:
        return _withheld(criterion)
    if not criterion.hidden_suite:
        return criterion
    public, hidden = (
        files.facts_in(files.reached_from(suites))
        for suites in (criterion.first_suites, criterion.hidden_suites)
    )
    tests = {
        key: test
        for key, test in criterion.tests.items()
        # Where both suites have the function, one of its cases may be a hidden input.
        if public.names_test(key) and not ("[" in key and hidden.names_test(key))
    }
    only = tuple(
        name
        for name in criterion.only
        if not files.may_define(name, criterion.hidden_suites)
        or (files.may_define(name, criterion.first_suites) and "[" not in name)
    )
    if criterion.only and not only:
        return _withheld(criterion)
    return replace(criterion, hidden_suite=f"{WITHHELD}.py", only=only, tests=tests)


def _withheld(criterion: SuiteCriterion) -> SuiteCriterion:
    suite = f"{WITHHELD}.py"
    return replace(criterion, suite=suite, hidden_suite="", hidden=True, only=(), tests={}, hint="")


def _refuse_a_public_file(criterion: SuiteCriterion, files: "SuiteFiles") -> None:
    hidden = [suite for suite, is_hidden in criterion.suites.items() if is_hidden]
    public = [suite for suite in hidden if suite in files.public_suites]
    if public and criterion.only:
        raise InputError(
            f"{listed(public)} goes to students, yet it holds the hidden tests of criterion "
            f"{criterion.id!r}: {listed(criterion.only)}. Move them to a file of their own."
        )


def _needs(criterion: SuiteCriterion, files: "SuiteFiles") -> Needs:
    facts = files.facts_in(files.reached_from(criterion.suites))
    return Needs(files.named_in(facts), facts.names, any_will_do=True)


KIND = Kind(
    settings=SuiteCriterion,
    validate=validate,
    load_check=_load_check,
    own_files=lambda criterion: criterion.suites,
    public_part=_public_part,
    secret_files=lambda criterion: [name for name, hidden in criterion.suites.items() if hidden],
    needs=_needs,
    runs_code=True,
)
