"""Mistakes in what is inside a loop, and what belongs before or after it."""

import ast
from collections.abc import Iterator

from grader.source.mistakes.code import (
    CHANGING_METHODS,
    Code,
    callee_of,
    inside,
    is_new_container,
    is_stored,
    quoted,
)
from grader.source.mistakes.mending import Mend, Suspect, each, setting

Loop = ast.For | ast.While


def returns_in_first_turn(code: Code) -> Iterator[Suspect]:
    for loop in _loops(code):
        last = loop.body[-1]
        while isinstance(last, ast.If) and last.orelse:
            last = last.orelse[-1]
        if isinstance(last, ast.Return):
            yield Suspect(
                "return_in_loop",
                code.frame(last),
                "This return is inside the loop, and ends it before it has seen the rest.",
                "If it is the answer for when the loop has found nothing else, put it after the "
                "loop, indented as far as the loop's first line.",
                [_moved(last, loop, after=True)],
            )


def starts_again_each_turn(code: Code) -> Iterator[Suspect]:
    for loop in _loops(code):
        grown = {ast.unparse(node.target) for node in inside(loop, ast.AugAssign)}
        grown |= {ast.unparse(owner) for owner, _ in _changed_in(loop)}
        grown |= {
            ast.unparse(node.targets[0])
            for node in inside(loop, ast.Assign)
            if isinstance(node.value, ast.BinOp)
        }
        for node in loop.body:
            if isinstance(node, ast.Assign) and (name := ast.unparse(node.targets[0])) in grown:
                is_a_start = isinstance(node.value, ast.Constant) or is_new_container(node.value)
                if is_a_start and _is_read_after(name, loop, code):
                    yield Suspect(
                        "reset_in_loop",
                        code.frame(node),
                        f"{name} is set back to {quoted(node.value)} in every turn of the loop.",
                        "Move this line to before the loop.",
                        [_moved(node, loop, after=False)],
                    )


def last_turn_wins(code: Code) -> Iterator[Suspect]:
    for loop in _loops(code):
        before = {
            ast.unparse(node.targets[0]): node.value
            for node in inside(code.scope_of(loop), ast.Assign)
            if node.lineno < loop.lineno and isinstance(node.value, ast.Constant)
        }
        read = {node.id for node in inside(loop, ast.Name) if not is_stored(node)}
        for name in sorted(before.keys() - read):
            stores = [n for n in inside(loop, ast.Assign) if ast.unparse(n.targets[0]) == name]
            start = before[name].value
            operator = "and" if start is True else "or" if start is False else "+"
            if stores and start is not None:
                yield Suspect(
                    "last_turn_wins",
                    code.frame(stores[-1]),
                    f"Each turn of the loop replaces {name}, so only the last one counts.",
                    f"Combine the new value with the old: `{name} = {name} {operator} ...`",
                    [each([node.value for node in stores], f"{name} {operator} ({{}})")],
                )


def changes_what_it_loops_over(code: Code) -> Iterator[Suspect]:
    for loop in code.all(ast.For):
        name = ast.unparse(loop.iter)
        if calls := [call for owner, call in _changed_in(loop) if ast.unparse(owner) == name]:
            yield Suspect(
                "changed_in_loop",
                code.frame(calls[0]),
                f"This changes {name} while the loop is going through it, so the loop loses its "
                "place.",
                f"Loop over a copy, `list({name})`, or build a new list.",
                [each([loop.iter], "list({})")],
            )


def best_starts_at_zero(code: Code) -> Iterator[Suspect]:
    for node in code.all(ast.Assign):
        match node:
            case ast.Assign([ast.Name(name)], ast.Constant(0)):
                loops = (n for n in inside(code.scope_of(node), ast.For) if n.lineno > node.lineno)
                if any(_keeps_the_best_in(name, loop) for loop in loops):
                    yield Suspect(
                        "starts_at_zero",
                        code.frame(node),
                        f"{name} starts at 0, and stays 0 when no item beats that.",
                        "To find the least or the greatest, start from the first item.",
                        [each([node.value], f"float('{sign}inf')") for sign in "+-"],
                        needs_a_pass=True,
                    )


def _keeps_the_best_in(name: str, loop: ast.For) -> bool:
    choices = [node for node in inside(loop, ast.If) if isinstance(node.test, ast.Compare)]
    return any(
        name in (one.id for one in inside(choice.test, ast.Name))
        and name in (ast.unparse(one.targets[0]) for one in inside(choice, ast.Assign))
        for choice in choices
    )


def never_asks_again(code: Code) -> Iterator[Suspect]:
    for loop in code.all(ast.While):
        tested = {node.id for node in ast.walk(loop.test) if isinstance(node, ast.Name)}
        if any(is_stored(node) and node.id in tested for node in inside(loop, ast.Name)):
            continue
        for node in inside(code.scope_of(loop), ast.Assign):
            name = ast.unparse(node.targets[0])
            if name in tested and "input" in map(callee_of, ast.walk(node.value)):
                yield Suspect(
                    "asks_once",
                    code.frame(loop),
                    f"Nothing in this loop changes {name}, so it never ends.",
                    f"Ask again at the end of the loop: `{name} = {quoted(node.value)}`.",
                    [{loop: setting(body=[*loop.body, node])}],
                )


def break_for_continue(code: Code) -> Iterator[Suspect]:
    for node in code.all(ast.Break):
        guard = code.parents[node]
        is_alone = isinstance(guard, ast.If) and guard.body == [node]
        if (
            is_alone
            and isinstance(loop := code.parents[guard], ast.For)
            and loop.body[-1] is not guard
        ):
            yield Suspect(
                "break_for_continue",
                code.frame(node),
                "This break ends the whole loop, so the remaining turns never happen.",
                "To skip only this turn, write `continue`.",
                [{node: lambda _: ast.Continue()}],
                needs_a_pass=True,
            )


def range_one_short(code: Code) -> Iterator[Suspect]:
    for call in code.all(ast.Call):
        if callee_of(call) != "range" or len(call.args) not in (1, 2):
            continue
        match call.args:
            case [ast.Constant(1) as start, ast.Call(ast.Name("len"))]:
                message = "This starts at index 1, and so leaves out the first item."
                hint, mend = "The first index is 0.", each([start], "0")
            case [ast.Constant(1), ast.Name() | ast.Attribute() | ast.Call() as end] | [
                *_,
                ast.BinOp(ast.Call(ast.Name("len")), ast.Sub(), ast.Constant(1)) as end,
            ]:
                message = f"{quoted(call)} stops before {quoted(end)}, which is one turn short."
                hint, mend = "A range leaves out its end.", each([end], "({}) + 1")
            case _:
                continue
        yield Suspect("range_short", code.frame(call), message, hint, [mend], needs_a_pass=True)


def _loops(code: Code) -> list[Loop]:
    return [*code.all(ast.For), *code.all(ast.While)]


def _changed_in(loop: Loop) -> list[tuple[ast.expr, ast.Call]]:
    calls = (call for call in inside(loop, ast.Call) if callee_of(call) in CHANGING_METHODS)
    return [(call.func.value, call) for call in calls if isinstance(call.func, ast.Attribute)]


def _is_read_after(name: str, loop: Loop, code: Code) -> bool:
    names = inside(code.scope_of(loop), ast.Name)
    return any(node.id == name and node.lineno > (loop.end_lineno or 0) for node in names)


def _moved(node: ast.stmt, loop: Loop, *, after: bool) -> Mend:
    return {node: lambda _: ast.Pass(), loop: lambda new: [new, node] if after else [node, new]}
