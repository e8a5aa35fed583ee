"""What the bridge leaves out to save time or memory changes no verdict."""

import collections
import tracemalloc

import pytest
from harness import grade, settings

from grader.judge.runner.assertions import Comparison, from_assertion
from grader.testing.failures import safe_repr

WORK = """
    def answer():
        return 1

    def rebind():
        global answer
        answer = lambda: 2

    def refuse(n):
        raise ValueError(n)

    class Box:
        def __init__(self, items):
            self.items = items
        def size(self):
            return len(self.items)
        @property
        def last(self):
            return self.items[-1]

    HASHED = [0] * 100

    class Key:
        def __init__(self, n):
            self.n = n
        def __hash__(self):
            HASHED.append(self.n)
            return self.n

    def put(table, n):
        HASHED.append("put")
        table[Key(n)] = n

    def move(table):
        key = next(iter(table))
        value = table.pop(key)
        key.n += 1000
        table[key] = value

    def hashed():
        return tuple(HASHED)
"""
SUITE = """
    import collections
    import pytest
    import work

    def test_a_function_bound_anew(monkeypatch):
        assert work.answer() == 1
        work.rebind()
        assert work.answer() == 2
        monkeypatch.setattr(work, "answer", lambda: 3)
        assert work.answer() == 3

    def test_a_method_or_a_property_sees_the_suites_latest_change():
        items = list(range(5000))
        box = work.Box(items)
        items.append(-1)
        assert box.last == -1
        items.append(-2)
        assert box.size() == 5002
        attributes = vars(box)
        attributes["size"] = lambda: 0
        assert box.size() == 0

    @pytest.mark.parametrize("kind", [dict, collections.OrderedDict])
    def test_keys_whose_hash_crosses_the_bridge_in_the_middle_of_a_message(kind):
        log = work.HASHED
        table = kind(dict.fromkeys(range(100, 170)))
        for n in range(4):
            work.put(table, n)
        assert [key.n for key in list(table)[70:]] == [0, 1, 2, 3]
        assert work.hashed() == tuple(log)

    def test_a_key_whose_hash_changed_while_it_was_out():
        table = {work.Key(n): n for n in range(70)}
        work.move(table)
        assert list(table.values()) == [*range(1, 70), 0]
        assert table[list(table)[-1]] == 0

    def test_fails_after_many_expected_errors():
        for n in range(300):
            with pytest.raises(ValueError):
                work.refuse(n)
        work.refuse("last")

    def test_a_function_replaced_through_the_modules_dictionary():
        assert work.refuse.__name__ == "refuse"
        names = work.refuse.__globals__
        names["refuse"] = len
        assert work.refuse("ab") == 2
"""


@pytest.mark.slow
def test_verdicts_are_those_of_plain_pytest(tmp_path):
    graded = grade(tmp_path, SUITE, {"a": WORK}, toml=settings(criterion="all_or_nothing = false"))
    assert len(graded.tests("a")) == 7
    assert [one["message"] for one in graded.problems("a")] == ["Your code raised ValueError: last"]


def test_a_short_value_is_written_as_repr_writes_it():
    looped = [(1,), {}, {"a": {2}}, set(), frozenset({3}), collections.deque([[]]), "'"]
    looped += [looped, {1: looped}, collections.Counter("aab")]
    assert safe_repr(looped) == repr(looped)


@pytest.mark.parametrize("kind", [list, collections.deque])
def test_an_answer_of_shared_parts_is_never_spelt_out(kind):
    answer = kind([["x" * 10_000]] * 40_000)
    tracemalloc.start()
    found = from_assertion(AssertionError("assert 0"), Comparison("==", answer, []), answer)
    shown = safe_repr(answer)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20_000_000
    assert "[['xxx" in found.actual and shown.endswith("...")


def test_a_difference_far_into_two_long_values_is_shown():
    start = ["x" * 1000] * 2500
    compared = Comparison("==", [*start, "wrong", *start], [*start, "right", *start])
    found = from_assertion(AssertionError("assert 0"), compared, compared.left)
    assert "'right'" in found.expected and "'wrong'" in found.actual
