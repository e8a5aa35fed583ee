"""Recognise an LMS's gradebook: which rows are students, and which columns take scores."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from grader.errors import InputError
from grader.people_columns import EMAIL, FIRST, LAST, LOGIN, NAME, NUMBER, PARTICIPANT
from grader.results import Identity
from grader.text.numbers import read_number
from grader.text.tables import Row, Table, header_key, parse_table

# Each in order of preference. The names that are not English are Moodle's own.
_LMS_ID = (*PARTICIPANT, "ID")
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
_OF_PEOPLE = (*LOGIN, *NUMBER, *_LMS_ID, *EMAIL, *NAME, *FIRST, *LAST)
_NOT_SCORES = frozenset(
    map(
        header_key,
        (
            *(*_OF_PEOPLE, "", "Section", "Integration ID", "Root Account", "Notes"),
            *("Institution", "Department", "Last downloaded from this course"),
        ),
    )
)

_CANVAS = re.compile(r"(?P<title>.*?)(?: *\((?P<id>\d+)\))?", re.DOTALL)
_BLACKBOARD = re.compile(
    r"(?P<title>.*?) *\[[^\[\]:]*: *(?P<limit>[^\d\[\]]*)(?P<points>\d[\d.,]*)"
    r" *(?P<display>[^\[\]]*)\] *\|(?P<id>\w+)"
)
_BRIGHTSPACE = re.compile(
    r"(?P<title>.*) Points Grade *(?:<.*?Max ?Points: *(?P<points>\d[\d.,]*).*>|<.*>)?",
    re.IGNORECASE,
)
_MOODLE = re.compile(
    r"(?!Feedback: )(?:[^:]+: )?(?P<title>.*?)(?: \((?P<display>[^\d()]+)\))?", re.DOTALL
)
_NOT_POINTS = ("percentage", "letter", "text", "complete/incomplete", "feedback", "prozent")


class Column(NamedTuple):
    at: int
    header: str
    title: str
    points: str = ""  # as written; empty where the file does not say
    id: str = ""


class Seat(NamedTuple):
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
    lms: str  # empty for free headers, as Moodle's gradebook takes
    columns: list[Column]
    seats: list[Seat]

    @property
    def is_worksheet(self) -> bool:
        return self.lms == "Moodle"


def parse_gradebook(path: Path, data: bytes) -> Gradebook:
    table = parse_table(path, data, (*_OF_PEOPLE, *_MAXIMUM))
    lms = _lms_of(table)
    points_row = _points_row(table) if lms == "Canvas" else None
    seats = [seat for seat in _seats(table, lms) if seat.row is not points_row]
    if not seats:
        raise InputError(f"{path} lists no students. Download the gradebook again.")
    return Gradebook(table, lms, list(_columns(table, lms, points_row)), seats)


def _lms_of(table: Table) -> str:
    headers = [header.strip() for header in table.header]
    if any(map(_BLACKBOARD.fullmatch, headers)):
        return "Blackboard"
    if any(map(_BRIGHTSPACE.fullmatch, headers)) or table.columns("End-of-Line Indicator"):
        return "Brightspace"
    if table.column(*_MAXIMUM, *_CHANGEABLE) is not None:
        return "Moodle"
    return "Canvas" if table.columns("ID") and table.columns("Section") else ""


def _points_row(table: Table) -> Row | None:
    """Canvas's "Points Possible", in whatever language: it has numbers but no id."""
    ids = [table.column("ID"), table.column(*NUMBER), table.column(*LOGIN)]
    unowned = [row for row in table.rows if not any(map(row.cell, ids))]
    named = (row for row in unowned if "pointspossible" in map(header_key, row.cells))
    read_only = (row for row in unowned if any(cell.startswith("(") for cell in row.cells))
    return next(named, None) or next(read_only, None)


def _seats(table: Table, lms: str) -> Iterator[Seat]:
    lms_id = table.column(*_LMS_ID) if lms else None
    number = table.column(*NUMBER) if lms else table.column(*NUMBER, "ID")
    login, email, name, first, last, changeable = (
        table.column(*names) for names in (LOGIN, EMAIL, NAME, FIRST, LAST, _CHANGEABLE)
    )
    for row in table.rows:
        identity = Identity(
            name=row.cell(name) or f"{row.cell(first)} {row.cell(last)}".strip(),
            email=row.cell(email),
            login=row.cell(login).removeprefix("#"),
            number=row.cell(number).removeprefix("#"),
            lms_id=re.sub(r"^\D+", "", row.cell(lms_id)),  # Moodle writes "Participant 5501"
        )
        if _is_person(identity):
            yield Seat(
                row, identity, header_key(row.cell(changeable)) in ("no", "non", "nein", "não")
            )


def _is_person(who: Identity) -> bool:
    """Not the LMS's test student, a sum that someone added, or a stray mark."""
    keys = header_key(who.name + who.email + who.login + who.number + who.lms_id)
    is_test = who.name == "Student, Test" or who.login.endswith("_previewuser")
    return keys not in ("", "total", "average") and not is_test


def _columns(table: Table, lms: str, points_row: Row | None) -> Iterator[Column]:
    if lms == "Moodle":
        yield _worksheet_column(table)
        return
    patterns = {"Canvas": _CANVAS, "Blackboard": _BLACKBOARD, "Brightspace": _BRIGHTSPACE}
    for at, header in enumerate(map(str.strip, table.header)):
        found = patterns.get(lms, _MOODLE).fullmatch(unicodedata.normalize("NFKC", header))
        if not found or header_key(header) in _NOT_SCORES:
            continue
        part = found.groupdict("")
        points = points_row.cell(at) if points_row else part.get("points", "")
        # Canvas says "(read only)" of a calculated column, and Blackboard "up to 20".
        calculated = points.startswith("(") or part.get("limit")
        if not calculated and part.get("display", "").casefold() not in _NOT_POINTS:
            yield Column(at, header, part["title"], points, part.get("id", ""))


def _worksheet_column(table: Table) -> Column:
    grade, maximum = table.column(*_GRADE), table.column(*_MAXIMUM)
    if grade is None or maximum is None:
        raise InputError(
            f'{table.path} lacks "Grade" or "Maximum grade". Set the assignment\'s grade type to '
            "Point in Moodle, and download the grading worksheet again."
        )
    points = next((row.cell(maximum) for row in table.rows if read_number(row.cell(maximum))), "")
    return Column(grade, table.header[grade], table.header[grade], points)
