"""Mistakes with `self`, and with the names in a class."""

import ast
import builtins
from collections.abc import Iterator

from grader.source.mistakes.code import (
    Code,
    inside,
    is_on_self,
    is_stored,
    methods_of,
    parameters_of,
    quoted,
)
from grader.source.mistakes.mending import Suspect, each, setting

NO_SELF = "Python gives a method its object as the first argument, so write `def {}:`"
SPECIAL = {name: f"__{name}__" for name in "init str repr eq lt len add iter contains".split()}
SPECIAL |= dict.fromkeys(("int", "innit", "inti"), "__init__")


def misspelt_special_method(code: Code) -> Iterator[Suspect]:
    for cls in code.all(ast.ClassDef):
        names = {method.name for method in methods_of(cls)}
        for method in methods_of(cls):
            meant = SPECIAL.get(method.name.strip("_").lower(), "")
            if meant and meant not in names and ("_" in method.name or meant == "__init__"):
                yield Suspect(
                    "special_name",
                    code.frame(method),
                    f"Python never calls {method.name}. It looks for {meant}.",
                    f"Rename it to `{meant}`, with two underscores on each side.",
                    [{method: setting(name=meant)}],
                )


def missing_self_parameter(code: Code) -> Iterator[Suspect]:
    def with_self(arguments: ast.arguments) -> ast.arguments:
        arguments.args.insert(0, ast.arg("self"))
        return arguments

    for cls in code.all(ast.ClassDef):
        for method in methods_of(cls):
            if not method.decorator_list and "self" not in parameters_of(method):
                listed = ", ".join(["self", *parameters_of(method)])
                yield Suspect(
                    "no_self",
                    code.frame(method),
                    f"{method.name}() has no self parameter.",
                    NO_SELF.format(f"{method.name}({listed})"),
                    [{method.args: with_self}],
                    any(node.id == "self" for node in inside(method, ast.Name)),
                )


def attribute_hides_method(code: Code) -> Iterator[Suspect]:
    for cls in code.all(ast.ClassDef):
        attributes = _attributes_in(cls)
        for method in methods_of(cls):
            uses = [n for n in attributes if n.attr == method.name and not code.is_called(n)]
            if not method.decorator_list and (store := next(filter(is_stored, uses), None)):
                name = method.name
                yield Suspect(
                    "hidden_method",
                    code.frame(store),
                    f"self.{name} has the same name as the method {name}(), and hides it. After "
                    "this line the method cannot be called.",
                    f"Give the attribute a name of its own, such as `self._{name}`.",
                    [dict.fromkeys(uses, setting(attr=f"_{name}_"))],
                    is_never_right=True,
                )


def assignment_backwards(code: Code) -> Iterator[Suspect]:
    for method in code.functions:
        backwards = [
            node
            for node in inside(method, ast.Assign)
            if isinstance(node.value, ast.Attribute)
            and is_on_self(node.value)
            and getattr(node.targets[0], "id", "") in parameters_of(method)
        ]
        if backwards:
            first = backwards[0]
            yield Suspect(
                "backwards",
                code.frame(first),
                f"{quoted(first)} is the wrong way round.",
                f"What changes goes on the left: `{quoted(first.value)} = ...`",
                [dict.fromkeys(backwards, lambda new: ast.Assign([new.value], new.targets[0]))],
            )


def missing_self_before_name(code: Code) -> Iterator[Suspect]:
    for cls in code.all(ast.ClassDef):
        members = {node.attr for node in _attributes_in(cls)} | {m.name for m in methods_of(cls)}
        outside = _names_outside(code.module_of(cls))
        for method in methods_of(cls):
            if "self" not in parameters_of(method):
                continue
            names = [node for node in inside(method, ast.Name) if node.id in members]
            stores = [node for node in names if is_stored(node)]
            set_here = {node.attr for node in _attributes_in(method) if is_stored(node)}
            given = {*parameters_of(method), *outside}
            if lost := [node for node in stores if node.id not in set_here]:
                local = {node.id for node in lost} - given
                uses = [node for node in names if node in lost or node.id in local]
                message = (
                    f"{lost[0].id} here is a variable of {method.name}() alone, and is gone when "
                    f"it ends. The object's is self.{lost[0].id}."
                )
                yield _missing_self(code, lost[0], message, uses)
            known = given | {node.id for node in stores}
            if unknown := [node for node in names if node.id not in known]:
                message = f"{unknown[0].id} belongs to the object, so it needs self. in front."
                yield _missing_self(code, unknown[0], message, unknown)


def _missing_self(code: Code, first: ast.Name, message: str, uses: list[ast.Name]) -> Suspect:
    hint = f"Write `self.{first.id}`."
    return Suspect("no_self_dot", code.frame(first), message, hint, [each(uses, "self.{}")])


def _attributes_in(scope: ast.AST) -> list[ast.Attribute]:
    found = [n for n in ast.walk(scope) if isinstance(n, ast.Attribute) and is_on_self(n)]
    return sorted(found, key=lambda node: node.lineno)


def _names_outside(module: ast.Module) -> set[str]:
    own = {node.id for node in inside(module, ast.Name) if is_stored(node)}
    own |= {node.asname or node.name for node in inside(module, ast.alias)}
    return own | {node.name for node in inside(module, ast.FunctionDef)} | vars(builtins).keys()
