"""What both sides must agree on: the requests, and the objects that do not cross by value."""

import datetime as dt
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from typing import Any, Literal

# What the judge can ask of the sandbox. `Operations` has a method for each.
Operation = Literal[
    # On the student's objects
    "get", "set", "delete", "names", "call", "special", "shallow_copy", "deep_copy", "parameters",
    # On their modules
    "load", "load_definitions", "failed_parts", "exported", "run", "run_main",
    # For doctests
    "begin_session", "run_example", "example_error",
    # In a program's own sandbox
    "become_program", "run_program",
    # Probes
    "compare_signature", "place", "start_trace", "stop_trace", "start_recording", "stop_recording",
    "load_subject", "run_tester", "tester_findings", "run_watched", "knock_out",
    # Repeating what the suite did to its own process
    "patch", "set_environment", "set_arguments", "set_recursion_limit", "set_rounding",
    "forward_logging", "call_library", "random_state",
]  # fmt: skip
# What the sandbox can ask of the judge, while it carries out one of those.
Callback = Literal[
    "use", "read", "module_use",
    # From a suite in shared isolation
    "not_collected", "collected", "begin", "finish", "start_program", "program_result",
    # From a program
    "input", "crashed", "overdue", "leaving", "refused",
]  # fmt: skip
# How either side answers. After one of the last three the sandbox ends.
Reply = Literal["ready", "return", "same", "raise", "too large", "no memory", "not understood"]


def dunders(names: str) -> frozenset[str]:
    return frozenset(f"__{name}__" for name in names.split())


OPERATORS = "add sub mul matmul truediv floordiv mod divmod pow lshift rshift and or xor"
COMPARISONS = dunders("eq ne lt le gt ge")
ARITHMETIC = dunders(" ".join(side + name for name in OPERATORS.split() for side in ("", "r", "i")))
CONVERSIONS = dunders("neg pos abs invert round trunc floor ceil int float complex index")
TEXT = dunders("repr str format")
COLLECTING = dunders("len getitem setitem delitem iter next reversed contains missing")
OTHERS = dunders("call get hash bool bytes fspath enter exit await aiter aenter")

# The special methods of a student's class that its proxy forwards.
SPECIAL = COMPARISONS | ARITHMETIC | CONVERSIONS | TEXT | COLLECTING | OTHERS
# Those of a suite's class itself, such as an enumeration, that the sandbox's proxy forwards.
OF_CLASSES = dunders("call iter len getitem contains reversed repr")

# An instance of a subclass of one of these also crosses as a snapshot of its base.
IMMUTABLE_BASES: dict[type, Any] = {
    int: int.__int__,
    float: float.__float__,
    complex: lambda number: complex(number.real, number.imag),
    str: str.__str__,
    bytes: lambda data: bytes(memoryview(data)),
    tuple: lambda items: tuple(tuple.__iter__(items)),
    frozenset: lambda items: frozenset(frozenset.__iter__(items)),
    Decimal: Decimal,
    Fraction: lambda number: Fraction(*Fraction.as_integer_ratio(number)),
    dt.date: lambda day: dt.date(day.year, day.month, day.day),
    dt.datetime: lambda moment: dt.datetime.combine(moment.date(), moment.timetz()),
}
MUTABLE_BASES = (list, dict, set, bytearray, deque, OrderedDict, Counter, defaultdict)

# How many of the latest immutable arguments keep their identity when they come back.
REMEMBERED_ARGUMENTS = 32


def plain_base(classes: Iterable[type]) -> type | None:
    """The first of a class's ancestors that has a snapshot."""
    return next((cls for cls in classes if cls in IMMUTABLE_BASES or cls in MUTABLE_BASES), None)


def immutable(arguments: Iterable[object]) -> list[object]:
    return [value for value in arguments if type(value) in IMMUTABLE_BASES]
