"""Move the imports that only some tests use, such as those for extra credit, into those tests.

At the top of a suite, `from stats import mean, mode` would cost every test to a student who left
out `mode`. The sandbox imports this file.
"""

import ast
from collections import Counter
from collections.abc import Collection, Iterator

Function = ast.FunctionDef | ast.AsyncFunctionDef
Import = ast.Import | ast.ImportFrom


def move_imports(tree: ast.Module, tests: Collection[str], modules: Collection[str]) -> None:
    """Only imports from `modules` move. Each keeps its line number."""
    functions = [node for name, node in functions_in(tree.body) if name in tests]
    reads = {function: _reads(function) for function in functions}
    inside, anywhere = sum(reads.values(), Counter[str]()), Counter(_mentions(tree))
    for statement in [node for node in tree.body if isinstance(node, Import)]:
        for alias in statement.names[:]:
            name = _bound_by(alias)
            # The one mention beyond the tests' own is the import itself.
            is_theirs_alone = inside[name] and anywhere[name] == inside[name] + 1
            if is_theirs_alone and _package(statement, alias) in modules:
                statement.names.remove(alias)
                for function in (one for one in functions if reads[one][name]):
                    after_docstring = ast.get_docstring(function) is not None
                    function.body.insert(after_docstring, _import_of(alias, statement))
        if not statement.names:
            tree.body.remove(statement)


def functions_in(body: list[ast.stmt], owner: str = "") -> Iterator[tuple[str, Function]]:
    """Those of a module and its classes, named as pytest names tests."""
    for node in body:
        if isinstance(node, ast.ClassDef):
            yield from functions_in(node.body, f"{owner}{node.name}::")
        elif isinstance(node, Function):
            yield owner + node.name, node


def _reads(function: Function) -> Counter[str]:
    """In its body: its decorators and defaults are worked out when the suite is loaded."""
    nodes = (node for statement in function.body for node in ast.walk(statement))
    return Counter(n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load))


def _mentions(tree: ast.Module) -> Iterator[str]:
    """Every use or binding of a plain name."""
    for node in ast.walk(tree):
        match node:
            case ast.Name(id=name) | ast.arg(arg=name) | ast.ClassDef(name=name):
                yield name
            case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name):
                yield name
            case ast.Global(names=names):
                yield from names
            case ast.alias():
                yield _bound_by(node)


def _bound_by(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def _package(statement: Import, alias: ast.alias) -> str:
    if isinstance(statement, ast.Import):
        return alias.name.partition(".")[0]
    return "" if statement.level else (statement.module or "").partition(".")[0]


def _import_of(alias: ast.alias, statement: Import) -> ast.stmt:
    if isinstance(statement, ast.Import):
        return ast.copy_location(ast.Import([alias]), statement)
    return ast.copy_location(ast.ImportFrom(statement.module, [alias], 0), statement)
