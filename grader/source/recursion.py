"""Check a traced cycle of calls against the source, since the trace comes from the sandbox."""

import ast
from collections.abc import Mapping

from grader.results import Frame

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
NAMELESS = (ast.Lambda, ast.GeneratorExp, ast.ListComp, ast.SetComp, ast.DictComp)
CALL_THEIR_ARGUMENT = """
    map filter reduce starmap accumulate takewhile dropwhile filterfalse partial call submit
    start run getattr __class__ __call__
""".split()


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
    nodes = [node for tree in trees.values() for node in ast.walk(tree)]
    return any(could_reach(body, callee.function, nodes) for body in bodies)


def could_reach(body: ast.AST, name: str, nodes: list[ast.AST]) -> bool:
    """Whether a function could call the one of that name. `nodes` is all the student's source."""
    if names_in(body) & names_for(name, nodes):
        return True
    if name == "<lambda>" and any(isinstance(n, ast.Lambda) for n in list(ast.walk(body))[1:]):
        return True
    if name not in ("__init__", "<lambda>") and name.startswith(("<", "__")):
        return True  # reached by syntax, not by name
    if any(isinstance(n, DEFINITIONS) and n.name == name and is_resumable(n) for n in nodes):
        return True  # whoever holds its generator can resume it
    # Otherwise it must have been handed on as a value, as to a decorator or into a table.
    return calls_a_value(body, nodes)


def names_for(name: str, nodes: list[ast.AST]) -> set[str | None]:
    """The names that a function goes by: its own, its aliases, and for a constructor a class's."""
    names: set[str | None] = {name}
    for node in nodes:
        if isinstance(node, ast.ClassDef) and name == "__init__":
            names.add(node.name)
        elif isinstance(node, ast.alias) and node.name == name and node.asname:
            names.add(node.asname)
        elif isinstance(node, ast.Assign) and name in names_in(node.value):
            names.update(name_in(target) for target in node.targets if name_in(target))
    return names


def calls_a_value(body: ast.AST, nodes: list[ast.AST]) -> bool:
    """Whether a function makes a call whose target the source does not fix."""
    stored = [n for n in nodes if isinstance(getattr(n, "ctx", None), ast.Store)]
    variables = {name_in(n) for n in stored} | {n.arg for n in nodes if isinstance(n, ast.arg)}
    variables |= {n.name for n in nodes if isinstance(n, DEFINITIONS) and n.decorator_list}
    return any(
        name_in(call.func) in {None, *variables, *CALL_THEIR_ARGUMENT}
        or any(keyword.arg in ("key", "target") for keyword in call.keywords)
        for call in ast.walk(body)
        if isinstance(call, ast.Call)
    )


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


def is_resumable(function: ast.AST) -> bool:
    resuming = (ast.AsyncFunctionDef, ast.Yield, ast.YieldFrom)
    return any(isinstance(node, resuming) for node in ast.walk(function))
