"""Write the zip to hand in."""

import io
import zipfile
from collections.abc import Mapping
from pathlib import Path

from grader.errors import InputError

SIGNATURE = b"Made by grader pack"


def write_zip(files: Mapping[str, bytes], path: Path) -> None:
    if path.suffix.lower() != ".zip":
        raise InputError(f"{path} is not the name of a zip. Give one that ends in .zip.")
    if path.exists() and not _is_ours(path):
        raise InputError(
            f"{path} exists, and was not made by this command. Move it, or give another name "
            "with -o."
        )
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = SIGNATURE
        for name, data in files.items():
            archive.writestr(name, data)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(packed.getvalue())


def _is_ours(path: Path) -> bool:
    return path.is_file() and path.read_bytes().endswith(SIGNATURE)
