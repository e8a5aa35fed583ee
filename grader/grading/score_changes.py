"""Whose score moved since the last reports, and by which criterion."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import msgspec
from msgspec import UNSET, Struct, UnsetType

from grader.grading.store import Store
from grader.report.summary import Summary
from grader.results import Points, Run, over_cap, total
from grader.text.numbers import points

PREVIOUS = "previous.json"


class CriterionScore(Struct, gc=False):
    id: str
    score: Points
    extra_credit: bool = False
    extra_score: Points = 0


class EarlierScore(Struct):
    """The little that is compared of a line of `results.json`."""

    id: str
    status: str
    score: Points | None
    criteria: list[CriterionScore] = []
    extra_credit_cap: Points | UnsetType = UNSET

    @property
    def over_cap(self) -> Points:
        earned = total(one.score if one.extra_credit else one.extra_score for one in self.criteria)
        return over_cap(earned, self.extra_credit_cap)


def earlier_scores(results: Path) -> dict[str, EarlierScore]:
    """From the last finished run, so that an interrupted one hides no move."""
    decoder = msgspec.json.Decoder(EarlierScore)
    try:
        with results.open("rb") as file:
            file.readline()
            found = (decoder.decode(line.rstrip(b",\r\n")) for line in file if line[:1] == b"{")
            return {earlier.id: earlier for earlier in found}
    except (OSError, msgspec.DecodeError):
        return {}


def keep_previous_scores(store: Store, run: Run) -> None:
    """For when a run has judged something. Reporting again, however often, leaves these alone."""
    results = store.folder / "results.json"
    earlier = earlier_scores(results) if _title_in(results) == run.title else {}
    store.keep(PREVIOUS, {id: one.score for id, one in earlier.items()})


def previous_scores(store: Store) -> dict[str, Points | None]:
    """The final scores as they stood before the last run that judged something."""
    return store.kept(PREVIOUS, dict[str, Points | None]) or {}


def _title_in(results: Path) -> str | None:
    """Another assignment's scores are not previous ones."""
    try:
        with results.open("rb") as file:
            return msgspec.json.decode(file.readline() + b"]}", type=Run).title
    except (OSError, msgspec.DecodeError):
        return None


def score_changes(
    before: Mapping[str, EarlierScore], summaries: Sequence[Summary]
) -> Iterator[str]:
    for new in summaries:
        if (old := before.get(new.id)) is None:
            continue
        causes = ", ".join(_causes(old, new))
        if causes or (old.status, old.score) != (new.status, new.score):
            move = f"{new.id}: {_shown(old)} -> {_shown(new)}"
            yield f"{move} ({causes})" if causes else move


def _causes(old: EarlierScore, new: Summary) -> Iterator[str]:
    if old.score is None or new.score is None:
        return
    was = {part.id: part.score for part in old.criteria}
    now = {name: mark.score for name, mark in new.criteria.items()}
    if was == now and old.score == new.score:
        return
    changes = {name: total([now.get(name, 0), -was.get(name, 0)]) for name in now | was}
    changes["cap on extra credit"] = total([old.over_cap, -new.over_cap])
    rest = total([new.score, -old.score, *(-change for change in changes.values())])
    for name, change in [*changes.items(), ("review or deadline", rest)]:
        if abs(change) > 1e-6:
            yield f"{name} {'+' if change > 0 else '-'}{points(abs(change))}"


def _shown(student: EarlierScore | Summary) -> str:
    return student.status.replace("_", " ") if student.score is None else points(student.score)
