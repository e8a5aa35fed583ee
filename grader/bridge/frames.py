"""pandas objects as flat lists of simpler values, and back.

An array is its kind and then its parts. Numbers cross as their bytes, and the cells of any other
array one by one, as values do anywhere else. Nothing here evaluates or opens what a message names.
"""

import contextlib
import datetime as dt
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from grader.bridge import bounds
from grader.bridge.channel import TooLarge

MIRRORED = ("pandas.DataFrame", "pandas.Series")
MASKED = frozenset(
    "Int8 Int16 Int32 Int64 UInt8 UInt16 UInt32 UInt64 Float32 Float64 boolean".split()
)
EXTENSIONS = {
    "StringDtype": "text",
    "CategoricalDtype": "categories",
    "DatetimeTZDtype": "zoned",
    "PeriodDtype": "periods",
    "IntervalDtype": "intervals",
}
ARRAYS = frozenset(
    "Categorical StringArray ArrowStringArray IntegerArray FloatingArray BooleanArray "
    "DatetimeArray TimedeltaArray PeriodArray IntervalArray NumpyExtensionArray".split()
)
Items = Iterator[Any]


class OtherKind(TooLarge):
    """It holds an array that does not cross, such as a sparse one."""


def is_of_pandas(cls: type) -> bool:
    return str(cls.__module__).partition(".")[0] == "pandas"


def value_name(cls: type) -> str | None:
    """The name in `VALUES` for one of pandas' own classes."""
    name = cls.__name__
    name = "Index" if name.endswith("Index") else "Array" if name in ARRAYS else name
    return f"pandas.{name}" if f"pandas.{name}" in VALUES else None


def mirrored_name(value: Any) -> str | None:
    cls = type(value)
    name = f"pandas.{cls.__name__}"
    if name not in MIRRORED or not is_of_pandas(cls):
        return None
    dtypes = value.dtypes if name == "pandas.DataFrame" else [value.dtype]
    return name if all(map(kind_of, dtypes)) else None


def create(name: str) -> Any:
    import pandas

    return pandas.DataFrame() if name == "pandas.DataFrame" else pandas.Series(dtype=object)


def read(source: Any) -> list[Any]:
    items = read_index(source.index)
    if source.ndim == 1:
        return [*items, source.name, *read_array(source)]
    items += read_index(source.columns)
    for _, column in source.items():
        items += read_array(column)
    return items


def write(target: Any, listed: list[Any]) -> None:
    import pandas

    items = iter(listed)
    index = take_index(items)
    if target.ndim == 1:
        name, array = next(items), take_array(items)
        built = pandas.Series(array, index, array.dtype, name)
    else:
        names, rows = take_index(items), pandas.RangeIndex(len(index))
        arrays = [take_array(items) for _ in range(len(names))]
        columns = {n: pandas.Series(array, rows, array.dtype) for n, array in enumerate(arrays)}
        built = pandas.DataFrame(columns, index=rows)
        built.index, built.columns = index, names
    type(target).__init__(target, built)


def kind_of(dtype: Any) -> str | None:
    cls = type(dtype).__name__
    if str(type(dtype).__module__).partition(".")[0] == "numpy":
        return "objects" if dtype.kind == "O" else None if dtype.kind in "VT" else "numbers"
    return "masked" if str(dtype) in MASKED else EXTENSIONS.get(cls)


def read_array(source: Any) -> list[Any]:
    """Of a series, an index or an array."""
    import numpy
    import pandas

    if type(source).__name__ == "NumpyExtensionArray":
        source = source.to_numpy()
    dtype, array = source.dtype, getattr(source, "array", source)
    match kind := kind_of(dtype):
        case "numbers":
            return [kind, dtype.str, numpy.asarray(source).tobytes()]
        case "objects":
            return [kind, str(len(source)), *numpy.asarray(source).tolist()]
        case "text":
            missing = "NA" if dtype.na_value is pandas.NA else "NaN"
            return [kind, missing, *read_array(array.to_numpy(object, na_value=None))]
        case "masked":
            filled = array.to_numpy(dtype.numpy_dtype, na_value=dtype.numpy_dtype.type(0))
            return [kind, dtype.name, *read_array(filled), *read_array(array.isna())]
        case "categories":
            return [
                kind,
                bool(dtype.ordered),
                *read_index(array.categories),
                *read_array(array.codes),
            ]
        case "zoned":
            return [kind, zone_name(dtype.tz), *read_array(array.tz_convert(None))]
        case "periods":
            return [kind, dtype.name, *read_array(array.asi8)]
        case "intervals":
            return [kind, array.closed, *read_array(array.left), *read_array(array.right)]
    raise OtherKind(f"it holds a pandas array of {dtype}, which cannot be sent")


