"""Find what a failed `isinstance` check was given, and which type it wanted."""

import ast
from collections import ChainMap
from collections.abc import Callable, Mapping
from typing import NamedTuple

from grader.judge.runner.sides import raised_at, statements_at


class TypeCheck(NamedTuple):
    value: object
    wanted: str
    has_message: bool  # of the suite's own


def failed_type_check(
    error: BaseException, returned: list[object], is_students: Callable[[object], bool]
) -> TypeCheck | None:
    """`returned` has what the student's latest call gave, where that is known."""
    for frame, line in raised_at(error):
        names: Mapping[str, object] = ChainMap(dict(frame.f_locals), frame.f_globals)
        checks = list(filter(None, map(_operands, statements_at(frame.f_code.co_filename, line))))
        match checks:
            case [(ast.Name(name), wanted, has_message)] if name in names:
                return TypeCheck(names[name], _spelt(wanted), has_message)
            case [(ast.Call(ast.Name(name) | ast.Attribute(ast.Name(name))), wanted, has_message)]:
                if returned and is_students(names.get(name)):
                    return TypeCheck(returned[0], _spelt(wanted), has_message)
    return None


def _operands(statement: ast.stmt) -> tuple[ast.expr, ast.expr, bool] | None:
    match statement:
        case ast.Assert(ast.Call(ast.Name("isinstance"), [value, wanted]), message):
            return value, wanted, bool(message)
        case ast.Expr(
            ast.Call(ast.Attribute(attr="assertIsInstance"), [value, wanted, *rest], named)
        ):
            return value, wanted, bool(rest or named)
    return None


def _spelt(wanted: ast.expr) -> str:
    return " or ".join(map(ast.unparse, wanted.elts if isinstance(wanted, ast.Tuple) else [wanted]))
