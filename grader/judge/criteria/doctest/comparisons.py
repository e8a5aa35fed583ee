"""Notice work whose own `__eq__` may have answered an example such as `>>> x == 5`."""

import ast
from collections.abc import Iterable
from pathlib import Path

from grader.source.facts import parse
from grader.source.notebooks.files import as_python
from grader.source.student_code import Sources
from grader.text.decoding import decode_source
from grader.text.files import read_files
from grader.text.wording import listed

METHODS = frozenset({"__eq__", "__ne__", "__lt__", "__le__", "__gt__", "__ge__", "__contains__"})
FOR_STAFF = (
    "{} defines {}, and the assignment's own code does not. An example that compares, such as "
    "`x == 5`, may have passed on that method's word."
)


def unasked_comparisons(sources: Sources, assignment: Path, examples: str) -> list[str]:
    """A line for staff about each file that compares in its own way, unless that is the task."""
    found = {path: _defined_in(sources.nodes(path)) for path in sources.trees}
    if not any(found.values()):
        return []
    asked = _defined_by_staff(assignment, examples)
    return [
        FOR_STAFF.format(path, listed(sorted(names - asked)))
        for path, names in found.items()
        if names - asked
    ]


def _defined_by_staff(assignment: Path, examples: str) -> set[str]:
    versions = [read_files(assignment / one) for one in ("solution", "starter")]
    if (assignment / examples).is_file():
        versions.append({examples: (assignment / examples).read_bytes()})
    code = (data for one in versions for path, data in as_python(one).items() if path[-3:] == ".py")
    return _defined_in(node for data in code for node in ast.walk(parse(decode_source(data).text)))


def _defined_in(nodes: Iterable[ast.AST]) -> set[str]:
    names = set()
    for node in nodes:
        match node:
            case (
                ast.FunctionDef(name)
                | ast.Name(name, ast.Store())
                | ast.Attribute(attr=name, ctx=ast.Store())
                | ast.Constant(str(name))  # as given to setattr() or type()
            ):
                names.add(name)
    return names & METHODS
