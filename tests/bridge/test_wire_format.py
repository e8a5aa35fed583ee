"""The wire format keeps values whole, and its decoder survives anything."""

import collections
import contextlib
import functools
import json
import os
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.bridge import containers, values
from grader.bridge.channel import HEADER, MARK, Channel, Closed, Garbled, TooLarge
from grader.bridge.sandboxed.objects import StudentWire
from grader.bridge.trusted.objects import JudgeWire

# A long run: FUZZ_ROUNDS=1000000 pytest tests/bridge/test_wire_format.py --timeout 0
ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 5000))
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)

KEYS = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(),
    st.integers(min_value=2**63),
    st.floats(allow_nan=False),
    st.text(st.characters(codec=None)),
    st.binary(),
    st.complex_numbers(allow_nan=False),
    st.decimals(allow_nan=False),
    st.fractions(),
    st.dates(),
    st.times(),
    st.datetimes(),
    st.timedeltas(),
    st.uuids(),
)
VALUES = st.recursive(
    KEYS | st.sets(KEYS, max_size=3) | st.frozensets(KEYS, max_size=3) | st.binary().map(bytearray),
    lambda inner: st.one_of(
        st.lists(inner, max_size=4),
        st.lists(inner, max_size=4).map(tuple),
        st.lists(inner, max_size=4).map(collections.deque),
        st.dictionaries(KEYS, inner, max_size=4),
        st.dictionaries(KEYS, inner, max_size=4).map(collections.OrderedDict),
    ),
    max_leaves=12,
)


class Silent:
    """A bridge whose sandbox has gone."""

    running = False

    def request(self, *request):
        raise TypeError("not answered")

    get = request

    def disclose(self):
        pass


def wires():
    return JudgeWire(Silent(), frozenset()), StudentWire(use=None)


def cross(sender, receiver, value):
    return receiver.unpack(json.loads(json.dumps(sender.pack([value]), ensure_ascii=False)))[0]


@seeded
@given(VALUES)
def test_a_value_crosses_whole_both_ways(value):
    judge, student = wires()
    for crossed in (cross(judge, student, value), cross(*wires()[::-1], value)):
        assert (type(crossed), crossed) == (type(value), value)


@seeded
@given(st.lists(st.tuples(st.booleans(), st.integers(0, 2), st.integers(0, 2)), max_size=12))
def test_containers_stay_alike_whichever_side_changes_them(steps):
    sides = wires()
    lists = [[[], [], []], None]
    lists[1] = cross(*sides, lists[0])
    model = [[], [], []]
    for side, target, item in steps:
        for copy in (lists[side], model):
            copy[target].append(copy[item])
        cross(sides[side], sides[not side], None)

    def shape(copy):
        return [[[one is item for one in copy] for item in inner] for inner in copy]

    assert shape(lists[0]) == shape(lists[1]) == shape(model)


WRAPPERS = [
    lambda inner: (inner, 1),
    lambda inner: [inner],
    lambda inner: {0: inner},
    lambda inner: collections.deque([inner, (2, (3,))]),
]


def wrapped(choices, inner=None):
    for choice in choices:
        inner = WRAPPERS[choice](inner)
    return inner


@settings(seeded, max_examples=30)
@given(st.lists(st.tuples(st.integers(0, 3), st.integers(1, 300)), max_size=5), st.booleans())
def test_a_deep_value_crosses_whole(runs, from_student):
    value = wrapped(choice for choice, length in runs for _ in range(length))
    crossed = cross(*wires()[:: -1 if from_student else 1], value)
    while value is not None:
        assert (type(crossed), len(crossed)) == (type(value), len(value))
        value, crossed = value[0], crossed[0]
    assert crossed is None


CELLS = st.sampled_from(
    [
        (st.integers(-(2**63), 2**63 - 1), "int64"),
        (st.floats(), "float64"),
        (st.none() | st.integers(0, 255), "UInt8"),
        (st.none() | st.text(max_size=3), "string"),
        (st.none() | st.sampled_from("abc"), "category"),
        (st.none() | st.dates() | st.lists(st.integers(), max_size=2), "object"),
    ]
)


