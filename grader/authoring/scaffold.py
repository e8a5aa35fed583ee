"""`grader new`: write a small assignment to start from."""

from pathlib import Path

from grader.errors import InputError
from grader.text.files import files_under

TEMPLATE = Path(__file__).with_name("template")  # a folder for each kind
# Keeps linters, pytest and installers from taking the template for our own source.
SUFFIX = ".in"


def write_assignment(folder: Path, kind: str = "functions") -> list[str]:
    """Returns the files written, by their path from `folder`."""
    if not TEMPLATE.is_dir():
        raise InputError("A kit's grader cannot start an assignment. Install the whole grader.")
    refuse_if_in_use(folder)
    written = []
    for source in files_under(TEMPLATE / kind):
        name = source.relative_to(TEMPLATE / kind).as_posix().removesuffix(SUFFIX)
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with (folder / name).open("xb") as file:
            file.write(source.read_bytes())
        written.append(name)
    return written


def refuse_if_in_use(folder: Path) -> None:
    remedy = "Nothing was written. Name a new or empty folder."
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. {remedy}")
    # A fresh repository, with only .git and the like, counts as empty.
    if folder.is_dir() and any(not path.name.startswith(".") for path in folder.iterdir()):
        raise InputError(f"{folder} already holds files. {remedy}")
