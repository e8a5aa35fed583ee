"""Where a path leads that a suite wrote for another runner.

There the tests and the student's files lay in one folder, which on Gradescope is /autograder.
"""

import os
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from os import getcwd, lstat, scandir  # bound now, so that no patch reaches them
from os.path import dirname, join, normpath, splitdrive
from stat import S_ISDIR
from typing import Literal

from grader.probes.linting import SETTINGS_NAMING_CODE
from grader.sandbox.plan import TEMPORARY

SUBMISSION, SOURCE = normpath("/autograder/submission"), normpath("/autograder/source")

# "output" is for a file that a program's output goes to, and "start" for the folder it starts in.
Use = Literal["read", "write", "change", "enter", "output", "start"]
WRITING = ("write", "output")
NOWHERE = normpath("/no such folder/no such file")


@dataclass
class Locations:
    root: str  # the assignment's folder
    work: str  # the working folder
    handed_in: str  # the student's files, out of the reach of their code
    laid_out: Collection[str] = ()  # the files that are meant to be in the working folder
    asked_for: Collection[str] | None = None  # the student's files; if not known, their code
    is_read_only: bool = False  # whether the assignment's folder is
    has_namesakes: bool = False  # that holds files with the names of the student's
    # Is asked whether to take a file that the student's code has written, over the assignment's.
    on_doubt: Callable[[str], bool] = lambda name: True
    is_linted: bool = False  # the suite may have a linter read the student's files
    has_entered: bool = False  # the suite has changed to one of the assignment's folders
    _written: set[str] = field(default_factory=set)
    _extra: dict[str, int] = field(default_factory=dict)  # with the time of each working copy

    def note_extra_files(self) -> None:
        """Those that were handed in unasked. Call it before the student's code runs."""
        names = (name for name in names_below(self.handed_in) if name not in self.laid_out)
        self._extra = {name: time_of(joined(self.work, name)) for name in names}

    def is_students(self, name: str) -> bool:
        """Whether a file of the working folder may have been made by the student."""
        return name not in self._written and not name.startswith(f"{TEMPORARY}/")

    def assignments_own(self, name: str) -> str:
        """A provided file or one at the assignment's top, where no student can change it; or ""."""
        places = [joined(self.root, f"provided/{name}"), joined(self.root, name)]
        if self.is_read_only and name in self.laid_out and name not in (self.asked_for or ()):
            places.append(joined(self.handed_in, name))  # a sandbox has the provided files there
        return next(filter(exists, places), "")

    def for_linter(self, path: str) -> str:
        """Code as it was handed in, and none of a student's settings. For any other file, ""."""
        name = below(joined(getcwd(), path), self.work)
        if not name or not self.is_students(name):
            return ""
        if name.endswith(".py"):
            return next(filter(exists, [joined(self.handed_in, name)]), "")
        is_settings = name.rpartition("/")[2].removeprefix(".") in SETTINGS_NAMING_CODE
        if not is_settings or name in (self.asked_for or ()):
            return ""
        return (name in self.laid_out and self.assignments_own(name)) or NOWHERE

    def concerns(self, path: str) -> bool:
        """A quick look. A file in the working folder is nearly always just that."""
        is_ours = path.startswith((self.root, self.handed_in))
        return self.has_entered or self.is_linted or is_ours or "autograder" in path

    def find(self, path: str, use: Use, suite: str = "") -> str:
        """`suite` is the file that asks, if it is one of the assignment's."""
        place = joined(getcwd(), path)
        if use == "start":
            return self._start_in(place) or path
        if not suite:
            found = ""
        elif (name := below(place, self.work)) is not None and below(place, self.root) is None:
            is_other = self.has_entered and use == "read" and name
            found = self._after_entering(name, suite) if is_other else ""
            self._written.update([name] if use in WRITING else [])
        elif (name := below(place, self.root)) is not None:
            found = self._in_assignment(name, use, suite)
        elif (name := below(place, self.handed_in)) is not None:
            found = self._in_work(name, use) if use == "enter" else ""
        elif (name := below(splitdrive(place)[1], SUBMISSION)) is not None:
            found = self._theirs(name) or self._copied_down(name) if use == "read" else ""
            found = found or self._in_work(name, use)
        elif (name := below(splitdrive(place)[1], SOURCE)) is not None:
            found = self._in_source(name, use, place)
        else:
            found = ""
        return found or path

    def also_listed(self, folder: str) -> list[os.DirEntry[str]]:
        """What belongs in a listing of the folder, although it lies elsewhere."""
        place = joined(getcwd(), folder)
        name = below(place, self.root)
        if place == self.work and self.has_entered:
            found = entries_of(self.root)
        elif self.is_linted and (inner := below(place, self.work)) is not None:
            theirs = entries_of(joined(self.handed_in, inner))  # their code may have deleted one
            found = [one for one in theirs if one.name.endswith(".py")]
        elif name is not None and not self.has_namesakes:
            # No more than was asked for, or a student could add cases to the suite's.
            theirs = entries_of(joined(self.handed_in, name))
            found = [one for one in theirs if self._is_asked_for(f"{name}/{one.name}".lstrip("/"))]
        else:
            return []
        return [entry for entry in found if not exists(joined(place, entry.name))]

    def _is_asked_for(self, name: str) -> bool:
        if self.asked_for is None:
            return name.endswith(".py")
        return any(below(file, name) is not None for file in self.asked_for)

    def _start_in(self, place: str) -> str:
        """Beside the student's files, where the suite takes them to be."""
        if below(place, self.work) is not None and below(place, self.root) is None:
            return ""
        tops = [(place, self.root), (place, self.handed_in)]
        tops += [(splitdrive(place)[1], top) for top in (SUBMISSION, SOURCE)]
        for name in (below(*pair) for pair in tops):
            if name is not None:
                is_theirs = is_folder(joined(self.handed_in, name))
                return joined(self.work, name) if is_theirs else self.work
        return ""

    def _in_assignment(self, name: str, use: Use, suite: str) -> str:
        if use == "enter":
            is_known = is_folder(joined(self.root, name)) or is_folder(joined(self.work, name))
            return self._in_work(name, use) if is_known else ""
        if use in WRITING:  # what the suite writes stays out of the student's sight, if it can
            return self._in_work(name, use) if self.is_read_only or use == "output" else ""
        if name in self._written:
            return joined(self.work, name)
        if exists(joined(self.root, name)) or self.has_namesakes:
            return ""
        return self._beside(name, use, suite)

    def _in_source(self, name: str, use: Use, place: str) -> str:
        if name and exists(place):  # on Gradescope the grader's own files are there
            return ""
        if use != "read":
            return self._in_work(name, use)
        return self._assignments(name) or self._theirs(name) or joined(self.work, name)

    def _after_entering(self, name: str, suite: str) -> str:
        if exists(joined(self.work, name)) and not exists(joined(self.root, name)):
            return ""
        return self._assignments(name) or self._beside(name, "read", suite)

    def _assignments(self, name: str) -> str:
        """The assignment's own file, unless the working folder has taken it over."""
        own, working = joined(self.root, name), joined(self.work, name)
        if not exists(own):
            return ""
        if is_folder(own) or not exists(working):
            return own
        if name in self.laid_out or name in self._written:
            return working
        is_as_handed_in = self._extra.get(name) == time_of(working)
        return working if not is_as_handed_in and self.on_doubt(name) else own

    def _beside(self, name: str, use: Use, suite: str) -> str:
        """The student's files may be taken to lie in the suite's folder, or in one above it."""
        for folder in folders_down_to(below(dirname(suite), self.root) or ""):  # noqa: PTH120
            if rest := below(name, folder):
                found = self._theirs(rest) if use == "read" else joined(self.work, rest)
                if found and exists(found):
                    return found
        return ""

    def _theirs(self, name: str) -> str:
        folders = (self.work,) if name in self._written else (self.handed_in, self.work)
        is_code = name.endswith(".py") or is_folder(joined(self.handed_in, name))
        places = [joined(folder, name) for folder in (folders if is_code else folders[::-1])]
        return next(filter(exists, places), "")

    def _copied_down(self, name: str) -> str:
        """An autograder's script may copy the submission's hw.py to src/hw.py."""
        files = self.asked_for
        if files is None:
            files = [f"{one.name}/{name}" for one in entries_of(self.handed_in) if one.is_dir()]
        found = [self._theirs(file) for file in files if file.endswith(f"/{name}")]
        return next(filter(None, found), "")

    def _in_work(self, name: str, use: Use) -> str:
        folder = name if use == "enter" else dirname(name)  # noqa: PTH120
        if use != "read" and is_folder(joined(self.root, folder)):
            os.makedirs(joined(self.work, folder), exist_ok=True)  # noqa: PTH103
        self.has_entered |= use == "enter"
        self._written.update([name] if use in WRITING else [])
        return joined(self.work, name)


