"""Classes whose instances are the judge's proxies for objects in the sandbox."""

import inspect
import os
from collections.abc import Callable
from types import FunctionType, MethodType
from typing import Any, Protocol, cast

from grader.bridge import protocols
from grader.bridge.protocols import dunders
from grader.bridge.trusted import comparisons
from grader.bridge.trusted.links import LINKS, Shape, ask_special, is_proxy, link_of, shape_of
from grader.sandbox.plan import Plan, working_folder_paths

# What Python and pytest read from any class, and must not learn from the student.
OWN_TO_CLASSES = dunders(
    "name qualname module mro class new subclasshook subclasses "
    "instancecheck subclasscheck init_subclass weakref copy deepcopy"
) | {"mro"}
OWN_TO_EXCEPTIONS = dunders("traceback cause context suppress_context notes dict") | {
    "args",
    "add_note",
    "with_traceback",
}
OWN_TO_INSTANCES = dunders("copy deepcopy reduce reduce_ex")
NEVER_ASKED = dunders("test array_struct array_interface") | {"pytestmark", "isinstance"}
ASYNCHRONOUS = dunders("await aiter aenter")
SOURCE_PATHS = ("co_filename", "__file__")


class HasPlan(Protocol):
    plan: Plan


def get_attribute(proxy: Any, name: str) -> Any:
    __tracebackhide__ = True
    if name in NEVER_ASKED or name.startswith("_pytest"):
        raise AttributeError(name)
    peer = link_of(proxy).peer
    value = peer.get(proxy, name)
    if name in SOURCE_PATHS and type(value) is str:
        return read_only_copy(value, cast(HasPlan, peer).plan)
    return value


def read_only_copy(path: str, plan: Plan) -> str:
    """A suite must read the source that was handed in. The working copy may be rewritten."""
    for folder in working_folder_paths(plan):
        if path.startswith(folder + os.sep):
            return plan["code"] + path.removeprefix(folder)
    return path


def set_attribute(proxy: object, name: str, value: object) -> None:
    link_of(proxy).peer.request("set", proxy, name, value)


def delete_attribute(proxy: object, name: str) -> None:
    link_of(proxy).peer.request("delete", proxy, name)


def attribute_names(proxy: object) -> list[str]:
    return [name for name in link_of(proxy).peer.request("names", proxy) if type(name) is str]


def call(proxy: object, /, *arguments: Any, **keywords: Any) -> Any:
    __tracebackhide__ = True
    return link_of(proxy).peer.call(proxy, arguments, keywords)


def signature_of(proxy: object) -> inspect.Signature:
    returns, *described = link_of(proxy).peer.request("parameters", proxy)
    empty = inspect.Parameter.empty
    parameters = [
        inspect.Parameter(name, kind, default=(*default, empty)[0], annotation=(*note, empty)[0])
        for name, kind, default, note in described
    ]
    return inspect.Signature(parameters, return_annotation=(*returns, empty)[0])


class ProxyType(type):
    """The class of the proxies for classes."""

    def __new__(cls, name: str, bases: tuple[type, ...], body: dict[str, Any], **more: Any) -> Any:
        if "__ancestors__" not in body:
            inherited = next(base for base in bases if is_proxy(base))
            idiom = f"defines the class {name} on top of the student's {inherited.__name__}"
            raise link_of(inherited).peer.unsupported(idiom)
        return type.__new__(cls, name, bases, body)

    def __init__(cls, *arguments: Any, **more: Any) -> None:
        pass

    def mro(cls) -> list[type]:
        """The student's inheritance, without running any base class's machinery."""
        return [cls, *type.__getattribute__(cls, "__dict__")["__ancestors__"], object]

    def __getattribute__(cls, name: str) -> Any:
        __tracebackhide__ = True
        link = LINKS.get(id(cls))
        if name in OWN_TO_CLASSES or link is None or (name[:2] == "__" and not link.peer.running):
            return type.__getattribute__(cls, name)
        return signature_of(cls) if name == "__signature__" else get_attribute(cls, name)

    def __call__(cls, /, *arguments: Any, **keywords: Any) -> Any:
        __tracebackhide__ = True
        instance = call(cls, *arguments, **keywords)
        if is_proxy(instance) and link_of(cls).asked_for:
            link_of(instance).asked_for = True
        return instance

    def __eq__(cls, other: object) -> bool:
        link = LINKS.get(id(cls))
        return cls is other or bool(link and other and link.shape.library_class is other)

    __hash__ = type.__hash__
    __setattr__ = set_attribute
    __delattr__ = delete_attribute
    __dir__ = attribute_names


