"""The parameters of a function or class, in the form that signatures.json holds."""

import dataclasses
import inspect

import msgspec


def parameters_of(thing):
    """Each is [name, kind], and then its default if it has one. A data class gives its fields."""
    made = {name: make() for name, make in factories_of(thing).items() if callable(make)}
    found = []
    for name, one in inspect.signature(thing).parameters.items():
        default = [] if one.default is one.empty else [shown(made.get(name, one.default))]
        found.append([name, one.kind.name.lower(), *default])
    return found


def factories_of(thing):
    if dataclasses.is_dataclass(thing):
        fields = dataclasses.fields(thing)
    elif isinstance(thing, type) and issubclass(thing, msgspec.Struct):
        fields = msgspec.structs.fields(thing)
    else:
        fields = ()
    return {field.name: field.default_factory for field in fields}


def shown(default):
    """Like `repr`, without addresses or fields that a later release may add."""
    if inspect.isfunction(default):
        return default.__qualname__
    if isinstance(default, msgspec.Struct) and default == type(default)():
        return f"{type(default).__name__}()"
    return "a marker" if type(default) is object else repr(default)
