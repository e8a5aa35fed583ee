"""Find the docstrings of a file without running it, and read examples as doctest does."""

import ast
import doctest
from collections.abc import Iterator

from grader.errors import InputError
from grader.judge.criteria.doctest.sessions import Case, Example, Session, parse
from grader.text.notebook_names import is_notebook
from grader.text.wording import one_line

OF_THE_MODULE = "module"
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def tree_of(text: str, place: str) -> ast.Module:
    try:
        tree = parse(text, "exec")
    except (SyntaxError, ValueError) as error:
        raise InputError(f"{place} does not compile, so it has no examples: {error}.") from None
    assert isinstance(tree, ast.Module)
    return tree


def docstrings_in(tree: ast.Module) -> dict[str, tuple[str, int]]:
    """Those with examples, each with its line. A later definition replaces an earlier one."""
    return {name: (doc, line) for name, doc, line in _docstrings(tree, "") if ">>>" in doc}


def session_of(name: str, text: str, place: str, first_line: int = 1) -> Session:
    return Session(name, [Case(examples_in(text, name, place, first_line))])


def examples_in(text: str, name: str, place: str, first_line: int = 0) -> list[Example]:
    """`first_line` is 0 where the text has no line of its own in the file."""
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
            parse(example.source, "single")
        except (SyntaxError, ValueError) as error:
            if example.exc_msg is None:
                has_lines = first_line and not is_notebook(place)
                where = f"line {first_line + example.lineno}" if has_lines else name
                raise InputError(
                    f"{place}, {where}: the example is not one Python "
                    f"statement ({getattr(error, 'msg', error)}). Begin its further lines with "
                    '"... ". For a backslash in an example, begin the docstring with r.'
                ) from None
    return [Example(one.source, one.want, one.exc_msg, one.options) for one in kept]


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
