"""Values that are nested too deep for JSON, or for the wire's own recursion, are taken apart.

["deep", value, *[number, items]]   its containers cross empty, and are then filled in turn
["tuples", *pieces]                 nested tuples, from the inside out; the last is the value
["p", position]                     an earlier one of those pieces
"""

from collections.abc import Iterator
from typing import Any, Protocol

from grader.bridge.channel import TooLarge
from grader.bridge.mirrors import Mirror, Mirrors

TAGS = ("deep", "tuples", "p")
DEEPEST_TUPLE = 20_000  # Python hashes one by recursion in C, unchecked
MANY = 1 << 60


class Coder(Protocol):
    """The wire, as far as it is needed here."""

    mirrors: Mirrors
    parts: int

    def encode(self, value: Any, depth: int) -> Any: ...

    def decode(self, encoded: Any, depth: int) -> Any: ...

    def encode_items(self, mirror: Mirror, depth: int) -> list[Any]: ...

    def decode_items(self, mirror: Mirror, items: list[Any], depth: int) -> None: ...

    def count_parts(self, parts: int) -> None: ...


class DeepEncoder:
    """For one deep value."""

    def __init__(self, wire: Coder) -> None:
        self._wire = wire
        self.unfilled: list[Mirror] = []
        self._positions: dict[int, int] = {}  # of the current pieces, by id()

    def encode(self, value: object, depth: int) -> list[Any]:
        encoded = ["deep", self._wire.encode(value, depth)]
        for mirror in self.unfilled:  # which grows meanwhile
            encoded.append([mirror.number, self._wire.encode_items(mirror, depth)])
        return encoded

    def encode_tuple(self, value: object, depth: int) -> list[Any] | None:
        """None for one that leads no deeper, and so is encoded in the usual way."""
        outer = self._positions
        if id(value) in outer:
            return ["p", outer[id(value)]]
        if all(id(inner) in outer for inner in inner_tuples(value)):
            return None
        pieces: list[Any] = []
        self._positions = {}
        for piece in from_the_inside(value):
            pieces.append(self._wire.encode(piece, depth + 1))
            self._positions[id(piece)] = len(pieces) - 1
        self._positions = outer
        return ["tuples", *pieces]


class DeepDecoder:
    def __init__(self, wire: Coder) -> None:
        self._wire = wire
        self._pieces: list[tuple[Any, int, int]] = []  # each with its parts and its height
        self._foot = 0  # the depth in the message at which the greatest tuple so far would end

    def decode(self, tag: str, fields: list[Any], depth: int) -> Any:
        if tag == "deep":
            return self._fill(fields[0], fields[1:], depth + 1)
        value, parts, height = self._pieces[fields[0]] if tag == "p" else self._join(fields, depth)
        self._wire.count_parts(parts)  # a piece counts each time that it is used
        self._foot = max(self._foot, depth + height)
        return value

    def _fill(self, encoded: Any, contents: list[Any], depth: int) -> Any:
        wire, filled = self._wire, []
        value = wire.decode(encoded, depth)
        for number, items in contents:
            filled.append(mirror := wire.mirrors.by_number[number])
            wire.mirrors.activate(mirror)
            wire.decode_items(mirror, items, depth)
        for mirror in reversed(filled):  # each was counted while those in it were empty
            held = map(wire.mirrors.by_id.get, map(id, mirror.kind.read(mirror.container)))
            mirror.parts = min(mirror.parts + sum(one.parts for one in held if one), MANY)
        wire.count_parts(filled[0].parts if filled else 0)
        return value

    def _join(self, pieces: list[Any], depth: int) -> tuple[Any, int, int]:
        wire, outer = self._wire, (self._pieces, self._foot)
        self._pieces = []
        try:
            for piece in pieces:
                before, self._foot = wire.parts, depth + 1
                value = wire.decode(piece, depth + 1)
                if (height := self._foot - depth - 1) > DEEPEST_TUPLE:
                    raise TooLarge(f"it has tuples nested more than {DEEPEST_TUPLE:,} deep")
                self._pieces.append((value, wire.parts - before, height))
                wire.parts = before
            return self._pieces[-1]
        finally:
            self._pieces, self._foot = outer


def inner_tuples(value: Any) -> Iterator[Any]:
    return (item for item in tuple.__iter__(value) if issubclass(type(item), tuple))


def from_the_inside(outermost: Any) -> Iterator[Any]:
    """Each tuple once, after all those that it holds."""
    seen, path = {id(outermost)}, [(outermost, inner_tuples(outermost))]
    while path:
        for inner in path[-1][1]:
            if id(inner) not in seen:
                seen.add(id(inner))
                path.append((inner, inner_tuples(inner)))
                break
        else:
            yield path.pop()[0]
