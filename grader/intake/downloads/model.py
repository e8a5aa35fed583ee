"""What each LMS's reader is given, and what it gives back."""

from pathlib import PurePath
from typing import NamedTuple

from grader.intake.limits import Refusal
from grader.intake.names import Parts
from grader.intake.tree import Tree
from grader.results import HandIn, Identity


class Folder(NamedTuple):
    """A folder that may be the top of a download."""

    tree: Tree
    source: PurePath
    parts: Parts  # the wrappers around it
    names: dict[str, bool]  # whether each child is a folder; sorted, without hidden ones

    @property
    def name(self) -> str:
        return self.parts[-1] if self.parts else self.source.name.removesuffix(".zip")

    @property
    def file_names(self) -> list[str]:
        return [name for name, is_folder in self.names.items() if not is_folder]

    def holds(self, child: str, name: str) -> bool:
        if not self.names[child] or child == "..":
            return False
        try:
            return name in self.tree.children((*self.parts, child))
        except OSError:  # its owner is told when it is taken in
            return False

    def read(self, name: str, most_bytes: int) -> bytes:
        """One of the LMS's own files. Raises Refusal, worded to follow "because"."""
        file = next(iter(self.tree.files((*self.parts, name))))
        if file.obstacle or file.size > most_bytes:
            raise Refusal(file.obstacle or "it is too large")
        return file.read()


class Attempt(NamedTuple):
    owners: dict[str, Identity]  # by an id that is the same in every download
    files: dict[str, str]  # from stored name to the student's own; "" for a folder's contents
    hand_in: HandIn
    order: tuple[int, str] = (0, "")  # greater for a later attempt
    own: tuple[str, ...] = ()  # the LMS's files about it, such as a receipt
    task: str = ""  # which assignment it was handed in for, where the names say
    attention: tuple[str, ...] = ()
