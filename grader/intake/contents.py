"""The files of one submission in memory, as they were handed in, within the limits."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from grader.intake import limits
from grader.intake.limits import MEGABYTE, Refusal, SystemRefusal
from grader.intake.names import (
    Parts,
    has_notebooks_name,
    is_litter,
    is_signpost,
    is_skipped,
    is_zip,
    shown,
)
from grader.source.notebooks.format import NotANotebook, read_notebook, write_notebook

LINK = "it is a link or a special file, and those are never opened"


class Listed(NamedTuple):
    """A file in a folder or a zip, not yet read."""

    parts: Parts
    size: int  # the most that reading it can cost, in bytes
    read: Callable[[], bytes]  # raises Refusal
    obstacle: str = ""  # why it must not be read


class HandedFile(NamedTuple):
    parts: Parts
    data: bytes
    obstacle: str = ""  # why it was not read, worded to follow "because"


def not_read(parts: Parts, obstacle: str) -> str:
    return f"{shown(parts)} was not read, because {obstacle}."


def _is_large_notebook(file: Listed) -> bool:
    return file.size > limits.MAX_FILE_BYTES and has_notebooks_name(file.parts[-1])


@dataclass
class Contents:
    files: list[HandedFile] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # Names that begin with a dot, and empty folders as if they held one. None is read.
    passed_over: list[Parts] = field(default_factory=list)
    single_file: bool = False  # the entry is a bare file, not a folder or a zip
    bytes_left: int = limits.MAX_READ_BYTES
    notebook_bytes_left: int = limits.MAX_NOTEBOOK_BYTES
    index_bytes_left: int = limits.MAX_ZIP_INDEX_BYTES
    # What this machine could not open, with the message for each.
    system_errors: dict[Parts, str] = field(default_factory=dict)

    def add(self, listing: Iterable[Listed], under: Parts = ()) -> None:
        """Read the files listed. Source and small files go first, so bulk never crowds them out."""
        wanted = sorted(
            self._without_litter(listing, under),
            key=lambda file: (
                not file.parts[-1].lower().endswith((".py", ".ipynb")),
                file.size,
                file.parts,
            ),
        )
        files = [HandedFile(under + file.parts, *self.read(file)) for file in wanted]
        self.files += [file for file in files if not is_signpost(file.parts[-1], file.data)]
        self.files.sort()

    def note(self, sentence: str) -> None:
        if sentence not in self.notes:
            self.notes.append(sentence)

    def pass_over(self, parts: Parts) -> None:
        is_near_top = len(parts) <= limits.MAX_FOLDER_DEPTH and ".." not in parts
        has_room = len(self.passed_over) < limits.MAX_FILES
        if is_near_top and has_room and not any(map(is_skipped, parts[:-1])):
            self.passed_over.append(parts)

    def read(self, file: Listed) -> tuple[bytes, str]:
        """A file's bytes, or else why it was not read."""
        if obstacle := file.obstacle or self._obstacle(file):
            return b"", obstacle
        try:
            if _is_large_notebook(file):
                return self._without_outputs(file), ""
            self.bytes_left -= file.size
            return file.read(), ""
        except Refusal as refusal:
            if isinstance(refusal, SystemRefusal):
                self.system_errors[file.parts] = not_read(file.parts, str(refusal))
            return b"", str(refusal)

    def _without_outputs(self, file: Listed) -> bytes:
        self.notebook_bytes_left -= file.size
        try:
            data = write_notebook(read_notebook(file.read()))
        except NotANotebook as reason:
            raise Refusal(str(reason)) from None
        self.bytes_left -= len(data)
        return data

    def _obstacle(self, file: Listed) -> str:
        if ".." in file.parts:
            return "its path leads out of the submission"
        if _is_large_notebook(file):
            most = limits.MAX_NOTEBOOK_BYTES // MEGABYTE
            too_large = f"notebooks may come to {most} MB at most. Clear the outputs, and save it"
            return too_large if file.size > self.notebook_bytes_left or self.bytes_left < 0 else ""
        if file.size > limits.MAX_FILE_BYTES and not is_zip(file.parts[-1]):
            return f"it is larger than {limits.MAX_FILE_BYTES // MEGABYTE} MB"
        if file.size > self.bytes_left:
            return f"the submission is larger than {limits.MAX_READ_BYTES // MEGABYTE} MB"
        return ""

    def _without_litter(self, listing: Iterable[Listed], under: Parts) -> list[Listed]:
        wanted = []
        for file in listing:
            if any(map(is_litter, file.parts)):
                self.note("Files that macOS or Windows added, such as .DS_Store, were ignored.")
            elif not any(map(is_skipped, file.parts)):
                wanted.append(file)
                self._check_limits(len(wanted), file.parts)
            else:
                self.pass_over(under + file.parts)
        return wanted

    def _check_limits(self, count: int, parts: Parts) -> None:
        if len(self.files) + count > limits.MAX_FILES:
            raise limits.too_many_files()
        if len(parts) > limits.MAX_FOLDER_DEPTH:
            raise Refusal(
                f"The submission's folders are nested more than {limits.MAX_FOLDER_DEPTH} deep. "
                "Hand in only your own work."
            )
