"""The benchmark's cases without pytest: for gradescope-utils, and for the floor.

gradescope-utils is spared the proof of recursion, which it has no way to make.
"""

import functools
import sys
import timeit
import unittest
from collections.abc import Callable


def littlejohns() -> list[Callable[[], None]]:
    import forward_corpus
    import public_cases
    import reverse_corpus
    from pa3.controller.forward_status_checker import ForwardStatusChecker
    from pa3.controller.reverse_status_checker import ReverseStatusChecker
    from pa3.trial import trial

    def run(checker: type, method: str, cases: list) -> None:
        for case in cases:
            assert trial(checker, method, case.layout.text, *case.start) is case.expected

    forward = [public_cases.FORWARD, *forward_corpus.SIZE_CLASSES.values()]
    reverse = [public_cases.REVERSE, *reverse_corpus.SIZE_CLASSES.values()]
    return [
        *(functools.partial(run, ForwardStatusChecker, "check_play", cases) for cases in forward),
        *(functools.partial(run, ReverseStatusChecker, "check", cases) for cases in reverse),
    ]


def small() -> list[Callable[[], None]]:
    import calendar

    from leap import leap_year

    def run(decade: int) -> None:
        for year in range(decade, decade + 10):
            assert leap_year(year) == calendar.isleap(year)

    return [functools.partial(run, decade) for decade in range(1600, 2600, 100)]


def run_as_on_gradescope(tests: list[Callable[[], None]]) -> None:
    from gradescope_utils.autograder_utils.decorators import weight
    from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner

    methods = {f"test_{n}": weight(1)(lambda _, test=test: test()) for n, test in enumerate(tests)}
    suite = unittest.defaultTestLoader.loadTestsFromTestCase(
        type("Cases", (unittest.TestCase,), methods)
    )
    sys.exit(not JSONTestRunner().run(suite).wasSuccessful())


if __name__ == "__main__":
    tests = {"littlejohns": littlejohns, "small": small}[sys.argv[2]]()
    if sys.argv[1] == "gradescope":
        run_as_on_gradescope(tests)
    print(min(timeit.repeat(lambda: [test() for test in tests], number=1, repeat=5)))
