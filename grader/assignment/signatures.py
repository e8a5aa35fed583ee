"""The calls that `gates.signatures` demands, such as "shapes.Box(side).volume()"."""

import keyword
import re
from collections.abc import Iterable
from typing import NamedTuple

from grader.errors import InputError
from grader.text.wording import did_you_mean, listed

_STEP = re.compile(r"\s*(?P<name>\w+)\s*(?:\((?P<parameters>[^()]*)\)\s*)?")
_EXAMPLE = 'Write a call with plain parameter names, such as "shapes.Box(side).volume()".'


class CallStep(NamedTuple):
    name: str
    parameters: tuple[str, ...] | None  # None: the name is looked up, not called


class Signature(NamedTuple):
    module: str
    steps: list[CallStep]


def parse_signature(text: str, modules: Iterable[str]) -> Signature:
    """Split `text` into the longest of `modules` that begins it, and the steps from there."""
    known = list(modules)
    call = text.strip()
    module = max((name for name in known if call.startswith(f"{name}.")), key=len, default="")
    if not module:
        raise InputError(_no_module(call, known))
    return Signature(module, [_step(part, call) for part in call[len(module) + 1 :].split(".")])


def _step(part: str, call: str) -> CallStep:
    match = _STEP.fullmatch(part)
    if not match or not _is_name(match["name"]):
        raise InputError(f"{call!r} cannot be read at {part!r}. {_EXAMPLE}")
    if match["parameters"] is None:
        return CallStep(match["name"], None)
    inside = match["parameters"].strip()
    parameters = tuple(name.strip() for name in inside.split(",")) if inside else ()
    for name in parameters:
        if not _is_name(name):
            raise InputError(f"{call!r} has {name!r} for a parameter. {_EXAMPLE}")
    if parameters[:1] == ("self",):
        raise InputError(f"{call!r} lists 'self'. Leave it out, as a caller does.")
    return CallStep(match["name"], parameters)


def _is_name(word: str) -> bool:
    return word.isidentifier() and not keyword.iskeyword(word)


def _no_module(call: str, modules: list[str]) -> str:
    if call in modules:
        return f"{call!r} names a module but nothing in it. {_EXAMPLE}"
    words = call.partition("(")[0].split(".")
    prefixes = (".".join(words[:count]) for count in range(len(words) - 1, 0, -1))
    guesses = filter(None, (did_you_mean(prefix, modules) for prefix in prefixes))
    remedy = next(guesses, f"They are: {listed(modules) or 'none'}.")
    return f"{call!r} does not begin with a module from `files`. {remedy}"
