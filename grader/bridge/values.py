"""The immutable types that cross by value, each as a list of simpler values."""

import contextlib
import datetime as dt
from binascii import a2b_base64, b2a_base64
from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from pathlib import Path, PurePosixPath, PureWindowsPath
from types import MappingProxyType
from typing import Any, NamedTuple

from grader.bridge import frames
from grader.bridge.bounds import (  # noqa: F401  (the limits are released names of this module)
    LARGEST_EXPONENT,
    LONGEST_RANGE,
    MOST_BITS,
    MOST_FRACTION_BITS,
    join_decimal,
    join_fraction,
    join_int,
    join_range,
    join_zone,
    plain_dtype,
)


class ValueType(NamedTuple):
    split: Callable[[Any], Sequence[Any]]
    join: Callable[..., Any]


def split_time(moment: dt.time | dt.datetime) -> tuple[Any, ...]:
    clock = moment.hour, moment.minute, moment.second, moment.microsecond
    zone = moment.tzinfo
    if zone is not None and not value_name(type(zone)):  # a class of their own cannot cross
        offset, names = moment.utcoffset(), []
        with contextlib.suppress(NotImplementedError):
            names = list(filter(None, [moment.tzname()]))
        zone = None if offset is None else dt.timezone(offset, *names)
    return *clock, zone, moment.fold


def join_uuid(number: int) -> object:
    from uuid import UUID

    return UUID(int=number)


def join_numpy_scalar(dtype: str, data: bytes) -> object:
    import numpy

    return numpy.frombuffer(data, plain_dtype(dtype))[0] if data else numpy.dtype(dtype).type()


def path_type(cls: type) -> ValueType:
    return ValueType(lambda path: [str(path)], lambda text: cls(str.__str__(text)))


def view_type(join: Callable[[Sequence[Any]], object]) -> ValueType:
    return ValueType(list, lambda *items: join(items))


BY_TYPE: dict[type, ValueType] = {
    int: ValueType(lambda number: [hex(number)], join_int),
    tuple: ValueType(tuple, lambda *items: items),
    # One at a time, so that colliding hashes cannot hold the judge beyond its time limit.
    frozenset: ValueType(list, lambda *items: frozenset(item for item in items)),
    bytes: ValueType(lambda data: [b2a_base64(data, newline=False).decode()], a2b_base64),
    complex: ValueType(lambda number: (number.real, number.imag), complex),
    range: ValueType(lambda span: (span.start, span.stop, span.step), join_range),
    slice: ValueType(lambda span: (span.start, span.stop, span.step), slice),
    Decimal: ValueType(lambda number: [Decimal.__str__(number)], join_decimal),
    Fraction: ValueType(Fraction.as_integer_ratio, join_fraction),
    dt.date: ValueType(lambda day: (day.year, day.month, day.day), dt.date),
    dt.time: ValueType(split_time, lambda *parts: dt.time(*parts[:-1], fold=parts[-1])),
    dt.datetime: ValueType(
        lambda moment: (moment.year, moment.month, moment.day, *split_time(moment)),
        lambda *parts: dt.datetime(*parts[:-1], fold=parts[-1]),
    ),
    dt.timedelta: ValueType(
        lambda span: (span.days, span.seconds, span.microseconds), dt.timedelta
    ),
    dt.timezone: ValueType(lambda zone: zone.__getinitargs__(), lambda *parts: dt.timezone(*parts)),
    type(Path()): path_type(Path),
    PurePosixPath: path_type(PurePosixPath),
    PureWindowsPath: path_type(PureWindowsPath),
    type({}.keys()): view_type(lambda keys: {key: None for key in keys}.keys()),  # noqa: C420
    type({}.values()): view_type(lambda values: dict(enumerate(values)).values()),
    type({}.items()): view_type(lambda items: {key: value for key, value in items}.items()),  # noqa: C416
    MappingProxyType: ValueType(lambda view: [dict(view)], MappingProxyType),
    type(Ellipsis): ValueType(lambda _: (), lambda: Ellipsis),
    type(NotImplemented): ValueType(lambda _: (), lambda: NotImplemented),
}
NAMES = {cls: cls.__name__ for cls in BY_TYPE}

# Types whose modules are too slow to import for those who never use them.
BY_NAME: dict[str, ValueType] = {
    **{NAMES[cls]: kind for cls, kind in BY_TYPE.items()},
    "zoneinfo.ZoneInfo": ValueType(lambda zone: [zone.key], join_zone),
    "uuid.UUID": ValueType(lambda uuid: [uuid.int], join_uuid),
    "numpy.generic": ValueType(lambda one: (one.dtype.str, one.tobytes()), join_numpy_scalar),
    **{name: ValueType(*pair) for name, pair in frames.VALUES.items()},
}
ORDERED_VIEWS = {f"odict_{part}": f"dict_{part}" for part in ("keys", "values", "items")}


def value_name(cls: type) -> str | None:
    """The name in `BY_NAME` for exactly this class, if it crosses by value."""
    if name := NAMES.get(cls):
        return name
    if cls.__module__ == "builtins":
        return ORDERED_VIEWS.get(cls.__name__)
    if cls.__module__ == "numpy" and cls.__name__ not in ("void", "object_"):
        return "numpy.generic" if any(base.__name__ == "generic" for base in cls.__mro__) else None
    if frames.is_of_pandas(cls):
        return frames.value_name(cls)
    name = f"{cls.__module__}.{cls.__name__}"
    return name if name in BY_NAME else None
