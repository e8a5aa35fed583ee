"""A whole class in one zip. Each student's part is read from it under that student's limits."""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from grader.intake.contents import Listed
from grader.intake.names import Parts, is_skipped, shown
from grader.intake.tree import ZippedTree, open_zipped


class ZippedClass(NamedTuple):
    # By each entry's name, its files with paths from there; the entry itself has the empty path.
    entries: dict[str, list[Listed]]
    ignored: list[str]


def read_class(path: Path) -> ZippedClass:
    return _read_class(open_zipped(path), path.stem)


def key_for(name: str) -> str:
    """An entry's name as one harmless part of a path, even on Windows."""
    return name.replace("%", "%25").replace(":", "%3A")


def name_for(key: str) -> str:
    return key.replace("%3A", ":").replace("%25", "%")


@lru_cache(maxsize=1)
def _read_class(tree: ZippedTree, zip_name: str) -> ZippedClass:
    wrapper = _wrapper(tree, zip_name)
    names = [name for name in tree.children(wrapper) if name != ".."]
    exits = [(*folder, "..") for folder in {(), wrapper} if ".." in tree.children(folder)]
    climbing = sorted((*exit, *file.parts) for exit in exits for file in tree.files(exit))
    return ZippedClass(
        {name: list(tree.files((*wrapper, name))) for name in names},
        [f"{shown(parts)} was ignored: it leads out of the zip." for parts in climbing[:20]],
    )


def _wrapper(tree: ZippedTree, zip_name: str) -> Parts:
    """The class's folder, if the zip holds that and not the students themselves."""

    def visible(folder: Parts) -> list[str]:
        return [name for name in tree.children(folder) if not is_skipped(name)]

    def is_only_junk(name: str) -> bool:
        is_implied = (name,) not in tree.listed_folders and bool(tree.children((name,)))
        return is_implied and not visible((name,))

    tops = [name for name in visible(()) if name != ".." and not is_only_junk(name)]
    if len(tops) == 1 and len(visible((tops[0],))) >= (1 if tops[0] == zip_name else 2):
        return (tops[0],)
    return ()
