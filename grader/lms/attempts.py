"""Choose each student's latest attempt, and make one entry of it however many share it."""

from collections import defaultdict
from pathlib import Path

from grader.intake.entries import Ids
from grader.intake.names import Parts, folded, shown
from grader.intake.tree import open_tree
from grader.intake.zipped_class import key_for
from grader.lms.model import Attempt
from grader.lms.repeats import first_hand_in
from grader.submission import Entry, Piece, Student
from grader.text.wording import listed


def latest_work(
    attempts: list[Attempt], source: Path, wrappers: Parts
) -> tuple[list[Entry], list[Student]]:
    histories: dict[str, list[Attempt]] = defaultdict(list)
    for attempt in sorted(attempts, key=lambda one: one.order):
        for owner in attempt.owners:
            histories[owner].append(attempt)
    ids = Ids()
    students = {owner: ids.claim(owner) for owner in sorted(histories)}
    entries: dict[str, Entry] = {}  # by label
    found = []
    for owner, student in students.items():
        *earlier, last = histories[owner]
        label = last.hand_in.label
        if label not in entries:
            id_ = student if len(last.owners) == 1 else ids.claim("+".join(sorted(last.owners)))
            entries[label] = _entry(id_, last, source, wrappers)
        attention = (*last.attention, *_doubts(earlier, last, source, wrappers))
        hand_in = first_hand_in(earlier, last, lambda one: _entry("", one, source, wrappers))
        found.append(Student(student, entries[label].id, last.owners[owner], hand_in, attention))
    return sorted(entries.values(), key=lambda entry: folded(entry.id)), found


def _entry(id_: str, attempt: Attempt, source: Path, wrappers: Parts) -> Entry:
    pieces = tuple(Piece((*wrappers, stored), own) for stored, own in attempt.files.items())
    first = (*wrappers, next(iter(attempt.files), attempt.hand_in.label))
    path = source.joinpath(*(first if source.is_dir() else map(key_for, first)))
    return Entry(id_, path, source, pieces)


def _doubts(earlier: list[Attempt], last: Attempt, source: Path, wrappers: Parts) -> list[str]:
    """Why the latest attempt may not be the one that its owner meant to be graded."""
    if not earlier:
        return []
    doubts = [doubt for attempt in earlier for doubt in attempt.attention]
    if others := sorted({attempt.task for attempt in earlier} - {last.task}):
        doubts.append(
            f"The download mixes assignments: this is the work for {shown([last.task])}, not "
            f"for {listed(shown([task]) for task in others)}. Grade each download by itself."
        )
    before = {name for attempt in earlier for name in _names(attempt, source, wrappers)}
    if lacking := sorted(before - _names(last, source, wrappers)):
        doubts.append(
            f"The latest of {len(earlier) + 1} attempts was graded. Only an earlier one holds "
            f"{listed(shown([name]) for name in lacking)}."
        )
    return doubts


def _names(attempt: Attempt, source: Path, wrappers: Parts) -> set[str]:
    names = set(filter(None, attempt.files.values()))
    for stored in (stored for stored, own in attempt.files.items() if not own):
        try:
            names.update(open_tree(source).children((*wrappers, stored)))
        except OSError:  # its owner is told when it is taken in
            continue
    return {name for name in names if not name.startswith(".")}
