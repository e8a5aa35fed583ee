"""Read a TOML file however it was saved, explain a mistake in its syntax, and write values."""

import json
import re
import sys
from pathlib import Path
from typing import Any

from grader.errors import InputError
from grader.text.decoding import decode

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib


def read_toml(path: Path) -> dict[str, Any]:
    text = decode(path.read_bytes()).text
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(_syntax_message(str(error), text)) from None
    except (RecursionError, ValueError):
        raise InputError("A value is too long or too deeply nested. Simplify it.") from None


def table_in(text: str) -> dict[str, Any]:
    """Empty if it is not TOML, for a file that is another tool's to complain of."""
    try:
        return tomllib.loads(text)
    except (RecursionError, ValueError):
        return {}


def toml_value(value: object) -> str:
    if isinstance(value, dict):
        pairs = (f"{toml_value(k)} = {toml_value(v)}" for k, v in value.items() if v is not None)
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(toml_value, value))}]"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def toml_key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else toml_value(key)


def _syntax_message(reason: str, text: str) -> str:
    lines = text.rstrip("\n").split("\n")
    place = re.search(r"\(at line (\d+)", reason)
    number = min(int(place[1]), len(lines)) if place else len(lines)
    line = lines[number - 1].strip()
    shown = "".join(char if char.isprintable() else "?" for char in line[:200])
    cause = reason.partition(" (at ")[0]
    return f"line {number} is not valid TOML ({cause}). {_syntax_remedy(line, cause)}\n    {shown}"


def _syntax_remedy(line: str, cause: str) -> str:
    if re.search("[\u2018\u2019\u201c\u201d\u201e]", line):
        return 'Replace the curly quotes with straight ones (").'
    if "\\" in line:
        return "Write paths with forward slashes (/), on Windows too."
    if re.search("[\u00a0\u200b\u202f\ufeff]", line):
        return "It holds an invisible character, shown as ?. Type the line again."
    if re.search(r"=\s*(True|False|TRUE|FALSE|yes|no)\b", line):
        return "Write true or false, in lower case."
    if "twice" in cause or "overwrite" in cause:
        return "Give each key once, and begin each criterion with [[criteria]]."
    return 'Write key = value, with text in "quotes" and lists in [brackets].'
