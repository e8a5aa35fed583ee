"""Put a draft on disk: its files, and an assignment.toml that is meant to be read."""

import shutil
from pathlib import Path

from grader.assignment.paths import SETTINGS_FILE
from grader.authoring.importing.draft import Draft, Table
from grader.text.files import in_folder, write_files
from grader.text.toml import toml_key, toml_value
from grader.text.wording import one_line

WIDTH = 100


def write_draft(folder: Path, draft: Draft, origin: str) -> None:
    """Replaces what is in the folder. `origin` is the name of the source's format."""
    shutil.rmtree(folder, ignore_errors=True)
    write_files(folder, draft.written | in_folder("solution", draft.solution))
    write_files(folder, in_folder("starter", draft.starter))
    (folder / SETTINGS_FILE).write_bytes(settings_text(draft, origin).encode(errors="replace"))


def settings_text(draft: Draft, origin: str) -> str:
    comments = [f"Imported from {origin}."]
    comments += [f"Left out: {one.sentence}" for one in draft.left_out]
    lines = [f"# {one_line(comment)}" for comment in comments]
    return "\n".join([*lines, *_table(draft.settings(), "")]) + "\n"


def _table(table: Table, path: str) -> list[str]:
    lines, below = [], []
    for key, value in table.items():
        name = f"{path}.{toml_key(key)}".lstrip(".")
        if isinstance(value, dict):
            has_values = any(not isinstance(one, dict) for one in value.values())
            below += [*(["", f"[{name}]"] if has_values else []), *_table(value, name)]
        elif isinstance(value, list) and value and isinstance(value[0], dict):
            below += [line for one in value for line in ("", f"[[{name}]]", *_table(one, name))]
        elif isinstance(value, list) and len(key) + len(toml_value(value)) + 3 > WIDTH:
            lines += [f"{toml_key(key)} = [", *(f"    {toml_value(one)}," for one in value), "]"]
        else:
            lines.append(f"{toml_key(key)} = {toml_value(value)}")
    return lines + below
