"""Work out which tests a pytest or unittest command runs."""

import ast
import posixpath
import re
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from grader.authoring.importing.source import Source
from grader.authoring.importing.suites import faulty_line, is_named_as_test
from grader.source.listed_tests import listed_tests
from grader.text.wording import natural_order

PYTEST = ("pytest", "py.test", "pytest-3")  # the names of its command
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
PYTEST_FILES = ("test_*.py", "*_test.py")
# Options whose value is the next word.
_WITH_VALUE = frozenset(
    "-c -k -m -n -o -p -r -W --color --cov --cov-report --deselect --durations --html --ignore "
    "--junit-xml --junitxml --maxfail --rootdir --tb --timeout".split()
)
_OF_UNITTEST = frozenset("-k -p -s -t --pattern --start-directory --top-level-directory".split())


class CannotImport(Exception):
    """Its message follows "because"."""


class Selection(NamedTuple):
    suites: list[str]
    only: list[str]  # empty for all their tests


def pytest_selection(words: list[str], source: Source, folder: str = "") -> Selection:
    """`words` follow the command, which runs in `folder`."""
    options, targets = _split(words, _WITH_VALUE)
    if "--deselect" in options or "--doctest-modules" in options:
        raise CannotImport("pytest's --deselect and --doctest-modules are not understood")
    chosen: dict[str, list[str]] = {}
    for target in targets or _setting(source, "testpaths") or ["."]:
        path, _, name = target.partition("::")
        patterns = _setting(source, "python_files") or PYTEST_FILES
        for suite in _files(source, _join(folder, path), patterns):
            chosen.setdefault(suite, []).append(name)
    for ignored in options.get("--ignore", ()):
        start = f"{_join(folder, ignored)}/"
        chosen = {suite: one for suite, one in chosen.items() if not f"{suite}/".startswith(start)}

    def is_kept(suite: str, test: str) -> bool:
        marks = _marks(source, suite, test)
        names = [one.lower() for one in (*suite.split("/"), *test.split("::"), *marks)]
        return _holds(
            options.get("-k", [""])[-1], lambda word: any(word.lower() in one for one in names)
        ) and _holds(options.get("-m", [""])[-1], marks.__contains__)

    return _selection(chosen, source, is_kept if options.keys() & {"-k", "-m"} else None)


def unittest_selection(words: list[str], source: Source, folder: str = "") -> Selection:
    options, targets = _split(words, _OF_UNITTEST)
    chosen: dict[str, list[str]] = {}
    if targets[:1] in ([], ["discover"]):
        start = [*options.get("-s", ()), *options.get("--start-directory", ()), *targets[1:2], "."]
        pattern = [*options.get("-p", ()), *options.get("--pattern", ()), *targets[2:3], "test*.py"]
        chosen = {one: [""] for one in discovered(source, _join(folder, start[0]), pattern[0])}
        targets = []
    for target in targets:
        for suite, name in _by_dotted_name(source, folder, target):
            chosen.setdefault(suite, []).append(name)

    def is_kept(suite: str, test: str) -> bool:
        name = f"{suite.removesuffix('.py')}/{test}".replace("/", ".").replace("::", ".")
        return any(fnmatchcase(name, one if "*" in one else f"*{one}*") for one in options["-k"])

    return _selection(chosen, source, is_kept if "-k" in options else None)


def discovered(source: Source, folder: str, pattern: str) -> list[str]:
    """As unittest does it: below the folder, only packages are searched."""

    def is_reached(path: str) -> bool:
        above = posixpath.dirname(path)
        return above == folder or (f"{above}/__init__.py" in source.files and is_reached(above))

    return [path for path in _files(source, folder, [pattern]) if is_reached(path)]


def _by_dotted_name(source: Source, folder: str, target: str) -> Iterator[tuple[str, str]]:
    if target.endswith(".py"):
        yield from ((path, "") for path in _files(source, _join(folder, target), ()))
        return
    parts = target.replace("/", ".").split(".")
    for end in range(len(parts), 0, -1):
        if (path := _join(folder, "/".join(parts[:end]) + ".py")) in source.files:
            yield path, "::".join(parts[end:])
            return
    raise CannotImport(f"there is no test module {target}")


