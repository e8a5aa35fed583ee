"""The scores of a class, counted in about ten bands of equal width."""

import math
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from grader.report.summary import Summary
from grader.results import Points, as_points, exact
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
    # A band that starts at 2.3 would seem to say that somebody scored that.
    width = math.ceil(exact(full) / _BANDS) if full >= _BANDS / 2 else exact(full) / _BANDS
    count = math.ceil(exact(full) / width)
    scores = [student.score for student in summaries if student.score is not None]
    counts = Counter(max(exact(score) // width, 0) for score in scores if score < full)
    edges = [*(points(as_points(Fraction(band * width))) for band in range(count)), points(full)]
    bands = [
        Band(edges[band], f"{edges[band]} to under {edges[band + 1]}", counts[band])
        for band in range(count)
    ]
    bands.append(Band(edges[-1], f"{edges[-1]}, full marks", scores.count(full), is_full=True))
    if above := sum(score > full for score in scores):
        bands.append(Band("+", f"more than {edges[-1]}", above, is_full=True))
    return bands
