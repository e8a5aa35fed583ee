"""Where an assignment's files lie, and which paths its settings may name."""

import re
from pathlib import Path, PurePosixPath

from grader.errors import InputError
from grader.text.wording import did_you_mean

SETTINGS_FILE = "assignment.toml"


def bundled_folder() -> Path:
    """The folder that holds `reference/` and `boards/`, in a wheel or in a checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / "bundled" if (package / "bundled").is_dir() else package.parent


def find_boards(folder: Path, name: str) -> Path | None:
    if not name:
        return None
    check_path("`boards`", name)
    places = [
        folder / "boards",
        folder.parent.parent / "boards" / name,
        bundled_folder() / "boards" / name,
    ]
    for place in places:
        if place.is_dir():
            return place.resolve()
    remedy = did_you_mean(
        name,
        (path.name for place in places[1:] for path in place.parent.glob("*")),
        f"Put them in {places[0]}.",
    )
    raise InputError(f"`boards`: no boards called {name!r} were found. {remedy}")


def check_path(key: str, path: str) -> None:
    # In "suites\test.py" TOML reads a tab, so a control character is a backslash in disguise.
    if re.search(r"[\\\x00-\x1f]", path):
        raise InputError(f"{key}: write {path!r} with forward slashes (/), on Windows too.")
    parts = PurePosixPath(path).parts
    if not parts:
        raise InputError(f"{key}: a path is empty. Name a file.")
    if ".." in parts or re.match(r"/|[A-Za-z]:", path):
        raise InputError(
            f"{key}: {path!r} leads out of the folder. Use a relative path without '..'."
        )
