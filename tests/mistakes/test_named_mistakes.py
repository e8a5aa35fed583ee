"""A beginner's mistake is named at its line when it explains a failure, and only then."""

import pytest
from harness import ROOT, grade, settings

from grader.text.toml import read_toml

pytestmark = pytest.mark.slowest

SUITE = """
    import pytest, work
    from grader.testing import run_script

    @pytest.mark.parametrize("items", [[1, 2, 3], [4, 4, 5], [], [7]])
    def test_total(items):
        assert work.total(items) == sum(items)

    def test_words():
        assert (work.is_vowel("e"), work.is_vowel("b"), work.shout("hi")) == (True, False, "HI")

    def test_lists():
        assert work.has([1, 2], 2) is True
        assert work.odd([2, 4, 5]) == [5] and work.odd([1]) == [1]
        assert work.grid() == [[1, 0], [0, 0]] and work.least([4, 2, 7]) == 2

    def test_tally():
        for _ in range(2):
            tally = work.Tally(2)
            tally.add("a")
            assert (tally.size(), tally.limit(), tally.is_full()) == (1, 2, False)

    def test_program():
        assert run_script("work.py", [2, 3]).output.endswith("5\\n")
"""
RIGHT = """\
def total(items):
    return items[0] + total(items[1:]) if items else 0
def is_vowel(letter):
    return letter in "aeiou"
def shout(text):
    return text.upper()
def has(items, wanted):
    return wanted in items
def odd(items):
    return [item for item in items if item % 2]
def grid():
    return [[1, 0], [0, 0]]
def least(items):
    return min(items)
class Tally:
    def __init__(self, limit):
        self._limit = limit
        self._items = []
    def add(self, item):
        self._items.append(item)
    def size(self):
        return len(self._items)
    def limit(self):
        return self._limit
    def is_full(self):
        return self.size() == self._limit
if __name__ == "__main__":
    print(int(input()) + int(input()))
"""
MISTAKES = read_toml(ROOT / "tests/data/mistakes/general.toml")
# These look like mistakes, and do no harm.
HARMLESS = """\
def helper(seen=[]):
    print(len(seen))
    return shout.__name__.upper
def note(text):
    helper()
    for letter in text:
        return letter
"""
ENDLESS = """\
def step(n):
    return max(n, 0)
def total(items):
    n = len(items)
    while n >= 0:  #!
        n = step(n - 1)
"""


@pytest.fixture(scope="module")
def works():
    assert {RIGHT.count(one["old"]) for one in MISTAKES.values()} == {1}
    return {name: RIGHT.replace(one["old"], one["new"]) for name, one in MISTAKES.items()} | {
        "harmless": RIGHT + HARMLESS,
        "other_fault": RIGHT.replace("if items else 0", "if items else 1") + HARMLESS,
        "misnamed": RIGHT.replace("def has(items, wanted):", "def has_item(items, wanted):  #!"),
        "endless": RIGHT + ENDLESS,
    }


@pytest.fixture(scope="module")
def graded(works, tmp_path_factory):
    toml = settings(criterion="all_or_nothing = false\ntimeout = 0.2")
    return grade(tmp_path_factory.mktemp("mistakes"), SUITE, works, toml=toml)


def blamed(graded, works, student):
    lines = works[student].splitlines()
    return {"#!" in lines[one["frames"][-1]["line"] - 1] for one in graded.problems(student)}


@pytest.mark.parametrize("student", MISTAKES)
def test_each_is_named_once_at_its_line(graded, works, student):
    assert {one.get("mistake") for one in graded.problems(student)} == {MISTAKES[student]["kind"]}
    assert blamed(graded, works, student) == {True}
    assert graded.page(student).count('class="card failure"') == 1


def test_nothing_is_guessed(graded):
    assert graded.scores["harmless"] == 10 and "mistake" not in str(graded["harmless"]["criteria"])
    assert [one.get("mistake") for one in graded.problems("other_fault")] == [None] * 4


def test_one_wrong_function_is_one_card_with_the_other_inputs_folded(graded):
    page = graded.page("other_fault")
    assert page.count('class="card failure"') == 1
    assert "total([7]) gave 8, not 7." in page


def test_a_misnamed_function_is_shown(graded, works):
    assert "rename it to has" in graded.problems("misnamed")[0]["hint"]
    assert blamed(graded, works, "misnamed") == {True}


def test_an_endless_loop_is_one_card_at_the_loop(graded, works):
    assert len(graded.problems("endless")) == 4 and blamed(graded, works, "endless") == {True}
    assert graded.page("endless").count('class="card failure"') == 1
