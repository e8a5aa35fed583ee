"""Model-written idioms that cross the bridge. Those named `fails` fail under plain pytest too."""

import ast
import builtins
import collections
import collections.abc
import contextlib
import copy
import dataclasses
import datetime
import decimal
import enum
import fractions
import importlib
import inspect
import io
import itertools
import json
import logging
import math
import operator
import os
import queue
import random
import re
import runpy
import subprocess
import sys
import tempfile
import types
import unittest
from pathlib import Path
from unittest import mock

import pytest
import work
from helper import LOOKED_UP
from work import LIMIT, Account, Bag, Colour, Overdrawn, Vector, make, same
from work import *

from grader.testing import run_script

SHARED = Account(5)
Pair = collections.namedtuple("Pair", "left right")


# Values


@pytest.mark.parametrize(
    "value",
    [None, True, -0.0, 2**80, "é\ud800", b"\xff", 1j, (1, [2]), {1: {2}}, range(3), ..., Path("a")],
    ids=lambda value: type(value).__name__,
)
def test_value(value):
    assert same([value])[0] == value and type(same([value])[0]) is type(value)


def test_fails_one_is_not_true():
    assert same(1) is True


def test_fails_tuple_is_not_list():
    assert same((1,)) == [1]


def test_numbers():
    assert math.isnan(make("nan")) and make("big") == 10**5000
    assert str(make("decimal")) == "1.10" and make("fraction") == fractions.Fraction(1, 3)
    assert make("moment").isoformat() == "2020-01-02T00:00:00+00:00"


def test_collections():
    assert make("counter").most_common(1) == [("a", 2)]
    assert list(make("ordered")) == ["b", "a"] and isinstance(make("ordered"), collections.OrderedDict)
    assert make("default")["new"] == [] and make("default_lambda")["new"] == 7
    assert make("deque") == collections.deque([1, 2]) and make("deque").maxlen == 2
    assert make("keys") == {"a"} and list(make("items")) == [("a", 1)]
    assert make("namespace") == types.SimpleNamespace(a=1)


def test_library_objects():
    assert list(make("map")) == [1] and isinstance(make("map"), map)
    assert make("match").group(1) == "a" and isinstance(make("match"), re.Match)
    assert isinstance(make("queue"), queue.Queue) and make("object") != make("object")
    assert dict(make("chain")) == {"a": 1}


def test_library_collection_equals_plain():
    assert make("user_list") == [1] and make("chain") == {"a": 1}


def test_approx():
    assert work.divide(1, 3) == pytest.approx(0.333, abs=1e-3)
    assert same({"a": 0.1 + 0.2}) == pytest.approx({"a": 0.3})
    assert work.Point(0.1 + 0.2, 1) == pytest.approx((0.3, 1))


def test_fails_approx():
    assert work.divide(1, 3) == pytest.approx(0.3)


def test_large_value():
    assert work.total(list(range(200_000))) == 19_999_900_000


def test_suites_own_named_tuple():
    assert same([Pair(1, 2)])[0].right == 2 and type(same([Pair(1, 2)])[0]) is Pair


def test_sentinel():
    marker = object()
    assert same([marker])[0] is marker


# Identity


def test_same_container():
    items = [1]
    assert same(items) is items and work.copied(items) is not items


def test_same_immutable():
    text, pair = "a long text " * 2, (1, 2)
    assert same(text) is text and same(pair) is pair


def test_changed_in_place():
    items, grid = [2, 1], [[1], [2]]
    first = grid[0]
    assert work.sort_in_place(items) is None and items == [1, 2]
    work.fill(grid)
    assert grid == [[1, 0], [2, 0]] and grid[0] is first


def test_cycle():
    items = []
    items.append(items)
    assert same([items])[0][0] is items


def test_fails_mutable_default():
    first = work.bad_default(1)
    work.bad_default(2)
    assert first == [1]


def test_fails_shared_rows():
    grid = work.bad_grid(2)
    grid[0][0] = 1
    assert grid[1][0] == 0


@pytest.mark.parametrize("cls", [Bag, work.BadBag], ids=["good", "fails"])
def test_getter_hides_its_list(cls):
    bag = cls([1])
    bag.get().append(2)
    assert bag.get() == [1]


