"""A run can be stopped in any way, and the same command goes on from where it was."""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest
from harness import GRADER, build, grade, grade_folder, settings

pytestmark = pytest.mark.slowest

# The suite keeps a diary outside the sandbox, and holds the student "stuck" while a file exists.
SUITE = """
import os, pathlib
import work

def test_double():
    with open({diary!r}, "a") as diary:
        print(work.NAME, file=diary)
    if work.NAME == "stuck" and os.path.exists({diary!r} + ".hold"):
        work.spin()
    assert work.double(2) == 4
"""
WORK = "NAME = {!r}\ndef double(n):\n    return 2 * n\ndef spin():\n    while True:\n        pass\n"
NAMES = ["a", "b", "stuck", "z"]


class Course:
    def __init__(self, folder):
        self.diary, self.hold = folder / "diary", folder / "diary.hold"
        students = {name: WORK.format(name) for name in NAMES}
        suite = SUITE.format(diary=str(self.diary))
        self.paths = build(folder, suite, students, settings(criterion="timeout = 60"))
        self.assignment, self.source, self.output = self.paths
        self.temporary = folder / "temporary"
        self.temporary.mkdir()
        self.environment = {**os.environ, "TMPDIR": str(self.temporary)}

    def judged(self):
        return sorted(self.diary.read_text().split()) if self.diary.exists() else []

    def grade(self, *flags, **options):
        self.diary.unlink(missing_ok=True)
        return grade_folder(*self.paths, *flags, env=self.environment, **options)

    def start_and_get_stuck(self, *flags):
        self.hold.touch()
        command = [*GRADER, "grade", self.assignment, self.source, "-o", self.output, "-j1", *flags]
        process = subprocess.Popen(
            command, env=self.environment, stderr=subprocess.PIPE, text=True, preexec_fn=hear_ctrl_c
        )
        wait_until(lambda: "stuck" in self.judged() and (self.output / "students/b.html").exists())
        time.sleep(0.3)
        self.hold.unlink()
        return process


def hear_ctrl_c():
    """A shell starts its background jobs, and so perhaps these tests, deaf to it."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


@pytest.mark.parametrize("flags", [(), ("--portable", "--unconfined")])
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_leaves_nothing_running_and_is_picked_up(course, stop, flags):
    with course.start_and_get_stuck(*flags) as process:
        family = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(stop)
        assert "Traceback" not in process.communicate(timeout=30)[1]
    assert len(family) >= 2
    wait_until(lambda: all(map(is_gone, family)))
    assert course.grade(*flags).scores == dict.fromkeys(NAMES, 10)
    assert course.judged() == ["stuck", "z"]
    assert list(course.temporary.iterdir()) == []


def test_a_second_run_into_one_folder_is_turned_away(course):
    with course.start_and_get_stuck() as first:
        second = grade_folder(*course.paths)
        first.send_signal(signal.SIGINT)
    assert (second.status, "Another run" in second.printed) == (2, True)


def test_only_what_changed_is_graded_again(course):
    first = course.grade().results
    assert (course.grade().results, course.judged()) == (first, [])
    (course.source / "b/work.py").write_text(WORK.format("b").replace("2 * n", "n"))
    assert (course.grade().scores["b"], course.judged()) == (0, ["b"])
    (course.output / "students/a.html").unlink()
    assert course.grade().page("a") and course.judged() == []
    course.grade("--afresh")
    assert course.judged() == NAMES
    (course.assignment / "suites/helper.py").touch()
    course.grade()
    assert course.judged() == NAMES


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="mounts a small disk")
def test_a_full_disk_is_said_plainly_and_the_run_goes_on_afterwards(course):
    course.output.mkdir()
    grade_it = " ".join(
        map(str, [*GRADER, "grade", course.assignment, course.source, "-o", course.output, "-j1"])
    )
    script = (
        f"mount -t tmpfs -o size=48k none {course.output} && {grade_it}; echo status $?; "
        f"rm {course.diary}; mount -o remount,size=4m {course.output} && {grade_it}"
    )
    done = subprocess.run(
        ["unshare", "-m", "sh", "-c", script], capture_output=True, text=True, timeout=120
    )
    assert "disk is full" in done.stderr and "Traceback" not in done.stderr
    assert (done.returncode, "status 1" in done.stdout) == (0, True)
    assert 0 < len(course.judged()) < len(NAMES)


@pytest.mark.skipif(sys.platform != "linux", reason="the zygote is Linux's")
@pytest.mark.parametrize("victim", ["sandbox", "zygote"])
def test_a_kill_from_outside_is_not_the_students_fault(course, victim):
    with course.start_and_get_stuck() as process:
        family = psutil.Process(process.pid).children(recursive=True)
        zygote, _service, sandbox = [one for one in family if "zygote" in " ".join(one.cmdline())]
        {"sandbox": sandbox, "zygote": zygote}[victim].kill()
    assert process.returncode == 0
    assert course.grade().scores == dict.fromkeys(NAMES, 10)


@pytest.mark.parametrize(("deaths", "score"), [(1, 10), (2, None)])
def test_a_judge_that_dies_is_retried_once_and_is_never_a_zero(tmp_path, deaths, score):
    suite = f"""
        import os, pathlib, work
        def test_double():
            diary = pathlib.Path({str(tmp_path / "diary")!r})
            if work.NAME == "a":
                diary.write_text(diary.read_text() + "x")
                if len(diary.read_text()) <= {deaths}:
                    os.kill(os.getpid(), 9)
            assert work.double(2) == 4
    """
    (tmp_path / "diary").touch()
    graded = grade(tmp_path, suite, {name: WORK.format(name) for name in "ab"}, "-j1")
    assert (graded.scores, graded.status) == ({"a": score, "b": 10}, int(score is None))
    assert (tmp_path / "diary").read_text() == "xx"
