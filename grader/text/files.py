"""Read and write whole files and folders."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

Files = dict[str, bytes]  # by their path from a folder, with forward slashes


# What tools leave in a folder, and rewrite by themselves.
TOOLS_FILES = re.compile(
    r"__pycache__|\.(git|hg|svn|grader|venv|tox|idea|vscode|hypothesis|ipynb_checkpoints|\w+_cache"
    r"|DS_Store|coverage|[_#~].*|.*\.sw.|.*\.partial)"
)


def files_under(folder: Path, *, dot_files: bool = False) -> list[Path]:
    """An instructor's files in and below a folder, without what tools leave there."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.is_file()
        and not any(
            TOOLS_FILES.fullmatch(part) or (part.startswith(".") and not dot_files)
            for part in path.relative_to(folder).parts
        )
    )


def read_files(folder: Path) -> Files:
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files_under(folder)}


def in_folder(folder: str, files: Files) -> Files:
    return {f"{folder}/{name}": data for name, data in files.items()}


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def write_whole(
    path: Path, data: bytes | Iterable[bytes], via: Path | None = None, *, durable: bool = False
) -> None:
    """Whatever happens, the file holds either all of the old or all of the new.

    `via` is the file that is written first and then renamed; by default a hidden one beside it.
    With `durable`, it is on the disk before this returns, and keeps its permissions.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = via or path.with_name(f".{path.name}.partial")
    try:
        with partial.open("wb") as file:
            file.writelines([data] if isinstance(data, bytes) else data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        if durable and path.exists():
            partial.chmod(path.stat().st_mode)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
