"""Where a suite finds its assignment's boards."""

from pathlib import Path

from grader.testing import host


def boards_folder(suite_file: str | Path) -> Path:
    """The folder that `boards` names in the `assignment.toml` above `suite_file`."""
    if host.current.boards:
        return host.current.boards
    from grader.loading import load_assignment

    for folder in Path(suite_file).resolve().parents:
        if (folder / "assignment.toml").is_file():
            if boards := load_assignment(folder).boards:
                return boards
            raise LookupError(f'{folder / "assignment.toml"} has no line boards = "NAME".')
    raise LookupError(f"There is no assignment.toml in a folder above {suite_file}.")
