"""Work out what a name in a student's module stands for: a built-in, an import or their own."""

import ast
import sys
from collections.abc import Iterable, Iterator

from grader.source.imports import called_name, constant_text, dynamic_import

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_MAX_STEPS = 40  # aliases and attributes followed for one expression


class Scope:
    def __init__(self, parent: "Scope | None" = None, node: ast.AST | None = None) -> None:
        self.parent, self.node = parent, node
        # For each name: the dotted names it was imported as, and the expressions assigned to it.
        self.bindings: dict[str, list[str | ast.expr]] = {}
        self.starred: list[str] = []  # modules imported with *
        self.global_names: set[str] = set()

    def bind(self, name: str, value: str | ast.expr | None = None) -> None:
        scope = self
        while name in self.global_names and scope.parent:
            scope = scope.parent
        scope.bindings.setdefault(name, []).extend([value] if value else [])

    def origins(self, node: ast.AST) -> set[str]:
        """Dotted names that an expression may stand for, such as "builtins.open" or "os.path".

        What a call returns ends in "()". The student's own things have no origin.
        """
        found = set()
        pending: list[tuple[ast.AST | str, Scope, str]] = [(node, self, "")]
        for _ in range(_MAX_STEPS):
            if not pending:
                break
            value, scope, suffix = pending.pop()
            if isinstance(value, str):
                found.add(value + suffix)
            elif isinstance(value, ast.Name):
                owner, values = scope._look_up(value)
                pending += [(each, owner, suffix) for each in values[:_MAX_STEPS]]
            elif step := _step_inwards(value):
                pending.append((step[0], scope, step[1] + suffix))
        return found

    def _look_up(self, name: ast.Name) -> tuple["Scope", list[str | ast.expr]]:
        scope = self
        while True:
            # A class's names are not visible from its methods, nor is `open` in `open = open`.
            visible = scope is self or not isinstance(scope.node, ast.ClassDef)
            values = scope.bindings.get(name.id)
            if visible and values is not None and name not in values[:1]:
                return scope, values
            if scope.parent is None:
                break
            scope = scope.parent
        if name.id == "__builtins__":
            return scope, ["builtins"]
        return scope, [f"{module}.{name.id}" for module in ("builtins", *scope.starred[:8])]


def scoped_nodes(tree: ast.Module, own_names: Iterable[str] = ()) -> list[tuple[ast.AST, Scope]]:
    """Every node with the scope that it is evaluated in.

    `own_names` are those that `from helper import *` could bring from the student's other files.
    """
    nodes = []
    module = Scope()
    pending: list[tuple[ast.AST, Scope]] = [(tree, module)]
    while pending:  # no recursion: trees can be deep
        node, scope = pending.pop()
        nodes.append((node, scope))
        _bind_names(node, scope)
        pending += reversed(list(_children(node, scope)))
    if any(name.partition(".")[0] not in sys.stdlib_module_names for name in module.starred):
        for name in own_names:
            module.bind(name)
    return nodes


def named_by_text(node: ast.AST) -> tuple[ast.expr, str] | None:
    """For `getattr(x, "name")`, `vars(x)["name"]` and the like: `x` and the name."""
    match node:
        case ast.Call(ast.Name("getattr" | "hasattr" | "setattr" | "delattr"), [owner, name, *_]):
            return owner, constant_text(name)
        case ast.Subscript(table, name) | ast.Call(ast.Attribute(table, "get"), [name, *_]):
            match table:
                case ast.Attribute(owner, "__dict__") | ast.Call(ast.Name("vars"), [owner]):
                    return owner, constant_text(name)
                case ast.Name("__builtins__") | ast.Call(ast.Name("globals" | "locals" | "vars")):
                    return table, constant_text(name)
    return None


def _step_inwards(node: ast.AST) -> tuple[ast.expr | str, str] | None:
    """What an expression is built on, and what it adds to that one's dotted name."""
    if named := named_by_text(node):
        return named[0], f".{named[1]}"
    match node:
        case ast.Attribute(owner, name):
            return owner, f".{name}"
        case ast.Call(function):
            if imported := dynamic_import(node):
                top_only = called_name(node) == "__import__" and not imported.names
                return imported.module.partition(".")[0] if top_only else imported.module, ""
            return function, "()"
        case ast.BinOp(left, ast.Div()):  # Path("a") / "b"
            return left, "()"
    return None


def _children(node: ast.AST, scope: Scope) -> Iterator[tuple[ast.AST, Scope]]:
    if isinstance(node, _COMPREHENSIONS):
        inner = Scope(scope, node)
        yield from ((child, inner) for child in ast.iter_child_nodes(node))
    elif isinstance(node, (*_FUNCTIONS, ast.ClassDef)):
        inner = Scope(scope, node)
        body = node.body if isinstance(node.body, list) else [node.body]
        in_body = set(body)
        for child in ast.iter_child_nodes(node):
            yield child, inner if child in in_body else scope
        if not isinstance(node, ast.ClassDef):
            for parameter in ast.iter_child_nodes(node.args):
                if isinstance(parameter, ast.arg):
                    inner.bind(parameter.arg)
    else:
        yield from ((child, scope) for child in ast.iter_child_nodes(node))


def _bind_names(node: ast.AST, scope: Scope) -> None:
    match node:
        case ast.Name(name, ast.Store()):
            scope.bind(name)
        case ast.Name() | ast.Attribute() | ast.Load() | ast.Constant():
            pass  # most nodes; spare them the cases below
        case ast.Assign(targets, value):
            for target in targets:
                if isinstance(target, ast.Name):
                    scope.bind(target.id, value)
        case ast.AnnAssign(target=ast.Name(name), value=assigned):
            scope.bind(name, assigned)
        case ast.NamedExpr(ast.Name(name), value):
            while isinstance(scope.node, _COMPREHENSIONS) and scope.parent:
                scope = scope.parent
            scope.bind(name, value)
        case ast.Import(aliases):
            for alias in aliases:
                top = alias.name.partition(".")[0]
                scope.bind(alias.asname or top, alias.name if alias.asname else top)
        case ast.ImportFrom(module, aliases, level):
            source = "." * level + (module or "")
            for alias in aliases:
                if alias.name == "*":
                    scope.starred.append(source)
                else:
                    scope.bind(alias.asname or alias.name, f"{source}.{alias.name}")
        case ast.Global(names):
            scope.global_names.update(names)
        case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
            scope.bind(name)
        case ast.ExceptHandler(name=str(name)) | ast.MatchAs(name=str(name)):
            scope.bind(name)
