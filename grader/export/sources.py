"""Write everyone's repaired sources, a folder each, for a similarity tool."""

import re
from collections.abc import Iterator
from pathlib import Path

from grader.errors import InputError
from grader.export.log import ExportLog
from grader.export.results import FinalResult, Results
from grader.intake.names import folded, split_path
from grader.text.notebook_names import is_cell
from grader.text.wording import counted

_UNSAFE = re.compile(r'[\x00-\x1f\x7f<>:"|?*/\\]|[. ]$')
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", re.IGNORECASE)
_MOST_BYTES, _MOST_DEPTH = 120, 6  # of a name and a path, so that every system can hold them


def write_sources(results: Results, output: Path) -> ExportLog:
    if output.exists() and (not output.is_dir() or any(output.iterdir())):
        raise InputError(f"{output} is not empty. Name a new or empty folder with --sources.")
    output.mkdir(parents=True, exist_ok=True)
    log, names = ExportLog(), _Names(output)
    written = 0
    for result in _authors(results):
        files = {name: text for name, text in result.files().items() if not is_cell(name)}
        if not files and result.status != "missing":
            log.lists["No sources could be read"].append(result.shown)
        for name, text in files.items():
            *folders, file = split_path(name)[-_MOST_DEPTH:] or ("_",)
            path = names.new_file([result.id, *folders], file)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text.encode())
        written += bool(files)
    log.sentences.append(f"Wrote {output}: the sources of {counted(written, 'submission')}.")
    return log


def _authors(results: Results) -> Iterator[FinalResult]:
    """One result for each piece of work, or partners would be reported for copying each other."""
    authors = {result.id for result in results.submissions if not result.work_of}
    return (result for result in results.submissions if result.work_of not in authors)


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
