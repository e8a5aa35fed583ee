"""How objects cross, seen from the judge: the sandbox's as proxies, the suite's as exports."""

import dataclasses
import inspect
import weakref
from types import BuiltinMethodType, MethodType
from typing import Any, ClassVar

from grader.bridge import containers
from grader.bridge.channel import TooLarge
from grader.bridge.mirrors import unheld
from grader.bridge.protocols import SPECIAL
from grader.bridge.trusted import attributes, classes, exports
from grader.bridge.trusted.exports import Expected, Export
from grader.bridge.trusted.links import LINKS, Link, Peer, Shape, is_proxy, link_of
from grader.bridge.wire import Wire

MOST_CLASSES = MOST_MOCKS = 5000
BUILT_IN_VALUES = (int, float, str, bytes, tuple, list, dict, set, frozenset)
LONGEST_NAME = 200
FEW_PROXIES = 1000
MARKERS = {name: vars(dataclasses)[name] for name in ("MISSING", "_FIELD")}
# A suite asks whether a method is overridden by comparing it with these.
MARKERS |= {name: own for name, own in vars(object).items() if name in {*SPECIAL, "__init__"}}


class JudgeWire(Wire):
    # Whether any sandbox has sent this process more than data, and so had it load or make a class.
    has_met_objects: ClassVar[bool] = False

    def __init__(self, peer: Peer, packages: frozenset[str]) -> None:
        super().__init__(sign=1)
        self._peer = peer
        self._packages = packages
        self._proxies: dict[int, Any] = {}  # by handle: a weak reference, or the like
        self._classes: dict[int, type] = {}
        self._released: set[int] = set()
        self.exported: dict[int, Export] = {}
        self._export_numbers: dict[object, int] = {}  # by id() of the object
        self._export_count = self._mock_count = 0
        self._described: set[int] = set()  # the numbers of the suite's classes that have crossed
        self._unused_exports: set[int] = set()
        self._pinned: dict[int, object] = {}  # by handle: proxies that allow no weak reference
        self._next_sweep = FEW_PROXIES

    def release(self, numbers: list[int]) -> None:
        """Free the exports that the sandbox has no proxy for any more."""
        self._unused_exports.update(self.exported.keys() & numbers)
        while self._unused_exports and not self.unpacking:
            number = self._unused_exports.pop()
            key = export_key(self.exported.pop(number).target)
            if self._export_numbers.get(key) == number:
                del self._export_numbers[key]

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
            link.reference = weakref.ref(proxy, forget)
        except TypeError:  # subclasses of int and tuple
            self._pinned[handle] = proxy
            link.reference = lambda: self._pinned[handle]
        self._proxies[handle] = link.reference

    def encode_known(self, value: object) -> list[Any] | None:
        link = LINKS.get(id(value))
        if link and link.peer is not self._peer:
            raise self._peer.unsupported("keeps a student's object from an earlier run")
        return ["o", link.handle] if link else None

    def encode_object(self, value: Any, depth: int) -> list[Any]:
        if name := exports.library_name(value, self._packages):
            return ["name", *name]
        cls: Any = type(value)
        if cls is Expected:
            return self._encode_expected(value.value, depth)
        if is_named_tuple(cls):
            return ["nt", self.encode(cls, depth + 1), self.encode_all(value, depth)]
        if is_named_tuple(value):
            return ["tuple class", self._export(value), value.__name__, value._fields]
        if is_routine(value) and type(getattr(value, "__name__", None)) is str:
            return [
                "function",
                self._export(value),
                value.__name__,
                inspect.getdoc(value),
                str(getattr(value, "__module__", "")),
            ]
        if issubclass(cls, type) and attributes.is_suites_class(value):
            return self._encode_class(value, depth)
        if attributes.is_suites_class(cls):
            arguments = self.encode_all(value.args if issubclass(cls, BaseException) else (), depth)
            return ["instance", self._export(value), self._encode_class(cls, depth), arguments]
        if issubclass(cls, BaseException):
            base = next(b for b in cls.__mro__ if exports.library_name(b, self._packages))
            described = cls.__name__, self.encode(base, depth), self.encode_all(value.args, depth)
            return ["exception", self._export(value), *described]
        if issubclass(cls, BUILT_IN_VALUES):
            raise self._peer.unsupported(f"passes a {cls.__name__}, its own kind of built-in value")
        number = self._export(value)
        # A mock with a `spec` passes for an instance of it.
        spec = self.encode(value._spec_class, depth + 1) if attributes.mock_classes(value) else None
        return ["export", number, cls.__name__, sorted(self.exported[number].operations), spec]

    def _encode_class(self, cls: type, depth: int) -> list[Any]:
        if (number := self._export(cls)) in self._described:
            return ["class", number]
        self._described.add(number)
        bases = [
            base
            for base in cls.__bases__
            if attributes.is_suites_class(base) or issubclass(base, BaseException)
        ]
        interfaces = [base for base in cls.__mro__ if base.__module__ == "collections.abc"]
        fields = dataclasses.fields(cls) if dataclasses.is_dataclass(cls) else None
        description = {
            "name": cls.__name__,
            "operations": sorted(exports.operations_on_instances(cls)),
            "fields": None if fields is None else [[one.name, one.init] for one in fields],
            "match_args": list(getattr(cls, "__match_args__", ())),
        }
        return ["class", number, self.encode_all([*bases, *interfaces], depth), description]

    def _encode_expected(self, value: object, depth: int) -> list[Any]:
        """Were it open, a student's `__eq__` could change it or copy it, and then be equal."""
        if export_key(value) in self._export_numbers:  # it has been handed over anyway
            return self.encode_object(value, depth)
        number = self._add_export(Export(value, frozenset({"__getattr__"})))
        return ["export", number, type(value).__name__, ["__getattr__"], None]

    def _export(self, value: object) -> int:
        key = export_key(value)
        if key not in self._export_numbers:
            self._mock_count += bool(attributes.mock_classes(value))
            if self._mock_count > MOST_MOCKS:  # each that student code asks for stays, and is large
                raise TooLarge(f"it has more than {MOST_MOCKS:,} mocks")
            self._export_numbers[key] = self._add_export(exports.export_of(value))
        self._unused_exports.discard(self._export_numbers[key])
        return self._export_numbers[key]

    def _add_export(self, export: Export) -> int:
        self.exported[self._export_count] = export
        self._export_count += 1
        return self._export_count - 1

    def decode_object(self, tag: str, fields: list[Any], depth: int) -> Any:
        JudgeWire.has_met_objects = True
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
            return self.exported[fields[0]].target
        if tag == "nt":
            cls: Any = self.exported[fields[0]].target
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
            is_table = link_of(cls).shape.is_table if is_proxy(cls) else classes.is_table(cls)
            if is_table:  # a proxy for one would fail the library's own comparisons
                raise self._peer.unsupported(f"examines a {cls.__name__} that cannot cross")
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
        self._classes[handle], shape = classes.proxy_class(module, name, ancestors, methods, own)
        self.adopt(self._classes[handle], handle, shape)
        return self._classes[handle]


def export_key(value: object) -> object:
    # Each mention of a method makes a new object, and student code must find them equal.
    return value if type(value) in (MethodType, BuiltinMethodType) else id(value)


def is_named_tuple(cls: object) -> bool:
    return isinstance(cls, type) and issubclass(cls, tuple) and hasattr(cls, "_fields")


def is_routine(value: object) -> bool:
    """`inspect` also counts a mock of a function, and any object that has `__get__`."""
    is_other = attributes.is_open(value) or type(value) in exports.DESCRIPTORS
    return inspect.isroutine(value) and not is_other
