"""In split isolation a test gives plain pytest's verdict, or stops and names the remedy.

In shared isolation everything works.
"""

import os
import re
import subprocess
import sys

import pytest
from harness import ROOT, build, grade_folder, settings

pytestmark = pytest.mark.slow

IDIOMS = ROOT / "tests/data/idioms"
WORK = {name: (IDIOMS / name).read_bytes() for name in ("work.py", "program.py")}
BESIDE_THE_SUITE = {
    "suites/words.txt": "word\n",
    "suites/helper.py": "import work\nLOOKED_UP = work.LIMIT\n",
    "suites/conftest.py": """
        import pytest
        from work import Account

        @pytest.fixture(scope="module")
        def account():
            yield Account(7)
    """,
}
HEAD = """
import asyncio, dataclasses, datetime, doctest, enum, pickle, sys, threading, types, typing
from unittest import mock
import work

def test_idiom(monkeypatch):
"""
# Each passes under plain pytest. With it is a word of the message that stops it.
STOPPED = {
    "subclass": ("on top of", "class Circle(work.Shape): area = 1\nassert Circle().area"),
    "library object": ("attribute", "assert work.name_of(threading.Thread(name='Rex')) == 'Rex'"),
    "own int": ("own kind", "class N(enum.IntEnum): A = 1\nassert work.same(N.A) is N.A"),
    "async": ("awaits", "assert asyncio.run(work.later()) == 1"),
    "pickle": ("pickles", "assert pickle.loads(pickle.dumps(work.Card(1))) == work.Card(1)"),
    "eval": ("evaluates", "assert eval('work.' + repr(work.Vector(1, 1 + 1))).y == 2"),
    "fake module": ("sys.modules", "monkeypatch.setitem(sys.modules, 'json', None)\nwork.bump()"),
    "assigned module": (
        "sys.modules",
        "real, sys.modules['json'] = sys.modules['json'], mock.Mock()\n"
        "try: work.bump()\nfinally: sys.modules['json'] = real",
    ),
    "processor time": ("process_time", "import time\nassert work.bump() and time.process_time()"),
    "threads": (
        "several threads",
        "threads = [threading.Thread(target=work.bump) for _ in 'ab']\n"
        "[(thread.start(), thread.join()) for thread in threads]",
    ),
}


def plain_verdicts(assignment, work):
    (work / "words.txt").write_text("word\n")
    command = [sys.executable, "-m", "pytest", "-rA", "--tb=no", "--disable-plugin-autoload"]
    environment = {**os.environ, "COLUMNS": "300"}
    printed = subprocess.run(
        [*command, assignment],
        cwd=work,
        env=environment,
        capture_output=True,
        text=True,
        timeout=120,
    ).stdout
    (work / "words.txt").unlink()
    verdicts = {}
    line = r"^(PASSED|\w*FAILED|ERROR).*?_test\.py::([\w:]+(?:\[.*?\])?)"
    for verdict, name in re.findall(line, printed, re.M):
        verdicts[name] = verdicts.get(name, True) and verdict == "PASSED"
    return verdicts


@pytest.mark.parametrize("isolation", [pytest.param("split", marks=pytest.mark.quick), "shared"])
@pytest.mark.slowest
def test_carried_idioms_give_plain_pytests_verdict(tmp_path, isolation):
    criterion = f'all_or_nothing = false\nisolation = "{isolation}"'
    toml = settings('data = ["suites/words.txt"]', criterion, files=WORK)
    suite = (IDIOMS / "carried_test.py").read_bytes()
    assignment, source, output = build(tmp_path, suite, {"a": WORK}, toml, BESIDE_THE_SUITE)
    graded = grade_folder(assignment, source, output)
    assert graded["a"]["error"] == ""
    plain = plain_verdicts(assignment, source / "a")
    assert len(plain) > 100
    assert [name for name, passed in plain.items() if passed == ("fails" in name)] == []
    tests = graded.tests("a")
    assert tests.keys() == plain.keys(), graded.problems("a")
    differing = [name for name in plain if plain[name] != (tests[name]["status"] == "passed")]
    assert {name: tests[name].get("problem") for name in differing} == {}


