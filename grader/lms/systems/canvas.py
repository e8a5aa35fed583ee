"""Canvas: flat files named `name[_LATE]_userid_attachmentid_filename`."""

import re
from collections import defaultdict
from typing import NamedTuple

from grader.intake.names import shown, without_upload_suffix
from grader.lms.columns import LOGIN, NUMBER, score_columns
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
from grader.text.tables import Row, Table, header_key

_REST = r"_(?:(?P<attachment>[1-9]\d{0,19})_(?P<file>.+)|(?P<typed>(?:text|link)\.html))"
_ANONYMOUS = re.compile(rf"(?P<name>)(?P<late>LATE_)?(?P<user>anon_[A-Za-z0-9]+){_REST}", re.S)
_NAMED = re.compile(
    # A group called "team_3" keeps its number: it is too short for an id before two long ones.
    r"(?P<name>[^\sA-Z.]*?(?:_\d\d?(?=_\d{3,}_\d{4,}_))?)"
    rf"_(?P<late>LATE_|late_)?(?P<user>[1-9]\d*){_REST}",
    re.S,
)
_DATE = re.compile(r"20\d\d(0[1-9]|1[0-2])[0-3]\d(\d{4}|\d{6})?")
_SCORE_HEADER = re.compile(r"(?P<title>.*?)(?: *\((?P<id>\d+)\))?", re.DOTALL)


class CanvasName(NamedTuple):
    name: str
    user: str
    late: bool
    attachment: int  # 0 for typed text and links
    file: str
    prefix: str


def parse_name(stored: str) -> CanvasName | None:
    match = _ANONYMOUS.fullmatch(stored) or _NAMED.fullmatch(stored)
    if not match:
        return None
    attachment, file = int(match["attachment"] or 0), match["file"] or match["typed"]
    prefix = stored[: match.end("user")]
    return CanvasName(match["name"], match["user"], bool(match["late"]), attachment, file, prefix)


def read(folder: Folder) -> list[Attempt]:
    uploads = {name: upload for name in folder.file_names if (upload := parse_name(name))}
    if not _is_plausible(list(uploads.values()), folder):
        return []
    by_prefix: dict[str, dict[str, CanvasName]] = defaultdict(dict)
    for stored, upload in sorted(uploads.items(), key=lambda item: item[1].attachment):
        by_prefix[upload.prefix][stored] = upload
    return list(map(_attempt, by_prefix.values()))


def _is_plausible(uploads: list[CanvasName], folder: Folder) -> bool:
    """People too put numbers in names: years, dates, versions and student numbers."""
    users = {upload.user for upload in uploads}
    names = {upload.name for upload in uploads} - {""}
    attachments = {upload.attachment for upload in uploads} - {0}
    if attachments and all(one < 100 or _DATE.fullmatch(str(one)) for one in attachments):
        return False
    if len(names) >= 2 * len(users) or (len(names) == 1 and len(users) > 2):
        return False
    # One student's folder, holding files that they downloaded again, is no wrapper.
    return len(users) > 1 or not folder.parts or folder.name.lower().startswith("submissions")


def _attempt(uploads: dict[str, CanvasName]) -> Attempt:
    last = list(uploads.values())[-1]
    newest = {upload.file: stored for stored, upload in uploads.items()}
    attention = [
        f"Both {shown([plain])} and {shown([file])} are here. If two downloads were unpacked "
        "into one folder, grade the newer one alone."
        for file in newest
        for plain in without_upload_suffix(file)
        if plain in newest
    ]
    # Canvas takes feedback back only under a name with the attachment's id as well.
    label = f"{last.prefix}_{last.attachment}" if last.attachment else last.prefix
    return Attempt(
        {last.user: Identity(name=last.name, lms_id=last.user if last.user.isdigit() else "")},
        {stored: file for file, stored in newest.items()},
        HandIn(late=last.late, label=label),
        order=(last.attachment, ""),
        attention=tuple(attention),
    )


def _points_row(table: Table) -> Row | None:
    """Canvas's "Points Possible", in whatever language: it has numbers but no id."""
    ids = [table.column("ID"), table.column(*NUMBER), table.column(*LOGIN)]
    unowned = [row for row in table.rows if not any(map(row.cell, ids))]
    named = (row for row in unowned if "pointspossible" in map(header_key, row.cells))
    read_only = (row for row in unowned if any(cell.startswith("(") for cell in row.cells))
    return next(named, None) or next(read_only, None)


def _looks_like_a_group(student: Student) -> bool:
    return has_a_group_name(student) or any(map(str.isdigit, student.identity.name))


def _feedback_name(identity: Identity, hand_in: HandIn) -> str:
    """Canvas finds the work by its user id and attachment id."""
    has_both = re.search(r"_\d+_\d+(_|$)", hand_in.label)
    return f"{hand_in.label}_{FEEDBACK_PAGE}" if has_both else ""


LMS = Lms(
    name="Canvas",
    read=read,
    id_field="lms_id",
    looks_like_a_group=_looks_like_a_group,
    groups_use_a_members_id=True,
    gradebook=GradebookFormat(
        recognises=lambda table: bool(table.columns("ID") and table.columns("Section")),
        columns=lambda table: score_columns(table, _SCORE_HEADER, _points_row(table)),
        points_row=_points_row,
        above_maximum=AboveMaximum("Above the column's points, which Canvas keeps"),
    ),
    feedback=FeedbackFormat(
        _feedback_name,
        'Upload it with "Re-Upload Submissions". Canvas may show each page under the name '
        "of the file that was handed in, so tell students to save it as .html.",
    ),
)
