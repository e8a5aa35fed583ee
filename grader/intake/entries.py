"""Find a class's submissions, and give each an id of its own."""

import re
import sys
from collections.abc import Iterable
from itertools import chain, count
from pathlib import Path

from grader.errors import InputError
from grader.intake.limits import Refusal
from grader.intake.names import (
    folded,
    has_notebooks_name,
    is_litter,
    is_skipped,
    is_zip,
    printable,
    shown,
)
from grader.submission import Entry

# Loose files that staff keep beside submissions. Anything else is taken for a student's work.
_PAPERWORK = re.compile(r"readme(\.txt)?|.*\.(csv|tsv|xlsx?|ods|json|ya?ml|toml|md|log)", re.I)
_MAX_ID_BYTES = 200  # leaves room for a suffix within a file name's 255
_LAYOUT = "Name a folder or a zip that holds one folder, zip or file per student."


def find_entries(source: Path) -> tuple[list[Entry], list[str]]:
    """The submissions in `source`, sorted by id, and a sentence for each thing that is none."""
    try:
        found, ignored = _children(source)
    except FileNotFoundError:
        raise InputError(f"{shown([str(source)])} does not exist. {_LAYOUT}") from None
    except OSError as error:
        raise InputError(f"{shown([str(source)])} cannot be read: {error.strerror}.") from None
    except Refusal as refusal:
        raise InputError(str(refusal)) from None
    paths = {}
    for name, (path, is_folder) in sorted(found.items()):
        if is_skipped(name):
            if looks_like_hidden_work(name):
                ignored.append(f"{shown([name])} was ignored: its name begins with a dot.")
        elif not is_folder and is_paperwork(name):
            ignored.append(f"{shown([name])} was ignored: it is not a student's work.")
        else:
            paths[name] = path
    if not paths:
        raise InputError(f"{shown([str(source)])} holds no submissions. {_LAYOUT}")
    entries = [Entry(id_, paths[name]) for name, id_ in unique_ids(list(paths)).items()]
    return sorted(entries, key=lambda entry: folded(entry.id)), ignored


class Ids:
    """Hands out ids that are safe as file names, and differ whatever the letter case."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = set(map(folded, taken))

    def claim(self, name: str) -> str:
        return _claim(_safe_id(re.sub(r"[/\\]|^\.", "_", name)), self._taken)


def is_paperwork(file_name: str) -> bool:
    return bool(_PAPERWORK.fullmatch(file_name)) and not has_notebooks_name(file_name)


def _children(source: Path) -> tuple[dict[str, tuple[Path, bool]], list[str]]:
    """By name, each child's path and whether it is a folder; and what was passed over."""
    source.stat()  # says why, where `is_dir` would only say no
    root = source.resolve()
    if root.is_dir():
        return {path.name: (path, _is_folder(path)) for path in root.iterdir()}, []
    if not root.is_file() or not is_zip(source.name):
        raise InputError(f"{shown([str(source)])} is neither a folder nor a zip. {_LAYOUT}")
    from grader.intake.zipped_class import key_for, read_class

    zipped = read_class(root)
    children = {
        name: (root / key_for(name), all(file.parts for file in files))
        for name, files in zipped.entries.items()
    }
    return children, list(zipped.ignored)


def _is_folder(path: Path) -> bool:
    return not path.is_symlink() and path.is_dir()


def looks_like_hidden_work(name: str) -> bool:
    tools = re.fullmatch(r"\.(git.*|hg|svn|idea|vscode|venv|.*_cache|ipynb_checkpoints)", name)
    return name.startswith(".") and not is_litter(name) and not tools


def unique_ids(names: list[str]) -> dict[str, str]:
    """The first claim on an id wins; a later one gets its full name, or else a number."""
    ids: dict[str, str] = {}
    taken = set()
    for name in names:
        plain = _safe_id(re.sub(r"(?<=.)\.(zip|py)\Z", "", name, flags=re.I | re.S))
        if folded(plain) not in taken:
            ids[name] = plain
            taken.add(folded(plain))
    for name in names:
        if name not in ids:
            ids[name] = _claim(_safe_id(name), taken)
    return ids


def _claim(wanted: str, taken: set[str]) -> str:
    """That id, with a number if it is taken. `taken` holds folded ids, and gains this one."""
    choices = chain([wanted], (f"{wanted}~{number}" for number in count(2)))
    id_ = next(choice for choice in choices if folded(choice) not in taken)
    taken.add(folded(id_))
    return id_


def _safe_id(name: str) -> str:
    safe = printable(name)
    if sys.platform == "win32":  # a zip can hold names that Windows cannot
        safe = re.sub(r'[<>:"|?*]', lambda match: f"%{ord(match[0]):02X}", safe)
    return safe.encode()[:_MAX_ID_BYTES].decode(errors="ignore")
