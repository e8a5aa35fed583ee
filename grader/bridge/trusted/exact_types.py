"""Make `type(x) is types.GeneratorType` and the like hold for a proxy, as `isinstance` does."""

import ast
from collections.abc import Callable
from typing import Any

from grader.bridge.trusted.links import is_proxy, link_of, shape_of

ALIAS = "@exact_type"  # which no name of the suite's can be


def exact_type(function: Callable[[object], Any], value: object) -> Any:
    """Stands for `type(value)`. In the suite, that name may mean another `function`."""
    found = function(value)
    if function is not type or not is_proxy(value):
        return found
    if issubclass(found, type):
        is_plain = link_of(value).peer.request("get", value, "__class__") is type
        return type if is_plain else found
    own = shape_of(value).library_class
    return own if own and own.__module__ == "builtins" else found


def use_exact_types(suite: ast.Module) -> None:
    calls = [node for node in ast.walk(suite) if asks_for_type(node)]
    for call in calls:
        assert isinstance(call, ast.Call)
        call.args.insert(0, call.func)
        call.func = ast.copy_location(ast.Name(ALIAS, ast.Load()), call.func)
    if calls:
        first = next(n for n, node in enumerate(suite.body) if not must_come_first(node))
        statement = ast.ImportFrom(__name__, [ast.alias("exact_type", ALIAS)], 0)
        suite.body.insert(first, ast.copy_location(statement, suite.body[first]))
        ast.fix_missing_locations(statement)


def asks_for_type(node: ast.AST) -> bool:
    match node:
        case ast.Call(ast.Name("type"), [argument], []):
            return not isinstance(argument, ast.Starred)
    return False


def must_come_first(node: ast.stmt) -> bool:
    match node:
        case ast.Expr(ast.Constant()) | ast.ImportFrom("__future__"):
            return True
    return False
