"""Where a suite finds its assignment's boards."""

from pathlib import Path

from grader.assignment.paths import SETTINGS_FILE, find_boards
from grader.testing import host
from grader.text.toml import read_toml


def boards_folder(suite_file: str | Path) -> Path:
    """The folder that `boards` names in the `assignment.toml` above `suite_file`."""
    if host.current.boards:
        return host.current.boards

    for folder in Path(suite_file).resolve().parents:
        if (settings := folder / SETTINGS_FILE).is_file():
            if boards := find_boards(folder, read_toml(settings).get("boards", "")):
                return boards
            raise LookupError(f'{settings} has no line boards = "NAME".')
    raise LookupError(f"There is no {SETTINGS_FILE} in a folder above {suite_file}.")
