"""The sections of a class. A roster lists all of a student's in one cell, as a phrase."""

import re
from collections.abc import Collection, Iterable

from grader.text.wording import natural_order

_BETWEEN = re.compile(r",? (?:and|und|et|en|och|og|y|&) |[,;|] *")
_MOST_PARTS = 12


def split_sections(cells: Iterable[str]) -> dict[str, list[str]]:
    """The sections that each cell names."""
    known = set(cells)
    return {cell: list(dict.fromkeys(filter(None, _split(cell, known)))) for cell in known}


def in_natural_order(names: Iterable[str]) -> list[str]:
    """Lab 2 comes before Lab 10."""
    return sorted(names, key=lambda name: (natural_order(name.casefold()), name))


def _split(cell: str, known: Collection[str]) -> list[str]:
    """Only on evidence, since one section may be called Data and Society."""
    joints = list(_BETWEEN.finditer(cell))
    if len(joints) >= _MOST_PARTS:
        return [part.strip() for part in _BETWEEN.split(cell)]
    halves = [(cell[: one.start()].strip(), cell[one.end() :].strip()) for one in joints]
    halves = [pair for pair in halves if all(pair)]
    for left, right in halves:
        if left in known or right in known:
            return [*_split(left, known), *_split(right, known)]
    for left, right in halves:
        if _are_alike(left, right):
            return [*_split(left, known), *_split(right, known)]
    return [cell]


def _are_alike(left: str, right: str) -> bool:
    ours, theirs = left.split(), right.split()
    return (
        ours[0] == theirs[0]
        or ours[-1] == theirs[-1]
        or all(re.search(r"\d", half) for half in (left, right))
        or max(len(ours[0]), len(theirs[0].rstrip(",;"))) == 1
    )
