"""Where things lie in a kit, and how to tell that one is inside one."""

import hashlib
from pathlib import Path

import msgspec

from grader.errors import InputError
from grader.handout.kit.launcher import environment

ASSIGNMENT = "checks"
ENGINE = ".grader/engine"
MANIFEST = ".grader/kit.json"
REQUIREMENTS = environment.REQUIREMENTS
LAUNCHER = "selftest.py"
REPORT = "selftest-report.html"


class Manifest(msgspec.Struct, frozen=True):
    name: str
    own: list[str]  # never the student's work, whatever is done to them
    copies: dict[str, str]  # digests of provided files and boards: the kit's until they are edited


class Kit(msgspec.Struct, frozen=True):
    root: Path
    manifest: Manifest

    def owns(self, name: str) -> bool:
        return name.startswith(f"{ASSIGNMENT}/") or name in (*self.manifest.own, REPORT)

    def is_untouched_copy(self, name: str, data: bytes) -> bool:
        return name in self.manifest.copies and self.manifest.copies[name] == digest(data)


def digest(data: bytes) -> str:
    # Git on Windows changes line endings, which is no edit.
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()


def kit_at(folder: Path) -> Kit | None:
    if not (folder / MANIFEST).is_file():
        return None
    try:
        return Kit(folder, msgspec.json.decode((folder / MANIFEST).read_bytes(), type=Manifest))
    except msgspec.DecodeError:
        raise InputError(
            f"{folder / MANIFEST} is damaged. Unpack the kit afresh and copy your files into it."
        ) from None


def current_kit() -> Kit | None:
    """The kit whose engine is running, or else the one around the working folder."""
    engine, here = Path(__file__).resolve().parents[3], Path.cwd()
    home = [engine.parents[1]] if engine.match(ENGINE) else []
    return next(filter(None, map(kit_at, (*home, here, *here.parents))), None)
