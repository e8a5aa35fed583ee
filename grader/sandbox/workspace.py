"""The folders that a sandbox has: its working folder, and a read-only copy of its code."""

import contextlib
import os
import stat
from collections.abc import Iterator, Mapping
from pathlib import Path

from grader.sandbox.plan import JAIL, MEGABYTE, SUITE, TEMPORARY, TMPFS, UNPRIVILEGED_USER
from grader.text.files import write_files

MOST_SCRATCH_FILES = 10_000
PAGE_BYTES = 4096  # a file takes whole pages


class Workspace:
    """Belongs to one worker, and holds one submission at a time."""

    def __init__(self, root: Path, layers: tuple[str, ...], scratch_mb: int) -> None:
        self.root = root.resolve()
        self.code = self.root / "code"
        self.scratch = self.root / "scratch"
        self.temporary = self.scratch / TEMPORARY
        self.suite = self.root / SUITE  # in use only during a shared criterion
        self._layers = layers
        self._scratch_bytes = scratch_mb * MEGABYTE
        for folder in (self.root, self.code, self.scratch, self.suite):
            folder.mkdir(exist_ok=True)
            folder.chmod(0o755)
        if TMPFS in layers:
            from grader.sandbox import linux

            linux.enter_private_mounts()
            linux.mount_tmpfs(self.code, "mode=755")
            linux.mount_tmpfs(self.suite, "mode=755")
            linux.mount_tmpfs(self.scratch, f"size={scratch_mb}m,nr_inodes={MOST_SCRATCH_FILES}")

    def stage(self, files: Mapping[str, bytes]) -> None:
        empty(self.code)
        write_readable(self.code, files)

    def stage_suite(self, files: Mapping[str, bytes]) -> None:
        empty(self.suite)
        write_readable(self.suite, files)

    def reset_scratch(self, files: Mapping[str, bytes], optional: Mapping[str, bytes]) -> None:
        """`optional` files are the student's, the most needed first. They get half of the room."""
        empty(self.scratch)
        write_readable(self.scratch, files)
        room = self._scratch_bytes // 2
        for name, content in optional.items():
            size = len(content) + -len(content) % PAGE_BYTES
            if name not in files and size <= room:
                room -= size
                with contextlib.suppress(OSError):
                    write_readable(self.scratch, {name: content})
        self.share_scratch()

    def share_scratch(self) -> None:
        """In a jail the sandbox is another user, who must own what the suite has written."""
        if JAIL in self._layers:
            for path in (str(self.scratch), *(entry.path for entry in entries_below(self.scratch))):
                os.chown(path, UNPRIVILEGED_USER, UNPRIVILEGED_USER, follow_symlinks=False)

    def scratch_overflows(self, pid: int) -> bool:
        """Whether a scratch folder that the kernel does not cap holds too much."""
        if TMPFS in self._layers:
            return False
        used = deleted_bytes(pid)
        try:
            for count, entry in enumerate(entries_below(self.scratch)):
                used += entry.stat(follow_symlinks=False).st_size
                if count > MOST_SCRATCH_FILES:
                    return True
        except FileNotFoundError:  # removed while we counted
            return False
        except OSError:  # too deep, or closed to us: a place to hide any amount
            return True
        return used > self._scratch_bytes


def write_readable(folder: Path, files: Mapping[str, bytes]) -> None:
    """In a jail the sandbox is another user, who must be able to read them."""
    old_mask = os.umask(0o022)
    try:
        write_files(folder, files)
    finally:
        os.umask(old_mask)


def entries_below(folder: Path) -> Iterator[os.DirEntry[str]]:
    pending = [str(folder)]
    while pending:
        with os.scandir(pending.pop()) as entries:
            for entry in entries:
                yield entry
                if entry.is_dir(follow_symlinks=False):
                    pending.append(entry.path)


def deleted_bytes(pid: int) -> int:
    """The size of the files that a process has deleted and still holds open."""
    used = 0
    with contextlib.suppress(OSError):
        for descriptor in Path(f"/proc/{pid}/fd").iterdir():
            details = descriptor.stat()
            used += details.st_size if details.st_nlink == 0 else 0
    return used


def empty(folder: Path) -> None:
    """Remove a folder's contents, however deeply nested and whatever their modes."""
    lifted = 0
    while entries := list(folder.iterdir()):
        for entry in entries:
            if not is_real_folder(entry):
                remove_file(entry)
                continue
            # Lifting the children up a level keeps every path short.
            entry.chmod(0o700)
            for child in list(entry.iterdir()):
                if is_real_folder(child):
                    child.chmod(0o700)
                    while os.path.lexists(folder / str(lifted)):
                        lifted += 1
                    child.rename(folder / str(lifted))
                else:
                    remove_file(child)
            entry.rmdir()


def is_real_folder(path: Path) -> bool:
    details = path.lstat()
    return stat.S_ISDIR(details.st_mode) and not getattr(details, "st_reparse_tag", 0)


def remove_file(path: Path) -> None:
    try:
        path.unlink()
    except PermissionError:  # read-only, on Windows
        path.chmod(0o600)
        path.unlink()
