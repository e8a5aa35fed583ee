"""The engine as something to hand on: its own files, and the packages that it runs with."""

import importlib.metadata
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from packaging.markers import Marker
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from grader.errors import InputError
from grader.sandbox.readable import distributions_by_package
from grader.text.files import files_under

PROJECT = "grader"
_FOR_MARKING = ("flask", "waitress")  # nobody marks in a kit, or on Gradescope
_SYSTEMS = [("win32", "Windows", "nt"), ("darwin", "Darwin", "posix"), ("linux", "Linux", "posix")]
# The machines on which the list must install, as a requirement's marker sees them.
_TARGETS = [
    {
        "sys_platform": platform,
        "platform_system": system,
        "os_name": name,
        "python_version": f"3.{minor}",
        "python_full_version": f"3.{minor}.0",
        "extra": "",
    }
    for platform, system, name in _SYSTEMS
    for minor in range(10, 16)
]

Choice = Callable[[importlib.metadata.Distribution], bool]


class _Need(NamedTuple):
    requirement: Requirement
    markers: tuple[str, ...]  # its own, and those of the requirements that led to it


def engine_files() -> dict[str, bytes]:
    """The `grader` package by paths such as "grader/errors.py", without bundled assignments."""
    package = Path(__file__).resolve().parents[1]
    paths = {path.relative_to(package.parent): path for path in files_under(package)}
    return {
        name.as_posix(): path.read_bytes()
        for name, path in paths.items()
        if name.parts[1] != "bundled" and name.suffix != ".pyc"
    }


def pinned_requirements(
    packages: Iterable[str] = (), *, pins: Choice = lambda _: True
) -> list[str]:
    """Lines for pip: the engine's dependencies and `packages` (import names), and all of theirs.

    Each that `pins` accepts is pinned to the version in use. Two more cases are left to pip: a
    package that only another system needs and so is not installed here, and a Python that the
    version in use refuses.
    """
    own = [one for one in _requirements_of(PROJECT) if one.name not in _FOR_MARKING]
    wanted = [*own, *map(Requirement, _distributions_of(packages))]
    needs = list(_closure(wanted, (), frozenset()))
    always = {need.requirement.name for need in needs if not need.markers}
    kept = [need for need in needs if not need.markers or need.requirement.name not in always]
    return sorted({line for need in kept for line in _lines(need, pins)})


def is_pure_python(installed: importlib.metadata.Distribution) -> bool:
    """Whether its one wheel suits every system, and Pythons that are yet to come."""
    return "-none-any" in (installed.read_text("WHEEL") or "")


def _requirements_of(name: str) -> list[Requirement]:
    try:
        return [Requirement(text) for text in importlib.metadata.requires(name) or ()]
    except importlib.metadata.PackageNotFoundError:
        if name != PROJECT:
            return []
        raise InputError(
            "This copy of the grader is not installed, so the versions of its dependencies are "
            "unknown. Install it with pip, and run that copy."
        ) from None


def _distributions_of(packages: Iterable[str]) -> Iterator[str]:
    names = [name.partition(".")[0] for name in packages]
    owners = distributions_by_package() if names else {}
    for name in names:
        if name not in owners:
            raise InputError(
                f"The package {name!r} is not installed with pip beside the grader, so its "
                "version is unknown. Install it there."
            )
        yield from owners[name]


def _closure(
    requirements: list[Requirement], inherited: tuple[str, ...], above: frozenset[str]
) -> Iterator[_Need]:
    for requirement in requirements:
        requirement.name = canonicalize_name(requirement.name)
        markers = (*inherited, str(requirement.marker)) if requirement.marker else inherited
        if requirement.name not in above and _applies_somewhere(markers):
            yield _Need(requirement, markers)
            theirs = _requirements_of(requirement.name)
            yield from _closure(theirs, markers, above | {requirement.name})


def _applies_somewhere(markers: tuple[str, ...]) -> bool:
    parsed = [Marker(marker) for marker in markers]
    return any(all(marker.evaluate(target) for marker in parsed) for target in _TARGETS)


def _lines(need: _Need, pins: Choice) -> Iterator[str]:
    name, markers = need.requirement.name, need.markers
    unpinned = f"{name}{need.requirement.specifier}"
    try:
        installed = importlib.metadata.distribution(name)
    except importlib.metadata.PackageNotFoundError:
        yield _line(unpinned, markers)
        return
    pinned = f"{name}=={installed.version}"
    if not pins(installed):
        yield _line(unpinned, markers)
    elif oldest := _oldest_python(installed):
        yield _line(pinned, (*markers, f'python_version >= "{oldest}"'))
        yield _line(unpinned, (*markers, f'python_version < "{oldest}"'))
    else:
        yield _line(pinned, markers)


def _oldest_python(installed: importlib.metadata.Distribution) -> str:
    """The first Python that it supports, or nothing if it supports ours."""
    supported = Requirement("python" + "".join(installed.metadata.get_all("Requires-Python", [])))
    versions = [f"3.{minor}" for minor in range(10, 30)]
    oldest = next((one for one in versions if f"{one}.99" in supported.specifier), versions[0])
    return "" if oldest == versions[0] else oldest


def _line(requirement: str, markers: tuple[str, ...]) -> str:
    both = " and ".join(f"({one})" if " or " in one else one for one in dict.fromkeys(markers))
    return f"{requirement}; {both}" if both else requirement
