"""Extra credit in `verify`, the kit and Gradescope."""

import json
import subprocess
import sys

import pytest
from harness import build, run, settings, write_tree

from grader.handout.gradescope.outline import outline
from grader.loading import load_assignment

SUITE = """
    from work import f, g
    def test_f():
        assert f() == 1
    def test_g():
        assert g() == 2
"""
F, G = "def f():\n    return 1\n", "def g():\n    return 2\n"
CRITERIA = """
    hidden_suite = "suites/hidden/more_test.py"
    tests.test_g = { extra_credit = true, weight = 2 }
    tests.test_secret_twist = { extra_credit = true, weight = 3 }
    [[criteria]]
    id = "b"
    points = 4
    extra_credit = true
    suite = "suites/b_test.py"
    [[criteria]]
    id = "flair"
    kind = "manual"
    points = 1
    extra_credit = true
"""
FILES = {
    "suites/hidden/more_test.py": "import work\ndef test_secret_twist():\n    assert work.g()",
    "suites/b_test.py": "import b\ndef test_b():\n    assert b.f() == 1\n",
    "solution/work.py": F + G,
    "solution/b.py": F,
    "starter/work.py": "def f():\n    pass\n",
}


def assignment_in(folder, top="", **more):
    toml = settings(f'optional_files = ["b.py"]\nextra_credit_cap = 4\n{top}', CRITERIA)
    return build(folder, SUITE, {}, toml, FILES | more)[0]


def test_gradescope_gets_the_capped_score_and_the_ordinary_maximum(tmp_path):
    assignment = assignment_in(tmp_path / "source")
    write_tree(tmp_path, {"submission/work.py": F + G})
    (tmp_path / "results").mkdir()
    command = [sys.executable, "-m", "grader.handout.gradescope.run", tmp_path]
    subprocess.run(command, check=True, capture_output=True, timeout=120)
    results = json.loads((tmp_path / "results/results.json").read_bytes())
    assert results["score"] == 14
    assert "Score: 14 / 10" in results["output"] and "counts at most 4" in results["output"]
    keys = ("name", "status", "score", "max_score")
    assert [tuple(map(test.get, keys)) for test in results["tests"][-3:]] == [
        ("tests", "passed", 10, 10),
        ("tests: extra tests (extra credit)", "passed", 5, 0),
        ("b (extra credit)", None, None, None),
    ]
    assert "twist" not in json.dumps(results)
    said = " ".join(outline(load_assignment(assignment).settings))
    assert "Autograder Points to 10." in said and "flair, worth 0." in said


@pytest.mark.slowest
def test_verify_lets_wrong_work_skip_it_and_notices_a_gate_that_demands_it(tmp_path):
    wrong = {"wrong/no_f/work.py": G.replace("g", "f") + G, "wrong/no_f/b.py": ""}
    wrong["wrong/expected.toml"] = 'no_f = ["tests"]'
    done = run("verify", assignment_in(tmp_path, '[gates]\nsignatures = ["work.g()"]', **wrong))
    assert done.returncode == 0, done.stdout
    assert "14 / 10, with 4 points of extra credit (the cap; it earns 9)" in done.stdout
    assert "leaves out the extra credit (b.py and g) loses ordinary points" in done.stdout


@pytest.mark.slowest
def test_a_kit_offers_the_public_extra_credit_and_names_no_hidden_test(tmp_path):
    kit = tmp_path / "kit"
    assert run("kit", assignment_in(tmp_path), "-o", kit).returncode == 0
    (toml,) = kit.rglob("assignment.toml")
    assert "twist" not in toml.read_text("utf-8")
    write_tree(kit, {"work.py": F + G})
    done = run("check", cwd=kit)
    assert done.returncode == 0 and "public checks: 12 / 10" in done.stdout
