"""What the small installed packages that a suite imports do on its behalf."""

import functools
from collections.abc import Iterable
from importlib.machinery import PathFinder
from itertools import islice
from pathlib import Path

from grader.source.facts import TOOLS, Facts, combined, facts_of
from grader.text.decoding import decode

MOST_FILES = 30  # a larger package is a library, and no course's own helper
RUNNERS = frozenset({"grader", "pytest", *TOOLS})


def facts_of_packages(names: Iterable[str]) -> Facts:
    return combined(_facts_of_package(name) for name in names if name not in RUNNERS)


@functools.cache
def _facts_of_package(name: str) -> Facts:
    """Nothing is imported."""
    spec = PathFinder.find_spec(name)
    if spec is None:
        return Facts()
    folders = map(Path, spec.submodule_search_locations or ())
    found = (file for folder in folders for file in folder.rglob("*.py"))
    files = list(islice(found, MOST_FILES + 1)) or [Path(spec.origin or "")]
    if len(files) > MOST_FILES:
        return Facts()
    texts = [decode(file.read_bytes()).text for file in files if file.suffix == ".py"]
    # Parsing is slow, and a text without these words has neither name.
    return combined(facts_of(text) for text in texts if "chdir" in text or "subprocess" in text)
