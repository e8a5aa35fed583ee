"""The small mistakes that can be made in one node of a syntax tree."""

import ast
import copy
from collections.abc import Iterator
from typing import Any, TypeVar

Node = TypeVar("Node", bound=ast.AST)

OPERATORS: dict[type[ast.AST], tuple[type[ast.AST], ...]] = {
    # The first of each is tried even where the others could make no difference.
    ast.Eq: (ast.NotEq, ast.LtE, ast.GtE),
    ast.NotEq: (ast.Eq, ast.Lt, ast.Gt),
    ast.Lt: (ast.LtE, ast.GtE),
    ast.LtE: (ast.Lt, ast.Gt),
    ast.Gt: (ast.GtE, ast.LtE),
    ast.GtE: (ast.Gt, ast.Lt),
    ast.Is: (ast.IsNot,),
    ast.IsNot: (ast.Is,),
    ast.In: (ast.NotIn,),
    ast.NotIn: (ast.In,),
    ast.And: (ast.Or,),
    ast.Or: (ast.And,),
    ast.Add: (ast.Sub,),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Add,),
    ast.Div: (ast.Mult, ast.FloorDiv),
    ast.FloorDiv: (ast.Mult, ast.Div),
    ast.Mod: (ast.FloorDiv,),
    ast.Pow: (ast.Mult,),
    ast.BitAnd: (ast.BitOr,),
    ast.BitOr: (ast.BitAnd,),
    ast.BitXor: (ast.BitOr,),
    ast.LShift: (ast.RShift,),
    ast.RShift: (ast.LShift,),
}
OPPOSITES = {"min": "max", "max": "min", "any": "all", "all": "any"}
# Calls that give back much what they were given, and so are easy to forget.
FORGETTABLE_FUNCTIONS = frozenset("abs dict list reversed round set sorted".split())
FORGETTABLE_METHODS = frozenset("casefold copy lower lstrip rstrip strip upper".split())


def mutations(node: ast.AST) -> Iterator[tuple[ast.AST, ast.AST]]:
    """Pairs of `node`, or a child of it, and what to put in its place."""
    yield from ((node, new) for new in (*_of_operator(node), *_of_value(node), *_of_step(node)))
    match node:
        case ast.If(test) | ast.IfExp(test):
            yield from ((test, ast.Constant(always)) for always in (True, False))
        case ast.For(iter=items) | ast.comprehension(iter=items):
            for part in ("1:", ":-1"):
                yield items, ast.parse(f"[*({ast.unparse(items)})][{part}]", mode="eval").body
        case ast.Return(ast.expr() as value):
            yield value, ast.Constant(None)


def _of_operator(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.BinOp(op=op) | ast.AugAssign(op=op) | ast.BoolOp(op=op):
            yield from (_with(node, op=other()) for other in OPERATORS.get(type(op), ()))
        case ast.Compare(left, [ast.Eq() | ast.NotEq() as op], [ast.Constant(0)]) if _counts(left):
            yield _with(node, ops=[OPERATORS[type(op)][0]()])
        case ast.Compare(ops=ops):
            for at, comparison in enumerate(ops):
                for other in OPERATORS[type(comparison)]:
                    yield _with(node, ops=[*ops[:at], other(), *ops[at + 1 :]])
        case ast.UnaryOp(ast.Not() | ast.USub() | ast.Invert(), operand):
            yield operand
    if isinstance(node, ast.BoolOp):
        for at in range(len(node.values)):
            rest = node.values[:at] + node.values[at + 1 :]
            yield _with(node, values=rest) if rest[1:] else rest[0]


def _counts(node: ast.AST) -> bool:
    """A length or a remainder is never negative, so `<= 0` for `== 0` would be no mistake."""
    match node:
        case ast.BinOp(op=ast.Mod()) | ast.Call(ast.Name("len")):
            return True
    return False


def _of_value(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.Constant(bool(truth)):
            yield ast.Constant(not truth)
        case ast.Constant(int(number) | float(number)):
            yield from (ast.Constant(number + step) for step in (1, -1))
        case ast.Constant(str(text)):
            yield ast.Constant(f"X{text}")
        case ast.Call(ast.Name(name)) if name in OPPOSITES:
            yield _with(node, func=ast.Name(OPPOSITES[name], ast.Load()))
        case ast.Call(ast.Name(name), [argument, *_]) if name in FORGETTABLE_FUNCTIONS:
            yield argument
        case ast.Call(ast.Attribute(owner, name)) if name in FORGETTABLE_METHODS:
            yield owner


def _of_step(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.Break():
            yield ast.Continue()
        case ast.Continue():
            yield ast.Break()
        case ast.Expr() | ast.AugAssign() | ast.Raise() | ast.Delete():
            yield ast.Pass()
        case ast.Assign([ast.Attribute() | ast.Subscript()]):
            yield ast.Pass()


def _with(node: Node, **fields: Any) -> Node:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed
