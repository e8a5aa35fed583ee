"""What the grader needs to know of an LMS, and what the reader of its download works with."""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from pathlib import PurePath
from typing import NamedTuple

from grader.intake.limits import Refusal
from grader.intake.names import Parts
from grader.intake.tree import Tree
from grader.lms.columns import Column
from grader.results import HandIn, Identity
from grader.submission import Student
from grader.text.tables import Row, Table

_GROUP_NAME = re.compile(
    r"(?:project ?)?(?:team|groupe?|grupp[eo]?|grup[oa]?|groep|equipo|[eé]quipe)(?![a-z])", re.I
)
FEEDBACK_PAGE = "feedback.html"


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


class AboveMaximum(NamedTuple):
    """What becomes of a score above the column's points."""

    outcome: str  # heads the list of such scores
    remedy: str = ""
    skips_the_row: bool = False  # so the student would have no grade at all


UNKNOWN_ABOVE_MAXIMUM = AboveMaximum(
    "Above the column's points, which the LMS may cap or skip",
    "Check those grades after the import. Moodle's gradebook cuts them to the maximum, or refuses "
    'the file, unless an administrator turns on "Allow unlimited grades".',
)


class GradebookFormat(NamedTuple):
    recognises: Callable[[Table], bool]
    columns: Callable[[Table], Iterable[Column]]  # those that take points
    headers: tuple[str, ...] = ()  # that mark its header row, besides those about people
    points_row: Callable[[Table], Row | None] = lambda table: None  # which is no student's
    # The line numbers of the rows that take no score.
    locked_lines: Callable[[Table], Collection[int]] = lambda table: ()
    is_for_one_assignment: bool = False  # so its column need not be named
    above_maximum: AboveMaximum = UNKNOWN_ABOVE_MAXIMUM


class FeedbackFormat(NamedTuple):
    name_in_zip: Callable[[Identity, HandIn], str]  # of a student's page; "" if it has no place
    how_to_upload: str
    reaches_groups: bool = False  # all the members get what is under the group's name
    group_advice: str = ""
    is_markdown: bool = False  # so it may be written to a folder too


@dataclass(frozen=True, kw_only=True)
class Lms:
    name: str  # as results.json stores it

    # Its download
    read: Callable[[Folder], list[Attempt]]  # few or no attempts, if the folder is not its own
    index_file: str = ""  # a file of its own at the top
    times_advice: str = ""  # where the times of handing in are, if not in the download

    # Ids
    id_field: str = ""  # the field of `Identity` that a student's id is made from, if always one
    exact_fields: tuple[str, ...] = ("lms_id",)  # better taken from the download than a roster
    ids_are_folder_names: bool = False  # so they may be anything, a login or a name included

    # Groups
    looks_like_a_group: Callable[[Student], bool] = lambda student: False
    groups_have_own_numbers: bool = False  # so a group's number may be some student's too
    groups_use_a_members_id: bool = False  # under the name of the group

    gradebook: GradebookFormat | None = None
    feedback: FeedbackFormat | None = None


def has_a_group_name(student: Student) -> bool:
    """For downloads that name groups as they name people, so that only a name can tell."""
    return bool(student.hand_in.group or _GROUP_NAME.match(student.identity.name))
