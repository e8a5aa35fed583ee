"""Model-written idioms with the suite's own objects. Those named `fails` fail under plain pytest."""

import builtins
import collections.abc
import dataclasses
import enum
import io
import types
import unittest
from unittest import mock

import objects_work as work
import pytest


class Node:
    def __init__(self, value, next=None):
        self.value, self.next = value, next


class Slim(Node):
    __slots__ = ("mark",)


@dataclasses.dataclass(frozen=True, order=True)
class Item:
    name: str
    price: int

    def cost(self, count):
        return self.price * count

    @property
    def taxed(self):
        return self.price + 1


class Side(enum.Enum):
    LEFT = 1
    RIGHT = 2


class Row(collections.abc.Sequence):
    def __getitem__(self, place):
        return [3, 1, 2][place]

    def __len__(self):
        return 3

    def __neg__(self):
        return -3


class Refused(ValueError):
    def __init__(self, status):
        super().__init__(f"status {status}")
        self.status = status


def chain(size):
    node = None
    for value in range(size):
        node = Node(value, node)
    return node


def test_a_list_is_reversed_in_place():
    first = Node(1, last := Node(2))
    assert work.reverse(first) is last and last.next is first and first.next is None


def test_a_long_list_is_walked_by_recursion():
    assert work.length(chain(900)) == 900


def test_fails_on_a_list_too_long_for_recursion():
    work.length(chain(1100))


def test_endless_recursion_can_be_expected():
    node = Node(1)
    node.next = node
    with pytest.raises(RecursionError):
        work.length(node)


def test_the_student_marks_a_node():
    node = chain(3)
    node.next.next.next = node
    assert work.has_cycle(node) and not work.has_cycle(chain(3))


@pytest.mark.parametrize("how", ["prepend", "prepend by class"])
def test_the_student_makes_another(how):
    made = work.use(how, node := Slim(1))
    assert (type(made), made.value, made.next) == (Slim, 0, node)


def test_copies():
    first = Node([1], last := Node(2))
    assert work.use("copy", first).next is last
    one, other = work.use("deepcopy", [first, last])
    assert one.next is other is not last and one.value == [1] and one.value is not first.value


def test_a_dataclass(monkeypatch):
    pen = Item("pen", 2)
    assert work.use("asdict", pen) == {"name": "pen", "price": 2}
    assert work.use("json", pen) == '{"name": "pen", "price": 2}'
    assert work.use("replace", pen) == Item("pen", 9)
    assert work.use("total", [pen, pen]) == 14
    assert work.use("sort", [pen, Item("ink", 5)]) == [Item("ink", 5), pen]
    assert work.use("set", [pen, Item("pen", 2)]) == {pen}
    monkeypatch.setattr(work, "Item", Item, raising=False)
    assert [work.describe(Item("air", 0)), work.describe(pen)] == ["free air", "priced"]
    with pytest.raises(dataclasses.FrozenInstanceError):
        work.use("setattr", pen, "price", 0)


def test_classes_are_told_apart():
    assert work.use("isinstance", Slim(1), Node) and not work.use("isinstance", Node(1), Slim)
    assert work.use("is sequence", Row()) and not work.use("is sequence", Node(1))
    assert work.same(Node) is Node


def test_attributes_come_and_go():
    node = Node(1)
    work.use("delattr", node, "next")
    assert not work.use("hasattr", node, "next") and not work.use("hasattr", node, "_other")
    with pytest.raises(AttributeError, match="colour"):
        work.use("getattr", node, "colour")


def test_an_enumeration():
    assert work.use("members", Side) == [("LEFT", 1), ("RIGHT", 2)]
    assert work.use("opposite", Side.RIGHT) is Side.LEFT


def test_operators():
    assert work.use("sort", Row()) == [1, 2, 3] and work.use("negate", Row()) == "  2"


def test_the_suites_exception():
    assert work.retry(mock.Mock(side_effect=Refused(503)), Refused) == (503, "status 503")
    with pytest.raises(Refused) as caught:
        work.fail(Refused)
    assert caught.value.status == 404


def test_a_stream_has_details():
    assert work.use("getattr", io.StringIO(), "closed") is False


def test_a_mock():
    pen = mock.MagicMock(**{"position.return_value.x": 3})
    assert work.draw(pen) == 3 and pen.colour == "red"
    pen.down.return_value.__enter__.return_value.forward.assert_called_once_with(10)


def test_fails_on_a_mock():
    work.bad_draw(pen := mock.MagicMock())
    pen.down.return_value.__enter__.return_value.forward.assert_called_once_with(10)


def test_a_mock_with_a_spec():
    account = mock.Mock(spec=work.Account)
    assert work.use("is account", account) and not work.use("hasattr", account, "withdraw")


def test_a_mock_for_a_module():
    with mock.patch("objects_work.requests", create=True) as requests:
        requests.get.return_value.json.return_value = {"title": "Hi"}
        assert work.fetch() == "Hi"
    with mock.patch("objects_work.random") as random:
        random.randint.return_value = 7
        assert work.roll() == 7


@pytest.mark.parametrize("wrap", ["tuple", "list", "dict", "mixed", "named"])
def test_deep_values(wrap):
    deep, depth = work.nest(3000, wrap), 0
    assert deep[0] == 2999 and work.depth_of(deep) == 3000
    while deep is not None:
        depth, deep = depth + 1, deep[1]
    assert depth == 3000


def test_a_ring_of_dictionaries():
    first = node = work.ring(500)
    for _ in range(500):
        assert node["after"]["before"] is node
        node = node["after"]
    assert node is first


@pytest.mark.parametrize("name", ["max", "min", "len", "sorted", "sum", "map", "list", "any"])
def test_a_forbidden_built_in_is_not_used(name):
    with mock.patch(f"builtins.{name}") as fake:
        answer = work.largest([1, 5, 2] * 40)
        used = fake.called
    assert not used and answer == {"best": [5], "of": {1, 2, 5}}


def test_fails_on_a_forbidden_built_in():
    with mock.patch("builtins.max", wraps=max) as spy:
        work.bad_largest([1, 2])
    spy.assert_not_called()


def test_calls_of_a_built_in_are_counted():
    calls, real = [], len
    builtins.len = lambda value: calls.append(value) or real(value)
    try:
        total = work.count([1, 2])
    finally:
        builtins.len = real
    assert (total, calls) == (4, [[1, 2], [1, 2]])


def test_a_wrapped_built_in(tmp_path):
    (tmp_path / "a.txt").write_text("one\ntwo\n")
    with mock.patch("builtins.sorted", wraps=sorted) as spy:
        assert work.ordered([2, 1]) == [1, 2]
        count = spy.call_count
    with mock.patch("builtins.open", side_effect=open) as opened:
        assert work.first_line(str(tmp_path / "a.txt")) == "one\n"
    assert (count, opened.call_count) == (1, 1)


class TestTypes(unittest.TestCase):
    def test_exact_types(self):
        assert type(work.squares()) is types.GeneratorType
        self.assertIs(type(work.squares), types.FunctionType)
        self.assertIs(type(work.use("map")), map)
        assert type(work.Account()) is work.Account and type(work.Account) is type

    def test_fails_on_an_exact_type(self):
        assert type(work.use("map")) is types.GeneratorType
