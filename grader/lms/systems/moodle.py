"""Moodle: `Name_number_assignsubmission_plugin`, as a folder or as the start of a file's name."""

import re
from collections import defaultdict
from typing import NamedTuple

from grader.errors import InputError
from grader.lms.columns import Column
from grader.lms.model import (
    FEEDBACK_PAGE,
    AboveMaximum,
    Attempt,
    FeedbackFormat,
    Folder,
    GradebookFormat,
    Lms,
    has_a_group_name,
)
from grader.lms.moodle_headers import in_english
from grader.lms.moodle_status import is_no
from grader.results import HandIn, Identity
from grader.submission import Student
from grader.text.numbers import read_number
from grader.text.tables import Table

_NAME = re.compile(
    r"(?P<name>.+?)(?:_(?P<number>\d*))?_assignsubmission_(?P<plugin>[a-z0-9]+)(?:_(?P<file>.*))?",
    re.S,
)


class MoodleName(NamedTuple):
    name: str
    number: str  # the participant's or the group's; the default group has none
    plugin: str
    file: str
    label: str


def parse_name(stored: str) -> MoodleName | None:
    match = _NAME.fullmatch(stored)
    if not match:
        return None
    label = stored[: match.start("file")] if match["file"] else stored
    return MoodleName(
        match["name"], match["number"] or "", match["plugin"], match["file"] or "", label
    )


def read(folder: Folder) -> list[Attempt]:
    by_owner: dict[str, dict[str, MoodleName]] = defaultdict(dict)
    for stored, is_folder in folder.names.items():
        if (part := parse_name(stored)) and (is_folder or part.file):
            by_owner[part.number or part.name][stored] = part
    names = {part.name for parts in by_owner.values() for part in parts.values()}
    # Blind marking calls everybody by one word, in the site's language.
    blind = len(names) == 1 and (names == {"Participant"} or len(by_owner) > 1)
    blind = blind and not any(" " in name for name in names)
    return [_attempt(owner, parts, blind) for owner, parts in by_owner.items()]


def _attempt(owner: str, parts: dict[str, MoodleName], blind: bool) -> Attempt:
    main = min(parts.values(), key=lambda part: part.plugin != "file")
    return Attempt(
        {owner: Identity(name="" if blind else main.name, lms_id=main.number)},
        {stored: part.file for stored, part in parts.items()},
        HandIn(label=main.label, group="" if main.number else main.name),
    )


def _worksheet_column(table: Table) -> Column:
    english = in_english(table)
    grade, maximum = english.column("Grade"), english.column("Maximum grade")
    if grade is None or maximum is None:
        raise InputError(
            f'{table.path} lacks "Grade" or "Maximum grade". Set the assignment\'s grade type to '
            "Point in Moodle, and download the grading worksheet again."
        )
    points = next((row.cell(maximum) for row in table.rows if read_number(row.cell(maximum))), "")
    return Column(grade, table.header[grade], table.header[grade], points)


def _locked_lines(table: Table) -> set[int]:
    changeable = in_english(table).column("Grade can be changed")
    return {row.line for row in table.rows if is_no(row.cell(changeable))}


def _is_gradebook(table: Table) -> bool:
    return in_english(table).column("Maximum grade", "Grade can be changed") is not None


def _looks_like_a_group(student: Student) -> bool:
    name = student.identity.name
    return has_a_group_name(student) or (name.isascii() and len(name.split()) == 1)


def _feedback_name(identity: Identity, hand_in: HandIn) -> str:
    """Moodle finds the student or the group by the number, which its default group lacks."""
    has_number = re.search(r"_\d+_assignsubmission_", hand_in.label)
    return f"{hand_in.label}/{FEEDBACK_PAGE}" if has_number or not hand_in.group else ""


LMS = Lms(
    name="Moodle",
    read=read,
    times_advice="Moodle's times are in its grading worksheet, not in the download. Give the "
    "worksheet with --roster on every `grader grade`",
    id_field="lms_id",
    looks_like_a_group=_looks_like_a_group,
    groups_have_own_numbers=True,
    gradebook=GradebookFormat(
        recognises=_is_gradebook,
        columns=lambda table: [_worksheet_column(table)],
        locked_lines=_locked_lines,
        is_for_one_assignment=True,
        above_maximum=AboveMaximum(
            "Filled with the maximum, since Moodle skips a worksheet's row with a grade above it",
            "To give the rest, enter it in a grade item of its own that is marked as extra credit. "
            'Or have an administrator turn on "Allow unlimited grades", and export to the '
            "course's gradebook in place of the worksheet.",
            skips_the_row=True,
        ),
    ),
    feedback=FeedbackFormat(
        _feedback_name,
        'Upload it with "Upload multiple feedback files in a zip".',
        reaches_groups=True,
        group_advice="Older releases of Moodle take a group's number for a student's. Before you "
        "confirm the upload, check the names that Moodle lists.",
    ),
)
