"""A private root folder for the sandbox, for when we are root and the kernel has no Landlock.

An unprivileged user alone would not do: it could read whatever everyone may read, and could
not read a Python that lives in root's home folder. So the jail holds just what Landlock would
have granted, as root's files, at the same paths.
"""

import os
import re
import shutil
import stat
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path

NEVER_IMPORTED = re.compile(r"test|idlelib|ensurepip|config-3.*|.*\.opt-\d\.pyc|.*\.a")


def populate(root: Path, readable: Iterable[str]) -> None:
    trees = [Path(path) for path in readable if not is_system_library(Path(path))]
    files = [file for tree in trees for file in files_in(tree)]
    extensions = [file for file in files if file.suffix == ".so"]
    old_mask = os.umask(0o022)
    try:
        for file in {*files, *linked_libraries(extensions)}:
            place(file, root / file.relative_to("/"))
        add_null_device(root / "dev")
        add_device(root / "dev/urandom", minor=9, mode=0o444)
        # The workspace keeps the path that it has outside.
        own_path = root / root.relative_to("/")
        own_path.parent.mkdir(parents=True, exist_ok=True)
        if not own_path.is_symlink():
            own_path.symlink_to("/.")  # gVisor cannot follow a link to a bare "/"
    finally:
        os.umask(old_mask)


def is_system_library(path: Path) -> bool:
    """There are gigabytes of these, so only those in use are placed."""
    return ("-linux-" in path.name and path.is_dir()) or (
        path.name.startswith("lib") and ".so" in path.name
    )


def files_in(tree: Path) -> Iterator[Path]:
    if NEVER_IMPORTED.fullmatch(tree.name):
        return
    if tree.is_file():
        yield tree
    for folder, _, names in os.walk(tree):
        paths = (Path(folder, name) for name in names if not NEVER_IMPORTED.fullmatch(name))
        yield from filter(Path.is_file, paths)


def linked_libraries(extensions: list[Path]) -> set[Path]:
    listing = subprocess.run(["ldd", *extensions], capture_output=True, text=True, check=False)
    found = {Path(os.path.normpath(path)) for path in re.findall(r"=> (/.*) \(0x", listing.stdout)}
    # The C library loads this one by itself when a thread exits.
    unwinders = {folder / "libgcc_s.so.1" for folder in {path.parent for path in found}}
    return found | set(filter(Path.exists, unwinders))


def place(file: Path, target: Path) -> None:
    if target.exists():
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    real = file.resolve()
    details = real.stat()
    try:
        if details.st_uid == 0 and details.st_mode & 0o026 == 0o004:  # others may only read
            target.hardlink_to(real)
            return
    except OSError:  # on another file system
        pass
    shutil.copyfile(real, target)
    os.utime(target, ns=(details.st_atime_ns, details.st_mtime_ns))  # keeps bytecode valid


def add_null_device(folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    add_device(folder / "null", minor=3, mode=0o666)


def add_device(path: Path, minor: int, mode: int) -> None:
    try:
        os.mknod(path, stat.S_IFCHR, os.makedev(1, minor))
        path.chmod(mode)
    except OSError:  # not every container may make devices, and few programs need these
        pass
