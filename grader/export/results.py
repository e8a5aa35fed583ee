"""Read from `results.json` just what the exports need."""

import json
from fractions import Fraction
from pathlib import Path

import msgspec
from msgspec import Raw, Struct

from grader.errors import InputError
from grader.lms.model import Lms
from grader.lms.systems import lms_named
from grader.results import FORMAT, HandIn, Identity, Points, exact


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
        if self.disputes:
            return "a failure is in doubt, and review.csv has no comment or override yet"
        overridden = any(one.kind == "override" for one in self.adjustments)
        unmarked = any(one.status == "unmarked" for one in self.criteria)
        return "not fully marked" if unmarked and not overridden else ""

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


def read_results(folder: Path) -> Results:
    path = folder / "results.json"
    if not path.is_file():
        raise InputError(f"{folder} holds no results.json. Name the folder that `grade` wrote.")
    data = path.read_bytes()
    try:
        if (encoding := json.detect_encoding(data)) != "utf-8":
            data = data.decode(encoding).encode()
        results = msgspec.json.decode(data, type=Results)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise InputError(f"{path} is damaged: {error}. Run `grader report` to fix it.") from None
    if results.format != FORMAT:
        raise InputError(f"{path} is from another version of grader. Grade again with this one.")
    return results
