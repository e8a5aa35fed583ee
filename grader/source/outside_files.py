"""Find what suites use from outside the assignment's folder, such as a course's ../common/."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from grader.source.facts import Facts, combined, facts_of
from grader.text.decoding import decode
from grader.text.files import files_under

LEVELS_ABOVE = 2
LONGEST_PATH = 200


def outside_files(root: Path, suites: Iterable[Path], facts: Facts, local: set[str]) -> list[Path]:
    """The modules that they import and the files that they name, in the folders that they name.

    `local` are the modules that come from elsewhere. Only code that knows its own place can reach
    out, and a folder is never taken whole, since it may hold anything.
    """
    starts = [*(suite.parent for suite in suites), root, *root.parents[:LEVELS_ABOVE]]
    return files_reached(starts, facts, local, lambda file: root not in file.parents)


def files_reached(
    starts: list[Path], facts: Facts, local: set[str], is_wanted: Callable[[Path], bool]
) -> list[Path]:
    """From these folders, the last of which holds all the others."""
    if "__file__" not in facts.names:
        return []
    found: dict[Path, None] = {}
    while True:
        names = [name for name in facts.strings if 0 < len(name) < LONGEST_PATH]
        folders = list(dict.fromkeys(starts))
        for _ in range(LEVELS_ABOVE):
            folders = list(dict.fromkeys([*folders, *_named(folders, names, Path.is_dir)]))
        folders = [one for one in folders if one.is_relative_to(starts[-1])]
        files = [*_named(folders, names, Path.is_file), *_modules(folders, facts.modules - local)]
        new = [
            file
            for file in files
            if file not in found and file.is_relative_to(starts[-1]) and is_wanted(file)
        ]
        if not new:
            return sorted(found)
        found |= dict.fromkeys(new)
        texts = [decode(file.read_bytes()).text for file in new if file.suffix == ".py"]
        facts = combined([facts, *map(facts_of, texts)])


def folders_named(starts: list[Path], facts: Facts) -> list[Path]:
    """Those below the starts."""
    names = [name for name in facts.strings if 0 < len(name) < LONGEST_PATH]
    names += [name.partition("*")[0].rpartition("/")[0] for name in names if "*" in name]
    found = _named(starts, names, Path.is_dir) if "__file__" in facts.names else []
    return sorted({one for one in found if starts[-1] in one.parents and one not in starts})


def _named(
    folders: list[Path], names: list[str], is_wanted: Callable[[Path], bool]
) -> Iterator[Path]:
    places = (
        os.path.normpath(f"{folder}/{name}") for folder in map(str, folders) for name in names
    )
    for place in places:
        try:
            is_there = os.access(place, os.R_OK) and is_wanted(Path(place))
        except (OSError, ValueError):  # most strings are no path
            continue
        if is_there:
            yield Path(place)


def _modules(folders: list[Path], names: Iterable[str]) -> Iterator[Path]:
    for folder in folders:
        for name in filter(str.isidentifier, names):
            if os.access(f"{folder}/{name}.py", os.R_OK):
                yield folder / f"{name}.py"
            elif os.access(f"{folder}/{name}", os.R_OK) and any((folder / name).glob("*.py")):
                yield from (file for file in files_under(folder / name) if file.suffix == ".py")