@pytest.mark.parametrize("cls", [Bag, work.BadBag], ids=["good", "fails"])
def test_constructor_copies(cls):
    items = [1]
    bag = cls(items)
    items.append(2)
    assert len(bag.get()) == 1


def test_attribute_list_is_live():
    bag = Bag([1])
    bag.items.append(2)
    items = bag.items
    bag[0] = 5
    assert items == [5, 2] and bag.items is items


def test_objects_keep_identity():
    node = work.Node(1, work.Node(2))
    assert node.next is node.next and node.next.next is None
    account = Account(5)
    assert account.withdraw(1) is account


def test_copying():
    bag = Bag([[1]])
    deep = copy.deepcopy(bag)
    deep[0].append(2)
    assert bag[0] == [1] and copy.copy(bag).items is bag.items


# Modules


@pytest.mark.parametrize("n", range(LIMIT))
def test_constant_at_collection(n):
    assert n < work.LIMIT == LOOKED_UP


def test_star_import():
    assert divide(4, 2) == 2


def test_module_state():
    work.counter = 10
    assert (work.bump(), work.counter) == (11, 11)
    work.TABLE["a"].append(3)
    assert work.TABLE == {"a": [1, 2, 3]}


def test_looking_around():
    assert hasattr(work, "same") and not hasattr(work, "other") and "same" in dir(work)
    assert callable(same) and not callable(Account()) and "same" in vars(work)
    assert "Account" in dict(inspect.getmembers(work, inspect.isclass))


def test_docstrings_and_names():
    assert (same.__name__, same.__doc__) == ("same", "Give back the value.")
    assert Account.__doc__ == "An account." and work.__doc__.startswith("Model")
    assert inspect.getdoc(Account) == "An account." and Account.__name__ == "Account"


def test_signature():
    assert str(inspect.signature(work.typed)) == "(n: int, *rest, scale: float = 1.5) -> str"
    assert list(inspect.signature(Account).parameters) == ["balance"]
    assert list(inspect.signature(Account().withdraw).parameters) == ["amount"]
    assert work.typed.__annotations__["n"] is int and work.typed.__code__.co_argcount == 1


def test_inspect():
    assert inspect.isfunction(same) and inspect.isclass(Account) and inspect.ismodule(work)
    assert inspect.isgeneratorfunction(work.count_up) and inspect.ismethod(Account().fee)


def test_source():
    assert "return value" in inspect.getsource(same)
    assert "def fee" in inspect.getsource(Account)
    assert isinstance(ast.parse(inspect.getsource(work)), ast.Module)
    assert "LIMIT" in Path(work.__file__).read_text()


def test_object_made_at_collection():
    assert SHARED.balance == 5


def test_fixture(account):
    assert account.balance == 7


# Classes


def test_classes():
    savings = work.Savings.rich()
    assert type(savings) is work.Savings and savings.__class__.__name__ == "Savings"
    assert isinstance(savings, Account) and not isinstance(Account(), work.Savings)
    assert issubclass(work.Savings, Account) and work.Savings.__bases__ == (Account,)
    assert Account.valid(1) and Account.fee(savings) == 1


def test_attributes():
    account, before = Account(3), Account.opened
    Account()
    assert Account.opened == before + 1 and isinstance(Account.balance, property)
    assert vars(account) == {"_balance": 3, "_Account__secret": 1}
    account.note = "x"
    del account.note
    assert not hasattr(account, "note") and not hasattr(account, "__secret")
    with pytest.raises(AttributeError):
        account.balance = 1


def test_attribute_shadows_method():
    account = Account()
    account.fee = 5
    assert account.fee == 5


def test_equality():
    assert Vector(1, 2) == Vector(1, 2) != Vector(2, 1) and Account() != Account()
    assert [Vector(1, 2)] == [Vector(1, 2)] and Vector(1, 2) != (1, 2) and Vector(1, 2) != None
    assert len({Vector(1, 2), Vector(1, 2)}) == 1 and same({Vector(0, 1): 2})[Vector(0, 1)] == 2
    assert Account() == mock.ANY and not Vector(1, 2) == mock.ANY


