"""Mistakes in the order of statements, conditions and arguments."""

import ast
from collections.abc import Iterator

from grader.source.mistakes.code import Code, callee_of, inside, positional_parameters, quoted
from grader.source.mistakes.mending import Change, Suspect, setting


def marked_too_late(code: Code) -> Iterator[Suspect]:
    """Only a statement that is about one of the function's arguments can be such a mark."""
    for function in code.functions:
        calls = [call for call in inside(function, ast.Call) if callee_of(call) == function.name]
        parameters = set(positional_parameters(function))
        for node in inside(function, ast.stmt) if calls else ():
            block = getattr(code.parents[node], "body", [])
            if node not in block or not _is_a_mark(node) or parameters.isdisjoint(_names_in(node)):
                continue
            earlier = [one for one in block[: block.index(node)] if calls[0] in ast.walk(one)]
            if earlier:
                yield Suspect(
                    "marked_late",
                    code.frame(node),
                    f"This line comes after the recursive call on line {calls[0].lineno}, so that "
                    "call does not know of it, and comes back to the same place.",
                    "Note where you are first, and only then go deeper.",
                    [{node: lambda _: ast.Pass(), earlier[0]: _preceded_by(node)}],
                    only_for="endless_recursion",
                )


def _is_a_mark(node: ast.stmt) -> bool:
    match node:
        case ast.Expr(ast.Call(ast.Attribute())) | ast.Assign([ast.Subscript() | ast.Attribute()]):
            return True
    return False


def _preceded_by(statement: ast.stmt) -> Change:
    return lambda new: [statement, new]


def tested_too_late(code: Code) -> Iterator[Suspect]:
    for node in code.all(ast.BoolOp):
        for position, guard in enumerate(node.values[1:], 1):
            before = node.values[:position]
            if _is_a_guard(guard) and any(_names_in(guard) & _names_in(one) for one in before):
                word = "and" if isinstance(node.op, ast.And) else "or"
                yield Suspect(
                    "tested_late",
                    code.frame(node),
                    f"{quoted(guard)} is tested too late: {quoted(before[0])} has already been "
                    "worked out by then.",
                    f"`{word}` goes from left to right, so put that test first.",
                    [{node: setting(values=[guard, *before, *node.values[position + 1 :]])}],
                    only_for="exception",
                )


def _is_a_guard(test: ast.expr) -> bool:
    match test:
        case ast.UnaryOp(ast.Not(), operand):
            return _is_a_guard(operand)
        case ast.Name() | ast.Compare(ops=[ast.In() | ast.NotIn()]):
            return True
        case ast.Compare(comparators=[ast.Constant(None | 0 | "") | ast.List([])]):
            return True
    return isinstance(test, ast.Compare) and "len" in map(callee_of, ast.walk(test))


def _names_in(node: ast.AST) -> set[str]:
    return {one.id for one in ast.walk(node) if isinstance(one, ast.Name)} - {"self", "len"}


def wider_test_first(code: Code) -> Iterator[Suspect]:
    for first in code.all(ast.If):
        chain = [first]
        while len(rest := chain[-1].orelse) == 1 and isinstance(rest[0], ast.If):
            chain.append(rest[0])
        hidden = [later for later in chain[1:] if _implies(later.test, first.test)]
        if hidden:
            moved = zip(chain, [*hidden[::-1], *(n for n in chain if n not in hidden)], strict=True)
            yield Suspect(
                "never_chosen",
                code.frame(hidden[0]),
                f"{quoted(hidden[0].test)} is never chosen: whenever it is true, so is "
                f"{quoted(first.test)}, which comes first.",
                "Only the first branch that fits is run. Put the narrowest test first.",
                [{place: setting(test=new.test, body=new.body) for place, new in moved}],
                is_never_right=True,
            )


def _implies(narrow: ast.expr, wide: ast.expr) -> bool:
    match narrow, wide:
        case (
            ast.Compare(left, [one], [ast.Constant(int(a) | float(a))]),
            ast.Compare(same, [other], [ast.Constant(int(b) | float(b))]),
        ) if ast.dump(left) == ast.dump(same):
            kinds = {type(one), type(other)}
            return (kinds <= {ast.Gt, ast.GtE} and a > b) or (kinds <= {ast.Lt, ast.LtE} and a < b)
        case ast.BoolOp(ast.And(), parts), _:
            return ast.dump(wide) in map(ast.dump, parts)
    return False


def swapped_arguments(code: Code) -> Iterator[Suspect]:
    """Where they are named like the parameters, but come in another order."""
    for call in code.all(ast.Call):
        names = [getattr(one, "id", getattr(one, "attr", "")).lstrip("_") for one in call.args]
        wanted = code.parameters.get(callee_of(call), [])[: len(names)]
        if names != wanted and sorted(names) == sorted(wanted):
            yield Suspect(
                "swapped",
                code.frame(call),
                f"The arguments of {quoted(call)} are in the wrong order.",
                f"It takes `({', '.join(wanted)})`.",
                [{call: setting(args=[call.args[names.index(name)] for name in wanted])}],
                needs_a_pass=True,
            )
