"""Correct work that leans on something unusual gets its points, or goes to a person."""

import gzip

import pytest
from harness import grade, settings

pytestmark = pytest.mark.slow

SUITE = """
    import datetime, pytest, work
    def test_f():
        assert work.f() == 1
"""
ONE = "def f():\n    return 1\n"
OWN_ZONE = """
import datetime as dt
class Zone(dt.tzinfo):
    def utcoffset(self, moment):
        return dt.timedelta(hours=1)
"""


def returning(value, head=""):
    return f"{head}\ndef f():\n    return {value}\n"


FULL_MARKS = {
    "own_grader": {"work.py": "from grader import f\n", "grader.py": ONE},
    "own_tests": "import pytest\n" + ONE,
    "descriptors": "import faulthandler, sys\nfaulthandler.enable()\nsys.stdin.fileno()\n" + ONE,
    "path": returning(
        "len(os.environ['PATH'][:1]) * os.path.samefile(os.environ['PWD'], '.')", "import os"
    ),
    "streams": """
        import io, sys
        for stream in sys.stdin, sys.stdout, sys.stderr:
            assert isinstance(stream, io.TextIOWrapper)
            [getattr(stream, name) for name in dir(io.TextIOWrapper) if name[0] != "_"]
            stream.mode, stream.buffer.fileno(), stream.buffer.raw, stream.buffer.name
        f = lambda: 1
    """,
    "beside_main": {
        "work.py": returning(
            "int(Path(__main__.__file__).with_name('n').read_text())",
            "import __main__\nfrom pathlib import Path",
        ),
        "n": "1",
    },
    "stack": "import resource as r\nr.setrlimit(r.RLIMIT_STACK, (1 << 28, 1 << 28))\n" + ONE,
    "injected": """
        import functools
        def given_one(function):
            return functools.wraps(function)(lambda: function(1))
        @given_one
        def f(n):
            return n
    """,
    "archive": {
        "work.py": returning("int(gzip.open('n.gz').read())", "import gzip"),
        "n.gz": gzip.compress(b"1"),
    },
    "settings": {"work.py": returning("int(open('setup.cfg').read())"), "setup.cfg": "1"},
    "empty_folder": {"work.py": returning("open('logs/a', 'w').write('x')"), "logs/.keep": ""},
    "data_folder": {"work.py": returning("int(open('work/n').read())"), "work/n": "1"},
    "computed_name": {
        "work.py": "import importlib\nNAME = 'sched'\nf = importlib.import_module(NAME).f\n",
        "sched.py": ONE,
    },
    "broken_demo": {
        "work.py": ONE + "if __name__ == '__main__':\n    import demo\n",
        "demo.py": "(",
    },
    "old_helper": {
        "work.py": "import sys\nif sys.version_info < (3,):\n    import old\n" + ONE,
        "old.py": "print 1",
    },
    "unused_helper": {"work.py": "def demo():\n    import old\n" + ONE, "old.py": "print 1"},
    "file_locks": """
        import fcntl, time
        from concurrent.futures import ThreadPoolExecutor
        def append(_):
            with open("count", "a+") as file:
                fcntl.flock(file, fcntl.LOCK_EX)
                file.seek(0)
                seen = len(file.read())
                time.sleep(0.01)
                file.write("x")
                return seen
        def f():
            with ThreadPoolExecutor(4) as pool:
                assert sorted(pool.map(append, range(8))) == list(range(8))
            with open("count") as one, open("count") as other:
                fcntl.flock(one, fcntl.LOCK_SH), fcntl.flock(other, fcntl.LOCK_SH)
                try:
                    fcntl.flock(other, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    fcntl.flock(one, fcntl.LOCK_UN), fcntl.flock(other, fcntl.LOCK_EX)
                    return 1
    """,
    "file_times": """
        import os, time
        def f():
            for name in "ab":
                time.sleep(0.05)
                open(name, "w").close()
            return int(os.path.getmtime("b") - os.path.getmtime("a") > 0.03)
    """,
    "deep_threads": """
        import functools, sys, threading
        def f():
            sys.setrecursionlimit(10**6)
            threading.stack_size(64 << 20)
            depth = functools.cache(lambda n, key: n and 1 + depth(n - 1, key))
            everyone = threading.Barrier(4)
            # Later Pythons have a limit of their own on calls through C.
            most = 70_000 if sys.version_info < (3, 12) else 100
            run = lambda key: (everyone.wait(), depth(most * (key == 3), key), everyone.wait())
            threads = [threading.Thread(target=run, args=[key]) for key in range(4)]
            [thread.start() for thread in threads], [thread.join() for thread in threads]
            return 1
    """,
    "many_threads": """
        import threading
        def f():
            everyone = threading.Barrier(301)
            for _ in range(300):
                threading.Thread(target=everyone.wait).start()
            everyone.wait()
            return 1
    """,
}
FLAGGED = {
    "dot_file": ({"work.py": returning("int(open('.n').read())"), ".n": "1"}, "left out: .n"),
    "computed": ({"work.py": returning("int(open('.' + 'n').read())"), ".n": "1"}, "left out: .n"),
    "pattern": (
        {"work.py": returning("len(glob('.n*'))", "from glob import glob"), ".n": "1"},
        ".n",
    ),
    "package": ("import numpy\n" + ONE, "imports numpy"),
    "undeclared": (returning("int(open('n.txt').read())"), "list it under `data`"),
    "keyboard": ("try:\n    input()\nexcept Exception:\n    pass\n" + ONE, "inside a `try`"),
    "many_files": (returning("len([open('work.py') for _ in range(300)]) // 300"), "refused"),
    "refused": ("open('/etc/passwd')\n" + ONE, "refusal"),
}
PLAINLY_WRONG = {
    "broken_helper": {"work.py": "import demo\n" + ONE, "demo.py": "("},
    "called_helper": {"work.py": "def f():\n    import old\n    return 1\n", "old.py": "print 1"},
    "asks": "input()\n" + ONE,
    "no_such_package": "import no_such_package\n" + ONE,
}


