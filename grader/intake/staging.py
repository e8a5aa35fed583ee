"""From what was handed in to the files that are graded, at the paths the assignment expects."""

import sys
from collections import defaultdict
from pathlib import PurePosixPath

from grader.assignment import Assignment
from grader.intake import documents, explaining, limits, notebooks
from grader.intake.contents import Contents, HandedFile
from grader.intake.extras import (
    Moves,
    StagedPaths,
    can_be_staged,
    can_be_written,
    is_settings,
    may_be_data,
)
from grader.intake.limits import MEGABYTE, Refusal, SystemRefusal
from grader.intake.matching import Candidate, best_candidates
from grader.intake.named import NamedInCode
from grader.intake.names import FOLDER_PLACEHOLDER, Parts, folded, is_skipped, is_zip, shown
from grader.intake.reading import read_entry
from grader.intake.search import MAX_ARCHIVE_PROBLEMS, Search
from grader.results import Problem
from grader.source.notebooks.format import Notebook
from grader.submission import Entry, Submission
from grader.text.decoding import decode, decode_source, encoding_of
from grader.text.wording import listed

_GRADER_PACKAGES = ("grader", "pytest", "_pytest", "pluggy")


def take_in(entry: Entry, assignment: Assignment) -> Submission:
    """Read and repair one student's work. Bad input becomes `problems`, never an exception."""
    try:
        contents = read_entry(entry)
    except Refusal as refusal:
        return Submission(
            id=entry.id,
            problems=[Problem(cause="files", message=str(refusal))],
            system_error=str(refusal) if isinstance(refusal, SystemRefusal) else "",
        )
    return _Staging(entry.id, contents, assignment).run()