def below(path: str, folder: str) -> str | None:
    """The rest of a path that lies in the folder; "" for the folder itself."""
    if path == folder or not folder:
        return path[len(folder) :]
    return path[len(folder) + 1 :].replace(os.sep, "/") if is_below(path, folder) else None


def is_below(path: str, folder: str) -> bool:
    return path.startswith((folder + os.sep, folder + "/"))


def folders_down_to(folder: str) -> Iterator[str]:
    parts = folder.split("/") if folder else []
    return ("/".join(parts[:end]) for end in range(len(parts) + 1))


def joined(folder: str, name: str) -> str:
    return normpath(join(folder, name))  # noqa: PTH118


def entries_of(folder: str) -> list[os.DirEntry[str]]:
    if not is_folder(folder):
        return []
    with scandir(folder) as entries:
        return list(entries)


def names_below(folder: str) -> Iterator[str]:
    for entry in entries_of(folder):
        if entry.is_dir():
            yield from (f"{entry.name}/{name}" for name in names_below(entry.path))
        else:
            yield entry.name


def time_of(path: str) -> int:
    try:
        return lstat(path).st_mtime_ns
    except OSError:
        return 0


def mode_of(path: str) -> int:
    try:
        return lstat(path).st_mode
    except (OSError, ValueError):
        return 0


def exists(path: str) -> bool:
    return bool(mode_of(path))


def is_folder(path: str) -> bool:
    return S_ISDIR(mode_of(path))
