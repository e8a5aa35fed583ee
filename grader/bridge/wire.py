"""The wire format: Python values as JSON, with a container's identity kept across calls.

None, booleans, strings, floats and small integers stand for themselves. Anything else is a
list that starts with a tag:

    ["v", type name, *parts]               an immutable value
    ["c", number, type name, recipe, items]  a container that the other side does not have yet
    ["r", number]                          a container that it has

Each side adds tags for its own objects, and `nesting` for deep values. Every message also
carries the numbers of the containers that the sender no longer holds, and the changes to the others
since the last message:

    [number, items]           all that it now holds
    [number, items, numbers]  an edit, as `snapshots` describes
"""

import gc
import operator
from collections import deque
from collections.abc import Callable, Sequence
from typing import Any

from grader.bridge import containers, nesting, values
from grader.bridge.channel import Garbled, TooLarge
from grader.bridge.memory import addresses_in as addresses_in  # a released name
from grader.bridge.mirrors import Mirror, Mirrors
from grader.bridge.patches import Patches
from grader.bridge.snapshots import LONG, snapshot_of

SHALLOW = 40  # below this depth, containers and tuples are taken apart
DEEPEST = 150  # for what cannot be, such as frozen sets
# Shared parts count each time that they appear, as they would in a repr or a comparison.
MOST_PARTS = 20_000_000
MANY_PARTS = 10_000
SMALL = 1 << 63
AS_THEY_ARE = frozenset({type(None), bool, str, float})
IN_JSON = AS_THEY_ARE | {int}


