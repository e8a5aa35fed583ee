"""Both sides of a mirror hold exactly what one container would, however it is changed."""

import contextlib
import heapq
import json
import os
import random
import threading
import types
import weakref
from array import array
from collections import Counter, OrderedDict, defaultdict, deque

import pytest

from grader.bridge import memory
from grader.bridge.channel import Garbled, TooLarge
from grader.bridge.sandboxed.objects import StudentWire
from grader.bridge.trusted.objects import JudgeWire

# A long run: FUZZ_ROUNDS=1000000 pytest tests/bridge/test_mirrors.py --timeout 0
ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 5000))
# Each is equal to another, and none is the same.
LOOK_ALIKES = [0, 0.0, -0.0, False, 1, 1.0, True, (1,), (1.0,), "a", None]


class Pair:
    """The two sides, each with its copy of one value."""

    def __init__(self, value):
        self.wires = JudgeWire(None, frozenset()), StudentWire(use=None)
        self.copies = [value, self.send(0, value)]

    def pack(self, side, value=None):
        return json.dumps(self.wires[side].pack([value]))

    def send(self, side, value=None):
        text = self.pack(side, value)
        self.size = len(text)
        return self.wires[not side].unpack(json.loads(text))[0]

    def rest(self):
        """Long enough for whatever is unchanged to be watched in groups."""
        for side in (0, 1) * 3:
            self.send(side)


def picture(value, seen):
    """Shows types, order, and which containers are one and the same."""
    if type(value) in (int, float, bool, str, tuple, type(None)):
        return repr(value)
    if id(value) in seen:
        return seen[id(value)]
    seen[id(value)] = len(seen)
    if isinstance(value, set):
        return sorted(map(repr, value))
    if isinstance(value, bytearray | array):
        return bytes(value)
    if isinstance(value, list | deque):
        return type(value), [picture(item, seen) for item in value]
    items = (value if isinstance(value, dict) else vars(value)).items()
    return type(value), [(repr(key), picture(item, seen)) for key, item in items]


def edit_sequence(target, dice, item):
    at = dice.randrange(len(target) + 1)
    match dice.randrange(9):
        case 0 | 1:
            target.insert(dice.choice([0, at, len(target)]), item)
        case 2:
            del target[dice.choice([0, at, -1])]
        case 3 | 4:
            target[at] = item
        case 5:
            target.append(target[0])
            del target[0]
        case 6:
            target[0], target[at] = target[at], target[0]
        case 7:
            target.extend([item] * dice.randrange(20))
        case 8 if type(target) is list:
            dice.choice([dice.shuffle, list.reverse, lambda it: it.sort(key=is_text)])(target)


def is_text(item):
    return type(item) is str


def edit_mapping(target, dice, item, fresh):
    key = dice.choice([*target, fresh])
    match dice.randrange(40) // 4 or dice.choice([0, 1, 1]):
        case 0:
            items = list(target.items())
            target.clear()
            target.update(dict([(fresh, item), *items[1:]][: dice.choice([2, 999, 999])]))
        case 1 | 2 | 3:
            target[fresh] = item
        case 4 | 5:
            target[key] = item
        case 6:
            del target[key]
        case 7:
            target[key] = target.pop(key)
        case 8:
            target[fresh] = target.popitem()[1]
        case 9:
            value = target.pop(key)
            target[float(key) if type(key) is int else key] = value


def edit_set(target, dice, fresh):
    member = dice.choice([*sorted(target, key=repr), fresh])
    match dice.randrange(4):
        case 0:
            target.add(fresh)
        case 1:
            target.update(range(dice.randrange(150)))
        case 2:
            target.remove(member)
        case 3:
            target.remove(member)
            target.add(float(member) if type(member) is int else member)


def edit(world, seed):
    dice = random.Random(seed)
    for _ in range(dice.choice([1, 1, 2, 6])):
        target = dice.choice(world)
        item = dice.choice([*LOOK_ALIKES, [], [], dice.choice(world), dice.random()])
        number = dice.randrange(1000)
        with contextlib.suppress(LookupError):
            if isinstance(target, bytearray | array):
                edit_sequence(target, dice, number % 256)
            elif isinstance(target, list | deque):
                edit_sequence(target, dice, item)
            elif isinstance(target, set):
                edit_set(target, dice, number)
            elif isinstance(target, dict):
                edit_mapping(target, dice, item, dice.choice([number, *[str(number)] * 9]))
            else:
                edit_mapping(vars(target), dice, item, str(number))


def containers_of(size):
    numbers, named = range(size), {str(n): n for n in range(size)}
    return [
        *(list(numbers), [0] * size, deque(numbers), set(numbers), dict.fromkeys(numbers), named),
        *(OrderedDict(named), Counter(named), defaultdict(None, named)),
        *(types.SimpleNamespace(**named), bytearray(8 * size), array("q", numbers)),
    ]


@pytest.fixture(params=["direct", "with threads", "unknown layouts"])
def way(request, monkeypatch):
    """Gives a function to call once the two sides exist."""
    done = threading.Event()
    thread = threading.Thread(target=done.wait)
    if request.param == "unknown layouts":
        monkeypatch.setattr(memory, "USABLE", False)
    yield thread.start if request.param == "with threads" else lambda: None
    done.set()
    if thread.ident:
        thread.join()


def test_this_pythons_layouts_are_known():
    assert memory.USABLE


