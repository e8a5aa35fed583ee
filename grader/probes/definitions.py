"""Load what a script defines, without running it as a program."""

import ast
import io
import sys
from importlib.util import find_spec, module_from_spec
from typing import Any

from grader.probes.parts import MAY_AWAIT, future_imports

DEFINING = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


class Unknown:
    """Stands for a value that only running the program would give. It suits any signature."""

    def __call__(self, *arguments: Any, **keywords: Any) -> "Unknown":
        return self

    def __getattr__(self, name: str) -> "Unknown":
        if name.startswith("__"):
            raise AttributeError(name)
        return self


def load_definitions(name: str) -> None:
    spec = find_spec(name)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(f"No module named {name!r}", name=name)
    with io.open_code(spec.origin) as file:
        tree = ast.parse(file.read(), spec.origin)
    module = sys.modules[name] = module_from_spec(spec)
    future = future_imports(tree.body)
    for statement in tree.body:
        code = compile(ast.Module([*future, statement], []), spec.origin, "exec", MAY_AWAIT)
        try:
            if isinstance(statement, DEFINING) or not _may_do_things(statement):
                exec(code, vars(module))
                continue
        except Exception:  # it needs a value that is unknown
            pass
        for bound in _names_bound(statement):
            vars(module).setdefault(bound, Unknown())


def _may_do_things(statement: ast.stmt) -> bool:
    return any(isinstance(node, ast.Call | ast.While | ast.For) for node in ast.walk(statement))


def _names_bound(node: ast.AST) -> list[str]:
    match node:
        case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
            return [name]
        case ast.Name(name, ast.Store()):
            return [name]
        case ast.alias(name, alias):
            return [alias or name]
    return [name for child in ast.iter_child_nodes(node) for name in _names_bound(child)]
