"""Find, without running anything, the tests that are hidden one by one."""

import ast
import re
from collections.abc import Iterator

from grader.assignment import Assignment
from grader.assignment.criteria import SuiteCriterion
from grader.judge.criteria import kind_of
from grader.source.facts import facts_of, parse
from grader.source.suite_files import SuiteFiles


def more_to_come(assignment: Assignment) -> bool:
    """Whether grading runs anything that the self-test does not."""
    criteria = assignment.settings.criteria
    if assignment.has_hidden_tests or any(kind_of(one).secret_files(one) for one in criteria):
        return True
    files = SuiteFiles(assignment)
    return any(
        any(hidden_by_decorator(files.text(file), criterion))
        for criterion in files.criteria
        for file in files.used_by(criterion.first_suites)
        if file.suffix == ".py" and file.is_file()
    )


def hidden_by_decorator(text: str, criterion: SuiteCriterion) -> Iterator[str]:
    """The tests that gradescope-utils' `visibility` hides; a line, where it is used otherwise."""
    facts = facts_of(text)
    if facts.names.isdisjoint(("visibility", "__visibility__")):
        return
    nodes = list(ast.walk(parse(text)))
    aliases = {n.asname for n in nodes if isinstance(n, ast.alias) and n.name == "visibility"}
    names = {"visibility", *aliases} if "gradescope_utils" in facts.names else set()
    decorated = {
        decorator: node.name
        for node in nodes
        if isinstance(node, ast.FunctionDef | ast.ClassDef)
        for decorator in node.decorator_list
    }
    shown = {key.rpartition("::")[2] for key, one in criterion.tests.items() if one.hidden is False}
    for node in nodes:
        if isinstance(node, ast.expr) and _hides(node, names) and decorated.get(node) not in shown:
            yield decorated.get(node, f"line {node.lineno}")


def _hides(node: ast.expr, names: set[str | None]) -> bool:
    match node:
        case ast.Call(args=[ast.Constant("visible")]):
            return False
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
            return name in names
    return isinstance(node, ast.Attribute) and node.attr == "__visibility__"


def is_named_in(key: str, text: str) -> bool:
    """Whether a key of `tests` comes up in this text. Students can read its comments too."""
    parts = key.partition("[")[0].split("::")
    return all(re.search(rf"\b{re.escape(part)}\b", text) for part in parts)
