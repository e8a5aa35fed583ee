"""Whether a test skips itself for a reason that no student's work can sway."""

import ast
from collections.abc import Iterable, Iterator

from grader.source.facts import parse

PURE_BUILTINS = frozenset(
    "abs all any bool dict enumerate float int isinstance len list max min range round set sorted "
    "str sum tuple zip".split()
)
# Files and modules are left out, since the student's code can make either.
FIXED = (
    *("pytest.mark.", "pytest.param.", "pytest.skip.", "pytest.xfail.", "pytest.raises."),
    *("unittest.", "platform.", "math.", "self.skipTest.", "shutil.which."),
    *("sys.platform.", "sys.version_info.", "os.name.", "os.environ.", "os.getenv."),
)
MUTABLE = (ast.List, ast.Dict, ast.Set, ast.ListComp, ast.DictComp, ast.SetComp, ast.Call)


def is_fixed_skip(text: str, test: str, line: int) -> bool:
    """`test` is such as "TestStack::test_push[3]". `line` is that of the skip; 0 for a marker.

    All that comes before the skip may use only literals, the test's parameters and facts about
    the machine. In doubt, the answer is no.
    """
    tree = parse(text)
    scopes = _definitions(tree, test.partition("[")[0].split("::"))
    if not scopes or not isinstance(function := scopes[-1], ast.FunctionDef):
        return False
    module = _Module(tree)
    marks = [mark for scope in scopes for mark in scope.decorator_list]
    if not all(map(module.is_fixed, marks)):
        return False
    if not line:  # a marker can also come from a base class, or from `pytestmark`
        bases = [b for scope in scopes if isinstance(scope, ast.ClassDef) for b in scope.bases]
        return bool(marks) and all(map(module.is_fixed, bases)) and not module.binds("pytestmark")
    if not function.lineno <= line <= (function.end_lineno or 0):
        return False
    before = [statement for statement in function.body if statement.lineno <= line]
    given = set(_parametrized(marks))
    fixtures = {one.arg for one in ast.walk(function.args) if isinstance(one, ast.arg)} - given
    known = (given | _assigned(before)) - fixtures
    return all(module.is_fixed(statement, known, fixtures) for statement in before)


def _definitions(tree: ast.Module, names: list[str]) -> list[ast.ClassDef | ast.FunctionDef]:
    found: list[ast.ClassDef | ast.FunctionDef] = []
    for name in names:
        body = found[-1].body if found else tree.body
        named = [
            n for n in body if isinstance(n, ast.ClassDef | ast.FunctionDef) and n.name == name
        ]
        if len(named) != 1:
            return []
        found += named
    return found


def _parametrized(marks: Iterable[ast.expr]) -> Iterator[str]:
    for mark in marks:
        match mark:
            case ast.Call(ast.Attribute(_, "parametrize"), [names, *_], keywords):
                if all(keyword.arg != "indirect" for keyword in keywords):
                    for node in ast.walk(names):
                        if isinstance(node, ast.Constant):
                            yield from map(str.strip, str(node.value).split(","))


def _assigned(statements: Iterable[ast.AST]) -> set[str]:
    names = (node for one in statements for node in ast.walk(one) if isinstance(node, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Store)}


class _Module:
    def __init__(self, tree: ast.Module) -> None:
        self._names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
        self._imported: dict[str, str] = {}
        self._constants: set[str] = set()
        self._in_marks = {
            node
            for definition in ast.walk(tree)
            for mark in getattr(definition, "decorator_list", ())
            for node in ast.walk(mark)
        }
        for statement in tree.body:
            self._learn(statement)

    def binds(self, name: str) -> int:
        return sum(one.id == name and isinstance(one.ctx, ast.Store) for one in self._names)

    def is_fixed(
        self, node: ast.AST, known: Iterable[str] = (), unknown: Iterable[str] = ()
    ) -> bool:
        known, unknown = {*known, *_in_comprehension(node)}, set(unknown)
        if isinstance(node, ast.Name | ast.Attribute) and (path := _dotted(node)):
            first, _, rest = path.partition(".")
            if f"{self._imported.get(first, first)}.{rest}.".startswith(FIXED):
                return first in self._imported or first == "self"
            is_builtin = first in PURE_BUILTINS and first not in self._imported
            return first not in unknown and (is_builtin or first in known | self._constants)
        match node:
            case ast.Import() | ast.ImportFrom() | ast.Global():
                return False
            case ast.Call(ast.Attribute(_, "skipif" | "xfail"), [ast.Constant(str()), *_]):
                return False  # pytest evaluates such a condition as code
        return all(self.is_fixed(child, known, unknown) for child in ast.iter_child_nodes(node))

    def _learn(self, statement: ast.stmt) -> None:
        match statement:
            case ast.Import(names):
                self._imported |= {one.asname or one.name: one.name for one in names}
            case ast.ImportFrom(module, names):
                self._imported |= {one.asname or one.name: f"{module}.{one.name}" for one in names}
            case ast.Assign([ast.Name(name)], value) if self.binds(name) == 1:
                uses = [one for one in self._names if one.id == name and one not in self._in_marks]
                may_change = isinstance(value, MUTABLE) or any(
                    isinstance(part, MUTABLE[:-1]) for part in ast.walk(value)
                )
                if self.is_fixed(value) and not (may_change and len(uses) > 1):
                    self._constants.add(name)


def _in_comprehension(node: ast.AST) -> set[str]:
    return _assigned(part.target for part in getattr(node, "generators", ()))


def _dotted(node: ast.expr) -> str:
    if isinstance(node, ast.Attribute):
        owner = _dotted(node.value)
        return owner and f"{owner}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""
