"""Share a class out among markers, each of whom gets a copy of the output folder."""

import re
import secrets
import shutil
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from grader.errors import InputError
from grader.grading.store import Store
from grader.marking.graded_class import GradedClass
from grader.review.decisions import SHEET
from grader.review.editing import sheet_bytes
from grader.text.wording import natural_order

SHARE = "share.json"  # in a copy
TEAM = "team.json"  # in the folder that was shared out


class Share(Struct, frozen=True):
    id: str
    marker: str
    students: frozenset[str]


class Team(Struct):
    bases: dict[str, bytes] = {}  # by a share's id, its sheet when it was made or last merged


def share_in(store: Store) -> Share | None:
    return store.kept(SHARE, Share)


def share_out(
    folder: Path, markers: Sequence[str], output: Path, *, by_section: bool
) -> list[tuple[Share, Path]]:
    places = _places(folder, markers, output)
    course = GradedClass(folder)
    with course.store.locked():
        team = course.store.kept(TEAM, Team) or Team()
        shares = [
            Share(secrets.token_hex(8), marker.strip(), frozenset(students))
            for marker, students in zip(
                markers, _divided(course, len(markers), by_section), strict=True
            )
        ]
        for share, place in zip(shares, places, strict=True):
            left_out = shutil.ignore_patterns("lock", "*.lock", "work", ".~lock.*", "~$*", TEAM)
            shutil.copytree(folder, place, ignore=left_out, dirs_exist_ok=True)
            Store(place).keep(SHARE, share)
            team.bases[share.id] = sheet_bytes(place / SHEET)
        course.store.keep(TEAM, team)
    return list(zip(shares, places, strict=True))


def _places(folder: Path, markers: Sequence[str], output: Path) -> list[Path]:
    names = ["-".join(re.findall(r"\w+", marker)) for marker in markers]
    if not all(names) or len({name.casefold() for name in names}) < len(names):
        raise InputError("Give each marker a name of their own, with a letter or a digit in it.")
    if output.resolve().is_relative_to(folder.resolve()):
        raise InputError(f"The copies cannot go inside {folder}. Name another folder with -o.")
    for place in (output / name for name in names):
        if place.exists() and (not place.is_dir() or any(place.iterdir())):
            raise InputError(f"{place} exists, and may hold marks. Name another folder with -o.")
    return [output / name for name in names]


def _divided(course: GradedClass, markers: int, by_section: bool) -> list[list[str]]:
    """Partners stay together, in the section of the one who handed the work in."""
    batches = defaultdict(list)
    for student, credit in course.credits.items():
        holder = credit.holder
        batches[holder.identity.section if by_section else holder.id].append(student)
    if by_section and len(batches) < markers:
        raise InputError(
            f"The class has fewer sections ({len(batches.keys() - {''})}) than there are markers. "
            "Grade with a --roster that has them, or leave out --by-section."
        )

    def size(students: list[str]) -> int:
        holders = (id for id in students if course.credits[id].holder.id == id)
        return sum(bool(course.work_of(id)) for id in holders)

    shares: list[list[str]] = [[] for _ in range(markers)]
    loads = [0] * markers
    for key in sorted(batches, key=lambda key: (-size(batches[key]), natural_order(key))):
        least = min(range(markers), key=lambda at: (loads[at], len(shares[at])))
        shares[least] += batches[key]
        loads[least] += size(batches[key])
    return shares
