"""Mistakes in calling a function, and in returning from one."""

import ast
import builtins
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from grader.source.mistakes.code import (
    Code,
    callee_of,
    inside,
    is_stored,
    positional_parameters,
    quoted,
)
from grader.source.mistakes.mending import Suspect, each, setting, statements

GIVE_A_NEW_VALUE = frozenset(
    "capitalize lower lstrip replace rstrip split strip swapcase title upper".split()
)
GIVE_NONE = frozenset("add append extend insert remove reverse sort update".split())
COMMON_METHODS = GIVE_A_NEW_VALUE | frozenset(
    "clear close copy isalpha isdigit islower isupper items keys pop read readlines reverse sort "
    "values".split()
)
NEED_A_VALUE = (ast.BinOp, ast.Compare, ast.Expr, ast.For, ast.If, ast.UnaryOp, ast.While)


def not_called(code: Code) -> Iterator[Suspect]:
    data = {node.attr for node in code.all(ast.Attribute) if is_stored(node)}
    variables = {node.id for node in code.all(ast.Name) if is_stored(node)}
    variables |= {node.arg for node in code.all(ast.arg)}
    methods = (code.method_names | COMMON_METHODS) - data
    functions = {f.name for f in code.functions} - code.method_names - variables
    uses: dict[str, list[ast.expr]] = defaultdict(list)
    for attribute in code.all(ast.Attribute):
        if attribute.attr in methods:
            uses[attribute.attr].append(attribute)
    for variable in code.all(ast.Name):
        if variable.id in functions:
            uses[variable.id].append(variable)
    for name, nodes in uses.items():
        bare = [node for node in nodes if not code.is_called(node) and _stands_alone(node, code)]
        if bare:
            yield Suspect(
                "not_called",
                code.frame(bare[0]),
                f"{quoted(bare[0])} is not called here, because it has no parentheses.",
                f"Write `{name}()`. The name alone is the function itself, and does not run it.",
                [each(bare, "{}()")],
                any(isinstance(code.parents[node], NEED_A_VALUE) for node in bare),
            )


def _stands_alone(node: ast.AST, code: Code) -> bool:
    """Not where a function is often handed on."""
    parent = code.parents[node]
    takes_functions = callee_of(parent) in ("map", "filter", "partial", "reduce")
    return not (takes_functions or isinstance(parent, ast.keyword | ast.FunctionDef))


def hidden_built_in(code: Code) -> Iterator[Suspect]:
    for scope in (*code.functions, *code.all(ast.Module)):
        stored = {node.id: node for node in inside(scope, ast.Name)[::-1] if is_stored(node)}
        names = [node for node in ast.walk(scope) if isinstance(node, ast.Name)]
        called = {node.id for node in names if code.is_called(node)}
        for name in sorted(called & stored.keys() & vars(builtins).keys()):
            uses = [node for node in names if node.id == name and not code.is_called(node)]
            yield Suspect(
                "hidden_built_in",
                code.frame(stored[name]),
                f"Your variable {name} hides Python's function {name}(), which you also call.",
                "Give the variable another name.",
                [dict.fromkeys(uses, setting(id=f"{name}_"))],
            )


def error_not_raised(code: Code) -> Iterator[Suspect]:
    nodes: list[ast.Expr | ast.Return] = [*code.all(ast.Expr), *code.all(ast.Return)]
    for node in nodes:
        name = callee_of(node.value or node) or getattr(node.value, "id", "")
        error = vars(builtins).get(name)
        if node.value and isinstance(error, type) and issubclass(error, Exception):
            yield Suspect(
                "not_raised",
                code.frame(node),
                f"This {name} is never raised.",
                f"Write `raise {name}(...)`.",
                [{node: lambda new: ast.Raise(new.value, None)}],
            )


def method_result_misused(code: Code) -> Iterator[Suspect]:
    for call in code.all(ast.Call):
        name, parent = callee_of(call), code.parents[call]
        owner = call.func.value if isinstance(call.func, ast.Attribute) else None
        subject = owner or (call.args[0] if name == "sorted" and call.args else None)
        if name in code.method_names or not isinstance(subject, ast.Name | ast.Attribute):
            continue
        own = ast.unparse(subject)
        if isinstance(parent, ast.Expr) and name in (*GIVE_A_NEW_VALUE, "sorted"):
            yield Suspect(
                "new_value_dropped",
                code.frame(call),
                f"{quoted(call)} does not change {own}. It gives a new value, which is lost here.",
                f"Keep it: `{own} = {quoted(call)}`.",
                [each([parent], f"{own} = {{}}")],
                is_never_right=True,
            )
        elif isinstance(parent, ast.Assign | ast.Return) and name in GIVE_NONE:
            yield Suspect(
                "none_kept",
                code.frame(call),
                f"{quoted(call)} changes {own} itself and gives None, so this line uses None.",
                f"Call it on a line of its own, and then use `{own}`.",
                [each([call], f"({{}}, {own})[1]")],
                gives_none=True,
            )


