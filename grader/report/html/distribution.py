"""The scores of a class, counted in about ten bands of equal width."""

import math
from collections import defaultdict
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
    ids: Sequence[str] = ()


def distribution(summaries: Sequence[Summary], full: Points) -> list[Band]:
    """Full marks have a band to themselves, as has anything above. No score is in no band."""
    if full <= 0:
        return []
    # A band that starts at 2.3 would seem to say that somebody scored that.
    width = math.ceil(exact(full) / _BANDS) if full >= _BANDS / 2 else exact(full) / _BANDS
    count = math.ceil(exact(full) / width)
    ids = defaultdict(list)
    for student in summaries:
        if (score := student.score) is not None:
            band = max(exact(score) // width, 0) if score < full else count + (score > full)
            ids[band].append(student.id)
    edges = [*(points(as_points(Fraction(band * width))) for band in range(count)), points(full)]
    names = [(edges[band], f"{edges[band]} to under {edges[band + 1]}") for band in range(count)]
    names.append((edges[-1], f"{edges[-1]}, full marks"))
    if count + 1 in ids:
        names.append(("+", f"more than {edges[-1]}"))
    return [
        Band(start, words, len(ids[band]), band >= count, ids[band])
        for band, (start, words) in enumerate(names)
    ]