def instance_attribute(proxy: Any, name: str) -> Any:
    __tracebackhide__ = True
    library_class = shape_of(proxy).library_class
    if name == "__class__":  # isinstance() goes by this
        return library_class or type(proxy)
    if is_own(proxy, name):
        return object.__getattribute__(proxy, name)
    if name == "__signature__" and library_class in (FunctionType, MethodType):
        return signature_of(proxy)
    if name in ("send", "throw") and type(proxy).__name__ == "coroutine":
        return forwarder("__await__")(proxy)
    return get_attribute(proxy, name)


def is_own(proxy: object, name: str) -> bool:
    is_exception = issubclass(type(proxy), BaseException)
    return name in OWN_TO_INSTANCES or (is_exception and name in OWN_TO_EXCEPTIONS)


def store_attribute(proxy: object, name: str, value: object) -> None:
    store = object.__setattr__ if is_own(proxy, name) else set_attribute
    store(proxy, name, value)


def as_text(proxy: object, name: str, *arguments: object) -> Any:
    """Reports describe proxies after their sandbox has gone."""
    if is_proxy(proxy) and link_of(proxy).peer.running:
        return ask_special(proxy, name, *arguments)
    return f"<{type(proxy).__name__} object>"


def refuse_pickling(proxy: object, protocol: int = 0) -> None:
    raise link_of(proxy).peer.unsupported("pickles one of the student's objects")


def forwarder(name: str) -> Callable[..., Any]:
    def forward(proxy: object, *arguments: Any) -> Any:
        __tracebackhide__ = True
        if name in ASYNCHRONOUS:
            raise link_of(proxy).peer.unsupported("awaits the student's code")
        if name in protocols.COMPARISONS:
            return comparisons.compare(proxy, name, *arguments)
        if name in protocols.ARITHMETIC or name in protocols.CONVERSIONS:
            return comparisons.calculate(proxy, name, *arguments)
        if name in protocols.TEXT:
            return as_text(proxy, name, *arguments)
        if name == "__contains__":
            return comparisons.contains(proxy, *arguments)
        if name == "__exit__":  # a traceback leads to the judge's frames
            arguments = (*arguments[:2], None)
        return ask_special(proxy, name, *arguments)

    return call if name == "__call__" else forward


FORWARDERS = {name: forwarder(name) for name in protocols.SPECIAL}
EVERY_INSTANCE = {
    "__getattribute__": instance_attribute,
    "__setattr__": store_attribute,
    "__delattr__": delete_attribute,
    "__dir__": attribute_names,
    "__copy__": lambda self: link_of(self).peer.request("shallow_copy", self),
    "__deepcopy__": lambda self, memo: link_of(self).peer.request("deep_copy", self),
    "__reduce_ex__": refuse_pickling,
    **{name: FORWARDERS[name] for name in protocols.TEXT},
}
FOR_METACLASSES = protocols.COLLECTING | {"__repr__", "__bool__"}


def make_class(
    module: str,
    qualified_name: str,
    shape: Shape,
    bases: tuple[type, ...],
    ancestors: list[type],
    disabled: frozenset[str],
    of_class: frozenset[str],
) -> type:
    """`bases` give it a layout; `ancestors` only what `isinstance` goes by."""
    is_exception = any(issubclass(base, BaseException) for base in bases)
    # Python compares and hashes exceptions while it handles them.
    special = frozenset() if is_exception else shape.special
    body: dict[str, Any] = EVERY_INSTANCE | {name: FORWARDERS[name] for name in special}
    if "__hash__" not in special:
        body["__hash__"] = (shape.base or object).__hash__
    if not is_exception:
        body |= dict.fromkeys(disabled & protocols.SPECIAL)
    if shape.library_class is FunctionType:  # on a class of the suite's it becomes a method
        body["__get__"] = lambda self, obj, _=None: self if obj is None else MethodType(self, obj)
    body |= {"__module__": module, "__qualname__": qualified_name, "__ancestors__": ancestors}
    of_class &= FOR_METACLASSES
    metaclass: Any = type(bases[0]) if bases else type
    if not issubclass(metaclass, ProxyType):
        metaclass = (
            ProxyType if metaclass is type else type("ProxyType", (ProxyType, metaclass), {})
        )
    if of_class:  # an enumeration, say
        metaclass = type("ProxyType", (metaclass,), {n: FORWARDERS[n] for n in of_class})
    made: type = metaclass(qualified_name.rpartition(".")[2], bases, body)
    return made
