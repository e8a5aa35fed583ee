"""Write feedback as a zip or a folder. Only earlier feedback is ever replaced."""

import io
import zipfile
from pathlib import Path

from grader.errors import InputError
from grader.text.files import Files, write_whole

_MARK = b"Feedback packed by grader"
_LAST_LINE = b"\n[//]: # (" + _MARK + b")\n"  # Markdown does not show it


def write_zip(output: Path, files: Files) -> None:
    if output.is_dir():
        raise InputError(f"{output} is a folder. Name a file with --feedback.")
    # The likeliest other zip to be named here is the download itself.
    if output.exists() and not _is_our_zip(output):
        raise _foreign(output)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = _MARK
        for name, data in files.items():
            archive.writestr(name, data)
    write_whole(output, buffer.getvalue())


def write_markdown_folder(output: Path, files: Files) -> None:
    """Earlier reports all go, lest one that is now held back be sent."""
    if output.exists() and not output.is_dir():
        raise _foreign(output)
    earlier = []
    for path in output.rglob("*"):
        if path.is_symlink() or not (path.is_dir() or _is_our_report(path)):
            raise _foreign(output)
        earlier.append(path)
    for path in sorted(earlier, reverse=True):
        (path.rmdir if path.is_dir() else path.unlink)()
    output.mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        write_whole(output / name, data + _LAST_LINE)


def _foreign(output: Path) -> InputError:
    return InputError(f"{output} exists and is not packed feedback. Give --feedback a new name.")


def _is_our_report(path: Path) -> bool:
    if path.name == ".DS_Store":
        return True
    return path.suffix == ".md" and path.is_file() and path.read_bytes().endswith(_LAST_LINE)


def _is_our_zip(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.comment == _MARK
    except zipfile.BadZipFile:
        return False
