"""What a run had to do, and which changes to the assignment made it so."""

import hashlib
import os
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from grader.assignment import Assignment
from grader.assignment.paths import SETTINGS_FILE
from grader.grading.staleness import (
    file_digests,
    judged_by,
    judging_digest,
    libraries_digest,
    name_of,
)
from grader.grading.store import Store

FILE = "inputs.json"


@dataclass
class Effort:
    changed: list[str] = field(default_factory=list)  # since the last finished run
    ran: Counter[str] = field(default_factory=Counter)  # by criterion, for how many submissions
    has_reused: bool = False
    new_work: list[str] = field(default_factory=list)  # entries
    retried: list[str] = field(default_factory=list)  # entries that had a grader error

    def note_entries(self, keys: Mapping[str, str], store: Store) -> None:
        """Those that are about to be judged, each with its key."""
        for id, key in keys.items():
            if (record := store.of_same_work(id, key)) is None:
                self.new_work.append(id)
            elif record.summary.status == "grader_error":
                self.retried.append(id)


def inputs_of(assignment: Assignment, layers: Collection[str], source: Path) -> dict[str, str]:
    """A digest of each, by the name that the instructor is told."""
    inputs = {
        os.fsencode(name_of(file, assignment)).decode(errors="replace"): digest
        for file, digest in file_digests(assignment, source).items()
    }
    settings = msgspec.json.encode(judged_by(assignment.settings))
    return inputs | {
        SETTINGS_FILE: hashlib.sha256(settings).hexdigest(),
        "the grader": judging_digest(),
        "Python or its packages": libraries_digest(assignment.settings, layers),
    }


def changes_since_kept(store: Store, inputs: dict[str, str]) -> list[str]:
    before = store.kept(FILE, dict[str, str]) or inputs
    return [name for name in before | inputs if before.get(name) != inputs.get(name)]


def keep_inputs(store: Store, inputs: dict[str, str]) -> None:
    store.keep(FILE, inputs)
