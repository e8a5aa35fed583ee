"""Run the command in a fork of a process that has loaded it, which spares a new interpreter.

Each run still has its own process, streams and exit status, and real workers and sandboxes.
This file is both ends: tests use `Starter`, which runs the file as a program.
"""

import contextlib
import gc
import io
import json
import os
import select
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from grader.sandbox.launchers import HASH_SEED

# Each costs a fork, whether the command uses it or not.
WORKERS = {"grade": 2, "check": 1, "watch": 1, "record": 2, "kit": 2, "gradescope": 2}
WORKERS |= {"verify": 8, "import": 8}


class Starter:
    """The process that forks, started when it is first needed."""

    def __init__(self):
        self._process = None
        self._environment = lasting_environment()

    def is_usable(self):
        """Python reads some variables only as it starts, so a test's own need a new one."""
        return sys.platform == "linux" and lasting_environment() == self._environment

    def run(self, arguments, timeout):
        if self._process is None:
            self._process = subprocess.Popen(
                [sys.executable, "-X", "utf8", __file__],  # as a worker is started
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                bufsize=0,
                env=os.environ | HASH_SEED,
            )
        with tempfile.TemporaryDirectory() as folder:
            streams = [Path(folder, "out"), Path(folder, "err")]
            cores = list(os.sched_getaffinity(0))
            order = [arguments, os.getcwd(), cores, [os.devnull, *map(str, streams)]]
            try:
                self._process.stdin.write(json.dumps(order).encode() + b"\n")
                if not select.select([self._process.stdout], [], [], timeout)[0]:
                    raise subprocess.TimeoutExpired(arguments, timeout)
                status = int(self._process.stdout.readline())
            except BaseException:
                self.stop()
                raise
            return subprocess.CompletedProcess(arguments, status, *map(Path.read_text, streams))

    def stop(self):
        process, self._process = self._process, None
        if process:
            with process:
                process.terminate()


def lasting_environment():
    return {name: value for name, value in os.environ.items() if name != "PYTEST_CURRENT_TEST"}


def load(main):
    """Grade a sample, which loads modules and templates without naming any of them here."""
    with tempfile.TemporaryDirectory() as name, contextlib.redirect_stdout(io.StringIO()):
        folder = Path(name)
        (folder / "class/nobody").mkdir(parents=True)
        for arguments in (
            ["new", folder / "week"],
            ["grade", folder / "week", folder / "class", "-o", folder / "out", "--unconfined"],
        ):
            sys.argv[1:] = map(str, arguments)
            with contextlib.suppress(SystemExit):
                main()
    gc.freeze()  # so that a fork's collections do not copy these pages


def fork_for_each_order():
    """Returns only in a fork, with the order that it is to carry out."""
    while line := sys.stdin.buffer.readline():
        if (pid := os.fork()) == 0:
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
            return json.loads(line)
        try:
            status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        except BaseException:
            os.kill(pid, signal.SIGKILL)
            raise
        os.write(1, b"%d\n" % status)
    sys.exit()


def serve():
    from forked_workers import fork_spares, load_what_workers_do

    sys.path[0] = str(Path(__file__).resolve().parents[1])  # as with -m
    from grader.cli import main

    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    load_what_workers_do()
    load(main)
    arguments, folder, cores, streams = fork_for_each_order()
    for number, path in enumerate(streams):
        opened = os.open(
            path, os.O_WRONLY | os.O_CREAT | os.O_APPEND if number else os.O_RDONLY, 0o600
        )
        os.dup2(opened, number)
        os.close(opened)
    os.chdir(folder)
    os.sched_setaffinity(0, cores)
    fork_spares(WORKERS.get(arguments[0], 0) if arguments else 0)
    sys.argv[:] = ["grader", *arguments]
    main()


if __name__ == "__main__":
    serve()
