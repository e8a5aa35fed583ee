"""What an instructor's code does, read once from its syntax tree. Comments never count."""

import ast
import contextlib
import functools
import re
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields

from grader.source.imports import Import, called_name, imports_in

_RUNNING_SCRIPTS = ("run_script", "runpy", "subprocess", "stdin", "argv")
_LOADING_A_FILE = ("spec_from_file_location", "SourceFileLoader")
TOOLS = ("black", "flake8", "mypy", "pycodestyle", "pydocstyle", "pyflakes", "pylint")
PYTHON = re.compile(r"(python[\d.]*|py)(\.exe)?", re.IGNORECASE)  # as a command
_INSPECTING = frozenset("hasattr getattr dir vars find_spec".split())
_READING_LOGS = frozenset("caplog assertLogs assertNoLogs".split())
_READING_A_CLOCK = frozenset(
    "time time_ns monotonic monotonic_ns perf_counter perf_counter_ns now utcnow timeit "
    "default_timer".split()
)
_READING_THE_SYSTEMS_CLOCK = frozenset(
    "clock_gettime clock_gettime_ns getctime getmtime sqlite3 st_ctime st_ctime_ns st_mtime "
    "st_mtime_ns times".split()
)
_MEASURING = frozenset(
    "process_time thread_time tracemalloc getrusage setprofile settrace cProfile".split()
)

# Half of a tree, and they tell nothing.
_SIGNS = (ast.expr_context, ast.operator, ast.cmpop, ast.boolop, ast.unaryop)


@dataclass(frozen=True)
class Facts:
    """About one file, or several together."""

    imports: frozenset[Import] = frozenset()
    # Identifiers, and the parts of a string that is a dotted name, as in patch("sys.stdin").
    names: frozenset[str] = frozenset()
    used: frozenset[str] = frozenset()  # the names that are called, or whose attribute is read
    imported_at_top: frozenset[str] = frozenset()  # the names in top-level import statements
    strings: frozenset[str] = frozenset()  # without docstrings
    called: frozenset[str] = frozenset()
    statements: frozenset[type[ast.AST]] = frozenset()  # the kinds of statement and clause

    @functools.cached_property
    def modules(self) -> frozenset[str]:
        """The top-level names of the imported modules; "." for a relative import."""
        return frozenset("." if one.level else one.module.partition(".")[0] for one in self.imports)

    @functools.cached_property
    def string_lines(self) -> str:
        return "\n".join(sorted(self.strings))

    @functools.cached_property
    def imports_star(self) -> bool:
        return any("*" in one.names for one in self.imports)

    @functools.cached_property
    def uses_mock(self) -> bool:
        """Also through a plugin or a package that is built on it, such as pytest_mock."""
        return any("mock" in name for name in self.names)

    @functools.cached_property
    def seeds(self) -> bool:
        return any(map(is_seeding, self.names))

    @property
    def reads_the_systems_clock(self) -> bool:
        """One that a skipped sleep cannot move on, such as a file's time."""
        return not self.names.isdisjoint(_READING_THE_SYSTEMS_CLOCK)

    @property
    def reads_a_clock(self) -> bool:
        imported = {name for one in self.imports for name in one.names}
        return not (self.called | imported).isdisjoint(_READING_A_CLOCK)

    @property
    def sets_an_alarm(self) -> bool:
        """One of its own that ends a test, which a skipped sleep would never reach."""
        by_signal = "signal" in self.modules and not self.called.isdisjoint(("alarm", "setitimer"))
        return by_signal or "interrupt_main" in self.names

    @functools.cached_property
    def runs_scripts(self) -> bool:
        """Also through a helper that is not in sight, such as a provided `run_with_stdin`."""
        in_a_name = any(part in name for name in self.names for part in _RUNNING_SCRIPTS)
        by_shell = "os" in self.modules and not self.called.isdisjoint(("system", "popen"))
        return in_a_name or by_shell or not self.names.isdisjoint(("input", *_LOADING_A_FILE))

    @property
    def starts_programs(self) -> bool:
        """Such as run while it goes on, so that it may wait for them by sleeping."""
        return "Popen" in self.names

    @functools.cached_property
    def tools(self) -> frozenset[str]:
        """Those that it may run as commands."""
        return self.commands.intersection(TOOLS)

    @functools.cached_property
    def commands(self) -> frozenset[str]:
        """The words that may name a program which it runs."""
        words = (word for text in self.strings for word in text.split()[:3])
        return frozenset(words if self.runs_scripts else ())

    @property
    def uses_linter(self) -> bool:
        """By its API or as a command."""
        return "ruff" in self.commands or not (self.modules | self.tools).isdisjoint(TOOLS)

    @property
    def names_places(self) -> bool:
        """Whether it may look for the student's files from its own, or as on Gradescope."""
        names = ("__file__", "chdir", "rootdir", "rootpath", "check_submitted_files")
        return not self.names.isdisjoint(names) or "autograder" in self.string_lines

    @property
    def reads_logs(self) -> bool:
        return not self.names.isdisjoint(_READING_LOGS)

    @property
    def inspects(self) -> bool:
        """Whether it can find out what a module defines without failing."""
        return ast.ExceptHandler in self.statements or not self.names.isdisjoint(_INSPECTING)

    @property
    def measures_with(self) -> str:
        """A tool that it uses to measure its own process, or ""."""
        return min(self.used & _MEASURING, default="")

    def names_test(self, key: str) -> bool:
        """Whether the test that a key of `tests` means may be defined here."""
        return self.names.issuperset(key.partition("[")[0].split("::"))


