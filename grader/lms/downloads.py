"""Decide whose download a source is, if it is one at all."""

from pathlib import Path

from grader.intake.entries import is_paperwork, looks_like_hidden_work
from grader.intake.limits import Refusal
from grader.intake.names import Parts, is_skipped, is_zip, shown
from grader.intake.tree import MAX_WRAPPERS, Tree, open_tree
from grader.lms.attempts import latest_work
from grader.lms.model import Attempt, Folder, Lms
from grader.lms.systems import SYSTEMS
from grader.submission import FoundClass


def find_download(source: Path) -> FoundClass | None:
    """None for a plain class, and for a source that cannot be read: `find_entries` says why."""
    try:
        if source.is_dir() or (source.is_file() and is_zip(source.name)):
            return _search(open_tree(source), source)
    except (OSError, Refusal):
        pass
    return None


def _search(tree: Tree, source: Path) -> FoundClass | None:
    parts: Parts = ()
    outside: list[str] = []
    for _ in range(MAX_WRAPPERS + 1):
        children = dict(sorted(tree.children(parts).items()))
        folder = Folder(
            tree, source, parts, {n: f for n, f in children.items() if not is_skipped(n)}
        )
        outside += [
            f"{shown((*parts, name))} was ignored: its name begins with a dot."
            for name in filter(looks_like_hidden_work, children)
        ]
        work = [name for name in folder.names if _may_be_work(folder, name)]
        if recognised := _recognise(folder, work):
            lms, attempts = recognised
            entries, students = latest_work(attempts, source, parts)
            return FoundClass(
                entries, students, outside + _unplaced(folder, lms, attempts), lms.name
            )
        if len(work) != 1 or not folder.names[work[0]] or ".git" in children:
            break
        outside += [_not_work((*parts, name)) for name in folder.names if name not in work]
        parts += (work[0],)
    return None


def _may_be_work(folder: Folder, name: str) -> bool:
    if folder.names[name]:
        is_output = folder.holds(name, "results.json") and folder.holds(name, "scores.csv")
        return name != ".." and not is_output
    return name != "index.html" and not is_paperwork(name)


def _recognise(folder: Folder, work: list[str]) -> tuple[Lms, list[Attempt]] | None:
    """Most names must fit: in a plain class, a few students may have kept an LMS's name."""
    for lms in SYSTEMS:
        attempts = lms.read(folder)
        placed = _placed(attempts)
        if len(placed.intersection(folder.names)) > len(set(work) - placed):
            return lms, attempts
    return None


def _placed(attempts: list[Attempt]) -> set[str]:
    return {name for attempt in attempts for name in (*attempt.files, *attempt.own)}


def _unplaced(folder: Folder, lms: Lms, attempts: list[Attempt]) -> list[str]:
    placed = _placed(attempts) | {lms.index_file}
    return [
        f"{shown((*folder.parts, name))} could not be placed in anybody's "
        f"latest attempt. If it is a student's work, name it as {lms.name} names the rest."
        if _may_be_work(folder, name)
        else _not_work((*folder.parts, name))
        for name in folder.names
        if name not in placed
    ]


def _not_work(parts: Parts) -> str:
    return f"{shown(parts)} was ignored: it is not a student's work."
