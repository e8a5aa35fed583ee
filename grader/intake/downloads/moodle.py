"""Moodle: `Name_number_assignsubmission_plugin`, as a folder or as the start of a file's name."""

import re
from collections import defaultdict
from typing import NamedTuple

from grader.intake.downloads.model import Attempt, Folder
from grader.results import HandIn, Identity

_NAME = re.compile(
    r"(?P<name>.+?)(?:_(?P<number>\d*))?_assignsubmission_(?P<plugin>[a-z0-9]+)(?:_(?P<file>.*))?",
    re.S,
)


class Part(NamedTuple):
    name: str
    number: str  # the participant's or the group's; the default group has none
    plugin: str
    file: str
    label: str


def parse_name(stored: str) -> Part | None:
    match = _NAME.fullmatch(stored)
    if not match:
        return None
    label = stored[: match.start("file")] if match["file"] else stored
    return Part(match["name"], match["number"] or "", match["plugin"], match["file"] or "", label)


def read(folder: Folder) -> list[Attempt]:
    by_owner: dict[str, dict[str, Part]] = defaultdict(dict)
    for stored, is_folder in folder.names.items():
        if (part := parse_name(stored)) and (is_folder or part.file):
            by_owner[part.number or part.name][stored] = part
    names = {part.name for parts in by_owner.values() for part in parts.values()}
    # Blind marking calls everybody by one word, in the site's language.
    blind = len(names) == 1 and (names == {"Participant"} or len(by_owner) > 1)
    blind = blind and not any(" " in name for name in names)
    return [_attempt(owner, parts, blind) for owner, parts in by_owner.items()]


def _attempt(owner: str, parts: dict[str, Part], blind: bool) -> Attempt:
    main = min(parts.values(), key=lambda part: part.plugin != "file")
    return Attempt(
        {owner: Identity(name="" if blind else main.name, lms_id=main.number)},
        {stored: part.file for stored, part in parts.items()},
        HandIn(label=main.label, group="" if main.number else main.name),
    )
