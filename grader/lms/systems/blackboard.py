"""Blackboard: flat files named `Title_username_attempt_timestamp[_filename]`, with receipts."""

import re
from collections import defaultdict
from datetime import datetime
from itertools import pairwise
from typing import NamedTuple

from grader.intake.limits import MAX_FILE_BYTES, Refusal
from grader.intake.names import shared_start, split_path
from grader.lms.columns import score_columns
from grader.lms.model import AboveMaximum, Attempt, Folder, GradebookFormat, Lms, has_a_group_name
from grader.results import HandIn, Identity
from grader.text.decoding import decode

# The word before the timestamp is "attempt", but may be translated.
_NAME = re.compile(
    r"(?P<stem>.+?_.+?)_(?P<word>[^\W\d_]+)_(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))",
    re.S,
)
_PERSON = re.compile(r"(.*?)\s*\(([^()]+)\)")
_SCORE_HEADER = re.compile(
    r"(?P<title>.*?) *\[[^\[\]:]*: *(?P<limit>[^\d\[\]]*)(?P<points>\d[\d.,]*)"
    r" *(?P<display>[^\[\]]*)\] *\|(?P<id>\w+)"
)


class BlackboardName(NamedTuple):
    stem: str  # the title and the username, either of which may hold underscores
    time: str
    file: str  # "" for the receipt
    label: str


class Receipt(NamedTuple):
    name: str = ""
    login: str = ""
    title: str = ""
    originals: tuple[tuple[str, str], ...] = ()  # each stored name, and the student's own


def parse_name(stored: str) -> BlackboardName | None:
    match = _NAME.fullmatch(stored)
    if not match:
        return None
    try:
        time = datetime.strptime(match["time"], "%Y-%m-%d-%H-%M-%S")
    except ValueError:
        return None
    return BlackboardName(
        match["stem"], time.isoformat(), match["file"] or "", stored[: match.end("time")]
    )


def parse_receipt(text: str) -> Receipt:
    """Labels are translated, so lines are known by their place."""
    lines = text.strip().split("\n")
    who, title = (*map(_value, lines[:2]), "")[:2]
    person = _PERSON.fullmatch(who)
    name, login = person.groups() if person else (who, "")
    # Comments can imitate the list of files, but the real one comes last.
    start = max(at for at, line in enumerate(lines) if at == 0 or line[:1].strip())
    values = [_value(line) for line in lines[start + 1 :] if line.strip()]
    originals = [(stored, own) for own, stored in list(pairwise(values))[::2]]
    return Receipt(name, login, title, tuple(originals))


def read(folder: Folder) -> list[Attempt]:
    by_label: dict[str, dict[str, BlackboardName]] = defaultdict(dict)
    for name in folder.file_names:
        if stored := parse_name(name):
            by_label[stored.label][name] = stored
    receipts = {label: _receipt(folder, f"{label}.txt") for label in by_label}
    if not any("_attempt_" in label or receipt.login for label, receipt in receipts.items()):
        return []
    stems = {label: next(iter(files.values())).stem for label, files in by_label.items()}
    titles = (_title(stems[label], receipt) for label, receipt in receipts.items())
    usual = next(filter(None, titles), "") or _shared_title(list(stems.values()))
    return [_attempt(files, receipts[label], usual) for label, files in by_label.items()]


def _value(line: str) -> str:
    return line.partition(":")[2].strip()


def _receipt(folder: Folder, name: str) -> Receipt:
    if folder.names.get(name, True):
        return Receipt()
    try:
        return parse_receipt(decode(folder.read(name, MAX_FILE_BYTES)).text)
    except Refusal:  # the names alone say enough
        return Receipt()


def _title(stem: str, receipt: Receipt) -> str:
    if receipt.login and stem.endswith(f"_{receipt.login}"):
        return stem.removesuffix(f"_{receipt.login}")
    return receipt.title if stem.startswith(f"{receipt.title}_") else ""


def _shared_title(stems: list[str]) -> str:
    return shared_start(stems).rpartition("_")[0]


def _attempt(files: dict[str, BlackboardName], receipt: Receipt, usual_title: str) -> Attempt:
    stem, time, _, label = next(iter(files.values()))
    guess = usual_title if stem.startswith(f"{usual_title}_") else stem.rpartition("_")[0]
    title = _title(stem, receipt) or guess
    login = receipt.login or stem[len(title) + 1 :] or stem
    originals = {stored: "".join(split_path(own)[-1:]) for stored, own in receipt.originals}
    return Attempt(
        {login: Identity(name=receipt.name, login=login)},
        {name: originals.get(name) or one.file for name, one in files.items() if one.file},
        HandIn(time=time, label=label),
        order=(0, time),
        own=(f"{label}.txt",),
        task=title,
    )


LMS = Lms(
    name="Blackboard",
    read=read,
    id_field="login",
    looks_like_a_group=has_a_group_name,
    gradebook=GradebookFormat(
        recognises=lambda table: any(_SCORE_HEADER.fullmatch(one.strip()) for one in table.header),
        columns=lambda table: score_columns(table, _SCORE_HEADER),
        above_maximum=AboveMaximum("Above the column's points, which Blackboard allows"),
    ),
)
