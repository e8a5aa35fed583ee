"""The student's value is called actual, whichever side of the comparison a test puts it on."""

import pytest
from both_isolations import both_ways, failures
from harness import grade

SUITE = """
    import unittest
    from work import three, visitors

    def test_usual(): assert three() + 1 == 5
    def test_literal_first(): assert [5] == [three() + 1]
    def test_literal_is_the_answer_by_chance(): assert three() + 1 == 3
    def test_both_sides(): assert len(set(visitors())) == len(visitors())

    class Tests(unittest.TestCase):
        def test_names(self):
            correct, mine = ["5"], [str(three())]
            self.assertEqual(
                correct,
                mine,
            )
"""
WORK = "def three(): return 3\ndef visitors(): return ['a', 'a', 'b']\n"


@pytest.mark.slow
def test_in_both_isolations(tmp_path):
    toml = both_ways("suites/work_test.py", ["work.py"])
    found = failures(grade(tmp_path, SUITE, {"ann": WORK}, toml=toml), "ann")
    assert found.keys() == {"split", "shared"}
    for problems in found.values():
        shown = {name: (one.get("expected"), one.get("actual")) for name, one in problems.items()}
        assert shown == {
            "test_usual": ("5", "4"),
            "test_literal_first": ("[5]", "[4]"),
            "test_literal_is_the_answer_by_chance": ("3", "4"),
            "test_both_sides": (None, None),
            "Tests::test_names": ("['5']", "['3']"),
        }
        assert "made them 2 and 3" in problems["test_both_sides"]["message"]
