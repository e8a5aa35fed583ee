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
MOST_TYPED_LINES = 1000  # each costs a round trip, so more are given as from a file
# What each ending of a file's name stands for. Programming contests say .ans.
PARTS = {"in": "in", "args": "args", "out": "out", "ans": "out", "err": "err", "status": "status"}
FOLDERS = ("given", "written")
HIDDEN = "hidden"
LAYOUT = "A case is NAME.in, which is typed, and NAME.out, which the program must print."


@dataclass
class IoCase:
    place: str  # the folder of cases
    name: str  # its path from there, with no ending
    files: Files = field(default_factory=dict)  # all that belong to it, by their path from there
    parts: dict[str, str] = field(default_factory=dict)  # the path of its "in", "out" and so on
    # Files in the program's working folder, each with the path of its content.
    given: dict[str, str] = field(default_factory=dict)
    written: dict[str, str] = field(default_factory=dict)

    @property
    def path(self) -> str:
        return PurePosixPath(self.place, self.name).as_posix()

    @property
    def is_complete(self) -> bool:
        return "out" in self.parts

    def text(self, part: str) -> str:
        return decode(self.files[self.parts[part]]).text if part in self.parts else ""

    @property
    def lines(self) -> list[str]:
        return text.removesuffix("\n").split("\n") if (text := self.text("in")) else []

    @property
    def is_typed(self) -> bool:
        return len(self.lines) <= MOST_TYPED_LINES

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
        name, part, inside = _parsed(file.relative_to(root / place).parts, path)
        if not part:
            continue
        if file.stat().st_size > LARGEST_FILE_MB << 20:
            raise InputError(f"{path} is larger than {LARGEST_FILE_MB} MB. Make the case smaller.")
        case = cases.setdefault(name.casefold(), IoCase(place, name))
        case.files[path] = file.read_bytes()
        if inside:
            (case.given if part == "given" else case.written)[inside] = path
        elif (other := case.parts.setdefault(part, path)) != path:
            raise InputError(f"{other} and {path} are the same part of one case. Remove one.")
    if not cases:
        raise InputError(f"the folder {place} holds no case. {LAYOUT}")
    for folder in (root / place).rglob("*.*"):
        name = folder.relative_to(root / place).as_posix()
        stem, ending = _split(name)
        if folder.is_dir() and stem.casefold() in cases and ending not in FOLDERS:
            raise InputError(f"{place}/{name} is not read. Call it {stem}.given or {stem}.written.")
    for case in cases.values():
        _ = case.arguments, case.status  # each raises if its file is wrong
    return sorted(cases.values(), key=lambda case: natural_order(case.name.casefold()))


def read_cases(root: Path, place: str, hidden_place: str) -> list[IoCase]:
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


def _parsed(steps: tuple[str, ...], path: str) -> tuple[str, str, str]:
    """A file's case and part, and its path within that part. A README has no part."""
    for depth, folder in enumerate(steps[:-1], 1):
        name, ending = _split("/".join(steps[:depth]))
        if name and ending in FOLDERS:
            return name, ending, "/".join(steps[depth:])
        if folder.lower() == HIDDEN:
            raise InputError(
                f"{path} is in a second hidden folder. Put all hidden cases in one: the "
                "folder `hidden` at the top of the cases, or that of `hidden_cases`."
            )
    stem, ending = _split(steps[-1])
    meant = {"input": "in", "output": "out"}.get(ending) or near_miss(ending, PARTS, 0.8)
    if stem and ending not in PARTS and meant:
        raise InputError(f"{path} is no part of a case. Did you mean {stem}.{meant}?")
    return "/".join([*steps[:-1], stem]), PARTS.get(ending, "") if stem else "", ""


def _split(file: str) -> tuple[str, str]:
    # Notepad adds .txt, and Windows hides it.
    name, _, ending = re.sub(r"(?i)\.txt$", "", file).rpartition(".")
    return name, ending.lower()
