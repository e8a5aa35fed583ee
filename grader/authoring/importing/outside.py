"""Bring over the data that tests reach by "..", such as a course's ../inputs/fox.txt."""

import ast
import contextlib
import posixpath
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path, PurePosixPath

from grader.authoring.importing.draft import Draft, LeftOut
from grader.authoring.importing.names import is_reference
from grader.authoring.importing.roles import ROOT_CONFTEST
from grader.authoring.importing.source import Source
from grader.intake import limits
from grader.intake.contents import LINK, Contents
from grader.intake.folders import is_folder, list_file
from grader.source.imports import called_name, constant_text
from grader.text.wording import listed

FOLDER = "outside"
MOST_LEVELS = 2
MOST_IN_A_FOLDER = 200
_UPWARDS = re.compile(r"(\.\./)+\w[\w./-]{0,200}")
_CONFTEST = '''"""Written by `grader import`: tests find {folder}/ above the work, as before."""

import os
import shutil

import pytest


@pytest.fixture(autouse=True)
def _below_outside_files(tmp_path_factory, monkeypatch):
    top = tmp_path_factory.getbasetemp() / "course"
    work = top / {place!r}
    if not work.exists():
        shutil.copytree({folder!r}, top)
        skipped = shutil.ignore_patterns(".*", "venv", "pytest-tmp", {folder!r})
        shutil.copytree(os.curdir, work, symlinks=True, ignore=skipped, dirs_exist_ok=True)
    monkeypatch.chdir(work)

'''


def add_outside_files(draft: Draft, source: Source, folder: Path | None) -> None:
    """`folder` is where the source lies, unless it came in a zip."""
    names = [name for name in _named(draft, source) if _is_outside(name, draft, folder)]
    contents, found = Contents(bytes_left=limits.MAX_STAGED_BYTES), {}
    for name in names:
        if (why := _obstacle(name, draft, folder)) or not folder:
            _leave_out(draft, name, why)
            continue
        for path in _files_at(name, folder):
            data, unread = contents.read(list_file(folder / path, (posixpath.basename(path),)))
            if unread:
                _leave_out(draft, path, unread)
            else:
                found[path] = data
    if not (found and folder):
        return
    top = folder.parents[max(map(_levels, found)) - 1]
    for path, data in found.items():
        place = Path(posixpath.normpath((folder / path).as_posix())).relative_to(top)
        draft.written[f"{FOLDER}/{place.as_posix()}"] = data
    draft.data.append(FOLDER)
    added = _CONFTEST.format(folder=FOLDER, place=folder.relative_to(top).as_posix())
    draft.written["conftest.py"] = added.encode() + draft.written.get("conftest.py", b"")
    draft.notes.append(
        f"The tests name {listed(found, 6)}, outside the source. Copies are in {FOLDER}/, which "
        "students' code can read, and conftest.py leads the tests there."
    )


def _leave_out(draft: Draft, name: str, why: str) -> None:
    draft.outside.append(name)
    draft.left_out.append(LeftOut(f"the file {name}", why))


def _named(draft: Draft, source: Source) -> list[str]:
    """Without those that lead, from a test's own folder, to something in the source."""
    tests, names = Source("", draft.written), set()
    inside = {str(one) for path in source.files for one in (path, *PurePosixPath(path).parents)}
    for path in (one for one in tests.python if not one.startswith("provided/")):
        strings = {*tests.facts(path).strings, *_joined(tests.calls(path))}
        for name in map(posixpath.normpath, filter(_UPWARDS.fullmatch, strings)):
            if posixpath.normpath(posixpath.join(path, "..", name)) not in inside:
                names.add(name)
    return sorted(filter(_UPWARDS.fullmatch, names))


def _joined(calls: list[ast.Call]) -> Iterator[str]:
    """The ../in/a.txt of os.path.join("..", "in", "a.txt")."""
    for call in calls:
        if called_name(call) in ("join", "Path"):
            yield "/".join(map(constant_text, call.args)).partition("//")[0]


def _is_outside(name: str, draft: Draft, folder: Path | None) -> bool:
    base = posixpath.basename(name)
    if base in map(posixpath.basename, draft.files):
        return False
    with contextlib.suppress(OSError):
        if folder and (folder / name).exists():
            return not (folder / name).resolve().is_relative_to(folder)
    is_ours = any(base in one.split("/") for one in draft.written)
    return bool(posixpath.splitext(base)[1]) and not is_ours


def _levels(name: str) -> int:
    return name.split("/").count("..")


def _obstacle(name: str, draft: Draft, folder: Path | None) -> str:
    """Worded to follow "because"."""
    if not folder or not (folder / name).exists():
        return "it lies outside the source, and was not found there"
    levels = _levels(name)
    if levels > _levels_to_repository(folder):
        return "it lies outside the source, and in no repository that holds both"
    parts = name.split("/")[levels:]
    above = [folder.parents[levels - 1].joinpath(*parts[:end]) for end in range(1, len(parts) + 1)]
    if any(map(Path.is_symlink, above)):
        return LINK
    if not all(map(_is_data, parts)) or is_reference(name) or not _files_at(name, folder):
        return "it lies outside the source, and is not plain data"
    is_taken = any(one.partition("/")[0] == FOLDER for one in (*draft.written, *draft.files))
    if is_taken or not draft.written.get("conftest.py", ROOT_CONFTEST).startswith(ROOT_CONFTEST):
        return f"it lies outside the source, which has its own conftest.py or {FOLDER}/"
    return ""


def _levels_to_repository(folder: Path) -> int:
    """0 if none holds the folder. One that was downloaded as a zip has no .git."""
    places = [one for one in (folder, *folder.parents) if not Path.home().is_relative_to(one)]
    clones = [level for level, one in enumerate(places) if (one / ".git").exists()]
    copies = [
        level
        for level, one in enumerate(places[: MOST_LEVELS + 1])
        if level and any((one / mark).exists() for mark in (".gitignore", ".github"))
    ]
    return min(next(iter(clones or copies), 0), MOST_LEVELS)


def _is_data(name: str) -> bool:
    return not name.startswith(".") and not name.endswith((".py", ".pyc", ".ipynb"))


def _files_at(name: str, folder: Path) -> list[str]:
    """The file itself, or the data directly in a small folder."""
    if not is_folder(folder / name):
        return [name]
    try:
        inside = sorted(islice((folder / name).iterdir(), MOST_IN_A_FOLDER + 1))
    except OSError:
        return []
    if len(inside) > MOST_IN_A_FOLDER or any(one.suffix == ".py" for one in inside):
        return []
    files = [one.name for one in inside if not is_folder(one)]
    return [f"{name}/{one}" for one in files if _is_data(one) and not is_reference(one)]
