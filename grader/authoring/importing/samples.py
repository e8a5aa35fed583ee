"""Find the Python files that tests read as text, such as the input of a bracket checker."""

import posixpath
import re
from collections.abc import Collection, Iterator
from pathlib import PurePosixPath

from grader.authoring.importing.names import is_reference
from grader.authoring.importing.source import Source
from grader.source.facts import Facts

_FOLDER = re.compile(r"(?i)(test[_-]?)?(data|samples?|fixtures?|inputs?|resources)")
_LISTING = frozenset("glob iglob rglob listdir iterdir scandir walk".split())


def is_in_sample_folder(path: str) -> bool:
    return any(map(_FOLDER.fullmatch, path.split("/")[:-1]))


def samples_in(source: Source, tests: Facts, code: Collection[str]) -> Iterator[str]:
    """Those in a folder that the tests name. `code` has the files that are imported or run."""
    pieces = {piece for one in tests.strings for piece in re.split(r"[\\/]", one)}
    is_listed = ".py" in tests.strings or not tests.called.isdisjoint(_LISTING)
    folders = {"", *map(posixpath.dirname, code)}
    names = set(map(posixpath.basename, code))
    for path in source.python:
        file = PurePosixPath(path)
        if posixpath.dirname(path) in folders or file.name in names or is_reference(path):
            continue
        is_reached = is_listed or file.name in pieces
        if is_reached and not pieces.isdisjoint(file.parts[:-1][-2:]):
            yield path
