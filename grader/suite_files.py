"""What can be learnt from an assignment's own files without running any of them."""

import ast
import builtins
import functools
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath

from grader.assignment import Assignment, module_name
from grader.assignment.criteria import SuiteCriterion
from grader.text.decoding import decode
from grader.text.files import files_under
from grader.text.wording import did_you_mean

HIDDEN_FOLDER = "hidden"
RUNS_SCRIPTS = re.compile(r"run_script|runpy|subprocess|\binput\b|stdin|argv")


class SuiteFiles:
    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self._folder = assignment.folder
        self.provided = assignment.provided_files()
        python = [f for f in (*assignment.settings.files, *self.provided) if f.endswith(".py")]
        # The top-level names that a suite imports from the sandbox.
        self.modules = sorted({module_name(file).partition(".")[0] for file in python})
        self.criteria = [c for c in assignment.settings.criteria if isinstance(c, SuiteCriterion)]
        self._texts: dict[Path, str] = {}
        self._beside: dict[str, list[Path]] = {}

    def beside(self, suite: str) -> list[Path]:
        """The helpers and data that a suite may use: in its folder and those above it."""
        if suite not in self._beside:
            own = (self._folder / suite).parent
            above = [self._folder / folder for folder in PurePosixPath(suite).parents]
            files = [file for folder in above for file in sorted(folder.glob("*.py"))]
            if own != self._folder:  # the top folder may hold anything, a whole class too
                files += [
                    f for f in files_under(own) if HIDDEN_FOLDER not in f.relative_to(own).parts
                ]
            suites = {self._folder / name for c in self.criteria for name in c.suites}
            # A solution that lies beside its tests must not take the student's place.
            self._beside[suite] = [
                file
                for file in dict.fromkeys(files)
                if file not in suites and not self._is_namesake(file, above)
            ]
        return self._beside[suite]

    def _is_namesake(self, file: Path, folders: list[Path]) -> bool:
        inside = [file.relative_to(folder) for folder in folders if file.is_relative_to(folder)]
        return any(path.parts[0].removesuffix(".py") in self.modules for path in inside)

    def used_by(self, suites: Iterable[str]) -> list[Path]:
        files = [file for suite in suites for file in (self._folder / suite, *self.beside(suite))]
        return list(dict.fromkeys(files))

    def text(self, file: Path) -> str:
        if file not in self._texts:
            self._texts[file] = decode(file.read_bytes()).text
        return self._texts[file]

    def text_of(self, suites: Iterable[str]) -> str:
        return "\n".join(self.text(file) for file in self.used_by(suites) if file.suffix == ".py")

    def packages_of(self, suites: Iterable[str]) -> set[str]:
        """The installed packages that the suites or their helpers import."""
        files = [file for file in self.used_by(self._present(suites)) if file.suffix == ".py"]
        names = {name for file in files for name in imports_of(self.text(file))}
        return (
            names - {*self.modules, *(file.stem for file in files), "."} - sys.stdlib_module_names
        )

    @functools.cached_property
    def data(self) -> dict[str, Path]:
        """Each declared data file, by its path from the assignment's folder."""
        declared = [self._folder / name for name in self._assignment.settings.data]
        files = [f for path in declared for f in (files_under(path) if path.is_dir() else [path])]
        return {file.relative_to(self._folder).as_posix(): file for file in files}

    @functools.cached_property
    def working_files(self) -> dict[str, bytes]:
        """What a test finds in its working folder: data, by its path from the suite too."""
        folders = {PurePosixPath(name).parent for c in self.criteria for name in c.suites}
        found = {name: data for name, data in self.provided.items() if not name.endswith(".py")}
        for name, file in self.data.items():
            paths = [PurePosixPath(name)]
            paths += [paths[0].relative_to(f) for f in folders if paths[0].is_relative_to(f)]
            found |= dict.fromkeys(map(str, paths), file.read_bytes())
        return found

    @functools.cached_property
    def scripts(self) -> set[str]:
        """Files that need not import quietly: declared so, or run by suites that prepare for it."""
        settings, suites = self._assignment.settings, self._present(c.suite for c in self.criteria)
        if not RUNS_SCRIPTS.search(self.text_of(suites)):
            return set(settings.gates.scripts)
        texts = [self.text(file) for file in self.used_by(suites) if file.suffix == ".py"]
        at_top = "\n".join(
            ast.unparse(node)
            for text in texts
            for node in parse(text).body
            if isinstance(node, ast.Import | ast.ImportFrom)
        )
        imported = set(re.findall(r"\w+", " ".join([at_top, *settings.gates.signatures])))
        run_only = {file for file in settings.files if PurePosixPath(file).stem not in imported}
        return {*settings.gates.scripts, *run_only}

    @functools.cached_property
    def looks_for_source(self) -> bool:
        """Whether a suite may expect the student's Python files in its working folder."""
        text = self.text_of(self._present(name for c in self.criteria for name in c.suites))
        names = [PurePosixPath(file).name for file in self._assignment.settings.files]
        return any(name in text for name in names if name.endswith(".py"))

    def _present(self, suites: Iterable[str]) -> list[str]:
        return [suite for suite in suites if (self._folder / suite).is_file()]

    @functools.cached_property
    def provided_imports(self) -> set[str]:
        python = [data for name, data in self.provided.items() if name.endswith(".py")]
        return {name for data in python for name in imports_of(decode(data).text)}

    @functools.cached_property
    def shadowable(self) -> set[str]:
        """The built-in names that students are meant to define, going by the instructor's code."""
        files = [
            self._folder / folder / name
            for folder in ("solution", "starter")
            for name in self._assignment.settings.files
        ]
        trees = [
            parse(self.text(file)) for file in files if file.suffix == ".py" and file.is_file()
        ]
        defined = {getattr(node, "name", "") for tree in trees for node in tree.body}
        return defined & vars(builtins).keys()

    def faults(self, *, public_only: bool = False) -> Iterator[str]:
        """Why no submission can be graded: a suite is missing, or a file does not compile."""
        suites = {
            name: criterion.id
            for criterion in self.criteria
            for name, hidden in criterion.suites.items()
            if not (hidden and public_only)
        }
        for name, criterion_id in suites.items():
            if not (self._folder / name).is_file():
                known = [
                    file.relative_to(self._folder).as_posix()
                    for file in self._folder.glob("*/*.py")
                ]
                remedy = did_you_mean(name, known, "Correct `suite` in assignment.toml.", str)
                yield f"The suite {name} of criterion {criterion_id!r} is missing. {remedy}"
        for name in (*suites, *(f"provided/{name}" for name in self.provided)):
            if name.endswith(".py") and (self._folder / name).is_file():
                try:
                    ast.parse((self._folder / name).read_bytes())
                except (SyntaxError, ValueError) as error:
                    yield f"{name} does not compile: {error}. Mend it, and save it as UTF-8."


def parse(text: str) -> ast.Module:
    try:
        return ast.parse(text)
    except (SyntaxError, ValueError):  # reported when it is run
        return ast.Module([], [])


@functools.cache
def imports_of(text: str) -> frozenset[str]:
    """The top-level names of the modules that a text imports; "." for a relative import."""
    names = set()
    for node in ast.walk(parse(text)):
        if isinstance(node, ast.Import):
            names |= {alias.name.partition(".")[0] for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            names.add("." if node.level else (node.module or "").partition(".")[0])
    return frozenset(names)
