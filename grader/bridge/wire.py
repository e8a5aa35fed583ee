"""The wire format: Python values as JSON, with a container's identity kept across calls.

None, booleans, strings, floats and small integers stand for themselves. Anything else is a
list that starts with a tag:

    ["v", type name, *parts]               an immutable value
    ["c", number, type name, recipe, items]  a container that the other side does not have yet
    ["r", number]                          a container that it has

Each side adds tags for its own objects. Every message also carries the containers that have
changed since the last one, and those that the sender no longer holds.
"""

import operator
from collections.abc import Sequence
from sys import getrefcount, implementation
from typing import Any

from grader.bridge import containers, values
from grader.bridge.channel import Garbled, TooLarge

DEEPEST = 150
# Shared parts count each time that they appear, as they would in a repr or a comparison.
MOST_PARTS = 20_000_000
LONG = 1000
IS_CPYTHON = implementation.name == "cpython"
SMALL = 1 << 63
AS_THEY_ARE = frozenset({type(None), bool, str, float})
IN_JSON = AS_THEY_ARE | {int}


class Mirror:
    """A container that both sides have, and what it held when they last agreed."""

    __slots__ = ("agreed", "container", "kind", "parts")

    def __init__(self, container: object, kind: containers.ContainerType) -> None:
        self.container = container
        self.kind = kind
        self.agreed: list[Any] | None = None  # None while it is being read or written
        self.parts = 1

    def holders(self) -> int:
        return getrefcount(self.container)

    def changed(self) -> bool:
        if self.agreed is None:
            return False
        if len(self.agreed) > LONG and type(self.container) is list and IS_CPYTHON:
            return addresses_in(self.container) != addresses_in(self.agreed)
        items = self.kind.read(self.container)
        if self.kind.raw:
            return items != self.agreed
        return len(items) != len(self.agreed) or any(map(operator.is_not, items, self.agreed))


def addresses_in(items: list[Any]) -> bytes:
    """Comparing these is comparing every item by identity, but fifty times as quick."""
    import ctypes

    word = ctypes.sizeof(ctypes.c_void_p)
    array = ctypes.c_void_p.from_address(id(items) + list.__basicsize__ - 2 * word)
    return ctypes.string_at(array, len(items) * word) if items else b""


NO_OTHER_HOLDER = Mirror([], containers.DICT).holders()


