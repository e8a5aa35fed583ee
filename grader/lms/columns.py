"""The columns of rosters and gradebooks: those about people, and those for scores."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from grader.text.tables import Row, Table, header_key

# Each is in order of preference. The names that are not English are Moodle's own.
PARTICIPANT = ("Identifier", "Identifiant", "Identificador", "Identificativo")
NUMBER = (
    "SIS User ID",
    "OrgDefinedId",
    "Student ID",
    "ID number",
    "Student number",
    "SID",
    "ID-Nummer",
)
LOGIN = ("SIS Login ID", "Username", "Login", "NetID", "Anmeldename")
EMAIL = ("Email address", "Email", "E-Mail-Adresse", "Adresse de courriel", "Dirección de correo")
NAME = ("Student", "Full name", "Name", "Vollständiger Name", "Nom complet", "Nombre completo")
FIRST = ("First name", "Vorname", "Prénom", "Nombre")
LAST = ("Last name", "Surname", "Nachname", "Nom de famille", "Nom", "Apellido(s)")
LMS_ID = (*PARTICIPANT, "ID")
OF_PEOPLE = (*LOGIN, *NUMBER, *LMS_ID, *EMAIL, *NAME, *FIRST, *LAST)
_NOT_SCORES = frozenset(
    map(
        header_key,
        (
            *(*OF_PEOPLE, "", "Section", "Integration ID", "Root Account", "Notes"),
            *("Institution", "Department", "Last downloaded from this course"),
        ),
    )
)
_NOT_POINTS = ("percentage", "letter", "text", "complete/incomplete", "feedback", "prozent")


class Column(NamedTuple):
    at: int
    header: str
    title: str
    points: str = ""  # as written; empty where the file does not say
    id: str = ""


def score_columns(
    table: Table, pattern: re.Pattern[str], points_row: Row | None = None
) -> Iterator[Column]:
    """`pattern` has the group `title`, and any of `id`, `points`, `display` and `limit`."""
    for at, header in enumerate(map(str.strip, table.header)):
        found = pattern.fullmatch(unicodedata.normalize("NFKC", header))
        if not found or header_key(header) in _NOT_SCORES:
            continue
        part = found.groupdict("")
        points = points_row.cell(at) if points_row else part.get("points", "")
        # Canvas says "(read only)" of a calculated column, and Blackboard "up to 20".
        calculated = points.startswith("(") or part.get("limit")
        if not calculated and part.get("display", "").casefold() not in _NOT_POINTS:
            yield Column(at, header, part["title"], points, part.get("id", ""))
