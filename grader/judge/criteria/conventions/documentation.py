"""Docstrings on the public interface, and the pages that pydoc makes of them."""

import ast
import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from grader.assignment import module_name
from grader.judge.case import Case
from grader.results import Frame, Problem
from grader.text.decoding import decode
from grader.text.header_fields import is_blank
from grader.text.wording import listed

Definition = ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef

# pydoc's markup changed in Python 3.11. Its title and its anchors did not.
_TITLE = re.compile(r"<title>\s*(?:Python|Pydoc): (?:module|package) ([\w.]+)\s*</title>", re.I)
_DOCUMENTED_ELSEWHERE = ("setter", "deleter", "overload")


def docstring_problems(trees: dict[str, ast.Module]) -> Iterator[Problem]:
    for path, tree in trees.items():
        bare = [
            (name, node.lineno)
            for name, node in _public(tree.body)
            if is_blank(ast.get_docstring(node) or "")
        ]
        if bare:
            names = listed(f"{name} (line {line})" for name, line in bare)
            yield Problem(
                cause="documentation",
                message=f"In {path}, {names} {'has' if len(bare) == 1 else 'have'} no docstring.",
                hint='Say what it does, in """triple quotes""", right under its `def` or `class`.',
                frames=[Frame(path, bare[0][1])],
            )


def _public(body: list[ast.stmt], owner: str = "") -> Iterator[tuple[str, Definition]]:
    for node in body:
        if not isinstance(node, Definition) or node.name.startswith("_"):
            continue
        if not any(ast.unparse(one).endswith(_DOCUMENTED_ELSEWHERE) for one in node.decorator_list):
            yield owner + node.name, node
        if isinstance(node, ast.ClassDef):
            yield from _public(node.body, f"{owner}{node.name}.")


def documented_file(page: str, files: tuple[str, ...]) -> str:
    """The source file whose pydoc page has this name, or ""."""
    module = PurePosixPath(page).name.removesuffix(".html")
    return next((f for f in files if f.endswith(".py") and module_name(f) == module), "")


def pydoc_problems(pages: tuple[str, ...], case: Case) -> Iterator[Problem]:
    for page in pages:
        path = documented_file(page, case.assignment.settings.files)
        if page in case.submission.unusable:
            yield case.submission.unusable[page]
        elif fault := _fault_of(page, path, case):
            command = f"python -m pydoc -w {module_name(path)}"
            hint = f"Run `{command}` in your project's folder, and hand in the page that it writes."
            yield Problem(cause="documentation", message=f"{page} {fault}.", hint=hint)


def _fault_of(page: str, path: str, case: Case) -> str:
    if page not in case.submission.files:
        return "is missing"
    html = decode(case.submission.files[page]).text
    if not (title := _TITLE.search(html)):
        return "is not a page that pydoc wrote"
    if not f".{title[1]}".casefold().endswith(f".{module_name(path)}".casefold()):
        return f"is the page of the module {title[1][:80]}, not of {module_name(path)}"
    defined = [name for name, _ in _public(case.sources.trees[path].body) if "." not in name]
    anchors = set(re.findall(r'<a (?:name|id)="-?(\w+)"', html))
    if defined and anchors.isdisjoint(defined):
        return f"does not describe {listed(defined)}, so it was not made from your {path}"
    return ""
