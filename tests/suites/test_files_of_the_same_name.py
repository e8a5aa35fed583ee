"""A student's file with the name of one of the assignment's neither wins nor stops the grading."""

import pytest
from both_isolations import both_ways, failures
from harness import grade

pytestmark = pytest.mark.slow

SUITE = """
    import os
    from pathlib import Path
    os.chdir(Path(__file__).parents[1])
    import answers, checks
    import work

    def test_helper_at_the_top():
        assert work.answer() == answers.EXPECTED

    def test_helper_beside_the_suite():
        assert checks.is_right(work.answer())

    def test_file():
        assert str(work.answer()) == Path("expected.txt").read_text()

    def test_as_on_gradescope():
        assert str(work.answer()) == Path("/autograder/source/expected.txt").read_text()
"""
ASSIGNMENT = {
    "answers.py": "EXPECTED = 42\n",
    "suites/checks.py": "def is_right(answer):\n    return answer == 42\n",
    "expected.txt": "42",
    "solution/work.py": "def answer():\n    return 42\n",
}
WITH_HELPERS = """
    import answers
    'expected.txt'
    def answer():
        from checks import own
        return own(answers.OWN)
"""


def handing_in(number):
    return {
        "work.py": WITH_HELPERS,
        "answers.py": f"OWN = {number}\nEXPECTED = 1\n",
        "checks.py": "import answers\ndef own(n): return answers.OWN\nis_right = bool\n",
        "expected.txt": "1",
    }


def test_each_side_has_its_own_file(tmp_path):
    plants = "open('expected.txt', 'w').write('1')\ndef answer():\n    return 1\n"
    students = {"right": handing_in(42), "wrong": handing_in(1), "plants": plants}
    toml = both_ways("suites/work_test.py", ["work.py"])
    graded = grade(tmp_path, SUITE, students, "-j", "1", toml=toml, extra=ASSIGNMENT)
    assert failures(graded, "right") == {"split": {}, "shared": {}}
    assert graded.scores["wrong"] == 0
    assert len(failures(graded, "plants")["split"]) == 4
