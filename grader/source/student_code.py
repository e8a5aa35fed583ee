"""The source that gates and style cover: the required files and whatever they import."""

import ast
import time
from collections import deque
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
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
    optional: set[str] = field(default_factory=set)  # those that only an optional file brings in
    imports: dict[str, set[str]] = field(default_factory=dict)  # the files that each file loads
    _nodes: dict[str, list[ast.AST]] = field(default_factory=dict, repr=False, compare=False)

    def nodes(self, path: str) -> list[ast.AST]:
        """Every node of a file's tree. Kept, since walking a tree costs more than parsing it."""
        if path not in self._nodes:
            self._nodes[path] = list(ast.walk(self.trees[path]))
        return self._nodes[path]

    def take_over(self, texts: dict[str, str], trees: dict[str, ast.Module]) -> None:
        """Become another student's code, which has the same files and imports."""
        self.texts, self.trees, self._nodes = texts, trees, {}

    def part(self, paths: Collection[str]) -> "Sources":
        return replace(
            self,
            texts={path: text for path, text in self.texts.items() if path in paths},
            trees={path: tree for path, tree in self.trees.items() if path in paths},
            problems=[one for one in self.problems if any(f.file in paths for f in one.frames)],
        )

    def required_part(self) -> "Sources":
        return self.part(self.texts.keys() - self.optional) if self.optional else self

    def loaded_with(self, path: str) -> list[str]:
        """The file itself, and all that it imports, whether or not they were handed in."""
        found = [path]
        for file in found:
            found += sorted(self.imports.get(file, set()) - set(found))
        return found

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
    settings = assignment.settings
    provided = assignment.provided_files().keys()
    optional = [path for path in settings.optional_files if path.endswith(".py")]
    wanted = [*settings.files, *optional]
    import_folders = list(dict.fromkeys(["", *map(dirname, wanted)]))
    finder = Finder({*submission.files, *provided, *wanted}, import_folders)
    sources = Sources()
    room, deadline = MAX_SOURCE_CHARACTERS, time.process_time() + MAX_SECONDS
    for first in (settings.files, optional):
        earlier = set(sources.texts)
        pending = deque(path for path in first if path.endswith(".py"))
        while pending:
            path = pending.popleft()
            has_enough = len(sources.problems) >= MAX_PROBLEMS and path not in wanted
            if has_enough or path in sources.texts or path not in submission.files:
                continue
            text = submission.files[path].decode(errors="replace")
            if len(text) > room or time.process_time() > deadline:
                sources.problems.append(_too_long(path))
                sources.optional |= {path} if first is optional else set()
                continue
            room -= len(text)
            _add(sources, path, text, may_await=path in submission.cells)
            if path in wanted:
                pending += finder.packages_above(path)
            pending += _note_imports(sources, path, finder, provided)
        if first is optional:
            sources.optional |= sources.texts.keys() - earlier
    if sources.problems:
        _forgive_optional_helpers(sources, finder, assignment)
    return sources


def _note_imports(
    sources: Sources, path: str, finder: Finder, provided: Collection[str]
) -> list[str]:
    files: list[str] = []
    for wanted in _imports_of(path, sources):
        loaded = finder.loaded_by(wanted, path)
        if loaded is None:
            sources.imported.add(wanted.module)
        else:
            sources.imported.update(module_name(file) for file in loaded if file in provided)
            files += loaded
    sources.imports[path] = set(files)
    return files


def _forgive_optional_helpers(sources: Sources, finder: Finder, assignment: Assignment) -> None:
    """A helper need not compile if the code can do without it."""
    required, scripts = assignment.settings.files, assignment.settings.gates.scripts
    wanted_files = [*required, *(sources.optional & {*assignment.settings.optional_files})]
    pending = [*wanted_files, *(f for path in wanted_files for f in finder.packages_above(path))]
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
        sources.problems = [one for one in sources.problems if not is_about(one, path)]


def is_about(problem: Problem, path: str) -> bool:
    return any(frame.file == path for frame in problem.frames)


def _add(sources: Sources, path: str, text: str, *, may_await: bool) -> None:
    sources.texts[path] = text
    outcome = compile_source(path, text, may_await=may_await)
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
