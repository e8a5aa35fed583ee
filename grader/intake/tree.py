"""Look into a class or a download in the same way whether it is a zip or has been unpacked."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Protocol

from grader.intake import limits
from grader.intake.contents import Listed
from grader.intake.folders import is_folder, list_file, list_folder
from grader.intake.limits import Refusal
from grader.intake.names import Parts, shown

MAX_WRAPPERS = 3
_DEPTH = MAX_WRAPPERS + 2  # the wrappers, a student's folder, and the names in that


class Tree(Protocol):
    def children(self, folder: Parts) -> dict[str, bool]:
        """By name, whether each is a folder."""

    def files(self, path: Parts) -> Iterable[Listed]:
        """The files below `path`, with paths from there. A file itself has the empty path."""


def open_tree(source: Path) -> Tree:
    if source.is_dir():
        return _Folder(source)
    return open_zipped(source)


def open_zipped(path: Path) -> "ZippedTree":
    status = path.stat()
    return _zipped(path, (status.st_mtime_ns, status.st_size))


class _Folder:
    def __init__(self, root: Path) -> None:
        self._root = root

    def children(self, folder: Parts) -> dict[str, bool]:
        return {path.name: is_folder(path) for path in self._root.joinpath(*folder).iterdir()}

    def files(self, path: Parts) -> Iterable[Listed]:
        place = self._root.joinpath(*path)
        return list_folder(place) if is_folder(place) else [list_file(place, ())]


class ZippedTree:
    def __init__(self, path: Path) -> None:
        from grader.intake.zips import Zip

        self._name = shown([path.name])
        self._children: dict[Parts, dict[str, bool]] = defaultdict(dict)
        self._below: dict[Parts, list[Listed]] = defaultdict(list)
        archive = Zip(path, self._name, limits.MAX_CLASS_INDEX_BYTES)
        self.listed_folders = set(archive.folders())  # those with an entry of their own
        for folder in sorted(self.listed_folders):
            self._add(folder, None)
        for file in archive.files():
            self._add(file.parts, file)

    def children(self, folder: Parts) -> dict[str, bool]:
        return self._children.get(folder, {})

    def files(self, path: Parts) -> Iterable[Listed]:
        if path[-1] not in self.children(path[:-1]):
            raise Refusal(f"{shown(path)} is no longer in {self._name}.")
        return [file._replace(parts=file.parts[len(path) :]) for file in self._below.get(path, ())]

    def _add(self, parts: Parts, file: Listed | None) -> None:
        for depth, name in enumerate(parts[:_DEPTH]):
            siblings = self._children[parts[:depth]]
            siblings[name] = siblings.get(name, False) or not file or depth < len(parts) - 1
            if file:
                self._below[parts[: depth + 1]].append(file)


@lru_cache(maxsize=1)
def _zipped(path: Path, _version: tuple[int, int]) -> ZippedTree:
    """Cached, since every student would otherwise pay for reading the whole index."""
    return ZippedTree(path)
