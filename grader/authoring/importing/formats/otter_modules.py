"""Notebooks whose questions are answered in Python files that they import."""

import ast
import json

from grader.assignment import module_name
from grader.authoring.importing.source import Source
from grader.authoring.importing.versions import is_unfinished
from grader.judge.criteria.doctest.examples import DEFINITIONS
from grader.judge.criteria.doctest.sessions import Session
from grader.source.facts import facts_of, parse
from grader.source.notebooks.files import notebooks_in
from grader.source.notebooks.magics import to_python


def tested_modules(source: Source, code: str, sessions: list[Session]) -> list[str]:
    """The files beside the notebook that it imports, and whose definitions the tests use."""
    used = {name for one in sessions for name in one.names}
    imported = facts_of(code).modules
    beside = [path for path in source.python if "/" not in path and module_name(path) in imported]
    return [path for path in beside if used & _defined_in(source.tree(path))]


def students_among(modules: list[str], source: Source, notebook: str) -> list[str]:
    """A module that is reloaded as it changes, or has empty functions, is being written."""
    lines = (line for cell in _code_cells(source, notebook) for line in cell.split("\n"))
    reloads = any(line.split()[:1] == ["%autoreload"] for line in lines)
    return [path for path in modules if reloads or is_unfinished({path: source.files[path]})]


def cells_for_tests(source: Source, notebook: str, modules: list[str]) -> bytes:
    """The notebook's code alone, less any draft of what the modules define, which would hide it."""
    theirs = {name for path in modules for name in _defined_in(source.tree(path))}
    cells: list[dict[str, object]] = [
        {"cell_type": "code", "metadata": {}, "execution_count": None, "outputs": [], "source": one}
        for one in _code_cells(source, notebook)
        if not theirs & _defined_in(parse("\n".join(to_python(one.split("\n"), ""))))
    ]
    whole = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(whole, indent=1).encode()


def _code_cells(source: Source, path: str) -> list[str]:
    found = notebooks_in({path: source.files[path]}) if path in source.files else {}
    return [cell.text for one in found.values() for cell in one.cells if cell.kind == "code"]


def _defined_in(tree: ast.Module) -> set[str]:
    return {one.name for one in tree.body if isinstance(one, DEFINITIONS)}