def test_fails_equality_crashes_on_other_types():
    assert work.BadEquality() != 5


def test_unhashable():
    with pytest.raises(TypeError):
        hash(work.Hand())


def test_ordering():
    assert sorted([Vector(3, 4), Vector(0, 1)])[0] == Vector(0, 1) <= Vector(1, 1)
    with pytest.raises(TypeError):
        Vector(1, 1) < 5


def test_arithmetic():
    assert Vector(1, 2) + Vector(1, 1) == Vector(2, 3) and 2 * Vector(1, 2) == Vector(1, 2) * 2
    assert abs(-Vector(3, 4)) == 5 and not Vector(0, 0)
    assert abs((Vector(3, 4) + Vector(3, 4)) / 2) == 5
    with pytest.raises(TypeError):
        Vector(1, 1) - 1


def test_text():
    assert str(Vector(1, 2)) == repr(Vector(1, 2)) == "Vector(1, 2)" and f"{Vector(1, 2):03}" == "001"


def test_container_protocol():
    bag = Bag([1, 2, 3])
    del bag[0]
    assert (len(bag), list(bag), bag[-1], bag[:1], list(reversed(bag))) == (2, [2, 3], 3, [2], [3, 2])
    assert 2 in bag and 9 not in bag and 3 in bag + bag
    assert isinstance(bag, collections.abc.Sized) and not isinstance(Account(), collections.abc.Sized)


def test_enums():
    assert Colour(1) is Colour.RED is Colour["RED"] and Colour.RED != 1
    assert [colour.name for colour in Colour] == ["RED", "BLUE"] and len(Colour) == 2
    assert Colour.RED in Colour and isinstance(Colour.RED, enum.Enum) and issubclass(Colour, enum.Enum)
    assert work.Level.HIGH == 2 > work.Level.LOW and work.Suit.CLUBS == "clubs"
    assert isinstance(work.Level.LOW, enum.IntEnum) and {Colour.RED: 1}[Colour.RED]
    assert work.Access.READ in work.Access.READ | work.Access.WRITE
    assert list(Colour.__members__) == ["RED", "BLUE"]


def test_named_tuples():
    x, _ = point = work.Point(1, 2)
    assert point == (1, 2) and (x, point.y) == (1, 2) and isinstance(point, tuple)
    assert point._replace(x=5)._asdict() == {"x": 5, "y": 2} and work.Span(4).width() == 5
    assert same(point) is point and {point} == {(1, 2)}


def test_dataclasses():
    card = work.Card(2)
    assert card == work.Card(2, "clubs") < work.Card(3) and dataclasses.is_dataclass(card)
    assert dataclasses.asdict(work.Hand([card])) == {"cards": [{"rank": 2, "suit": "clubs"}]}
    assert [field.name for field in dataclasses.fields(card)] == ["rank", "suit"]
    assert dataclasses.replace(card, rank=3) == work.Card(3)
    with pytest.raises(dataclasses.FrozenInstanceError):
        card.rank = 3


def test_built_in_subclasses():
    stack, tally = work.Stack(), work.Tally(a=1)
    stack.push(1)
    stack.append(2)
    stack += [3]
    assert stack == [1, 2, 3] and isinstance(stack, list) and stack.pop() == 3
    assert tally == {"a": 1} and json.dumps(tally) == '{"a": 1}'
    assert tally["missing"] == 0


def test_abstract_classes():
    with pytest.raises(TypeError):
        work.Shape()
    assert isinstance(work.Square(), work.Shape) and inspect.isabstract(work.Shape)
    assert isinstance(work.Numbers(), collections.abc.Sequence) and 6 in work.Numbers()
    assert work.Box[int](4)() == 4


def test_match():
    match work.Card(2):
        case work.Card(rank, "clubs"):
            assert rank == 2
        case _:
            pytest.fail("no match")


# Functions


