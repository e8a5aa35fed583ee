"""Model-written student code. Names that begin with `bad` have a mistake."""

import abc
import asyncio
import collections
import contextlib
import dataclasses
import datetime
import decimal
import enum
import fractions
import functools
import json
import logging
import math
import os
import pathlib
import queue
import random
import re
import sys
import time
import typing
import warnings
from random import randint

LIMIT = 3
TABLE = {"a": [1, 2]}
counter = 0


def same(value):
    """Give back the value."""
    return value


def copied(value):
    return list(value)


def bump():
    global counter
    counter += 1
    return counter


def limit():
    return LIMIT


def typed(n: int, *rest, scale: float = 1.5) -> str:
    return str(n)


def divide(a, b):
    return a / b


def sort_in_place(items):
    items.sort()


def fill(grid):
    for row in grid:
        row.append(0)


def bad_default(item, items=[]):
    items.append(item)
    return items


def bad_grid(n):
    return [[0] * n] * n


def apply(function, *arguments):
    return function(*arguments)


def guarded(function):
    try:
        return function()
    except KeyError:
        return "caught"


def total(numbers):
    return sum(numbers)


def count_up(stop=None):
    n = 0
    while n != stop:
        yield n
        n += 1


def averager():
    numbers = []
    while True:
        numbers.append((yield sum(numbers) / len(numbers) if numbers else None))


def adder(n):
    return lambda m: n + m


def counted(function):
    @functools.wraps(function)
    def wrapper(*arguments):
        wrapper.calls += 1
        return function(*arguments)

    wrapper.calls = 0
    return wrapper


@functools.lru_cache
def cached(n):
    return n


@contextlib.contextmanager
def noting(log):
    log.append("in")
    try:
        yield "resource"
    except KeyError:
        log.append("caught")
    log.append("out")


def greet():
    print("Hello,", input("Name? "))


def add_lines():
    print(sum(int(line) for line in sys.stdin))


def shout():
    print("a", end="")
    print("oops", file=sys.stderr)
    sys.stdout.write("b\n")


def roll():
    return random.randint(1, 6)


def roll_imported():
    return randint(1, 6)


def draws():
    return [random.random() for _ in range(3)]


def now():
    return time.time()


def nap():
    time.sleep(100)


def today():
    return datetime.date.today()


def setting():
    return os.environ.get("MODE", "none")


def arguments():
    return sys.argv[1:]


def exists(path):
    return os.path.exists(path)


def read(path):
    with open(path) as file:
        return file.read()


def read_path(path):
    return pathlib.Path(path).read_text()


def write(path, text):
    with open(path, "w") as file:
        file.write(text)


def copy_stream(source, target):
    target.write(source.readline().upper())
    for line in source:
        print(line.strip(), file=target)


def leave(code):
    sys.exit(code)


def deprecated():
    warnings.warn("old", DeprecationWarning)


def log():
    logging.getLogger("work").info("quiet")
    logging.getLogger("work").warning("loud %d", 1)


def parse(text):
    return json.loads(text)


def chained():
    try:
        {}["k"]
    except KeyError as error:
        raise ValueError("wrapped") from error


def endless():
    return endless()


def name_of(thing):
    return thing.name


def make(kind):
    return {
        "counter": lambda: collections.Counter("aab"),
        "ordered": lambda: collections.OrderedDict(b=1, a=2),
        "default": lambda: collections.defaultdict(list, a=[1]),
        "default_lambda": lambda: collections.defaultdict(lambda: 7),
        "deque": lambda: collections.deque([1, 2], 2),
        "keys": lambda: {"a": 1}.keys(),
        "items": lambda: {"a": 1}.items(),
        "map": lambda: map(abs, [-1]),
        "match": lambda: re.match("(a)b", "ab"),
        "queue": lambda: queue.Queue(),
        "nan": lambda: math.nan,
        "big": lambda: 10**5000,
        "decimal": lambda: decimal.Decimal("1.10"),
        "fraction": lambda: fractions.Fraction(1, 3),
        "moment": lambda: datetime.datetime(2020, 1, 2, tzinfo=datetime.timezone.utc),
        "object": object,
        "chain": lambda: collections.ChainMap({"a": 1}),
        "user_list": lambda: collections.UserList([1]),
        "namespace": lambda: __import__("types").SimpleNamespace(a=1),
    }[kind]()


