"""The parts of a module that may fail, or never run, with no harm to whoever imports it."""

import ast
from collections.abc import Iterator


def optional_nodes(tree: ast.Module, *, is_script: bool) -> Iterator[ast.AST]:
    """What runs only on a condition or when it is called, or where a syntax error is caught."""
    for node in ast.walk(tree):
        match node:
            case ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()])) if is_script:
                continue
            case ast.If(_, body, orelse):
                body = body + orelse
            case ast.Try(body, handlers) if any(map(_catches_syntax_errors, handlers)):
                pass
            case ast.FunctionDef(body=body) | ast.ExceptHandler(body=body):
                pass
            case _:
                continue
        yield from (part for statement in body for part in ast.walk(statement))


def _catches_syntax_errors(handler: ast.ExceptHandler) -> bool:
    names = {n.id for n in ast.walk(handler.type or handler) if isinstance(n, ast.Name)}
    return handler.type is None or bool(names & {"SyntaxError", "Exception", "BaseException"})
