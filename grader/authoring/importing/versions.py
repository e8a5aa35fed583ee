"""Find the versions of the student's files that lie in a source, such as its solution."""

import ast
import posixpath
from collections.abc import Collection
from pathlib import PurePosixPath

from grader.authoring.importing.names import is_reference, without_affix
from grader.authoring.importing.source import Source
from grader.authoring.importing.uses import Uses
from grader.source.facts import parse
from grader.text.decoding import decode_source
from grader.text.files import Files

MOST_VERSIONS = 4


def locate(name: str, files: Collection[str]) -> str:
    """Where the student's file `name` lies among these, or ""."""
    file = PurePosixPath(name)

    def is_version(path: str) -> bool:
        other = PurePosixPath(path)
        return other.suffix == file.suffix and file.stem in (other.stem, without_affix(other.stem))

    def rank(path: str) -> tuple[bool, bool, int, str]:
        return not f"/{path}".endswith(f"/{name}"), path != name, path.count("/"), path

    if file.name == "__init__.py":
        files = [path for path in files if f"/{path}".endswith(f"/{name}")]
    return min(filter(is_version, files), key=rank, default="")


def rivals_for(name: str, files: Files) -> list[str]:
    """The differing files of that name that lie equally deep, where none is at its very path."""
    if name in files or name.endswith("__init__.py") or not (best := locate(name, files)):
        return []
    ending = "/".join(best.split("/")[-name.count("/") - 1 :])
    alike = [
        path for path in files if path.count("/") == best.count("/") and path.endswith(f"/{ending}")
    ]
    return alike if len({files[path] for path in alike}) > 1 else []


def version_at(source: Source, places: dict[str, str], tests: Collection[str]) -> Files:
    """The student's files, which lie at these places, with the modules that they import."""
    files = {name: source.files[path] for name, path in places.items()}
    for name, path in places.items():
        depth = name.count("/") + 1
        top = "/".join(path.split("/")[:-depth])
        for used in Uses(source).closure([path]):
            if used not in tests and used not in places.values() and used.startswith(top):
                files.setdefault(posixpath.relpath(used, top or "."), source.files[used])
    return files


def other_versions(
    source: Source, students: dict[str, str], tests: Collection[str]
) -> dict[str, Files]:
    """By folder, those that lie elsewhere than the tests look. The likeliest solution is first."""
    rest = [path for path in source.files if path not in students.values()]
    versions: dict[str, Files] = {}
    while len(versions) < MOST_VERSIONS:
        likely = [path for path in rest if is_reference(path)]
        found = {name: locate(name, likely) or locate(name, rest) for name in students}
        if len(found) == 1 and not any(found.values()):  # such as solution1.py
            found = dict.fromkeys(found, next((one for one in likely if _is_bare_answer(one)), ""))
        if not (places := {name: path for name, path in found.items() if path}):
            break
        kept = {name: path for name, path in students.items() if path}
        versions[next(iter(places.values()))] = version_at(source, kept | places, tests)
        rest = [path for path in rest if path not in places.values()]
    return versions


def _is_bare_answer(path: str) -> bool:
    return path.endswith(".py") and is_reference(PurePosixPath(path).stem)


def defined_in(source: Source, path: str) -> set[str]:
    """Its top-level functions and classes."""
    kinds = ast.FunctionDef | ast.ClassDef
    return {node.name for node in source.tree(path).body if isinstance(node, kinds)}


def is_unfinished(files: Files) -> bool:
    """Whether a file or a function in this work is empty, as in a starter."""
    trees = [parse(decode_source(data).text) for name, data in files.items() if name[-3:] == ".py"]
    functions = [
        node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)
    ]
    is_blank = all(all(map(_is_placeholder, tree.body)) for tree in trees)
    return is_blank or any(all(map(_is_placeholder, one.body)) for one in functions)


def has_empty_class(tree: ast.Module) -> bool:
    """One that inherits, as an exception does, may be finished."""
    classes = [node for node in tree.body if isinstance(node, ast.ClassDef) and not node.bases]
    return any(all(map(_is_placeholder, one.body)) for one in classes)


def _is_placeholder(statement: ast.stmt) -> bool:
    match statement:
        case ast.Pass() | ast.Expr(ast.Constant()) | ast.Return(None | ast.Constant(None)):
            return True
        case ast.Raise(ast.Name("NotImplementedError") | ast.Call(ast.Name("NotImplementedError"))):
            return True
    return False
