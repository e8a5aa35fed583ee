"""Recognise an LMS's gradebook: which rows are students, and which columns take scores."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from grader.errors import InputError
from grader.lms.columns import (
    EMAIL,
    FIRST,
    LAST,
    LMS_ID,
    LOGIN,
    NAME,
    NUMBER,
    OF_PEOPLE,
    Column,
    score_columns,
)
from grader.lms.model import AboveMaximum, GradebookFormat, Lms
from grader.lms.moodle_headers import in_english, parse_translated
from grader.lms.systems import NO_LMS, SYSTEMS
from grader.results import Identity
from grader.text.tables import Row, Table, header_key

# Any other table. Moodle's whole gradebook is one, with headers such as "Assignment: Lab (Real)".
_FREE_HEADER = re.compile(
    r"(?!Feedback: )(?:[^:]+: )?(?P<title>.*?)(?: \((?P<display>[^\d()]+)\))?", re.DOTALL
)
_FREE_FORMAT = GradebookFormat(lambda table: True, lambda table: score_columns(table, _FREE_HEADER))


class GradebookRow(NamedTuple):
    """One student's row."""

    row: Row
    identity: Identity
    locked: bool = False

    @property
    def shown(self) -> str:
        who = self.identity
        key = who.login or who.email or who.number or who.lms_id
        return f"line {self.row.line}, {', '.join(filter(None, [who.name, key]))}"


class Gradebook(NamedTuple):
    table: Table
    lms: Lms
    columns: list[Column]
    rows: list[GradebookRow]

    @property
    def is_worksheet(self) -> bool:
        return (self.lms.gradebook or _FREE_FORMAT).is_for_one_assignment

    @property
    def above_maximum(self) -> AboveMaximum:
        return (self.lms.gradebook or _FREE_FORMAT).above_maximum


def parse_gradebook(path: Path, data: bytes) -> Gradebook:
    formats = [(lms, lms.gradebook) for lms in SYSTEMS if lms.gradebook]
    headers = [*OF_PEOPLE, *(header for _, form in formats for header in form.headers)]
    table = parse_translated(path, data, headers)
    lms, form = next((one for one in formats if one[1].recognises(table)), (NO_LMS, _FREE_FORMAT))
    english = in_english(table)
    rows = list(_rows(english, form))
    if not rows:
        raise InputError(f"{path} lists no students. Download the gradebook again.")
    people = {english.column(name) for name in OF_PEOPLE}
    return Gradebook(table, lms, [one for one in form.columns(table) if one.at not in people], rows)


def _rows(table: Table, form: GradebookFormat) -> Iterator[GradebookRow]:
    # A bare "ID" is an LMS's own in its gradebook, and the institution's anywhere else.
    lms_id = None if form is _FREE_FORMAT else table.column(*LMS_ID)
    number = table.column(*NUMBER, "ID") if form is _FREE_FORMAT else table.column(*NUMBER)
    login, email, name, first, last = (
        table.column(*names) for names in (LOGIN, EMAIL, NAME, FIRST, LAST)
    )
    points_row, locked = form.points_row(table), form.locked_lines(table)
    for row in table.rows:
        identity = Identity(
            name=row.cell(name) or f"{row.cell(first)} {row.cell(last)}".strip(),
            email=row.cell(email),
            login=row.cell(login).removeprefix("#"),
            number=row.cell(number).removeprefix("#"),
            lms_id=re.sub(r"^\D+", "", row.cell(lms_id)),  # Moodle writes "Participant 5501"
        )
        if row is not points_row and _is_person(identity):
            yield GradebookRow(row, identity, row.line in locked)


def _is_person(who: Identity) -> bool:
    """Not the LMS's test student, a sum that someone added, or a stray mark."""
    keys = header_key(who.name + who.email + who.login + who.number + who.lms_id)
    is_test = who.name == "Student, Test" or who.login.endswith("_previewuser")
    return keys not in ("", "total", "average") and not is_test
