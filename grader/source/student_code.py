"""The source that gates and style cover: the required files and whatever they import."""

import ast
import time
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from posixpath import dirname

from grader.assignment import Assignment, module_name
from grader.results import Frame, Problem
from grader.source.compiling import compile_source
from grader.source.facts import Facts, combined, facts_of
from grader.source.imports import Finder, Import, constant_text, imports_in
from grader.source.optional_code import optional_nodes
from grader.submission import Submission

MAX_SOURCE_CHARACTERS = 1_000_000  # in all; some 25,000 lines
MAX_SECONDS = 10  # of processor time
MAX_PROBLEMS = 5


@dataclass
class Sources:
    texts: dict[str, str] = field(default_factory=dict)  # required files first
    trees: dict[str, ast.Module] = field(default_factory=dict)  # of those that compile
    problems: list[Problem] = field(default_factory=list)  # of those that do not
    imported: set[str] = field(default_factory=set)  # modules that are not the student's
    shown: dict[str, str] = field(default_factory=dict)  # other files that a check points into
    _nodes: dict[str, list[ast.AST]] = field(default_factory=dict, repr=False, compare=False)

    def nodes(self, path: str) -> list[ast.AST]:
        """Every node of a file's tree. Kept, since walking a tree costs more than parsing it."""
        if path not in self._nodes:
            self._nodes[path] = list(ast.walk(self.trees[path]))
        return self._nodes[path]

    @property
    def seeds(self) -> bool:
        """Whether the code may seed a random generator itself."""
        return self._imports("random", "numpy") and self._facts.seeds

    @property
    def reads_the_systems_clock(self) -> bool:
        return self._imports("time") and self._facts.reads_the_systems_clock

    def _imports(self, *packages: str) -> bool:
        return any(name.partition(".")[0] in packages for name in self.imported)

    @property
    def _facts(self) -> Facts:
        return combined(facts_of(self.texts[path]) for path in self.trees)


def read_sources(submission: Submission, assignment: Assignment) -> Sources:
    required = assignment.settings.files
    provided = assignment.provided_files().keys()
    import_folders = list(dict.fromkeys(["", *map(dirname, required)]))
    finder = Finder({*submission.files, *provided}, import_folders)
    sources = Sources()
    pending = deque(path for path in required if path.endswith(".py"))
    room, deadline = MAX_SOURCE_CHARACTERS, time.process_time() + MAX_SECONDS
    while pending and len(sources.problems) < MAX_PROBLEMS:
        path = pending.popleft()
        if path in sources.texts or path not in submission.files:
            continue
        text = submission.files[path].decode(errors="replace")
        room -= len(text)
        if room < 0 or time.process_time() > deadline:
            sources.problems.append(_too_long(path))
            break
        _add(sources, path, text)
        if path in required:
            pending += finder.packages_above(path)
        for wanted in _imports_of(path, sources):
            loaded = finder.loaded_by(wanted, path)
            if loaded is None:
                sources.imported.add(wanted.module)
            else:
                sources.imported.update(module_name(file) for file in loaded if file in provided)
                pending += loaded
    if sources.problems:
        _forgive_optional_helpers(sources, finder, assignment)
    return sources


def _forgive_optional_helpers(sources: Sources, finder: Finder, assignment: Assignment) -> None:
    """A helper need not compile if the code can do without it."""
    required, scripts = assignment.settings.files, assignment.settings.gates.scripts
    pending = [*required, *(file for path in required for file in finder.packages_above(path))]
    needed: set[str] = set()
    while pending:
        path = pending.pop()
        is_new = path not in needed
        needed.add(path)
        if is_new and path in sources.trees:
            optional = set(optional_nodes(sources.trees[path], is_script=path in scripts))
            certain = [node for node in sources.nodes(path) if node not in optional]
            listed = [Import("", 1, _exported_names(sources.trees[path]))]
            for wanted in (
                *imports_in(certain),
                *(listed if path.endswith("/__init__.py") else ()),
            ):
                pending += finder.loaded_by(wanted, path) or ()
    for path in sources.texts.keys() - sources.trees.keys() - needed:
        del sources.texts[path]
        sources.problems = [one for one in sources.problems if not _is_about(one, path)]


def _is_about(problem: Problem, path: str) -> bool:
    return any(frame.file == path for frame in problem.frames)


def _add(sources: Sources, path: str, text: str) -> None:
    sources.texts[path] = text
    outcome = compile_source(path, text)
    if isinstance(outcome, Problem):
        sources.problems.append(outcome)
    else:
        sources.trees[path] = outcome


def _imports_of(path: str, sources: Sources) -> Iterator[Import]:
    if tree := sources.trees.get(path):
        yield from imports_in(sources.nodes(path))
        if path.endswith("/__init__.py"):
            yield Import("", 1, _exported_names(tree))


def _exported_names(package: ast.Module) -> tuple[str, ...]:
    """`from package import *` loads the submodules that `__all__` lists."""
    for statement in package.body:
        match statement:
            case ast.Assign([ast.Name("__all__")], ast.List(items) | ast.Tuple(items)):
                return tuple(filter(None, map(constant_text, items)))
    return ()


def _too_long(path: str) -> Problem:
    return Problem(
        cause="syntax",
        message=f"With {path}, your code is too large to check.",
        hint=f"Keep it under {MAX_SOURCE_CHARACTERS:,} characters: remove generated code and data.",
        frames=[Frame(path, 1)],
    )
