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
from grader.results import HandIn, Identity
from grader.submission import Student
from grader.text.numbers import read_number
from grader.text.tables import Table, header_key

_NAME = re.compile(
    r"(?P<name>.+?)(?:_(?P<number>\d*))?_assignsubmission_(?P<plugin>[a-z0-9]+)(?:_(?P<file>.*))?",
    re.S,
)
# The grading worksheet's headers, in Moodle's own translations.
_GRADE = ("Grade", "Bewertung", "Note", "Calificación", "Valutazione", "Avaliação")
_MAXIMUM = (
    *("Maximum grade", "Bestwertung", "Note maximale"),
    *("Calificación máxima", "Valutazione massima", "Nota máxima"),
)
_CHANGEABLE = (
    *("Grade can be changed", "Bewertung kann geändert werden", "La note peut être modifiée"),
    *("La calificación puede ser cambiada", "La valutazione può essere cambiata"),
    "A nota pode ser alterada",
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
    grade, maximum = table.column(*_GRADE), table.column(*_MAXIMUM)
    if grade is None or maximum is None:
        raise InputError(
            f'{table.path} lacks "Grade" or "Maximum grade". Set the assignment\'s grade type to '
            "Point in Moodle, and download the grading worksheet again."
        )
    points = next((row.cell(maximum) for row in table.rows if read_number(row.cell(maximum))), "")
    return Column(grade, table.header[grade], table.header[grade], points)


def _locked_lines(table: Table) -> set[int]:
    changeable = table.column(*_CHANGEABLE)
    refusals = ("no", "non", "nein", "não")
    return {row.line for row in table.rows if header_key(row.cell(changeable)) in refusals}


def _looks_like_a_group(student: Student) -> bool:
    name = student.identity.name
    return has_a_group_name(student) or (name.isascii() and len(name.split()) == 1)


def _feedback_name(identity: Identity, hand_in: HandIn) -> str:
    if not hand_in.group:
        return f"{hand_in.label}/{FEEDBACK_PAGE}"
    # Moodle looks the number up among participants, where a group's would be somebody else.
    name = re.sub(r"[\W_]+", " ", identity.name).strip() or "Participant"
    number = identity.lms_id
    return f"{name}_{number}_assignsubmission_file_/{FEEDBACK_PAGE}" if number.isdecimal() else ""


LMS = Lms(
    name="Moodle",
    read=read,
    times_advice="Moodle's times are in its grading worksheet, not in the download. Give the "
    "worksheet with --roster on every `grader grade`",
    id_field="lms_id",
    looks_like_a_group=_looks_like_a_group,
    groups_have_own_numbers=True,
    gradebook=GradebookFormat(
        recognises=lambda table: table.column(*_MAXIMUM, *_CHANGEABLE) is not None,
        columns=lambda table: [_worksheet_column(table)],
        headers=_MAXIMUM,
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
        _feedback_name, 'Upload it with "Upload multiple feedback files in a zip".'
    ),
)
