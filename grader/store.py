"""The output folder. Each result is stored whole as it finishes, so a run can be picked up."""

import contextlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from grader.errors import InputError
from grader.report.summary import Summary, summarise
from grader.results import Run, SubmissionResult

PRIVATE_FOLDER = ".grader"


class Stored(msgspec.Struct):
    key: str  # a digest of all that the result depends on
    summary: Summary
    result: msgspec.Raw


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.private = folder / PRIVATE_FOLDER
        self._records = self.private / "results"
        self._finals = self.private / "final"  # only those that differ from the judge's
        self._pages = folder / "students"

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        from filelock import FileLock, Timeout

        if self.folder.exists() and not self.folder.is_dir():
            raise InputError(f"{self.folder} is a file. Name a folder for the reports with -o.")
        for folder in (self._records, self._finals, self._pages):
            folder.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(self.private / "lock").acquire(timeout=0)
        except Timeout:
            raise InputError(
                f"Another run is writing to {self.folder}. Wait for it, or use another with -o."
            ) from None
        with lock:
            yield

    def reusable(self, student: str, key: str) -> Summary | None:
        try:
            stored = self._read(student)
        except (OSError, msgspec.DecodeError):
            return None
        is_current = stored.key == key and stored.summary.status != "grader_error"
        return stored.summary if is_current else None

    def lacks_page(self, student: str) -> bool:
        return not self._page(student).is_file()

    def result(self, student: str) -> SubmissionResult:
        """As the judge left it."""
        return msgspec.json.decode(self._read(student).result, type=SubmissionResult)

    def save(self, result: SubmissionResult, page: str, key: str) -> Summary:
        summary = summarise(result)
        record = Stored(key, summary, msgspec.Raw(msgspec.json.encode(result)))
        # The record vouches for the page, so it goes first and comes back last.
        self._record(result.id).unlink(missing_ok=True)
        self.write(self._page(result.id), [page.encode()])
        self.write(self._record(result.id), [msgspec.json.encode(record)])
        return summary

    def is_amended(self, student: str) -> bool:
        return self._final(student).is_file()

    def save_final(self, result: SubmissionResult, page: str, *, amended: bool) -> Summary:
        # An amended page must never be there without the file that says so.
        if amended:
            self.write(self._final(result.id), [msgspec.json.encode(result)])
        self.write(self._page(result.id), [page.encode()])
        if not amended:
            self._final(result.id).unlink(missing_ok=True)
        return summarise(result)

    def keep_only(self, students: set[str]) -> None:
        """Remove the pages of those who are no longer in the class, lest they be sent.

        Their records stay, so that naming the wrong SOURCE once loses nothing.
        """
        for record in list(self._records.glob("*.json")):
            if record.stem not in students:
                self._page(record.stem).unlink(missing_ok=True)

    def write_results(self, run: Run, students: Iterable[str]) -> None:
        """Stream `results.json`, so that its size never weighs on memory."""

        def pieces() -> Iterator[bytes]:
            yield msgspec.json.encode(run)[:-1] + b',"submissions":['
            for number, student in enumerate(students):
                yield (b",\n" if number else b"\n") + self._final_json(student)
            yield b"\n]}\n"

        self.write(self.folder / "results.json", pieces())

    def write(self, path: Path, pieces: Iterable[bytes]) -> None:
        """Whatever happens, the file holds either all of the old or all of the new."""
        partial = self.private / "partial"
        try:
            with partial.open("wb") as file:
                file.writelines(pieces)
            os.replace(partial, path)  # noqa: PTH105
        finally:
            partial.unlink(missing_ok=True)

    def _read(self, student: str) -> Stored:
        return msgspec.json.decode(self._record(student).read_bytes(), type=Stored)

    def _final_json(self, student: str) -> bytes:
        if self.is_amended(student):
            return self._final(student).read_bytes()
        return bytes(self._read(student).result)

    def _final(self, student: str) -> Path:
        return self._finals / f"{student}.json"

    def _record(self, student: str) -> Path:
        return self._records / f"{student}.json"

    def _page(self, student: str) -> Path:
        return self._pages / f"{student}.html"
