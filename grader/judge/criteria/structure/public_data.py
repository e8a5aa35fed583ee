"""Find, in the source of a class, the instance attributes that are not private."""

import ast
from collections.abc import Iterator

from grader.source.imports import called_name, constant_text

Member = tuple[str, int]  # its name and its line


def public_data(cls: ast.ClassDef) -> dict[str, int]:
    """The first line at which each is set."""
    methods = [node for node in cls.body if isinstance(node, ast.FunctionDef)]
    allowed = {method.name for method in methods if method.decorator_list} | set(_properties(cls))
    members = [*_fields(cls), *(member for method in methods for member in _set_in(method))]
    found: dict[str, int] = {}
    for name, line in sorted(members, key=lambda member: member[1]):
        if name and not name.startswith("_") and name not in allowed:
            found.setdefault(name, line)
    return found


def _properties(cls: ast.ClassDef) -> Iterator[str]:
    for node in cls.body:
        match node:
            case ast.Assign([ast.Name(name)], ast.Call() as call) if (
                called_name(call) == "property"
            ):
                yield name


def _fields(cls: ast.ClassDef) -> Iterator[Member]:
    if any("dataclass" in ast.unparse(decorator) for decorator in cls.decorator_list):
        for node in cls.body:
            if isinstance(node, ast.AnnAssign) and isinstance(node.target, ast.Name):
                kind, name = ast.unparse(node.annotation), node.target.id
                if "ClassVar" not in kind and "InitVar" not in kind and not name.isupper():
                    yield name, node.lineno


def _set_in(method: ast.FunctionDef) -> Iterator[Member]:
    parameters = [*method.args.posonlyargs, *method.args.args]
    decorators = set(map(ast.unparse, method.decorator_list))
    if not parameters or decorators & {"staticmethod", "classmethod"}:
        return
    this, nodes = parameters[0].arg, list(ast.walk(method))
    constants = [
        node.targets[0]
        for node in nodes
        if isinstance(node, ast.Assign) and isinstance(node.value, ast.Constant)
    ]
    for node in nodes:
        match node:
            case ast.Attribute(ast.Name(owner), name, ast.Store()) if owner == this:
                if not (name.isupper() and node in constants):
                    yield name, node.lineno
            case ast.Call(ast.Name("setattr"), [ast.Name(owner), text, _]) if owner == this:
                yield constant_text(text), node.lineno
