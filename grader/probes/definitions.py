"""Load what a script defines, without running it as a program."""

import ast
import contextlib
import io
import sys
from importlib.util import find_spec, module_from_spec

DOING = (ast.Expr, ast.For, ast.While, ast.With)


def load_definitions(name: str) -> None:
    """Loops and bare calls are left out, and a statement that raises is passed over."""
    spec = find_spec(name)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(f"No module named {name!r}", name=name)
    with io.open_code(spec.origin) as file:
        tree = ast.parse(file.read(), spec.origin)
    module = sys.modules[name] = module_from_spec(spec)
    keyboard, sys.stdin = sys.stdin, io.StringIO()
    future = [one for one in tree.body if getattr(one, "module", "") == "__future__"]
    for statement in tree.body:
        if not isinstance(statement, DOING):
            code = compile(ast.Module([*future, statement], []), spec.origin, "exec")
            with contextlib.suppress(Exception, SystemExit):
                exec(code, vars(module))
    sys.stdin = keyboard
