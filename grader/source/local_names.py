"""Find the mentions of a function's own variables, which cannot mean anything from outside."""

import ast
from collections.abc import Iterable, Iterator

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def local_mentions(nodes: Iterable[ast.AST]) -> set[ast.AST]:
    """Those in nested scopes are left out, where a name may be looked up anew."""
    found: set[ast.AST] = set()
    for function in (node for node in nodes if isinstance(node, FUNCTIONS)):
        own = list(_in_this_scope(function.body))
        names = [node for node in own if isinstance(node, ast.Name)]
        local = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        local -= {name for node in own if isinstance(node, ast.Global) for name in node.names}
        found.update(name for name in names if name.id in local)
    return found


def _in_this_scope(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    pending = list(nodes)
    while pending:
        node = pending.pop()
        if not isinstance(node, (*FUNCTIONS, *COMPREHENSIONS, ast.ClassDef, ast.Lambda)):
            yield node
            pending += ast.iter_child_nodes(node)