def test_callbacks():
    seen = []
    assert work.apply(lambda n: same(n) + 1, 1) == 2 and work.apply(len, "ab") == 2
    work.apply(seen.append, 1)
    work.apply(lambda items: items.append(2), seen)
    assert seen == [1, 2] and work.apply(str.upper, "a") == "A" and work.apply(operator.add, 1, 2) == 3
    assert work.apply(operator.itemgetter(1), [1, 2]) == 2 and work.apply(int, "3") == 3


def test_callback_raises():
    class Mine(KeyError):
        pass

    def raising():
        raise Mine("k")

    assert work.guarded(raising) == "caught"
    with pytest.raises(Mine):
        work.apply(raising)


def test_bound_methods_are_equal():
    cell, heard = work.Cell(), []
    assert [cell.toggle(heard.append), cell.toggle(heard.append)] == [1, 0]


@pytest.mark.parametrize("cls", [Vector, Account], ids=["good", "fails"])
def test_method_is_overridden(cls):
    assert cls.__repr__ is not object.__repr__ or cls.__eq__ != object.__eq__


def test_decorated_method_of_the_suites():
    class Mine:
        @work.counted
        def twice(self, n):
            return 2 * n

    assert Mine().twice(2) == 4


def test_long_list_passed_again_and_again():
    items = list(range(100_000))
    for n in range(1000):
        assert work.middle(items) == 50_000
    items[50_000] = 50_000.0
    assert type(work.middle(items)) is float
    work.sort_in_place(backwards := items[::-1])
    assert backwards == items


def test_mock_callback():
    callback = mock.Mock(return_value=3)
    assert work.apply(callback, 1, [2]) == 3
    callback.assert_called_once_with(1, [2])


def test_closures_and_decorators():
    @work.counted
    def double(n):
        """Twice."""
        return 2 * n

    assert (double(2), double.calls, double.__name__, double.__doc__) == (4, 1, "double", "Twice.")
    assert work.adder(1)(2) == 3 and work.cached(1) and work.cached.cache_info().currsize == 1


def test_generators():
    assert list(itertools.islice(work.count_up(), 3)) == [0, 1, 2]
    numbers = work.count_up(1)
    assert inspect.isgenerator(numbers) and type(numbers) == types.GeneratorType and next(numbers) == 0
    with pytest.raises(StopIteration):
        next(numbers)
    averager = work.averager()
    next(averager)
    assert [averager.send(n) for n in (2, 4)] == [2, 3]
    assert work.total(n for n in range(4)) == 6 == work.total(iter([1, 5]))


def test_context_manager():
    log = []
    with work.noting(log) as resource:
        raise KeyError(resource)
    assert log == ["in", "caught", "out"]


# Exceptions


def test_built_in_exceptions():
    with pytest.raises(ZeroDivisionError, match="division by zero") as caught:
        work.divide(1, 0)
    assert caught.type is ZeroDivisionError
    with pytest.raises(json.JSONDecodeError) as caught:
        work.parse("{")
    assert caught.value.pos == 1
    with pytest.raises(FileNotFoundError, match="nowhere") as caught:
        work.read("nowhere")
    assert (caught.value.errno, caught.value.filename) == (2, "nowhere")
    with pytest.raises(ValueError) as caught:
        work.chained()
    assert isinstance(caught.value.__cause__, KeyError)
    with pytest.raises(RecursionError):
        work.endless()


def test_student_exceptions():
    with pytest.raises(Overdrawn, match="2 short") as caught:
        Account(1).withdraw(3)
    assert (caught.value.missing, caught.value.args) == (2, ("2 short",))
    assert isinstance(caught.value, ValueError) and issubclass(work.Frozen, Overdrawn)
    with pytest.raises(Overdrawn):
        work.apply(mock.Mock(side_effect=work.Frozen(1)))


def test_fails_wrong_exception():
    with pytest.raises(work.Frozen):
        Account().withdraw(1)


def test_fails_no_exception():
    with pytest.raises(ValueError):
        same(1)


def test_exit():
    with pytest.raises(SystemExit) as caught:
        work.leave(2)
    assert caught.value.code == 2


def test_fails_unexpected_exit():
    work.leave(0)


def test_warnings():
    with pytest.warns(DeprecationWarning, match="old"):
        work.deprecated()


