"""Whether a suite has any way to fail wrong work that does not crash."""

import ast
from collections.abc import Iterator

# How the names of functions that fail a test begin, in the libraries and by custom.
CHECKING = ("assert", "fail", "check", "expect", "verify", "raises", "warns", "set_score", "exit")
CATCHING = ("AssertionError", "Exception", "BaseException")


def has_a_check(tree: ast.AST) -> bool:
    return any(map(_is_check, _uncaught(tree)))


def _is_check(node: ast.AST) -> bool:
    match node:
        case ast.Assert() | ast.Raise() | ast.ImportFrom("grader.testing"):
            return True
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name)) | ast.keyword("check" as name):
            return name.lower().startswith(CHECKING)
    return False


def _uncaught(node: ast.AST) -> Iterator[ast.AST]:
    """All the nodes but the statements whose failure is caught. A handler may fail in turn."""
    yield node
    caught = node.body if isinstance(node, ast.Try) and any(map(_catches, node.handlers)) else []
    for child in ast.iter_child_nodes(node):
        # A call such as `set_score` does its work without failing.
        if child not in caught or any(map(_sets_score, ast.walk(child))):
            yield from _uncaught(child)


def _sets_score(node: ast.AST) -> bool:
    return isinstance(node, ast.Name) and node.id == "set_score"


def _catches(handler: ast.ExceptHandler) -> bool:
    names = ast.walk(handler.type) if handler.type else [ast.Name("BaseException")]
    return any(isinstance(name, ast.Name) and name.id in CATCHING for name in names)
