"""List a suite's tests and their weights from its source, where it cannot be run."""

import ast
import math
from collections.abc import Collection, Iterator
from typing import NamedTuple

from grader.assignment.selection import is_selected, selected_cases
from grader.source.facts import parse
from grader.source.imports import called_name

WEIGHING = ("weight", "partial_credit")  # gradescope-utils' decorators


class ListedTest(NamedTuple):
    name: str  # such as "TestStack::test_push"
    weight: float | None
    hidden: bool
    cases: int  # as far as the source says

    def cases_among(self, only: Collection[str], suite: str) -> int:
        """How many of them a criterion's `only` selects."""
        if is_selected(only, suite, self.name):
            return self.cases
        return len(selected_cases(only, suite, self.name))


def listed_tests(text: str) -> list[ListedTest]:
    tree = parse(text)
    constants = {
        node.targets[0].id: node.value
        for node in tree.body
        if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name)
    }
    return list({test.name: test for test in _tests_in(tree.body, "", constants)}.values())


def _tests_in(
    body: list[ast.stmt], owner: str, constants: dict[str, ast.expr]
) -> Iterator[ListedTest]:
    for node in body:
        if isinstance(node, ast.ClassDef) and (node.bases or node.name.startswith("Test")):
            yield from _tests_in(node.body, f"{owner}{node.name}::", constants)
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and node.name[:4] == "test":
            arguments = {
                call: [constants.get(getattr(one, "id", ""), one) for one in call.args]
                for call in node.decorator_list
                if isinstance(call, ast.Call)
            }
            weights = [
                given[0].value
                for call, given in arguments.items()
                if called_name(call) in WEIGHING and given and isinstance(given[0], ast.Constant)
            ]
            cases = [
                len(given[1].elts)
                for call, given in arguments.items()
                if called_name(call) == "parametrize"
                and given[1:]
                and isinstance(given[1], ast.List | ast.Tuple)
            ]
            weight = next((one for one in weights if isinstance(one, int | float)), None)
            hidden = any(
                called_name(call) == "visibility" and getattr(given[0], "value", "") != "visible"
                for call, given in arguments.items()
                if given
            )
            yield ListedTest(owner + node.name, weight, hidden, math.prod(cases))
