"""Compile a student's file again, so that its loops are counted and chosen functions can be off.

The new code calls the object that `HOOK` names among the built-ins. Lines keep their numbers.
"""

import ast
import tokenize
from collections import defaultdict
from collections.abc import Iterator, Sequence
from types import CodeType
from typing import Any

from grader.probes.parts import MAY_AWAIT
from grader.probes.tracebacks import Place

HOOK = "__knock_out__"
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
EFFECTS = (ast.Global, ast.Nonlocal, ast.AugAssign, ast.Raise, ast.Yield, ast.YieldFrom, ast.Await)
WITHOUT_EFFECT = frozenset(
    "abs all any bool divmod enumerate float int isinstance len list max min range reversed "
    "sorted str sum tuple zip".split()
)
PRINTING = ("print", "write")

Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
Loop = tuple[str, int, str, int]  # a place, and its last line


class SourceFile:
    def __init__(self, path: str, name: str) -> None:
        self.path, self.name = path, name
        with tokenize.open(path) as file:
            self._tree = ast.parse(file.read(), path)
        self._original = _by_place(compile(self._tree, path, "exec", MAY_AWAIT, dont_inherit=True))
        self._functions = [node for node in ast.walk(self._tree) if isinstance(node, Function)]
        self.wrappers = {inner for outer in self._functions for inner in _wrappers_in(outer)}

    def functions_at(self, place: Place) -> list[Function]:
        _, line, name = place
        return [
            node
            for node in self._functions
            if name_of(node) == name and node.lineno <= line <= (node.end_lineno or line)
        ]

    def rewrite(self, switched: set[Function], loops: list[Loop]) -> dict[CodeType, CodeType]:
        """The new code for each of the file's code objects. Its loops are added to `loops`."""
        tree = ast.fix_missing_locations(Rewriter(self.name, switched, loops).visit(self._tree))
        new = _by_place(compile(tree, self.path, "exec", MAY_AWAIT, dont_inherit=True))
        return {
            before: after
            for place, codes in self._original.items()
            if len(codes) == len(new[place])
            for before, after in zip(codes, new[place], strict=True)
        }


class Rewriter(ast.NodeTransformer):
    def __init__(self, file: str, switched: set[Function], loops: list[Loop]) -> None:
        self._file, self._switched, self._loops = file, switched, loops
        self._function = ""

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> ast.AST:
        outer, self._function = self._function, node.name
        self.generic_visit(node)
        self._function = outer
        if node in self._switched:
            gives_nothing = node.name == "__init__" or isinstance(node, ast.AsyncFunctionDef)
            leave = ast.Return(None if gives_nothing else _hook("stand_in"))
            node.body.insert(0, ast.copy_location(ast.If(_hook("is_off"), [leave], []), node))
        return node

    visit_AsyncFunctionDef = visit_FunctionDef

    def visit_Lambda(self, node: ast.Lambda) -> ast.AST:
        self.generic_visit(node)
        if node in self._switched:
            node.body = ast.IfExp(_hook("is_off"), _hook("stand_in"), node.body)
        return node

    def visit_For(self, node: ast.For) -> ast.AST:
        self.generic_visit(node)
        node.iter = _hook("over", self._number(node), node.iter)
        return node

    def visit_While(self, node: ast.While) -> list[ast.AST]:
        self.generic_visit(node)
        number = self._number(node)
        node.test = ast.BoolOp(ast.And(), [_hook("turn", number), node.test])
        return [ast.copy_location(ast.Expr(_hook("begin", number)), node), node]

    def visit_ListComp(self, node: Any) -> Any:
        self.generic_visit(node)
        for clause in node.generators:
            if not clause.is_async:
                clause.iter = _hook("over", self._number(node), clause.iter)
        return node

    visit_SetComp = visit_DictComp = visit_GeneratorExp = visit_ListComp

    def _number(self, loop: ast.stmt) -> ast.expr:
        self._loops.append((self._file, loop.lineno, self._function, loop.end_lineno or 0))
        return ast.Constant(len(self._loops) - 1)


def name_of(function: Function) -> str:
    return function.name if isinstance(function, DEFINITIONS) else "<lambda>"


def only_return(functions: Sequence[Function]) -> bool:
    """Whether they can do nothing but return a value."""
    harmless = WITHOUT_EFFECT.union(map(name_of, functions))
    return _called_by(functions) <= harmless and not any(
        isinstance(node, EFFECTS)
        or (isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load))
        for function in functions
        for node in ast.walk(function)
    )


def do_print(functions: Sequence[Function]) -> bool:
    return not _called_by(functions).isdisjoint(PRINTING)


def _called_by(functions: Sequence[Function]) -> set[str]:
    calls = (n.func for one in functions for n in ast.walk(one) if isinstance(n, ast.Call))
    return {getattr(callee, "id", None) or getattr(callee, "attr", "") for callee in calls}


def _wrappers_in(outer: Function) -> Iterator[Function]:
    """Its inner functions that call what it was given, as a decorator's do."""
    given = {argument.arg for argument in outer.args.args}
    for inner in ast.walk(outer):
        if inner is not outer and isinstance(inner, Function):
            calls = (node.func for node in ast.walk(inner) if isinstance(node, ast.Call))
            if any(isinstance(callee, ast.Name) and callee.id in given for callee in calls):
                yield inner


def _hook(method: str, *arguments: ast.expr) -> ast.expr:
    owner = ast.Name(HOOK, ast.Load())
    return ast.Call(ast.Attribute(owner, method, ast.Load()), list(arguments), [])


def _by_place(module: CodeType) -> dict[tuple[str, int], list[CodeType]]:
    found, pending = defaultdict(list), [module]
    for code in pending:
        found[code.co_name, code.co_firstlineno].append(code)
        pending += [inner for inner in code.co_consts if isinstance(inner, CodeType)]
    return found
