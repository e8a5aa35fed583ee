"""Find what a docstring's examples are about, in a student's file or in the solution."""

import ast
from pathlib import Path


def definition_of(name: str, tree: ast.Module | None) -> ast.stmt | None:
    """The name may be that of a method, as in Stack.push."""
    found: ast.stmt | None = None
    body = tree.body if tree else []
    for part in name.split("."):
        found = next((one for one in body[::-1] if getattr(one, "name", "") == part), None)
        body = getattr(found, "body", [])
    return found


def last_binding(names: set[str], body: list[ast.stmt]) -> tuple[str, ast.stmt | None]:
    """The last of these statements that defines or assigns one of the names, and that name."""
    for statement in body[::-1]:
        targets = getattr(statement, "targets", [])
        bound = [getattr(node, "id", "") for target in targets for node in ast.walk(target)]
        if found := [name for name in (getattr(statement, "name", ""), *bound) if name in names]:
            return found[0], statement
    return "", None


def prints_its_result(name: str, tree: ast.Module | None, solution: Path) -> bool:
    """Whether it prints and returns nothing, where the solution's returns and does not print."""
    theirs = definition_of(name, tree)
    if not isinstance(theirs, ast.FunctionDef) or _returns(theirs) or not _prints(theirs):
        return False
    try:
        ours = definition_of(name, ast.parse(solution.read_bytes()))
    except (OSError, SyntaxError, ValueError):  # there need not be a solution
        return False
    return ours is not None and _returns(ours) and not _prints(ours)


def _prints(function: ast.AST) -> bool:
    return any(map(_is_a_print, ast.walk(function)))


def _is_a_print(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and getattr(node.func, "id", "") == "print"


def _returns(function: ast.AST) -> bool:
    values = (node.value for node in ast.walk(function) if isinstance(node, ast.Return))
    return any(
        value and not _is_a_print(value) and getattr(value, "value", value) is not None
        for value in values
    )