def test_random_edits_on_either_side_leave_both_like_one_copy(way):
    dice = random.Random(20261225)
    for number in range(max(1, ROUNDS // 5000)):
        model, start = ([*containers_of(2), *containers_of(70)] for _ in range(2))
        pair = Pair(start)
        if number == 0:
            way()
        for step in range(150):
            side, seed = dice.randrange(2), dice.random()
            edit(model, seed)
            edit(pair.copies[side], seed)
            pair.send(side)
            assert picture(pair.copies[not side], {}) == picture(model, {}), step


def replace_key(data):
    data["other"] = data.pop("key")


def replace_first_key(data):
    """Every other entry ends up in the slot that it had."""
    items = [(-1, None), *list(data.items())[1:]]
    data.clear()
    data.update(items)


@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize(
    ("make", "change"),
    [
        (lambda: [1], lambda rows: rows[7].__setitem__(0, True)),
        (lambda: [[]], lambda rows: rows[7].__setitem__(0, rows[8][0])),
        (lambda: [1, 1], lambda rows: rows[8].append(rows[7].pop())),
        (lambda: [0.0] * 100, lambda rows: rows[7].__setitem__(50, -0.0)),
        (lambda: list(range(100)), lambda rows: rows[7].clear()),
        (lambda: {"key": 1}, lambda rows: replace_key(rows[7])),
        (lambda: {"key": 1, "b": 1}, lambda rows: rows[7].update(key=rows[7].pop("key"))),
        (lambda: dict.fromkeys(range(100)), lambda rows: rows[7].update({99: 0})),
        (lambda: dict.fromkeys(range(100)), lambda rows: replace_first_key(rows[7])),
        (dict, lambda rows: rows[7].update(key=1)),
        (lambda: {1}, lambda rows: (rows[7].clear(), rows[7].add(1.0))),
    ],
)
def test_one_change_among_many_resting_containers_shows(side, make, change):
    model, pair = [make() for _ in range(20)], Pair([make() for _ in range(20)])
    pair.rest()
    change(model)
    change(pair.copies[side])
    pair.send(side)
    assert picture(pair.copies[not side], {}) == picture(model, {})


@pytest.mark.parametrize(
    ("make", "change"),
    [
        (list, lambda data: data.append(1)),
        (list, lambda data: data.pop(0)),
        (list, lambda data: data.append(data.pop(0))),
        (list, lambda data: data.insert(0, data.pop())),
        (list, lambda data: heapq.heappush(data, -1)),
        (list, heapq.heappop),
        (deque, deque.popleft),
        (set, lambda data: data.add(-1)),
        (set, set.pop),
        (dict.fromkeys, lambda data: data.update({5: 1, -1: 2})),
        (dict.fromkeys, lambda data: data.pop(5)),
        (OrderedDict.fromkeys, lambda data: data.move_to_end(5)),
        (lambda numbers: array("d", numbers), lambda data: data.__setitem__(1500, 0.1)),
    ],
)
def test_only_what_changed_is_sent(make, change):
    pair = Pair(make(range(3000)))
    change(pair.copies[1])
    pair.send(1)
    assert pair.size < 400
    assert pair.copies[0] == pair.copies[1] != make(range(3000))


def test_a_large_argument_crosses_once_though_the_student_does_not_keep_it():
    pair = Pair({n: [n] for n in range(100)})
    pair.copies.pop()
    pair.rest()
    pair.send(0, pair.copies[0])
    assert pair.size < 50


def test_mirrors_go_once_their_maker_lets_go():
    pair = Pair([[n] for n in range(100)] + [{n: n} for n in range(100)])
    pair.rest()
    pair.copies.clear()
    for _ in range(10):
        pair.rest()
    assert [len(wire.mirrors.by_number) for wire in pair.wires] == [0, 0]


@pytest.mark.parametrize("make", [list, dict.fromkeys, set])
def test_when_both_sides_change_a_container_the_sender_wins(make):
    pair = Pair(make(range(100)))
    pair.copies[1].clear()  # as a thread of the student's might
    edit([pair.copies[0]], seed=3)
    pair.send(0)
    assert pair.copies[1] == pair.copies[0]


def test_the_suites_functions_are_freed_once_the_student_has_let_go():
    pair, alive = Pair(None), weakref.WeakSet()
    kept = pair.send(0, is_text)
    for _ in range(2500):
        alive.add(function := lambda: None)
        pair.send(0, function)
        pair.wires[0].release(pair.wires[1].take_released())
    assert len(alive) < 1100
    assert pair.send(1, kept) is is_text


def test_proxies_without_weak_references_are_freed_too():
    class Number(int):
        pass

    pair = Pair(None)
    kept = pair.send(1, first := Number(-1))
    for number in range(2500):
        pair.send(1, Number(number))
        pair.wires[1].release(pair.wires[0].take_released())
    assert len(pair.wires[1].objects) < 1100
    assert pair.send(0, kept) is first


@pytest.mark.parametrize(
    "changes",
    [
        [[1, [], [0, 1, 0, 2, 3, 0, 4, 5, 0]]],  # each would move the whole list
        [[1, [], [0, 1, 0]]] * 2,
        [[1, [0], [0, 0, 10**9]]],
        [[1, [0], [5, 4, 1]]],
        [[1, [0], [-1, 0, 1]]],
        [[1, [], [0, 101, 0]]],
    ],
)
def test_an_edit_that_no_sandbox_would_make_is_refused(changes):
    judge = Pair(list(range(100))).wires[0]
    with pytest.raises(Garbled):
        judge.unpack([changes, [None], []])


def test_shared_parts_that_come_by_an_edit_count_too():
    pair = Pair([0] * 100)
    nested = [0]
    for _ in range(21):
        nested = [nested, nested]
    pair.copies[1].append(nested)
    pair.send(1)
    with pytest.raises(TooLarge):
        pair.send(1, (pair.copies[1],) * 4)
