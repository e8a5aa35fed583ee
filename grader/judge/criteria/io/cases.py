"""Read a folder of cases: NAME.in, NAME.out, and whatever else goes with them."""

import functools
import re
import shlex
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from grader.errors import InputError
from grader.text.decoding import decode
from grader.text.files import Files, files_under
from grader.text.wording import did_you_mean, natural_order, near_miss

LARGEST_FILE_MB = 16
# What each ending of a file's name stands for. Programming contests say .ans.
PARTS = {"in": "in", "args": "args", "out": "out", "ans": "out", "err": "err", "status": "status"}
FOLDERS = ("given", "written")
LAYOUT = "A case is NAME.in, which is typed, and NAME.out, which the program must print."


@dataclass
class IoCase:
    path: str  # from the assignment's folder, with no ending
    files: Files = field(default_factory=dict)  # all that belong to it, by their path from there
    parts: dict[str, str] = field(default_factory=dict)  # the path of its "in", "out" and so on
    # Files in the program's working folder, each with the path of its content.
    given: dict[str, str] = field(default_factory=dict)
    written: dict[str, str] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name

    @property
    def is_complete(self) -> bool:
        return "out" in self.parts

    def text(self, part: str) -> str:
        return decode(self.files[self.parts[part]]).text if part in self.parts else ""

    @property
    def lines(self) -> list[str]:
        return text.removesuffix("\n").split("\n") if (text := self.text("in")) else []

    @property
    def arguments(self) -> list[str]:
        words = shlex.shlex(self.text("args"), posix=True)
        # A backslash is more often part of a path or a pattern than an escape.
        words.whitespace_split, words.commenters, words.escape = True, "", ""
        try:
            return list(words)
        except ValueError:
            raise InputError(
                f"{self.parts['args']} has a quotation mark that is never closed. Close it, or "
                "put the argument inside marks of the other kind."
            ) from None

    @property
    def status(self) -> int | None:
        if not (text := self.text("status").strip()):
            return None
        if not re.fullmatch(r"[0-9]{1,3}", text) or int(text) > 255:
            raise InputError(f"{self.parts['status']} must hold one number, from 0 to 255.")
        return int(text)

    def expected_texts(self) -> dict[str, str]:
        streams = [self.parts[part] for part in ("out", "err") if part in self.parts]
        texts = {path: decode(self.files[path]).text for path in (*streams, *self.written.values())}
        return {path: text for path, text in texts.items() if "\0" not in text}


@functools.cache
def _read_once(root: Path, place: str, left_out: str, stamp: object) -> list[IoCase]:
    cases: dict[str, IoCase] = {}
    for file in _files_in(root, place, left_out):
        path = file.relative_to(root).as_posix()
        first, *inside = file.relative_to(root / place).parts
        name, part = _name_and_part(first, path, is_folder=bool(inside))
        if not part:
            continue
        if file.stat().st_size > LARGEST_FILE_MB << 20:
            raise InputError(f"{path} is larger than {LARGEST_FILE_MB} MB. Make the case smaller.")
        case = cases.setdefault(name.casefold(), IoCase(PurePosixPath(place, name).as_posix()))
        case.files[path] = file.read_bytes()
        if inside:
            (case.given if part == "given" else case.written)["/".join(inside)] = path
        elif (other := case.parts.setdefault(part, path)) != path:
            raise InputError(f"{other} and {path} are the same part of one case. Remove one.")
    if not cases:
        raise InputError(f"the folder {place} holds no case. {LAYOUT}")
    for case in cases.values():
        _ = case.arguments, case.status  # each raises if its file is wrong
    return sorted(cases.values(), key=lambda case: natural_order(case.name.casefold()))


def read_cases(root: Path, place: str, hidden_place: str = "") -> list[IoCase]:
    """Those in the folder `place`, which may hold the folder of the hidden ones too."""
    if not (root / place).is_dir():
        folders = {file.parent.relative_to(root).as_posix() for file in files_under(root)}
        remedy = did_you_mean(place, folders, f"Make it. {LAYOUT}")
        raise InputError(f"there is no folder of cases called {place!r}. {remedy}")
    left_out = "" if place == hidden_place else hidden_place
    details = [(file, file.stat()) for file in _files_in(root, place, left_out)]
    stamp = tuple((file, one.st_mtime_ns, one.st_size) for file, one in details)
    return _read_once(root, place, left_out, stamp)


def _files_in(root: Path, place: str, left_out: str) -> list[Path]:
    files = files_under(root / place)
    return [file for file in files if not (left_out and file.is_relative_to(root / left_out))]


def _name_and_part(entry: str, path: str, *, is_folder: bool) -> tuple[str, str]:
    """No part: it belongs to no case, like a README."""
    if is_folder:
        name, _, ending = entry.rpartition(".")
        if name and ending.lower() in FOLDERS:
            return name, ending.lower()
        if name or _split(path)[1] in PARTS:
            raise InputError(
                f"{path} lies in a folder that is not read. Cases lie side by side, and a case's "
                "own folders are NAME.given and NAME.written."
            )
        return "", ""
    name, ending = _split(entry)
    meant = {"input": "in", "output": "out"}.get(ending) or near_miss(ending, PARTS, 0.8)
    if name and ending not in PARTS and meant:
        raise InputError(f"{path} is no part of a case. Did you mean {name}.{meant}?")
    return name, PARTS.get(ending, "") if name else ""


def _split(file: str) -> tuple[str, str]:
    # Notepad adds .txt, and Windows hides it.
    name, _, ending = re.sub(r"(?i)\.txt$", "", file).rpartition(".")
    return name, ending.lower()
