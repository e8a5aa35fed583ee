"""Read the tests in a file or a folder of examples, in any of the formats."""

import functools
from pathlib import Path, PurePosixPath

from grader.errors import InputError
from grader.judge.criteria.doctest import ok, otter, scheme
from grader.judge.criteria.doctest.examples import docstrings_in, session_of, tree_of
from grader.judge.criteria.doctest.questions import assigned, is_question, literal, question_of
from grader.judge.criteria.doctest.sessions import Format, Session
from grader.source.notebooks.format import NotANotebook, read_notebook
from grader.source.notebooks.joining import Converted, convert_notebook
from grader.text.decoding import decode_source
from grader.text.files import files_under
from grader.text.notebook_names import is_notebook, python_name
from grader.text.wording import did_you_mean, natural_order


def read_sessions(root: Path, place: str, format: Format, module: str) -> list[Session]:
    """`module` is the student's. Only otter's tests may be a folder."""
    places = [place]
    if format == "otter" and (root / place).is_dir():
        names = [file.name for file in (root / place).glob("[!._]*.py")]
        places = [f"{place}/{name}" for name in sorted(names, key=natural_order)]
    elif not (root / place).is_file():
        python = [f.relative_to(root).as_posix() for f in files_under(root) if f.suffix == ".py"]
        remedy = did_you_mean(place, python, "Name a Python file whose docstrings hold them.")
        raise InputError(f"there is no file of examples called {place!r}. {remedy}")
    files = ((root / one).read_bytes() for one in places)
    read = map(functools.partial(sessions_of, format=format, module=module), files, places)
    if found := [session for sessions in read for session in sessions]:
        return found
    if format == "otter":
        raise InputError(f"{place} has no tests. Name otter's tests/, or a notebook that has them.")
    raise InputError(
        f"{place} has no examples. Write them in a docstring, each on a line that begins with "
        '">>> ", and with its result on the line below.'
    )


@functools.cache
def sessions_of(data: bytes, place: str, format: Format, module: str) -> list[Session]:
    stem = PurePosixPath(place).stem
    if format == "otter" and is_notebook(place):
        tests = otter.tests_in_notebook(data).items()
        return [
            one for name, test in tests for one in otter.of_test(name, test, f"{place}, {name}")
        ]
    text = converted(data, place).text if is_notebook(place) else decode_source(data).text
    if format == "otter":
        return otter.of_test(stem, text, place)
    if format == "ok" and place.endswith(scheme.SUFFIX):
        return [scheme.of_file(PurePosixPath(place).name, text)]
    if python_name(place).lower().endswith(".py"):
        tree = tree_of(text, place)
        if format == "ok" and is_question(tree):
            return ok.of_question(stem, question_of(literal(assigned("test", tree), place), place))
        texts = docstrings_in(tree)
    else:
        texts = {stem: (text, 1)}
    found = [
        ok.of_docstring(name, doc, module) if format == "ok" else session_of(name, doc, place, line)
        for name, (doc, line) in texts.items()
    ]
    return [one for one in found if one.examples]


@functools.cache
def converted(notebook: bytes, place: str) -> Converted:
    try:
        return convert_notebook(read_notebook(notebook), python_name(place))
    except NotANotebook as reason:
        raise InputError(f"{place} is no notebook, because {reason}. Save it again.") from None
