"""Explain why a TOML table does not fit `Settings`: which key, and what to write instead."""

from datetime import date, time
from types import UnionType
from typing import Any, Union, get_args, get_origin

import msgspec
from msgspec import Struct

from grader.assignment import Gates, Limits, Settings
from grader.assignment.deadline import Deadline
from grader.errors import InputError
from grader.judge.criteria import AnyCriterion
from grader.text.wording import did_you_mean, listed


def check_shape(table: dict[str, Any]) -> None:
    """Raise InputError for the first unknown key, missing key or value of the wrong type."""
    _check_table(table, Settings, "", "")


def _check_value(value: Any, annotation: Any, owner: str, key: str) -> None:
    """`owner` names the criterion, if any; `key` is dotted from there."""
    origin, tables = get_origin(annotation), _tables_in(annotation)
    if tables and isinstance(value, dict):
        _check_table(value, _choose_table(value, tables, owner), owner, f"{key}." if key else "")
    elif origin is dict and isinstance(value, dict):
        for name, item in value.items():
            _check_value(item, get_args(annotation)[1], owner, f"{key}.{name}")
    elif key == "criteria" and isinstance(value, list) and all(type(v) is dict for v in value):
        for number, criterion in enumerate(value, 1):
            _check_value(
                criterion, AnyCriterion, f"criterion {criterion.get('id', number)!r}: ", ""
            )
    else:
        try:
            msgspec.convert(value, annotation)
        except msgspec.ValidationError:
            raise InputError(owner + _wrong_type(key, value, annotation)) from None


def _check_table(table: dict[str, Any], shape: type[Struct], owner: str, prefix: str) -> None:
    fields = {field.encode_name: field for field in msgspec.structs.fields(shape)}
    for key in table:
        if key not in fields and key != shape.__struct_config__.tag_field:
            raise InputError(f"{owner}unknown key `{prefix}{key}`. {_key_remedy(key, shape)}")
    for key, field in fields.items():
        if key in table:
            _check_value(table[key], field.type, owner, prefix + key)
    for key, field in fields.items():
        if field.required and key not in table:
            remedy = f"Add it: {_wanted(field.type)}."
            if key == "suite":  # the kind that a criterion has unless it names another
                remedy += ' If no suite decides this criterion, give its `kind`, such as "style".'
            raise InputError(f"{owner}`{prefix}{key}` is missing. {remedy}")


def _tables_in(annotation: Any) -> list[type[Struct]]:
    members = get_args(annotation) if get_origin(annotation) in (Union, UnionType) else [annotation]
    return [
        member
        for member in members
        if get_origin(member) is None and isinstance(member, type) and issubclass(member, Struct)
    ]


def _choose_table(table: dict[str, Any], shapes: list[type[Struct]], owner: str) -> type[Struct]:
    tag_field = shapes[0].__struct_config__.tag_field
    if tag_field is None:
        return shapes[0]
    kinds = {str(shape.__struct_config__.tag): shape for shape in shapes}
    kind = str(table.get(tag_field))
    if kind not in kinds:
        remedy = did_you_mean(kind, kinds, f"The kinds are {listed(kinds)}.")
        raise InputError(f"{owner}unknown `{tag_field}` {kind!r}. {remedy}")
    return kinds[kind]


def _key_remedy(key: str, shape: type[Struct]) -> str:
    homes: dict[type[Struct], str] = {
        Settings: "at the top of the file, above every [table]",
        Gates: "under [gates]",
        Limits: "under [limits]",
        Deadline: "under [deadline]",
    }
    for kind in _tables_in(AnyCriterion):
        homes[kind] = f'in a [[criteria]] table with kind = "{kind.__struct_config__.tag}"'
    for other, home in homes.items():
        if key in other.__struct_encode_fields__:
            return f"It belongs {home}."
    tag_field = shape.__struct_config__.tag_field
    keys = [*shape.__struct_encode_fields__, *([tag_field] if tag_field else [])]
    return did_you_mean(key, keys, f"The keys here are {listed(keys, 30)}.", "`{}`".format)


def _wrong_type(key: str, value: Any, annotation: Any) -> str:
    if key == "criteria":
        return "`criteria` must be a list of tables. Begin each with [[criteria]], in two brackets."
    return f"`{key}` must be {_wanted(annotation)}, not {_as_written(value)}."


def _as_written(value: Any) -> str:
    if isinstance(value, dict):
        return "a table"
    if isinstance(value, date | time):
        return value.isoformat()
    return str(value).lower() if isinstance(value, bool) else f"{value!r:.80}"


def _wanted(annotation: Any) -> str:
    from msgspec import inspect

    def describe(info: inspect.Type) -> str:
        match info:
            case inspect.UnionType():
                options = (part for part in info.types if not isinstance(part, inspect.NoneType))
                return " or ".join(dict.fromkeys(map(describe, options)))
            case inspect.LiteralType():
                return " or ".join(f'"{choice}"' for choice in info.values)
            case inspect.IntType() | inspect.FloatType():
                noun = "a whole number" if isinstance(info, inspect.IntType) else "a number"
                bounds = {"above": info.gt, "from": info.ge, "below": info.lt, "up to": info.le}
                return " ".join([noun, *(f"{k} {v}" for k, v in bounds.items() if v is not None)])
            case inspect.BoolType():
                return "true or false"
            case inspect.DateTimeType():
                return "a date and a time, such as 2026-03-06T23:59:00"
            case inspect.StrType():
                return 'text in "quotes"'
            case inspect.CollectionType():
                return f"a list in [brackets], each item {describe(info.item_type)}"
        return "a table"

    return describe(inspect.type_info(annotation))
