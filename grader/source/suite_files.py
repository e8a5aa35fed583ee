"""What can be learnt from an assignment's own files without running any of them."""

import ast
import builtins
import functools
import os
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from importlib.machinery import PathFinder
from pathlib import Path, PurePosixPath

from grader.assignment import Assignment, module_name
from grader.assignment.criteria import SuiteCriterion
from grader.assignment.paths import SETTINGS_FILE
from grader.assignment.selection import within
from grader.probes.linting import CONFIG_FILES
from grader.source.facts import TOOLS, Facts, combined, facts_of, in_use, mentions, parse
from grader.source.helper_packages import facts_of_packages
from grader.source.notebooks.files import notebook_for
from grader.source.notebooks.joining import convert_notebook
from grader.source.outside_files import files_reached, folders_named, outside_files
from grader.text.decoding import decode
from grader.text.files import files_under
from grader.text.wording import did_you_mean

HIDDEN_FOLDER = "hidden"
OF_ANSWERS = ("solution", "starter", "wrong")
PLUGINS = {"pytest_mock": ("mocker", "class_mocker", "module_mocker", "session_mocker")}
MOST_BYTES_IN_A_FOLDER = 16 << 20  # a larger one is no test data, and is not copied


class SuiteFiles:
    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        self._folder = assignment.folder
        self.provided = assignment.provided_files()
        python = [f for f in (*assignment.settings.all_files, *self.provided) if f.endswith(".py")]
        # The top-level names that a suite imports from the sandbox.
        self.modules = sorted({module_name(file).partition(".")[0] for file in python})
        self.criteria = [c for c in assignment.settings.criteria if isinstance(c, SuiteCriterion)]
        self._texts: dict[Path, str] = {}
        self._beside: dict[str, list[Path]] = {}
        self._named: dict[tuple[str, ...], list[Path]] = {}
        self._facts: dict[tuple[str, ...], Facts] = {}
        self._of_packages: dict[tuple[str, ...], Facts] = {}
        self._facts_in: dict[tuple[Path, ...], Facts] = {}
        self._inside: dict[str, list[Path]] = {}
        self._reached: dict[tuple[str, ...], list[Path]] = {}
        self._packages: dict[tuple[str, ...], set[str]] = {}

    def beside(self, suite: str) -> list[Path]:
        """The helpers and data that a suite may use: in its folder and those above it."""
        if suite not in self._beside:
            own = (self._folder / suite).parent
            above = [self._folder / folder for folder in PurePosixPath(suite).parents]
            files = [file for folder in above for file in sorted(folder.glob("*.py"))]
            if own != self._folder:  # the top folder may hold anything, a whole class too
                below = files_under(own, dot_files=True)
                files += [f for f in below if HIDDEN_FOLDER not in f.relative_to(own).parts]
            suites = {self._folder / name for name in self.suites}
            files = [file for file in files if file not in suites]
            files += [file for file in self._loaded_by(suite) if self._may_see(suite, file)]
            # A solution that lies beside its tests must not take the student's place.
            self._beside[suite] = [
                file
                for file in dict.fromkeys(files)
                if file != self._folder / suite and not self._is_namesake(file, above)
            ]
        return self._beside[suite]

    def _loaded_by(self, suite: str) -> list[Path]:
        """With the modules in folders that it names, and so may have put on the import path."""
        return [file for file in self._reached_inside(suite) if file.suffix == ".py"]

    def _reached_inside(self, suite: str) -> list[Path]:
        if suite not in self._inside:
            self._inside[suite] = self._find_inside(suite)
        return self._inside[suite][:]

    def _find_inside(self, suite: str) -> list[Path]:
        modules = self.reached_from([suite])
        above = [self._folder / folder for folder in PurePosixPath(suite).parents]
        local = {*self.modules, *sys.stdlib_module_names, "grader", "pytest"}
        may_see = functools.partial(self._may_see, suite)
        return [*modules, *files_reached(above, self.facts_in(modules), local, may_see)]

    def named_by(self, suites: Iterable[str]) -> list[Path]:
        """The assignment's files that these suites name, and those in the folders they name."""
        key = tuple(suites)
        if key not in self._named:
            self._named[key] = [file for suite in key for file in self._named_by(suite)]
        return self._named[key]

    def _named_by(self, suite: str) -> Iterator[Path]:
        files = self._reached_inside(suite)
        above = [self._folder / folder for folder in PurePosixPath(suite).parents]
        for folder in folders_named(above, self.facts_in(files)):
            inside = [file for file in files_under(folder) if self._may_see(suite, file)]
            if sum(file.stat().st_size for file in inside) <= MOST_BYTES_IN_A_FOLDER:
                files += inside
        visible = (file for file in files if self._may_see(suite, file))
        return (file for file in visible if not self._is_namesake(file, above))

    def _may_see(self, suite: str, file: Path) -> bool:
        """Whether it may lie in a sandbox with this suite."""
        if self._folder not in file.parents:
            return False
        path = file.relative_to(self._folder)
        is_hidden = (
            HIDDEN_FOLDER in map(str.lower, path.parts) or path.as_posix() in self._hidden_suites
        )
        is_answer = path.parts[0] in (*OF_ANSWERS, SETTINGS_FILE)
        return not is_answer and (suite in self._hidden_suites or not is_hidden)

    @functools.cached_property
    def _hidden_suites(self) -> set[str]:
        return set(self.suites) - set(self.public_suites)

    @functools.cached_property
    def has_namesakes(self) -> bool:
        """Whether a file beside the suites has the name of one of the student's."""
        folders = {folder for suite in self.suites for folder in PurePosixPath(suite).parents}
        code = [file for file in self.assignment.settings.all_files if file.endswith(".py")]
        code = [file for file in code if PurePosixPath(file).name != "__init__.py"]
        return any((self._folder / folder / file).is_file() for folder in folders for file in code)

    @functools.cached_property
    def linter_configs(self) -> dict[str, str]:
        folders = (self._folder, self._folder / "provided")
        files = (folder / name for folder in folders for name in CONFIG_FILES)
        return {file.name: self.text(file) for file in files if file.is_file()}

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

    def facts(self, suites: Iterable[str]) -> Facts:
        """About these suites, and every helper that they may use."""
        key = tuple(suites)
        if key not in self._facts:
            files = [file for file in self.used_by(self._present(key)) if file.suffix == ".py"]
            facts = self.facts_in(files)
            if facts.measures_with:  # which costs split isolation, so look more closely
                own = {self._folder / suite for suite in key}
                callers = [file for file in files if file in own or file.name == "conftest.py"]
                helpers = [self.text(file) for file in files if file not in callers]
                facts = replace(facts, used=in_use(self.facts_in(callers), helpers).used)
            self._facts[key] = facts
        return self._facts[key]

    def of_packages(self, suites: Iterable[str]) -> Facts:
        """About the course's own installed helpers, which may change folder or run a linter."""
        key = tuple(suites)
        if key not in self._of_packages:
            self._of_packages[key] = facts_of_packages(self.packages_of(key))
        return self._of_packages[key]

    def tools_of(self, suites: Iterable[str]) -> frozenset[str]:
        """Those that the suites may run as commands."""
        key = tuple(suites)
        return self.facts(key).tools | self.of_packages(key).tools

    def needed_without_import(self, suites: Iterable[str]) -> set[str]:
        """The plugins and linters that must be installed wherever these suites run."""
        key = tuple(suites)
        commands = self.facts(key).commands | self.of_packages(key).commands
        return {*self.plugins_of(key), *commands.intersection((*TOOLS, "ruff"))}

    def facts_in(self, files: Iterable[Path]) -> Facts:
        key = tuple(files)
        if key not in self._facts_in:
            python = (file for file in key if file.suffix == ".py")
            self._facts_in[key] = combined(facts_of(self.text(file)) for file in python)
        return self._facts_in[key]

    def reached_from(self, suites: Iterable[str]) -> list[Path]:
        """Unlike `used_by`, only the modules that these suites really load."""
        key = tuple(suites)
        if key not in self._reached:
            paths = [self._folder / suite for suite in key]
            self._reached[key] = modules_reached(paths, self._folder, self)
        return self._reached[key][:]

    def may_define(self, name: str, suites: Iterable[str]) -> list[str]:
        """Those of the suites that may have the test which a name in `only` means."""
        return [
            suite
            for suite in suites
            if (test := within(suite, name))
            and self.facts_in(self.reached_from([suite])).names_test(test)
        ]

    def packages_of(self, suites: Iterable[str]) -> set[str]:
        """The installed packages that the suites or their helpers import."""
        key = tuple(suites)
        if key not in self._packages:
            self._packages[key] = self._packages_of(self._present(key))
        return set(self._packages[key])

    def other_packages(self, suites: Iterable[str]) -> set[str]:
        """Those besides pytest and the grader, which every suite has."""
        return self.packages_of(suites) - {"grader", "pytest"}

    def _packages_of(self, present: list[str]) -> set[str]:
        python = [file for file in self.used_by(present) if file.suffix == ".py"]
        helpers = {file.stem for file in python}
        helpers.update(*(file.parent.relative_to(self._folder).parts for file in python))
        local = {*self.modules, *helpers, "."}
        imported = self.facts(present).modules - local - sys.stdlib_module_names
        return {*imported, *self.plugins_of(present)}

    def plugins_of(self, suites: Iterable[str]) -> list[str]:
        """The installed plugins whose fixtures they name, which plain pytest loads unasked."""
        names = self.facts(suites).names
        named = (plugin for plugin, fixtures in PLUGINS.items() if not names.isdisjoint(fixtures))
        return list(filter(PathFinder.find_spec, named))

    @property
    def suites(self) -> list[str]:
        """Every suite, hidden or not."""
        return [suite for criterion in self.criteria for suite in criterion.suites]

    @property
    def public_suites(self) -> list[str]:
        return [suite for one in self.criteria if not one.hidden for suite in one.first_suites]

    def named_in(self, facts: Facts) -> list[str]:
        """The student's files that some code imports, or names in a string."""
        imported = {
            module
            for one in facts.imports
            for module in (one.module, *(f"{one.module}.{name}" for name in one.names))
        }

        def is_named(file: str) -> bool:
            module = module_name(file) if file.endswith(".py") else ""
            spellings = {module, module.rpartition(".")[2]} - {""}
            in_a_string = mentions(facts.string_lines, PurePosixPath(file).name)
            return in_a_string or not spellings.isdisjoint(imported | facts.strings)

        return list(filter(is_named, self.assignment.settings.all_files))

    @functools.cached_property
    def data(self) -> dict[str, Path]:
        """Each declared data file, by its path from the assignment's folder."""
        declared = [self._folder / name for name in self.assignment.settings.data]
        files = [f for path in declared for f in (files_under(path) if path.is_dir() else [path])]
        return {file.relative_to(self._folder).as_posix(): file for file in files}

    def outside(self, suites: Iterable[str]) -> list[Path]:
        """The helpers and data of these suites that lie outside the assignment's folder."""
        present = self._present(suites)
        local = {*self.modules, *sys.stdlib_module_names, "grader", "pytest"}
        paths = [self._folder / suite for suite in present]
        return outside_files(self._folder, paths, self.facts(present), local)

    def top_folder(self, outside: Iterable[Path]) -> Path:
        """The folder that holds both the assignment and those files."""
        return Path(os.path.commonpath([self._folder, *outside]))

    @functools.cached_property
    def hidden_data(self) -> dict[str, Path]:
        """The declared data that lies in a `hidden` folder, and that no public suite names."""
        strings = self.facts_in(self.reached_from(self.public_suites)).string_lines
        return {
            name: file
            for name, file in self.data.items()
            if HIDDEN_FOLDER in PurePosixPath(name.lower()).parent.parts
            and not mentions(strings, file.name)
        }

    @functools.cached_property
    def working_files(self) -> dict[str, bytes]:
        """What a hidden test finds in its working folder."""
        return self._laid_out(self.data)

    @functools.cached_property
    def public_working_files(self) -> dict[str, bytes]:
        if not self.hidden_data:
            return self.working_files
        return self._laid_out(self.data_for(hidden=False))

    def data_for(self, *, hidden: bool) -> dict[str, Path]:
        return {n: file for n, file in self.data.items() if hidden or n not in self.hidden_data}

    def _laid_out(self, declared: dict[str, Path]) -> dict[str, bytes]:
        """Provided and declared data, the latter by its path from each suite too."""
        folders = {PurePosixPath(name).parent for name in self.suites}
        found = {name: data for name, data in self.provided.items() if not name.endswith(".py")}
        for name, file in declared.items():
            paths = [PurePosixPath(name)]
            paths += [paths[0].relative_to(f) for f in folders if paths[0].is_relative_to(f)]
            found |= dict.fromkeys(map(str, paths), file.read_bytes())
        return found

    @functools.cached_property
    def scripts(self) -> set[str]:
        """Files that need not import quietly: declared so, or run by suites that prepare for it."""
        settings = self.assignment.settings
        facts = self.facts(suite for one in self.criteria for suite in one.first_suites)
        programs = [file for one in settings.criteria for file in one.programs]
        candidates = settings.all_files if facts.runs_scripts else programs
        in_signatures = re.findall(r"\w+", " ".join(settings.gates.signatures))
        by_kinds = [PurePosixPath(file).stem for one in settings.criteria for file in one.imported]
        imported = facts.imported_at_top.union(in_signatures, by_kinds)
        run_only = {file for file in candidates if PurePosixPath(file).stem not in imported}
        return {*settings.gates.scripts, *run_only}

    def _present(self, suites: Iterable[str]) -> list[str]:
        return [suite for suite in suites if (self._folder / suite).is_file()]

    @functools.cached_property
    def _provided_facts(self) -> Facts:
        python = [data for name, data in self.provided.items() if name.endswith(".py")]
        return combined(facts_of(decode(data).text) for data in python)

    @property
    def provided_imports(self) -> set[str]:
        return set(self._provided_facts.modules)

    @functools.cached_property
    def provided_seeds(self) -> bool:
        return self._provided_facts.seeds

    @functools.cached_property
    def shadowable(self) -> set[str]:
        """The built-in names that students are meant to define."""
        return self.asked_names & vars(builtins).keys()

    @functools.cached_property
    def asked_names(self) -> set[str]:
        """The functions and classes that students are to define, going by the instructor's code."""
        files = [
            self._folder / folder / name
            for folder in ("solution", "starter")
            for name in self.assignment.settings.all_files
        ]
        trees = [
            parse(self.text(file)) for file in files if file.suffix == ".py" and file.is_file()
        ]
        for file in files:
            if notebook := notebook_for(file.name, file.parent):
                trees.append(parse(convert_notebook(notebook, file.name).text))
        return {getattr(node, "name", "") for tree in trees for node in tree.body} - {""}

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
                    yield f"{name} does not compile: {error}. Fix it, and save it as UTF-8."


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
    imports = sorted(facts_of(files.text(file)).imports)
    dotted = [(one.level, f"{one.module}.{name}") for one in imports for name in one.names or [""]]
    places: dict[str, None] = {}  # as text, since nearly all of them lead nowhere
    for level, name in dotted:
        parts = [part for part in name.split(".") if part.isidentifier()]
        # A module named like the student's is a solution that lies beside its tests.
        if not parts or parts[0] in files.modules:
            continue
        for folder in file.parents[level - 1 : level] if level else [file.parent, *folders]:
            for end in range(1, len(parts) + 1):
                module = f"{folder}/{'/'.join(parts[:end])}"
                places |= {f"{module}.py": None, f"{module}/__init__.py": None}
    return (Path(place) for place in places if os.access(place, os.F_OK))
