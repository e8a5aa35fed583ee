"""Find the tests that start processes of their own, which no sandbox allows."""

import ast
from collections.abc import Collection, Iterator
from pathlib import PurePosixPath

from grader.authoring.importing.draft import Draft
from grader.authoring.importing.source import Source
from grader.authoring.importing.uses import Uses
from grader.source.imports import called_name

# By module, the calls that fork.
_FORKING = {
    "multiprocessing": ("Process", "Pool", "Manager"),
    "concurrent": ("ProcessPoolExecutor",),
    "os": ("fork",),
}


def forking_criteria(draft: Draft, ids: Collection[str]) -> dict[str, str]:
    """Those of `ids` whose tests may fork, each with the file and line of the call."""
    source = Source("", draft.written)
    uses, found = Uses(source), {}
    for criterion in draft.criteria:
        named = criterion.get("suite", []) if criterion["id"] in ids else []
        suites = [named] if isinstance(named, str) else named
        above = [str(up / "conftest.py") for one in suites for up in PurePosixPath(one).parents]
        paths = uses.closure(path for path in [*suites, *above] if path in source.files)
        places = (f"{path}, line {line}" for path in paths for line in _forks_in(source, path))
        if place := next(places, None):
            found[criterion["id"]] = place
    return found


def _forks_in(source: Source, path: str) -> Iterator[int]:
    facts = source.facts(path)
    names = {name for module in _FORKING.keys() & facts.modules for name in _FORKING[module]}
    if any(one.module == "multiprocessing.dummy" for one in facts.imports):  # which has threads
        names -= set(_FORKING["multiprocessing"])
    calls = (node for node in ast.walk(source.tree(path)) if isinstance(node, ast.Call))
    yield from sorted(call.lineno for call in calls if called_name(call) in names)
