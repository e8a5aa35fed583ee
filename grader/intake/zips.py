"""List and read a zip without trusting anything that it says."""

import io
import os
import stat
import zipfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from grader.intake import limits
from grader.intake.contents import LINK, Listed
from grader.intake.folders import open_plainly
from grader.intake.limits import Refusal
from grader.intake.names import ENVIRONMENT_MARKS, ENVIRONMENT_PARTS, Parts, split_path

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_INDEX_ENTRY_BYTES = 46  # besides the name
_OTHER_FORMATS = {b"Rar!": "RAR", b"7z\xbc\xaf": "7-Zip", b"\x1f\x8b": "gzip"}
_SPECIAL = {stat.S_IFLNK, stat.S_IFCHR, stat.S_IFBLK, stat.S_IFSOCK}
_REMEDY = "Make a new .zip with your computer's own Compress command, and hand that in."


class _Source(io.RawIOBase):
    """A zip's bytes, on disk or in memory, for `zipfile` to read.

    It keeps no descriptor, so forked processes can share it and nothing needs closing.
    """

    def __init__(self, origin: Path | bytes) -> None:
        self._origin = origin
        self._size = len(origin) if isinstance(origin, bytes) else origin.lstat().st_size
        self._position = 0
        self.largest_read = self._size

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET, /) -> int:
        position = offset + (0, self._position, self._size)[whence]
        if position < 0:
            raise OSError("seek before the start")
        self._position = position
        return position

    def read(self, size: int = -1, /) -> bytes:
        start = self._position
        left = max(self._size - start, 0)
        size = left if size < 0 else min(size, left)
        if size > self.largest_read:
            raise Refusal("lists too many files. Hand in only your own work.")
        self._position += size
        if isinstance(self._origin, bytes):
            return self._origin[start : start + size]
        with open_plainly(self._origin) as file:
            file.seek(start)
            return file.read(size)


class Zip:
    """An opened zip. Raises Refusal if it is damaged, locked or no zip at all."""

    def __init__(self, origin: Path | bytes, name: str, index_limit: int) -> None:
        self._archive = _open(_Source(origin), name, index_limit)
        members = self._archive.infolist()
        if any(member.flag_bits & _ENCRYPTED for member in members):
            raise Refusal(f"{name} is encrypted. Zip the files again without a password.")
        self.index_bytes = sum(_INDEX_ENTRY_BYTES + len(member.filename) for member in members)
        self.has_backslashes = any("\\" in member.filename for member in members)
        named = [(split_path(_name_of(member)), member) for member in members]
        self._members = [(parts, member) for parts, member in named if parts]

    def folders(self) -> Iterator[Parts]:
        """The folders that are listed in their own right, as an empty one must be."""
        return (parts for parts, member in self._members if _is_folder(member))

    def files(self) -> Iterator[Listed]:
        environments = {
            parts[:index]
            for parts, _ in self._members
            for index, name in enumerate(parts[: limits.MAX_FOLDER_DEPTH])
            if name in ENVIRONMENT_MARKS
        }
        for parts, member in self._members:
            if not _is_folder(member) and not _belongs_to_environment(parts, environments):
                size = max(member.file_size, member.compress_size)
                yield Listed(parts, size, partial(self._read, member), _obstacle(member))

    def _read(self, member: zipfile.ZipInfo) -> bytes:
        try:
            with self._archive.open(member) as file:
                # Given a size, zipfile inflates no further, whatever the data would expand to.
                return file.read(member.file_size + 1)
        except Exception:  # damage surfaces as almost any kind of error
            raise Refusal("that part of the zip is damaged") from None


def _open(source: _Source, name: str, index_limit: int) -> zipfile.ZipFile:
    start = source.read(4)
    # zipfile reads the whole index at once, before any of its entries could be counted.
    usual, source.largest_read = source.largest_read, index_limit
    try:
        archive = zipfile.ZipFile(source)
    except Refusal as refusal:
        raise Refusal(f"{name} {refusal}") from None
    except Exception:  # damage surfaces as almost any kind of error
        kind = next((kind for mark, kind in _OTHER_FORMATS.items() if start.startswith(mark)), "")
        cause = f"a {kind} archive renamed to .zip" if kind else "damaged, or is not a zip file"
        raise Refusal(f"{name} is {cause}. {_REMEDY}") from None
    source.largest_read = usual
    return archive


def _name_of(member: zipfile.ZipInfo) -> str:
    """macOS and Linux write UTF-8 names without saying so."""
    if member.flag_bits & _UTF8_NAME:
        return member.filename
    try:
        return member.filename.encode("cp437").decode("utf-8")
    except UnicodeError:
        return member.filename


def _is_folder(member: zipfile.ZipInfo) -> bool:
    return member.filename.endswith(("/", "\\"))


def _belongs_to_environment(parts: Parts, environments: set[Parts]) -> bool:
    return bool(environments) and any(
        name.lower() in ENVIRONMENT_PARTS and parts[:index] in environments
        for index, name in enumerate(parts[: limits.MAX_FOLDER_DEPTH])
    )


def _obstacle(member: zipfile.ZipInfo) -> str:
    if stat.S_IFMT(member.external_attr >> 16 & 0xFFFF) in _SPECIAL:
        return LINK
    # zipfile cannot bound the expansion of any other method.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return "the zip compresses it by another method than the usual one, Deflate"
    return ""
