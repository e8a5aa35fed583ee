"""Notice that the folder which was named is only a part of an assignment."""

import shlex
from pathlib import Path

from grader.authoring.importing.formats import classroom, gradescope
from grader.authoring.importing.formats.gradescope.script import SCRIPT
from grader.authoring.importing.source import WORKFLOWS, Source, read_source
from grader.errors import InputError
from grader.intake.folders import is_folder
from grader.intake.names import is_zip

LEVELS = 3


def enclosing_advice(path: Path) -> str:
    """Empty unless a runner's settings lie above it, in the same repository."""
    path = path.resolve()
    if is_zip(path.name):
        return ""
    for folder in [path, *path.parents][: LEVELS + 1]:
        if folder == Path.home():
            break
        if runner := _runner_at(folder):
            if folder == path:
                break
            return (
                f"{path.name} lies inside {runner}, which says what is handed in and how it is "
                f"scored. To bring that over, import {shlex.quote(str(folder))}."
            )
        if (folder / ".git").exists():
            break
    return ""


def _runner_at(folder: Path) -> str:
    try:
        if (folder / SCRIPT).is_file():
            return gradescope.FORMAT.name
        if not is_folder(folder / WORKFLOWS):
            return ""
        settings = read_source(folder / WORKFLOWS)
    except (InputError, OSError):
        return ""
    above = "/".join(filter(None, [WORKFLOWS, settings.place]))
    files = {f"{above}/{name}": data for name, data in settings.files.items()}
    return classroom.FORMAT.name if classroom.recognise(Source("", files)) else ""
