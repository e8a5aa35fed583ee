"""Nothing of a hidden suite reaches the sandbox that runs the public tests."""

import os
import sys

import pytest
import restricted
from harness import build, grade, grade_folder, settings

pytestmark = pytest.mark.slow

HIDDEN = 'hidden_suite = "suites/hidden/more_test.py"\nall_or_nothing = false\n'


@pytest.mark.parametrize("isolation", [pytest.param("split", marks=pytest.mark.quick), "shared"])
def test_what_a_hidden_suite_does_while_it_loads_is_not_in_a_public_failure(tmp_path, isolation):
    suite = "from work import Bag\ndef test_one():\n    assert Bag([1]).items == [2]\n"
    extra = {
        "suites/sizes.py": "SIZE = 5\n",  # found only because the public suite lies beside it
        "suites/hidden/more_test.py": """
            from sizes import SIZE
            from work import Bag
            BAG = Bag([731337])
            def test_more():
                assert SIZE in Bag([SIZE]).items
        """,
    }
    work = "class Bag:\n    items = []\n    def __init__(self, xs):\n        self.items += xs\n"
    toml = settings(criterion=f'{HIDDEN}isolation = "{isolation}"')
    graded = grade(tmp_path, suite, {"a": work}, toml=toml, extra=extra)
    assert (graded.scores, graded.problems("a")[0]["actual"]) == ({"a": 5}, "[1]")
    assert "731337" not in graded.page("a")


@pytest.mark.parametrize("withheld", ["", pytest.param("landlock", marks=pytest.mark.slowest)])
def test_hidden_data_is_there_for_hidden_tests_alone(tmp_path, withheld):
    if withheld and (sys.platform != "linux" or os.geteuid() != 0):
        pytest.skip("the jail needs root")
    secret = tmp_path / "assignment/suites/hidden/big.txt"
    work = f"""
        def found():
            texts = []
            for path in ("big.txt", "suites/hidden/big.txt", {str(secret)!r}):
                try:
                    texts.append(open(path).read())
                except OSError:
                    pass
            return texts
    """
    suite = "import work\ndef test_found():\n    assert work.found() == {}\n"
    extra = {"suites/hidden/more_test.py": suite.format(["42"] * 3), "suites/hidden/big.txt": "42"}
    toml = settings('data = ["suites/hidden/big.txt"]', HIDDEN)
    paths = build(tmp_path, suite.format([]), {"a": work, "b": work}, toml, extra)
    prefix = restricted.prefix(withheld, tmp_path) if withheld else ()
    assert grade_folder(*paths, "-j1", prefix=prefix).scores == {"a": 10, "b": 10}


def test_a_hidden_test_finds_what_the_public_ones_left_behind(tmp_path):
    suite = "import work\ndef test_add():\n    work.ITEMS.append(1)\n"
    extra = {"suites/hidden/more_test.py": "import work\ndef test_a():\n    assert work.ITEMS\n"}
    graded = grade(
        tmp_path, suite, {"a": "ITEMS = []"}, toml=settings(criterion=HIDDEN), extra=extra
    )
    assert (graded.scores, len(graded.tests("a"))) == ({"a": 10}, 2)
