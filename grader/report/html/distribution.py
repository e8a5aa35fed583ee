"""The scores of a class, counted in tenths of the full score."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from grader.report.summary import Summary
from grader.results import Points, exact
from grader.text.numbers import points

_BANDS = 10


class Band(NamedTuple):
    start: str
    words: str
    students: int
    is_full: bool = False


def distribution(summaries: Sequence[Summary], full: Points) -> list[Band]:
    """Full marks have a band to themselves, as has anything above. No score is in no band."""
    if full <= 0:
        return []
    counts = Counter(
        _BANDS + 1 if student.score > full else max(exact(student.score) * _BANDS // exact(full), 0)
        for student in summaries
        if student.score is not None
    )
    edges = [points(full * band / _BANDS) for band in range(_BANDS + 1)]
    bands = [
        Band(edges[band], f"{edges[band]} to under {edges[band + 1]}", counts[band])
        for band in range(_BANDS)
    ]
    bands.append(Band(edges[-1], f"{edges[-1]}, full marks", counts[_BANDS], is_full=True))
    if above := counts[_BANDS + 1]:
        bands.append(Band("+", f"more than {edges[-1]}", above, is_full=True))
    return bands
