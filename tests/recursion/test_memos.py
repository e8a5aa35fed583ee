"""What is taken for a memo, and cut back while a function is traced."""

from grader.probes.memos import set_memos_aside

ANNOTATED = """
class Fib:
    known: dict[int, int] = {n: n for n in range(10)}
    def first(self) -> int: return 0
    def second(self) -> int: return 1
    def third(self) -> int: return 1
"""


def test_an_annotated_class_loses_its_memo_and_keeps_its_methods():
    """From Python 3.14, annotations hold the dictionary of their class in a closure."""
    module = {"__name__": "annotated"}
    exec(compile(ANNOTATED, "annotated.py", "exec"), module)
    fib = module["Fib"]
    put_back = set_memos_aside(lambda file: file == "annotated.py")
    assert list(fib.known) == [0, 1, 2]
    assert {"first", "second", "third"} <= set(vars(fib))
    put_back()
    assert len(fib.known) == 10
