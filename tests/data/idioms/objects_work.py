"""Model-written student code for the suite's own objects. `bad` names have a mistake."""

import collections
import collections.abc
import copy
import dataclasses
import json
import random

Cons = collections.namedtuple("Cons", "head tail")


class Account:
    def deposit(self, amount):
        raise NotImplementedError


def same(value):
    return value


def use(function, *arguments):
    """The suite names what is done, as `work.use("length", node)`."""
    return USES[function](*arguments)


def reverse(node, done=None):
    while node:
        node.next, done, node = done, node, node.next
    return done


def length(node):
    return 0 if node is None else 1 + length(node.next)


def has_cycle(node):
    while node and not getattr(node, "_seen", False):
        node._seen = True
        node = node.next
    return node is not None


def describe(item):
    match item:
        case Item(name, 0):  # noqa: F821 (the suite puts it here)
            return f"free {name}"
    return "priced"


def retry(action, error):
    try:
        return action()
    except error as caught:
        return caught.status, str(caught)


def fail(error):
    raise error(404)


def draw(pen):
    pen.colour = "red"
    with pen.down() as stroke:
        stroke.forward(10)
    return pen.position().x


def bad_draw(pen):
    pen.down().__enter__().forward(9)


def fetch():
    return requests.get("page").json()["title"]  # noqa: F821


def nest(depth, wrap):
    value = None
    for number in range(depth):
        value = WRAPS[wrap](number, value)
    return value


def depth_of(value):
    depth = 0
    while value is not None:
        depth, value = depth + 1, value[1]
    return depth


def ring(size):
    nodes = [{"n": n} for n in range(size)]
    for before, node, after in zip(nodes[-1:] + nodes, nodes, nodes[1:] + nodes[:1]):
        node.update(before=before, after=after)
    return nodes[0]


def largest(numbers):
    best = numbers[0]
    for number in numbers:
        best = number if number > best else best
    print(best)
    return {"best": [best], "of": set(numbers)}


def bad_largest(numbers):
    return max(numbers)


def count(numbers):
    return len(numbers) + len(numbers)


def ordered(numbers):
    return sorted(numbers)


def first_line(path):
    with open(path) as file:
        return file.readline()


def squares():
    yield 1


def roll():
    return random.randint(1, 6)


WRAPS = {
    "tuple": lambda n, rest: (n, rest),
    "list": lambda n, rest: [n, rest],
    "dict": lambda n, rest: {0: n, 1: rest},
    "mixed": lambda n, rest: [n, rest] if n % 7 == 0 else (n, rest),
    "named": Cons,
}
USES = {
    "prepend": lambda node: type(node)(0, node),
    "prepend by class": lambda node: node.__class__(0, node),
    "copy": copy.copy,
    "deepcopy": copy.deepcopy,
    "asdict": dataclasses.asdict,
    "replace": lambda item: dataclasses.replace(item, price=9),
    "json": lambda item: json.dumps(vars(item)),
    "total": lambda items: sum(item.cost(2) + item.taxed for item in items),
    "sort": sorted,
    "set": set,
    "isinstance": isinstance,
    "is sequence": lambda value: isinstance(value, collections.abc.Sequence),
    "is account": lambda value: isinstance(value, Account),
    "hasattr": hasattr,
    "getattr": getattr,
    "setattr": setattr,
    "delattr": delattr,
    "members": lambda kind: [(member.name, member.value) for member in kind],
    "opposite": lambda side: type(side).LEFT if side is type(side)["RIGHT"] else side,
    "negate": lambda value: f"{-value % 5:>3}",
    "map": lambda: map(str, "a"),
}