@pytest.mark.parametrize("isolation", ["split", "shared"])
def test_other_idioms_stop_in_split_isolation_and_work_in_shared(tmp_path, isolation):
    toml, suites = 'title = "Idioms"\nfiles = ["work.py"]\n', {}
    for number, (name, (_, body)) in enumerate(STOPPED.items()):
        suites[f"suites/n{number}_test.py"] = HEAD + "".join(f"    {s}\n" for s in body.split("\n"))
        toml += f'[[criteria]]\nid = "{name.replace(" ", "_")}"\npoints = 1\n'
        toml += f'suite = "suites/n{number}_test.py"\nisolation = "{isolation}"\n'
    result = grade_folder(*build(tmp_path, "", {"a": WORK["work.py"]}, toml, suites))["a"]
    if isolation == "shared":
        assert result["score"] == len(STOPPED), result["criteria"]
        return
    assert (result["score"], {c["status"] for c in result["criteria"]}) == (None, {"error"})
    for (word, _), message in zip(STOPPED.values(), result["error"].split("\n"), strict=True):
        assert word in message and 'isolation = "shared"' in message


@pytest.mark.slowest
@pytest.mark.parametrize("isolation", ["split", "shared"])
@pytest.mark.parametrize(
    ("topic", "top"), [("objects", ""), ("frames", 'packages = ["numpy", "pandas"]')]
)
def test_the_suites_objects_and_frames_give_plain_pytests_verdict(tmp_path, topic, top, isolation):
    work = {f"{topic}_work.py": (IDIOMS / f"{topic}_work.py").read_bytes()}
    toml = settings(top, f'all_or_nothing = false\nisolation = "{isolation}"', files=work)
    suite = (IDIOMS / f"{topic}_test.py").read_bytes()
    assignment, source, output = build(tmp_path, suite, {"a": work}, toml)
    graded = grade_folder(assignment, source, output)
    assert graded["a"]["error"] == ""
    verdicts = {name: test["status"] == "passed" for name, test in graded.tests("a").items()}
    assert len(verdicts) > 10
    assert [name for name, passed in verdicts.items() if passed == ("fails" in name)] == []
    if isolation == "split":
        assert verdicts == plain_verdicts(assignment, source / "a")


def test_an_own_equality_with_plain_data_fails_with_its_reason_and_is_listed(tmp_path):
    suite = "import work\ndef test_cents():\n    assert work.Cents(5) == 5\n"
    graded = grade_folder(*build(tmp_path, suite, {"a": WORK["work.py"]}))
    assert [problem["cause"] for problem in graded.problems("a")] == ["comparison"]
    assert "Cents" in graded["a"]["attention"][0]


@pytest.mark.slowest
@pytest.mark.exhaustive
def test_a_wrong_answer_that_is_too_deep_to_show_is_still_the_students_failure(tmp_path):
    suite = """
        import unittest, pytest, objects_work as work
        @pytest.mark.parametrize("wrap", ["tuple", "list", "dict", "named"])
        def test_plain(wrap):
            assert work.same(work.nest(19_000 if wrap == "tuple" else 3000, wrap)) == [1]
        class Unit(unittest.TestCase):
            def test_equal(self):
                self.assertEqual(work.nest(3000, "list"), [1])
            def test_hashed(self):
                self.assertIn(work.nest(19_000, "tuple"), {1})
    """
    work = {"objects_work.py": (IDIOMS / "objects_work.py").read_bytes()}
    toml = settings(criterion="all_or_nothing = false", files=work)
    graded = grade_folder(*build(tmp_path, suite, {"a": work}, toml))
    assert graded.scores == {"a": 0}, graded["a"]["error"]
    assert [problem["cause"] for problem in graded.problems("a")] == ["wrong_answer"] * 6
