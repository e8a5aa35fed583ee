"""Mistakes by which one call, object or row is left with what belongs to another."""

import ast
from collections.abc import Iterator

from grader.source.mistakes.code import (
    CHANGING_METHODS,
    Code,
    callee_of,
    inside,
    is_new_container,
    is_stored,
    methods_of,
    parameters_of,
    quoted,
)
from grader.source.mistakes.mending import (
    Change,
    Mend,
    Suspect,
    each,
    setting,
    starting_with,
    statements,
)


def mutable_default(code: Code) -> Iterator[Suspect]:
    for function in code.functions:
        arguments = function.args
        positional = zip(arguments.args[::-1], arguments.defaults[::-1], strict=False)
        named = zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True)
        for parameter, default in (*positional, *named):
            if default and is_new_container(default):
                name, value = parameter.arg, ast.unparse(default)
                afresh = starting_with(f"if {name} is None: {name} = {value}")
                yield Suspect(
                    "mutable_default",
                    code.frame(function),
                    f"The default {name}={quoted(default)} is made only once. What one call of "
                    f"{function.name}() puts in it is still there in the next.",
                    f"Make the default `None`, and begin with `if {name} is None: {name} = "
                    f"{quoted(default)}`.",
                    [{**each([default], "None"), function: afresh}],
                )


def kept_on_the_class(code: Code) -> Iterator[Suspect]:
    for cls in code.all(ast.ClassDef):
        attributes = [node for node in ast.walk(cls) if isinstance(node, ast.Attribute)]
        on_class = [node for node in attributes if getattr(node.value, "id", "") == cls.name]
        for name, node in _assigned_in(cls).items():
            uses = [use for use in on_class if use.attr == name]
            is_changed = any(use.attr == name and _is_changed(use, code) for use in attributes)
            if any(map(is_stored, uses)) or (is_changed and is_new_container(node.value)):
                own = f"self.{name} = {ast.unparse(node.value or node)}"
                mend: Mend = dict.fromkeys(uses, setting(value=ast.Name("self", ast.Load())))
                yield Suspect(
                    "class_state",
                    code.frame(node),
                    f"{name} belongs to the class, so every {cls.name} shares it. A new one finds "
                    "what the earlier ones left.",
                    f"Give each its own: set `self.{name}` in `__init__`, and use that.",
                    [{**mend, cls: _with_first_step(own)}],
                )


def _with_first_step(text: str) -> Change:
    def change(cls: ast.ClassDef) -> ast.ClassDef:
        if constructors := [method for method in methods_of(cls) if method.name == "__init__"]:
            starting_with(text)(constructors[0])
        else:
            cls.body += statements(f"def __init__(self): {text}")
        return cls

    return change


def kept_in_a_global(code: Code) -> Iterator[Suspect]:
    called = {callee_of(call) for f in code.functions for call in inside(f, ast.Call)}
    for module in code.all(ast.Module):
        functions = [one for one in code.functions if code.module_of(one) is module]
        declared = {name for f in functions for n in inside(f, ast.Global) for name in n.names}
        names = [node for function in functions for node in inside(function, ast.Name)]
        changed = {node.id for node in names if not is_stored(node) and _is_changed(node, code)}
        for name, node in _assigned_in(module).items():
            first = [f for f in functions if f.name not in called and name not in parameters_of(f)]
            if first and node.value and name in declared | changed:
                reset = starting_with(f"globals()[{name!r}] = {ast.unparse(node.value)}")
                yield Suspect(
                    "global_state",
                    code.frame(node),
                    f"{name} is set up only once, when the file is loaded. Each call finds what "
                    "the earlier ones left in it.",
                    "Make it afresh for each job: inside your function, or in `__init__`.",
                    [dict.fromkeys(first, reset)],
                )


def missing_global(code: Code) -> Iterator[Suspect]:
    for function in code.functions:
        outside = _assigned_in(code.module_of(function)).keys() - set(parameters_of(function))
        outside -= {name for node in inside(function, ast.Global) for name in node.names}
        for node in inside(function, ast.Name):
            if is_stored(node) and node.id in outside:
                outside.discard(node.id)
                yield Suspect(
                    "local_hides_global",
                    code.frame(node),
                    f"Because this line sets {node.id}, it is a new variable of {function.name}(), "
                    "and not the one outside.",
                    f"Pass it in and return it, or begin the function with `global {node.id}`.",
                    [{function: starting_with(f"global {node.id}")}],
                )


def rows_are_one_list(code: Code) -> Iterator[Suspect]:
    for node in code.all(ast.BinOp):
        match node:
            case ast.BinOp(
                ast.List([ast.List() | ast.BinOp(ast.List()) as row]), ast.Mult(), count
            ):
                apart = f"[{ast.unparse(row)} for _ in range({ast.unparse(count)})]"
                yield Suspect(
                    "shared_rows",
                    code.frame(node),
                    "This repeats one and the same inner list, so a change to one row is in all.",
                    f"Make each row anew: `[{quoted(row)} for _ in range({quoted(count)})]`.",
                    [each([node], apart)],
                )


def alias_for_copy(code: Code) -> Iterator[Suspect]:
    for node in code.all(ast.Assign):
        match node:
            case ast.Assign([ast.Name(name)], ast.Name() | ast.Attribute() as original):
                later = (n for n in inside(code.scope_of(node), ast.Name) if n.lineno > node.lineno)
                if any(use.id == name and _is_changed(use, code) for use in later):
                    yield Suspect(
                        "no_copy",
                        code.frame(node),
                        f"This makes no copy. {name} is another name for {quoted(original)}, so a "
                        "change to one is a change to both.",
                        f"Write `{name} = {quoted(original)}.copy()`.",
                        [each([original], "{}.copy()")],
                        needs_a_pass=True,
                    )


def _assigned_in(scope: ast.ClassDef | ast.Module) -> dict[str, ast.Assign | ast.AnnAssign]:
    found: dict[str, ast.Assign | ast.AnnAssign] = {}
    for node in scope.body:
        match node:
            case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
                found.setdefault(name, node)
    return found


def _is_changed(node: ast.AST, code: Code) -> bool:
    match code.parents[node]:
        case ast.Attribute(attr=name):
            return name in CHANGING_METHODS
        case ast.Subscript(ctx=ast.Store()) | ast.AugAssign():
            return True
    return False
