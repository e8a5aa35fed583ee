"""Work out which of the machine's files a sandbox may read."""

import importlib.util
import mimetypes
import os
import re
import site
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

SYSTEM_FILES = (
    "/dev/urandom",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/usr/lib/locale",
    "/usr/share/zoneinfo",
)
PACKAGE = Path(__file__).resolve().parents[1]


class Readable(NamedTuple):
    trees: list[Path]  # with all that is below them
    listed: list[Path]  # folders whose names may be listed, which importing needs


def standard_library(private: Iterable[Path]) -> Readable:
    """Python's own files and the system's libraries, without any private folder among them."""
    stdlib = Path(sysconfig.get_path("stdlib")).resolve()
    installed: list[str | Path] = [
        *site.getsitepackages(),
        stdlib / "site-packages",
        stdlib / "dist-packages",
    ]
    closed = [Path(folder).resolve() for folder in (*installed, *private, PACKAGE)]
    extensions = [Path(entry).resolve() for entry in sys.path if entry.endswith("lib-dynload")]
    roots = [stdlib, *extensions, *public_tables(), *shared_libraries()]
    return Readable([path for root in roots for path in around(root, closed)], [stdlib])


def public_tables() -> list[Path]:
    """What the standard library looks up: time zones, locales and the types of files."""
    zones = str(sysconfig.get_config_var("TZPATH") or "").split(os.pathsep)  # conda has its own
    named = dict.fromkeys(map(Path, (*SYSTEM_FILES, *zones, *mimetypes.knownfiles)))
    return [path for path in named if path.is_absolute() and os.path.exists(path)]  # noqa: PTH110


def around(root: Path, closed: list[Path]) -> Iterator[Path]:
    """The fewest paths that cover `root` but for the closed folders inside it."""
    inside = [folder for folder in closed if folder.parts[: len(root.parts)] == root.parts]
    if not inside:
        yield root
    elif root not in inside and root.is_dir():
        for child in root.iterdir():
            if not child.is_symlink():
                yield from around(child, inside)


def shared_libraries() -> Iterator[Path]:
    """What extension modules link against: the C library's folder, and Python's own libraries."""
    for found in set(
        re.findall(r"(/.*)/(?:libc[.-]|ld-musl)", Path("/proc/self/maps").read_text())
    ):
        yield from libraries_in(Path(found))
    yield from Path(sys.base_prefix, "lib").glob("*.so*")


def libraries_in(folder: Path) -> Iterable[Path]:
    # A folder for one architecture holds libraries only; /usr/lib holds much else.
    return [folder] if "-linux-" in folder.name else folder.glob("*.so*")


class Packages(NamedTuple):
    folders: dict[str, str]  # an importable name, and the folder that holds it
    trees: list[Path]
    listed: list[Path]


def installed_packages(names: Iterable[str]) -> Packages:
    """The named packages and all that they depend on."""
    wanted = set(names)
    trees = list(distribution_trees(wanted - {"grader"})) if wanted else []
    wanted |= {tree.name.partition(".")[0] for tree in trees}
    found = modules_alone(wanted)
    return found._replace(trees=[*trees, *found.trees])


def modules_alone(wanted: Iterable[str]) -> Packages:
    """Those that are installed, without the search for what they depend on, which is slow."""
    folders = {}
    trees: list[Path] = []
    # A name may begin with a digit, as that of the code which mypyc compiles for a package does.
    for name in sorted(name for name in wanted if name and f"_{name}".isidentifier()):
        spec = importlib.util.find_spec(name)
        places = (spec.submodule_search_locations or [spec.origin or ""]) if spec else []
        for place in map(Path, filter(None, places)):
            folders[name] = str(place.parent)
            trees += around(place.resolve(), [PACKAGE / "bundled"])
    return Packages(folders, trees, [PACKAGE] if "grader" in folders else [])


def distributions_by_package() -> dict[str, list[str]]:
    """For each name that can be imported, the names by which pip knows what installed it."""
    from importlib import metadata

    owners = dict(metadata.packages_distributions())
    if sys.version_info < (3, 11):  # which goes by top_level.txt alone, and many wheels have none
        for one in metadata.distributions():
            for file in () if one.read_text("top_level.txt") else one.files or ():
                if file.suffix == ".py":
                    owners.setdefault(file.parts[0].removesuffix(".py"), [one.name])
    return owners


def distribution_trees(names: set[str]) -> Iterator[Path]:
    from importlib import metadata

    owners = distributions_by_package()
    pending = [owner for name in names for owner in owners.get(name, [name])]
    seen = {"grader"}
    while pending:
        name = pending.pop().lower()
        if name in seen:
            continue
        seen.add(name)
        try:
            distribution = metadata.distribution(name)
        except metadata.PackageNotFoundError:  # needed on another system only
            continue
        for top in {file.parts[0] for file in distribution.files or []} - {
            os.pardir,
            "__pycache__",
        }:
            yield Path(str(distribution.locate_file(top)))
        needs = [need for need in distribution.requires or [] if "extra ==" not in need]
        pending += [re.split(r"[^\w.-]", need)[0] for need in needs]
