"""Grading on a real Dask scheduler and workers, on loopback, equals grading here."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import sys
import time

import pytest
import restricted
from harness import GRADER, ROOT, Graded, build, grade_folder, settings, write_tree
from problem_set import PARTLY, RIGHT, write_problem_set

pytestmark = pytest.mark.slowest

SUITE = """
    import pathlib, sys, time
    sys.path.append(str(pathlib.Path(__file__).parent / "../../common"))
    import course_helper
    from grader.testing import boards_folder
    from work import double

    def test_double():
        time.sleep(float(pathlib.Path(__file__).with_name(".pause").read_text()))
        assert double(int((boards_folder(__file__) / "n.txt").read_text())) == 4
"""
STUDENTS = {f"s{n:02}": f"def double(n):\n    return n * {2 + n % 2}\n" for n in range(16)}
STUDENTS["s02"] = "def double(n):\n    open('/etc/passwd')\n    return 4\n"


def wait_until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


class Cluster:
    def __init__(self, stack, folder):
        self._stack, self._folder = stack, folder
        details = folder / "scheduler.json"
        self.scheduler = self._start(
            "scheduler", "--port=0", "--dashboard-address=127.0.0.1:0", "--scheduler-file", details
        )
        wait_until(lambda: details.exists() and details.read_text().endswith("}"))
        self.address = json.loads(details.read_text())["address"]

    def _start(self, *arguments, prefix=(), cwd=None):
        command = [
            *prefix,
            sys.executable,
            "-m",
            "dask",
            *arguments,
            "--host=127.0.0.1",
            "--no-dashboard",
        ]
        environment = {**os.environ, "TMPDIR": str(self._folder)}
        process = subprocess.Popen(
            command, cwd=cwd or self._folder, env=environment, stderr=subprocess.PIPE, text=True
        )
        self._stack.enter_context(process)
        self._stack.callback(process.kill)
        return process

    def add_workers(self, *each_ones_options):
        arguments = [
            "worker",
            self.address,
            "--nthreads=1",
            "--no-nanny",
            "--dashboard-address=127.0.0.1:0",
        ]
        workers = [self._start(*arguments, **options) for options in each_ones_options]
        for worker in workers:
            assert any("Registered to" in line for line in worker.stderr)
        return workers


@pytest.fixture
def cluster(tmp_path):
    with contextlib.ExitStack() as stack:
        yield Cluster(stack, tmp_path)


@pytest.fixture
def course(tmp_path):
    extra = {"boards/n.txt": "2", "suites/.pause": "0.05", "../common/course_helper.py": ""}
    extra["solution/work.py"] = STUDENTS["s00"]
    return build(tmp_path, SUITE, STUDENTS, settings('boards = "numbers"'), extra)


def test_the_results_equal_a_local_runs_even_when_a_process_is_killed(cluster, course, tmp_path):
    workers = cluster.add_workers({}, {})
    local = grade_folder(*course)
    assert sorted(local.scores.values()) == [0] * 9 + [10] * 7
    whole = grade_folder(*course[:2], tmp_path / "whole", "--scheduler", cluster.address)
    assert (whole.results, whole.page("s01")) == (local.results, local.page("s01"))

    output = tmp_path / "killed"
    command = [*GRADER, "grade", *course[:2], "-o", output, "--scheduler", cluster.address]
    with subprocess.Popen(command) as run:
        wait_until(lambda: len(list(output.glob("students/*"))) >= len(STUDENTS) // 3)
        workers[0].kill()
        assert run.poll() is None
    assert (run.returncode, Graded(0, "", output).results) == (0, local.results)

    output = command[-3] = tmp_path / "lost"
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as run:
        wait_until(lambda: len(list(output.glob("students/*"))) >= 2)
        cluster.scheduler.kill()
        printed = run.communicate(timeout=120)[1]
    assert len(printed.splitlines()) == 1, printed
    assert (run.returncode, "was lost" in printed, "command goes on" in printed) == (1, True, True)


def test_every_kind_of_rubric_gives_the_results_of_a_local_run(cluster, tmp_path):
    style = '[[criteria]]\nid = "style"\nkind = "style"\ntool = "flake8"\npoints = 1\n'
    places = write_problem_set(tmp_path / "week", style), tmp_path / "class"
    for name, work in {"right": RIGHT, "partly": PARTLY}.items():
        write_tree(tmp_path / "class" / name, work)
    cluster.add_workers({})
    local = grade_folder(*places, tmp_path / "local")
    assert local.scores == {"right": 13, "partly": 5}
    remote = grade_folder(*places, tmp_path / "remote", "--scheduler", cluster.address)
    assert remote.results == local.results


@pytest.mark.skipif(sys.platform != "linux", reason="withholds system calls")
def test_workers_of_another_version_or_with_weaker_confinement_are_refused(
    cluster, course, tmp_path
):
    other = shutil.copytree(ROOT / "grader", tmp_path / "other/grader")
    (other / "__init__.py").write_text('__version__ = "0.0.1"\n')
    weaker = restricted.prefix("landlock,chroot", tmp_path)
    cluster.add_workers({"cwd": other.parent}, {"prefix": weaker})
    graded = grade_folder(*course, "--scheduler", cluster.address)
    assert graded.status == 2
    assert "grader 0.0.1" in graded.printed and "read and change your files" in graded.printed


def test_an_unreachable_scheduler_is_a_clear_error(course):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        graded = grade_folder(*course, "--scheduler", address)
    assert (graded.status, f"No Dask scheduler answers at {address}" in graded.printed) == (2, True)
