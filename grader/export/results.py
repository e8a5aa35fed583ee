"""Read from `results.json` just what the exports need."""

import json
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Raw, Struct

from grader.errors import InputError
from grader.lms.model import Lms
from grader.lms.systems import lms_named
from grader.results import FORMAT, HandIn, Identity, Points, Run, SubmissionResult, exact

Shape = TypeVar("Shape")


class _Criterion(Struct):
    status: str


class _Adjustment(Struct):
    kind: str


class FinalResult(Struct):
    """One student's final result."""

    id: str
    status: str
    score: Points | None
    max_score: Points
    identity: Identity = Identity()
    hand_in: HandIn = HandIn()
    criteria: list[_Criterion] = []
    adjustments: list[_Adjustment] = []
    work_of: str = ""
    attention: list[str] = []
    disputes: list[str] = []
    in_conflict: bool = False
    sources: Raw = Raw(b"{}")  # decoded one student at a time

    @property
    def shown(self) -> str:
        name = self.identity.name
        return f"{self.id} ({name})" if name and name != self.id else self.id

    @property
    def withheld(self) -> str:
        """Why there is no score to hand on; empty if there is one."""
        if self.score is None:
            return "nothing handed in" if self.status == "missing" else "grader error"
        if self.in_conflict:
            return "two markers disagree, and review.csv still has a proposed row"
        if self.disputes:
            return "a failure is in doubt, and review.csv has no comment or override for them alone"
        unmarked = any(one.status == "unmarked" for one in self.criteria)
        return "not fully marked" if unmarked and not self.is_overridden else ""

    @property
    def is_overridden(self) -> bool:
        return any(one.kind == "override" for one in self.adjustments)

    def scaled(self, points: Fraction | None) -> Fraction:
        score = exact(self.score or 0)
        return score * points / exact(self.max_score) if points and self.max_score else score

    def files(self) -> dict[str, str]:
        try:
            return msgspec.json.decode(self.sources, type=dict[str, str])
        except msgspec.DecodeError:
            raise InputError(f"The stored sources of {self.id} are damaged. Grade again.") from None


class Results(Struct):
    submissions: list[FinalResult]
    format: int = FORMAT
    title: str = ""
    download: str = ""
    warnings: list[str] = []

    @property
    def lms(self) -> Lms:
        """Where the work was downloaded."""
        return lms_named(self.download)


class _Named(Struct):
    id: str


class _Undecoded(Struct):
    submissions: list[Raw]


class WholeResults:
    """For reports that are rendered anew. Nothing is read until one is."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / "results.json"

    @cached_property
    def run(self) -> Run:
        return _decoded(self._path, self._data, Run)

    def result(self, student: str) -> SubmissionResult:
        return _decoded(self._path, self._by_id[student], SubmissionResult)

    @cached_property
    def _data(self) -> bytes:
        return _in_utf8(self._path)

    @cached_property
    def _by_id(self) -> dict[str, Raw]:
        submissions = _decoded(self._path, self._data, _Undecoded).submissions
        return {_decoded(self._path, one, _Named).id: one for one in submissions}


def read_results(folder: Path) -> Results:
    path = folder / "results.json"
    if not path.is_file():
        raise InputError(f"{folder} holds no results.json. Name the folder that `grade` wrote.")
    results = _decoded(path, _in_utf8(path), Results)
    if results.format != FORMAT:
        raise InputError(f"{path} is from another version of grader. Grade again with this one.")
    return results


def _in_utf8(path: Path) -> bytes:
    data = path.read_bytes()
    encoding = json.detect_encoding(data)
    try:
        return data if encoding == "utf-8" else data.decode(encoding).encode()
    except UnicodeError as error:
        raise _damaged(path, error) from None


def _decoded(path: Path, data: bytes | Raw, shape: type[Shape]) -> Shape:
    try:
        return msgspec.json.decode(data, type=shape)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise _damaged(path, error) from None


def _damaged(path: Path, error: Exception) -> InputError:
    return InputError(f"{path} is damaged: {error}. Run `grader report` to fix it.")
