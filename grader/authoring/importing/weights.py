"""Make criteria of suites whose tests carry gradescope-utils' weights, numbers and visibility."""

import ast
import re
from collections.abc import Sequence

from grader.authoring.importing.draft import Draft
from grader.authoring.importing.source import Source
from grader.authoring.importing.suites import add_suites, id_for, suite_criterion
from grader.results import total
from grader.source.imports import called_name
from grader.source.listed_tests import WEIGHING, listed_tests
from grader.text.wording import listed, natural_order

_OTHER_WEIGHTS = ("weight", "partial_credit", "points", "max_score", "score")
_NUMBER = re.compile(r"[0-9]{1,4}(\.[0-9]+)?")
_HIDDEN_NAME = re.compile(
    r"(?i)(?<![a-z])(hidden|private|secret)(_?tests?)?(/|\.py$)|(^|/)test_hidden_"
)


def has_weights(source: Source, suite: str) -> bool:
    """Any that is not a plain 0."""
    return any(said != "0" for name in WEIGHING for said in _said(source, suite, name).values())


def add_weighted_suites(
    draft: Draft, source: Source, suites: Sequence[str], *, hidden: bool = False
) -> None:
    """With `hidden`, a test is hidden unless it says that it is visible."""
    suites = sorted(suites, key=lambda suite: _first_number(source, suite))
    first = len(draft.criteria)
    if any(has_weights(source, suite) or _marked(source, suite) for suite in suites):
        for suite in suites:
            _add_weighted(draft, source, suite)
    else:
        add_suites(draft, source, suites)
    mixed = []
    for criterion, suite in zip(draft.criteria[first:], suites, strict=True):
        tests, said = listed_tests(source.text(suite)), _said(source, suite, "visibility")
        unsaid = [one.name for one in tests if hidden and one.name.split("::")[-1] not in said]
        if "gradescope_utils" not in source.facts(suite).modules:  # the engine reads no other's
            marked = {name for name, visibility in said.items() if visibility != "visible"}
            unsaid += [one.name for one in tests if one.name.split("::")[-1] in marked]
        secret = [one for one in tests if one.hidden or one.name in unsaid]
        if (secret == tests and (tests or hidden)) or (_HIDDEN_NAME.search(suite) and not said):
            criterion["hidden"] = True
        elif secret:
            mixed.append(suite)
            for name in unsaid:
                criterion.setdefault("tests", {}).setdefault(name, {})["hidden"] = True
    if mixed:
        draft.notes.append(
            f"Visible and hidden tests share a file, in {listed(mixed)}. Reports keep them apart, "
            "but `grader kit` needs the hidden ones in a file of their own."
        )
    if deducting := [suite for suite in suites if _may_deduct(source, suite)]:
        draft.notes.append(
            f"`set_score` may be given less than 0 in {listed(deducting)}. Gradescope takes that "
            "off the total, and here it counts as 0."
        )


def _may_deduct(source: Source, suite: str) -> bool:
    calls = [call for call in source.calls(suite) if called_name(call) == "set_score"]
    scores = [one for call in calls for one in call.args]
    return any(isinstance(node, ast.USub | ast.Sub) for one in scores for node in ast.walk(one))


def _add_weighted(draft: Draft, source: Source, suite: str) -> None:
    tests, marked = listed_tests(source.text(suite)), _marked(source, suite)
    weights = {one.name: max(0, one.weight or 0) for one in tests}
    if marked:
        usual = int("pytest" in source.facts(suite).modules)
        weights = {name: marked.get(name.split("::")[-1], usual) for name in weights}
    points = total(weights[one.name] * one.cases for one in tests)
    criterion = suite_criterion(id_for(suite), points, [suite])
    if marked:
        criterion["tests"] = {name: {"weight": weight} for name, weight in weights.items()}
    id = draft.add(criterion)
    if points or has_weights(source, suite):
        draft.point_a_test.add(id)


def _marked(source: Source, suite: str) -> dict[str, float]:
    """By function, the weights that pytest's marks or another library's decorators give."""
    if "gradescope_utils" in source.facts(suite).modules and has_weights(source, suite):
        return {}
    said = [pair for name in _OTHER_WEIGHTS for pair in _said(source, suite, name).items()]
    return {name: total([float(text)]) for name, text in said if _NUMBER.fullmatch(text)}


def _first_number(source: Source, suite: str) -> tuple[bool, list[tuple[int, str]]]:
    numbers = [natural_order(number) for number in _said(source, suite, "number").values()]
    return not numbers, min(numbers, default=[])


def _said(source: Source, suite: str, decorator: str) -> dict[str, str]:
    """By function, what this decorator is given: 5 for `@weight(5)` and `@mark.weight_5`."""
    found = {}
    functions = [one for one in ast.walk(source.tree(suite)) if isinstance(one, ast.FunctionDef)]
    for function in functions:
        for node in function.decorator_list:
            match node:
                case ast.Call(args=[given, *_]) if called_name(node) == decorator:
                    found[function.name] = ast.unparse(given).strip("'")
                case ast.Attribute(attr=mark) if mark.startswith(f"{decorator}_"):
                    found[function.name] = mark.removeprefix(f"{decorator}_")
    return found
