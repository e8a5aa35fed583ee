"""Start a worker process. This loads quickly, so a command can start one before all else."""

import atexit
import contextlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import IO, NamedTuple

from grader.sandbox.launchers import HASH_SEED, PACKAGE_PARENT

# These would change how suites run.
IGNORED_SETTINGS = ("PYTEST_", "PYTHONOPTIMIZE", "PYTHONWARNINGS", "PYTHONINSPECT", "PYTHONDEVMODE")
# Nothing that a worker loads is garbage, so it collects none until it judges.
# It runs this very copy of the package, whichever one is installed.
START = (
    f"import gc, sys; gc.disable(); sys.path[:] = [{PACKAGE_PARENT!r}, *filter(None, sys.path)]; "
    "import grader; sys.path.append(sys.path.pop(0)); "
    "from grader.grading.workers.process import main; main()"
)


class Started(NamedTuple):
    process: "subprocess.Popen[bytes]"
    log: IO[bytes]  # its standard error


spares: list[Started] = []


def start_spare() -> None:
    """Let a worker load pytest while this process is still loading the assignment."""
    if not spares:
        with contextlib.suppress(OSError):  # it is tried again when it is needed
            spares.append(start_worker())
            atexit.register(end_spares)


def end_spares() -> None:
    while spares:
        process, log = spares.pop()
        process.kill()
        with process, log:  # closes their files, and waits
            pass


def start_worker() -> Started:
    if spares:
        return spares.pop()
    kept = {k: v for k, v in os.environ.items() if not k.startswith(IGNORED_SETTINGS)}
    log = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115  it lives as long as the worker
    process = subprocess.Popen(
        [sys.executable, "-X", "utf8", "-c", START],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=log,
        env=kept | HASH_SEED,
        cwd=Path(sys.executable).parent,  # never a student's folder, which PYTHONPATH may name
        start_new_session=True,  # Ctrl-C is the supervisor's to handle
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),  # likewise, on Windows
    )
    return Started(process, log)