class _Staging:
    def __init__(self, id_: str, contents: Contents, assignment: Assignment) -> None:
        self.contents = contents
        self.assignment = assignment
        self.submission = Submission(id=id_)
        self.search = search = Search(contents, assignment)
        self.required, self.optional = search.required, search.optional
        self.wanted, self.provided = search.wanted, search.provided
        self.import_folders = list(dict.fromkeys([(), *(parts[:-1] for parts in self.required)]))
        self.written: list[HandedFile] = []  # by %%writefile cells
        self.recoded: dict[str, list[str]] = defaultdict(list)  # paths, by repair
        self.left_out: dict[str, list[str]] = defaultdict(list)  # paths, by reason

    def run(self) -> Submission:
        found, failures = self.search.run()
        self.submission.empty = not self.contents.files and not failures
        self.submission.has_work = self._has_work(found, failures)
        used = {candidate.file.parts for candidates in found.values() for candidate in candidates}
        unused = [file for file in self.contents.files if file.parts not in used]
        chosen = self._stage_required(found, failures, unused)
        if self.submission.problems:
            self.submission.system_error = self._system_error(found)
        self._stage_optional(found, unused)
        self._stage_extras(chosen)
        self._drop_stray_shadows()
        self.submission.notes = [
            *self.contents.notes,
            *explaining.grouped_notes("Saved with {reason}, and converted: {paths}.", self.recoded),
            *explaining.grouped_notes("Left out, because {reason}: {paths}.", self.left_out),
            *self._note_on_others(unused),
        ]
        return self.submission

    def _system_error(self, found: dict[Parts, list[Candidate]]) -> str:
        """Why this machine could not open a required file, or a zip or folder that may hold one."""
        required = {one.file.parts for target in self.required for one in found[target]}
        for parts, error in self.contents.system_errors.items():
            if parts in required or is_zip(parts[-1]) or not PurePosixPath(parts[-1]).suffix:
                return error
        return ""

    def _has_work(self, found: dict[Parts, list[Candidate]], failures: list[str]) -> bool:
        has_code = any(
            folded(file.parts[-1]).endswith((".py", ".ipynb")) for file in self.contents.files
        )
        return has_code or bool(failures) or any(map(found.get, self.required))

    def _stage_required(
        self, found: dict[Parts, list[Candidate]], failures: list[str], unused: list[HandedFile]
    ) -> list[Candidate]:
        problems = self.submission.problems
        problems += [Problem(cause="files", message=m) for m in failures[:MAX_ARCHIVE_PROBLEMS]]
        chosen = []
        for target in self.required:
            outcome = self._stage_best(target, found[target], unused)
            if isinstance(outcome, Candidate):
                chosen.append(outcome)
            elif outcome:
                problems.append(outcome)
                self.submission.unusable["/".join(target)] = outcome
            elif not failures:  # else it may well be in the archive, which has its own problem
                problems.append(self._absent(target, found, unused))
        return chosen

    def _absent(
        self, target: Parts, found: dict[Parts, list[Candidate]], unused: list[HandedFile]
    ) -> Problem:
        asked, lacking = self.search.asked_as(target), [t for t in self.wanted if not found[t]]
        if guess := explaining.nearly_named(asked, unused, lacking):
            self.submission.misnamed.append(shown(asked))
        problem = explaining.missing(asked, unused, guess)
        self.submission.absent["/".join(target)] = problem
        return problem

    def _stage_optional(
        self, found: dict[Parts, list[Candidate]], unused: list[HandedFile]
    ) -> None:
        for target in self.optional:
            outcome = self._stage_best(target, found[target], unused)
            if isinstance(outcome, Problem):
                self.submission.unusable["/".join(target)] = outcome
                self.contents.note(f"{outcome.message} {outcome.hint}")
            elif not outcome:
                alike = [file for file in unused if not is_settings(file.parts[-1])]
                problem = self._absent(target, found, alike)
                problem.hint = f"It is optional, and only these points need it. {problem.hint}"

    def _stage_best(
        self, target: Parts, candidates: list[Candidate], unused: list[HandedFile]
    ) -> Candidate | Problem | None:
        """The file that was staged, or why none could be, or None if none was handed in."""
        best = best_candidates(candidates)
        if not best:
            return documents.in_place_of(target, unused)
        if len(best) > 1:
            return explaining.conflict(best[0].target, best)
        if best[0].file.obstacle:
            return explaining.unreadable(best[0].file)
        if problem := documents.disguised(best[0].file, target):
            return problem
        notebook = notebooks.notebook_in(best[0].file) if target[-1].endswith(".py") else None
        if isinstance(notebook, Problem):
            return notebook
        notes = self._stage_wanted(best[0].file, target, notebook)
        repairs = explaining.repair_notes(best[0], candidates)
        self.submission.repaired |= bool(repairs)
        for note in (*repairs, *notes):
            self.contents.note(note)
        return best[0]

    def _stage_wanted(
        self, file: HandedFile, target: Parts, notebook: Notebook | None
    ) -> list[str]:
        """Returns notes for the student."""
        path, notes = "/".join(target), []
        if notebook:
            written = notebooks.written_files(notebook, file.parts)
            self.written += [one for one in written if one.parts[-1] != target[-1]]
            if self.search.asked_as(target) == target:
                notes.append(f"A notebook was graded in place of {path}.")
            return notes + notebooks.stage_notebook(self.submission, path, notebook, file.data)
        self._stage(file, target)
        if path.endswith(".py"):
            notes += notebooks.stage_if_exported(self.submission, path)
        for spare in best_candidates(self.search.spare_notebooks.get(target, []))[:1]:
            notes.append(explaining.graded_instead(file, spare.file))
            if isinstance(beaten := notebooks.notebook_in(spare.file), Notebook):
                notebooks.keep_prose(self.submission, path, beaten, spare.file.data)
        return notes

    def _note_on_others(self, unused: list[HandedFile]) -> list[str]:
        if not self.assignment.settings.note_other_files:
            return []
        explained = {path for paths in self.left_out.values() for path in paths}
        others = listed(path for file in unused if (path := shown(file.parts)) not in explained)
        return [f"Not asked for, though it costs no points: {others}."] if others else []

    def _stage_extras(self, chosen: list[Candidate]) -> None:
        moves = Moves(chosen)
        data = [PurePosixPath(path).parts for path in self.assignment.settings.data]
        paths = StagedPaths([*self.wanted, *self.provided, *data], self.import_folders)
        used = {candidate.file.parts for candidate in chosen}
        extras = [file for file in self.contents.files if file.parts not in used]
        handed_in = {file.parts for file in self.contents.files}
        extras += [file for file in self.written if file.parts not in handed_in]
        room, named = limits.MAX_STAGED_BYTES, NamedInCode(self.submission, self.assignment)
        for file in sorted(extras, key=lambda f: (not f.parts[-1].endswith(".py"), len(f.data))):
            name = file.parts[-1]
            is_data = may_be_data(name) and name in named
            reasons = [file.obstacle] if file.obstacle else []
            targets = [] if reasons else moves.destinations(file)
            for target in filter(can_be_written if is_data else can_be_staged, targets):
                too_large = len(file.data) > room
                if reason := self._reason_to_leave_out(target, paths, too_large, is_data):
                    reasons.append(reason)
                elif not paths.shadows(target) and paths.claim(target):
                    room -= len(file.data)
                    self._stage(file, target)
            for reason in reasons:
                self.left_out[reason].append(shown(file.parts))
        self._stage_named_folders(moves, paths, named)
        self._list_what_is_missed(extras, named)

    def _stage_named_folders(self, moves: Moves, paths: StagedPaths, named: NamedInCode) -> None:
        """Code may expect an empty folder, such as logs/, to be there."""
        for folder in dict.fromkeys(parts[:-1] for parts in self.contents.passed_over):
            if folder and folder[-1] in named:
                targets = moves.destinations(HandedFile((*folder, FOLDER_PLACEHOLDER), b""))
                for target in filter(can_be_written, targets):
                    if target[1:] and not paths.shadows(target) and paths.claim(target):
                        self.submission.files["/".join(target)] = b""

    def _list_what_is_missed(self, extras: list[HandedFile], named: NamedInCode) -> None:
        supplied = [*self.submission.files, *self.assignment.settings.data]
        present = {path.rpartition("/")[2] for path in supplied} | {p[-1] for p in self.provided}
        handed_in = [*(file.parts for file in extras), *self.contents.passed_over]
        names = dict.fromkeys(parts[-1] for parts in handed_in if parts[-1] not in present)
        self.submission.left_out = [shown([name]) for name in names]
        self.submission.missed = [shown([name]) for name in names if name in named]
        for name in filter(is_skipped, self.submission.missed):
            self.left_out["names that begin with a dot, and tools' folders, are not read"] += [name]

    def _reason_to_leave_out(
        self, target: Parts, paths: StagedPaths, too_large: bool, is_data: bool
    ) -> str:
        if is_settings(target[-1]) and not is_data:
            return "only the assignment's own settings count"
        if paths.shadows(target) and target not in self.wanted:
            return "the assignment's own files of that name are used"
        if too_large:
            return f"your other files come to more than {limits.MAX_STAGED_BYTES // MEGABYTE} MB"
        return ""

    def _stage(self, file: HandedFile, target: Parts) -> None:
        path, data = "/".join(target), file.data
        is_source = path.endswith(".py")
        if is_source or (target in self.wanted and path.endswith(documents.PLAIN_TEXT)):
            text, repairs = decode_source(data) if is_source else decode(data)
            self.submission.repaired |= encoding_of(data).codec != "utf-8"
            data = text.encode(errors="replace")
            for repair in repairs:
                self.recoded[repair].append(path)
        self.submission.files[path] = data

    def _drop_stray_shadows(self) -> None:
        """A forgotten `random.py` would break the standard modules that import `random`."""
        files = self.submission.files
        shadows = [path for path in files if self._hides_a_library(tuple(path.split("/")))]
        if not shadows:
            return
        from grader.source.student_code import read_sources

        imported = read_sources(self.submission, self.assignment).texts
        named = NamedInCode(self.submission, self.assignment)  # for an import by a computed name
        for path in shadows:
            if path not in imported and PurePosixPath(path).stem not in named.exactly:
                del files[path]
                self.left_out["a library module has the same name"].append(path)

    def _hides_a_library(self, parts: Parts) -> bool:
        module = parts[:-1] if parts[-1] == "__init__.py" else (*parts[:-1], parts[-1][:-3])
        if not parts[-1].endswith(".py") or not module or module[:-1] not in self.import_folders:
            return False
        others = (*_GRADER_PACKAGES, *self.assignment.settings.packages)
        return module[-1] in sys.stdlib_module_names or module[-1] in others
