"""Find the tests that start processes of their own, which no sandbox allows."""

from collections.abc import Collection, Iterator

from grader.authoring.importing.draft import Draft, suites_of
from grader.authoring.importing.source import Source
from grader.authoring.importing.uses import Uses, with_conftests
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
        suites = suites_of(criterion) if criterion["id"] in ids else []
        paths = uses.closure(path for path in with_conftests(suites) if path in source.files)
        places = (f"{path}, line {line}" for path in paths for line in _forks_in(source, path))
        if place := next(places, None):
            found[criterion["id"]] = place
    return found


def _forks_in(source: Source, path: str) -> Iterator[int]:
    facts = source.facts(path)
    names = {name for module in _FORKING.keys() & facts.modules for name in _FORKING[module]}
    if any(one.module == "multiprocessing.dummy" for one in facts.imports):  # which has threads
        names -= set(_FORKING["multiprocessing"])
    yield from sorted(call.lineno for call in source.calls(path) if called_name(call) in names)