async def later():
    await asyncio.sleep(0)
    return 1


class Overdrawn(ValueError):
    def __init__(self, missing):
        super().__init__(f"{missing} short")
        self.missing = missing


class Frozen(Overdrawn):
    pass


class Account:
    """An account."""

    opened = 0

    def __init__(self, balance=0):
        self._balance = balance
        self.__secret = 1
        Account.opened += 1

    @property
    def balance(self):
        return self._balance

    def withdraw(self, amount):
        if amount > self._balance:
            raise Overdrawn(amount - self._balance)
        self._balance -= amount
        return self

    def fee(self):
        return 1

    def total(self):
        return self._balance - self.fee()

    @classmethod
    def rich(cls):
        return cls(100)

    @staticmethod
    def valid(amount):
        return amount > 0


class Savings(Account):
    pass


class Bag:
    def __init__(self, items):
        self.items = list(items)

    def get(self):
        return list(self.items)

    def __len__(self):
        return len(self.items)

    def __iter__(self):
        return iter(self.items)

    def __contains__(self, item):
        return item in self.items

    def __getitem__(self, index):
        return self.items[index]

    def __setitem__(self, index, item):
        self.items[index] = item

    def __delitem__(self, index):
        del self.items[index]

    def __add__(self, other):
        return Bag(self.items + other.items)


class BadBag:
    def __init__(self, items):
        self.items = items

    def get(self):
        return self.items


@functools.total_ordering
class Vector:
    def __init__(self, x, y):
        self.x, self.y = x, y

    def __eq__(self, other):
        return isinstance(other, Vector) and (self.x, self.y) == (other.x, other.y)

    def __lt__(self, other):
        return abs(self) < abs(other) if isinstance(other, Vector) else NotImplemented

    def __hash__(self):
        return hash((self.x, self.y))

    def __abs__(self):
        return math.hypot(self.x, self.y)

    def __add__(self, other):
        return Vector(self.x + other.x, self.y + other.y)

    def __mul__(self, factor):
        return Vector(self.x * factor, self.y * factor)

    __rmul__ = __mul__

    def __truediv__(self, factor):
        return self * (1 / factor)

    def __neg__(self):
        return self * -1

    def __bool__(self):
        return bool(self.x or self.y)

    def __repr__(self):
        return f"Vector({self.x}, {self.y})"

    def __format__(self, spec):
        return f"{self.x:{spec}}"


class BadEquality:
    def __eq__(self, other):
        return self.__class__ is other.kind


class Cents:
    def __init__(self, n):
        self.n = n

    def __eq__(self, other):
        return self.n == other


class Colour(enum.Enum):
    RED = 1
    BLUE = 2


class Level(enum.IntEnum):
    LOW = 1
    HIGH = 2


class Suit(str, enum.Enum):
    CLUBS = "clubs"


class Access(enum.Flag):
    READ = 1
    WRITE = 2


Point = collections.namedtuple("Point", "x y")


class Span(typing.NamedTuple):
    start: int
    stop: int = 9

    def width(self):
        return self.stop - self.start


@dataclasses.dataclass(frozen=True, order=True)
class Card:
    rank: int
    suit: str = "clubs"


@dataclasses.dataclass
class Hand:
    cards: list = dataclasses.field(default_factory=list)


class Stack(list):
    def push(self, item):
        self.append(item)


class Tally(dict):
    def __missing__(self, key):
        return 0


class Shape(abc.ABC):
    @abc.abstractmethod
    def area(self): ...


class Square(Shape):
    __slots__ = ("side",)

    def area(self):
        return 4


class Numbers(collections.abc.Sequence):
    def __len__(self):
        return 2

    def __getitem__(self, index):
        return [5, 6][index]


T = typing.TypeVar("T")


class Box(typing.Generic[T]):
    def __init__(self, item):
        self.item = item

    def __call__(self):
        return self.item


class Cell:
    def __init__(self):
        self.listeners = []

    def toggle(self, listener):
        (self.listeners.remove if listener in self.listeners else self.listeners.append)(listener)
        return len(self.listeners)


def middle(items):
    return items[len(items) // 2]


class Node:
    def __init__(self, value, next=None):
        self.value, self.next = value, next