@pytest.mark.slow
@settings(seeded, max_examples=25)
@given(st.data(), st.integers(0, 3), st.lists(CELLS, min_size=1, max_size=3))
def test_a_frame_crosses_whole(data, rows, kinds):
    import pandas

    columns = [
        pandas.Series([data.draw(cells) for _ in range(rows)], dtype=dtype)
        for cells, dtype in kinds
    ]
    frame = pandas.concat(columns, axis=1)
    frame = frame.set_index(0) if len(kinds) > 1 and kinds[0][1] != "object" else frame
    pandas.testing.assert_frame_equal(cross(*wires()[::-1], frame), frame, check_exact=True)


def doubling(times):
    nested = [0]
    for _ in range(times):
        nested = [nested, nested]
    return nested


@pytest.mark.parametrize(
    "make",
    [
        lambda: range(10**15),
        lambda: 1 << 10**7,
        lambda: doubling(60),
        lambda: wrapped([1] * 50, doubling(60)),
        lambda: wrapped([1] * 50, functools.reduce(lambda pair, _: (pair, pair), range(60))),
        lambda: wrapped([0] * 21_000),
        lambda: values.Decimal("1e999999"),
    ],
)
def test_a_few_bytes_cannot_buy_much_of_the_judges_time(make):
    judge, student = wires()
    with pytest.raises(TooLarge):
        cross(student, judge, make())


def sample_messages():
    class Shape(list):
        def __eq__(self, other):
            return True

    class Refused(ValueError):
        pass

    point = collections.namedtuple("Point", "x y")(1, 2)
    samples = [Shape([1]), Refused("no"), OSError(2, "gone"), point, len, int, object(), iter([])]
    samples += [{1: [2]}, collections.defaultdict(list), range(3), b"ab", {frozenset()}, 2**70]
    samples += [wrapped([0, 0, 1] * 15)]
    return [json.dumps(wires()[1].pack((one, one))) for one in samples]


def mutate(node, dice, words):
    if isinstance(node, list) and node and dice.random() < 0.85:
        position = dice.randrange(len(node))
        replacement = dice.choice(
            [[mutate(node[position], dice, words)]] * 6 + [[], [node[position]] * 2]
        )
        return [*node[:position], *replacement, *node[position + 1 :]]
    return dice.choice([dice.choice(words), dice.randint(-2, 6), None, [], {}, 1e308, [node], True])


def test_the_decoder_refuses_or_accepts_and_does_nothing_else():
    dice = random.Random(20261225)
    words = [
        *values.BY_NAME,
        *containers.BY_NAME,
        *"v c r o k oc g nt marker deep tuples p".split(),
    ]
    words += "builtins os unittest SkipTest eval type __eq__ __hash__ __del__ ValueError".split()
    messages, accepted = sample_messages(), 0
    for _ in range(ROUNDS):
        message = json.loads(dice.choice(messages))
        for _ in range(dice.randint(1, 3)):
            message = mutate(message, dice, words)
        with contextlib.suppress(Garbled, TooLarge):
            wires()[0].unpack(message)
            accepted += 1
    assert 0 < accepted < ROUNDS


def test_a_mangled_edit_is_refused_or_leaves_a_mirror_that_still_works():
    dice = random.Random(20261226)
    accepted = 0
    makers = [list, set, dict.fromkeys, collections.deque, lambda numbers: bytearray(600)]
    for _ in range(ROUNDS // 5):
        judge, student = wires()
        ours = dice.choice(makers)(range(70))
        theirs = cross(judge, student, ours)
        theirs.popitem() if type(theirs) is dict else theirs.pop()
        if type(theirs) is set:
            theirs.add(-1)
        else:
            theirs[3] = 9
        changes = mutate(student.pack([])[0], dice, ["r", "v", "bytes", 68, 70, 140, 10**30])
        with contextlib.suppress(Garbled, TooLarge):
            judge.unpack([changes, [], []])
            accepted += 1
            ours.clear()
            assert judge.pack([])[0]
    assert 0 < accepted < ROUNDS // 5


@seeded
@given(st.binary(max_size=60), st.booleans())
def test_noise_on_the_channel_is_refused(noise, with_header):
    reading, writing = os.pipe()
    os.write(writing, HEADER.pack(MARK, len(noise) + 1) * with_header + noise + b"\xff")
    os.close(writing)
    with pytest.raises((Garbled, Closed)):
        Channel(reading, -1).receive()
    os.close(reading)
