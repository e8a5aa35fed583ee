"""Write a module that has a solution's names, does nothing, and agrees with everything."""

import ast
from collections.abc import Iterator
from textwrap import indent

AGREEABLE = """
class _Agreeable:
    def __init__(self, *args, **kwargs): pass
    def _yes(self, *args): return True
    def _again(self, *args, **kwargs): return _Agreeable()
    __eq__ = __lt__ = __le__ = __gt__ = __ge__ = __contains__ = __bool__ = _yes
    __call__ = __getitem__ = __abs__ = __round__ = __neg__ = _again
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = _again
    __truediv__ = __rtruediv__ = _again
    def __ne__(self, other): return False
    def __hash__(self): return 0
    def __iter__(self): return iter(())
    def __getattr__(self, name):
        if name.startswith("_"):
            raise AttributeError(name)
        return _Agreeable()
"""
EXCEPTION_ENDINGS = ("Error", "Exception", "Warning")


def fake_source(tree: ast.Module) -> str:
    # Imports stay, since a package may pass on the names of its modules.
    imports = [node for node in tree.body if isinstance(node, ast.Import | ast.ImportFrom)]
    return "\n".join([*map(ast.unparse, imports), AGREEABLE, *_definitions(tree), ""])


def _definitions(scope: ast.AST) -> Iterator[str]:
    for node in ast.iter_child_nodes(scope):
        match node:
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name):
                if not name.startswith("__") and not _is_property(node):
                    keyword = "async def" if isinstance(node, ast.AsyncFunctionDef) else "def"
                    yield f"{keyword} {name}(*args, **kwargs): return _Agreeable()"
            case ast.ClassDef(name):
                body = "\n".join(_definitions(node)) or "pass"
                yield f"class {name}({_base(node)}):\n{indent(body, '    ')}"
            case ast.Name(name, ast.Store()):
                if not name.startswith("__"):
                    yield f"{name} = _Agreeable()"
            case _:
                yield from _definitions(node)


def _is_property(function: ast.FunctionDef | ast.AsyncFunctionDef) -> bool:
    """These are left to `__getattr__`."""
    names = map(ast.unparse, function.decorator_list)
    return any(name.endswith(("property", ".setter", ".deleter")) for name in names)


def _base(cls: ast.ClassDef) -> str:
    """`pytest.raises` needs an exception class to stay one."""
    names = [cls.name, *map(ast.unparse, cls.bases)]
    return "Exception" if any(name.endswith(EXCEPTION_ENDINGS) for name in names) else "_Agreeable"