@functools.cache
def facts_of(text: str) -> Facts:
    tree = parse(text)
    nodes = [node for node in ast.walk(tree) if not isinstance(node, _SIGNS)]
    nodes += [node for code in _code_in_strings(nodes) for node in ast.walk(parse(code))]
    strings = frozenset(_strings_among(nodes))
    dotted = [string.split(".") for string in strings]
    at_top = [node for node in tree.body if isinstance(node, ast.Import | ast.ImportFrom)]
    return Facts(
        imports=frozenset([*imports_in(nodes), *_plugins_among(nodes)]),
        names=frozenset(_identifiers(nodes)).union(
            *(parts for parts in dotted if all(map(str.isidentifier, parts)))
        ),
        used=frozenset(_used_names(nodes)),
        imported_at_top=frozenset(_identifiers(one for top in at_top for one in ast.walk(top))),
        strings=strings,
        called=frozenset(called_name(node) for node in nodes if isinstance(node, ast.Call)),
        statements=frozenset(type(n) for n in nodes if isinstance(n, ast.stmt | ast.excepthandler)),
    )


def combined(several: Iterable[Facts]) -> Facts:
    every = list(several)
    return Facts(
        *(frozenset().union(*(getattr(one, part.name) for one in every)) for part in fields(Facts))
    )


def in_use(callers: Facts, helpers: Iterable[str]) -> Facts:
    """With the texts of helper modules, but for the functions in them that nothing names."""
    facts, waiting = callers, []
    for node in (node for text in helpers for node in parse(text).body):
        own = facts_of(ast.unparse(node))
        if isinstance(node, ast.FunctionDef) and not node.decorator_list:
            waiting.append((node.name, own))
        else:
            facts = combined([facts, own])
    while named := [own for name, own in waiting if name in facts.names]:
        waiting = [(name, own) for name, own in waiting if name not in facts.names]
        facts = combined([facts, *named])
    return facts


def is_seeding(name: str) -> bool:
    return "seed" in name or name in ("setstate", "set_state")


def imports_of(text: str) -> frozenset[str]:
    return facts_of(text).modules


def parse(text: str) -> ast.Module:
    try:
        return ast.parse(text)
    except (SyntaxError, ValueError):  # reported when it is run
        return ast.Module([], [])


def strings_in(tree: ast.AST) -> list[str]:
    """The string constants, without docstrings."""
    return _strings_among(list(ast.walk(tree)))


def mentions(text: str, name: str) -> bool:
    """Whether a file or folder of this name comes up in some strings."""
    start = "" if name.startswith(".") else r"(?<![\w-])"
    return bool(name) and bool(re.search(rf"{start}{re.escape(name)}(?![\w-])", text))


def _code_in_strings(nodes: list[ast.AST]) -> list[str]:
    """The examples of doctests, and any string at all in code that evaluates text."""
    names = set(_identifiers(nodes))
    code = _strings_among(nodes) if names & {"exec", "eval"} else []
    if "doctest" in names:
        from doctest import DocTestParser

        for node in nodes:
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                with contextlib.suppress(ValueError):  # reported when it is run
                    code += [one.source for one in DocTestParser().get_examples(node.value)]
    return list(map(textwrap.dedent, code))


def _strings_among(nodes: list[ast.AST]) -> list[str]:
    prose = {node.value for node in nodes if isinstance(node, ast.Expr)}
    constants = [node for node in nodes if isinstance(node, ast.Constant) and node not in prose]
    return [node.value for node in constants if isinstance(node.value, str)]


def _identifiers(nodes: Iterable[ast.AST]) -> Iterator[str]:
    for node in nodes:
        match node:
            case ast.Name(name) | ast.Attribute(_, name) | ast.arg(name) | ast.keyword(str(name)):
                yield name
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                yield name
            case ast.ImportFrom(str(module)):
                yield from module.split(".")
            case ast.alias(name, alias):
                yield from (*name.split("."), *filter(None, [alias]))


def _used_names(nodes: list[ast.AST]) -> Iterator[str]:
    for node in nodes:
        match node:
            case ast.Call():
                yield called_name(node)
            case ast.Attribute(ast.Name(name) | ast.Attribute(_, name)):
                yield name


def _plugins_among(nodes: list[ast.AST]) -> Iterator[Import]:
    for node in nodes:
        match node:
            case ast.Assign([ast.Name("pytest_plugins")], value):
                yield from map(Import, strings_in(value))
