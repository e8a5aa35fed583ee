"""Look through what was handed in for each file that is wanted, under any name and in any form."""

from pathlib import PurePosixPath

from grader.assignment import Assignment
from grader.intake import explaining, limits, notebooks
from grader.intake.contents import Contents, HandedFile
from grader.intake.extras import is_settings
from grader.intake.matching import Candidate, best_candidates, find_candidates, find_numbered
from grader.intake.names import OTHER_ARCHIVES, Parts, folded, is_zip, shown
from grader.intake.reading import inner_zips, open_inner_zips
from grader.intake.starters import is_starter
from grader.text.decoding import decode_source
from grader.text.wording import listed

MAX_ARCHIVE_PROBLEMS = 5


class Search:
    def __init__(self, contents: Contents, assignment: Assignment) -> None:
        self.contents = contents
        self.assignment = assignment
        self._starter = assignment.folder / "starter"
        self.required = [tuple(file.split("/")) for file in assignment.settings.files]
        self._python = [target for target in self.required if target[-1].endswith(".py")]
        self.optional = [tuple(file.split("/")) for file in assignment.settings.optional_files]
        self.wanted = [*self.required, *self.optional]
        self.provided = [tuple(file.split("/")) for file in assignment.provided_files()]
        self.spare_notebooks: dict[Parts, list[Candidate]] = {}  # those that a Python file beats

    def run(self) -> tuple[dict[Parts, list[Candidate]], list[str]]:
        """Candidates for each file that is wanted, and why any archive stayed closed.

        Inner zips are opened only while a file is missing, so an old backup does no harm.
        """
        failures = []
        for _ in range(limits.MAX_ZIP_DEPTH):
            if not inner_zips(self.contents) or self._has_what_was_asked_for():
                break
            failures += open_inner_zips(self.contents)
        found, choices = self._find(self.contents.files)
        if untouched := self._only_the_starter(found):
            others, _ = self._find([f for f in self.contents.files if f not in untouched.values()])
            for target in (one for one in untouched if len(best_candidates(others[one])) == 1):
                found[target], starter = others[target], shown(untouched[target].parts)
                choices[target] = f"{starter} was passed over, since it has the starter's code."
        for choice in choices.values():
            self.contents.note(choice)
        if not any(found.values()) and self._is_the_one_file():
            found[self.required[0]] = [Candidate(self.contents.files[0], self.required[0], 0, True)]
        if not all(map(found.get, self.required)):
            return found, failures + explaining.closed_archives(self.contents)
        for failure in failures[:MAX_ARCHIVE_PROBLEMS]:
            self.contents.note(failure)
        if unopened := listed(shown(file.parts) for file in inner_zips(self.contents)):
            self.contents.note(f"Not opened, since your files were found without: {unopened}.")
        return found, []

    def _find(
        self, files: list[HandedFile]
    ) -> tuple[dict[Parts, list[Candidate]], dict[Parts, str]]:
        """Also a note for each file that a notebook beats."""
        found = find_candidates(files, self.wanted)
        found |= self._numbered(found, files)
        return found, self._add_notebooks(found, files)

    def _only_the_starter(self, found: dict[Parts, list[Candidate]]) -> dict[Parts, HandedFile]:
        """The Python files that would be graded, if none of them holds any work."""
        best = [(t, one.file) for t in self._python for one in best_candidates(found[t])]
        return dict(best) if all(is_starter(f, t, self._starter) for t, f in best) else {}

    def _has_what_was_asked_for(self) -> bool:
        found = find_candidates(self.contents.files, self.wanted)
        asked = [target for target in self.required if self.asked_as(target) != target]
        as_notebooks = notebooks.find_notebooks(self.contents.files, asked)
        return all(found[target] or target in as_notebooks for target in self.required)

    def asked_as(self, target: Parts) -> Parts:
        return tuple(self.assignment.settings.asked_as("/".join(target)).split("/"))

    def _prefers_notebook(self, target: Parts, scripts: list[Candidate]) -> bool:
        """The form that was asked for wins, unless it is empty or has the starter's code."""
        is_begun = any(
            decode_source(one.file.data).text.strip()
            and not is_starter(one.file, target, self._starter)
            for one in scripts
        )
        return self.asked_as(target) != target or not is_begun

    def _only_uses(self, some: list[Candidate], target: Parts) -> bool:
        """Whether the notebook imports the Python file that was asked for and handed in."""
        is_there = find_candidates(self.contents.files, [target])[target]
        is_asked = self.asked_as(target) == target
        return bool(is_there) and is_asked and notebooks.imports_module(some[0].file, target)

    def _add_notebooks(
        self, found: dict[Parts, list[Candidate]], files: list[HandedFile]
    ) -> dict[Parts, str]:
        notes = {}
        for target, some in notebooks.find_notebooks(files, self.wanted).items():
            if not self._prefers_notebook(target, found[target]) or self._only_uses(some, target):
                self.spare_notebooks[target] = some
            else:
                for one in found[target][:1]:
                    notes[target] = explaining.graded_instead(some[0].file, one.file)
                found[target] = some
        # A name cannot matter where there is only one file that a notebook could be.
        likely = [one for one in self._python if self.asked_as(one) != one] or self._python
        if len(likely) == 1 and not found[likely[0]]:
            taken = [*found.values(), *self.spare_notebooks.values()]
            known = {one.file.parts for some in taken for one in some}
            others = [file for file in files if file.parts not in known]
            found[likely[0]] = notebooks.only_notebook(others, likely[0])
        return notes

    def _numbered(
        self, found: dict[Parts, list[Candidate]], files: list[HandedFile]
    ) -> dict[Parts, list[Candidate]]:
        known = {folded(parts[-1]) for parts in (*self.wanted, *self.provided)}
        spare = [file for file in files if folded(file.parts[-1]) not in known]
        return find_numbered(spare, [target for target in self.wanted if not found[target]])

    def _is_the_one_file(self) -> bool:
        """Whether one file is wanted and one was handed in, so that its name cannot matter."""
        if len(self.required) != 1 or len(self.contents.files) != 1:
            return False
        parts = self.contents.files[0].parts
        name = folded(parts[-1])
        if self.contents.single_file:
            if self.asked_as(self.required[0]) != self.required[0]:  # a printout is no notebook
                return not name.endswith((*OTHER_ARCHIVES, ".pdf", ".html"))
            return not name.endswith(OTHER_ARCHIVES)
        suffix = PurePosixPath(self.required[0][-1]).suffix
        not_theirs = is_settings(name) or any(name == folded(p[-1]) for p in self.provided)
        return name.endswith(suffix) and not (not_theirs or is_zip(name) or ".." in parts)
