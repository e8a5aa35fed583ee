"""Read who is in the class, from a list of the instructor's or an LMS's own gradebook export."""

import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from grader.errors import InputError
from grader.lms.columns import EMAIL, FIRST, LAST, LOGIN, NAME, NUMBER, PARTICIPANT
from grader.lms.moodle_headers import in_english, is_worksheet, parse_translated
from grader.lms.moodle_status import extension_in, is_draft
from grader.lms.times import read_time
from grader.results import Identity
from grader.text.tables import Row, Table, header_key, read_bytes

# For each field, the headers that it goes by. The first that a table has is used.
_NAMES = {
    "name": ("Name", "Student name", *NAME, "Sortable name", "Display name"),
    "email": (*EMAIL, "Student email", "Mail"),
    "login": (*LOGIN, "Login ID", "User"),
    "number": (*NUMBER, "Student no", "SIS ID", "Number", "User ID"),
    "lms_id": (*PARTICIPANT, "Canvas user ID", "Canvas ID"),
    "id": ("ID",),
    "first": (*FIRST, "Given name", "Given names", "Forename", "First"),
    "last": (*LAST, "Family name", "Last"),
    "section": ("Section", "Sections", "Section name", "Lab section", "Child Course ID"),
    "group": ("Group", "Group name", "Team", "Team name"),
    "github": ("GitHub username", "GitHub login", "GitHub"),
    "repository": ("Student repository name", "Repository", "Repo"),
    "roster_identifier": ("Roster identifier",),
    "time": ("Last modified (submission)", "Submission timestamp"),
    "status": ("Status",),
    "role": ("Role",),
}
_NOT_PEOPLE = {"pointspossible", "studenttest", "teststudent", "demostudent", "zzdemozzstudent"}
_SUMMARIES = {"total", "totals", "grandtotal", "average", "overallaverage", "count"}
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1b\x7f\u200b\ufeff]")
_STAFF = re.compile(r"teach|instructor|observer|designer|grader|\bta\b|^taenrol", re.I)


class Enrolled(NamedTuple):
    """One student of the roster."""

    line: int
    identity: Identity
    group: str = ""
    github: str = ""
    repository: str = ""
    time: str = ""  # of handing in, which Moodle's worksheet and GitHub Classroom's list give
    is_draft: bool = False
    extension: str = ""  # as `HandIn` has it
    unread_time: str = ""  # as it was written, where it could not be read


def read_roster(path: Path) -> list[Enrolled]:
    firsts = [names[0] for names in _NAMES.values()]
    headers = dict.fromkeys(firsts + [name for names in _NAMES.values() for name in names])
    table = parse_translated(path, read_bytes(path), headers)
    columns, from_moodle = _columns(in_english(table)), is_worksheet(table)
    people: dict[object, Enrolled] = {}
    for row in table.rows:
        cells = {field: _clean(row.cell(column)) for field, column in columns.items()}
        person = _person(row.line, cells, from_moodle)
        if not _is_student(person, cells["role"]) or _repeats_header(row, table):
            continue
        _refuse_damage(table, row, cells)
        key = _sameness(person)
        people[key] = _in_both_sections(people[key], person) if key in people else person
    if not people:
        raise InputError(
            f"{path} lists no students. Below its header it needs a row for each, with a "
            "Name, Email, Login or Student ID."
        )
    return list(people.values())


def _columns(table: Table) -> dict[str, int | None]:
    columns = {field: table.column(*names) for field, names in _NAMES.items()}
    # A bare "ID" is Canvas's own in its gradebook, and the institution's anywhere else.
    is_canvas = table.column("Student", "LastName") == 0 and columns["section"] is not None
    meaning = "lms_id" if is_canvas or table.column("SIS User ID") is not None else "number"
    if columns[meaning] is None:
        columns[meaning] = columns["id"]
    if columns["github"] is not None and columns["lms_id"] == table.column("Identifier"):
        columns["roster_identifier"] = table.column("Roster identifier", "Identifier")
        columns["lms_id"] = None  # GitHub Classroom's roster shares this header with Moodle
    return columns


