"""Files that let a student run a file that lies in a package, as an editor's Run button does.

Python then searches only that file's folder, so the folder gets a small module for each name at
the top of the kit. It loads the real one in its own place. Intake knows it by its first line.
"""

from collections.abc import Collection, Iterable
from pathlib import Path, PurePosixPath
from string import Template

from grader.intake.names import SIGNPOST_MARK, folded
from grader.text.files import Files

TEMPLATE = Path(__file__).with_name("templates") / "signpost.py.in"


def signposts(theirs: Iterable[str], everything: Collection[str]) -> Files:
    """For the folders of the student's files. `everything` is what lies beside and above them."""
    folders = {PurePosixPath(file).parent for file in theirs if file.endswith(".py")}
    modules = [PurePosixPath(file) for file in everything if file.endswith(".py")]
    names = {module.parts[0].removesuffix(".py") for module in modules}
    taken = {folded(str(path)) for file in everything for path in _with_parents(file)}
    places = [
        (name, _place(folder, name, taken))
        for folder in sorted(folders - {PurePosixPath()})
        for name in sorted(filter(str.isidentifier, names))
    ]
    return {str(place): _text(name, place) for name, place in places if place}


def _with_parents(file: str) -> list[PurePosixPath]:
    return [PurePosixPath(file), *PurePosixPath(file).parents]


def _place(folder: PurePosixPath, name: str, taken: set[str]) -> PurePosixPath | None:
    if folded(str(folder / name)) in taken:
        return None
    if folded(f"{folder / name}.py") not in taken:
        return folder / f"{name}.py"
    # In shop/, `import shop` would find shop/shop.py. Only a package comes before that.
    is_package = name == folder.parts[0] and folded(f"{name}/__init__.py") in taken
    return folder / name / "__init__.py" if is_package else None


def _text(name: str, place: PurePosixPath) -> bytes:
    values = {"mark": SIGNPOST_MARK.decode(), "name": name, "depth": len(place.parts)}
    return Template(TEMPLATE.read_text("utf-8")).substitute(values).encode()
