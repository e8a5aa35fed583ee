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
from grader.source.facts import facts_of
from grader.source.imports import Finder, Import, constant_text, imports_in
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
        if self.imported.isdisjoint(("random", "numpy", "numpy.random")):
            return False
        return any(facts_of(text).seeds for text in self.texts.values())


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
    return sources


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
