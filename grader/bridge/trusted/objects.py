"""How objects cross, seen from the judge: the sandbox's as proxies, the suite's as exports."""

import dataclasses
import inspect
import sys
import weakref
from types import BuiltinMethodType, MethodType
from typing import Any

from grader.bridge import containers
from grader.bridge.channel import TooLarge
from grader.bridge.mirrors import unheld
from grader.bridge.protocols import SPECIAL
from grader.bridge.trusted import classes, exports
from grader.bridge.trusted.links import LINKS, Link, Peer, Shape, is_proxy, link_of
from grader.bridge.wire import Wire

MOST_CLASSES = 5000
LONGEST_NAME = 200
FEW_PROXIES = 1000
MARKERS = {name: vars(dataclasses)[name] for name in ("MISSING", "_FIELD")}
# A suite asks whether a method is overridden by comparing it with these.
MARKERS |= {name: own for name, own in vars(object).items() if name in {*SPECIAL, "__init__"}}


class JudgeWire(Wire):
    def __init__(self, peer: Peer, packages: frozenset[str]) -> None:
        super().__init__(sign=1)
        self._peer = peer
        self._packages = packages
        self._proxies: dict[int, Any] = {}  # by handle: a weak reference, or the like
        self._classes: dict[int, type] = {}
        self._released: set[int] = set()
        self.exported: dict[int, tuple[object, frozenset[str]]] = {}  # and what may be done to each
        self._export_numbers: dict[object, int] = {}  # by id() of the object
        self._export_count = 0
        self._unused_exports: set[int] = set()
        self._pinned: dict[int, object] = {}  # by handle: proxies that allow no weak reference
        self._next_sweep = FEW_PROXIES

    def release(self, numbers: list[int]) -> None:
        """Free the exports that the sandbox has no proxy for any more."""
        self._unused_exports.update(self.exported.keys() & numbers)
        while self._unused_exports and not self.unpacking:
            value, _ = self.exported.pop(self._unused_exports.pop())
            del self._export_numbers[export_key(value)]

    def take_released(self) -> list[int]:
        """The handles whose proxies have gone, so that the sandbox can free their objects."""
        if len(self._pinned) >= self._next_sweep and not self.unpacking:
            for handle in unheld(self._pinned):
                del LINKS[id(self._pinned.pop(handle))], self._proxies[handle]
                self._released.add(handle)
            self._next_sweep = FEW_PROXIES + 2 * len(self._pinned)
        if self.unpacking or not self._released:
            return []
        released, self._released = self._released, set()
        return list(released)

    def adopt(self, proxy: object, handle: int, shape: Shape | None = None) -> None:
        link = LINKS[id(proxy)] = Link(self._peer, handle, shape or Shape())
        self._released.discard(handle)
        key = id(proxy)

        def forget(reference: object) -> None:
            del LINKS[key]
            if self._proxies.get(handle) is reference:
                del self._proxies[handle]
                self._released.add(handle)

        try:
            link.keeper = weakref.ref(proxy, forget)
        except TypeError:  # subclasses of int and tuple
            self._pinned[handle] = proxy
            link.keeper = lambda: self._pinned[handle]
        self._proxies[handle] = link.keeper

    def encode_known(self, value: object) -> list[Any] | None:
        link = LINKS.get(id(value))
        if link and link.peer is not self._peer:
            raise self._peer.unsupported("keeps a student's object from an earlier run")
        return ["o", link.handle] if link else None

    def encode_object(self, value: Any, depth: int) -> list[Any]:
        if name := exports.library_name(value, self._packages):
            return ["name", *name]
        cls = type(value)
        if is_named_tuple(cls):
            return ["nt", self.encode(cls, depth + 1), self.encode_all(value, depth)]
        if is_named_tuple(value):
            return ["tuple class", self._export(value), value.__name__, value._fields]
        if inspect.isroutine(value) and type(getattr(value, "__name__", None)) is str:
            return [
                "function",
                self._export(value),
                value.__name__,
                inspect.getdoc(value),
                str(getattr(value, "__module__", "")),
            ]
        if isinstance(value, BaseException):
            base = next(b for b in cls.__mro__ if exports.library_name(b, self._packages))
            described = cls.__name__, self.encode(base, depth), self.encode_all(value.args, depth)
            return ["exception", self._export(value), *described]
        if isinstance(value, int | float | str | bytes | tuple | list | dict | set | frozenset):
            raise self._peer.unsupported(f"passes a {cls.__name__}, its own kind of built-in value")
        number = self._export(value)
        return ["export", number, cls.__name__, sorted(self.exported[number][1])]

    def _export(self, value: object) -> int:
        key = export_key(value)
        if key not in self._export_numbers:
            self._export_numbers[key] = self._export_count
            self.exported[self._export_count] = value, exports.allowed_operations(value)
            self._export_count += 1
        self._unused_exports.discard(self._export_numbers[key])
        return self._export_numbers[key]

    def decode_object(self, tag: str, fields: list[Any], depth: int) -> Any:
        if tag == "o":
            return self._decode_instance(*fields, depth=depth)
        if tag == "k":
            return self._decode_class(fields[0], fields[1:], depth)
        if tag == "oc":
            number, name, instance, items = fields
            proxy = self.decode(instance, depth + 1)
            if not is_proxy(proxy) or name not in containers.NAMES.values():
                raise TypeError(name)
            return self.decode_container(proxy, number, name, items, depth)
        if tag == "g":
            return self.exported[fields[0]][0]
        if tag == "nt":
            cls: Any = self.exported[fields[0]][0]
            if not is_named_tuple(cls):
                raise TypeError(tag)
            return cls._make(self.decode_all(fields[1], depth))
        if tag == "marker":
            return MARKERS[fields[0]]
        raise ValueError(tag)

    def _decode_instance(self, handle: int, described: Any, state: Any, *, depth: int) -> Any:
        cls, snapshot = self.decode(described, depth + 1), self.decode(state, depth + 1)
        if type(handle) is not int or not isinstance(cls, type):
            raise TypeError(handle)
        if handle in self._proxies and (known := self._proxies[handle]()) is not None:
            return known
        if issubclass(cls, Exception | SystemExit):
            instance = classes.rebuild_exception(cls, snapshot)
            if not is_proxy(cls):
                self._released.add(handle)
                return instance
        else:
            if not is_proxy(cls):  # a bare object(), or data of a kind that does not cross
                cls = self._plain_proxy(cls)
            instance = classes.instantiate(cls, link_of(cls).shape.base, snapshot)
        self.adopt(instance, handle)
        return instance

    def _plain_proxy(self, cls: type) -> type:
        handle = -id(cls)
        if handle not in self._classes:
            made, shape = classes.proxy_class(cls.__module__, cls.__name__, [], [[]] * 3, None)
            self._classes[handle] = made
            self.adopt(made, handle, shape)
        return self._classes[handle]

    def _decode_class(self, handle: int, description: list[Any], depth: int) -> type:
        if not description:
            return self._classes[handle]
        if len(self._classes) > MOST_CLASSES:
            raise TooLarge(f"it has more than {MOST_CLASSES} classes")
        encoded_ancestors, module, name, *methods = description
        ancestors = self.decode_all(encoded_ancestors, depth)
        if not all(isinstance(base, type) for base in ancestors) or handle in self._classes:
            raise TypeError(handle)
        module, name = (str.__str__(text)[:LONGEST_NAME] for text in (module, name))
        own = classes.library_class(module, name, self._packages)
        if own and classes.is_rebuilt(own):
            self._classes[handle] = own
            return own
        top = module.partition(".")[0]
        if (
            top in self._packages
            and top in sys.modules
            and name in ("DataFrame", "Series", "ndarray")
        ):
            raise self._peer.unsupported(f"examines a {top} {name} of a kind that cannot cross")
        self._classes[handle], shape = classes.proxy_class(module, name, ancestors, methods, own)
        self.adopt(self._classes[handle], handle, shape)
        return self._classes[handle]


def export_key(value: object) -> object:
    # Each mention of a method makes a new object, and student code must find them equal.
    return value if type(value) in (MethodType, BuiltinMethodType) else id(value)


def is_named_tuple(cls: object) -> bool:
    return isinstance(cls, type) and issubclass(cls, tuple) and hasattr(cls, "_fields")
