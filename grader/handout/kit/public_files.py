"""Choose which of an assignment's files students may see. In doubt a file stays behind."""

import ast
import re
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath

from grader.assignment import Assignment
from grader.assignment.criteria import SuiteCriterion
from grader.errors import InputError
from grader.handout.kit.hidden_tests import hidden_by_decorator, is_named_in
from grader.judge.criteria import kind_of
from grader.source.facts import TOOLS, mentions, parse
from grader.source.suite_files import HIDDEN_FOLDER, SuiteFiles
from grader.text.files import files_under
from grader.text.notebook_names import python_name
from grader.text.wording import listed

STAFF_FOLDERS = ("solution", "wrong")
STAFF_FILES = ("assignment.toml", "pytest.ini")


class PublicFiles:
    def __init__(self, assignment: Assignment) -> None:
        self.assignment, self.root = assignment, assignment.folder
        self.files = SuiteFiles(assignment)
        self.criteria = [one for one in self.files.criteria if not one.hidden]
        self.suites = self.files.public_suites
        hidden = sorted(set(self.files.suites) - set(self.suites))
        secret = {
            name for one in assignment.settings.criteria for name in kind_of(one).secret_files(one)
        }
        self._withheld = [self.root / name for name in secret - set(self.suites)]
        watch = filter(None, [assignment.settings.watch])
        self.modules = self.files.reached_from([*self.suites, *watch])
        self.modules += self._found_by_sys_path()
        self._public_strings = self._strings(self.modules)
        self._hidden_strings = self._strings(
            set(self.files.reached_from(hidden)) - set(self.modules)
        )

    def _found_by_sys_path(self) -> list[Path]:
        """The helpers that public suites import from a folder which they name."""
        named = [file for file in self.files.named_by(self.suites) if file.suffix == ".py"]
        found: list[Path] = []
        while True:
            known = [*self.modules, *found]
            imported = self.files.facts_in(known).modules
            new = [
                file for file in dict.fromkeys(named) if file.stem in imported and file not in known
            ]
            if not new:
                return found
            found += new

    def for_suites(self) -> dict[str, bytes]:
        """The public suites with their helpers and data, by their path in the assignment."""
        self._refuse_secrets_in_use()
        chosen = [
            *self.modules,
            *self._data_beside_suites(),
            *self._data_named_by_suites(),
            *self._declared_data(),
            *self._of_kinds(),
        ]
        return self._read(chosen, self.root)

    def boards(self) -> dict[str, bytes]:
        if not (folder := self.assignment.boards):
            return {}
        boards = [f for f in files_under(folder) if self._is_for_all(f.relative_to(folder), True)]
        return self._read(boards, folder)

    def under(self, name: str) -> dict[str, bytes]:
        return self._read(files_under(self.root / name), self.root / name)

    def handout(self) -> dict[str, bytes]:
        """The handout in any format, and the pictures that it shows."""
        pages = [file for file in sorted(self.root.glob("handout.*")) if file.is_file()]
        text = "\n".join(self.files.text(page) for page in pages if page.suffix == ".md")
        links = re.findall(r"!\[[^\]]*\]\(([^)\s]+)", text)
        pictures = [(self.root / link).resolve() for link in links if "://" not in link]
        inside = [file for file in pictures if file.is_relative_to(self.root) and file.is_file()]
        return self._read([*pages, *inside], self.root)

    def _read(self, paths: Iterable[Path], folder: Path) -> dict[str, bytes]:
        return {
            path.relative_to(folder).as_posix(): path.read_bytes()
            for path in paths
            if not self._is_secret(path, folder)
        }

    def _is_secret(self, path: Path, folder: Path) -> bool:
        parts = path.relative_to(folder).parts
        is_staffs = folder == self.root and parts[0] in (*STAFF_FOLDERS, *STAFF_FILES)
        is_withheld = any(map(path.is_relative_to, self._withheld))
        return is_staffs or is_withheld or HIDDEN_FOLDER in map(str.lower, parts[:-1])

    def _strings(self, modules: Iterable[Path]) -> str:
        return self.files.facts_in(modules).string_lines

    def _of_kinds(self) -> Iterator[Path]:
        for criterion in self.assignment.settings.criteria:
            for name in kind_of(criterion).public_files(criterion, self.assignment):
                yield self.root / name

    def _data_beside_suites(self) -> Iterator[Path]:
        for folder in dict.fromkeys((self.root / suite).parent for suite in self.suites):
            for file in files_under(folder, dot_files=True):
                path = file.relative_to(folder)
                # The top folder may hold anything, a whole class too, so a suffix is no reason.
                is_named = any(mentions(self._public_strings, part) for part in path.parts)
                is_near = is_named or folder != self.root
                if is_near and self._is_data(file) and self._is_for_all(path, False):
                    yield file

    def _data_named_by_suites(self) -> Iterator[Path]:
        """In other folders, such as ../cases; and the settings of a linter that a suite runs."""
        for file in self.files.named_by(self.suites):
            if self._is_data(file) and self._is_for_all(file.relative_to(self.root), False):
                yield file
        if not self.files.facts_in(self.modules).names.isdisjoint(TOOLS):
            configs = (self.root / name for name in self.files.linter_configs)
            yield from filter(Path.is_file, configs)

    def _declared_data(self) -> Iterator[Path]:
        for file in self.files.data.values():
            if self._is_for_all(file.relative_to(self.root), True) and not self._is_answer(file):
                yield file

    def _is_data(self, file: Path) -> bool:
        return file.suffix not in (".py", ".pyc", ".zip") and not self._is_answer(file)

    def _is_answer(self, file: Path) -> bool:
        names = [PurePosixPath(name).name for name in self.assignment.settings.all_files]
        return file.name in names or python_name(file.name) in names

    def _is_for_all(self, path: Path, unless_named: bool) -> bool:
        """Goes by who names it most exactly: the public suites, or only the hidden ones."""
        for clue in (path.name, path.stem, *reversed(path.parts[:-1])):
            if mentions(self._public_strings, clue):
                return True
            if mentions(self._hidden_strings, clue):
                return False
        # A pattern such as "*.csv" or f"case{n}.csv" counts. Another file's name does not.
        pattern = rf"(?m)(?:^|[*?}}]){re.escape(path.suffix)}$"
        return unless_named or bool(path.suffix and re.search(pattern, self._public_strings))

    def _refuse_secrets_in_use(self) -> None:
        answers = {self._shape(file) for file in self._solution_modules()} - {ast.dump(parse(""))}
        for file in self.modules:
            name = file.relative_to(self.root).as_posix() if self._is_ours(file) else str(file)
            if not self._is_ours(file) or self._shape(file) in answers or self._is_answer(file):
                raise InputError(
                    f"A public suite is, or imports, {name}, which students must not see. Move "
                    "the tests that need it to a `hidden_suite`, or write out their answers. "
                    "To hide the whole criterion, set hidden = true."
                )
        for criterion in self.criteria:
            self._refuse_single_hidden_tests(criterion)

    def _is_ours(self, file: Path) -> bool:
        return file.is_relative_to(self.root) and not self._is_secret(file, self.root)

    def _solution_modules(self) -> list[Path]:
        paths = [self.root / "solution" / name for name in self.assignment.settings.all_files]
        return [path for path in paths if path.suffix == ".py" and path.is_file()]

    def _shape(self, file: Path) -> str:
        return ast.dump(parse(self.files.text(file)))

    def _refuse_single_hidden_tests(self, criterion: SuiteCriterion) -> None:
        # Cutting them out would leave behind the tables and helpers that only they use.
        public = "\n".join(map(self.files.text, self.files.reached_from(criterion.first_suites)))
        hidden = self.files.facts_in(self.files.reached_from(criterion.hidden_suites))
        names = [
            key
            for key, test in criterion.tests.items()
            if test.hidden and (is_named_in(key, public) or not hidden.names_test(key))
        ]
        for file in self.files.reached_from(criterion.first_suites):
            names += hidden_by_decorator(self.files.text(file), criterion)
        if names:
            suite = PurePosixPath(criterion.first_suites[0])
            target = (*criterion.hidden_suites, suite.parent / HIDDEN_FOLDER / suite.name)[0]
            raise InputError(
                f"{listed(criterion.first_suites)} goes to students, yet it holds hidden tests: "
                f"{listed(names)}. Move them, and whatever only they use, to {target}, "
                f'with hidden_suite = "{target}" on '
                f"criterion {criterion.id!r}. Their weights and hints go on working."
            )
