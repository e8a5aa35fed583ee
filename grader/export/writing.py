"""Write an export whole, and never over what it was made from."""

from collections.abc import Iterable
from pathlib import Path

from grader.errors import InputError


def refuse_overwriting(output: Path, inputs: Iterable[Path], option: str) -> None:
    for path in inputs:
        both_exist = output.exists() and path.exists()
        if output.resolve() == path.resolve() or (both_exist and output.samefile(path)):
            raise InputError(f"{option} would overwrite {path}. Give it another name.")
    if output.is_dir():
        raise InputError(f"{output} is a folder. Name a file with {option}.")
