"""Real folders, zips and assignments for the tests of intake."""

import io
import zipfile
from pathlib import Path

from grader.assignment import Assignment
from grader.loading import load_assignment

FIRST = "pack/rules/first_rule.py"
SECOND = "pack/rules/second_rule.py"
CLEAN = {FIRST: "# Zoë\nFIRST = 1\n".encode(), SECOND: b"SECOND = 2\n"}
CRITERION = '[[criteria]]\nid = "tests"\npoints = 10\nsuite = "suites/a_test.py"\n'


def write_files(folder: Path, files: dict[str, bytes]) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def zipped(files: dict, method: int = zipfile.ZIP_DEFLATED) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def under(folder: str, files: dict[str, bytes]) -> dict[str, bytes]:
    return {f"{folder}/{name}": data for name, data in files.items()}


def flat(files: dict[str, bytes]) -> dict[str, bytes]:
    return {name.rpartition("/")[2]: data for name, data in files.items()}


def make_assignment(folder: Path, files: list[str], provided: tuple[str, ...] = ()) -> Assignment:
    settings = f'title = "Rules"\nfiles = {files!r}\n{CRITERION}'
    given = {f"provided/{path}": b"GIVEN = 1\n" for path in provided}
    return load_assignment(write_files(folder, {"assignment.toml": settings.encode()} | given))
