"""The output folder. Each result is stored whole as it finishes, so a run can be picked up.

A page is removed before the record that it shows is replaced, so a page that exists is current.
"""

import contextlib
import hashlib
import time
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TypeVar

import msgspec

from grader.errors import InputError
from grader.report.summary import Summary, summarise
from grader.results import Run, SubmissionResult
from grader.review.decisions import PRIVATE_FOLDER, Rules
from grader.submission import Student
from grader.text.files import write_whole
from grader.text.wording import printable

LAST_RUN = "course.json"
LOG = "grader.log"
PATIENCE = 3  # seconds; the marking app holds the folder for a moment after each save

Data = TypeVar("Data")


def fingerprint_in(key: str) -> str:
    """The part of a judged record's key that is of the submission alone."""
    return key.partition(":")[2]


class StoredHeader(msgspec.Struct, frozen=True):
    """The first line of a stored result's file, which is quick to decode. The result follows."""

    key: str  # a digest of all that the result depends on
    digest: str  # of the result itself, which may differ under one key
    summary: Summary

    @property
    def fingerprint(self) -> str:
        """Of the submission alone, in a judged record."""
        return fingerprint_in(self.key)


class GradingRun(msgspec.Struct, kw_only=True, frozen=True):
    """The class of the last finished `grade`: all that reporting needs besides the records."""

    run: Run
    rules: Rules
    students: list[Student]
    keys: dict[str, str]  # by entry
    assignment: bytes  # its folder, whose name need not be UTF-8
    engine: str  # a digest of the grader that rendered the pages
    conditions: str = ""  # how the keys of the latest judging begin


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.private = folder / PRIVATE_FOLDER
        self._judged = self.private / "results"  # by entry
        self._runs = self.private / "runs"  # by entry
        self._finals = self.private / "final"  # by student; only those that differ from the judge's
        self._pages = folder / "students"
        self._staff_pages = folder / "staff"
        self._unfinished = self.private / "unfinished"

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        from filelock import FileLock, Timeout

        if self.folder.exists() and not self.folder.is_dir():
            raise InputError(f"{self.folder} is a file. Name a folder for the reports with -o.")
        for folder in (self._judged, self._finals, self._pages):
            folder.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(self.private / "lock").acquire(timeout=PATIENCE)
        except Timeout:
            raise InputError(
                f"Another run is writing to {self.folder}. Wait for it, or use another with -o."
            ) from None
        with lock:
            yield

    def mark_unfinished(self) -> None:
        """Until `results.json` is next written, it may be behind the records and the pages."""
        self.private.mkdir(parents=True, exist_ok=True)
        self._unfinished.touch()

    @property
    def is_unfinished(self) -> bool:
        return self._unfinished.exists()

    def current(self, keys: Mapping[str, str]) -> dict[str, StoredHeader]:
        """By entry, the whole judged records that were made under these keys."""
        found = ((entry, _header(self._judged / f"{entry}.json")) for entry in keys)
        return {entry: one for entry, one in found if one and one.key == keys[entry]}

    def reusable(self, keys: Mapping[str, str]) -> dict[str, StoredHeader]:
        current = self.current(keys).items()
        return {entry: one for entry, one in current if one.summary.status != "grader_error"}

    def judged_header(self, entry: str) -> StoredHeader | None:
        return _header(self._judged / f"{entry}.json")

    def of_same_work(self, entry: str, key: str) -> StoredHeader | None:
        """Its judged record, if that is of the work in this key, under whatever conditions."""
        record = self.judged_header(entry)
        return record if record and record.fingerprint == fingerprint_in(key) else None

    def judged_result(self, entry: str) -> SubmissionResult:
        return _decoded(_second_line(self._judged / f"{entry}.json"))

    def judged_part(self, entry: str, shape: type[Data]) -> Data:
        """Just the fields that `shape` has, which is quicker."""
        return msgspec.json.decode(_second_line(self._judged / f"{entry}.json"), type=shape)

    def save_judged(self, result: SubmissionResult, key: str) -> StoredHeader:
        if not self.is_amended(result.id):
            self._remove_pages(result.id)
        return self._save(self._judged, result, key)

    def runs(self, entry: str) -> bytes:
        """What running its code showed, at its last grading. Nothing if that is damaged."""
        try:
            digest, _, data = (self._runs / f"{entry}.json").read_bytes().partition(b"\n")
        except OSError:
            return b""
        return data if digest == _digest(data).encode() else b""

    def has_runs(self, entry: str) -> bool:
        return (self._runs / f"{entry}.json").is_file()

    def save_runs(self, entry: str, runs: bytes) -> None:
        self.write(self._runs / f"{entry}.json", [_digest(runs).encode(), b"\n", runs])

    def final(self, student: str) -> StoredHeader | None:
        return _header(self._finals / f"{student}.json")

    def final_result(self, student: str) -> SubmissionResult:
        return _decoded(self._final_json(student))

    def is_amended(self, student: str) -> bool:
        return (self._finals / f"{student}.json").is_file()

    def save_final(self, result: SubmissionResult, key: str) -> StoredHeader:
        self._remove_pages(result.id)
        return self._save(self._finals, result, key)

    def drop_final(self, student: str) -> None:
        if self.is_amended(student):
            self._remove_pages(student)
            (self._finals / f"{student}.json").unlink()

    def has_pages(self, record: StoredHeader) -> bool:
        page, staff_page = self.pages(record.summary.id)
        return page.is_file() and (not record.summary.has_staff_page or staff_page.is_file())

    def pages(self, student: str) -> tuple[Path, Path]:
        """The student's own, and the staff's."""
        return self._pages / f"{student}.html", self._staff_pages / f"{student}.html"

    def save_pages(self, student: str, page: str, staff_page: str) -> None:
        own, staff = self.pages(student)
        if staff_page:
            self.write(staff, [staff_page.encode()])
        self.write(own, [page.encode()])

    def keep_only(self, students: set[str]) -> None:
        """Remove the pages of those who are no longer in the class, lest they be sent.

        Their records stay, so that naming the wrong SOURCE once loses nothing.
        """
        for record in [*self._judged.glob("*.json"), *self._finals.glob("*.json")]:
            if record.stem not in students:
                self._remove_pages(record.stem)

    def log(self, entry: str, text: str) -> None:
        with (self.folder / LOG).open("a", encoding="utf-8", errors="backslashreplace") as file:
            file.write(f"{time.strftime('%Y-%m-%d %H:%M:%S')} {entry}\n{printable(text)}\n")

    def keep(self, name: str, data: object) -> None:
        if name == LAST_RUN:
            self.mark_unfinished()
        self.write(self.private / name, [msgspec.json.encode(data)])

    def kept(self, name: str, shape: type[Data]) -> Data | None:
        return _first_line(self.private / name, shape)

    def write_results(self, run: Run, students: Iterable[str]) -> None:
        """Stream `results.json`, so that its size never weighs on memory."""

        def pieces() -> Iterator[bytes]:
            yield msgspec.json.encode(run)[:-1] + b',"submissions":['
            for number, student in enumerate(students):
                yield (b",\n" if number else b"\n") + self._final_json(student)
            yield b"\n]}\n"

        self.write(self.folder / "results.json", pieces())
        self._unfinished.unlink(missing_ok=True)

    def write(self, path: Path, pieces: Iterable[bytes]) -> None:
        write_whole(path, pieces, via=self.private / "partial")

    def _save(self, folder: Path, result: SubmissionResult, key: str) -> StoredHeader:
        data = msgspec.json.encode(result)
        record = StoredHeader(key, _digest(data), summarise(result))
        self.write(folder / f"{result.id}.json", [msgspec.json.encode(record), b"\n", data])
        return record

    def _final_json(self, student: str) -> bytes:
        folder = self._finals if self.is_amended(student) else self._judged
        return _second_line(folder / f"{student}.json")

    def _remove_pages(self, student: str) -> None:
        for page in self.pages(student):
            page.unlink(missing_ok=True)


def _first_line(path: Path, shape: type[Data]) -> Data | None:
    try:
        with path.open("rb") as file:
            return msgspec.json.decode(file.readline(), type=shape)
    except (OSError, msgspec.DecodeError, UnicodeError):
        return None


def _second_line(path: Path) -> bytes:
    if record := _whole_record(path):
        return record[1]
    raise InputError(f"{path} is damaged or gone. Run `grader grade` on the whole class again.")


def _header(path: Path) -> StoredHeader | None:
    record = _whole_record(path)
    return record[0] if record else None


def _whole_record(path: Path) -> tuple[StoredHeader, bytes] | None:
    """None for one that a crash or a broken copy has damaged, so that it is made again."""
    try:
        first, _, data = path.read_bytes().partition(b"\n")
        header = msgspec.json.decode(first, type=StoredHeader)
    except (OSError, msgspec.DecodeError, UnicodeError):
        return None
    return (header, data) if header.digest == _digest(data) else None


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:24]


def _decoded(data: bytes) -> SubmissionResult:
    return msgspec.json.decode(data, type=SubmissionResult)
