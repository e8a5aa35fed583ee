"""Workers that are forks of a process which has loaded pytest, and so cost no new interpreter.

They run the real worker's `main`. A command that needs more of them starts the rest as it always
does, as does every command that a test runs in a new interpreter.
"""

import gc
import os
import signal
import sys
import tempfile
from pathlib import Path

from grader.grading.workers import process, starting
from grader.judge.criteria import KINDS
from grader.judge.runner.sample_run import run_sample
from grader.report.html import student_page
from grader.sandbox.launchers import HASH_SEED


class ForkedWorker:
    """As much of `Popen` as the supervisor uses."""

    def __init__(self, log):
        (orders, to_worker), (from_worker, answers) = os.pipe(), os.pipe()
        self.pid = os.fork()
        if self.pid == 0:
            become_worker([orders, answers, log.fileno()])
        os.close(orders)
        os.close(answers)
        self.stdin, self.stdout = os.fdopen(to_worker, "wb"), os.fdopen(from_worker, "rb")
        self._has_ended = False

    def kill(self):
        if not self._has_ended:
            os.kill(self.pid, signal.SIGKILL)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.stdout.close()
        try:
            self.stdin.close()
        finally:
            self._has_ended = True
            os.waitpid(self.pid, 0)


def become_worker(streams):
    """What `start_worker` has the system and a new interpreter do."""
    for number, descriptor in enumerate(streams):
        os.dup2(descriptor, number)
    os.closerange(3, 256)
    os.setsid()
    os.chdir(Path(sys.executable).parent)
    for name in [name for name in os.environ if name.startswith(starting.IGNORED_SETTINGS)]:
        del os.environ[name]
    os.environ.update(HASH_SEED)
    sys.path.append(sys.path.pop(0))
    sys.argv[:] = ["-c"]
    gc.disable()
    process.main()


def load_what_workers_do():
    """Each would import and compile the same again."""
    for kind in KINDS:
        kind.load_check()
    student_page.warm_up()
    with tempfile.TemporaryDirectory() as folder:
        run_sample(folder)


def fork_spares(count):
    """Before the command does anything, so that they inherit nothing of it."""
    for _ in range(count):
        log = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115  it lives as long as the worker
        starting.spares.append(starting.Started(ForkedWorker(log), log))
