"""Files with doctests: alone, with a point for each docstring, or with the settings of ok."""

import ast
import posixpath
from typing import get_args

from grader.authoring.importing.draft import Draft, Format, LeftOut, Table
from grader.authoring.importing.formats import doctests_ok, folder
from grader.authoring.importing.formats.doctests_roles import EXAMPLES, draft_for_examples
from grader.authoring.importing.source import Source
from grader.authoring.importing.suites import TIMEOUT, id_for
from grader.authoring.importing.uses import Uses
from grader.errors import InputError
from grader.judge.criteria.doctest import Option
from grader.judge.criteria.doctest.examples import docstrings_in
from grader.judge.criteria.doctest.questions import assigned
from grader.judge.criteria.doctest.reading import sessions_of
from grader.text.files import Files


def recognise(source: Source) -> bool:
    if doctests_ok.settings_file(source):
        return True
    return bool(_with_examples(source)) and not folder.recognise(source)


def read(source: Source, solution: Files) -> Draft:
    if settings := doctests_ok.settings_file(source):
        return doctests_ok.read(source, settings, solution)
    files = _with_examples(source)
    helpers = {use.path for path in files for use in Uses(source).imported_by(path, False)}
    files = [path for path in files if path not in helpers] or files
    found = {path: sessions_of(source.files[path], path, "doctest", "") for path in files}
    sessions = [one for some in found.values() for one in some]
    draft = draft_for_examples(source, files, sessions, solution)
    if source.chosen:
        draft.title = posixpath.splitext(source.chosen)[0]
    for path in filter(found.get, files):
        draft.written[f"{EXAMPLES}/{path}"] = source.files[path]
        draft.add(_criterion(path, len(found[path]), source.tree(path)))
        if assigned("__test__", source.tree(path)):
            draft.left_out.append(LeftOut(f"`__test__` in {path}", "the file is read, and not run"))
    for path in _with_examples(source):
        if path not in files:
            why = "another file imports it, so it is taken to be provided"
            draft.left_out.append(LeftOut(f"The examples in {path}", why))
    if not sessions:
        raise InputError("Every example is skipped, so there is no test. Nothing was written.")
    return draft


def _with_examples(source: Source) -> list[str]:
    paths = [path for path in source.python if "/" not in path and source.chosen in ("", path)]
    return [path for path in paths if docstrings_in(source.tree(path))]


def _criterion(path: str, points: int, tree: ast.Module) -> Table:
    table = {
        "id": id_for(path),
        "kind": "doctest",
        "points": points,
        "examples": f"{EXAMPLES}/{path}",
        "all_or_nothing": False,
        "timeout": TIMEOUT,
    }
    keywords = (one for one in ast.walk(tree) if isinstance(one, ast.keyword))
    flags = [node for one in keywords if one.arg == "optionflags" for node in ast.walk(one)]
    names = {getattr(node, "attr", "") or getattr(node, "id", "") for node in flags}
    options = [one for one in get_args(Option) if one in names]
    return table | ({"options": options} if options else {})


FORMAT = Format(
    name="a file with doctests",
    looks_for="a .ok file, or a Python file with >>> examples in its docstrings",
    recognise=recognise,
    read=read,
)
