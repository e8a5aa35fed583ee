"""Tell from a failed comparison's source which side is the student's. It changes no verdict."""

import ast
import builtins
import functools
import linecache
import re
from collections.abc import Iterator
from traceback import walk_tb
from types import FrameType
from typing import Literal

from grader.source.facts import parse

Side = Literal["left", "right", "both", ""]

_EXPECTED = frozenset("corr correct exp expect expected ref reference should want wanted".split())
_ACTUAL = frozenset("actual got output received res result returned student val".split())
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")


def operands_of(error: BaseException) -> tuple[ast.expr, ast.expr] | None:
    """Of the `assert a == b` or `assertEqual(a, b)` that raised it."""
    found = [
        pair
        for frame, line in raised_at(error)
        for pair in _comparisons_at(frame.f_code.co_filename, line)
    ]
    return found[0] if len(found) == 1 else None


def raised_at(error: BaseException) -> list[tuple[FrameType, int]]:
    """The innermost frame outside unittest's assertions, and its line, if there is one."""
    places = walk_tb(error.__traceback__)
    return [one for one in places if one[0].f_globals.get("__name__") != "unittest.case"][-1:]


def statements_at(file: str, line: int) -> Iterator[ast.stmt]:
    for node in _statements_in("".join(linecache.getlines(file))):
        if node.lineno <= line <= (node.end_lineno or 0):
            yield node


@functools.lru_cache(maxsize=8)  # each failure of a suite asks several times
def _statements_in(text: str) -> list[ast.stmt]:
    return [node for node in ast.walk(parse(text)) if isinstance(node, ast.stmt)]


def _comparisons_at(file: str, line: int) -> Iterator[tuple[ast.expr, ast.expr]]:
    for node in statements_at(file, line):
        match node:
            case ast.Assert(ast.Compare(left, _, [right])):
                yield left, right
            case ast.Expr(ast.Call(ast.Attribute(attr=method), [left, right, *_])):
                yield from [(left, right)] if method.startswith("assert") else ()


def side_by_form(left: ast.expr, right: ast.expr) -> Side:
    """A literal is never the student's. In `len(set(f())) == len(f())`, both sides are."""
    if _is_literal(left) != _is_literal(right):
        return "right" if _is_literal(left) else "left"
    shared = _calls_in(left) & _calls_in(right)
    return "both" if shared and not side_by_names(left, right) else ""


def side_by_names(left: ast.expr, right: ast.expr) -> Side:
    """As in `assertEqual(correct, result)`."""
    lead = _likeness_to_actual(left) - _likeness_to_actual(right)
    return "" if not lead else "left" if lead > 0 else "right"


def _is_literal(node: ast.expr) -> bool:
    return not any(isinstance(one, ast.Name) for one in ast.walk(node))


def _calls_in(operand: ast.expr) -> set[str]:
    """The outermost one, inside any built-in functions."""
    match operand:
        case ast.Call(ast.Name(name), arguments) if hasattr(builtins, name):
            return {call for argument in arguments for call in _calls_in(argument)}
        case ast.Call():
            return {ast.dump(operand)}
    return set()


def _likeness_to_actual(operand: ast.expr) -> int:
    names = (getattr(one, "id", "") or getattr(one, "attr", "") for one in ast.walk(operand))
    words = {word.lower() for name in names for word in _WORD.findall(name)}
    return -1 if words & _EXPECTED else int(bool(words & _ACTUAL))