def test_each_gets_its_points_or_a_flag(tmp_path):
    flagged = {name: work for name, (work, _) in FLAGGED.items()}
    toml = settings('[gates]\nsignatures = ["work.f()"]')
    students = FULL_MARKS | flagged | PLAINLY_WRONG
    graded = grade(tmp_path, SUITE, students, toml=toml, extra={"n.txt": "1"})
    assert graded.scores == dict.fromkeys(students, 0) | dict.fromkeys(FULL_MARKS, 10)
    for name, (_, remark) in FLAGGED.items():
        assert remark in " ".join(graded[name]["attention"]), name
    assert [name for name in PLAINLY_WRONG if graded[name]["attention"]] == []


@pytest.mark.parametrize("isolation", ["split", "shared"])
def test_logging_and_warnings_that_are_set_up_on_import_still_reach_the_suite(tmp_path, isolation):
    suite = """
        import pytest, work
        def test_pay(caplog):
            with pytest.warns(UserWarning):
                work.pay()
            assert caplog.messages == ["paid 100%"]
    """
    heads = {
        "force": "logging.basicConfig(level=logging.INFO, force=True)",
        "own_level": "log.setLevel(logging.INFO)\nlogging.root.handlers.clear()",
        "ignores": "log.setLevel(20)\nwarnings.filterwarnings('ignore')",
        "captures": "log.setLevel(20)\nlogging.captureWarnings(True)",
        "too_quiet": "",
    }
    work = "import logging, warnings\nlog = logging.getLogger('bank')\n{}\n"
    work += "def pay():\n    log.info('paid %d%%', 100)\n    warnings.warn('low')\n"
    students = {name: work.format(head) for name, head in heads.items()}
    toml = settings(criterion=f'isolation = "{isolation}"')
    scores = grade(tmp_path, suite, students, toml=toml).scores
    assert scores == dict.fromkeys(heads, 10) | {"too_quiet": 0}


def test_a_zone_of_their_own_a_note_and_a_signal_reach_the_suite(tmp_path):
    suite = """
        import datetime as dt, subprocess, sys, pytest, work
        def test_all():
            assert work.noon() == dt.datetime(2030, 1, 1, 11, tzinfo=dt.timezone.utc)
            with pytest.raises(ValueError, match="in a note"):
                work.fails()
            with pytest.raises(work.Frozen):
                work.raises_frozen()
            assert subprocess.run([sys.executable, "work.py"]).returncode == -15
    """
    work = f"""{OWN_ZONE}
def noon():
    return dt.datetime(2030, 1, 1, 12, tzinfo=Zone())
import dataclasses
@dataclasses.dataclass(frozen=True)
class Frozen(Exception):
    code: int
def raises_frozen():
    raise Frozen(1)
def fails():
    error = ValueError()
    error.__notes__ = ["in a note"]
    raise error
if __name__ == "__main__":
    import signal
    signal.raise_signal(signal.SIGTERM)
"""
    assert grade(tmp_path, suite, {"a": work}).scores == {"a": 10}


def test_a_decorator_binds_to_the_suites_class_and_exit_spoils_no_later_input(tmp_path):
    suite = """
        import io, pytest, work
        def test_method():
            class Box:
                @work.memo
                def twice(self, n):
                    return 2 * n
            assert Box().twice(2) == 4
        @pytest.mark.parametrize("turn", [1, 2])
        def test_quits(turn, monkeypatch):
            monkeypatch.setattr("sys.stdin", io.StringIO("q"))
            with pytest.raises(SystemExit):
                work.main()
    """
    work = "import sys\nfrom functools import cache as memo\n"
    work += "def main():\n    for line in sys.stdin:\n        exit()\n"
    assert grade(tmp_path, suite, {"a": work}).scores == {"a": 10}


def test_a_gate_that_is_stricter_than_the_tests_puts_the_score_in_doubt(tmp_path):
    suite = """
        def test_f(monkeypatch):
            monkeypatch.setenv("RATE", "1")
            import work
            assert work.f() == 1
    """
    students = {
        "on_import": returning("RATE", "import os\nRATE = int(os.environ['RATE'])"),
        "and_wrong": returning("RATE + 1", "import os\nRATE = int(os.environ['RATE'])"),
        "supplied": "import functools\nf = functools.wraps(lambda n: n)(lambda *given: 1)\n",
        "flag": "def f():\n    sorted = False\n    return 1 + sorted\n",
        "own": "def sorted():\n    return 1\ndef f():\n    return sorted()\n",
        "attribute": "def f(box=None):\n    return box.sorted if box else 1\n",
        "hides_it": "def f():\n    [0 for sorted in ()]\n    return sorted([1])[0]\n",
        "global": "def f():\n    global sorted\n    sorted = sorted([1])\n    return sorted[0]\n",
    }
    toml = settings('[gates]\nsignatures = ["work.f()"]\nforbidden_names = ["sorted"]')
    graded = grade(tmp_path, suite, students, toml=toml)
    assert graded.scores == dict.fromkeys(students, 0) | {"flag": 10}
    assert {name for name in students if graded[name]["disputes"]} == {"on_import", "supplied"}
    for name in ("own", "attribute"):
        assert "may mean something else" in graded[name]["attention"][0]
