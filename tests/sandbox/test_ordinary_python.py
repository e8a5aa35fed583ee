"""What works in plain Python works in the sandbox, on every kind of machine."""

import os
import sys

import pytest
import restricted
from harness import ROOT, build, grade, grade_folder, settings

from grader.sandbox.machine import probe

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="confinement is for Linux"),
]

ORDINARY = (ROOT / "tests/data/sandbox/ordinary.py").read_bytes()
KEPT = (0o640, True)  # the mode and the time of the original
EXPECTED = {
    "databases": [(1,), (1,)],
    "shelves": ([1], b"v"),
    "locks": (None, None),
    "modes": [0o400, 0o600, 0o604, 0o750],
    "times": (2, 1.5, True),
    "errors": (("ENOENT", "no"), ("ENOTDIR", "a/b"), ("EEXIST", "a")),
    "sizes": "tea",
    "copies": (KEPT, KEPT),
    "moves": KEPT,
    "links": [True, True, True],
    "archives": KEPT,
    "temporary_folder": False,
    "deep_threads": ([10_000, 100_000], 1 << 30),
    "pools": (64, [1], 2),
    "process_locks": (False, 1),
    "tables": ("text/plain", "CEST"),
    "account": ("student", "student", ["student"]),
    "machine": ("Linux", True, 1, "md5"),
}
SUITE = f"""
import pytest, work

EXPECTED = {EXPECTED!r}

@pytest.mark.parametrize("name", EXPECTED)
def test_use(name):
    assert work.attempt(name) == EXPECTED[name]
"""


@pytest.mark.parametrize(
    ("withheld", "layer"),
    [
        pytest.param("", "landlock", marks=pytest.mark.quick),
        ("root,namespaces,later landlock", "landlock"),
        pytest.param("landlock", "jail", marks=pytest.mark.slowest),
    ],
)
def test_the_standard_library_works(tmp_path, withheld, layer):
    if not (os.geteuid() == 0 if layer == "jail" else layer in probe().layers):
        pytest.skip(f"this machine offers no {layer}")
    course = build(tmp_path, SUITE, {"a": ORDINARY}, settings(criterion="all_or_nothing = false"))
    graded = grade_folder(*course, prefix=restricted.prefix(withheld, tmp_path) if withheld else ())
    assert layer in graded.results["confinement"]
    assert graded.problems("a") == []
    assert len(graded.tests("a")) == len(EXPECTED)


NAMESAKES = "random queue string token types statistics json inspect pluggy".split()
HELPER = """
class Mistake(Exception):
    pass

class Thing:
    pass

def name():
    return __name__
"""
USES_HELPERS = f"""
import {", ".join(NAMESAKES)}, stat
from token import name
# These import the library's modules of those names.
import concurrent.futures.thread, dataclasses, email.utils, logging, pickle, secrets, tempfile

def names():
    return [module.name() for module in ({", ".join(NAMESAKES)})], name(), stat.S_IRUSR

def libraries():
    with concurrent.futures.ThreadPoolExecutor() as pool, tempfile.TemporaryDirectory():
        point = pool.submit(dataclasses.make_dataclass("Point", ["x"]), secrets.randbelow(1))
    return point.result().x, type(pickle.loads(pickle.dumps(token.Thing()))) is token.Thing

def fail():
    raise token.Mistake("mine")
"""
OF_HELPERS = f"""
import random, pytest, work

def test_the_students_win_as_in_plain_python():
    assert work.names() == ({NAMESAKES!r}, "token", 0o400)

def test_libraries_keep_their_own():
    assert work.libraries() == (0, True)
    assert random.randrange(1) == 0

def test_an_exception_of_a_helper():
    with pytest.raises(Exception, match="mine") as caught:
        work.fail()
    assert caught.type.__name__ == "Mistake"

def test_a_failure_is_reported():
    assert work.names() == "something else"
"""


@pytest.mark.parametrize("isolation", ["split", "shared"])
def test_a_helper_may_have_a_librarys_name(tmp_path, isolation):
    files = {f"{name}.py": HELPER for name in (*NAMESAKES, "stat")} | {"work.py": USES_HELPERS}
    toml = settings(criterion=f'all_or_nothing = false\nisolation = "{isolation}"')
    graded = grade(tmp_path, OF_HELPERS, {"a": files}, toml=toml)
    statuses = [test["status"] for test in graded.tests("a").values()]
    assert statuses == ["passed", "passed", "passed", "failed"], graded.problems("a")
    assert "something else" in str(graded.problems("a"))
