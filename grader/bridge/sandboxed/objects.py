"""How objects cross, seen from the sandbox: its own as handles, the suite's as proxies."""

import functools
import importlib
import sys
from collections import namedtuple
from typing import Any

from grader.bridge import containers
from grader.bridge.mirrors import unheld
from grader.bridge.protocols import IMMUTABLE_BASES, SPECIAL, plain_base
from grader.bridge.sandboxed.proxies import ProxyMaker, Use, instance_of, proxy_exception
from grader.bridge.wire import Wire

# Attributes of built-in exceptions that their arguments do not restore.
EXCEPTION_DETAILS = ("name", "filename", "filename2")
DEFAULT_METHODS = {id(own): n for n, own in vars(object).items() if n in {*SPECIAL, "__init__"}}
FEW_PROXIES = 1000


class StudentWire(Wire):
    def __init__(self, use: Use) -> None:
        super().__init__(sign=-1)
        self.objects: dict[int, object] = {}
        self._handles: dict[int, int] = {}  # by id() of the object
        self._handle_count = 0
        self._proxies: dict[int, object] = {}
        self._proxy_numbers: dict[int, int] = {}  # by id() of the proxy
        self._maker = ProxyMaker(use, self._proxy_numbers)
        self._next_sweep = FEW_PROXIES

    def take_released(self) -> list[int]:
        """The suite's objects whose proxies nothing holds, so that the judge can free them."""
        if len(self._proxies) < self._next_sweep or self.unpacking:
            return []
        released = unheld(self._proxies)
        for number in released:
            del self._proxy_numbers[id(self._proxies.pop(number))]
        self._next_sweep = FEW_PROXIES + 2 * len(self._proxies)
        return released

    def handle_of(self, value: object) -> int:
        if id(value) not in self._handles:
            self._handle_count += 1
            self._handles[id(value)] = self._handle_count
            self.objects[self._handle_count] = value
        return self._handles[id(value)]

    def release(self, handles: list[int]) -> None:
        for handle in handles:
            if handle in self.objects:
                del self._handles[id(self.objects[handle])]
                del self.objects[handle]

    def encode_object(self, value: Any, depth: int) -> list[Any]:
        cls = type(value)
        if id(value) in self._proxy_numbers:
            return ["g", self._proxy_numbers[id(value)]]
        if id(cls) in self._proxy_numbers and issubclass(cls, tuple):
            return ["nt", self._proxy_numbers[id(cls)], self.encode_all(value, depth)]
        if issubclass(cls, type):
            return self._encode_class(value, depth)
        if cls.__module__ == "dataclasses" and (name := marker_name(value)):
            return ["marker", name]
        if id(value) in DEFAULT_METHODS:
            return ["marker", DEFAULT_METHODS[id(value)]]
        base = plain_base(cls.__mro__)
        snapshot = None
        if base in IMMUTABLE_BASES:
            snapshot = IMMUTABLE_BASES[base](value)
        elif issubclass(cls, BaseException):
            snapshot = exception_state(value)
        described = self.encode(cls, depth + 1)
        encoded = ["o", self.handle_of(value), described, self.encode(snapshot, depth + 1)]
        if base in containers.NAMES:
            return self.encode_container("oc", value, containers.NAMES[base], encoded, depth)
        return encoded

    def _encode_class(self, cls: type, depth: int) -> list[Any]:
        if id(cls) in self._handles:
            return ["k", self._handles[id(cls)]]
        ancestors = [base for base in cls.__mro__[1:-1] if id(base) not in self._proxy_numbers]
        description = (
            self.encode_all(ancestors, depth),
            str(cls.__module__),
            cls.__qualname__,
            *special_methods(cls),
            special_methods(type(cls))[0],
        )
        return ["k", self.handle_of(cls), *description]

    def decode_object(self, tag: str, fields: list[Any], depth: int) -> Any:
        if tag == "o":
            return self.objects[fields[0]]
        if tag == "name":
            return resolve(*fields)
        if tag == "nt":
            return self.decode(fields[0], depth + 1)._make(self.decode_all(fields[1], depth))
        number, *description = fields
        if number in self._proxies and tag in ("instance", "exception"):
            self.decode_all(description[-1], depth)  # its arguments may hold something new
        if number not in self._proxies:
            proxy = self._proxies[number] = self._make_proxy(tag, number, description, depth)
            self._proxy_numbers[id(proxy)] = number
        return self._proxies[number]

    def _make_proxy(self, tag: str, number: int, description: list[Any], depth: int) -> object:
        if tag == "function":
            return self._maker.function(number, *description)
        if tag == "tuple class":
            return namedtuple(description[0], description[1], rename=True)
        if tag == "class":
            return self._maker.cls(self.decode_all(description[0], depth), **description[1])
        if tag == "instance":
            arguments = self.decode_all(description[1], depth)
            return instance_of(self.decode(description[0], depth + 1), arguments)
        if tag == "exception":
            name, base, arguments = description
            return proxy_exception(
                name, self.decode(base, depth), self.decode_all(arguments, depth)
            )
        name, operations, spec = description
        return self._maker.single(name, operations, self.decode(spec, depth + 1))


def resolve(module: str, path: str) -> Any:
    return functools.reduce(getattr, filter(None, path.split(".")), importlib.import_module(module))


def marker_name(value: object) -> str | None:
    """`dataclasses` compares these by identity, so the judge must use its own."""
    markers = vars(sys.modules["dataclasses"])
    return next((name for name in ("MISSING", "_FIELD") if markers[name] is value), None)


def special_methods(cls: type) -> tuple[list[str], list[str]]:
    """Those that a class defines beyond its built-in base, and those that it sets to None."""
    base = plain_base(cls.__mro__) or (type if issubclass(cls, type) else object)
    found: dict[str, object] = {}
    for ancestor in reversed(cls.__mro__):
        own = vars(ancestor)
        for name in SPECIAL.intersection(own):
            if ancestor in base.__mro__ and name != "__missing__":  # which needs default_factory
                found.pop(name, None)
            else:
                found[name] = own[name]
    names = sorted(found)
    return [n for n in names if found[n] is not None], [n for n in names if found[n] is None]


def exception_state(error: BaseException) -> tuple[Any, ...]:
    details = {}
    if type(error).__module__.partition(".")[0] in sys.stdlib_module_names:
        details = {name: getattr(error, name, None) for name in EXCEPTION_DETAILS} | vars(error)
    if notes := vars(error).get("__notes__"):
        details["__notes__"] = tuple(map(str, notes))
    return tuple(error.args), tuple(details.items()), error.__cause__