def result_dropped(code: Code) -> Iterator[Suspect]:
    answering = {one.name for one in code.functions if _returned_by(one)}
    for function in code.functions:
        dropped: dict[str, list[ast.Expr]] = defaultdict(list)
        for node in inside(function, ast.Expr):
            if callee_of(node.value) in answering:
                dropped[callee_of(node.value)].append(node)
        totals = [one.id for one in _returned_by(function) if isinstance(one, ast.Name)]
        ways = ["return {}", "if not {}: return False", "if (it := {}): return it"]
        for name, nodes in dropped.items():
            call = "recursive call" if name == function.name else "call"
            yield Suspect(
                "result_dropped",
                code.frame(nodes[0]),
                f"The answer of this {call} to {name}() is thrown away.",
                "A `return` in that call gives its answer to this line only. Use it here: test it, "
                "keep it in a variable or `return` it.",
                [each(nodes, way) for way in (*ways, *(f"{t} += {{}}" for t in totals[-1:]))],
            )
        values = (ast.BinOp, ast.BoolOp, ast.Compare, ast.IfExp, ast.Name, ast.Subscript)
        ends = [node for node in _last_statements(function.body) if isinstance(node, ast.Expr)]
        if lost := [node for node in ends if isinstance(node.value, values)]:
            yield Suspect(
                "result_dropped",
                code.frame(lost[0]),
                f"{quoted(lost[0])} is worked out here, but not returned.",
                "Put `return` in front of it.",
                [each(lost, "return {}")],
                gives_none=True,
            )


def recursion_stands_still(code: Code) -> Iterator[Suspect]:
    for function in code.functions:
        parameters = positional_parameters(function)
        stored = dict.fromkeys(node.id for node in inside(function, ast.Name) if is_stored(node))
        if not parameters or not stored.keys().isdisjoint(parameters):
            continue
        for call in inside(function, ast.Call):
            if callee_of(call) == function.name and list(map(ast.unparse, call.args)) == parameters:
                ways = [*list(stored)[::-1][:2], "{} - 1", "{}[1:]"]
                yield Suspect(
                    "same_arguments",
                    code.frame(call),
                    f"{quoted(call)} passes on the same arguments, so it gets no further.",
                    "A recursive call needs the next thing to look at, or a smaller problem.",
                    [each(call.args[:1], way) for way in ways],
                    needs_a_pass=True,
                )


def print_for_return(code: Code) -> Iterator[Suspect]:
    for function in code.functions:
        printed = [
            node
            for node in inside(function, ast.Expr)
            if isinstance(node.value, ast.Call)
            and isinstance(node.value.func, ast.Name)
            and node.value.func.id == "print"
            and node.value.args
        ]
        last = [node for node in _last_statements(function.body) if node in printed]
        if printed and (last or not _returned_by(function)):
            choices = dict.fromkeys(tuple(nodes) for nodes in (last, printed) if nodes)
            yield Suspect(
                "print_for_return",
                code.frame((last or printed)[0]),
                f"{function.name}() prints its answer, but has to return it.",
                "`print` only shows a value on the screen, and the caller gets None. Use `return`.",
                [dict.fromkeys(nodes, _returning_it) for nodes in choices],
                gives_none=True,
                may_be_meant=not _is_asked_for_a_value(function, code),
            )


def _returning_it(printing: Any) -> ast.Return:
    return ast.Return(printing.value.args[-1])


def no_return(code: Code) -> Iterator[Suspect]:
    for function in code.functions:
        ends = _last_statements(function.body)
        if function.name == "__init__" or all(isinstance(n, ast.Return | ast.Raise) for n in ends):
            continue
        stored = [node.id for node in inside(function, ast.Name) if is_stored(node)]
        known = [one for one in _returned_by(function) if isinstance(one, ast.Constant)]
        answer = repr(not known[0].value) if known else next(iter(stored), "0")
        is_empty = all(isinstance(n, ast.Pass) or _is_a_constant(n) for n in function.body)
        yield Suspect(
            "not_written" if is_empty else "no_return",
            code.frame(function if is_empty else function.body[-1]),
            f"{function.name}() is not written yet."
            if is_empty
            else f"{function.name}() can reach its end without a return, and then gives None.",
            "Write its code here." if is_empty else "Make every way through it end with `return`.",
            [{function: setting(body=[*function.body, *statements(f"return {answer}")])}],
            gives_none=True,
            may_be_meant=not _is_asked_for_a_value(function, code),
        )


def _is_asked_for_a_value(function: ast.FunctionDef, code: Code) -> bool:
    calls = (call for call in code.all(ast.Call) if callee_of(call) == function.name)
    is_used = any(not isinstance(code.parents[call], ast.Expr) for call in calls)
    return is_used or function.name in ("__str__", "__repr__") or bool(_returned_by(function))


def _is_a_constant(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _returned_by(function: ast.FunctionDef) -> list[ast.expr]:
    return [node.value for node in inside(function, ast.Return) if node.value]


def _last_statements(body: list[ast.stmt]) -> list[ast.stmt]:
    """The last of each branch. An `if` with no `else` is one itself."""
    if isinstance(last := body[-1], ast.If):
        otherwise = _last_statements(last.orelse) if last.orelse else [last]
        return [*_last_statements(last.body), *otherwise]
    return [last]