def take_array(items: Items) -> Any:
    import numpy
    import pandas

    kind, detail = text(next(items)), next(items)
    match kind:
        case "numbers":
            data = bytearray(bytes.__add__(b"", next(items)))
            return numpy.frombuffer(data, bounds.plain_dtype(text(detail)))
        case "objects":
            return object_array(list(islice(items, int(text(detail)))))
        case "text":
            options = {} if text(detail) == "NA" else {"na_value": numpy.nan}
            return pandas.array(take_array(items), pandas.StringDtype(**options))
        case "masked" if text(detail) in MASKED:
            array = pandas.array(take_array(items), detail)
            array[take_array(items)] = pandas.NA
            return array
        case "categories":
            categories = take_index(items)
            return pandas.Categorical.from_codes(take_array(items), categories, detail is True)
        case "zoned":
            return pandas.array(take_array(items)).tz_localize("UTC").tz_convert(zone_of(detail))
        case "periods":
            return pandas.arrays.PeriodArray(take_array(items), pandas.PeriodDtype(text(detail)))
        case "intervals":
            left, right = take_array(items), take_array(items)
            return pandas.arrays.IntervalArray.from_arrays(left, right, text(detail))
    raise ValueError(kind)


def read_index(index: Any) -> list[Any]:
    if type(index).__name__ == "MultiIndex":
        items = ["levels", str(index.nlevels)]
        for level, codes, name in zip(index.levels, index.codes, index.names, strict=True):
            items += [name, *read_index(level), *read_array(codes)]
        return items
    if type(index).__name__ == "RangeIndex":
        return ["range", f"{index.start} {index.stop} {index.step}", index.name]
    has_steps = type(index).__name__ in ("DatetimeIndex", "TimedeltaIndex")
    frequency = (index.freqstr or "") if has_steps else ""
    return ["labels", frequency, index.name, *read_array(index)]


def take_index(items: Items) -> Any:
    import pandas

    kind, detail = text(next(items)), text(next(items))
    if kind == "levels":
        parts = [(next(items), take_index(items), take_array(items)) for _ in range(int(detail))]
        names, levels, codes = zip(*parts, strict=True)
        return pandas.MultiIndex(levels, codes, names=names)
    name = next(items)
    if kind == "range":
        return pandas.RangeIndex.from_range(bounds.join_range(*map(int, detail.split())), name)
    array = take_array(items)
    index = pandas.Index(array, array.dtype, name=name, tupleize_cols=False)
    if detail:
        with contextlib.suppress(ValueError):  # business days of somebody's own
            index.freq = detail
    return index


def object_array(items: list[Any]) -> Any:
    """Unlike `numpy.array`, it looks into no item."""
    import numpy

    return numpy.fromiter(items, object, len(items))


def text(value: Any) -> str:
    return str.__str__(value)


def zone_name(zone: Any) -> str:
    """Its key in the time zone database, or else its offset in seconds."""
    key = getattr(zone, "key", None) or getattr(zone, "zone", None)
    if not key and zone.utcoffset(None) is None:
        raise OtherKind(f"it has times in a {type(zone).__name__} zone, which cannot be sent")
    return str(key or int(zone.utcoffset(None).total_seconds()))


def zone_of(name: Any) -> object:
    if text(name).lstrip("-").isdigit():
        return dt.timezone(dt.timedelta(seconds=int(name)))
    return str(bounds.join_zone(name))  # once it is known to be a key, and no path


def split_scalar(value: Any) -> list[Any]:
    import pandas

    return read_array(pandas.array([value]))


def constant(name: str) -> Any:
    import pandas

    return getattr(pandas, name)


def join_array(*items: Any) -> Any:
    import pandas

    array = take_array(iter(items))
    return pandas.array(array, array.dtype)


SCALAR = split_scalar, lambda *items: join_array(*items)[0]
# How each of the types that cross by value is split and joined.
VALUES: dict[str, tuple[Callable[[Any], list[Any]], Callable[..., Any]]] = {
    "pandas.Index": (read_index, lambda *items: take_index(iter(items))),
    "pandas.Array": (read_array, join_array),
    "pandas.NAType": (lambda _: [], lambda: constant("NA")),
    "pandas.NaTType": (lambda _: [], lambda: constant("NaT")),
    **{f"pandas.{name}": SCALAR for name in ("Timestamp", "Timedelta", "Period", "Interval")},
}
