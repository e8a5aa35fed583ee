"""Brightspace: `number-number - Name - date`, as a folder or as the start of a file's name."""

import re
from collections import defaultdict
from typing import NamedTuple

from grader.intake.names import shown
from grader.lms.columns import score_columns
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
from grader.lms.times import read_time
from grader.results import HandIn, Identity
from grader.text.tables import Table

_NAME = re.compile(
    r"(?P<user>\d+)-(?P<task>\d+) - (?P<name>.+?)(?: - _?|_ ?|- )"
    r"(?P<date>(?=(?:(?! - ).)*(?<!\d)20\d\d(?!\d))"  # it has a year, unlike a name
    r"(?:(?! - ).)+)"
    r"(?: - (?P<file>.+))?",
    re.S,
)
_NUMBER = re.compile(r"\(?\b([A-Za-z]{0,3}\d{5,})\b\)?")
# Some sites put the login before the name, or after it. "van" and its like are part of the name.
_LOGIN = (
    r"\(?(?!(?:v[ao]n|de[lnr]?|d[aiou]s?|l[ae]|te[nr]?|[ae]l|bin)(?![\w.@-]))"
    r"(?P<login>[a-z][a-z0-9._@-]+|[A-Z]+\d[A-Z\d]*)\)?"
)
_WITH_LOGIN = (
    re.compile(rf"{_LOGIN}[ ,-]* (?P<name>.*[^a-z\d ,.'-].*)"),
    re.compile(rf"(?P<name>.*[^a-z\d ,.'-].*?)[ ,-]* {_LOGIN}"),
)
_SCORE_HEADER = re.compile(
    r"(?P<title>.*) Points Grade *(?:<.*?Max ?Points: *(?P<points>\d[\d.,]*).*>|<.*>)?",
    re.IGNORECASE,
)


class BrightspaceName(NamedTuple):
    user: str
    task: str
    name: str
    date: str
    file: str
    label: str


def parse_name(stored: str) -> BrightspaceName | None:
    match = _NAME.fullmatch(stored)
    if not match:
        return None
    user, task, name, date, file = match.groups("")
    return BrightspaceName(user, task, name.strip(" -"), date, file, stored[: match.end("date")])


def read(folder: Folder) -> list[Attempt]:
    by_label: dict[str, dict[str, BrightspaceName]] = defaultdict(dict)
    for stored, is_folder in folder.names.items():
        if (part := parse_name(stored)) and (is_folder or part.file):
            by_label[part.label][stored] = part
    parts = [part for files in by_label.values() for part in files.values()]
    # Which number is the user's is undocumented. It cannot be one that different people share.
    swapped = len({part.user for part in parts}) == 1 < len({part.name for part in parts})
    swapped = swapped and len({part.task for part in parts}) > 1
    # It is a setting of the site, so a few names that look that way are only names.
    names = {_without_number(part.name) for part in parts}
    forms = (one for one in _WITH_LOGIN if 2 * len(list(filter(one.fullmatch, names))) > len(names))
    form = next(forms, None)
    return [_attempt(files, swapped, form) for files in by_label.values()]


def _without_number(name: str) -> str:
    return " ".join(_NUMBER.sub("", name).split()).strip(" ,-")


def _attempt(
    files: dict[str, BrightspaceName], swapped: bool, with_login: re.Pattern[str] | None
) -> Attempt:
    part = next(iter(files.values()))
    user, task = (part.task, part.user) if swapped else (part.user, part.task)
    number = _NUMBER.search(part.name)
    name, login = _without_number(part.name), ""
    if with_login and (found := with_login.fullmatch(name)):
        name, login = found["name"], found["login"]
    time = read_time(part.date)
    unread = (
        f'The date "{shown([part.date])}" was not understood. Check whether this work is late, '
        "and that it is the latest attempt."
    )
    return Attempt(
        {user: Identity(name=name, login=login, number=number[1] if number else "", lms_id=user)},
        {stored: one.file for stored, one in files.items()},
        HandIn(time=time, label=part.label),
        order=(0, time),
        task=task,
        attention=() if time else (unread,),
    )


def _is_gradebook(table: Table) -> bool:
    has_scores = any(_SCORE_HEADER.fullmatch(header.strip()) for header in table.header)
    return has_scores or bool(table.columns("End-of-Line Indicator"))


LMS = Lms(
    name="Brightspace",
    read=read,
    index_file="index.html",
    looks_like_a_group=has_a_group_name,
    gradebook=GradebookFormat(
        recognises=_is_gradebook,
        columns=lambda table: score_columns(table, _SCORE_HEADER),
        above_maximum=AboveMaximum(
            "Above the column's points, which Brightspace cuts to the maximum by default",
            'To keep the extra points, tick "Can Exceed" on the grade item before you import. '
            "Its category and the final grade have such a setting too.",
        ),
    ),
    feedback=FeedbackFormat(
        lambda identity, hand_in: f"{hand_in.label}/{FEEDBACK_PAGE}",
        'Upload it with "Add Feedback Files".',
    ),
)
