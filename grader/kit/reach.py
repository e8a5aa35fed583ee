"""Follow a suite to the instructor's modules that it loads, and the files that those name."""

import ast
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from grader.suite_files import SuiteFiles, parse


def modules_reached(suites: Iterable[Path], root: Path, files: SuiteFiles) -> list[Path]:
    """The suites, the conftest.py files above them, and all that these import from `root`."""
    found: dict[Path, None] = {}
    for suite in suites:
        above = [folder for folder in suite.parents if folder.is_relative_to(root)]
        implied = [folder / name for folder in above for name in ("conftest.py", "__init__.py")]
        pending = [suite, *implied]
        seen: dict[Path, None] = {}
        while pending:
            if (file := pending.pop()) not in seen and file.is_file():
                seen[file] = None
                pending += _imported_by(file, above, files)
        found |= seen
    return list(found)


def _imported_by(file: Path, folders: list[Path], files: SuiteFiles) -> Iterator[Path]:
    for level, name in _imports(parse(files.text(file))):
        parts = [part for part in name.split(".") if part.isidentifier()]
        # A module named like the student's is a solution that lies beside its tests.
        if not parts or parts[0] in files.modules:
            continue
        for folder in file.parents[level - 1 : level] if level else [file.parent, *folders]:
            for end in range(1, len(parts) + 1):
                yield folder.joinpath(*parts[:end]).with_suffix(".py")
                yield folder.joinpath(*parts[:end], "__init__.py")


def _imports(tree: ast.Module) -> Iterator[tuple[int, str]]:
    for node in ast.walk(tree):
        match node:
            case ast.Import(names):
                yield from ((0, alias.name) for alias in names)
            case ast.ImportFrom(module, names, level):
                yield from ((level, f"{module or ''}.{alias.name}") for alias in names)
            case ast.Assign([ast.Name("pytest_plugins")], value):
                yield from ((0, name) for name in strings_in(value))
            case ast.Call(
                ast.Name("import_module") | ast.Attribute(attr="import_module"),
                [ast.Constant(str(name))],
            ):
                yield 0, name


def strings_in(tree: ast.AST) -> list[str]:
    """The string constants, without docstrings."""
    nodes = list(ast.walk(tree))
    prose = {node.value for node in nodes if isinstance(node, ast.Expr)}
    constants = [node for node in nodes if isinstance(node, ast.Constant) and node not in prose]
    return [node.value for node in constants if isinstance(node.value, str)]


def mentions(text: str, name: str) -> bool:
    start = "" if name.startswith(".") else r"(?<![\w-])"
    return bool(name) and bool(re.search(rf"{start}{re.escape(name)}(?![\w-])", text))