def test_logging(caplog):
    work.log()
    assert caplog.record_tuples == [("work", logging.WARNING, "loud 1")]


# The console


def test_capsys(capsys):
    work.shout()
    assert capsys.readouterr() == ("ab\n", "oops\n")


def test_capfd(capfd):
    work.shout()
    assert capfd.readouterr().out == "ab\n"


def test_redirected():
    with contextlib.redirect_stdout(io.StringIO()) as screen:
        work.shout()
    assert screen.getvalue() == "ab\n"


def test_patched_input(monkeypatch, capsys):
    monkeypatch.setattr("builtins.input", lambda prompt="": "Sam")
    work.greet()
    assert capsys.readouterr().out == "Hello, Sam\n"


@mock.patch("builtins.print")
@mock.patch("builtins.input", side_effect=["Sam"])
def test_mocked_input_and_print(fake_input, fake_print):
    work.greet()
    fake_input.assert_called_once_with("Name? ")
    fake_print.assert_called_once_with("Hello,", "Sam")


def test_input_patched_in_the_module(capsys):
    with mock.patch("work.input", return_value="Sam"):
        work.greet()
    assert "Sam" in capsys.readouterr().out and not hasattr(work, "input")


def test_input_assigned(capsys):
    real, builtins.input = builtins.input, lambda prompt: "Sam"
    try:
        work.greet()
    finally:
        builtins.input = real
    assert "Sam" in capsys.readouterr().out