class Wire:
    """One side's encoder and decoder. Subclasses say how other objects cross."""

    def __init__(self, sign: int) -> None:
        self._sign = sign  # the two sides number their containers apart
        self._count = 0
        self._mirrors: dict[int, Mirror] = {}
        self._numbers: dict[int, int] = {}  # by id() of the container
        self._dropped_by_them: list[int] = []
        self._parts = 0
        self.changes_received = 0
        # Hashing a key can call the other side in the middle of a message.
        self.unpacking = 0

    def encode_known(self, value: object) -> list[Any] | None:
        """The short form of an object that the other side already knows."""
        return None

    def encode_object(self, value: Any, depth: int) -> list[Any]:
        raise NotImplementedError

    def decode_object(self, tag: str, fields: list[Any], depth: int) -> Any:
        raise NotImplementedError

    def pack(self, payload: Sequence[object]) -> list[Any]:
        if not self._mirrors:
            return [[], self.encode_all(payload, 0), []]
        changes = [
            [number, self._encode_items(mirror, 0)]
            for number, mirror in list(self._mirrors.items())
            if mirror.changed()
        ]
        return [changes, self.encode_all(payload, 0), [] if self.unpacking else self._drop_unheld()]

    def unpack(self, packed: Any) -> list[Any]:
        """Apply a message's changes and return its payload. Nothing in it is trusted."""
        self.unpacking += 1
        self._parts = 0
        try:
            changes, encoded, dropped = packed
            for number, items in changes:
                self._decode_items(self._mirrors[number], items, 0)
                self.changes_received += 1
            payload = self.decode_all(encoded, 0)
            self._dropped_by_them += map(operator.index, dropped)
        except TooLarge:
            raise
        except Exception as error:
            raise Garbled(f"{type(error).__name__} in a value ({error!s:.100})") from None
        finally:
            self.unpacking -= 1
        while self._dropped_by_them and not self.unpacking:
            self._forget(self._dropped_by_them.pop())
        return payload

    def encode(self, value: Any, depth: int) -> Any:
        cls = type(value)
        if cls in AS_THEY_ARE or (cls is int and -SMALL < value < SMALL):
            return value
        if depth > DEEPEST:
            raise TooLarge(f"it is nested more than {DEEPEST} deep")
        if number := self._numbers.get(id(value)):
            return ["r", number]
        if known := self.encode_known(value):
            return known
        if name := values.value_name(cls):
            return ["v", name, *self.encode_all(values.BY_NAME[name].split(value), depth)]
        if name := containers.container_name(value):
            recipe = self.encode_all(containers.BY_NAME[name].recipe(value), depth)
            return self.encode_container("c", value, name, recipe, depth)
        return self.encode_object(value, depth)

    def encode_all(self, items: Any, depth: int) -> list[Any]:
        return [
            item
            if type(item) in AS_THEY_ARE or (type(item) is int and -SMALL < item < SMALL)
            else self.encode(item, depth + 1)
            for item in items
        ]

    def encode_container(
        self, tag: str, value: Any, name: str, recipe: Any, depth: int
    ) -> list[Any]:
        self._count += 1
        number = self._count * self._sign
        return [
            tag,
            number,
            name,
            recipe,
            self._encode_items(self._add(number, value, name), depth),
        ]

    def decode(self, encoded: Any, depth: int) -> Any:
        if type(encoded) in IN_JSON:
            return encoded
        if depth > DEEPEST:
            raise TooLarge(f"it is nested more than {DEEPEST} deep")
        if type(encoded) is not list:
            raise TypeError(type(encoded))
        tag, *fields = encoded
        if tag == "v":
            return values.BY_NAME[fields[0]].join(*self.decode_all(fields[1:], depth))
        if tag == "r":
            mirror = self._mirrors[fields[0]]
            self._count_parts(mirror.parts)
            return mirror.container
        if tag == "c":
            number, name, recipe, items = fields
            kind = containers.BY_NAME[name]
            empty = kind.create(*self.decode_all(recipe, depth)) if recipe else kind.create()
            return self.decode_container(empty, number, name, items, depth)
        return self.decode_object(tag, fields, depth)

    def decode_all(self, items: list[Any], depth: int) -> list[Any]:
        if type(items) is not list:
            raise TypeError(type(items))
        self._count_parts(len(items))
        return [item if type(item) in IN_JSON else self.decode(item, depth + 1) for item in items]

    def decode_container(self, empty: Any, number: int, name: str, items: Any, depth: int) -> Any:
        if number * self._sign >= 0 or number in self._mirrors or id(empty) in self._numbers:
            raise ValueError(number)
        self._decode_items(self._add(number, empty, name), items, depth)
        return empty

    def _encode_items(self, mirror: Mirror, depth: int) -> list[Any]:
        mirror.agreed = mirror.kind.read(mirror.container)
        return self.encode_all(mirror.agreed, depth)

    def _decode_items(self, mirror: Mirror, items: list[Any], depth: int) -> None:
        before, mirror.agreed = self._parts, None
        mirror.kind.write(mirror.container, self.decode_all(items, depth))
        mirror.agreed = mirror.kind.read(mirror.container)
        mirror.parts = self._parts - before

    def _count_parts(self, parts: int) -> None:
        self._parts += parts
        if self._parts > MOST_PARTS:
            raise TooLarge(f"it has more than {MOST_PARTS:,} parts")

    def _add(self, number: int, container: object, name: str) -> Mirror:
        self._numbers[id(container)] = number
        mirror = self._mirrors[number] = Mirror(container, containers.BY_NAME[name])
        return mirror

    def _drop_unheld(self) -> list[int]:
        """A container that one side no longer holds needs no more comparing, on either."""
        dropped = []
        for number in list(self._mirrors):
            if self._mirrors[number].holders() <= NO_OTHER_HOLDER:
                self._forget(number)
                dropped.append(number)
        return dropped

    def _forget(self, number: int) -> None:
        if mirror := self._mirrors.pop(number, None):
            del self._numbers[id(mirror.container)]
