"""Mistakes with operators and with the types of values."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator

from grader.source.mistakes.code import Code, callee_of, inside, is_stored, quoted
from grader.source.mistakes.mending import Change, Suspect, each, setting

FIELD = re.compile(r"\{(\w+)")
TAKE_TEXT = ("eval", "float", "int", "len", "list", "open", "print", "str", "Decimal", "Fraction")
ACROSS_THE_BOUNDARY: dict[type[ast.cmpop], type[ast.cmpop]] = {
    ast.Lt: ast.LtE,
    ast.LtE: ast.Lt,
    ast.Gt: ast.GtE,
    ast.GtE: ast.Gt,
}


def input_as_number(code: Code) -> Iterator[Suspect]:
    by_file: dict[str, list[ast.expr]] = defaultdict(list)
    for call in code.all(ast.Call):
        if isinstance(call.func, ast.Name) and call.func.id == "input":
            value: ast.expr = call
            if isinstance(outer := code.parents.get(code.parents[call]), ast.Call):
                value = outer if callee_of(outer) == "strip" else call
            if _is_used_as_number(value, code):
                by_file[code.file_of(call)].append(value)
    for values in by_file.values():
        yield Suspect(
            "input_is_text",
            code.frame(values[0]),
            "input() gives text, even when digits are typed, and this is used as a number.",
            "Convert it: `int(input(...))`, or `float(input(...))` for a number with a point.",
            [each(values, "int({})"), each(values, "float({})")],
        )


def _is_used_as_number(value: ast.expr, code: Code) -> bool:
    match code.parents[value]:
        case ast.Assign([ast.Name(name)]):
            names = inside(code.scope_of(value), ast.Name)
            uses: list[ast.expr] = [n for n in names if n.id == name and not is_stored(n)]
        case _:
            uses = [value]
    parents = [code.parents[use] for use in uses]
    converted = any(callee_of(parent) in ("int", "float", "eval") for parent in parents)
    is_text = converted or any(isinstance(parent, ast.Attribute) for parent in parents)
    return not is_text and any(map(_may_take_a_number, parents))


def _may_take_a_number(parent: ast.AST) -> bool:
    if isinstance(parent, ast.Call):
        return callee_of(parent) not in TAKE_TEXT
    if isinstance(parent, ast.BinOp | ast.Compare):
        constants = (node.value for node in ast.walk(parent) if isinstance(node, ast.Constant))
        return not any(type(value) is str for value in constants)
    return isinstance(parent, ast.AugAssign | ast.Return | ast.Subscript | ast.Tuple | ast.UnaryOp)


def comparison_for_assignment(code: Code) -> Iterator[Suspect]:
    for node in code.all(ast.Expr):
        match node.value:
            case ast.Compare(ast.Name() | ast.Attribute() | ast.Subscript() as left, [ast.Eq()]):
                yield Suspect(
                    "compares",
                    code.frame(node),
                    f"This line compares, and changes nothing: {quoted(left)} keeps its value.",
                    "Use one `=` to set a value. `==` only asks whether two are equal.",
                    [{node: lambda new: ast.Assign([new.value.left], new.value.comparators[0])}],
                )


def or_with_a_constant(code: Code) -> Iterator[Suspect]:
    for node in code.all(ast.BoolOp):
        first, *rest = node.values
        if not isinstance(first, ast.Compare) or len(first.ops) > 1:
            continue
        if bare := [one for one in rest if _is_a_constant(one)]:
            whole = ast.Compare(first.left, first.ops, [bare[0]])
            yield Suspect(
                "bare_operand",
                code.frame(node),
                f"{quoted(bare[0])} is not compared with anything here. By itself it is always "
                f"{_truth_of(bare[0])}.",
                f"Each side of `or` and `and` needs a whole comparison: `{quoted(whole)}`.",
                [{one: _compared_like(first) for one in bare}],
                is_never_right=isinstance(bare[0], ast.Constant),
            )


def _truth_of(node: ast.expr) -> str:
    return str(bool(node.value)).lower() if isinstance(node, ast.Constant) else "the same"


def _is_a_constant(node: ast.expr) -> bool:
    match node:
        case ast.Name(name) | ast.Attribute(attr=name):
            return name.isupper()
        case ast.Constant(value):
            return not isinstance(value, bool | None)
    return False


def _compared_like(first: ast.Compare) -> Change:
    return lambda new: ast.Compare(first.left, first.ops, [new])


def wrong_operator(code: Code) -> Iterator[Suspect]:
    for function in (*code.functions, *code.all(ast.Module)):
        if powers := [n for n in inside(function, ast.BinOp) if isinstance(n.op, ast.BitXor)]:
            yield Suspect(
                "caret",
                code.frame(powers[0]),
                "In Python, ^ is not a power.",
                "Write `**`, as in `x ** 2`.",
                [dict.fromkeys(powers, setting(op=ast.Pow()))],
            )
    for comparison in code.all(ast.Compare):
        match comparison:
            case ast.Compare(_, _, [ast.Constant(None | True | False)]):
                pass
            case ast.Compare(_, [ast.Is() | ast.IsNot() as operator]):
                equality = ast.Eq() if isinstance(operator, ast.Is) else ast.NotEq()
                yield Suspect(
                    "identity",
                    code.frame(comparison),
                    "This asks whether two values are the very same object, not whether they are "
                    "equal.",
                    "Compare values with `==` or `!=`. Keep `is` for `None`.",
                    [{comparison: setting(ops=[equality])}],
                )
    for assignment in code.all(ast.Assign):
        match assignment:
            case ast.Assign([target], ast.UnaryOp(ast.UAdd(), operand)):
                yield Suspect(
                    "plus_equals",
                    code.frame(assignment),
                    f"=+ does not add. It sets {quoted(target)} to {quoted(operand)}.",
                    "Write `+=`.",
                    [each([assignment.value], f"{ast.unparse(target)} + {{}}")],
                    is_never_right=True,
                )


def boundary(code: Code) -> Iterator[Suspect]:
    for node in code.all(ast.Compare):
        for position, operator in enumerate(node.ops):
            if other := ACROSS_THE_BOUNDARY.get(type(operator)):
                left, right = [node.left, *node.comparators][position : position + 2]
                is_strict = isinstance(operator, ast.Lt | ast.Gt)
                operators = [*node.ops[:position], other(), *node.ops[position + 1 :]]
                yield Suspect(
                    "boundary",
                    code.frame(node),
                    f"This comparison is {'false' if is_strict else 'true'} when {quoted(left)} "
                    f"equals {quoted(right)}, and there it gives the wrong answer.",
                    "`<` and `>` leave out the boundary. `<=` and `>=` include it.",
                    [{node: setting(ops=operators)}],
                    needs_a_pass=True,
                    is_a_guess=True,
                )


def truth_in_quotes(code: Code) -> Iterator[Suspect]:
    for function in code.functions:
        texts = {
            node.value: str(node.value.value).title()
            for node in inside(function, ast.Return)
            if isinstance(node.value, ast.Constant) and type(node.value.value) is str
        }
        if truths := {node: text for node, text in texts.items() if text in ("True", "False")}:
            first = next(iter(truths))
            yield Suspect(
                "truth_in_quotes",
                code.frame(first),
                f"{quoted(first)} in quotes is text, and not the value {truths[first]}.",
                "Write `True` and `False` without quotes.",
                [{node: setting(value=text == "True") for node, text in truths.items()}],
            )


def no_f_before_quotes(code: Code) -> Iterator[Suspect]:
    known = {node.id for node in code.all(ast.Name)} | {node.arg for node in code.all(ast.arg)}
    for node in code.all(ast.Constant):
        fields = FIELD.findall(node.value) if type(node.value) is str else []
        is_used = not isinstance(code.parents[node], ast.Attribute | ast.Expr | ast.JoinedStr)
        if is_used and (name := next((one for one in fields if one in known), "")):
            yield Suspect(
                "no_f",
                code.frame(node),
                f"This text has no f before its quotes, so {name} is not filled in.",
                'Write `f"..."` to have what is between the braces worked out.',
                [each([node], "f{}")],
            )


def input_dropped(code: Code) -> Iterator[Suspect]:
    """In a loop whose condition waits for it."""
    for loop in code.all(ast.While):
        names = [node.id for node in ast.walk(loop.test) if isinstance(node, ast.Name)]
        for node in inside(loop, ast.Expr):
            if names and "input" in map(callee_of, ast.walk(node.value)):
                yield Suspect(
                    "input_dropped",
                    code.frame(node),
                    f"What is typed here is thrown away, so {names[0]} never changes.",
                    f"Keep it: `{names[0]} = {quoted(node.value)}`.",
                    [each([node], f"{names[0]} = {{}}")],
                )