def _selection(
    chosen: dict[str, list[str]], source: Source, is_kept: Callable[[str, str], bool] | None
) -> Selection:
    """`chosen` has the names that are asked for in each file; "" for the whole file."""
    suites, only, is_whole = [], [], True
    for suite in sorted(chosen, key=natural_order):
        tests = [test.name for test in listed_tests(source.text(suite))]
        names = tests if "" in chosen[suite] else chosen[suite]
        if absent := [name for name in names if _is_absent(source, suite, name)]:
            raise CannotImport(f"{suite} has no test {absent[0]}, so it fails for everyone")
        if is_kept:
            asked = [t for t in tests if any(f"{t}::".startswith(f"{one}::") for one in names)]
            names = [test for test in asked if is_kept(suite, test)]
        if names or not (is_kept or tests or source.facts(suite).modules.isdisjoint({"unittest"})):
            suites.append(suite)
            only += [(suite, name) for name in names]
            is_whole &= names == tests
    if not suites:
        broken = next((suite for suite in chosen if faulty_line(source, suite)), "")
        why = f"{broken} does not compile" if broken else "its command finds no test"
        raise CannotImport(why)
    spelt = [f"{suite}::{name}" if suites[1:] else name for suite, name in only]
    return Selection(suites, [] if is_whole else spelt)


def _is_absent(source: Source, suite: str, name: str) -> bool:
    """Only where that is sure: a test may also be inherited, imported or generated."""
    facts, nodes = source.facts(suite), list(ast.walk(source.tree(suite)))
    bases = {ast.unparse(b) for node in nodes if isinstance(node, ast.ClassDef) for b in node.bases}
    is_open = bases - {"TestCase", "unittest.TestCase", "object"} or not nodes[1:]
    if is_open or not facts.names.isdisjoint(("setattr", "globals", "locals", "exec")):
        return False
    known = {node.name for node in nodes if isinstance(node, _DEFINITIONS)} | set(facts.names)
    last = name.partition("[")[0].rpartition("::")[2]
    starred = (one.module for one in facts.imports if "*" in one.names)
    is_imported = any(is_named_as_test(module.replace(".", "/")) for module in starred)
    return not is_imported and not any(
        last == one or (last.startswith(f"{one}_") and one != "test") for one in known
    )


def _split(words: list[str], with_value: frozenset[str]) -> tuple[dict[str, list[str]], list[str]]:
    options: dict[str, list[str]] = {}
    targets, rest = [], iter(words)
    for word in rest:
        name, equals, value = word.partition("=")
        if not word.startswith("-"):
            targets.append(word)
        elif word in with_value or (equals and name in with_value):
            options.setdefault(name, []).append(value if equals else next(rest, ""))
        elif re.fullmatch(r"-[vqsx]+k", word):
            options.setdefault("-k", []).append(next(rest, ""))
        elif word[:2] in ("-k", "-m"):
            options.setdefault(word[:2], []).append(word[2:])
        else:
            options[name] = []
    return options, targets


def _join(folder: str, path: str) -> str:
    joined = posixpath.normpath(posixpath.join(folder, path))
    return "" if joined == "." else joined


def _files(source: Source, place: str, patterns: list[str] | tuple[str, ...]) -> list[str]:
    if named := [path for path in source.python if fnmatchcase(path, place)]:
        return named
    start = f"{place}/".lstrip("/")
    below = [path for path in source.python if path.startswith(start)]
    if place and not below:
        raise CannotImport(f"{place} is not in the source")
    return [
        path
        for path in below
        if "/." not in f"/{path.removeprefix(start)}"
        and any(fnmatchcase(posixpath.basename(path), pattern) for pattern in patterns)
    ]


def _setting(source: Source, key: str) -> list[str]:
    """One of pytest's settings that is a list of words on one line."""
    for name in ("pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg"):
        text = source.text(name) if name in source.files else ""
        if found := re.search(rf"(?m)^{key}\s*=\s*(\[[^\]]*\]|.*)", text):
            return re.findall(r"[^\s\"',\[\]]+", found[1])
    return []


def _marks(source: Source, suite: str, test: str) -> set[str]:
    return {
        node.attr
        for owner in ast.walk(source.tree(suite))
        if isinstance(owner, ast.ClassDef | ast.FunctionDef) and owner.name in test.split("::")
        for decorator in owner.decorator_list
        for node in ast.walk(decorator)
        if isinstance(node, ast.Attribute) and getattr(node.value, "attr", "") == "mark"
    }


def _holds(expression: str, is_true: Callable[[str], bool]) -> bool:
    """The value of a -k or -m expression."""

    def value(node: ast.expr) -> bool:
        match node:
            case ast.BoolOp(ast.And(), values):
                return all(map(value, values))
            case ast.BoolOp(ast.Or(), values):
                return any(map(value, values))
            case ast.UnaryOp(ast.Not(), operand):
                return not value(operand)
            case ast.Constant(str(word)):
                return is_true(word)
        raise SyntaxError

    quoted = re.sub(
        r"(?<![^\s()])(?!(and|or|not)(?![^\s()]))[^\s()]+", lambda w: f"({w[0]!r})", expression
    )
    try:
        return not quoted.strip() or value(ast.parse(quoted.strip(), mode="eval").body)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise CannotImport(f"pytest's expression {expression!r} is not understood") from None
