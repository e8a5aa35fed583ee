"""Read YAML as Ruby writes it, with every value as text: `00123` and `No` stay as they are."""

import base64
import binascii
import re
from collections.abc import Collection, Iterable
from typing import Any

import yaml

from grader.intake.limits import Refusal

_DOCUMENT_MARK = re.compile(rb"^(?:\.\.\.|---)[ \t]*\r?$", re.M)  # exports have stray ones


def load(data: bytes, without: Collection[str]) -> dict[str, Any]:
    """Symbols lose their colon. The keys in `without` are dropped on the way, to save memory."""
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        documents = _build(yaml.parse(_DOCUMENT_MARK.sub(b"", data), loader), without)
    except (yaml.YAMLError, binascii.Error) as error:
        mark = getattr(error, "problem_mark", None)
        place = f" at line {mark.line + 1}" if mark else ""
        raise Refusal(f"it is not valid YAML{place}") from None
    if not documents or not isinstance(documents[0], dict):
        raise Refusal("it lists nothing")
    return documents[0]


def _build(events: Iterable[Any], without: Collection[str]) -> list[Any]:
    anchors: dict[str | None, Any] = {}
    unfinished: list[tuple[str | None, list[Any]]] = [(None, [])]
    for event in events:
        value: Any
        if isinstance(event, yaml.ScalarEvent):
            value = anchors[event.anchor] = _scalar(event)
        elif isinstance(event, yaml.AliasEvent):
            value = anchors.get(event.anchor, "")
        elif isinstance(event, yaml.CollectionStartEvent):
            unfinished.append((event.anchor, []))
            continue
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, items = unfinished.pop()
            is_mapping = isinstance(event, yaml.MappingEndEvent)
            value = anchors[anchor] = _mapping(items, without) if is_mapping else items
        else:
            continue
        unfinished[-1][1].append(value)
    return unfinished[0][1]


def _mapping(items: list[Any], without: Collection[str]) -> dict[str, Any]:
    pairs = zip(items[::2], items[1::2], strict=True)
    named = ((key.removeprefix(":"), value) for key, value in pairs if isinstance(key, str))
    return {key: value for key, value in named if key not in without}


def _scalar(event: Any) -> str:
    if (event.tag or "").endswith("binary"):
        return base64.b64decode(event.value.encode()).decode(errors="replace")
    return "" if not event.style and event.value in ("~", "null") else str(event.value)
