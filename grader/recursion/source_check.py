"""Check a traced cycle of calls against the source, since the trace comes from the sandbox."""

import ast
from collections.abc import Mapping

from grader.results import Frame

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
NAMELESS = (ast.Lambda, ast.GeneratorExp, ast.ListComp, ast.SetComp, ast.DictComp)


def is_possible(cycle: list[Frame], trees: Mapping[str, ast.Module]) -> bool:
    """Whether each function of the cycle exists and could, at its line, reach the next."""
    following = [*cycle[1:], *cycle[:1]]
    return bool(cycle) and all(
        could_call(caller, callee, trees) for caller, callee in zip(cycle, following, strict=True)
    )


def could_call(caller: Frame, callee: Frame, trees: Mapping[str, ast.Module]) -> bool:
    if caller.file not in trees:
        return False
    bodies = [node for node in ast.walk(trees[caller.file]) if is_function_at(node, caller)]
    if not bodies:
        return False
    if callee.function.startswith(("<", "__")):  # reached by syntax, not by name
        return True
    if any(callee.function in names_in(body) for body in bodies):
        return True
    # Otherwise it must have been handed on as a value, as to a decorator or into a table.
    return any(is_handed_on(callee.function, tree) for tree in trees.values())


def is_function_at(node: ast.AST, place: Frame) -> bool:
    if isinstance(node, DEFINITIONS):
        named_so = node.name == place.function
    elif isinstance(node, NAMELESS):
        named_so = place.function.startswith("<")
    else:
        return False
    return named_so and node.lineno <= place.line <= (node.end_lineno or node.lineno)


def names_in(body: ast.AST) -> set[str | None]:
    return {name_in(node) for node in ast.walk(body)}


def name_in(node: ast.AST) -> str | None:
    if isinstance(node, ast.Name):
        return node.id
    if isinstance(node, ast.Constant) and isinstance(node.value, str):  # for getattr
        return node.value
    return node.attr if isinstance(node, ast.Attribute) else None


def is_handed_on(name: str, tree: ast.Module) -> bool:
    """Whether the function, or a generator that it makes, could go by another name."""
    called = {id(node.func) for node in ast.walk(tree) if isinstance(node, ast.Call)}
    for node in ast.walk(tree):
        if isinstance(node, DEFINITIONS) and node.name == name:
            if node.decorator_list or is_resumable(node):
                return True
        elif isinstance(node, ast.alias):
            if node.name == name and node.asname:
                return True
        elif name_in(node) in (name, "getattr") and (
            id(node) not in called or name_in(node) == "getattr"
        ):
            return True
    return False


def is_resumable(function: ast.AST) -> bool:
    resuming = (ast.AsyncFunctionDef, ast.Yield, ast.YieldFrom)
    return any(isinstance(node, resuming) for node in ast.walk(function))
