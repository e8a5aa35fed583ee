"""Whether a suite may read a file that it does not import. In doubt, it may."""

import ast
from collections.abc import Iterable, Iterator
from fnmatch import fnmatch
from pathlib import Path

from grader.source.facts import mentions, parse
from grader.source.imports import called_name
from grader.source.suite_files import SuiteFiles

MATCHING = frozenset("glob iglob rglob".split())
LISTING = frozenset("fwalk iterdir listdir scandir walk".split())
LOADING = frozenset("__import__ exec import_module pkgutil runpy spec_from_file_location".split())
LONGEST_LIST = 1 << 20  # bytes


def within_reach(suites: Iterable[str], files: SuiteFiles, others: Iterable[Path]) -> set[Path]:
    """Those of the `others` that the suites may read, with all that they import or name."""
    modules = files.reached_from(suites)
    facts, patterns = files.facts_in(modules), set[str]()
    for module in modules:
        if files.facts_in([module]).names & MATCHING:
            patterns.update(_patterns_in(parse(files.text(module))))
    reads_anything = facts.uses_linter or bool(files.other_packages(suites))
    named = files.named_by(suites)
    # A data file may list others.
    data = {*named, *files.used_by(suites), *files.data.values()}
    lists = (file for file in data if file.suffix != ".py" and _is_short(file))
    strings = "\n".join([facts.string_lines, *map(files.text, lists)])

    def may_read(file: Path) -> bool:
        if facts.names & LISTING or any(fnmatch(file.name, pattern) for pattern in patterns):
            return True
        if file.suffix == ".py":
            is_named = file.stem in facts.names or mentions(strings, file.stem)
            return is_named or bool(facts.names & LOADING)
        is_at_top = file.parent == files.assignment.folder
        parts = file.stem, file.suffix, "" if is_at_top else file.parent.name
        return reads_anything or any(mentions(strings, part) for part in parts)

    return {*modules, *named, *filter(may_read, others)}


def _is_short(file: Path) -> bool:
    return file.is_file() and file.stat().st_size <= LONGEST_LIST


def _patterns_in(tree: ast.Module) -> Iterator[str]:
    """For the last part of a path. What is worked out as the suite runs may be anything."""
    for node in ast.walk(tree):
        if isinstance(node, ast.alias) and node.name in MATCHING and node.asname:
            yield "*"
        elif isinstance(node, ast.Call) and called_name(node) in MATCHING:
            first = node.args[0] if node.args else node
            parts = first.values if isinstance(first, ast.JoinedStr) else [first]
            texts = (str(one.value) if isinstance(one, ast.Constant) else "*" for one in parts)
            yield "".join(texts).rpartition("/")[2] or "*"
