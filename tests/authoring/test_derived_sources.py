"""The code that `verify` writes from a solution: its mutants, and the fake."""

import ast
from textwrap import dedent

import pytest

from grader.authoring.fake import fake_source
from grader.authoring.mutants import mutants_of


def texts(source, **options):
    return [mutant.text for mutant in mutants_of("work.py", source, **options)]


@pytest.mark.parametrize(
    ("source", "mutant"),
    [
        ("x = a < b <= c", "x = a < b < c"),
        ("x = a * b * c", "x = (a + b) * c"),
        ("x = 0 ** n", "x = (-1) ** n"),
        ("é = 'ü' + b  # stays", "é = 'ü' - b  # stays"),
        ("x = (a and\n     b)\ny = z", "x = (b)\ny = z"),
        ("for i in a, b: pass", "for i in [*(a, b)][1:]: pass"),
        ("self.items = list(items)", "self.items = items"),
        ("def f():\n\x0c\n    g()", "def f():\n\x0c\n    pass"),
        ("if a:\n    pass\nelif b:\n    pass", "if a:\n    pass\nelif False:\n    pass"),
    ],
)
def test_a_mutant_changes_one_thing_and_keeps_the_rest(source, mutant):
    found = texts(source)
    assert mutant in found
    assert len({*found, source}) == len(found) + 1


def test_what_has_no_behaviour_is_left_alone():
    source = '''
        """A docstring."""
        __all__ = ["f"]
        def f(a: int | None) -> "F":
            raise ValueError("Any words")
        LIMIT = 3  # pragma: no mutate
        if __name__ == "__main__":
            f(1)
    '''
    source = dedent(source)
    assert texts(source) == [source.replace('raise ValueError("Any words")', "pass")]
    assert source.replace("f(1)", "f(2)") in texts(source, is_script=True)


def test_the_fake_has_every_name_and_no_behaviour():
    source = """
        from __future__ import annotations
        LOW, HIGH = 1, 9
        class Empty(LookupError): pass
        class Stack:
            SIZE = 3
            def __init__(self, items): self.items = items
            def __eq__(self, other): return False
            @property
            def top(self): return self.items[-1]
            @staticmethod
            def of(*items): return Stack(items)
        if LOW:
            def area(side): return side * side
    """
    fake = {}
    exec(fake_source(ast.parse(dedent(source))), fake)
    stack = fake["Stack"]([1])
    for answer in fake["HIGH"], fake["area"](2), stack, stack.top, stack.of(), fake["Stack"].SIZE:
        assert answer == "anything"
        assert abs(answer - 5) < 1e-9
    assert issubclass(fake["Empty"], Exception)