def test_stdin(monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", io.StringIO("Sam\n1\n2\n"))
    work.greet()
    work.add_lines()
    assert capsys.readouterr().out == "Name? Hello, Sam\n3\n"
    with pytest.raises(EOFError):
        work.greet()


def test_streams():
    target = io.StringIO()
    work.copy_stream(io.StringIO("a\nb\n"), target)
    assert target.getvalue() == "A\nb\n"


def test_run_script():
    run = run_script("program.py", ["Sam", "more"], arguments=["-x"])
    assert (run.dialogue, run.unread) == ("Name? Sam\nHello, Sam 1 -x\n", ["more"])
    assert run_script("program.py", ["quit"]).status == 3 and run_script("program.py").wanted_more


def test_fails_script_crashes():
    run_script("program.py", ["crash"])


def test_runpy(monkeypatch):
    monkeypatch.setattr("builtins.input", lambda prompt: "Sam")
    assert runpy.run_module("program", run_name="__main__")["name"] == "Sam"
    assert runpy.run_path(work.__file__.replace("work.py", "program.py"))["name"] == "Sam"


def test_run_path_from_the_working_folder(monkeypatch):
    monkeypatch.setattr("builtins.input", lambda prompt: "Sam")
    assert runpy.run_path("program.py")["name"] == "Sam"


def test_source_in_the_working_folder():
    assert os.path.exists("work.py") and "LIMIT" in open("work.py").read()


def test_import_runs_the_program(monkeypatch, capsys):
    names = iter(["one", "two", "three"])
    monkeypatch.setattr("builtins.input", lambda prompt: next(names))
    import program

    importlib.reload(program)
    del sys.modules["program"]
    assert importlib.import_module("program").name == "three"
    assert capsys.readouterr().out.count("Hello") == 3


def test_subprocess():
    done = subprocess.run([sys.executable, "program.py"], input="quit\n", capture_output=True, text=True)
    assert (done.stdout, done.returncode) == ("Name? Hello, quit 1\n", 3)
    assert b"Hello" in subprocess.check_output([sys.executable, "-m", "program"], input=b"Sam")


# Patches


def test_patched_student_names(monkeypatch):
    monkeypatch.setattr(work, "LIMIT", 9)
    with mock.patch("work.randint", return_value=7), mock.patch.object(Account, "fee", return_value=4):
        assert (work.limit(), work.roll_imported(), Account(5).total()) == (9, 7, 1)
    assert Account(5).total() == 4


def test_patches_are_undone():
    assert work.limit() == 3 and work.roll_imported() < 7


@pytest.mark.parametrize("target", ["random.randint", "work.random.randint"])
def test_patched_library(target):
    with mock.patch(target, return_value=7):
        assert work.roll() == 7
    assert work.roll() < 7


def test_patched_module():
    with mock.patch.object(work, "same", wraps=same) as spy:
        assert work.same(1) == 1
    assert spy.call_count == 1


def test_patched_time(monkeypatch):
    naps = []
    monkeypatch.setattr("time.sleep", naps.append)
    monkeypatch.setattr("os.path.exists", lambda path: path == "there")
    work.nap()
    assert naps == [100] and work.exists("there")
    with mock.patch("time.time", return_value=5.0):
        assert work.now() == 5


def test_patched_method_of_a_library_class(monkeypatch):
    monkeypatch.setattr(Path, "read_text", lambda path: path.name)
    assert work.read_path("folder/name") == "name"


def test_mock_open():
    with mock.patch("builtins.open", mock.mock_open(read_data="text")) as fake:
        assert work.read("any") == "text"
        work.write("out", "x")
    fake().write.assert_called_once_with("x")


def test_seed():
    random.seed(4)
    expected = [random.random() for _ in range(3)]
    for _ in range(2):
        random.seed(4)
        assert work.draws() == expected


def test_decimal_context():
    with decimal.localcontext() as context:
        context.prec = 3
        assert str(work.divide(decimal.Decimal(1), 3)) == "0.333"


def test_environment(monkeypatch):
    monkeypatch.setenv("MODE", "a")
    with mock.patch.dict(os.environ, MODE="b"):
        assert work.setting() == "b"
    assert work.setting() == "a"
    monkeypatch.delenv("MODE")
    assert work.setting() == "none"


def test_argv():
    with mock.patch.object(sys, "argv", ["work", "-v"]):
        assert work.arguments() == ["-v"]


# Files


def test_tmp_path(tmp_path, monkeypatch):
    (tmp_path / "in").write_text("text")
    work.write(tmp_path / "out", work.read(str(tmp_path / "in")))
    monkeypatch.chdir(tmp_path)
    assert (tmp_path / "out").read_text() == work.read("in") == "text"


def test_temporary_file():
    with tempfile.NamedTemporaryFile("w") as file:
        file.write("text")
        file.flush()
        assert work.read(file.name) == "text"


def test_data_file():
    assert work.read("words.txt") == work.read(Path(__file__).parent / "words.txt") == "word\n"


# unittest


class TestUnit(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.shared = Account(2)

    def setUp(self):
        self.bag = Bag([2, 1])

    def test_assertions(self):
        self.assertEqual(self.shared.balance, 2)
        self.assertCountEqual(self.bag, [1, 2])
        self.assertIn(1, self.bag)
        self.assertIsInstance(self.bag, Bag)
        self.assertAlmostEqual(work.divide(1, 3), 0.33333333)
        self.assertListEqual(work.Stack([1]), [1])
        self.assertDictEqual(work.Tally(a=1), {"a": 1})
        self.assertNotEqual(Vector(1, 1), Vector(1, 2))
        self.assertRaisesRegex(Overdrawn, "short", self.shared.withdraw, 5)

    def test_exception_type(self):
        with self.assertRaises(ZeroDivisionError) as caught:
            work.divide(1, 0)
        self.assertEqual(type(caught.exception), ZeroDivisionError)
        self.assertEqual(caught.exception.args[0], "division by zero")

    def test_listening(self):
        with self.assertWarns(DeprecationWarning), self.assertLogs("work", "INFO") as logs:
            work.deprecated()
            work.log()
        self.assertEqual(len(logs.output), 2)

    def test_subtests(self):
        for n in range(3):
            with self.subTest(n=n):
                self.assertEqual(same(n), n)

    def test_fails_in_one_subtest(self):
        for n in range(3):
            with self.subTest(n=n):
                self.assertNotEqual(same(n), 1)

    def test_fails_in_clean_up(self):
        self.addCleanup(work.divide, 1, 0)

    def test_fails_with_student_exception(self):
        self.shared.withdraw(5)


def test_fails_in_a_pytest_subtest(subtests):
    for n in range(2):
        with subtests.test(n=n):
            assert same(n) == 1
