"""One piece of work has one score, whatever the class, the load, the clock or the dice."""

import os
import shutil
import signal
import subprocess
import sys
import time

import psutil
import pytest
from harness import GRADER, ROOT, Graded, build, grade, grade_folder, run, settings, write_tree
from side_by_side import on_own_core

pytestmark = pytest.mark.slow

CALLS = "import work\ndef test_f():\n    assert work.f() == 1\n"
ONE = "def f():\n    return 1\n"
PARTS = "all_or_nothing = false\n"
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="reads the states of processes")


def criterion(name, more=""):
    return f'[[criteria]]\nid = "{name}"\npoints = 10\nsuite = "suites/{name}_test.py"\n{more}\n'


@pytest.mark.quick
def test_what_one_criterion_does_to_a_helper_or_a_library_reaches_no_other(tmp_path):
    suite = """
        import json, work
        from cases import DATA
        def test_median():
            json.mark = 1
            assert work.median(DATA) == 2
    """
    extra = {
        "suites/cases.py": "DATA = [3, 1, 2]\n",
        "suites/first_test.py": """
            import json
            from cases import DATA
            def test_first():
                assert DATA[0] == 3 and not hasattr(json, "mark")
        """,
    }
    students = dict.fromkeys("abc", "def median(v):\n    v.sort()\n    return v[1]\n")
    toml = settings(criterion=criterion("first"))
    graded = grade(tmp_path, suite, students, "-j1", toml=toml, extra=extra)
    assert graded.scores == dict.fromkeys("abc", 20)


@pytest.mark.parametrize("isolation", [pytest.param("split", marks=pytest.mark.quick), "shared"])
@pytest.mark.slowest
def test_random_numbers_are_the_same_for_every_copy_and_every_command(tmp_path, isolation):
    suite = """
        import random, numpy, pytest, work
        AT_IMPORT = random.random()
        @pytest.mark.parametrize("n", range(2))
        def test_draws(n):
            assert [AT_IMPORT, random.random(), numpy.random.rand(), *work.draws()] == []
    """
    work = """
        import random, numpy
        AT_IMPORT = random.random()
        def draws():
            own = [random.Random().random(), numpy.random.default_rng().random()]
            return [AT_IMPORT, random.random(), numpy.random.rand(), *own]
    """
    toml = settings('packages = ["numpy"]', f'{PARTS}isolation = "{isolation}"')
    paths = build(tmp_path, suite, dict.fromkeys("ab", work), toml)
    graded = grade_folder(*paths, "-j2")
    a, b = ([eval(problem["actual"]) for problem in graded.problems(one)] for one in "ab")
    assert a == b
    assert len({*a[0], *a[1]}) == 2 + 2 * 6
    assert str(a[0][4])[:12] in run("check", paths[0], paths[1] / "a").stdout


def test_a_seed_of_the_suites_or_the_students_own_is_left_alone(tmp_path):
    test = "def test_{0}():\n    assert work.draw() == EXPECTED.random()\n"
    tests = (
        "import random, work\nEXPECTED = random.Random(7)\n" + test.format("a") + test.format("b")
    )
    work = "import random\ndef draw():\n    return random.random()\n"
    extra = {"suites/seeded_test.py": tests + "random.seed(7)\n"}
    students = {"seeds": work + "random.seed(7)\n", "does_not": work}
    toml = settings(criterion=criterion("seeded"))
    graded = grade(tmp_path, tests, students, toml=toml, extra=extra)
    assert graded.scores == {"seeds": 20, "does_not": 10}


@pytest.mark.quick
def test_sleeping_costs_nothing_and_moves_the_clocks_on(tmp_path):
    work = """
        import threading, time
        from datetime import datetime
        from time import perf_counter, sleep
        class Watch:
            clock = time.monotonic
        def timed():
            clocks = [time.time, perf_counter, Watch().clock, lambda: datetime.now().timestamp()]
            clocks += [lambda: time.mktime(time.localtime()), lambda: time.time_ns() / 1e9]
            before = [clock() for clock in clocks]
            sleep(3600)
            return {(clock() - start + 60) // 3600 for clock, start in zip(clocks, before)}
        def with_a_thread():
            done = []
            threading.Timer(0.01, done.append, [1]).start()
            while not done:
                time.sleep(0.01)
        def nap():
            sleep(0.1)
    """
    suite = """
        import pytest, work
        def test_timed():
            assert work.timed() == {1}
            work.with_a_thread()
            with pytest.raises(ValueError):
                work.sleep(-1)
    """
    extra = {
        "suites/timing_test.py": """
            import work
            from timeit import default_timer as timer
            def test_nap():
                start = timer()
                work.nap()
                assert timer() - start >= 0.1
        """
    }
    toml = settings("[limits]\nelapsed_seconds = 5", criterion("timing"))
    assert grade(tmp_path, suite, {"a": work}, toml=toml, extra=extra).scores == {"a": 20}