class Wire:
    """One side's encoder and decoder. Subclasses say how other objects cross."""

    def __init__(self, sign: int) -> None:
        self._sign = sign  # the two sides number their containers apart
        self._count = 0
        self.mirrors = Mirrors()
        self._changes: deque[Any] = deque()  # received, and not yet made
        self._dropped_by_them: list[int] = []
        self.parts = 0  # of the message that is being decoded
        self._work = 0  # the parts that have crossed since the last message was packed
        self._long_after = MANY_PARTS  # the work beyond which a message is announced as long
        self.on_long_message: Callable[[], None] = lambda: None  # called early in packing one
        self.changes_received = 0
        # Hashing a key can call the other side in the middle of a message, in or out.
        self.unpacking = 0
        self.patches = Patches()
        self._deep: nesting.DeepEncoder | None = None  # while a deep value is being encoded
        self._deep_decoder = nesting.DeepDecoder(self)

    def encode_known(self, value: object) -> list[Any] | None:
        """The short form of an object that the other side already knows."""
        return None

    def encode_object(self, value: Any, depth: int) -> list[Any]:
        raise NotImplementedError

    def decode_object(self, tag: str, fields: list[Any], depth: int) -> Any:
        raise NotImplementedError

    def pack(self, payload: Sequence[object], *, with_changes: bool = True) -> list[Any]:
        """Changes that are left out wait for a later message."""
        # In the middle of a message, only that message can have changed anything here.
        compares = with_changes and self.mirrors.by_number and not self.unpacking
        self._long_after = self._work + MANY_PARTS
        # Collections would double the time for a large value, and can run anybody's `__del__`.
        collecting = gc.isenabled()
        gc.disable()
        self.unpacking += 1
        lifted = self.patches.originals and self.patches.lift()
        outer, self._deep = self._deep, None
        try:
            changes = self._encode_changes() if compares else []
            encoded = self.encode_all(payload, 0)
        finally:
            self._deep = outer
            if lifted:
                self.patches.restore(lifted)
            self.unpacking -= 1
            if collecting:
                gc.enable()
        if not compares:
            return [changes, encoded, []]
        work, self._work = self._work, 0
        return [changes, encoded, self.mirrors.drop_unheld(work)]

    def unpack(self, packed: Any) -> list[Any]:
        """Apply a message's changes and return its payload. Nothing in it is trusted."""
        outermost, collecting = not self.unpacking, gc.isenabled()
        gc.disable()
        self.unpacking += 1
        lifted = self.patches.originals and self.patches.lift()
        if outermost:
            self.parts = 0
        try:
            changes, encoded, dropped = packed
            # Edits build on each other, so those of an inner message wait for the outer one.
            if changes:
                if len({change[0] for change in changes}) < len(changes):
                    raise ValueError("two changes to one container")
                self._changes += changes
            if outermost and self._changes:
                self._make_changes(len(self._changes))
            payload = self.decode_all(encoded, 0)
            while outermost and self._changes:
                self._make_changes(1)
            if dropped:
                self._dropped_by_them += map(operator.index, dropped)
        except TooLarge:
            raise
        except Exception as error:
            raise Garbled(f"{type(error).__name__} in a value ({error!s:.100})") from None
        finally:
            if lifted:
                self.patches.restore(lifted)
            self.unpacking -= 1
            if collecting:
                gc.enable()
        while self._dropped_by_them and outermost:
            self.mirrors.forget(self._dropped_by_them.pop())
        if self.parts > LONG:
            self._keep_large(payload)
        return payload

    def encode(self, value: Any, depth: int) -> Any:
        cls = type(value)
        if cls in AS_THEY_ARE or (cls is int and -SMALL < value < SMALL):
            return value
        if depth > DEEPEST:
            raise TooLarge(f"it is nested more than {DEEPEST} deep")
        if mirror := self.mirrors.by_id.get(id(value)):
            return ["r", mirror.number]
        if known := self.encode_known(value):
            return known
        if depth > SHALLOW and (apart := self._encode_deep(value, depth)):
            return apart
        if name := values.value_name(cls):
            return ["v", name, *self.encode_all(values.BY_NAME[name].split(value), depth)]
        if name := containers.container_name(value):
            recipe = self.encode_all(containers.BY_NAME[name].recipe(value), depth)
            return self.encode_container("c", value, name, recipe, depth)
        return self.encode_object(value, depth)

    def encode_all(self, items: Any, depth: int) -> list[Any]:
        self._work += len(items)
        if self._work > self._long_after:
            self._long_after = SMALL
            self.on_long_message()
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
        mirror = self.mirrors.add(number, value, name)
        if self._deep and mirror.kind.can_be_empty:
            self._deep.unfilled.append(mirror)
            return [tag, number, name, recipe, []]
        return [tag, number, name, recipe, self.encode_items(mirror, depth)]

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
            mirror = self.mirrors.by_number[fields[0]]
            self.count_parts(mirror.parts)
            return mirror.container
        if tag == "c":
            number, name, recipe, items = fields
            kind = containers.BY_NAME[name]
            empty = kind.create(*self.decode_all(recipe, depth)) if recipe else kind.create()
            return self.decode_container(empty, number, name, items, depth)
        if tag in nesting.TAGS:
            return self._deep_decoder.decode(tag, fields, depth)
        return self.decode_object(tag, fields, depth)

    def decode_all(self, items: list[Any], depth: int) -> list[Any]:
        if type(items) is not list:
            raise TypeError(type(items))
        self.count_parts(len(items))
        self._work += len(items)
        return [item if type(item) in IN_JSON else self.decode(item, depth + 1) for item in items]

    def decode_container(self, empty: Any, number: int, name: str, items: Any, depth: int) -> Any:
        is_known = number in self.mirrors.by_number or id(empty) in self.mirrors.by_id
        if type(number) is not int or number * self._sign >= 0 or is_known:
            raise ValueError(number)
        self.decode_items(self.mirrors.add(number, empty, name), items, depth)
        return empty

    def _encode_deep(self, value: Any, depth: int) -> list[Any] | None:
        """None if it is to be encoded in the usual way."""
        if self._deep:
            return self._deep.encode_tuple(value, depth) if issubclass(type(value), tuple) else None
        self._deep = nesting.DeepEncoder(self)
        encoded, self._deep = self._deep.encode(value, depth), None
        return encoded

    def _encode_changes(self) -> list[Any]:
        changes = []
        for mirror in self.mirrors.changed():
            assert mirror.agreed is not None
            edit = mirror.agreed.take_edit(mirror.container, self.mirrors.access)
            if edit is None:
                changes.append([mirror.number, self.encode_items(mirror, 0)])
            elif edit[0]:
                changes.append([mirror.number, self.encode_all(edit[1], 0), edit[0]])
        return changes

    def encode_items(self, mirror: Mirror, depth: int) -> list[Any]:
        items = mirror.kind.read(mirror.container)
        mirror.agreed = snapshot_of(mirror.kind, items)
        if len(items) > LONG:
            mirror.agreed.note_read(mirror.container, self.mirrors.access)
        return self.encode_all(items, depth)

    def _make_changes(self, count: int) -> None:
        for _ in range(count):
            number, items, *numbers = self._changes.popleft()
            mirror = self.mirrors.by_number[number]
            self.mirrors.activate(mirror)
            if numbers:
                self._decode_edit(mirror, items, *numbers)
            else:
                self.decode_items(mirror, items, 0)
            self.changes_received += 1

    def decode_items(self, mirror: Mirror, items: list[Any], depth: int) -> None:
        before, mirror.agreed = self.parts, None
        agreed = snapshot_of(mirror.kind, self.decode_all(items, depth))
        agreed.write(mirror.container, self.mirrors.access)
        mirror.agreed, mirror.parts = agreed, self.parts - before

    def _decode_edit(self, mirror: Mirror, items: list[Any], numbers: Any) -> None:
        before, agreed, mirror.agreed = self.parts, mirror.agreed, None
        assert agreed is not None
        decoded = self.decode_all(items, 0)
        added, length = self.parts - before, len(agreed)
        self.count_parts(length)  # a short edit may move or compare all of them
        agreed.apply(mirror.container, numbers, decoded, self.mirrors.access)
        # What went is taken to have been of average size.
        kept = max(0, len(agreed) - len(decoded))
        mirror.agreed, mirror.parts = (
            agreed,
            mirror.parts * min(kept, length) // (length or 1) + added,
        )

    def count_parts(self, parts: int) -> None:
        self.parts += parts
        if self.parts > MOST_PARTS:
            raise TooLarge(f"it has more than {MOST_PARTS:,} parts")

    def _keep_large(self, payload: list[Any]) -> None:
        for value in payload:
            mirror = self.mirrors.by_id.get(id(value))
            # Its maker does not keep it, so it goes as soon as neither side has a use for it.
            if mirror and mirror.parts > LONG and mirror.number * self._sign < 0:
                self.mirrors.keep(mirror)
