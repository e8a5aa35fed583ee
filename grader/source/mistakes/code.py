"""The student's syntax trees, with the look-ups that the finders of mistakes share."""

import ast
from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

from grader.results import Frame
from grader.source.facts import parse
from grader.source.student_code import Sources

N = TypeVar("N", bound=ast.AST)
SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)
CHANGING_METHODS = frozenset(
    "add append clear extend insert pop remove reverse setdefault sort update".split()
)


class Code:
    def __init__(self, sources: Sources, provided: Mapping[str, bytes]) -> None:
        self._nodes = [node for file in sources.trees for node in sources.nodes(file)]
        self._by_kind: dict[type, list[Any]] = {}
        self._files = {tree: file for file, tree in sources.trees.items()}
        self.parents = {child: node for node in self._nodes for child in ast.iter_child_nodes(node)}
        self.functions = self.all(ast.FunctionDef)
        texts = (data.decode(errors="replace") for n, data in provided.items() if n[-3:] == ".py")
        statements = [one for text in texts for one in parse(text).body]
        given = [one for one in statements if isinstance(one, ast.ClassDef)]
        self.parameters = dict(_parameters_by_callee([*statements, *self._nodes]))
        self.method_names = {
            method.name
            for cls in (*self.all(ast.ClassDef), *given)
            for method in methods_of(cls)
            if not method.decorator_list
        }

    def all(self, kind: type[N]) -> list[N]:
        if kind not in self._by_kind:
            found = [node for node in self._nodes if isinstance(node, kind)]
            self._by_kind[kind] = sorted(found, key=lambda node: getattr(node, "lineno", 0))
        return self._by_kind[kind]

    def above(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parents:
            yield (node := self.parents[node])

    def scope_of(self, node: ast.AST) -> ast.AST:
        return next(one for one in self.above(node) if isinstance(one, (*SCOPES, ast.Module)))

    def module_of(self, node: ast.AST) -> ast.Module:
        return next(one for one in self.above(node) if isinstance(one, ast.Module))

    def file_of(self, node: ast.AST) -> str:
        return self._files[self.module_of(node)]

    def frame(self, node: ast.stmt | ast.expr) -> Frame:
        scope = node if isinstance(node, ast.FunctionDef) else self.scope_of(node)
        return Frame(self.file_of(node), node.lineno, getattr(scope, "name", ""))

    def is_called(self, node: ast.AST) -> bool:
        parent = self.parents[node]
        return isinstance(parent, ast.Call) and parent.func is node


def _parameters_by_callee(nodes: list[ast.AST]) -> Iterator[tuple[str, list[str]]]:
    for node in nodes:
        functions = methods_of(node) if isinstance(node, ast.ClassDef) else [node]
        for function in (one for one in functions if isinstance(one, ast.FunctionDef)):
            name = getattr(node, "name", "") if function.name == "__init__" else function.name
            yield name, positional_parameters(function)


def inside(scope: ast.AST, kind: type[N]) -> list[N]:
    """Its own nodes of that kind, in the order of the source: not those of a function within it."""
    found, pending = [], list(ast.iter_child_nodes(scope))
    for node in pending:
        if isinstance(node, kind):
            found.append(node)
        if not isinstance(node, SCOPES):
            pending += ast.iter_child_nodes(node)
    return sorted(found, key=lambda n: (getattr(n, "lineno", 0), getattr(n, "col_offset", 0)))


def methods_of(cls: ast.ClassDef) -> list[ast.FunctionDef]:
    return [node for node in cls.body if isinstance(node, ast.FunctionDef)]


def callee_of(node: ast.AST) -> str:
    """The last name of what a call calls; "" for anything else."""
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(_, name)):
            return name
    return ""


def is_stored(node: ast.Name | ast.Attribute | ast.Subscript) -> bool:
    return isinstance(node.ctx, ast.Store)


def is_on_self(node: ast.Attribute) -> bool:
    return isinstance(node.value, ast.Name) and node.value.id == "self"


def is_new_container(node: ast.AST | None) -> bool:
    is_display = isinstance(node, ast.List | ast.Dict | ast.Set | ast.ListComp)
    return is_display or (node is not None and callee_of(node) in ("list", "dict", "set", "deque"))


def parameters_of(function: ast.FunctionDef) -> list[str]:
    return [one.arg for one in ast.walk(function.args) if isinstance(one, ast.arg)]


def positional_parameters(function: ast.FunctionDef) -> list[str]:
    """Without `self`."""
    return [one.arg for one in function.args.args if one.arg != "self"]


def quoted(node: ast.AST) -> str:
    text = ast.unparse(node)
    return text if len(text) <= 50 else f"{text[:47]}..."