@on_linux
@pytest.mark.slowest
def test_a_crowded_machine_changes_no_score_and_no_message(tmp_path):
    suite = "import work\ndef test_loop():\n    work.loop()\ndef test_work():\n    work.work()\n"
    work = """
        import time
        def loop():
            while True: pass
        def work():
            end = time.process_time() + 0.1
            while time.process_time() < end: pass
    """
    limits = "[limits]\nsubmission_seconds = 2.6\nelapsed_seconds = 0.5"
    toml = settings(limits, f"{PARTS}timeout = 0.2")
    paths = build(tmp_path, suite, {"a": work}, toml)
    core = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
    spin = "import time\nend = time.time() + 60\nwhile time.time() < end: pass"
    crowd = subprocess.Popen([*core, sys.executable, "-S", "-c", spin], start_new_session=True)
    try:
        with subprocess.Popen([*core, *GRADER, "grade", *paths[:2], "-o", paths[2]]) as process:
            sandbox = wait_for_busy_sandbox(process)
            # Nearly all of the core now goes to the crowd, for as long as the limits allow.
            group = f"/proc/{sandbox.pid}/autogroup"
            if os.access(group, os.W_OK):
                with open(group, "w") as file:  # noqa: PTH123
                    file.write("10")
            sandbox.nice(10)
            psutil.wait_procs([sandbox], 30)
            crowd.kill()
    finally:
        crowd.kill()
        crowd.wait()
    graded = Graded(0, "", paths[2])
    assert graded.scores == {"a": 5}
    assert "0.2 seconds of processor time" in graded.problems("a")[0]["message"]


def wait_for_busy_sandbox(process):
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline:
        for one in psutil.Process(process.pid).children(recursive=True):
            try:
                is_sandbox = "zygote" in " ".join(one.parent().cmdline())
                if is_sandbox and one.cpu_times().user > 0.03:
                    return one
            except (psutil.Error, AttributeError):
                pass
        time.sleep(0.005)
    raise TimeoutError


@on_linux
@pytest.mark.slowest
def test_a_pause_of_every_process_costs_nothing(tmp_path):
    work = "import time\ndef f():\n    while time.process_time() < 0.4: pass\n    return 1\n"
    toml = settings("[limits]\nsubmission_seconds = 3\nelapsed_seconds = 0.9")
    paths = build(tmp_path, CALLS, {"a": work}, toml)
    with on_own_core(), subprocess.Popen([*GRADER, "grade", *paths[:2], "-o", paths[2]]) as process:
        wait_for_busy_sandbox(process)
        family = [psutil.Process(process.pid)]
        family += family[0].children(recursive=True)
        for stop in (signal.SIGSTOP, signal.SIGCONT):
            for one in family:
                one.send_signal(stop)
            time.sleep(3.2 * (stop == signal.SIGSTOP))
    assert Graded(0, "", paths[2]).scores == {"a": 10}


def test_an_edit_that_is_undone_during_a_run_leaves_one_score(tmp_path):
    suite = f"""
        import pathlib, work
        EXPECTED = pathlib.Path(__file__).with_name("expected.txt")
        def test_f():
            once = pathlib.Path({str(tmp_path / "edited")!r})
            is_edited = work.NAME == "b" and not once.exists()
            if is_edited:
                once.touch()
                EXPECTED.write_text("2")
            expected = int(EXPECTED.read_text())
            if is_edited:
                EXPECTED.write_text("1")
            assert work.f() == expected
    """
    students = {name: f"NAME = {name!r}\n{ONE}" for name in "abc"}
    graded = grade(tmp_path, suite, students, "-j1", extra={"suites/expected.txt": "1"})
    assert (graded.scores, graded.results["warnings"]) == (dict.fromkeys("abc", 10), [])


def test_a_suite_that_writes_to_its_own_folder_is_graded_all_the_same(tmp_path):
    suite = CALLS + "    open(__file__ + '.log', 'a').write('x')\n"
    graded = grade(tmp_path, suite, {"a": ONE}, extra={"suites/work_test.py.log": ""})
    assert graded.scores == {"a": 10}
    assert "work_test.py.log kept changing" in graded.results["warnings"][0]


@pytest.mark.parametrize("isolation", ["split", "shared"])
@pytest.mark.slowest
def test_a_changed_dot_file_or_a_helper_from_outside_is_noticed(tmp_path, isolation):
    suite = """
        import pathlib, sys, work
        HERE = pathlib.Path(__file__).parent
        sys.path.insert(0, str(HERE.parents[1] / "common"))
        import course
        def test_f():
            assert work.f() == course.FACTOR * int((HERE / ".expected").read_text())
    """
    toml = settings(criterion=f'isolation = "{isolation}"')
    paths = build(tmp_path, suite, {"a": ONE}, toml, {"suites/.expected": "1"})
    scores = []
    for files in (
        {"common/course.py": "from units import FACTOR", "common/units.py": "FACTOR = 1"},
        {"assignment/suites/.expected": "-1"},
        {"common/units.py": "FACTOR = -1"},
    ):
        write_tree(tmp_path, files)
        scores.append(grade_folder(*paths).scores["a"])
    assert scores == [10, 0, 10]


def test_workers_run_their_supervisors_copy_and_a_bug_in_it_is_logged_whole(tmp_path):
    copy = shutil.copytree(ROOT / "grader", tmp_path / "other/grader")
    with (copy / "judge/rubric.py").open("a") as file:
        file.write("\n\ndef clock_for(sandboxes):\n    raise ZeroDivisionError('planted')\n")
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    graded = grade(tmp_path, CALLS, {"a": ONE}, cwd=copy.parent, env=environment)
    assert graded.scores == {"a": None}
    assert "planted" in graded["a"]["error"] and "grader.log" in graded["a"]["error"]
    log = (graded.output / "grader.log").read_text("utf-8")
    assert "Traceback" in log and "in clock_for" in log
