"""A whole class in one zip. Each student's part is read from it under that student's limits."""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from grader.intake import limits
from grader.intake.contents import Listed
from grader.intake.names import Parts, is_skipped, shown
from grader.intake.zips import Zip


class ZippedClass(NamedTuple):
    # By each entry's name, its files with paths from there; the entry itself has the empty path.
    entries: dict[str, list[Listed]]
    ignored: list[str]


def read_class(path: Path) -> ZippedClass:
    status = path.stat()
    return _read_class(path, (status.st_mtime_ns, status.st_size))


def key_for(name: str) -> str:
    """An entry's name as one harmless part of a path, even on Windows."""
    return name.replace("%", "%25").replace(":", "%3A")


def name_for(key: str) -> str:
    return key.replace("%3A", ":").replace("%25", "%")


@lru_cache(maxsize=1)
def _read_class(path: Path, _version: tuple[int, int]) -> ZippedClass:
    """Cached, since every student would otherwise pay for reading the whole index."""
    archive = Zip(path, shown([path.name]), limits.MAX_CLASS_INDEX_BYTES)
    files = list(archive.files())
    paths = [file.parts for file in files] + list(archive.folders())
    depth = int(_is_wrapped(paths, path.stem))
    entries: dict[str, list[Listed]] = {
        parts[depth]: [] for parts in paths if _has_entry(parts, depth)
    }
    for file in files:
        if _has_entry(file.parts, depth):
            entries[file.parts[depth]].append(file._replace(parts=file.parts[depth + 1 :]))
    climbing = [parts for parts in paths if ".." in parts[: depth + 1]]
    ignored = [f"{shown(parts)} was ignored: it leads out of the zip." for parts in climbing[:20]]
    return ZippedClass(entries, ignored)


def _has_entry(parts: Parts, depth: int) -> bool:
    if len(parts) <= depth or ".." in parts[: depth + 1]:
        return False
    return not any(map(is_skipped, parts[:depth]))


def _is_wrapped(paths: list[Parts], zip_name: str) -> bool:
    """Whether the zip holds the class's folder, not the students themselves."""
    visible = [parts[:2] for parts in paths if not any(map(is_skipped, parts[:2]))]
    tops = {parts[0] for parts in visible} - {".."}
    inside = {parts[1] for parts in visible if len(parts) > 1 and parts[0] in tops}
    return len(tops) == 1 and len(inside) >= (1 if zip_name in tops else 2)
