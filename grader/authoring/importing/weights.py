"""Make criteria of suites whose tests carry gradescope-utils' weights, numbers and visibility."""

import ast
from collections.abc import Sequence

from grader.authoring.importing.draft import Draft
from grader.authoring.importing.source import Source
from grader.authoring.importing.suites import add_suites, id_for, suite_criterion
from grader.results import total
from grader.source.imports import called_name
from grader.source.listed_tests import WEIGHING, listed_tests
from grader.text.wording import listed, natural_order


def has_weights(source: Source, suite: str) -> bool:
    """Any that is not a plain 0."""
    return any(said != "0" for name in WEIGHING for said in _said(source, suite, name).values())


def add_weighted_suites(
    draft: Draft, source: Source, suites: Sequence[str], *, hidden: bool = False
) -> None:
    """With `hidden`, a test is hidden unless it says that it is visible."""
    suites = sorted(suites, key=lambda suite: _first_number(source, suite))
    first = len(draft.criteria)
    if any(has_weights(source, suite) for suite in suites):
        for suite in suites:
            points = total(
                max(0, one.weight or 0) * one.cases for one in listed_tests(source.text(suite))
            )
            draft.add(suite_criterion(id_for(suite), points, [suite]))
    else:
        add_suites(draft, source, suites)
    mixed = []
    for criterion, suite in zip(draft.criteria[first:], suites, strict=True):
        tests, said = listed_tests(source.text(suite)), _said(source, suite, "visibility")
        unsaid = [one.name for one in tests if hidden and one.name.split("::")[-1] not in said]
        secret = [one for one in tests if one.hidden or one.name in unsaid]
        if secret == tests and (tests or hidden):
            criterion["hidden"] = True
        elif secret:
            mixed.append(suite)
            if unsaid:
                criterion["tests"] = {name: {"hidden": True} for name in unsaid}
    if mixed:
        draft.notes.append(
            f"Visible and hidden tests share a file, in {listed(mixed)}. Reports keep them apart, "
            "but `grader kit` needs the hidden ones in a file of their own."
        )


def _first_number(source: Source, suite: str) -> tuple[bool, list[tuple[int, str]]]:
    numbers = [natural_order(number) for number in _said(source, suite, "number").values()]
    return not numbers, min(numbers, default=[])


def _said(source: Source, suite: str, decorator: str) -> dict[str, str]:
    """By function, what this decorator is given."""
    return {
        node.name: ast.unparse(call.args[0]).strip("'")
        for node in ast.walk(source.tree(suite))
        if isinstance(node, ast.FunctionDef)
        for call in node.decorator_list
        if isinstance(call, ast.Call) and called_name(call) == decorator and call.args
    }
