"""Find out, by trying, which layers of confinement this machine offers."""

import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from msgspec import Struct

from grader.errors import InputError
from grader.sandbox.plan import JAIL, LANDLOCK, RLIMITS, SECCOMP, TMPFS

PURPOSES = {
    LANDLOCK: "keeps student code away from other files",
    JAIL: "does Landlock's job where that is missing, with root's help",
    SECCOMP: "refuses sockets, new processes and signals",
    RLIMITS: "has the kernel cap memory and file size",
    TMPFS: "has the kernel cap the scratch folder, which is otherwise watched",
}


class Machine(Struct, frozen=True):
    forks: bool  # False: the portable back end
    layers: tuple[str, ...] = ()

    @property
    def missing(self) -> list[str]:
        """What student code could do here, and should not."""
        gaps = []
        if LANDLOCK not in self.layers and JAIL not in self.layers:
            gaps.append("read and change your files")
        if SECCOMP not in self.layers:
            gaps.append("use the network and start programs")
        return gaps


def probe(*, portable: bool = False) -> Machine:
    if portable or sys.platform != "linux" or not hasattr(os, "fork"):
        return Machine(forks=False)
    layers = [name for name in (LANDLOCK, SECCOMP, TMPFS) if works(TRIALS[name])]
    if LANDLOCK not in layers and works(try_jail):
        layers.insert(0, JAIL)
    return Machine(forks=True, layers=(*layers, RLIMITS))


def works(trial: Callable[[], None]) -> bool:
    """Run a trial in a child, since none of them can be undone."""
    from grader.sandbox import confine  # noqa: F401  loaded once for all the trials

    pid = os.fork()
    if pid == 0:
        try:
            trial()
            os._exit(0)
        finally:
            os._exit(1)
    return os.waitpid(pid, 0)[1] == 0


def try_landlock() -> None:
    from grader.sandbox import landlock, linux

    linux.drop_privileges()
    landlock.enforce(landlock.build(read=[], list_only=[], write=[]))


def try_seccomp() -> None:
    from grader.sandbox import linux, seccomp

    if sys.maxsize < 2**32:
        raise OSError("The filter is for 64-bit programs.")
    linux.drop_privileges()
    seccomp.enforce()


def try_tmpfs() -> None:
    from grader.sandbox import linux

    folder = Path(tempfile.gettempdir())
    linux.enter_private_mounts()
    linux.mount_tmpfs(folder, "size=1m")


def try_jail() -> None:
    from grader.sandbox.confine import enter_jail

    enter_jail(tempfile.gettempdir())


TRIALS = {LANDLOCK: try_landlock, SECCOMP: try_seccomp, TMPFS: try_tmpfs}


def require_confinement(machine: Machine) -> None:
    if machine.missing:
        raise InputError(
            f"Student code cannot be confined here: it could {', and '.join(machine.missing)}. "
            "Grade on Linux (WSL 2 and a Linux container will do), or pass --unconfined to accept "
            "the risk. `grader doctor` shows what is missing."
        )


def describe(machine: Machine) -> str:
    back_end = "Linux" if machine.forks else "portable"
    rows = [
        f"  {'on ' if name in machine.layers else 'off'}  {name:<9}{purpose}"
        for name, purpose in PURPOSES.items()
    ]
    verdict = "Student code is confined."
    if machine.missing:
        risks = ", and ".join(machine.missing)
        verdict = f"Student code could {risks}, so `grader grade` needs --unconfined here."
    heading = f"Python {sys.version.split()[0]} on {sys.platform}, {back_end} back end"
    return "\n".join([heading, "", *rows, "", verdict])
