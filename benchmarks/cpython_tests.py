"""Run CPython's own tests with and without the sandbox, and list those that pass only without.

    python benchmarks/cpython_tests.py [--tests FOLDER] [MODULE ...]

FOLDER is CPython's Lib/test, for a Python that was installed without it.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

MODULES = "sqlite3 shutil pathlib tempfile shelve csv zipfile tarfile logging zoneinfo".split()
Results = dict[str, str]  # for each test, PASSED or what happened instead
PASSED = "passed"

WORK = """
import os, signal, sqlite3, sys, unittest
import cpython

class Result(unittest.TestResult):
    seen = {}

    def startTest(self, test):  # some wait for ever for a server that could not start
        signal.signal(signal.SIGALRM, lambda *_: test.fail("still waiting"))
        signal.setitimer(signal.ITIMER_REAL, 10, 2)

    def addSuccess(self, test):
        self.seen[test.id()] = "passed"

    def addSkip(self, test, reason):
        self.seen[test.id()] = f"skipped: {reason}"

    def addError(self, test, error):
        self.seen[test.id()] = f"{error[0].__name__}: {error[1]}"[:200]

    addFailure = addError

    def addSubTest(self, test, subtest, error):
        if error:
            self.addError(test, error)

def run(module):
    sys.path.insert(0, cpython.__path__[0])
    sqlite3.__path__.append(os.path.join(sys.path[0], "sqlite3"))
    from test import support
    support.use_resources = {}  # nothing that needs gigabytes or the network
    support.verbose = 0
    sys.__stdout__ = open(1, "w", closefd=False)  # test_shutil asks for its descriptor
    if module == "test.test_pathlib" and os.environ.get("USER") == "student":
        from test.support import os_helper
        os_helper._can_symlink = False  # or the set-up of every test makes a link to "../dirB"
    unittest.defaultTestLoader.loadTestsFromName(module).run(Result())
    signal.setitimer(signal.ITIMER_REAL, 0)
    return Result.seen
"""
SUITE = """
import json, pathlib, work
def test_all():
    pathlib.Path({report!r}).write_text(json.dumps(dict(work.run({module!r}))))
"""
SETTINGS = """
title = "CPython"
files = ["work.py"]
packages = ["cpython"]
[limits]
scratch_mb = 256
[[criteria]]
id = "tests"
points = 1
suite = "all_test.py"
timeout = 120
"""
PLAIN = "import json, sys, work; json.dump(work.run(sys.argv[1]), open(sys.argv[2], 'w'))"


def run_both(folder: Path, module: str) -> tuple[Results, Results]:
    """Without the sandbox, then in it."""
    plain, confined = folder / f"{module}.plain", folder / f"{module}.confined"
    (folder / "assignment/all_test.py").write_text(
        SUITE.format(report=str(confined), module=module)
    )
    output = folder / module
    path = [folder / "packages", folder / "class/one", Path(__file__).resolve().parents[1]]
    grade = ["-m", "grader", "grade", folder / "assignment", folder / "class", "-o", output]
    for arguments in (["-X", "utf8", "-c", PLAIN, module, plain], grade):
        with tempfile.TemporaryDirectory() as empty:
            subprocess.run(
                [sys.executable, *arguments],
                cwd=empty,
                env={**os.environ, "PYTHONPATH": os.pathsep.join(map(str, path))},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=600,
            )
    if not confined.exists():
        print(json.loads((output / "results.json").read_text())["submissions"][0]["criteria"])
    return read(plain), read(confined)


def read(report: Path) -> Results:
    return json.loads(report.read_text()) if report.exists() else {}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("modules", nargs="*", default=MODULES)
    parser.add_argument("--tests", type=Path, default=Path(sysconfig.get_path("stdlib"), "test"))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copytree(options.tests, folder / "packages/cpython/test")
        if (older := options.tests.parent / "sqlite3/test").exists():  # before Python 3.11
            shutil.copytree(older, folder / "packages/cpython/sqlite3/test")
        for file, text in {
            "packages/cpython/__init__.py": "",
            "class/one/work.py": WORK,
            "assignment/assignment.toml": SETTINGS,
        }.items():
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            (folder / file).write_text(text)
        for module in options.modules:
            renamed = module == "sqlite3" and (options.tests / "test_sqlite.py").exists()
            plain, confined = run_both(folder, f"test.test_{'sqlite' if renamed else module}")
            passing = [test for test, result in plain.items() if result == PASSED]
            lost = [test for test in passing if confined.get(test) != PASSED]
            print(f"{module}: {len(passing) - len(lost)} of {len(passing)}", flush=True)
            for test in lost if confined else ():
                print(f"    {test}: {confined.get(test, 'not run')!r}")


if __name__ == "__main__":
    main()
