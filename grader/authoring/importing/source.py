"""What is to be imported, in memory. It is read under the limits of a submission."""

import ast
import posixpath
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from grader.errors import InputError
from grader.intake import limits
from grader.intake.contents import Contents, Listed
from grader.intake.folders import is_folder, list_file, list_folder
from grader.intake.limits import Refusal
from grader.intake.names import FOLDER_PLACEHOLDER, Parts, is_skipped, is_zip, shown
from grader.intake.zips import Zip
from grader.source.facts import Facts, facts_of, parse
from grader.text.decoding import decode, decode_source
from grader.text.files import TOOLS_FILES, Files

WORKFLOWS = ".github"  # the one hidden folder that is read
_TEST_FOLDERS = ("test", "tests")


@dataclass(frozen=True)
class Source:
    name: str  # of its folder
    files: Files
    unread: dict[str, str] = field(default_factory=dict)  # why, worded to follow "because"
    chosen: str = ""  # the one file that was named, if it was; the rest lie beside it
    place: str = ""  # its path from the folder that was read

    def text(self, path: str) -> str:
        data = self.files[path]
        return (decode_source(data) if path.endswith(".py") else decode(data)).text

    def tree(self, path: str) -> ast.Module:
        """Empty if the file does not compile."""
        return parse(self.text(path))

    def calls(self, path: str) -> list[ast.Call]:
        return [node for node in ast.walk(self.tree(path)) if isinstance(node, ast.Call)]

    def facts(self, path: str) -> Facts:
        return facts_of(self.text(path))

    @property
    def python(self) -> list[str]:
        return [path for path in self.files if path.endswith(".py")]

    @property
    def folders(self) -> list[str]:
        """Those directly inside it."""
        return sorted({path.partition("/")[0] for path in self.files if "/" in path})

    def under(self, folder: str) -> "Source":
        start = f"{folder}/"
        return Source(
            posixpath.basename(folder),
            {p.removeprefix(start): data for p, data in self.files.items() if p.startswith(start)},
            {p.removeprefix(start): why for p, why in self.unread.items() if p.startswith(start)},
            place=posixpath.join(self.place, folder),
        )


def read_source(path: Path) -> Source:
    """A folder, a zip, or one file together with what lies beside it or its tests/ folder."""
    path = _existing(path)
    if path.is_dir() or is_zip(path.name):
        return _read_whole(path)
    in_tests = [one for one in list(path.parents)[:2] if one.name.lower() in _TEST_FOLDERS]
    top = in_tests[-1].parent if in_tests else path.parent
    try:
        beside = _read(top.name, _listed(top))
    except (Refusal, OSError):  # such as a home folder
        beside = Source(top.name, {})
    chosen = path.relative_to(top).as_posix()
    return replace(beside, files=beside.files | {chosen: read_work(path)[path.name]}, chosen=chosen)


def read_work(path: Path) -> Files:
    """A solution: a folder, a zip or one file."""
    path = _existing(path)
    if path.is_dir() or is_zip(path.name):
        return _read_whole(path).files
    data, obstacle = Contents().read(list_file(path, (path.name,)))
    if obstacle:
        raise InputError(f"{shown([path.name])} cannot be read, because {obstacle}.")
    return {path.name: data}


def _existing(path: Path) -> Path:
    if not path.exists():
        raise InputError(f"There is no file or folder {path}. Check the path.")
    return path.resolve()


def _read_whole(path: Path) -> Source:
    try:
        if path.is_dir():
            return _read(path.name, _listed(path))
        source = _read(path.stem, Zip(path, shown([path.name]), limits.MAX_ZIP_INDEX_BYTES).files())
    except Refusal as refusal:
        raise InputError(
            f"{shown([path.name])} is read as a submission is, and was refused: {refusal}"
        ) from None
    is_wrapped = len(source.folders) == 1 and all("/" in name for name in source.files)
    return source.under(source.folders[0]) if is_wrapped and _is_wrapper(source) else source


def _is_wrapper(source: Source) -> bool:
    return source.folders[0].lower() not in (WORKFLOWS, *_TEST_FOLDERS)


def _listed(folder: Path) -> Iterator[Listed]:
    for file in list_folder(folder):
        place = folder.joinpath(*file.parts)
        if file.parts[-1] == WORKFLOWS and is_folder(place):
            yield from (one._replace(parts=file.parts + one.parts) for one in list_folder(place))
        elif not (is_skipped(file.parts[-1]) and file.obstacle):
            yield file


def _read(name: str, listing: Iterable[Listed]) -> Source:
    contents = Contents()
    hidden: list[tuple[Parts, bytes, str]] = []
    listing = list(listing)
    contents.add(listing)
    for file in filter(_is_settings, listing):
        if len(hidden) + len(contents.files) >= limits.MAX_FILES:
            raise limits.too_many_files()
        hidden.append((file.parts, *contents.read(file)))
    found = sorted(("/".join(parts), data, why) for parts, data, why in [*contents.files, *hidden])
    return Source(
        name,
        {path: data for path, data, why in found if not why},
        {path: why for path, _, why in found if why},
    )


def _is_settings(file: Listed) -> bool:
    """A submission's hidden files are passed over, but runners keep their settings in them."""
    *folders, name = file.parts
    if (
        name == FOLDER_PLACEHOLDER
        or TOOLS_FILES.fullmatch(name)
        or len(folders) > limits.MAX_FOLDER_DEPTH
    ):
        return False
    is_hidden = name.startswith(".") or WORKFLOWS in folders
    return is_hidden and not any(is_skipped(one) for one in folders if one != WORKFLOWS)
