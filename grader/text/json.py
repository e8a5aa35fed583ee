"""JSON for data that holds student text, which need not be valid Unicode."""

from typing import Any

import msgspec


def to_json(value: object) -> bytes:
    try:
        return msgspec.json.encode(value)
    except UnicodeEncodeError:
        return msgspec.json.encode(spell_out_surrogates(msgspec.to_builtins(value)))


def spell_out_surrogates(value: Any) -> Any:
    if isinstance(value, str):
        return value.encode("utf-8", "backslashreplace").decode()
    if isinstance(value, dict):
        return {spell_out_surrogates(key): spell_out_surrogates(v) for key, v in value.items()}
    return list(map(spell_out_surrogates, value)) if isinstance(value, list | tuple) else value
