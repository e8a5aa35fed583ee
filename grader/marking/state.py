"""What the marking app knows: the class, and the review sheet as it is on disk now."""

import hashlib
import threading
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import msgspec

from grader.marking.graded_class import GradedClass
from grader.marking.likenesses import Likenesses
from grader.marking.team import share_in
from grader.review.decisions import SHEET, Decision
from grader.review.editing import Change, Saved, save, sheet_bytes, table_of
from grader.review.sheet import Entry, SheetReader


class Marking:
    """Hold `lock` while using it."""

    def __init__(self, folder: Path, marker: str = "") -> None:
        self.folder, self.lock = folder, threading.RLock()
        self.course = GradedClass(folder)
        self.share = share_in(self.course.store)
        self.marker = marker or (self.share.marker if self.share else "")
        self.likenesses = Likenesses()
        self.queued: set[str] = set()  # all who have needed a person, so that the list is steady
        self._reader = self._new_reader()
        self._saved: Saved | None = None
        self._entries: dict[str, list[Entry]] = {}

    @property
    def sheet(self) -> Saved:
        """As of the last `look`."""
        return self._saved or self.look()

    @property
    def version(self) -> str:
        """Changes with anything that a screen shows."""
        grading = self.course.grading
        digests = [one.digest for one in self.course.judged.values()]
        data = self.sheet.data + msgspec.json.encode((digests, grading.rules, grading.students))
        return hashlib.sha256(data).hexdigest()[:16]

    def look(self) -> Saved:
        path = self.folder / SHEET
        data = sheet_bytes(path)
        if self._saved and self._saved.data == data:
            return self._saved
        table = table_of(path, data)
        return self._keep(Saved(data, table, self._reader.read(table), []))

    def save(self, changes: Sequence[Change]) -> list[Change]:
        """Return the changes that undo these."""
        return self._keep(save(self.folder / SHEET, changes, self._reader.read, self._saved)).undo

    def take(self, course: GradedClass) -> None:
        """After a report or a run."""
        earlier, self.course = self.course, course
        if (earlier.grading.rules, earlier.history.work.keys()) != (
            course.grading.rules,
            course.history.work.keys(),
        ):
            self._reader, self._saved = self._new_reader(), None

    def entries_of(self, student: str) -> list[Entry]:
        """Their own rows and their partners', but for faulty ones."""
        return [one for id in self.course.sharers(student) for one in self._entries.get(id, ())]

    def decisions_of(self, student: str) -> list[Decision]:
        return [one.decision for one in self.entries_of(student) if one.decision]

    def _new_reader(self) -> SheetReader:
        return SheetReader(self.course.grading.rules, self.course.history.work)

    def _keep(self, saved: Saved) -> Saved:
        self._saved, self._entries = saved, defaultdict(list)
        for entry in saved.sheet.entries:
            if entry.decision and not entry.faults:
                self._entries[entry.student].append(entry)
        return saved
