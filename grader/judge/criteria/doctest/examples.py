"""Read the examples in a file's docstrings, without running the file."""

import ast
import doctest
import functools
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from grader.errors import InputError
from grader.source.notebooks.format import NotANotebook, read_notebook
from grader.source.notebooks.joining import convert_notebook
from grader.text.decoding import decode_source
from grader.text.files import files_under
from grader.text.notebook_names import is_notebook, python_name
from grader.text.wording import did_you_mean, one_line

OF_THE_MODULE = "module"
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


class Session(NamedTuple):
    """The examples of one docstring."""

    name: str  # such as "Stack.push"
    examples: list[doctest.Example]

    def is_of(self, name: str) -> bool:
        return f"{self.name}.".startswith(f"{name}.")

    @property
    def names(self) -> set[str]:
        """The variables and attributes that its examples use."""
        nodes = (node for one in self.examples for node in ast.walk(_parsed(one.source)))
        return {getattr(node, "id", "") or getattr(node, "attr", "") for node in nodes} - {""}

    def as_text(self) -> str:
        return "".join(as_typed(one.source) + one.want for one in self.examples)


def as_typed(source: str) -> str:
    return ">>> " + source.removesuffix("\n").replace("\n", "\n... ") + "\n"


def read_sessions(root: Path, place: str) -> list[Session]:
    if not (root / place).is_file():
        python = [f.relative_to(root).as_posix() for f in files_under(root) if f.suffix == ".py"]
        remedy = did_you_mean(place, python, "Name a Python file whose docstrings hold them.")
        raise InputError(f"there is no file of examples called {place!r}. {remedy}")
    return _sessions_in((root / place).read_bytes(), place)


@functools.cache
def _sessions_in(data: bytes, place: str) -> list[Session]:
    text = _code_in(data, place) if is_notebook(place) else decode_source(data).text
    if not python_name(place).lower().endswith(".py"):
        found = [session_of(Path(place).stem, text, place)]
    else:
        try:
            tree = _parse(text, "exec")
        except (SyntaxError, ValueError) as error:
            raise InputError(f"{place} does not compile, so it has no examples: {error}.") from None
        # A later definition takes the place of an earlier one, as it does for doctest.
        texts = {name: (doc, line) for name, doc, line in _docstrings(tree, "") if ">>>" in doc}
        found = [session_of(name, doc, place, line) for name, (doc, line) in texts.items()]
    if found := [one for one in found if one.examples]:
        return found
    raise InputError(
        f"{place} has no examples. Write them in a docstring, each on a line that begins with "
        '">>> ", and with its result on the line below.'
    )


def _code_in(notebook: bytes, place: str) -> str:
    try:
        return convert_notebook(read_notebook(notebook), python_name(place)).text
    except NotANotebook as reason:
        raise InputError(f"{place} is no notebook, because {reason}. Save it again.") from None


def session_of(name: str, text: str, place: str, first_line: int = 1) -> Session:
    try:
        examples = doctest.DocTestParser().get_examples(text, name)
    except ValueError as error:
        raise InputError(
            f"{place}: {one_line(str(error))}. Put a space after >>>, and indent an example's "
            "lines alike. For a backslash in an example, begin the docstring with r."
        ) from None
    kept = [one for one in examples if not one.options.get(doctest.SKIP)]
    for example in kept:
        try:
            _parse(example.source, "single")
        except (SyntaxError, ValueError) as error:
            if example.exc_msg is None:
                where = name if is_notebook(place) else f"line {first_line + example.lineno}"
                raise InputError(
                    f"{place}, {where}: the example is not one Python "
                    f"statement ({getattr(error, 'msg', error)}). Begin its further lines with "
                    '"... ". For a backslash in an example, begin the docstring with r.'
                ) from None
    return Session(name, kept)


def _docstrings(owner: ast.AST, name: str) -> Iterator[tuple[str, str, int]]:
    if isinstance(owner, (ast.Module, *DEFINITIONS)):
        if doc := ast.get_docstring(owner, clean=False):
            yield name or OF_THE_MODULE, doc, owner.body[0].lineno
        if isinstance(owner, ast.FunctionDef | ast.AsyncFunctionDef):
            return  # doctest does not look inside a function
    for child in ast.iter_child_nodes(owner):
        if isinstance(child, DEFINITIONS):
            yield from _docstrings(child, f"{name}.{child.name}".lstrip("."))
        elif isinstance(child, ast.stmt | ast.ExceptHandler):
            yield from _docstrings(child, name)


def _parse(source: str, mode: str) -> ast.AST:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        tree: ast.AST = ast.parse(source, mode=mode)
    return tree


def _parsed(source: str) -> ast.AST:
    try:
        return _parse(source, "exec")
    except (SyntaxError, ValueError):  # it is meant to show that error
        return ast.Module([], [])
