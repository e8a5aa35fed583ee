"""How the test processes of one run share the cores, and what is costly to build."""

import os
import shutil
from contextlib import contextmanager

from filelock import FileLock


@contextmanager
def on_own_core():
    """The other cores are busy, so a worker for each would only repeat the cost of starting."""
    process = os.environ.get("PYTEST_XDIST_WORKER")
    if process is None or not hasattr(os, "sched_setaffinity"):
        yield
        return
    cores = sorted(os.sched_getaffinity(0))
    os.sched_setaffinity(0, {cores[int(process.removeprefix("gw")) % len(cores)]})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def built_once(tmp_path_factory, name, build):
    """A folder that `build(folder)` makes for whichever test process asks first."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / name
    finished = folder.with_name(f"{name}.built")
    with FileLock(f"{folder}.lock"):
        if not finished.exists():
            shutil.rmtree(folder, ignore_errors=True)
            build(folder)
            finished.touch()
    return folder