def _clean(cell: str) -> str:
    if not cell.isprintable():
        cell = re.sub("[\udc80-\udcff]", "\ufffd", _INVISIBLE.sub("", cell))
    text = " ".join(unicodedata.normalize("NFC", cell).split())
    return "" if text in ("-", "N/A", "#N/A", "n/a", "NULL") else text


def _code(cell: str) -> str:
    """An id without what guards it from spreadsheets, or what they add to it."""
    bare = re.sub(r'^="(.*)"$', r"\1", cell).lstrip("#'")
    return re.sub(r"^(\d+)[.,]0+$", r"\1", bare)


def _person(line: int, cells: dict[str, str], from_moodle: bool) -> Enrolled:
    other = cells["roster_identifier"]  # whatever the instructor gave GitHub Classroom
    kind = "email" if "@" in other else "name" if " " in other else "login"
    cells = cells | {kind: cells[kind] or other}
    in_parts = f"{cells['first']} {cells['last']}".strip()
    identity = Identity(
        name=in_parts if cells["first"] and cells["last"] else cells["name"] or in_parts,
        section=cells["section"],
        email=cells["email"],
        login=_code(cells["login"]),
        number=_code(cells["number"]),
        lms_id=re.sub(r"^\D+(?=\d+$)", "", _code(cells["lms_id"])),
    )
    time = read_time(cells["time"], by_whole_names=from_moodle)
    return Enrolled(
        line,
        identity,
        cells["group"],
        cells["github"],
        cells["repository"],
        time,
        is_draft(cells["status"]),
        extension=extension_in(cells["status"]) if from_moodle else "",
        unread_time="" if time else cells["time"],
    )


def _is_student(person: Enrolled, role: str) -> bool:
    who = person.identity
    keys = [key for key in (who.name, who.email, who.login, who.number, who.lms_id) if key]
    if header_key(who.name) in _NOT_PEOPLE or who.login.endswith("_previewuser"):
        return False
    if keys and header_key(keys[0]) in _SUMMARIES and not (who.email and who.name):
        return False
    has_a_name = any(map(header_key, (*keys, person.github, person.repository)))  # no ruled line
    return has_a_name and not _STAFF.search(role)


def _repeats_header(row: Row, table: Table) -> bool:
    """As it does where the lists of several sections were pasted together."""
    pairs = zip(row.cells, table.header, strict=False)
    return all(header_key(cell) == header_key(name) for cell, name in pairs)


def _refuse_damage(table: Table, row: Row, cells: dict[str, str]) -> None:
    place = f"{table.path}, line {row.line}"
    if any(cell.strip() for cell in row.cells[len(table.header) :]):
        raise InputError(
            f"{place} has more cells than the header. Put quotes around a cell that holds "
            f'{table.layout.separator!r}, as in "Family, Given".'
        )
    for field in ("number", "lms_id", "login"):
        if re.fullmatch(r"\d[.,]\d+E\+?\d+", cells[field], re.I):
            raise InputError(
                f"{place}: a spreadsheet has rounded an id to {cells[field]}. "
                "Download the list again, or format that column as text."
            )


def _sameness(person: Enrolled) -> object:
    """Equal for two rows about one student. Two people can share a name."""
    who = person.identity
    ids = (who.email.lower(), who.login.lower(), who.number, who.lms_id, person.github)
    return (who.name, *ids) if any(ids) else person.line


def _in_both_sections(first: Enrolled, second: Enrolled) -> Enrolled:
    sections = dict.fromkeys([*first.identity.section.split(", "), second.identity.section])
    identity = replace(first.identity, section=", ".join(filter(None, sections)))
    return first._replace(identity=identity, group=first.group or second.group)
