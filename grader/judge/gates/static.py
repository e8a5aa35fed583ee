"""Gates that are decided by reading the source: forbidden names, and opening files."""

import ast
import builtins
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain

from grader.results import Frame, Problem
from grader.source.imports import called_name, constant_text, dynamic_import
from grader.source.local_names import local_mentions
from grader.source.scopes import Scope, named_by_text, scoped_nodes
from grader.source.student_code import Sources
from grader.text.wording import listed

MAX_FRAMES = 10

_OPENERS = frozenset(
    f"{module}.{name}"
    for module, names in {
        "builtins": "open",
        "io": "open open_code FileIO",
        "_io": "open open_code FileIO",
        "os": "open fdopen",
        "posix": "open",
        "codecs": "open",
        "fileinput": "input FileInput",
        "linecache": "getline getlines",
        "tokenize": "open",
        "gzip": "open GzipFile",
        "bz2": "open BZ2File",
        "lzma": "open LZMAFile",
        "tarfile": "open TarFile",
        "zipfile": "ZipFile",
        "shelve": "open",
        "dbm": "open",
        "shutil": "copy copy2 copyfile copytree",
        "tempfile": "TemporaryFile NamedTemporaryFile mkstemp",
        "logging": "FileHandler",
        "pkgutil": "get_data",
        "numpy": "load loadtxt genfromtxt fromfile save savetxt",
        "pandas": "read_csv read_excel",
    }.items()
    for name in names.split()
)
_PATH_METHODS = frozenset({"open", "read_text", "read_bytes", "write_text", "write_bytes", "touch"})
_OPENING_NAMES = _PATH_METHODS | {opener.rpartition(".")[2] for opener in _OPENERS}
_PATH_MODULES = ("pathlib", "importlib.resources")

Place = tuple[str, ast.AST]  # a file's path, and a node in it


def forbidden_names(sources: Sources, names: Iterable[str]) -> list[Problem]:
    """One problem for each of `names` that code refers to. A name may be dotted: "os.system"."""
    places: dict[str, list[Place]] = {name: [] for name in names}
    if not places:
        return []
    dotted = any("." in name for name in places)
    for path, tree in sources.trees.items():
        for name, node in chain(
            _mentions(sources.nodes(path)), _dotted_names(tree) if dotted else ()
        ):
            if name in places:
                places[name].append((path, node))
    # A flag that is called `sorted` is not the built-in function.
    paths = {path for found in places.values() for path, _ in found}
    local = local_mentions(node for path in paths for node in sources.nodes(path))
    places = {name: [one for one in found if one[1] not in local] for name, found in places.items()}
    hint = "Remove it, or turn the line into a comment. An import counts too."
    return [
        _problem(f"Your code refers to {name}, which is not allowed", hint, found, sources)
        for name, found in places.items()
        if found
    ]


def own_namesakes(sources: Sources, names: Iterable[str]) -> list[str]:
    """Those of `names` that may mean something else: the code's own, or as in `re.compile`."""
    defined = set()
    for node in (node for path in sources.trees for node in sources.nodes(path)):
        match node:
            case ast.FunctionDef(name) | ast.ClassDef(name) | ast.arg(name):
                defined.add(name)
            case ast.Name(name, ast.Store()) | ast.Attribute(attr=name, ctx=ast.Store()):
                defined.add(name)
            case ast.Attribute(attr=name) if hasattr(builtins, name):
                defined.add(name)
    return [name for name in names if name in defined and forbidden_names(sources, [name])]


def opened_files(sources: Sources) -> list[Problem]:
    """One problem for each way in which the code opens files."""
    suspects = _unclaimed_path_methods(sources)
    own_names = _OPENING_NAMES & {
        statement.name
        for tree in sources.trees.values()
        for statement in tree.body
        if isinstance(statement, ast.FunctionDef)
    }
    places: dict[str, list[Place]] = defaultdict(list)
    for path, tree in sources.trees.items():
        if _OPENING_NAMES.isdisjoint(name for name, _ in _mentions(sources.nodes(path))):
            continue
        for node, scope in scoped_nodes(tree, own_names):
            if opener := _opener(node, scope, suspects):
                places[opener].append((path, node))
    hint = "In this assignment your code must not read or write files. Remove those lines."
    return [
        _problem(f"Your code opens a file with {opener}", hint, found, sources)
        for opener, found in places.items()
    ]


