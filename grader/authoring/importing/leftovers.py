"""Account for the modules that lie beside the work, and that nothing imports yet."""

import posixpath

from grader.authoring.importing.draft import Draft
from grader.authoring.importing.names import is_reference
from grader.authoring.importing.source import Source
from grader.authoring.importing.suites import is_named_as_test
from grader.authoring.importing.versions import has_empty_class, is_unfinished
from grader.text.wording import listed


def add_leftovers(draft: Draft, source: Source, places: dict[str, str]) -> None:
    """`places` has the source's path for each of the student's files that is there."""
    used = {*places.values(), *draft.written}
    copied = [*draft.written.values(), *draft.work.values()]
    copied += [data for files in draft.other_work.values() for data in files.values()]
    folders = {posixpath.dirname(path): posixpath.dirname(name) for name, path in places.items()}
    # A program such as main.py lies beside the package that it starts.
    folders = {path.removesuffix(name).rstrip("/"): "" for name, path in places.items()} | folders
    passed_over = []
    for path in source.python:
        folder, base = posixpath.split(path)
        if folder not in folders or path in used or _is_staffs(base):
            continue
        name, data = posixpath.join(folders[folder], base), source.files[path]
        if name in (*draft.work, *draft.provided):
            continue
        if is_unfinished({name: data}) or has_empty_class(source.tree(path)):
            draft.stubs[name] = data
        elif data not in copied and data != draft.solution.get(name):
            passed_over.append(path)
    if passed_over:
        draft.notes.append(
            f"Neither the tests nor the work import {listed(passed_over)}. If students are to "
            "have that, copy it to starter/ or provided/."
        )


def _is_staffs(name: str) -> bool:
    is_tool = name in ("conftest.py", "setup.py", "__init__.py")
    return is_tool or is_reference(name) or is_named_as_test(name)
