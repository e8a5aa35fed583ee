"""What a cluster's worker must show before it is given any student's code."""

import importlib.metadata
import subprocess
import sys
from collections.abc import Collection
from importlib.util import find_spec

import msgspec

from grader import __version__
from grader.grading.staleness import engine_digest
from grader.sandbox.launchers import PACKAGE_PARENT
from grader.sandbox.machine import Machine
from grader.sandbox.plan import JAIL, LANDLOCK

# The probe forks, which a process with threads must not.
PROBE = (
    f"import sys; sys.path[0] = {PACKAGE_PARENT!r}; import msgspec; "
    "from grader.sandbox.machine import probe; print(msgspec.json.encode(probe()).decode())"
)


def versions(linters: Collection[str] = ()) -> dict[str, str]:
    """All that could make one machine's verdict differ from another's."""
    libraries = {name: _version_of(name) for name in ("pytest", "pycodestyle", *linters)}
    python = "{}.{}".format(*sys.version_info)
    return {"grader": f"{__version__} ({engine_digest()[:8]})", "Python": python, **libraries}


def _version_of(package: str) -> str:
    try:
        return importlib.metadata.version(package)
    except importlib.metadata.PackageNotFoundError:  # a plug-in may be a lone module
        return "(no version)" if find_spec(package) else "(not installed)"


def this_machine() -> Machine:
    return msgspec.json.decode(subprocess.check_output([sys.executable, "-c", PROBE]), type=Machine)


def describe_worker(linters: Collection[str] = ()) -> tuple[dict[str, str], bool, tuple[str, ...]]:
    """Plain data, so that another version of the grader can still answer."""
    machine = this_machine()
    return versions(linters), machine.forks, machine.layers


def reason_to_refuse(
    shown: object, local: Machine, *, unconfined: bool, linters: Collection[str] = ()
) -> str:
    """Why a worker is refused, or ""."""
    if not isinstance(shown, tuple | list):
        return f"it cannot run this version of the grader ({shown})"
    theirs, forks, layers = shown
    for name, ours in versions(linters).items():
        if theirs.get(name) != ours:
            return f"it has {name} {theirs.get(name)}, and this machine has {ours}"
    if unconfined:
        return ""
    if risks := Machine(forks, tuple(layers)).missing:
        return f"student code there could {', and '.join(risks)}"
    weaker = sorted(protections(local.layers) - protections(layers))
    return f"its confinement lacks {', '.join(weaker)}" if weaker else ""


def protections(layers: Collection[str]) -> set[str]:
    return {LANDLOCK if layer == JAIL else layer for layer in layers}