def _mentions(nodes: list[ast.AST]) -> Iterator[tuple[str, ast.AST]]:
    for node in nodes:
        if isinstance(node, ast.Name):
            yield node.id, node
        elif isinstance(node, ast.Attribute):
            yield node.attr, node
        elif isinstance(node, (ast.Call, ast.Subscript)):
            yield from ((name, node) for name in _names_in_strings(node))
        elif isinstance(node, ast.alias):
            yield from ((name, node) for name in node.name.split("."))
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield from ((name, node) for name in node.module.split("."))


def _names_in_strings(node: ast.Call | ast.Subscript) -> list[str]:
    """Names in the few strings that Python itself will treat as code."""
    if named := named_by_text(node):
        return [named[1]]
    if not isinstance(node, ast.Call):
        return []
    if imported := dynamic_import(node):
        return [*imported.module.split("."), *imported.names]
    if node.args and called_name(node) in ("eval", "exec", "attrgetter", "__getattribute__"):
        return re.findall(r"\w+", constant_text(node.args[0]))
    return []


def _dotted_names(tree: ast.Module) -> Iterator[tuple[str, ast.AST]]:
    for node, scope in scoped_nodes(tree):
        names = scope.origins(node) if isinstance(node, ast.expr) else set()
        if isinstance(node, ast.Import):
            names = {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            names = {node.module or "", *(f"{node.module}.{alias.name}" for alias in node.names)}
        yield from ((name, node) for name in names if "." in name)


def _opener(node: ast.AST, scope: Scope, suspects: frozenset[str]) -> str:
    """How this node opens a file, or "". A mere mention counts, which covers every alias."""
    if isinstance(node, (ast.Name, ast.Attribute)):
        if not isinstance(node.ctx, ast.Load):
            return ""
    elif not isinstance(node, (ast.Call, ast.Subscript)) or not named_by_text(node):
        return ""
    origins = scope.origins(node)
    for origin in sorted(origins):
        method = origin.rpartition(".")[2]
        if origin in _OPENERS:
            return f"{origin.removeprefix('builtins.')}()"
        if origin.startswith(_PATH_MODULES) and method in _PATH_METHODS:
            return f"Path.{method}()"
    if isinstance(node, ast.Attribute) and node.attr in suspects and not origins:
        return f"Path.{node.attr}()"
    return ""


def _unclaimed_path_methods(sources: Sources) -> frozenset[str]:
    """Methods that can only be pathlib's, whatever they are called on: nobody else defines them."""
    if "pathlib" not in sources.imported:
        return frozenset()
    defined = set()
    for node in (node for path in sources.trees for node in sources.nodes(path)):
        match node:
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name):
                defined.add(name)
            case ast.Name(name, ast.Store()) | ast.Attribute(attr=name, ctx=ast.Store()):
                defined.add(name)
    return _PATH_METHODS - defined


def _problem(cause: str, hint: str, places: list[Place], sources: Sources) -> Problem:
    positions = sorted(
        (path, getattr(node, "lineno", 1), getattr(node, "col_offset", 0)) for path, node in places
    )
    lines: dict[tuple[str, int], int] = {}
    for path, line, offset in positions:
        lines.setdefault((path, line), offset)
    where = listed((f"{path} line {line}" for path, line in lines), limit=4)
    first_in_file = {path: (path, line) for path, line in reversed(lines)}
    kept = {*list(lines)[:MAX_FRAMES], *first_in_file.values()}
    frames = [
        Frame(path, line, column=_column(sources.texts[path], line, offset))
        for (path, line), offset in lines.items()
        if (path, line) in kept
    ]
    return Problem(cause="forbidden", message=f"{cause}: {where}.", hint=hint, frames=frames)


def _column(text: str, line: int, offset: int) -> int:
    """The syntax tree counts UTF-8 bytes from 0; people count characters from 1."""
    source_line = "".join(text.split("\n")[line - 1 : line])
    return len(source_line.encode()[:offset].decode(errors="ignore")) + 1
