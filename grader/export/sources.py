"""Write everyone's repaired sources, a folder each, for a similarity tool."""

import re
from collections.abc import Iterator
from pathlib import Path

from grader.errors import InputError
from grader.export.outcome import Outcome
from grader.export.records import Record, Results
from grader.intake.names import folded, split_path
from grader.text.wording import counted

_UNSAFE = re.compile(r'[\x00-\x1f\x7f<>:"|?*/\\]|[. ]$')
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", re.IGNORECASE)
_MOST_BYTES, _MOST_DEPTH = 120, 6  # of a name and a path, so that every system can hold them


def write_sources(results: Results, output: Path) -> Outcome:
    if output.exists() and (not output.is_dir() or any(output.iterdir())):
        raise InputError(f"{output} is not empty. Name a new or empty folder with --sources.")
    output.mkdir(parents=True, exist_ok=True)
    outcome, names = Outcome(), _Names(output)
    written = 0
    for record in _authors(results):
        files = record.files()
        if not files and record.status != "missing":
            outcome.lists["No sources could be read"].append(record.shown)
        for name, text in files.items():
            *folders, file = split_path(name)[-_MOST_DEPTH:] or ("_",)
            path = names.new_file([record.id, *folders], file)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text.encode())
        written += bool(files)
    outcome.sentences.append(f"Wrote {output}: the sources of {counted(written, 'submission')}.")
    return outcome


def _authors(results: Results) -> Iterator[Record]:
    """One record for each piece of work, or partners would be reported for copying each other."""
    authors = {record.id for record in results.submissions if not record.work_of}
    return (record for record in results.submissions if record.work_of not in authors)


class _Names:
    """Turns untrusted names into paths below one folder, never the same path for two."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._folders: dict[tuple[Path, str], Path] = {}
        self._taken: set[str] = set()

    def new_file(self, folders: list[str], file: str) -> Path:
        parent = self._root
        for name in folders:
            if (parent, name) not in self._folders:
                self._folders[parent, name] = self._unused(parent, name)
            parent = self._folders[parent, name]
        return self._unused(parent, file)

    def _unused(self, parent: Path, name: str) -> Path:
        name = _UNSAFE.sub("_", name.encode()[-_MOST_BYTES:].decode(errors="ignore"))
        if not name or _DEVICE.match(name):
            name = f"_{name}"
        path, copies = parent / name, 1
        while folded(str(path)) in self._taken:
            copies += 1
            path = parent / f"{copies}_{name}"
        self._taken.add(folded(str(path)))
        return path
