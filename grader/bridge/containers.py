"""The mutable containers that are kept alike on both sides.

Each is read and written through its base class's own methods, so that a student's subclass
shows what it really holds.
"""

from array import array
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable
from functools import partial
from itertools import chain
from math import prod
from operator import index
from types import SimpleNamespace
from typing import Any, NamedTuple

from grader.bridge import frames
from grader.bridge.bounds import LONGEST_RANGE, plain_dtype
from grader.bridge.channel import TooLarge


class ContainerType(NamedTuple):
    read: Callable[[Any], list[Any]]
    write: Callable[[Any, list[Any]], None]
    create: Callable[..., Any]
    recipe: Callable[[Any], tuple[Any, ...]] = lambda _: ()  # the arguments of `create`
    raw: bool = False  # `read` gives fresh bytes, to be compared by value
    fresh: bool = False  # `read` gives fresh bytes and text among the objects that it holds
    entry: int = 0  # the items in each entry: 1 for a set, 2 for a mapping, 0 for a sequence
    laid_out_as: type | None = None  # the built-in type whose memory holds all that `read` gives
    put: Callable[..., None] | None = None  # takes the container and an entry
    remove: Callable[[Any, Any], None] | None = None  # takes the container and a key

    @property
    def can_be_empty(self) -> bool:
        """Whether `write` takes no items as well as any."""
        return not (self.raw or self.fresh)


def write_list(target: list[Any], items: list[Any]) -> None:
    list.__setitem__(target, slice(None), items)


def write_set(target: set[Any], items: list[Any]) -> None:
    set.clear(target)
    for item in items:
        set.add(target, item)


def write_deque(target: deque[Any], items: list[Any]) -> None:
    deque.clear(target)
    deque.extend(target, items)


def mapping_type(base: Any, create: Callable[..., Any]) -> ContainerType:
    """A mapping is sent as a key, its value, the next key, and so on."""

    def read(source: Any) -> list[Any]:
        return list(chain.from_iterable(base.items(source)))

    def write(target: Any, items: list[Any]) -> None:
        base.clear(target)
        for key, value in zip(items[::2], items[1::2], strict=True):
            base.__setitem__(target, key, value)

    return ContainerType(
        read,
        write,
        create,
        entry=2,
        laid_out_as=dict if base is dict else None,
        put=base.__setitem__,
        remove=base.__delitem__,
    )


def write_array(target: Any, items: list[Any]) -> None:
    target[:] = array(target.typecode, bytes.__add__(b"", items[0]))


def create_arguments() -> Any:
    import argparse

    return argparse.Namespace()


def create_numpy(dtype: str, shape: tuple[int, ...]) -> Any:
    import numpy

    return numpy.empty(shape, plain_dtype(dtype))  # untouched pages cost nothing


def write_numpy(target: Any, items: list[Any]) -> None:
    import numpy

    if target.size:
        target[...] = numpy.frombuffer(items[0], target.dtype).reshape(target.shape)


def create_objects(shape: tuple[int, ...]) -> Any:
    import numpy

    if prod(map(index, shape)) > LONGEST_RANGE:  # these pages are touched
        raise TooLarge(f"it is an array of more than {LONGEST_RANGE:,} objects")
    return numpy.empty(shape, object)


def write_objects(target: Any, items: list[Any]) -> None:
    target[...] = frames.object_array(items).reshape(target.shape)


DICT = mapping_type(dict, dict)

BY_TYPE: dict[type, ContainerType] = {
    list: ContainerType(list.copy, write_list, list, laid_out_as=list),
    dict: DICT,
    set: ContainerType(
        lambda source: list(set.__iter__(source)),
        write_set,
        set,
        entry=1,
        laid_out_as=set,
        put=set.add,
        remove=set.remove,
    ),
    bytearray: ContainerType(
        lambda source: [bytes(memoryview(source))],
        lambda target, items: bytearray.__setitem__(target, slice(None), items[0]),
        bytearray,
        raw=True,
    ),
    deque: ContainerType(
        lambda source: list(deque.__iter__(source)),
        write_deque,
        lambda longest: deque(maxlen=longest),
        lambda source: (source.maxlen,),
    ),
    OrderedDict: mapping_type(OrderedDict, OrderedDict),
    Counter: mapping_type(dict, Counter),
    defaultdict: DICT._replace(create=defaultdict, recipe=lambda source: (source.default_factory,)),
    array: ContainerType(
        lambda source: [source.tobytes()],
        write_array,
        lambda typecode: array(typecode),
        lambda source: (source.typecode,),
        raw=True,
    ),
    SimpleNamespace: ContainerType(
        lambda source: DICT.read(vars(source)),
        lambda target, items: DICT.write(vars(target), items),
        SimpleNamespace,
        entry=2,
        put=lambda target, key, value: target.__dict__.update({key: value}),
        remove=lambda target, key: target.__dict__.pop(key),
    ),
}
NAMES = {cls: cls.__name__ for cls in BY_TYPE}

BY_NAME: dict[str, ContainerType] = {
    **{NAMES[cls]: kind for cls, kind in BY_TYPE.items()},
    "argparse.Namespace": BY_TYPE[SimpleNamespace]._replace(create=create_arguments),
    "numpy.ndarray": ContainerType(
        lambda source: [source.tobytes()],
        write_numpy,
        create_numpy,
        lambda source: (source.dtype.str, source.shape),
        raw=True,
    ),
    "numpy.objects": ContainerType(
        lambda source: source.ravel().tolist(),
        write_objects,
        create_objects,
        lambda source: (source.shape,),
        fresh=True,
    ),
    **{
        name: ContainerType(frames.read, frames.write, partial(frames.create, name), fresh=True)
        for name in frames.MIRRORED
    },
}


def container_name(value: Any) -> str | None:
    """The name in `BY_NAME` for exactly this value's class, if it is kept alike."""
    cls = type(value)
    if name := NAMES.get(cls):
        return name
    if (cls.__module__, cls.__name__) == ("argparse", "Namespace"):
        return "argparse.Namespace"
    if (cls.__module__, cls.__name__) == ("numpy", "ndarray") and value.dtype.kind not in "VT":
        return "numpy.objects" if value.dtype.kind == "O" else "numpy.ndarray"
    return frames.mirrored_name(value)
