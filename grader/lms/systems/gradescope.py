"""Gradescope: `submission_<id>` folders, whose owners are in `submission_metadata.yml`."""

import re
from datetime import datetime
from typing import Any

from grader.errors import InputError
from grader.intake.limits import MEGABYTE, Refusal
from grader.lms.model import Attempt, Folder, Lms
from grader.results import HandIn, Identity
from grader.text.dates import parse_time

METADATA = "submission_metadata.yml"
_MOST_BYTES = 1024 * MEGABYTE  # it holds every attempt's results
_FOLDER = re.compile(r"submission_\d+")
_NO_OWNER = f"{METADATA} does not say whose work this is."
_NO_FOLDER = f"{METADATA} lists a submission, but its folder is not in the download."


def read(folder: Folder) -> list[Attempt]:
    if folder.names.get(METADATA, True) or not any(map(_FOLDER.fullmatch, folder.names)):
        return []
    records = _records(folder)
    names = sorted(filter(_FOLDER.fullmatch, {*records, *folder.names}))
    return [_attempt(name, _mapping(records.get(name)), name in folder.names) for name in names]


def _records(folder: Folder) -> dict[str, Any]:
    from grader.lms.systems.ruby_yaml import load

    try:
        return load(folder.read(METADATA, _MOST_BYTES), without=("history", "results"))
    except Refusal as refusal:
        raise InputError(
            f"{METADATA} cannot be read, because {refusal}. "
            "Export the submissions from Gradescope again."
        ) from None


def _attempt(name: str, record: dict[str, Any], is_here: bool) -> Attempt:
    submitters = record.get("submitters")
    people = map(_identity, submitters if isinstance(submitters, list) else [])
    # The folder's number changes with each attempt, so it will not do for an id.
    owners = {id_: one for one in people if (id_ := one.email.lower() or one.number or one.name)}
    time = parse_time(_text(record, "created_at"))
    faults = {_NO_OWNER: not owners, _NO_FOLDER: not is_here}
    return Attempt(
        owners or {name: Identity()},
        {name: ""} if is_here else {},
        HandIn(time=time, label=name),
        order=(int(datetime.fromisoformat(time).timestamp()) if time else 0, name),
        attention=tuple(fault for fault, applies in faults.items() if applies),
    )


def _identity(submitter: object) -> Identity:
    record = _mapping(submitter)
    return Identity(
        name=_text(record, "name"),
        number=_text(record, "sid"),
        email=_text(record, "email"),
        section=_text(record, "section_name"),
    )


def _mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _text(record: dict[str, Any], key: str) -> str:
    value = record.get(key)
    return value.strip() if isinstance(value, str) else ""


LMS = Lms(
    name="Gradescope",
    read=read,
    index_file=METADATA,
    id_field="email",
    exact_fields=("lms_id", "number"),
)
