"""Tell a module that changes nothing outside itself as it is imported."""

import ast
import functools
from collections.abc import Iterator

from grader.source.facts import parse
from grader.source.imports import called_name

# They make a value, and leave what they are given as it was.
PURE = frozenset(
    "approx dict enumerate float format frozenset int items join keys len list max min param "
    "range reversed set sorted split splitlines str sum tuple values zip".split()
)
MARKS = frozenset(("parametrize", "skip", "skipif", "xfail"))


@functools.cache
def only_binds_names(source: str) -> bool:
    """What it imports is not looked at. In doubt, the answer is no."""
    return all(map(_binds_a_name, parse(source).body))


def _binds_a_name(statement: ast.stmt) -> bool:
    match statement:
        case ast.Import() | ast.ImportFrom() | ast.Pass() | ast.Expr(ast.Constant()):
            return True
        case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value):
            return name != "pytest_plugins" and (value is None or _is_pure(value))
        case ast.FunctionDef(_, arguments, _, decorators):
            return all(map(_is_pure, [arguments, *_arguments_of(decorators)]))
        case ast.ClassDef(_, bases, keywords, body, decorators):
            given = [*bases, *keywords, *_arguments_of(decorators)]
            return all(map(_is_pure, given)) and all(map(_binds_a_name, body))
    return False


def _arguments_of(decorators: list[ast.expr]) -> Iterator[ast.AST]:
    """A decorator itself, such as `patch(...)`, acts only when its test runs."""
    for decorator in decorators:
        if isinstance(decorator, ast.Call):
            yield from (decorator.func, *decorator.args, *decorator.keywords)


def _is_pure(node: ast.AST) -> bool:
    calls = (one for one in ast.walk(node) if isinstance(one, ast.Call))
    return all(called_name(call) in PURE | MARKS for call in calls)
