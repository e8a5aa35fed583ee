"""Tell a module that cannot fail as it is imported, because nothing in it runs then."""

import ast

LONGEST = 50_000  # bytes; a file far beyond this could pass a limit on time or memory
BUILT_IN_TYPES = frozenset("bool bytes dict float int list object set str tuple".split())


def only_defines(source: bytes) -> bool:
    """Whether it holds only plain functions and constants. In doubt, the answer is no."""
    try:
        return len(source) <= LONGEST and all(map(_is_harmless, ast.parse(source).body))
    except (SyntaxError, ValueError, RecursionError):
        return False


def _is_harmless(statement: ast.stmt) -> bool:
    match statement:
        case ast.Expr(ast.Constant()):
            return True
        case ast.Assign([ast.Name(name)], ast.Constant()):
            return not name.startswith("__")
        case ast.FunctionDef(name, arguments, _, [], returns):
            return not name.startswith("__") and _is_plain(arguments, returns)
        case ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")])):
            return not statement.orelse
    return False


def _is_plain(arguments: ast.arguments, returns: ast.expr | None) -> bool:
    """Defaults and annotations are worked out on import."""
    annotations = (one.annotation for one in ast.walk(arguments) if isinstance(one, ast.arg))
    return all(
        isinstance(node, ast.Constant) or (isinstance(node, ast.Name) and node.id in BUILT_IN_TYPES)
        for node in (*arguments.defaults, *arguments.kw_defaults, *annotations, returns)
        if node is not None
    )
